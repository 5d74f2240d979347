// Burns a sprite away as `amount` goes from 0 to 1.

var<uniform> amount: f32 = 0.0;
var<uniform> edge_color: Color = Color(1, 0.6, 0.15, 1);
var<uniform> edge: f32 = 0.1;  // how wide the glowing edge is
var<uniform> grain: f32 = 5.0; // the size of the holes, in the picture's own pixels

fn chance(cell: vec2f) -> f32 {
    var bits = u32(cell.x) * 374761393u + u32(cell.y) * 668265263u;
    bits = (bits ^ (bits >> 13u)) * 1274126177u;
    return f32((bits ^ (bits >> 16u)) & 0xffffu) / 65536.0;
}

fn noise(at: vec2f) -> f32 {
    let cell = floor(at);
    let share = smoothstep(vec2f(0), vec2f(1), at - cell);
    let above = mix(chance(cell), chance(cell + vec2f(1, 0)), share.x);
    let below = mix(chance(cell + vec2f(0, 1)), chance(cell + vec2f(1, 1)), share.x);
    return mix(above, below, share.y);
}

fn effect(color: vec4f, uv: vec2f) -> vec4f {
    let left = noise(floor(uv * picture_size) / grain) + edge - amount * (1.0 + edge);
    if left < 0.0 {
        return vec4f(0);
    }
    return vec4f(mix(color.rgb, edge_color.rgb, f32(left < edge) * edge_color.a), color.a);
}
