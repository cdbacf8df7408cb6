// What `shape_of(instance)` returns. That function is written from the layer's bindings.
struct Shape {
    position: vec2f,
    size: vec2f,
    scale: vec2f,
    rotation: f32,
    pivot: vec2f,
    color: vec4f,
    frame: u32,
    facing: f32,
    corner_radius: f32,
}

fn rotated(point: vec2f, radians: f32) -> vec2f {
    return point * cos(radians) + vec2f(-point.y, point.x) * sin(radians);
}

// The shape as it is `camera.overstep` of the way through the latest tick.
fn between(before: Shape, now: Shape, snap_distance: f32) -> Shape {
    var shape = now;
    if distance(before.position, now.position) <= snap_distance {
        let left = 1.0 - camera.overstep;
        shape.position += (before.position - now.position) * left;
        shape.size += (before.size - now.size) * left;
        // A scale that changes sign is a flip, not a squeeze through nothing.
        shape.scale += select(before.scale - now.scale, vec2f(), before.scale * now.scale < vec2f()) * left;
        // The short way round, so that an angle may wrap.
        let turns = (before.rotation - now.rotation) / 6.2831853;
        shape.rotation += (turns - round(turns)) * 6.2831853 * left;
    }
    return shape;
}
