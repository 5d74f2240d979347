// Copies what a camera has drawn to the sheet of its image.

@group(0) @binding(0) var picture: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    var color = textureLoad(picture, vec2i(position.xy), 0);
    color.a = max(max(color.r, color.g), max(color.b, color.a)); // Added light can be brighter than its alpha.
    return select(color, color.bgra, SWAP_RED_AND_BLUE);
}
