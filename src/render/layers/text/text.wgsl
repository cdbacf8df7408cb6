// See `Quad` in label.rs.
struct Quad {
    @location(0) origin: vec2f,
    @location(1) axes: vec4f,
    @location(2) corner: vec2f,
    @location(3) size: vec2f,
    @location(4) texel: vec2u,
    @location(5) color: vec4f,
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
    @location(2) least_coverage: f32,
}

const SOLID = 65535u;

@group(1) @binding(0) var glyphs: texture_2d<f32>;
@group(1) @binding(1) var glyph_sampler: sampler;

@vertex
fn vertex(@builtin(vertex_index) index: u32, quad: Quad) -> Varyings {
    let along = quad.size * (stoa_quad_corner(index) + 1.0) / 2.0;
    // On a whole pixel, so that each texel of upright text covers exactly one.
    let origin = floor((quad.origin - camera.origin) * camera.pixels_per_unit + 0.5) / camera.pixels_per_unit;
    let offset = mat2x2f(quad.axes.xy, quad.axes.zw) * (quad.corner + along);
    let uv = (vec2f(quad.texel) + along) / vec2f(textureDimensions(glyphs));
    return Varyings(world_to_clip(camera.origin + origin + offset), uv, to_linear(quad.color), f32(quad.texel.x == SOLID));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let coverage = max(textureSample(glyphs, glyph_sampler, in.uv).r, in.least_coverage);
    return vec4f(in.color.rgb, in.color.a * coverage);
}
