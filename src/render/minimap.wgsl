// Lays the minimap's picture, whose alpha is premultiplied, over the screen.

@group(1) @binding(0) var picture: texture_2d<f32>;
// The top left and the bottom right corner.
@group(1) @binding(1) var<uniform> place: vec4f;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let uv = quad_corner(index) * 0.5 + 0.5;
    return Varyings(world_to_clip(mix(place.xy, place.zw, uv)), uv);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let size = textureDimensions(picture);
    return textureLoad(picture, min(vec2u(in.uv * vec2f(size)), size - 1u), 0);
}
