// Sprites with a material. The instances and the first three groups are those of `quads.wgsl`.

struct tw_Draw {
    moved: vec4f,
    offset: vec2f,
    picture: vec2f,
    tint: vec4f,
    light: vec2f, // 0 in a scene that is not lit
}

@group(0) @binding(0) var<uniform> tw_draw: tw_Draw;
@group(0) @binding(4) var<storage> tw_details: array<vec2u>;
@group(1) @binding(0) var tw_pages: texture_2d_array<f32>;
@group(2) @binding(0) var tw_light_map: texture_2d<f32>;

struct tw_Fragment {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) tint: vec4f,
    @location(2) @interpolate(flat) source: vec4f, // the texels; for a plain rectangle, its size in units
    @location(3) @interpolate(flat) facts: vec3u,  // the flags, the flash and the first slot of the values
}

var<private> tw_quad: tw_Fragment;

fn tw_has(flags: u32, any: u32) -> bool {
    return (flags & any) != 0u;
}

@vertex
fn tw_vertex(
    @builtin(vertex_index) index: u32,
    @builtin(instance_index) instance: u32,
    @location(0) start: vec4f,
    @location(1) v: vec2f,
    @location(2) source: vec4f,
    @location(3) tint: vec4f,
    @location(4) flags: u32,
) -> tw_Fragment {
    let details = tw_details[instance];
    tw_picture_size = source.zw;
    tw_load(details.y);
    let is_turned = tw_has(flags, tw_TRANSPOSE);
    var corner = vec2f(f32(index & 1u), f32(index >> 1u));
    corner += (corner * 2.0 - 1.0) * clamp(tw_margin(), 0.0, 1024.0) / select(source.zw, source.wz, is_turned);
    let uv = select(corner, 1.0 - corner, vec2(tw_has(flags, tw_FLIP_X), tw_has(flags, tw_FLIP_Y)));
    let pixel = start.xy + start.zw * corner.x + v * corner.y;
    let position = vec4f((pixel / tw_draw.picture * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
    return tw_Fragment(position, select(uv, uv.yx, is_turned), tint, source, vec3u(flags, details));
}

fn tw_texel(uv: vec2f) -> vec4f {
    let flags = tw_quad.facts.x;
    let source = tw_quad.source;
    var at = uv * source.zw;
    at = select(at, floor(at + 1.0 / 256.0) + 0.5, tw_has(flags, tw_NEAREST));
    at = (source.xy + clamp(at, vec2f(0.5), source.zw - 0.5)) / vec2f(textureDimensions(tw_pages));
    let texel = tw_straight(textureSampleLevel(tw_pages, tw_linear, at, flags >> 24u, 0.0));
    return select(texel, vec4f(1.0), tw_has(flags, tw_SOLID)) * tw_quad.tint;
}

fn tw_picture(uv: vec2f) -> vec4f {
    return select(vec4f(0.0), tw_texel(uv), all(uv >= vec2f(0.0)) && all(uv <= vec2f(1.0)));
}

@fragment
fn tw_fragment(in: tw_Fragment) -> @location(0) vec4f {
    tw_quad = in;
    tw_picture_size = in.source.zw;
    tw_load(in.facts.z);
    let flags = in.facts.x;
    // With no margin, a pixel on the very edge belongs to the picture.
    let uv = select(clamp(in.uv, vec2f(0.0), vec2f(1.0)), in.uv, tw_margin() > 0.0);
    let color = tw_premultiplied(effect(tw_picture(uv), uv));
    let light = textureSampleLevel(tw_light_map, tw_linear, in.position.xy * tw_draw.light, 0.0).rgb;
    let lit = color.rgb * select(light, vec3f(1.0), tw_has(flags, tw_UNLIT) || tw_draw.light.x == 0.0);
    let flash = unpack4x8unorm(in.facts.y);
    let alpha = select(color.a, 0.0, tw_has(flags, tw_ADDITIVE));
    return tw_swapped(vec4f(mix(lit, flash.rgb * color.a, flash.a), alpha));
}
