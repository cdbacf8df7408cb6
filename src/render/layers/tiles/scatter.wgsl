// Writes each changed cell as a point. See `Change` in mirror.rs.

struct Point {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) tile: u32,
}

@vertex
fn vertex(@location(0) at: vec2f, @location(1) tile_and_page: vec2u) -> Point {
    return Point(vec4f(at * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), tile_and_page.x);
}

@fragment
fn fragment(in: Point) -> @location(0) u32 {
    return in.tile;
}
