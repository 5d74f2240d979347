// Adds lights to a light map. `cpu/lights.py` is the same formula.

const PI = 3.14159265;
const PER_RADIAN = f32(DIRECTIONS) / (2.0 * PI);

@group(0) @binding(0) var<storage> reach: array<f32>;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) place: vec4f, // x, y, radius, falloff
    @location(1) @interpolate(flat) color: vec4f, // red, green, blue, depth
    @location(2) @interpolate(flat) beam: vec3f,  // direction, half the cone, the row of `reach`
}

@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    @location(0) place: vec4f,
    @location(1) color: vec4f,
    @location(2) beam: vec3f,
    @location(3) size: vec2f,
) -> Fragment {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
    let cell = clamp(place.xy + corner * place.z, vec2f(0.0), size);
    return Fragment(vec4f((cell / size * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0), place, color, beam);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let away = in.position.xy - in.place.xy;
    let distance = length(away);
    let left = 1.0 - distance / in.place.z;
    var power = select(0.0, pow(max(left, 1e-9), in.place.w), left > 0.0);
    let angle = select(0.0, atan2(away.y, away.x), distance > 0.0);
    let aside = abs(angle - in.beam.x);
    power *= saturate((in.beam.y - min(aside, 2.0 * PI - aside)) * 4.0 / in.beam.y);
    if in.beam.z >= 0.0 {
        let middle = (angle + 3.0 * PI) * PER_RADIAN;
        let spread = max(0.5 * PER_RADIAN / max(distance, 1.0), 1.0);
        let rays = u32(in.beam.z) * DIRECTIONS + vec3u(middle + vec3f(-spread, 0.0, spread)) % DIRECTIONS;
        let walls = vec3f(reach[rays.x], reach[rays.y], reach[rays.z]);
        power *= dot(saturate((walls - distance) / in.color.w + 1.0), vec3f(1.0 / 3.0));
    }
    return vec4f(in.color.rgb * power, 0.0);
}
