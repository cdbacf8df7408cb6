// Covers the viewport. `uv` runs from (0, 0) at its top left to (1, 1).

struct stoa_Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn stoa_vertex(@builtin(vertex_index) index: u32) -> stoa_Varyings {
    let corner = stoa_quad_corner(index);
    return stoa_Varyings(vec4f(corner, 0.0, 1.0), corner * vec2f(0.5, -0.5) + 0.5);
}
