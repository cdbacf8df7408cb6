// The two passes over a chunk's rows: `count` them by cell and, once the counts are summed, `scatter` their entries.

// For each scalar of an entry: its first word in `lanes`, the words of a row, and its first bit and width.
@group(0) @binding(1) var<uniform> scalars: array<vec4u, $SCALARS>;
@group(0) @binding(2) var<storage> lanes: array<u32>;
// That of a cell is at `cell + 1`. It goes from the cell's count to its first slot, and from there to its end.
@group(0) @binding(3) var<storage, read_write> cursors: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> unranked: array<vec4u>;

var<private> zero: u32;
fn opaque_zero() -> u32 { return zero; }

fn scalar(which: u32, row: u32) -> u32 {
    let place = scalars[which];
    return extractBits(lanes[place.x + row * place.y], place.z, place.w);
}

fn position_of(row: u32) -> vec$Nf {
    return GRID_wrap(bitcast<vec$Nf>(vec3u(scalar(0u, row), scalar(1u, row), scalar($Nu - 1u, row)).$AXES));
}

fn count(row: u32) {
    atomicAdd(&cursors[GRID_cell(position_of(row)) + 1u], 1u);
}

fn scatter(row: u32) {
    let position = position_of(row);
    let slot = atomicAdd(&cursors[GRID_cell(position) + 1u], 1u);
    var words: array<u32, 4 * $QUADS>;
    for (var axis = 0u; axis < $Nu; axis++) { words[axis] = bitcast<u32>(position[axis]); }
    words[$N] = GRID_space.first_index + row;
    for (var which = $Nu; which < $SCALARSu; which++) { words[which + 1u] = scalar(which, row); }
    for (var word = 0u; word < 4u * $QUADSu; word += 4u) {
        unranked[slot * $QUADSu + word / 4u] = vec4u(words[word], words[word + 1u], words[word + 2u], words[word + 3u]);
    }
}

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    zero = GRID_space.zero & id.x;
    if id.x < GRID_space.rows { $PASS(id.x); }
}
