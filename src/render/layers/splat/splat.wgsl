// Draws circles without the rasteriser. It follows a layer's own shader, whose `vertex` and `fragment` it calls.
//
// A circle's id is its place among the instances of all batches, plus one, so the greater id is on top and 0 is none.
// The order in which threads reach a pixel changes what they can skip, but not its colour.

// The planes of `pixels`. No circle with an id below the floor can be seen.
const FLOOR = 0u;
// The sum of -log2(1 - alpha), in steps, over the circles that partly cover the pixel.
const DEPTH = 1u;
// The greatest ids among those circles, in falling order.
const EDGES = 2u;
const LAST_EDGE = PLANES - 1u;
// The four channels of what the batches above have blended to.
const SUM = PLANES;

const DEPTH_STEPS = 1024.0;
const OPAQUE_DEPTH = 10u * u32(DEPTH_STEPS);

// A circle whose box has more pixels than this is shared among as many threads.
const TEAM = TEAM_GROUPS * GROUP;

// Some instances of the batch that is bound.
struct Span {
    start: u32,
    end: u32,
    // The ids that the batches below take up.
    base: u32,
    batches: u32,
}

// Two arrays share a buffer, since a device may allow only eight and the streams need the rest.
struct Scratch {
    queue_len: atomic<u32>,
    // The floor of each tile, and then the queue: the ids of this round's large circles.
    words: array<u32>,
}

@group(0) @binding(1) var<uniform> span: Span;
@group(0) @binding(2) var picture: texture_storage_2d<rgba16float, write>;
@group(0) @binding(3) var<storage, read_write> pixels: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> scratch: Scratch;

struct Circle {
    id: u32,
    varyings: Varyings,
    center: vec2f,
    // The pixels that it may touch. There are none if it is out of view.
    corner: vec2u,
    size: vec2u,
}

fn circle_with(id: u32) -> Circle {
    let instance = instance_at(id - 1u - span.base);
    let varyings = vertex(instance, vec2f());
    let view = vec2f(textureDimensions(picture));
    let center = (varyings.position.xy * vec2f(0.5, -0.5) + 0.5) * view;
    let start = ceil(center - varyings.reach - 0.5);
    let end = ceil(center + varyings.reach - 0.5);

    var circle = Circle(id, varyings, center, vec2u(), vec2u());
    // NaN fails these comparisons.
    if !stoa_is_gap(instance) && all(end > vec2f()) && all(start < view) {
        circle.corner = vec2u(max(start, vec2f()));
        circle.size = vec2u(min(end, view)) - circle.corner;
    }
    return circle;
}

fn color_at(circle: Circle, pixel: vec2u) -> vec4f {
    var varyings = circle.varyings;
    varyings.offset = vec2f(pixel) + 0.5 - circle.center;
    return fragment(varyings);
}

fn place(pixel: vec2u, plane: u32) -> u32 {
    let view = textureDimensions(picture);
    return (plane * view.y + pixel.y) * view.x + pixel.x;
}

fn tiles() -> vec2u {
    return (textureDimensions(picture) + TILE - 1u) / TILE;
}

fn queue_start() -> u32 {
    return tiles().x * tiles().y;
}

// A thread for each tile. Its floor is the least in the square of four tiles that it is the top left of, so that one
// tile answers for the whole of a small circle.
@compute @workgroup_size(GROUP)
fn raise_floors(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= tiles().x {
        return;
    }
    let last = textureDimensions(picture) - 1u;
    var least = 0xffffffffu;
    for (var y = 0u; y < 2u * TILE; y++) {
        for (var x = 0u; x < 2u * TILE; x++) {
            least = min(least, atomicLoad(&pixels[place(min(thread.xy * TILE + vec2u(x, y), last), FLOOR)]));
        }
    }
    scratch.words[thread.y * tiles().x + thread.x] = least;
}

// Whether it is below the floor of every pixel that it may touch, of which there must be some.
fn is_hidden(circle: Circle) -> bool {
    let first = circle.corner / TILE;
    let last = (circle.corner + circle.size - 1u) / TILE;
    if circle.id > scratch.words[first.y * tiles().x + first.x] {
        return false;
    }
    if all(last - first < vec2u(2u)) {
        return true;
    }
    for (var y = first.y; y <= last.y; y += 2u) {
        for (var x = first.x; x <= last.x; x += 2u) {
            if circle.id > scratch.words[y * tiles().x + x] {
                return false;
            }
        }
    }
    return true;
}

