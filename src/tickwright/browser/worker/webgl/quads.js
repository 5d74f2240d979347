// The GLSL twin of renderers/gpu/quads.wgsl.

export const QUADS = `
#define HAS_PICTURE (HAS_NEAREST || HAS_LINEAR)
#define HAS(any) ((flags & (any)) != 0u)
layout(std140) uniform Draw {
  vec2 turn, shift, offset, picture;
  vec4 tint;
  vec2 light;
  uint whole, flags;
} draw;
uniform sampler2DArray bound_1_0;
PASSED vec2 at;
flat PASSED vec4 color, facts, flash;
flat PASSED uint flags;

#ifdef VERTEX
uniform usampler2D bound_0_4;
layout(location = 0) in vec4 start;
layout(location = 1) in vec2 v;
layout(location = 2) in vec4 source;
layout(location = 3) in vec4 own_color;
layout(location = 4) in uint own_flags;

void main() {
  flags = own_flags | draw.flags;
  vec2 u = start.zw, corner = CORNER;
  at = mix(corner, 1.0 - corner, bvec2(HAS(FLIP_X), HAS(FLIP_Y)));
  at = source.xy + (HAS(TRANSPOSE) ? at.yx : at) * source.zw + (HAS(NEAREST) ? 1.0 / 256.0 : 0.0);
  facts = vec4(source.xy + 0.5, source.xy + source.zw - 0.5);
  if (HAS_BOX && HAS(BOX)) {
    vec2 size = vec2(length(u), length(v));
    corner += (corner * 2.0 - 1.0) / size;
    at = (corner - 0.5) * size;
    facts = vec4(size / 2.0, min(source.x, min(size.x, size.y) / 2.0), source.y);
  }
  if (HAS_POLYGON && HAS(POLYGON)) {
    at = start.xy + PROBE;
    facts = source;
  }
  vec2 local = start.xy + u * corner.x + v * corner.y + draw.offset;
  vec2 pixel = draw.turn * local.x + vec2(-draw.turn.y, draw.turn.x) * local.y + draw.shift;
  if (HAS(UPRIGHT) && HAS(draw.whole)) pixel = floor(pixel + ROUNDING);
  gl_Position = vec4(pixel / draw.picture * 2.0 - 1.0, 0.0, 1.0);
  vec4 tinted = own_color * draw.tint;
  color = vec4(tinted.rgb * tinted.a, HAS(ADDITIVE) && !HAS_FLASH ? 0.0 : tinted.a);
  flash = vec4(0.0);
  if (HAS_FLASH) {
    int instance = first_instance + gl_InstanceID;
    uint word = words(bound_0_4, instance / 2)[instance % 2 * 2];
    flash = vec4(uvec4(word) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;
  }
}

#else
uniform usampler2D bound_0_1;
uniform sampler2DArray bound_2_0;

float box_coverage(vec2 reach, float radius) {
  vec2 sides = clamp(reach + 0.5 - abs(at), vec2(0.0), saturate(reach * 2.0));
  vec2 past = abs(at) - reach + radius;
  bool is_corner = radius > 0.0 && past.x > 0.0 && past.y > 0.0;
  return min(sides.x * sides.y, is_corner ? saturate(0.5 + radius - length(past)) : 1.0);
}

bool side(vec2 along, vec2 point) {
  return along.x * point.y > along.y * point.x;
}

float polygon_coverage(vec2 pixel, vec2 probe) {
  float nearest = 1e12;
  bool inside = facts.w > 0.5;
  for (int i = int(facts.x + 0.5); i < int(facts.x + facts.y + 0.5); i++) {
    vec4 edge = floats(bound_0_1, i);
    vec2 a = edge.xy, b = edge.zw, along = b - a;
    vec2 away = pixel - a - along * saturate(dot(pixel - a, along) / max(dot(along, along), 1e-12));
    nearest = min(nearest, dot(away, away));
    bool straddles = side(pixel - probe, a - probe) != side(pixel - probe, b - probe);
    inside = inside != (straddles && side(along, pixel - a) != side(along, probe - a));
  }
  float far = sqrt(nearest);
  if (facts.z > 0.0) return saturate(max(facts.z, 1.0) / 2.0 + 0.5 - far) * min(facts.z, 1.0);
  return saturate(0.5 + (inside ? far : -far));
}

vec4 texel() {
  vec2 size = vec2(textureSize(bound_1_0, 0)), place = clamp(at, facts.xy, facts.zw);
  int page = int(flags >> 24);
  if (HAS_PIECES) {
    vec2 piece = floor(place / (size - 2.0));
    place += 1.0 - piece * (size - 2.0);
    page = int(piece.y) * page + int(piece.x);
  }
  if (!HAS_LINEAR || HAS(NEAREST)) place = floor(place) + 0.5;
  return textureLod(bound_1_0, vec3(place / size, page), 0.0);
}

void main() {
  result = color;
  if (HAS_PICTURE && !HAS(SOLID | BOX | POLYGON)) {
    vec4 own = texel();
    if (HAS_HOLES && own.a < 0.5) discard;
    result *= own;
  }
  if (HAS_BOX && HAS(BOX)) {
    float hole = facts.w > 0.0 ? box_coverage(facts.xy - facts.w, max(facts.z - facts.w, 0.0)) : 0.0;
    result *= saturate(box_coverage(facts.xy, facts.z) - hole);
  }
  if (HAS_POLYGON && HAS(POLYGON)) result *= polygon_coverage(gl_FragCoord.xy, at);
  if (HAS_LIGHT && !HAS(UNLIT)) result.rgb *= textureLod(bound_2_0, vec3(gl_FragCoord.xy * draw.light, 0.0), 0.0).rgb;
  if (HAS_FLASH) result = vec4(mix(result.rgb, flash.rgb * result.a, flash.a), HAS(ADDITIVE) ? 0.0 : result.a);
}
#endif`;
