// The picture at another size.

fn effect(color: vec4f, uv: vec2f) -> vec4f {
    return color;
}
