// A dark disc with a light rim, so that it shows on any background, and a knob. Lengths are in radii.

const KNOB = 0.42;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) offset: vec2f,
    @location(1) push: vec2f,
    @location(2) radius_in_pixels: f32,
    @location(3) opacity: f32,
}

fn vertex(instance: Instance, corner: vec2f) -> Varyings {
    let offset = corner * (1.05 + KNOB);
    let position = world_to_clip(instance.center + offset * instance.radius);
    let opacity = select(0.35, 0.8, instance.held != 0u);
    return Varyings(position, offset, instance.push, instance.radius * camera.pixels_per_unit, opacity);
}

fn fragment(in: Varyings) -> vec4f {
    let depths = vec3f(1.0, 0.96, KNOB) - vec3f(vec2f(length(in.offset)), distance(in.offset, in.push));
    let inside = saturate(depths * in.radius_in_pixels + 0.5);
    let white = max(inside.x - inside.y, inside.z) * in.opacity;
    let alpha = mix(inside.x * 0.35, 1.0, white);
    return vec4f(vec3f(white / max(alpha, 1e-6)), alpha);
}
