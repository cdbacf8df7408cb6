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

// These are packed, because on some GPUs a fragment's time goes by the number of words that it reads.
struct Varyings {
    @builtin(position) position: vec4f,
    // A fraction of the texture, or with `NEAREST` a texel. For a shape it is in the target's pixels from its middle.
    @location(0) at: vec2f,
    // The least and the greatest `at` that keep other frames out, with 16 bits to an axis. For a shape, its half size.
    @location(1) @interpolate(flat, either) limits: vec2u,
    // What the premultiplied texel is multiplied by, as four halves.
    @location(2) @interpolate(flat, either) tint: vec2u,
    // From the low bits up, 8 each of the page, the mip level in sixteenths, the flags and the white to add.
    @location(3) @interpolate(flat, either) look: u32,
}

fn pack_pair(pair: vec2f) -> u32 {
    let whole = vec2u(min(pair + 0.5, vec2f(65535.0)));
    return whole.x | (whole.y << 16u);
}

fn unpack_pair(bits: u32) -> vec2u {
    return vec2u(bits & 0xffffu, bits >> 16u);
}

// Divides by 65,536, by making them the mantissas of numbers from 1 to 2.
fn fractions(pair: vec2u) -> vec2f {
    return bitcast<vec2f>(pair * 128u + 0x3f800000u) - 1.0;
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
    var sixteenths = 0.0;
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
        out.limits = bitcast<vec2u>(half_size);
        local = quad.position_and_corner.zw + quad.size / 2.0 + out.at * pixel;
    } else {
        let is_transposed = (flags & TRANSPOSED) != 0u;
        let origin = vec2f(quad.texels.xy);
        let texels = vec2f(quad.texels.zw);
        out.at = origin + select(along, along.yx, is_transposed) * texels;
        if (flags & NEAREST) != 0u {
            // A pixel whose middle is on the line between two texels must not be left to rounding.
            nudge = -pixel / 64.0;
            out.limits = vec2u(pack_pair(origin), pack_pair(origin + texels - 1.0));
        } else {
            let is_own = (flags & 3u) == OWN_TEXTURE;
            let footprint = texels / select(pixels, pixels.yx, is_transposed);
            let last_level = select(LAST_PAGE_LEVEL, log2(max(texels.x, texels.y)), is_own);
            sixteenths = floor(clamp(log2(max(footprint.x, footprint.y)), 0.0, last_level) * 16.0);
            let inset = vec2f(0.5 * exp2(ceil(sixteenths / 16.0)));
            let size = vec2f(select(textureDimensions(pages), textureDimensions(own_texture), is_own));
            let least = (origin + inset) / size;
            let greatest = (origin + max(texels - inset, inset)) / size;
            out.at /= size;
            out.limits = vec2u(pack_pair(least * 65536.0), pack_pair(greatest * 65536.0));
        }
    }

    let flash = f32(quad.look >> 24u);
    let tint = vec4f(color.rgb * (1.0 - flash / 255.0), select(1.0, 0.0, (flags & ADDITIVE) != 0u)) * color.a;
    out.tint = vec2u(pack2x16float(tint.rg), pack2x16float(tint.ba));
    out.look = (quad.look & 0xff00ffu) | (u32(sixteenths) << 8u) | (u32(flash * color.a + 0.5) << 24u);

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

fn texel_of(in: Varyings) -> vec4f {
    let flags = in.look >> 16u;
    let fill = flags & 3u;
    if fill >= CIRCLE {
        let half_size = bitcast<vec2f>(in.limits);
        if fill == CIRCLE {
            return vec4f(circle_cover(in.at, half_size));
        }
        return vec4f(rectangle_cover(in.at, half_size));
    }

    let page = in.look & 0xffu;
    let least = unpack_pair(in.limits.x);
    let greatest = unpack_pair(in.limits.y);
    if (flags & NEAREST) != 0u {
        let texel = clamp(vec2u(max(in.at, vec2f())), least, greatest);
        if fill == PAGE {
            return textureLoad(pages, texel, page, 0);
        }
        return textureLoad(own_texture, texel, 0);
    }

    let at = clamp(in.at, fractions(least), fractions(greatest));
    let level = f32((in.look >> 8u) & 0xffu) / 16.0;
    if fill == PAGE {
        return textureSampleLevel(pages, smoothly, at, page, level);
    }
    return textureSampleLevel(own_texture, smoothly, at, level);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let texel = texel_of(in);
    let tint = vec4f(unpack2x16float(in.tint.x), unpack2x16float(in.tint.y));
    return texel * tint + vec4f(vec3f(texel.a * f32(in.look >> 24u) / 255.0), 0.0);
}
