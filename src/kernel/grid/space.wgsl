// The cells of a space. Each step mirrors `space/neighbors/layout.rs`, so that the CPU and the GPU agree on every cell.

struct GRID_Space {
    min: vec4f,
    period: vec4f,
    cells_per_unit: vec4f,
    last_cell: vec4f,
    search_start: vec4f,
    search_end: vec4f,
    counts: vec3u,
    cells: u32,
    entries: u32,
    is_periodic: u32,
    // What a search adds to its reach, in proportion and outright.
    rounding: f32,
    slack: f32,
    // The chunk that is being dispatched.
    first_index: u32,
    rows: u32,
    is_in_cell_order: u32,
    zero: u32,
}

@group(0) @binding($BINDING) var<uniform> GRID_space: GRID_Space;

fn GRID_wrap(position: vec$Nf) -> vec$Nf {
    let period = GRID_space.period.$AXES;
    // As bits, so that a subnormal below zero is outside.
    if GRID_space.is_periodic == 0u || all(bitcast<vec$Nu>(position) < bitcast<vec$Nu>(period)) { return position; }
    let wrapped = op_Vec$N_rem_euclid(position, period);
    return select(wrapped, vec$Nf(), wrapped == period);
}

// The cell along each axis, with `start` added and `end` as the last.
fn GRID_cells(position: vec$Nf, start: vec$Nf, end: vec$Nf) -> vec3u {
    let scaled = op_Vec$N_mul(op_Vec$N_sub(position, GRID_space.min.$AXES), GRID_space.cells_per_unit.$AXES);
    let cells = vec$Nu(round(clamp(op_Vec$N_add(scaled, start), vec$Nf(), end)));
    return vec3u(cells.xy, select(0u, cells[$N - 1], $N == 3));
}

// One past the last cell, for a position that is not finite.
fn GRID_cell(position: vec$Nf) -> u32 {
    if !op_Vec$N_is_finite(position) { return GRID_space.cells; }
    let cell = GRID_cells(position, vec$Nf(-0.5), GRID_space.last_cell.$AXES);
    return (cell.z * GRID_space.counts.y + cell.y) * GRID_space.counts.x + cell.x;
}
