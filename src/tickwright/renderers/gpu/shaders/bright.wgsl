// What blooms, at half the size. Each of four pixels is judged alone, so that small lights do not flicker.

var<uniform> threshold: f32;

fn bright(uv: vec2f) -> vec4f {
    let color = picture(uv);
    return color * saturate((max(color.r, max(color.g, color.b)) - threshold) / max(1.0 - threshold, 1e-4));
}

fn effect(color: vec4f, uv: vec2f) -> vec4f {
    let half = 0.5 / tw_pixels();
    let other = half * vec2f(1.0, -1.0);
    return (bright(uv + half) + bright(uv - half) + bright(uv + other) + bright(uv - other)) / 4.0;
}
