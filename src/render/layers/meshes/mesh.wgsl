// Colours are premultiplied throughout: in linear light, or as sRGB values if `IN_SRGB`.

struct Vertex {
    @location(0) position: vec2f,
    @location(1) uv: vec2f,
    @location(2) color: vec4f,
}

struct Instance {
    @location(3) offset: vec2f,
    @location(4) parallax: vec2f,
    @location(5) period: vec2f,
    @location(6) clip: vec4f,
    @location(7) tint: vec4f,
    @location(8) is_image: u32,
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
    // Two corners, in pixels from `camera.origin`.
    @location(2) @interpolate(flat, either) clip: vec4f,
    @location(3) @interpolate(flat, either) is_image: u32,
}

@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var image_sampler: sampler;

fn premultiplied(color: vec4f) -> vec4f {
    return vec4f(color.rgb * color.a, color.a);
}

fn to_srgb(light: vec3f) -> vec3f {
    return select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3f(0.0031308));
}

@vertex
fn vertex(in: Vertex, mesh: Instance) -> Varyings {
    // Subtracting a whole number is exact, so meshes that share a corner agree on it whatever their offsets.
    let base = trunc(camera.origin);
    let shift = (1.0 - mesh.parallax) * camera.center - (camera.origin - base);
    var view = in.position + (mesh.offset - base) + shift;

    // Along an axis that repeats, the rectangle spans the view, and its texture slides.
    let repeats = mesh.period != vec2f();
    let period = select(vec2f(1.0), mesh.period, repeats);
    let edge = in.uv * camera.size;
    let uv = select(in.uv, edge / period + fract(-view / period), repeats);
    view = select(view, edge, repeats);

    var color = premultiplied(to_linear(in.color) * to_linear(mesh.tint));
    if IN_SRGB {
        color = in.color * premultiplied(mesh.tint);
    }
    let clip = (mesh.clip - camera.origin.xyxy) * camera.pixels_per_unit;
    return Varyings(stoa_view_to_clip(view), uv, color, clip, mesh.is_image);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    var texel = textureSample(image, image_sampler, in.uv);
    if IN_SRGB && in.is_image != 0u {
        texel = premultiplied(vec4f(to_srgb(texel.rgb / max(texel.a, 1e-6)), texel.a));
    }
    var color = texel * in.color;
    if IS_ADDITIVE {
        color.a = 0.0;
    }
    if IN_SRGB && !ON_SRGB_PICTURE {
        color = for_linear_target(color);
    }

    // Not by a scissor, which could not turn with the camera.
    let pixel = stoa_pixel_to_view(in.position.xy);
    let is_inside = all(pixel > in.clip.xy) && all(pixel <= in.clip.zw);
    return select(vec4f(), color, is_inside);
}
