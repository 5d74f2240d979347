// Plays the game's cues with Web Audio. A browser allows sound only after a click or a key.

const RAMP = 0.004; // the time constant of every change of loudness, so that nothing clicks
const FADE_OUT = 10 * RAMP;
const STILL_FROM_START = 0.25; // a sound that is late by more seconds than this is joined where it would be

export class Sound {
  #report;
  #context;
  #output;
  #decoder = new OfflineAudioContext(2, 1, 48_000);
  #sounds = new Map();
  #voices = new Map();
  #cues = [];
  #cuedAt = 0;
  #isClosed = false;

  constructor(report) {
    this.#report = report;
    for (const type of ["pointerdown", "pointerup", "keydown"]) {
      addEventListener(type, () => this.wake(), true);
    }
    let hiddenAt = performance.now();
    document.addEventListener("visibilitychange", () => {
      if (document.hidden) hiddenAt = performance.now();
      else this.#cuedAt += performance.now() - Math.max(hiddenAt, this.#cuedAt); // the game stood still too
      if (!this.#isClosed) this.#context?.[document.hidden ? "suspend" : "resume"]();
    });
  }

  wake() {
    if (this.#isClosed) return;
    if (!this.#context) {
      this.#context = new AudioContext();
      this.#output = new DynamicsCompressorNode(this.#context, {
        threshold: -1,
        knee: 0,
        ratio: 20,
        attack: 0.001,
      });
      this.#output.connect(this.#context.destination);
      this.#context.onstatechange = () => this.#update();
    }
    if (this.#context.state !== "running") this.#context.resume();
  }

  /** A long sound is decoded only while it is cued, as a minute of it takes 23 MB. */
  add({ number, path, isLong }, bytes) {
    const sound = { path, isLong, bytes };
    this.#sounds.set(number, sound);
    if (!isLong) this.#decode(sound);
  }

  forget(number) {
    this.#sounds.delete(number);
  }

  follow(cues) {
    this.#cues = cues.map(([number, sound, loop, start, gains, pitch, paused, position]) => (
      { number, sound: this.#sounds.get(sound), loop, start, gains, pitch, paused, position }
    ));
    this.#cuedAt = performance.now();
    for (const sound of this.#sounds.values()) {
      if (this.#cues.some((cue) => cue.sound === sound)) this.#decode(sound);
      else if (sound.isLong && sound.buffer) sound.buffer = sound.decoding = undefined;
    }
    this.#update();
  }

  close() {
    this.follow([]);
    this.#isClosed = true;
  }

  #decode(sound) {
    sound.decoding ??= this.#decoder.decodeAudioData(sound.bytes.slice().buffer).then(
      (buffer) => {
        sound.buffer = buffer;
        this.#update();
      },
      () =>
        this.#report(`${sound.path}: this browser cannot decode the sound. Every browser plays WAV and MP3.`),
    );
  }

  #update() {
    if (this.#context?.state !== "running") return;
    const heard = this.#cues.filter((cue) => !cue.paused && cue.sound.buffer);
    for (const [number, voice] of this.#voices) {
      if (heard.some((cue) => cue.number === number)) continue;
      this.#set(voice, [0, 0]);
      voice.source.stop(this.#context.currentTime + FADE_OUT);
      this.#voices.delete(number);
    }
    for (const cue of heard) {
      if (!this.#voices.has(cue.number)) this.#voices.set(cue.number, this.#start(cue));
      const voice = this.#voices.get(cue.number);
      voice.source.playbackRate.value = cue.pitch;
      this.#set(voice, cue.gains);
    }
  }

  #start({ sound: { buffer }, loop, start, gains, pitch, position }) {
    const context = this.#context;
    const now = position + (performance.now() - this.#cuedAt) / 1000 * pitch;
    const isJoined = Math.abs(now - start) > STILL_FROM_START * pitch;
    const source = new AudioBufferSourceNode(context, { buffer, loop, playbackRate: pitch });
    const stereo = new GainNode(context, { channelCount: 2, channelCountMode: "explicit" });
    const splitter = source.connect(stereo).connect(new ChannelSplitterNode(context, { numberOfOutputs: 2 }));
    const merger = new ChannelMergerNode(context, { numberOfInputs: 2 });
    const sides = gains.map((gain, side) => {
      const node = splitter.connect(new GainNode(context, { gain: isJoined ? 0 : gain }), side);
      node.connect(merger, 0, side);
      return node.gain;
    });
    merger.connect(this.#output);
    source.onended = () => merger.disconnect();
    source.start(0, !isJoined ? start : loop ? now % buffer.duration : now);
    return { source, sides, gains: isJoined ? [0, 0] : gains };
  }

  #set(voice, gains) {
    gains.forEach((gain, side) => {
      if (gain !== voice.gains[side]) {
        voice.sides[side].setTargetAtTime(gain, this.#context.currentTime, RAMP);
      }
    });
    voice.gains = gains;
  }
}
