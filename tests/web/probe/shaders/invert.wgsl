fn effect(color: vec4f, uv: vec2f) -> vec4f {
    return vec4f(1.0 - color.rgb, color.a);
}
