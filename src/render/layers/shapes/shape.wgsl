// What `shape_of(instance)` returns. That function is written from the layer's bindings.
struct Shape {
    // Counted from `base()`.
    position: vec2f,
    size: vec2f,
    scale: vec2f,
    rotation: f32,
    pivot: vec2f,
    color: vec4f,
    frame: u32,
    facing: f32,
    corner_radius: f32,
    // The width in pixels over which an edge fades out.
    softness: f32,
}

// A point near the view. Far from (0, 0), a corner that was added to a position in the world would be rounded.
// It is a whole number, so that subtracting it is exact, and shapes that share a corner still agree on it.
fn base() -> vec2f {
    return trunc(camera.origin);
}

fn base_to_clip(point: vec2f) -> vec4f {
    return stoa_view_to_clip(point - (camera.origin - base()));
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
