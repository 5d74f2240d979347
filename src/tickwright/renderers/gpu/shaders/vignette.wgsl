// `frame/effects.py` has the formula, which the CPU renderer follows too.

var<uniform> strength: f32;
var<uniform> radius: f32;
var<uniform> softness: f32;
var<uniform> shade: Color;

fn effect(color: vec4f, uv: vec2f) -> vec4f {
    let out = saturate((length(uv - 0.5) * sqrt(2.0) - radius) / max(softness, 1e-6));
    let amount = strength * shade.a * out * out * (3.0 - 2.0 * out);
    return vec4f(mix(color.rgb, shade.rgb * color.a, amount), color.a);
}
