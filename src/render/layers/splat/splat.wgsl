// Draws circles without the rasteriser. It follows a layer's own shader, whose `vertex` and `fragment` it calls.
//
// A circle's id is its instance plus one, so the greater id is on top and 0 is none. The order in which
// threads reach a pixel changes what they can skip, but not its colour.

// The planes of `pixels`. No circle with an id below the floor can be seen.
const FLOOR = 0u;
// The sum of -log2(1 - alpha), in steps, over the circles that partly cover the pixel.
const DEPTH = 1u;
// The greatest ids among those circles, in falling order.
const EDGES = 2u;
const LAST_EDGE = PLANES - 1u;

const DEPTH_STEPS = 1024.0;
const OPAQUE_DEPTH = 10u * u32(DEPTH_STEPS);

// A circle whose box has more pixels than this is shared among as many threads.
const TEAM = TEAM_GROUPS * GROUP;

struct Queue {
    len: atomic<u32>,
    ids: array<u32>,
}

// The first instance and the one past the last, in x and y.
@group(0) @binding(1) var<uniform> instances: vec4u;
@group(0) @binding(2) var picture: texture_storage_2d<rgba16float, write>;
@group(0) @binding(3) var<storage, read_write> pixels: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> large: Queue;

struct Circle {
    id: u32,
    varyings: Varyings,
    center: vec2f,
    // The pixels that it may touch. There are none if it is out of view.
    corner: vec2u,
    size: vec2u,
}

fn circle_with(id: u32) -> Circle {
    let instance = instance_at(id - 1u);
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
    if from_top >= instances.y - instances.x {
        return;
    }
    let circle = circle_with(instances.y - from_top);
    if circle.size.x * circle.size.y > TEAM {
        large.ids[atomicAdd(&large.len, 1u)] = circle.id;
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
    let len = atomicLoad(&large.len);
    for (var turn = thread.y; turn < len; turn += TEAMS) {
        let circle = circle_with(large.ids[turn]);
        for (var index = thread.x; index < circle.size.x * circle.size.y; index += TEAM) {
            mark(circle, circle.corner + vec2u(index % circle.size.x, index / circle.size.x));
        }
    }
}

// A thread for each pixel, which blends its circles from the top down.
@compute @workgroup_size(GROUP)
fn resolve(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = thread.xy;
    if pixel.x >= textureDimensions(picture).x {
        return;
    }
    let floor_id = atomicLoad(&pixels[place(pixel, FLOOR)]);
    var sum = vec4f();
    var plane = EDGES;
    for (; plane <= LAST_EDGE; plane++) {
        let id = atomicLoad(&pixels[place(pixel, plane)]);
        if id <= floor_id {
            break;
        }
        let color = color_at(circle_with(id), pixel);
        sum += vec4f(color.rgb, 1.0) * color.a * (1.0 - sum.a);
    }

    if plane > LAST_EDGE {
        // There may be more, of which only the depth is known.
        let depth = atomicLoad(&pixels[place(pixel, DEPTH)]);
        let alpha = select(1.0 - exp2(-f32(depth) / DEPTH_STEPS), 1.0, floor_id > 0u || depth >= OPAQUE_DEPTH);
        sum *= alpha / max(sum.a, 1e-6);
    } else if floor_id > 0u {
        sum += vec4f(color_at(circle_with(floor_id), pixel).rgb, 1.0) * (1.0 - sum.a);
    }
    textureStore(picture, pixel, sum);
}
