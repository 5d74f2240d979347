// Brightness, contrast, saturation, hue and tint, in that order.

var<uniform> brightness: f32;
var<uniform> contrast: f32;
var<uniform> saturation: f32;
var<uniform> hue: f32; // degrees
var<uniform> tint: Color;

const GREY = vec3f(0.57735027);

fn effect(color: vec4f, uv: vec2f) -> vec4f {
    var rgb = (color.rgb * brightness - 0.5 * color.a) * contrast + 0.5 * color.a;
    rgb = mix(vec3f(dot(rgb, vec3f(0.2126, 0.7152, 0.0722))), rgb, saturation);
    let turn = radians(hue % 360.0);
    rgb = mix(GREY * dot(GREY, rgb), rgb, cos(turn)) + cross(GREY, rgb) * sin(turn);
    return vec4f(saturate(rgb) * mix(vec3f(1.0), tint.rgb, tint.a), color.a);
}
