// Lengths are in the target's pixels, so that the edge is one pixel soft at any zoom.
struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat, either) half_size: vec2f,
    @location(2) @interpolate(flat, either) color: vec4f,
    @location(3) @interpolate(flat, either) radius: f32,
}

fn vertex(instance: Instance, corner: vec2f) -> Varyings {
    let shape = shape_of(instance);
    let size = shape.size * shape.scale;
    let half_size = abs(size) * camera.pixels_per_unit / 2.0;
    let offset = corner * (half_size + 0.5);
    let local = (0.5 - shape.pivot) * size + offset / camera.pixels_per_unit;
    let position = world_to_clip(shape.position + rotated(local, shape.rotation));
    let radius = shape.corner_radius * min(abs(shape.scale.x), abs(shape.scale.y)) * camera.pixels_per_unit;
    return Varyings(position, offset, half_size, to_linear(shape.color), min(radius, min(half_size.x, half_size.y)));
}

fn fragment(in: Varyings) -> vec4f {
    // How much of the pixel lies between the two edges, along each axis.
    let cover = saturate(min(in.offset + 0.5, in.half_size) - max(in.offset - 0.5, -in.half_size));
    let into_corner = abs(in.offset) - in.half_size + in.radius;
    let is_rounded = in.radius > 0.0 && all(into_corner > vec2f(0.0));
    let arc_cover = select(1.0, saturate(in.radius + 0.5 - length(into_corner)), is_rounded);
    return vec4f(in.color.rgb, in.color.a * min(cover.x * cover.y, arc_cover));
}
