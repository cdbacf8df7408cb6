// See `MapUniform` in painter.rs.
struct Map {
    origin: vec2f,
    tileset_grid: vec2u,
    cell_size: f32,
    grid_color: u32,
    page_side: u32,
    page_columns: u32,
}

@group(1) @binding(0) var cells: texture_2d<u32>;
// A colour for each tile, row by row. The last is white, and serves for all the rest.
@group(1) @binding(1) var palette: texture_2d<f32>;
@group(1) @binding(2) var tileset: texture_2d<f32>;
@group(1) @binding(3) var<uniform> map: Map;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) page_origin: vec2f,
}

// The quad is the part of the page that is in view.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) page: u32) -> Varyings {
    let first_cell = vec2u(page % map.page_columns, page / map.page_columns) * map.page_side;
    let start = map.origin + vec2f(first_cell) * map.cell_size;
    let end = map.origin + vec2f(first_cell + textureDimensions(cells)) * map.cell_size;
    let corner = camera.origin + camera.size * (quad_corner(index) + 1.0) / 2.0;
    return Varyings(world_to_clip(clamp(corner, start, end)), start);
}

fn premultiplied(color: vec4f) -> vec4f {
    return vec4f(color.rgb * color.a, color.a);
}

// `at` counts cells from the page's top left.
fn color_at(at: vec2f, frame_texels: vec2f) -> vec4f {
    let tile = textureLoad(cells, min(vec2u(max(at, vec2f(0.0))), textureDimensions(cells) - 1u), 0).r;
    let colors = textureDimensions(palette);
    let entry = min(tile, colors.x * colors.y - 1u);
    let color = premultiplied(textureLoad(palette, vec2u(entry % colors.x, entry / colors.x), 0));
    if tile == 0u {
        return color;
    }
    let frame = vec2u(tile - 1u, (tile - 1u) / map.tileset_grid.x) % map.tileset_grid;
    return color * textureLoad(tileset, vec2u((vec2f(frame) + min(fract(at), vec2f(0.999))) * frame_texels), 0);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let cell_pixels = map.cell_size * camera.pixels_per_unit;
    let at = (camera.origin - in.page_origin) / map.cell_size + in.position.xy / cell_pixels;
    let frame_texels = vec2f(textureDimensions(tileset)) / vec2f(map.tileset_grid);

    // Where a pixel covers several cells or texels, one sample would shimmer.
    let samples = clamp(ceil(max(frame_texels.x, frame_texels.y) / cell_pixels - 0.01), 1.0, 4.0);
    var color = vec4f(0.0);
    for (var y = 0.5; y < samples; y += 1.0) {
        for (var x = 0.5; x < samples; x += 1.0) {
            color += color_at(at + (vec2f(x, y) / samples - 0.5) / cell_pixels, frame_texels) / (samples * samples);
        }
    }

    // Of two pixels, that whose middle is the first inside the cell has the line.
    let on_line = any(floor(at) != floor(at - 1.0 / cell_pixels));
    let line = premultiplied(to_linear(unpack4x8unorm(map.grid_color))) * f32(on_line) * smoothstep(4.0, 8.0, cell_pixels);
    return line + color * (1.0 - line.a);
}
