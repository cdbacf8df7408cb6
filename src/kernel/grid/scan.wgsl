// Replaces each count by the sum of those before it, in two passes. A workgroup has a span of tiles of 1,024 counts.
// The first pass finds the `total` of each span, and the second `spread`s those.

struct Spans { quads: u32, tiles_each: u32 }

@group(0) @binding(0) var<uniform> spans: Spans;
@group(0) @binding(1) var<storage, read_write> counts: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> totals: array<u32>;

var<workgroup> sums: array<u32, 256>;

// The sum of `value` over the lanes before this one, and over all.
fn sums_of(value: u32, lane: u32) -> vec2u {
    var sum = value;
    for (var step = 1u; step < 256u; step *= 2u) {
        sums[lane] = sum;
        workgroupBarrier();
        if lane >= step { sum += sums[lane - step]; }
        workgroupBarrier();
    }
    sums[lane] = sum;
    return vec2u(sum - value, workgroupUniformLoad(&sums[255]));
}

fn quad_at(place: u32) -> vec4u {
    if place < spans.quads { return counts[place]; }
    return vec4u();
}

fn total(span: u32, lane: u32) {
    var sum = vec4u();
    for (var tile = 0u; tile < spans.tiles_each; tile++) { sum += quad_at((span * spans.tiles_each + tile) * 256u + lane); }
    let whole = sums_of(sum.x + sum.y + sum.z + sum.w, lane).y;
    if lane == 0u { totals[span] = whole; }
}

fn spread(span: u32, lane: u32) {
    var share = 0u;
    for (var earlier = lane; earlier < span; earlier += 256u) { share += totals[earlier]; }
    var before = sums_of(share, lane).y;
    for (var tile = 0u; tile < spans.tiles_each; tile++) {
        let place = (span * spans.tiles_each + tile) * 256u + lane;
        let quad = quad_at(place);
        let within = sums_of(quad.x + quad.y + quad.z + quad.w, lane);
        if place < spans.quads {
            counts[place] = before + within.x + vec4u(0u, quad.x, quad.x + quad.y, quad.x + quad.y + quad.z);
        }
        before += within.y;
    }
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) span: vec3u, @builtin(local_invocation_index) lane: u32) {
    $PASS(span.x, lane);
}
