// A canvas with WebGPU.

const MOST_FRAMES_AHEAD = 2;

const bits = (words, flags) => words.split("|").reduce((all, word) => all | flags[word], 0);

export class WebGpuScreen {
  name = "WebGPU";
  #canvas;
  #context;
  #events;
  #framesAhead = 0;

  /** Return a screen, or undefined if there is no WebGPU. `events` has `lost` and `shaderFailed`. */
  static async open(canvas, events) {
    try {
      const adapter = await navigator.gpu?.requestAdapter();
      const device = await adapter?.requestDevice();
      return device && new WebGpuScreen(canvas, device, events);
    } catch (error) {
      console.warn(`WebGPU does not start: ${error.message}`);
    }
  }

  constructor(canvas, device, events) {
    const format = navigator.gpu.getPreferredCanvasFormat();
    const usage = bits("RENDER_ATTACHMENT|COPY_SRC", GPUTextureUsage);
    this.device = device;
    this.facts = { format, largest_texture: device.limits.maxTextureDimension2D, has_shaders: true };
    this.#canvas = canvas;
    this.#events = events;
    this.#context = canvas.getContext("webgpu");
    this.#context.configure({ device, format, usage, alphaMode: "opaque" });
    device.lost.then(events.lost);
  }

  get isBusy() {
    return this.#framesAhead >= MOST_FRAMES_AHEAD;
  }

  getTexture({ size: [width, height] }) {
    if (this.#canvas.width !== width) this.#canvas.width = width;
    if (this.#canvas.height !== height) this.#canvas.height = height;
    return this.#context.getCurrentTexture();
  }

  call(owner, method, args) {
    const [descriptor] = args;
    if (method === "createBuffer") descriptor.usage = bits(descriptor.usage, GPUBufferUsage);
    if (method === "createTexture") descriptor.usage = bits(descriptor.usage, GPUTextureUsage);
    if (method === "createBindGroupLayout") {
      for (const entry of descriptor.entries) entry.visibility = bits(entry.visibility, GPUShaderStage);
    }
    return method === "createRenderPipeline" ? this.#createPipeline(descriptor) : owner[method](...args);
  }

  present() {
    const done = () => this.#framesAhead--;
    this.#framesAhead++;
    this.device.queue.onSubmittedWorkDone().then(done, done);
  }

  #createPipeline(descriptor) {
    const { module } = descriptor.fragment;
    this.device.pushErrorScope("validation");
    const pipeline = this.device.createRenderPipeline(descriptor);
    this.device.popErrorScope().then(async (failure) => {
      if (!failure) return;
      const mistake = (await module.getCompilationInfo()).messages.find(({ type }) => type === "error");
      this.#events.shaderFailed(
        module.label,
        mistake?.lineNum ?? 0,
        (mistake ?? failure).message.split("\n")[0],
      );
    }, () => {}); // the device is lost, which is heard of anyway
    return pipeline;
  }
}
