// A canvas with WebGL 2, behind as much of WebGPU's interface as the engine's drawer uses.
//
// Everything is drawn into textures with their top row first, as in WebGPU, and turned over only at the end.

import { Encoder } from "./encoder.js";
import { Pipeline } from "./pipeline.js";
import { Buffer, Texture } from "./resources.js";

const MOST_FRAMES_AHEAD = 2;

export class WebGlScreen {
  name = "WebGL 2";
  #gl;
  #picture;
  #fences = [];

  /** Return a screen, or undefined if there is no WebGL 2. */
  static open(canvas, events) {
    const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
    canvas.addEventListener("webglcontextlost", events.lost);
    return gl ? new WebGlScreen(gl) : undefined;
  }

  constructor(gl) {
    const asItIs = (descriptor) => descriptor;
    this.#gl = gl;
    this.facts = {
      format: "rgba8unorm",
      largest_texture: gl.getParameter(gl.MAX_TEXTURE_SIZE),
      has_shaders: false,
    };
    this.device = {
      createBindGroup: asItIs,
      createBindGroupLayout: asItIs,
      createPipelineLayout: asItIs,
      createSampler: asItIs,
      createShaderModule: asItIs,
      createBuffer: (descriptor) => new Buffer(gl, descriptor),
      createTexture: ({ size }) => new Texture(gl, size),
      createRenderPipeline: (descriptor) => new Pipeline(gl, descriptor),
      createCommandEncoder: () => new Encoder(gl),
      queue: {
        writeBuffer: (buffer, _, data) => buffer.write(data),
        writeTexture: ({ texture, origin }, data, _, size) => texture.write(origin, size, data),
        submit: (lists) => lists.flat().forEach((command) => command()),
      },
    };
  }

  get isBusy() {
    const gl = this.#gl, fences = this.#fences;
    while (fences.length && gl.getSyncParameter(fences[0], gl.SYNC_STATUS) !== gl.UNSIGNALED) {
      gl.deleteSync(fences.shift());
    }
    return fences.length >= MOST_FRAMES_AHEAD;
  }

  getTexture({ size }) {
    if (String(size) !== String(this.#picture?.size)) {
      this.#picture?.destroy();
      [this.#gl.canvas.width, this.#gl.canvas.height] = size;
      this.#picture = new Texture(this.#gl, size);
    }
    return this.#picture;
  }

  call(owner, method, args) {
    return owner[method](...args);
  }

  present() {
    if (!this.#picture) return;
    const gl = this.#gl, [width, height] = this.#picture.size;
    this.#picture.attach(gl.READ_FRAMEBUFFER);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, null);
    gl.disable(gl.SCISSOR_TEST);
    gl.clear(gl.COLOR_BUFFER_BIT); // after a blit alone, Chromium clears the canvas for whoever reads it
    gl.blitFramebuffer(0, 0, width, height, 0, height, width, 0, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (fence) this.#fences.push(fence);
    gl.flush();
  }
}
