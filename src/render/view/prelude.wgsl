// What every shader is completed with. A name here that `Layer` does not list must begin with `stoa_`.

struct stoa_Camera {
    // The top left and the size of an upright box round the view, in world units.
    origin: vec2f,
    size: vec2f,
    pixels_per_unit: f32,
    // How far the frame is into the next tick, from 0 to 1.
    overstep: f32,
    // Game time, which starts again from 0 each hour.
    seconds: f32,
    rotation: f32,
    center: vec2f,
    // The view's size along its own edges.
    stoa_extent: vec2f,
    // Which way the world's x axis points in the picture, and where `origin` is in it, in world units.
    stoa_axis: vec2f,
    stoa_shift: vec2f,
}

@group(0) @binding(0) var<uniform> camera: stoa_Camera;

fn stoa_turned(offset: vec2f, axis: vec2f) -> vec2f {
    return offset.x * axis + offset.y * vec2f(-axis.y, axis.x);
}

// `view` counts from `camera.origin` along the world's axes, and `picture` from the picture's top left along its edges.
// Both are in world units.
fn stoa_view_to_picture(view: vec2f) -> vec2f {
    return stoa_turned(view, camera.stoa_axis) + camera.stoa_shift;
}

fn stoa_picture_to_clip(picture: vec2f) -> vec4f {
    return vec4f(picture / camera.stoa_extent * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0);
}

fn stoa_view_to_clip(view: vec2f) -> vec4f {
    return stoa_picture_to_clip(stoa_view_to_picture(view));
}

// From a fragment's position to pixels from `camera.origin`, along the world's axes.
fn stoa_pixel_to_view(pixel: vec2f) -> vec2f {
    return stoa_turned(pixel - camera.stoa_shift * camera.pixels_per_unit, camera.stoa_axis * vec2f(1.0, -1.0));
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
