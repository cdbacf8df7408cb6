// Lays the minimap's picture, whose alpha is premultiplied, over the screen.

// See `FrameUniform` in picture.rs.
struct Frame {
    place: vec4f,
    outline: u32,
    view_count: u32,
    views: array<OutlinedView, 8>,
}

struct OutlinedView {
    upright: vec4f,
    axis: vec2f,
    padding: vec2f,
}

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var<uniform> frame: Frame;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let uv = stoa_quad_corner(index) * 0.5 + 0.5;
    return Varyings(world_to_clip(mix(frame.place.xy, frame.place.zw, uv)), uv);
}

// Whether a pixel is inside the rectangle, and within a logical pixel of its edge.
fn is_on_edge(pixel: vec2f, corners: vec4f) -> bool {
    let snapped = round(corners * camera.pixels_per_unit);
    let inside = min(pixel - snapped.xy, snapped.zw - pixel);
    let depth = min(inside.x, inside.y);
    return depth > 0.0 && depth < max(round(camera.pixels_per_unit), 1.0);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let size = textureDimensions(picture);
    let under = textureLoad(picture, min(vec2u(in.uv * vec2f(size)), size - 1u), 0);
    let line = to_linear(unpack4x8unorm(frame.outline));
    var is_on_line = is_on_edge(in.position.xy, frame.place);
    for (var index = 0u; index < frame.view_count; index++) {
        let view = frame.views[index];
        let middle = (view.upright.xy + view.upright.zw) / 2.0 * camera.pixels_per_unit;
        is_on_line = is_on_line || is_on_edge(middle + stoa_turned(in.position.xy - middle, view.axis), view.upright);
    }
    return mix(under, vec4f(line.rgb, 1.0), line.a * f32(is_on_line));
}
