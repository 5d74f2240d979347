// A Gaussian along one axis. Each sample lies between two pixels, so that the filter weighs both.

var<uniform> direction: vec2f;
var<uniform> deviation: f32; // pixels

fn effect(color: vec4f, uv: vec2f) -> vec4f {
    let pixel = direction / tw_pixels();
    var sum = color;
    var total = 1.0;
    for (var near = 1.0; near < 3.0 * deviation; near += 2.0) {
        let distances = vec2f(near, near + 1.0) / deviation;
        let weights = exp(-0.5 * distances * distances);
        let weight = weights.x + weights.y;
        let away = pixel * (near + weights.y / weight);
        sum += (picture(uv + away) + picture(uv - away)) * weight;
        total += 2.0 * weight;
    }
    return sum / total;
}
