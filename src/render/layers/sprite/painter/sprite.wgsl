// A `Fill`, and the other bits of a quad's flags.
const PAGE = 0u;
const OWN_TEXTURE = 1u;
const CIRCLE = 2u;
const NEAREST = 4u;
const TRANSPOSED = 8u;
const ADDITIVE = 16u;

// One less than `Pages::LEVELS`.
const LAST_PAGE_LEVEL = 3.0;

@group(1) @binding(0) var pages: texture_2d_array<f32>;
@group(1) @binding(1) var own_texture: texture_2d<f32>;
@group(1) @binding(2) var smoothly: sampler;

struct Quad {
    @location(0) position_and_corner: vec4f,
    @location(1) size: vec2f,
    @location(2) rotation: f32,
    @location(3) color: vec4f,
    @location(4) texels: vec4u,
    // From the low bits up: 16 of the texture, 8 of flags and 8 of flash.
    @location(5) look: u32,
}

struct Varyings {
    @builtin(position) position: vec4f,
    // In texels, or for a shape in the target's pixels from its middle.
    @location(0) at: vec2f,
    // The least and the greatest `at` that keep other frames out of the blend. For a shape, the latter is its half size.
    @location(1) @interpolate(flat, either) limits: vec4f,
    // What the premultiplied texel is multiplied by.
    @location(2) @interpolate(flat, either) tint: vec4f,
    // The size of a texel as a fraction of the texture, the mip level, and the white to add.
    @location(3) @interpolate(flat, either) sampling: vec4f,
    @location(4) @interpolate(flat, either) look: u32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, quad: Quad) -> Varyings {
    let flags = quad.look >> 16u;
    let side = stoa_quad_corner(index);
    let along = side * 0.5 + 0.5;
    let pixel = 1.0 / camera.pixels_per_unit;
    let pixels = abs(quad.size) * camera.pixels_per_unit;
    var local = quad.position_and_corner.zw + along * quad.size;
    var nudge = 0.0;
    var color = to_linear(quad.color);
    var out: Varyings;

    if (flags & 3u) >= CIRCLE {
        var half_size = pixels / 2.0;
        if (flags & 3u) == CIRCLE {
            // A circle smaller than a pixel is drawn a pixel wide and fainter, or it would flicker.
            color.a *= min(pixels.x, 1.0) * min(pixels.y, 1.0);
            half_size = max(half_size, vec2f(0.5));
        }
        out.at = side * (half_size + 0.5);
        out.limits = vec4f(-half_size, half_size);
        local = quad.position_and_corner.zw + quad.size / 2.0 + out.at * pixel;
    } else {
        let is_transposed = (flags & TRANSPOSED) != 0u;
        let origin = vec2f(quad.texels.xy);
        let texels = vec2f(quad.texels.zw);
        let is_own = (flags & 3u) == OWN_TEXTURE;
        var level = 0.0;
        if (flags & NEAREST) != 0u {
            // A pixel whose middle is on the line between two texels must not be left to rounding.
            nudge = -pixel / 64.0;
        } else {
            let footprint = texels / select(pixels, pixels.yx, is_transposed);
            let last_level = select(LAST_PAGE_LEVEL, log2(max(texels.x, texels.y)), is_own);
            level = floor(clamp(log2(max(footprint.x, footprint.y)), 0.0, last_level) * 32.0) / 32.0;
        }
        let inset = 0.5 * exp2(ceil(level));
        out.at = origin + select(along, along.yx, is_transposed) * texels;
        out.limits = vec4f(origin + inset, origin + max(texels - inset, vec2f(inset)));
        let texture_size = select(textureDimensions(pages), textureDimensions(own_texture), is_own);
        out.sampling = vec4f(1.0 / vec2f(texture_size), level, 0.0);
    }

    let flash = f32(quad.look >> 24u) / 255.0;
    out.tint = vec4f(color.rgb * (1.0 - flash), select(1.0, 0.0, (flags & ADDITIVE) != 0u)) * color.a;
    out.sampling.w = flash * color.a;
    out.look = quad.look;

    // Counted from a whole number near the view, which is exact, so that quads with a common corner agree on it.
    let base = trunc(camera.origin);
    let turned = local * cos(quad.rotation) + vec2f(-local.y, local.x) * sin(quad.rotation);
    let from_base = (quad.position_and_corner.xy - base) + select(turned, local, quad.rotation == 0.0);
    out.position = stoa_view_to_clip(from_base - (camera.origin - base) + nudge);
    return out;
}

fn circle_cover(at: vec2f, radii: vec2f) -> f32 {
    let unit = at / radii;
    let reach = length(unit);
    // For an ellipse this is close to the distance from the edge, and for a circle it is that.
    let outside = (reach - 1.0) * (reach + 1e-6) / (length(unit / radii) + 1e-6 / max(radii.x, radii.y));
    return saturate(0.5 - outside);
}

fn rectangle_cover(at: vec2f, half_size: vec2f) -> f32 {
    let cover = saturate(min(at + 0.5, half_size) - max(at - 0.5, -half_size));
    return cover.x * cover.y;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let flags = in.look >> 16u;
    let fill = flags & 3u;
    let at = select(in.at, floor(in.at) + 0.5, (flags & NEAREST) != 0u);
    let uv = clamp(at, in.limits.xy, in.limits.zw) * in.sampling.xy;
    var texel: vec4f;
    if fill == PAGE {
        texel = textureSampleLevel(pages, smoothly, uv, in.look & 0xffffu, in.sampling.z);
    } else if fill == OWN_TEXTURE {
        texel = textureSampleLevel(own_texture, smoothly, uv, in.sampling.z);
    } else if fill == CIRCLE {
        texel = vec4f(circle_cover(in.at, in.limits.zw));
    } else {
        texel = vec4f(rectangle_cover(in.at, in.limits.zw));
    }
    return texel * in.tint + vec4f(vec3f(texel.a * in.sampling.w), 0.0);
}
