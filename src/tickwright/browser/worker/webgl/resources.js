// WebGPU's textures and buffers, made of WebGL's. The browser frees each when nothing refers to it.

export const ROW = 1024; // texels of four words in each row of a storage buffer

function newTexture(gl, target, filter) {
  const texture = gl.createTexture();
  gl.bindTexture(target, texture);
  for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(target, name, filter);
  for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(target, name, gl.CLAMP_TO_EDGE);
  return texture;
}

/** Always an array of RGBA pages with a smooth filter, and its own view. Shaders fetch sharp texels. */
export class Texture {
  #gl;
  #texture;
  #framebuffer;

  constructor(gl, size) {
    this.#gl = gl;
    this.size = size;
    this.#texture = newTexture(gl, gl.TEXTURE_2D_ARRAY, gl.LINEAR);
    gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, gl.RGBA8, ...size);
  }

  createView() {
    return this;
  }

  bind() {
    this.#gl.bindTexture(this.#gl.TEXTURE_2D_ARRAY, this.#texture);
  }

  /** Make a page what is drawn on, or what is read from. */
  attach(target, page = 0) {
    const gl = this.#gl;
    gl.bindFramebuffer(target, this.#framebuffer ??= gl.createFramebuffer());
    gl.framebufferTextureLayer(target, gl.COLOR_ATTACHMENT0, this.#texture, 0, page);
  }

  write(origin = [0, 0, 0], size, data) {
    const gl = this.#gl;
    this.bind();
    gl.texSubImage3D(gl.TEXTURE_2D_ARRAY, 0, ...origin, ...size, gl.RGBA, gl.UNSIGNED_BYTE, data);
  }

  destroy() {
    this.#gl.deleteTexture(this.#texture);
    if (this.#framebuffer) this.#gl.deleteFramebuffer(this.#framebuffer);
  }
}

/** WebGL has no storage buffers, so one of those is a texture of words. Writes begin at its start. */
export class Buffer {
  #gl;
  #target;
  #words;

  constructor(gl, { size, usage }) {
    this.#gl = gl;
    if (usage.includes("STORAGE")) {
      const rows = Math.ceil(size / (16 * ROW));
      this.#words = new Uint32Array(4 * ROW * rows);
      this.object = newTexture(gl, this.#target = gl.TEXTURE_2D, gl.NEAREST);
      gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA32UI, ROW, rows);
    } else {
      this.#target = usage.includes("UNIFORM") ? gl.UNIFORM_BUFFER : gl.ARRAY_BUFFER;
      this.object = gl.createBuffer();
      this.bind();
      gl.bufferData(this.#target, size, gl.DYNAMIC_DRAW);
    }
  }

  bind() {
    if (this.#words) this.#gl.bindTexture(this.#target, this.object);
    else this.#gl.bindBuffer(this.#target, this.object);
  }

  write(data) {
    const gl = this.#gl;
    this.bind();
    if (!this.#words) return gl.bufferSubData(this.#target, 0, data);
    new Uint8Array(this.#words.buffer).set(data);
    const rows = Math.ceil(data.length / (16 * ROW));
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, ROW, rows, gl.RGBA_INTEGER, gl.UNSIGNED_INT, this.#words);
  }
}
