// One filter over a view's picture. The instance's number is the first slot of its values, which has the area.

@group(1) @binding(0) var tw_first_input: texture_2d<f32>;
@group(2) @binding(0) var tw_second_input: texture_2d<f32>;

struct tw_Fragment {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) slot: u32,
}

@vertex
fn tw_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) slot: u32) -> tw_Fragment {
    return tw_Fragment(vec4f(vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0, 0.0, 1.0), slot);
}

fn tw_picture(uv: vec2f) -> vec4f {
    let color = tw_swapped(textureSampleLevel(tw_first_input, tw_linear, uv, 0.0));
    if tw_IS_STRAIGHT {
        // Added light can be brighter than its alpha.
        return tw_straight(vec4f(color.rgb, max(max(color.r, color.g), max(color.b, color.a))));
    }
    return color;
}

fn tw_second_picture(uv: vec2f) -> vec4f {
    return tw_swapped(textureSampleLevel(tw_second_input, tw_linear, uv, 0.0));
}

fn tw_pixels() -> vec2f {
    return vec2f(textureDimensions(tw_first_input));
}

@fragment
fn tw_fragment(in: tw_Fragment) -> @location(0) vec4f {
    let area = tw_values[in.slot];
    tw_picture_size = tw_values[in.slot + 1u].yz;
    tw_load(in.slot + 1u);
    let uv = (in.position.xy - area.xy) / area.zw;
    let color = effect(tw_picture(uv), uv);
    return tw_swapped(select(color, tw_premultiplied(color), tw_IS_STRAIGHT));
}
