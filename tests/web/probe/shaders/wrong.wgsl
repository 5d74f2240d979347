fn effect(color: vec4f, uv: vec2f) -> vec4f {
    let amount: f32 = uv; // noqa: TW801
    return color * amount;
}
