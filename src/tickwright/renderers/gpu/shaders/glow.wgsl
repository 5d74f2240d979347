// Adds the blurred lights to the picture, less each pixel's own, so that a bright sky keeps its colour.

var<uniform> strength: f32;
var<uniform> threshold: f32;

fn effect(color: vec4f, uv: vec2f) -> vec4f {
    let own = saturate((max(color.r, max(color.g, color.b)) - threshold) / max(1.0 - threshold, 1e-4));
    let spread = max(tw_second_picture(uv).rgb - color.rgb * own, vec3f(0.0));
    return vec4f(color.rgb + spread * strength, color.a);
}