fn mark(circle: Circle, pixel: vec2u) {
    let alpha = color_at(circle, pixel).a;
    // Anything fainter would round to no depth.
    if !(alpha > 0.35 / DEPTH_STEPS) || circle.id <= atomicLoad(&pixels[place(pixel, FLOOR)]) {
        return;
    }
    if alpha >= 1.0 {
        atomicMax(&pixels[place(pixel, FLOOR)], circle.id);
        return;
    }

    let last = atomicLoad(&pixels[place(pixel, LAST_EDGE)]);
    if atomicLoad(&pixels[place(pixel, DEPTH)]) < OPAQUE_DEPTH {
        atomicAdd(&pixels[place(pixel, DEPTH)], u32(0.5 - log2(1.0 - alpha) * DEPTH_STEPS));
    } else if last > 0u {
        atomicMax(&pixels[place(pixel, FLOOR)], last - 1u);
    }

    // Each plane keeps the greater id, and the lesser goes on to the next.
    var id = circle.id;
    for (var plane = EDGES; plane <= LAST_EDGE && id > last; plane++) {
        id = min(id, atomicMax(&pixels[place(pixel, plane)], id));
    }
}

// A thread for each circle. The top ones go first, so that in a crowd most of the rest are found hidden.
@compute @workgroup_size(GROUP)
fn mark_small(@builtin(global_invocation_id) thread: vec3u) {
    let from_top = thread.y * ROW_GROUPS * GROUP + thread.x;
    if from_top >= span.end - span.start {
        return;
    }
    let circle = circle_with(span.base + span.end - from_top);
    if circle.size.x * circle.size.y > TEAM {
        scratch.words[queue_start() + atomicAdd(&scratch.queue_len, 1u)] = circle.id;
        return;
    }
    if circle.size.x * circle.size.y == 0u || is_hidden(circle) {
        return;
    }
    for (var y = 0u; y < circle.size.y; y++) {
        for (var x = 0u; x < circle.size.x; x++) {
            mark(circle, circle.corner + vec2u(x, y));
        }
    }
}

// A row of threads for each large circle in turn.
@compute @workgroup_size(GROUP)
fn mark_large(@builtin(global_invocation_id) thread: vec3u) {
    let len = atomicLoad(&scratch.queue_len);
    for (var turn = thread.y; turn < len; turn += TEAMS) {
        let circle = circle_with(scratch.words[queue_start() + turn]);
        for (var index = thread.x; index < circle.size.x * circle.size.y; index += TEAM) {
            mark(circle, circle.corner + vec2u(index % circle.size.x, index / circle.size.x));
        }
    }
}

fn is_in_span(id: u32) -> bool {
    return id > span.base + span.start && id <= span.base + span.end;
}

fn carried_sum(pixel: vec2u) -> vec4f {
    var sum = vec4f();
    for (var channel = 0u; channel < 4u && span.batches > 1u; channel++) {
        sum[channel] = bitcast<f32>(atomicLoad(&pixels[place(pixel, SUM + channel)]));
    }
    return sum;
}

// A thread for each pixel, which blends its circles from the top down. It runs for each batch in that order.
@compute @workgroup_size(GROUP)
fn resolve(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = thread.xy;
    if pixel.x >= textureDimensions(picture).x {
        return;
    }
    let floor_id = atomicLoad(&pixels[place(pixel, FLOOR)]);
    let is_last_batch = span.base == 0u;
    if floor_id > span.base + span.end && !is_last_batch {
        return;
    }
    var sum = carried_sum(pixel);
    var plane = EDGES;
    for (; plane <= LAST_EDGE; plane++) {
        let id = atomicLoad(&pixels[place(pixel, plane)]);
        if id <= floor_id {
            break;
        }
        if is_in_span(id) {
            let color = color_at(circle_with(id), pixel);
            sum += vec4f(color.rgb, 1.0) * color.a * (1.0 - sum.a);
        }
    }
    let is_full = plane > LAST_EDGE;
    if !is_full && is_in_span(floor_id) {
        sum += vec4f(color_at(circle_with(floor_id), pixel).rgb, 1.0) * (1.0 - sum.a);
    }

    if !is_last_batch {
        for (var channel = 0u; channel < 4u; channel++) {
            atomicStore(&pixels[place(pixel, SUM + channel)], bitcast<u32>(sum[channel]));
        }
        return;
    }
    if is_full {
        // There may be more, of which only the depth is known.
        let depth = atomicLoad(&pixels[place(pixel, DEPTH)]);
        let alpha = select(1.0 - exp2(-f32(depth) / DEPTH_STEPS), 1.0, floor_id > 0u || depth >= OPAQUE_DEPTH);
        sum *= alpha / max(sum.a, 1e-6);
    }
    textureStore(picture, pixel, sum);
}
