// Adds the blurred lights to the picture.

var<uniform> strength: f32;

fn effect(color: vec4f, uv: vec2f) -> vec4f {
    return vec4f(color.rgb + tw_second_picture(uv).rgb * strength, color.a);
}
