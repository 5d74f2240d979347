// The GLSL twins of the shaders in renderers/gpu, which explain what they do. A test compares their pictures.

import { QUADS } from "./quads.js";
import { ROW } from "./resources.js";

const HEAD = `#version 300 es
precision highp float;
precision highp int;
precision highp sampler2DArray;
precision highp usampler2D;
#define saturate(x) clamp(x, 0.0, 1.0)
#define vec2f vec2
uniform int first_instance;
uvec4 words(usampler2D storage, int slot) {
  return texelFetch(storage, ivec2(slot % ${ROW}, slot / ${ROW}), 0);
}
vec4 floats(usampler2D storage, int slot) {
  return uintBitsToFloat(words(storage, slot));
}
`;

const STAGES = {
  VERTEX: "#define VERTEX\n#define PASSED out\n#define CORNER vec2(gl_VertexID & 1, gl_VertexID >> 1)\n",
  FRAGMENT: "#define PASSED in\nout vec4 result;\n",
};

const LIGHTS = `
const float PI = 3.14159265;
flat PASSED vec4 place;
flat PASSED vec4 color;
flat PASSED vec3 beam;
#ifdef VERTEX
layout(location = 0) in vec4 own_place;
layout(location = 1) in vec4 own_color;
layout(location = 2) in vec3 own_beam;
layout(location = 3) in vec2 size;
void main() {
  place = own_place;
  color = own_color;
  beam = own_beam;
  vec2 cell = clamp(place.xy + (CORNER * 2.0 - 1.0) * place.z, vec2(0.0), size);
  gl_Position = vec4(cell / size * 2.0 - 1.0, 0.0, 1.0);
}
#else
uniform usampler2D bound_0_0;
float reach(float direction) {
  int ray = int(uint(beam.z) * DIRECTIONS + uint(direction) % DIRECTIONS);
  return floats(bound_0_0, ray / 4)[ray % 4];
}
void main() {
  vec2 away = gl_FragCoord.xy - place.xy;
  float far = length(away), left = 1.0 - far / place.z;
  float power = left > 0.0 ? pow(max(left, 1e-9), place.w) : 0.0;
  float angle = far > 0.0 ? atan(away.y, away.x) : 0.0, aside = abs(angle - beam.x);
  power *= saturate((beam.y - min(aside, 2.0 * PI - aside)) * 4.0 / beam.y);
  if (beam.z >= 0.0) {
    float per_radian = float(DIRECTIONS) / (2.0 * PI);
    float middle = (angle + 3.0 * PI) * per_radian, spread = max(0.5 * per_radian / max(far, 1.0), 1.0);
    vec3 walls = vec3(reach(middle - spread), reach(middle), reach(middle + spread));
    power *= dot(saturate((walls - far) / color.w + 1.0), vec3(1.0 / 3.0));
  }
  result = vec4(color.rgb * power, 0.0);
}
#endif`;

const WHOLE_TARGET = `
#ifdef VERTEX
void main() {
  gl_Position = vec4(CORNER * 4.0 - 1.0, 0.0, 1.0);
}
#else`;

const COPY = `${WHOLE_TARGET}
uniform sampler2DArray bound_0_0;
void main() {
  result = texelFetch(bound_0_0, ivec3(gl_FragCoord.xy, 0), 0);
  result.a = max(max(result.r, result.g), max(result.b, result.a));
}
#endif`;

// Its values are the area, the time, and then one slot for each uniform.
const VIGNETTE = `${WHOLE_TARGET}
uniform usampler2D bound_0_5;
uniform sampler2DArray bound_1_0;
#define VALUE(slot) floats(bound_0_5, first_instance + slot)
void main() {
  vec4 area = VALUE(0), shade = VALUE(5);
  float strength = VALUE(2).x, radius = VALUE(3).x, softness = VALUE(4).x;
  vec2 uv = (gl_FragCoord.xy - area.xy) / area.zw;
  vec4 color = textureLod(bound_1_0, vec3(uv, 0.0), 0.0);
  float past = saturate((length(uv - 0.5) * sqrt(2.0) - radius) / max(softness, 1e-6));
  result = vec4(mix(color.rgb, shade.rgb * color.a, strength * shade.a * past * past * (3.0 - 2.0 * past)), color.a);
}
#endif`;

const TWINS = { "quads.wgsl": QUADS, "lights.wgsl": LIGHTS, "images.wgsl": COPY, "vignette.wgsl": VIGNETTE };

/** Return one stage of a module's twin, with the constants that stand in front of its WGSL. */
export function twinOf({ label, code }, stage) {
  const twin = TWINS[label.match(/\w+\.wgsl/)?.[0]];
  if (!twin) throw new Error(`${label} has no twin for WebGL.`);
  const constants = code.match(/^(const \w+ = .*;\n)*/)[0].replace(/const (\w+) = (.*);/g, "#define $1 $2");
  return HEAD + STAGES[stage] + constants + twin;
}
