// Draws a line around a sprite's shape.

var<uniform> width: f32 = 1.0; // in the picture's own pixels
var<uniform> line_color: Color = Color(1, 1, 1, 1);

// The line may lie outside the sprite's rectangle.
fn effect_margin() -> f32 {
    return width;
}

fn effect(color: vec4f, uv: vec2f) -> vec4f {
    var near = 0.0;
    let rings = min(ceil(width), 4.0);
    for (var ring = 1.0; ring <= rings; ring += 1.0) {
        for (var turn = 0.0; turn < 360.0; turn += 22.5) {
            let away = vec2f(cos(radians(turn)), sin(radians(turn))) * width * ring / rings;
            near = max(near, picture(uv + away / picture_size).a);
        }
    }
    let line = max(near - color.a, 0.0) * line_color.a;
    let alpha = color.a + line;
    return vec4f((color.rgb * color.a + line_color.rgb * line) / max(alpha, 1e-4), alpha);
}
