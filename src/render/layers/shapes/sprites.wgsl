struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) frame: u32,
    @location(2) @interpolate(flat, either) tint: vec4f,
}

fn vertex(instance: Instance, corner: vec2f) -> Varyings {
    let shape = shape_of(instance);
    let uv = corner * 0.5 + 0.5;
    let local = (uv - shape.pivot) * shape.size * shape.scale * vec2f(shape.facing, 1.0);
    let position = base_to_clip(shape.position + rotated(local, shape.rotation));
    return Varyings(position, uv, shape.frame, to_linear(shape.color));
}

fn fragment(in: Varyings) -> vec4f {
    return sample_atlas(in.frame, in.uv) * in.tint;
}
