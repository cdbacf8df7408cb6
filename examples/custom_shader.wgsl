// The ripples of custom_shader.rs, which gives this `Instance`, `uniforms` and `sample_noise`.

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) corner: vec2f,
    @location(1) point: vec2f,
    @location(2) age: f32,
}

fn vertex(instance: Instance, corner: vec2f) -> Varyings {
    let age = mix(instance.last_age, instance.age, camera.overstep);
    let point = instance.at + corner * 160.0 * age;
    return Varyings(world_to_clip(point), corner, point, age);
}

fn fragment(in: Varyings) -> vec4f {
    let breeze = sample_noise(in.point / 900.0 + camera.seconds / 40.0).r;
    let out = length(in.corner);
    let crests = pow(max(sin(out * 28.0 + breeze * 2.0), 0.0), 4.0) * out * out * step(out, 1.0);

    let water = to_linear(from_hue(170.0 + 70.0 * in.age)).rgb;
    let glint = saturate(1.5 - distance(in.point, uniforms.sun) / 200.0);
    return vec4f(mix(water, to_linear(uniforms.sunlight).rgb, glint), crests * (1.0 - in.age));
}
