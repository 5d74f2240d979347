// What stands around every shader that defines `effect`. `linking.py` adds `tw_load` and `tw_margin`, and turns
// the shader's `time`, `picture` and so on into the names here.

alias tw_Color = vec4f;
alias tw_Image = texture_2d<f32>;

@group(0) @binding(2) var tw_linear: sampler;
@group(0) @binding(5) var<storage> tw_values: array<vec4f>;
@group(3) @binding(0) var tw_repeat_linear: sampler;
@group(3) @binding(1) var tw_repeat_nearest: sampler;

var<private> tw_time: f32;
var<private> tw_picture_size: vec2f;

fn tw_sample(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    return textureSampleLevel(image, tw_repeat_linear, uv, 0.0);
}

fn tw_sample_nearest(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    return textureSampleLevel(image, tw_repeat_nearest, uv, 0.0);
}

fn tw_straight(color: vec4f) -> vec4f {
    return vec4f(color.rgb / max(color.a, 1e-6), color.a);
}

// A channel that is not a number counts as 0. A compiler may assume that there are none, so the bits tell.
fn tw_premultiplied(given: vec4f) -> vec4f {
    let is_number = (bitcast<vec4u>(given) & vec4u(0x7fffffffu)) <= vec4u(0x7f800000u);
    let color = clamp(select(vec4f(0.0), given, is_number), vec4f(0.0), vec4f(1.0));
    return vec4f(color.rgb * color.a, color.a);
}

// From the order of the target's channels, or to it.
fn tw_swapped(color: vec4f) -> vec4f {
    return select(color, color.bgra, tw_SWAP_RED_AND_BLUE);
}
