// One spiral twice: its shadow, and a smaller copy that turns faster on top of it.

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) corner: vec2f,
    @location(1) @interpolate(flat, either) tint: vec4f,
}

fn vertex(instance: Instance, corner: vec2f) -> Varyings {
    return Varyings(world_to_clip(instance.at + corner * instance.radius), corner, to_linear(instance.tint));
}

fn spiral(corner: vec2f, size: f32, speed: f32) -> vec4f {
    let angle = camera.seconds * speed;
    let turned = corner * cos(angle) + vec2f(-corner.y, corner.x) * sin(angle);
    let color = sample_atlas(0u, turned / size * 0.5 + 0.5);
    return vec4f(color.rgb * color.a, color.a);
}

fn fragment(in: Varyings) -> vec4f {
    let gloom = vec4f(0.01, 0.01, 0.04, 1.0) * 0.8 * smoothstep(1.0, 0.35, length(in.corner));
    let outer = spiral(in.corner, 1.0, 2.4);
    let inner = spiral(in.corner, 0.55, 4.6);
    let color = inner + (outer + gloom * (1.0 - outer.a)) * (1.0 - inner.a);
    return vec4f(color.rgb / max(color.a, 1e-6), color.a) * in.tint;
}
