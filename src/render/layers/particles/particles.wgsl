struct Instance {
    @location(0) position: vec2f,
    @location(1) width: f32,
    // The height over the width, or 0 for a dot.
    @location(2) aspect: f32,
    // Premultiplied, in linear light.
    @location(3) color: vec4f,
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) corner: vec2f,
    // The pixels from a dot's centre to where it has faded out, or 0 for an image.
    @location(1) @interpolate(flat, either) reach: f32,
    @location(2) @interpolate(flat, either) color: vec4f,
}

@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var image_sampler: sampler;

@vertex
fn vertex(@builtin(vertex_index) index: u32, particle: Instance) -> Varyings {
    let corner = stoa_quad_corner(index);
    let radius = particle.width / 2.0 * camera.pixels_per_unit;
    var out = Varyings(vec4f(), corner, 0.0, particle.color);
    var pixels = radius * vec2f(1.0, particle.aspect);
    if particle.aspect == 0.0 {
        // A dot smaller than a pixel is drawn a pixel wide and fainter, or it would flicker.
        out.reach = max(radius, 0.5) + 0.5;
        out.color *= min(4.0 * radius * radius, 1.0);
        pixels = vec2f(out.reach);
    }
    out.position = stoa_view_to_clip((particle.position - camera.origin) + corner * pixels / camera.pixels_per_unit);
    return out;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let coverage = select(1.0, saturate(in.reach * (1.0 - length(in.corner))), in.reach > 0.0);
    return textureSample(image, image_sampler, in.corner * 0.5 + 0.5) * in.color * coverage;
}
