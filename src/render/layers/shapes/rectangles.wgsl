// Lengths are in the target's pixels, so that the edge is one pixel soft at any zoom.
struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat, either) half_size: vec2f,
    @location(2) @interpolate(flat, either) color: vec4f,
    @location(3) @interpolate(flat, either) radius: f32,
    @location(4) @interpolate(flat, either) least_cover: f32,
}

fn vertex(instance: Instance, corner: vec2f) -> Varyings {
    let shape = shape_of(instance);
    let size = shape.size * shape.scale;
    let half_size = abs(size) * camera.pixels_per_unit / 2.0;
    let offset = corner * (half_size + shape.softness / 2.0);
    let local = (0.5 - shape.pivot) * size + corner * (abs(size) + shape.softness / camera.pixels_per_unit) / 2.0;
    let position = base_to_clip(shape.position + rotated(local, shape.rotation));
    let radius = shape.corner_radius * min(abs(shape.scale.x), abs(shape.scale.y)) * camera.pixels_per_unit;
    let most_radius = min(half_size.x, half_size.y);
    return Varyings(position, offset, half_size, to_linear(shape.color), min(radius, most_radius), 1.0 - shape.softness);
}

fn fragment(in: Varyings) -> vec4f {
    // How much of the pixel lies between the two edges, along each axis.
    let cover = saturate(min(in.offset + 0.5, in.half_size) - max(in.offset - 0.5, -in.half_size));
    let into_corner = abs(in.offset) - in.half_size + in.radius;
    let is_rounded = in.radius > 0.0 && all(into_corner > vec2f(0.0));
    let arc_cover = select(1.0, saturate(in.radius + 0.5 - length(into_corner)), is_rounded);
    return vec4f(in.color.rgb, in.color.a * min(max(cover.x * cover.y, in.least_cover), arc_cover));
}
