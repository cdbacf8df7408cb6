// A bomb inside the ring of its blast. It throbs by the camera's clock, which costs no upload.

const SIZE = 78.0;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat, either) radius: f32,
    @location(2) @interpolate(flat, either) color: vec3f,
    @location(3) @interpolate(flat, either) alarm: f32,
    @location(4) @interpolate(flat, either) throb: f32,
}

fn vertex(instance: Instance, corner: vec2f) -> Varyings {
    let offset = corner * (instance.radius + 4.0);
    let alarm = f32(instance.about_to_blow);
    let throb = 0.5 + 0.5 * sin(camera.seconds * mix(9.0, 19.0, alarm) + instance.radius);
    return Varyings(world_to_clip(instance.at + offset), offset, instance.radius, to_linear(instance.color).rgb, alarm, throb);
}

// `under` and the result have premultiplied alpha.
fn cover(under: vec4f, color: vec4f) -> vec4f {
    return mix(under, vec4f(color.rgb, 1.0), color.a);
}

fn fragment(in: Varyings) -> vec4f {
    let inside = in.radius - length(in.offset);
    let along = fract(atan2(in.offset.y, in.offset.x) * 20.0 / 6.2831853 + camera.seconds * 0.6) - 0.5;
    let to_dash = length(vec2f(max(abs(along) - mix(0.24, 0.5, in.alarm), 0.0) * in.radius * 0.314, inside));
    let pale = mix(in.color, vec3f(1.0), 0.45);
    let wash = saturate(inside) * (0.02 + 0.1 * in.alarm) * (1.0 + 2.0 * smoothstep(40.0, 0.0, inside));
    var color = cover(vec4f(0.0), vec4f(pale, wash));
    color = cover(color, vec4f(pale, saturate((2.2 - to_dash) * camera.pixels_per_unit)));

    let uv = in.offset / (SIZE * (1.0 + in.throb * mix(0.05, 0.16, in.alarm))) + vec2f(0.5, 0.6);
    color = cover(color, sample_atlas(0u, uv) + vec4f(0.5, 0.03, 0.02, 0.0) * in.alarm * in.throb * smoothstep(0.27, 0.24, distance(uv, vec2f(0.5, 0.6))));
    color = cover(color, sample_atlas(1u, uv) * vec4f(in.color, 1.0));
    color = cover(color, sample_atlas(2u, (uv - vec2f(0.78, 0.17)) * (2.6 - 0.7 * in.throb) + 0.5));
    return vec4f(color.rgb / max(color.a, 1e-6), color.a);
}
