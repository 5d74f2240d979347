// WebGPU's command encoder: its commands wait until they are submitted. It is its own render pass too.

export class Encoder {
  #gl;
  #commands = [];
  #pipeline;
  #vertices;
  #groups = [];

  constructor(gl) {
    this.#gl = gl;
  }

  beginRenderPass({ colorAttachments: [{ view, loadOp, clearValue }] }) {
    const gl = this.#gl, [width, height] = view.size;
    this.#commands.push(() => {
      view.attach(gl.DRAW_FRAMEBUFFER);
      gl.viewport(0, 0, width, height);
      gl.enable(gl.SCISSOR_TEST);
      gl.scissor(0, 0, width, height);
      if (loadOp === "clear") gl.clearBufferfv(gl.COLOR, 0, clearValue);
    });
    return this;
  }

  setScissorRect(...box) {
    this.#commands.push(() => this.#gl.scissor(...box));
  }

  setPipeline(pipeline) {
    this.#pipeline = pipeline;
  }

  setBindGroup(index, { entries }, [offset] = []) {
    this.#groups = Object.assign([], this.#groups, { [index]: { entries, offset } });
  }

  setVertexBuffer(_, buffer) {
    this.#vertices = buffer;
  }

  draw(corners, instances = 1, _, first = 0) {
    const pipeline = this.#pipeline, groups = this.#groups, vertices = this.#vertices;
    this.#commands.push(() => pipeline.draw(groups, vertices, corners, instances, first));
  }

  end() {}

  copyTextureToTexture(
    { texture: from, origin: [x, y, page] = [0, 0, 0] },
    { texture: to, origin = [0, 0, 0] },
    size,
  ) {
    const gl = this.#gl;
    this.#commands.push(() => {
      from.attach(gl.READ_FRAMEBUFFER, page);
      to.bind();
      gl.copyTexSubImage3D(gl.TEXTURE_2D_ARRAY, 0, ...origin, x, y, size[0], size[1]);
    });
  }

  finish() {
    return this.#commands;
  }
}
