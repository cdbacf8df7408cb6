// What every layer's shader is completed with, besides its `Instance` struct.

struct Camera {
    origin: vec2f,
    world_to_clip_scale: vec2f,
    pixels_per_unit: f32,
}

@group(0) @binding(0) var<uniform> camera: Camera;

fn world_to_clip(world: vec2f) -> vec4f {
    return vec4f((world - camera.origin) * camera.world_to_clip_scale + vec2f(-1.0, 1.0), 0.0, 1.0);
}

fn to_linear(srgb: vec4f) -> vec4f {
    let light = pow((srgb.rgb + 0.055) / 1.055, vec3f(2.4));
    return vec4f(select(light, srgb.rgb / 12.92, srgb.rgb <= vec3f(0.04045)), srgb.a);
}

fn from_hue(degrees: f32) -> vec4f {
    let turns = fract(degrees / 360.0 + vec3f(0.0, 2.0, 1.0) / 3.0);
    return vec4f(saturate(abs(turns * 6.0 - 3.0) - 1.0), 1.0);
}

@vertex
fn stoa_vertex(@builtin(vertex_index) index: u32, @location(0) is_gap: u32, instance: Instance) -> Varyings {
    var out = vertex(instance, vec2f(vec2u(index & 1u, index >> 1u)) * 2.0 - 1.0);
    if is_gap != 0u {
        out.position = vec4f(2.0, 2.0, 2.0, 1.0);
    }
    return out;
}

@fragment
fn stoa_fragment(in: Varyings) -> @location(0) vec4f {
    return fragment(in);
}
