// Every quad: pictures, plain rectangles, boxes and the cells of polygons.
// `pipelines.py` puts the flags and the HAS_ switches in front, so that a pipeline holds only the code it needs.

const HAS_PICTURE = HAS_NEAREST || HAS_LINEAR;

struct Draw {
    turn: vec2f,    // the cosine and the sine, times the scale
    shift: vec2f,   // pixels, added after turning
    offset: vec2f,  // whole units, added before turning
    picture: vec2f, // the picture's size in pixels
    tint: vec4f,
    light: vec2f,   // from pixels to the light map
    whole: u32,     // upright quads with any of these flags go to whole pixels
    flags: u32,     // added to those of each quad
}

@group(0) @binding(0) var<uniform> draw: Draw;
@group(0) @binding(1) var<storage> edges: array<vec4f>;
@group(0) @binding(2) var linear_filter: sampler;
@group(0) @binding(3) var nearest_filter: sampler;
@group(0) @binding(4) var<storage> details: array<vec2u>; // for each instance, its flash and its material
@group(1) @binding(0) var pages: texture_2d_array<f32>;
@group(2) @binding(0) var light_map: texture_2d<f32>;

// Nothing is `flat`, although all but `at` is the same at each corner: one flat value keeps Mesa's software
// driver from filling an upright quad as a rectangle, which is much cheaper than two triangles.
struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(linear) at: vec2f,
    @location(1) @interpolate(linear) color: vec4f,
    @location(2) @interpolate(linear) facts: vec4f,
    @location(3) @interpolate(linear) whole: vec4f, // the low flags, the page and the flash's halves, each plus a half
}

fn has(flags: u32, any: u32) -> bool {
    return (flags & any) != 0u;
}

fn page_size() -> vec2f {
    if HAS_OWN_SHEET {
        return vec2f(textureDimensions(pages));
    }
    return vec2f(PAGE_SIDE);
}

