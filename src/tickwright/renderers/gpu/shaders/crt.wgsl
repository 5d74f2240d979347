// A picture tube: a bulging screen, red and blue that miss their place, and scanlines.

var<uniform> curvature: f32;
var<uniform> scanlines: f32;
var<uniform> lines: f32;
var<uniform> fringe: f32; // units

const PI = 3.14159265;

fn effect(color: vec4f, uv: vec2f) -> vec4f {
    let middle = uv * 2.0 - 1.0;
    let at = middle * (1.0 + curvature * 0.25 * middle.yx * middle.yx) * 0.5 + 0.5;
    let aside = vec2f(fringe / picture_size.x, 0.0);
    let green = picture(at);
    let shown = vec3f(picture(at + aside).r, green.g, picture(at - aside).b);
    // Lines that are too fine for the pixels fade to their average, and so make no moire.
    let sharpness = saturate(tw_pixels().y / lines - 2.0);
    let gap = 0.5 + 0.5 * sharpness * cos(2.0 * PI * lines * at.y);
    let edges = saturate((0.5 - abs(at - 0.5)) * tw_pixels() + 0.5);
    let inside = edges.x * edges.y;
    return vec4f(shown * (1.0 - scanlines * gap) * inside, mix(1.0, green.a, inside));
}
