// The entry points of a layer of quads.

@vertex
fn stoa_vertex(@builtin(vertex_index) index: u32, instance: Instance) -> Varyings {
    var out = vertex(instance, stoa_quad_corner(index));
    if stoa_is_gap(instance) {
        out.position = vec4f(2.0, 2.0, 2.0, 1.0);
    }
    return out;
}

@fragment
fn stoa_fragment(in: Varyings) -> @location(0) vec4f {
    return fragment(in);
}
