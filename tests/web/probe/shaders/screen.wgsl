fn effect(color: vec4f, uv: vec2f) -> vec4f {
    return sample_nearest(seen, uv);
}
