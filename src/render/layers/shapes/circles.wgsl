// Lengths are in the target's pixels, so that the edge is one pixel soft at any zoom.
struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat, either) reach: f32,
    @location(2) @interpolate(flat, either) color: vec4f,
}

fn vertex(instance: Instance, corner: vec2f) -> Varyings {
    let circle = shape_of(instance);
    let radius = circle.size.x * max(abs(circle.scale.x), abs(circle.scale.y)) * camera.pixels_per_unit;

    // A circle smaller than a pixel is drawn a pixel wide and fainter, or it would flicker.
    let reach = select(0.0, max(radius, 0.5) + 0.5, radius > 0.0);
    var color = to_linear(circle.color);
    color.a *= min(4.0 * radius * radius, 1.0);

    let offset = corner * reach;
    return Varyings(base_to_clip(circle.position + offset / camera.pixels_per_unit), offset, reach, color);
}

fn fragment(in: Varyings) -> vec4f {
    return vec4f(in.color.rgb, in.color.a * saturate(in.reach - length(in.offset)));
}
