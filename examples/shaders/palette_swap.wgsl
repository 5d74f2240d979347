// Replaces colours. The top row of `palette` has the sprite's own, and each row below has others for them.

var<uniform> palette: Image;
var<uniform> row: i32 = 1;

fn effect(color: vec4f, uv: vec2f) -> vec4f {
    let size = vec2i(textureDimensions(palette));
    for (var column = 0; column < size.x; column++) {
        if distance(color.rgb, textureLoad(palette, vec2i(column, 0), 0).rgb) < 0.01 {
            let other = textureLoad(palette, vec2i(column, clamp(row, 0, size.y - 1)), 0);
            return vec4f(other.rgb, other.a * color.a);
        }
    }
    return color;
}
