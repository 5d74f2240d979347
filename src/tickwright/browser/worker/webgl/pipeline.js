// WebGPU's render pipeline, with the GLSL twin of its shader.

import { twinOf } from "./shaders.js";

const FACTORS = {
  "zero": "ZERO",
  "one": "ONE",
  "dst": "DST_COLOR",
  "one-minus-src-alpha": "ONE_MINUS_SRC_ALPHA",
};
const DRAW_BYTES = 64;

export class Pipeline {
  #gl;
  #program;
  #attributes;
  #stride;
  #factors;
  #vertexArray;
  #firstInstance;
  #hasDraw;
  /** The group and the binding of each texture unit. A twin names its textures so, as in `bound_1_0`. */
  #units = [];

  constructor(gl, { vertex: { module, buffers: [layout] = [] }, fragment: { targets: [{ blend }] } }) {
    this.#gl = gl;
    const program = this.#program = link(gl, module);
    this.#attributes = layout?.attributes ?? [];
    this.#stride = layout?.arrayStride;
    this.#factors = blend && [blend.color, blend.alpha].flatMap((each) => [each.srcFactor, each.dstFactor]);
    this.#firstInstance = gl.getUniformLocation(program, "first_instance");
    this.#hasDraw = gl.getProgramParameter(program, gl.ACTIVE_UNIFORM_BLOCKS) > 0;
    gl.useProgram(program);
    for (let index = 0; index < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); index++) {
      const { name } = gl.getActiveUniform(program, index);
      if (!name.startsWith("bound_")) continue;
      gl.uniform1i(gl.getUniformLocation(program, name), this.#units.length);
      this.#units.push(name.split("_").slice(1));
    }
    gl.bindVertexArray(this.#vertexArray = gl.createVertexArray());
    for (const { shaderLocation } of this.#attributes) {
      gl.enableVertexAttribArray(shaderLocation);
      gl.vertexAttribDivisor(shaderLocation, 1);
    }
  }

  draw(groups, vertices, corners, instances, first) {
    const gl = this.#gl;
    gl.useProgram(this.#program);
    gl.uniform1i(this.#firstInstance, first);
    gl[this.#factors ? "enable" : "disable"](gl.BLEND);
    if (this.#factors) gl.blendFuncSeparate(...this.#factors.map((factor) => gl[FACTORS[factor]]));
    this.#units.forEach(([group, binding], unit) => {
      const { resource } = groups[group].entries[binding];
      gl.activeTexture(gl.TEXTURE0 + unit);
      (resource.buffer ?? resource).bind();
    });
    if (this.#hasDraw) {
      gl.bindBufferRange(
        gl.UNIFORM_BUFFER,
        0,
        groups[0].entries[0].resource.buffer.object,
        groups[0].offset,
        DRAW_BYTES,
      );
    }
    gl.bindVertexArray(this.#vertexArray);
    vertices?.bind();
    // WebGL cannot begin at an instance, so the attributes begin there.
    for (const { format, offset, shaderLocation: at } of this.#attributes) {
      const place = [this.#stride, offset + first * this.#stride];
      if (format === "uint32") gl.vertexAttribIPointer(at, 1, gl.UNSIGNED_INT, ...place);
      else if (format === "unorm8x4") gl.vertexAttribPointer(at, 4, gl.UNSIGNED_BYTE, true, ...place);
      else gl.vertexAttribPointer(at, Number(format.at(-1)), gl.FLOAT, false, ...place);
    }
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, corners, instances);
  }
}

function link(gl, module) {
  const program = gl.createProgram();
  const shaders = ["VERTEX", "FRAGMENT"].map((stage) => {
    const shader = gl.createShader(gl[`${stage}_SHADER`]);
    gl.shaderSource(shader, twinOf(module, stage));
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
    const logs = [...shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(program)];
    throw new Error(`WebGL cannot compile ${module.label}: ${logs.join(" ")}`);
  }
  return program;
}
