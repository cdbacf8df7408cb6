// What every shader is completed with. A name here that `Layer` does not list must begin with `stoa_`.

struct stoa_Camera {
    // The top left of the view, and its extent, in world units.
    origin: vec2f,
    size: vec2f,
    pixels_per_unit: f32,
    // How far the frame is into the next tick, from 0 to 1.
    overstep: f32,
    // Game time, which starts again from 0 each hour.
    seconds: f32,
    padding: f32,
}

@group(0) @binding(0) var<uniform> camera: stoa_Camera;

// `view` is in world units from the top left of the view.
fn stoa_view_to_clip(view: vec2f) -> vec4f {
    return vec4f(view / camera.size * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0);
}

fn world_to_clip(world: vec2f) -> vec4f {
    return stoa_view_to_clip(world - camera.origin);
}

// From (-1, -1) to (1, 1), for the four vertices of a triangle strip.
fn stoa_quad_corner(vertex_index: u32) -> vec2f {
    return vec2f(vec2u(vertex_index & 1u, vertex_index >> 1u)) * 2.0 - 1.0;
}

fn to_linear(srgb: vec4f) -> vec4f {
    let light = pow((srgb.rgb + 0.055) / 1.055, vec3f(2.4));
    return vec4f(select(light, srgb.rgb / 12.92, srgb.rgb <= vec3f(0.04045)), srgb.a);
}

fn from_hue(degrees: f32) -> vec4f {
    let turns = fract(degrees / 360.0 + vec3f(0.0, 2.0, 1.0) / 3.0);
    return vec4f(saturate(abs(turns * 6.0 - 3.0) - 1.0), 1.0);
}