@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    @builtin(instance_index) instance: u32,
    @location(0) start: vec4f,
    @location(1) v: vec2f,
    @location(2) source: vec4f,
    @location(3) color: vec4f,
    @location(4) own_flags: u32,
) -> Fragment {
    let flags = own_flags | draw.flags;
    let u = start.zw;
    var corner = vec2f(f32(index & 1u), f32(index >> 1u));
    var out: Fragment;

    if HAS_PICTURE {
        var at = select(corner, 1.0 - corner, vec2(has(flags, FLIP_X), has(flags, FLIP_Y)));
        at = select(at, at.yx, has(flags, TRANSPOSE));
        let texel = 1.0 / page_size();
        let bias = select(0.0, 1.0 / 256.0, has(flags, NEAREST));
        out.at = (source.xy + at * source.zw + bias) * texel;
        out.facts = vec4f(source.xy + 0.5, source.xy + source.zw - 0.5) * texel.xyxy;
    }
    if HAS_BOX && has(flags, BOX) {
        let size = vec2f(length(u), length(v));
        corner += (corner * 2.0 - 1.0) / size; // one pixel more all round, for the soft edge
        out.at = (corner - 0.5) * size;
        out.facts = vec4f(size / 2.0, min(source.x, min(size.x, size.y) / 2.0), source.y);
    }
    if HAS_POLYGON && has(flags, POLYGON) {
        out.at = start.xy + PROBE;
        out.facts = source;
    }

    let local = start.xy + u * corner.x + v * corner.y + draw.offset;
    var pixel = draw.turn * local.x + vec2f(-draw.turn.y, draw.turn.x) * local.y + draw.shift;
    pixel = select(pixel, floor(pixel + ROUNDING), has(flags, UPRIGHT) && has(flags, draw.whole));
    out.position = vec4f((pixel / draw.picture * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
    let tinted = color * draw.tint;
    // With no alpha, premultiplied blending adds.
    out.color = vec4f(tinted.rgb * tinted.a, select(tinted.a, 0.0, has(flags, ADDITIVE) && !HAS_FLASH));
    var flash = 0u;
    if HAS_FLASH {
        flash = details[instance].x;
    }
    out.whole = vec4f(vec4u(flags & 0xffffu, flags >> 24u, flash & 0xffffu, flash >> 16u)) + 0.5;
    return out;
}

fn box_coverage(at: vec2f, half: vec2f, radius: f32) -> f32 {
    let sides = clamp(half + 0.5 - abs(at), vec2f(0.0), clamp(half * 2.0, vec2f(0.0), vec2f(1.0)));
    let past = abs(at) - half + radius;
    let rounded = saturate(0.5 + radius - length(past));
    return select(sides.x * sides.y, min(sides.x * sides.y, rounded), radius > 0.0 && past.x > 0.0 && past.y > 0.0);
}

fn side(along: vec2f, point: vec2f) -> bool {
    return along.x * point.y > along.y * point.x;
}

// `facts` is the first of the cell's edges, their number, the stroke, and whether the probe lies inside.
fn polygon_coverage(pixel: vec2f, probe: vec2f, facts: vec4f) -> f32 {
    var nearest = 1e12;
    var inside = facts.w > 0.5;
    for (var i = u32(facts.x + 0.5); i < u32(facts.x + facts.y + 0.5); i++) {
        let a = edges[i].xy;
        let b = edges[i].zw;
        let along = b - a;
        let away = pixel - a - along * saturate(dot(pixel - a, along) / max(dot(along, along), 1e-12));
        nearest = min(nearest, dot(away, away));
        let straddles = side(pixel - probe, a - probe) != side(pixel - probe, b - probe);
        inside = inside != (straddles && side(along, pixel - a) != side(along, probe - a));
    }
    let distance = sqrt(nearest);
    let stroked = saturate(max(facts.z, 1.0) / 2.0 + 0.5 - distance) * min(facts.z, 1.0);
    return select(saturate(0.5 + select(-distance, distance, inside)), stroked, facts.z > 0.0);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let flags = u32(i32(in.whole.x));
    var page = i32(in.whole.y);
    var color = select(vec4f(1.0), in.color, HAS_EXTRAS);
    if HAS_PICTURE {
        var at = in.at;
        if HAS_EXTRAS {
            at = clamp(at, in.facts.xy, in.facts.zw);
        }
        if HAS_PIECES {
            // `page` is the number of pieces in a row. See atlas.py.
            let size = page_size();
            let piece = floor(at * size / (size - 2.0));
            at = (at * size - piece * (size - 2.0) + 1.0) / size;
            page = i32(piece.y) * page + i32(piece.x);
        }
        var texel: vec4f;
        if HAS_LINEAR {
            if HAS_NEAREST {
                let size = page_size();
                at = select(at, (floor(at * size) + 0.5) / size, has(flags, NEAREST));
            }
            texel = textureSampleLevel(pages, linear_filter, at, page, 0.0);
        } else {
            texel = textureSampleLevel(pages, nearest_filter, at, page, 0.0);
        }
        if HAS_SOLID || HAS_BOX || HAS_POLYGON {
            texel = select(texel, vec4f(1.0), has(flags, SOLID | BOX | POLYGON));
        }
        if HAS_HOLES && texel.a < 0.5 {
            discard;
        }
        color *= texel;
    }
    if HAS_BOX && has(flags, BOX) {
        let stroke = in.facts.w;
        let hole = box_coverage(in.at, in.facts.xy - stroke, max(in.facts.z - stroke, 0.0));
        color *= saturate(box_coverage(in.at, in.facts.xy, in.facts.z) - select(0.0, hole, stroke > 0.0));
    }
    if HAS_POLYGON && has(flags, POLYGON) {
        color *= polygon_coverage(in.position.xy, in.at, in.facts);
    }
    if HAS_LIGHT {
        let light = textureSampleLevel(light_map, linear_filter, in.position.xy * draw.light, 0.0);
        color *= vec4f(select(light.rgb, vec3f(1.0), has(flags, UNLIT)), 1.0);
    }
    if HAS_FLASH {
        let flash = unpack4x8unorm(u32(in.whole.z) | (u32(in.whole.w) << 16u));
        color = vec4f(mix(color.rgb, flash.rgb * color.a, flash.a), select(color.a, 0.0, has(flags, ADDITIVE)));
    }
    if !HAS_PICTURE {
        // Changes nothing, but keeps a bare colour from Mesa's 8-bit path, which ignores the swap below.
        color = min(color, vec4f(1.0));
    }
    if SWAP_RED_AND_BLUE {
        return color.bgra;
    }
    return color;
}
