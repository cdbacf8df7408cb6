// See `Quad` in cached.rs.
struct Quad {
    @location(0) origin: vec2f,
    @location(1) axes: vec4f,
    @location(2) corner: vec2f,
    @location(3) size: vec2f,
    @location(4) texel: vec2u,
    @location(5) color: vec4f,
    @location(6) has_colors: u32,
    @location(7) lag: vec2f,
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
    @location(2) least_coverage: f32,
    // From one channel's picture to the next, or 0 if the glyph has no colours. See atlas.rs.
    @location(3) @interpolate(flat, either) channel_step: vec2f,
}

const SOLID = 65535u;

@group(1) @binding(0) var glyphs: texture_2d<f32>;
@group(1) @binding(1) var glyph_sampler: sampler;

@vertex
fn vertex(@builtin(vertex_index) index: u32, quad: Quad) -> Varyings {
    let along = quad.size * (stoa_quad_corner(index) + 1.0) / 2.0;
    // On a whole pixel, so that each texel of upright text covers exactly one.
    let exact = stoa_view_to_picture(quad.origin - camera.origin + quad.lag);
    let origin = floor(exact * camera.pixels_per_unit + 0.5) / camera.pixels_per_unit;
    let offset = mat2x2f(quad.axes.xy, quad.axes.zw) * (quad.corner + along);
    let texels = vec2f(textureDimensions(glyphs));
    return Varyings(
        stoa_picture_to_clip(origin + stoa_turned(offset, camera.stoa_axis)),
        (vec2f(quad.texel) + along) / texels,
        to_linear(quad.color),
        f32(quad.texel.x == SOLID),
        quad.size * f32(quad.has_colors) / texels,
    );
}

fn channel(in: Varyings, column: f32, row: f32) -> f32 {
    return textureSampleLevel(glyphs, glyph_sampler, in.uv + in.channel_step * vec2f(column, row), 0.0).r;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let coverage = max(channel(in, 0.0, 0.0), in.least_coverage);
    var color = in.color.rgb;
    if in.channel_step.x > 0.0 {
        let premultiplied = vec3f(channel(in, 1.0, 0.0), channel(in, 0.0, 1.0), channel(in, 1.0, 1.0));
        color = to_linear(vec4f(saturate(premultiplied / max(coverage, 1e-6)), 1.0)).rgb;
    }
    return vec4f(color, in.color.a * coverage);
}
