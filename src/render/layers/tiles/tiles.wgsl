// A layer's own shader goes with this, so the names that are not for its use begin with `stoa_`.

// See `MapUniform` in painter.rs.
struct stoa_Map {
    origin: vec2f,
    tileset_grid: vec2u,
    cell_size: f32,
    grid_color: u32,
    page_side: u32,
    page_columns: u32,
}

@group(1) @binding(0) var stoa_cells: texture_2d<u32>;
// A colour for each tile, in rows of 256. The last is white, and serves for all the rest.
@group(1) @binding(1) var stoa_palette: texture_2d<f32>;
@group(1) @binding(2) var stoa_tileset: texture_2d<f32>;
@group(1) @binding(3) var<uniform> stoa_map: stoa_Map;

struct stoa_Varyings {
    @builtin(position) position: vec4f,
    // The page's top left, in world units from the view's, and in cells from the map's.
    @location(0) @interpolate(flat, either) page_origin: vec2f,
    @location(1) @interpolate(flat, either) first_cell: vec2f,
}

// The quad is the part of the page that is in view.
@vertex
fn stoa_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) page: u32) -> stoa_Varyings {
    let first_cell = vec2u(page % stoa_map.page_columns, page / stoa_map.page_columns) * stoa_map.page_side;
    // Counted from the view, since far from (0, 0) a point of the world would be rounded.
    let origin = stoa_map.origin - camera.origin;
    let start = origin + vec2f(first_cell) * stoa_map.cell_size;
    let end = origin + vec2f(first_cell + textureDimensions(stoa_cells)) * stoa_map.cell_size;
    let corner = camera.size * (stoa_quad_corner(index) + 1.0) / 2.0;
    return stoa_Varyings(stoa_view_to_clip(clamp(corner, start, end)), start, vec2f(first_cell));
}

fn stoa_premultiplied(color: vec4f) -> vec4f {
    return vec4f(color.rgb * color.a, color.a);
}

// What is the same for every sample of a pixel.
struct stoa_Sizes {
    last_cell: vec2f,
    last_color: u32,
    tileset_grid: vec2f,
    frame_texels: vec2f,
}

// `at` counts cells from the page's top left. Nothing here divides integers, which is slow without a GPU.
fn stoa_color_at(at: vec2f, sizes: stoa_Sizes) -> vec4f {
    let tile = textureLoad(stoa_cells, vec2i(clamp(at, vec2f(0.0), sizes.last_cell)), 0).r;
    let entry = min(tile, sizes.last_color);
    let color = stoa_premultiplied(textureLoad(stoa_palette, vec2u(entry & 255u, entry >> 8u), 0));
    if tile == 0u {
        return color;
    }
    let count = vec2f(f32(tile - 1u), floor((f32(tile) - 0.5) / sizes.tileset_grid.x));
    let frame = count - floor((count + 0.5) / sizes.tileset_grid) * sizes.tileset_grid;
    return color * textureLoad(stoa_tileset, vec2i((frame + min(fract(at), vec2f(0.999))) * sizes.frame_texels), 0);
}

// The look of a layer that has no shader of its own, with premultiplied alpha.
fn stoa_squares(at: vec2f, cell_pixels: f32) -> vec4f {
    let colors = textureDimensions(stoa_palette);
    let grid = vec2f(stoa_map.tileset_grid);
    let frame_texels = vec2f(textureDimensions(stoa_tileset)) / grid;
    let sizes = stoa_Sizes(vec2f(textureDimensions(stoa_cells) - 1u), colors.x * colors.y - 1u, grid, frame_texels);

    // Where a pixel covers several cells or texels, one sample would shimmer.
    let samples = clamp(ceil(max(frame_texels.x, frame_texels.y) / cell_pixels - 0.01), 1.0, 4.0);
    var color = vec4f(0.0);
    for (var index = 0.5; index < samples * samples; index += 1.0) {
        let row = floor(index / samples);
        let offset = vec2f(index - row * samples, row + 0.5) / samples - 0.5;
        color += stoa_color_at(at + offset / cell_pixels, sizes) / (samples * samples);
    }
    return color;
}

// A layer's own shader counts cells from the map's top left, and knows nothing of pages.
var<private> stoa_page_corner: vec2f;

fn tile_at(cell: vec2i) -> u32 {
    return textureLoad(stoa_cells, clamp(cell - vec2i(stoa_page_corner), vec2i(0), vec2i(textureDimensions(stoa_cells)) - 1), 0).r;
}

fn tile_color(tile: u32) -> vec4f {
    let colors = textureDimensions(stoa_palette);
    let entry = min(tile, colors.x * colors.y - 1u);
    return textureLoad(stoa_palette, vec2u(entry & 255u, entry >> 8u), 0);
}

@fragment
fn stoa_fragment(in: stoa_Varyings) -> @location(0) vec4f {
    let cell_pixels = stoa_map.cell_size * camera.pixels_per_unit;
    let at = stoa_pixel_to_view(in.position.xy) / cell_pixels - in.page_origin / stoa_map.cell_size;
    stoa_page_corner = in.first_cell;
    // Either `stoa_squares` or the layer's own `shade`.
    let color = LOOK;

    // Of two pixels, that whose middle is the first inside the cell has the line.
    let on_line = any(floor(at) != floor(at - 1.0 / cell_pixels));
    let line = stoa_premultiplied(to_linear(unpack4x8unorm(stoa_map.grid_color))) * f32(on_line) * smoothstep(4.0, 8.0, cell_pixels);
    return line + color * (1.0 - line.a);
}
