// What a kernel's loop over neighbours calls. It finds what `space/neighbors/within.rs` does, in the same order.
//
// Threads run in step, and a candidate is near about one time in six. If each were dealt with as it came, nearly every
// one would be near for some thread, and all would wait for the loop's body. So each thread first tests many roughly,
// and keeps the results as bits in a queue. Then all go through their own hits together.

@group(0) @binding($BINDING + 1) var<storage> GRID_bounds: array<u32>;
@group(0) @binding($BINDING + 2) var<storage> GRID_entries: array<vec4u>;

// That of the row's own entry, which no search finds.
var<private> GRID_own_index: u32;

const GRID_QUEUED = 8u;

// Up to 32 slots in a row, with a bit for each that passed the rough test and has not been given out.
struct GRID_Batch { first: u32, passed: u32 }

struct GRID_Search {
    center: vec$Nf,
    limit: f32,
    // A rough square above `outer` is surely beyond the limit, and one below `inner` is surely within it.
    outer: f32,
    inner: f32,

    // The box of cells, and the next of its rows. A row that crosses the seam is two runs of cells.
    first: vec3u,
    lengths: vec3u,
    crosses_seam: bool,
    y: u32,
    z: u32,
    wrapped_cells: vec2u,
    untested_slots: vec2u,
    has_tested_all: bool,

    queue: array<GRID_Batch, GRID_QUEUED>,
    added: u32,
    taken: u32,
    batch: GRID_Batch,
    calls: u32,

    // The neighbour that was found last.
    slot: u32,
    position: vec$Nf,
    offset: vec$Nf,
}

// The row that an invocation is to run, which may be past the end.
fn GRID_row(invocation: u32) -> u32 {
    if GRID_space.is_in_cell_order == 0u { return invocation; }
    if invocation >= GRID_space.entries { return GRID_space.rows; }
    return GRID_entries[invocation * $QUADSu][$N] - GRID_space.first_index;
}

fn GRID_enter(row: u32) {
    // It is bound even if the kernel never searches.
    _ = &GRID_bounds;
    GRID_own_index = GRID_space.first_index + row;
}

// One scalar of a neighbour's payload.
fn GRID_word(slot: u32, scalar: u32) -> u32 {
    let word = $WORD_OF_SCALAR;
    return GRID_entries[slot * $QUADSu + word / 4u][word % 4u];
}

// `cell % counts`, for a cell below twice those.
fn GRID_below_counts(cell: vec3u) -> vec3u { return min(cell, cell - GRID_space.counts); }

fn GRID_search(center: vec$Nf, radius: f32) -> GRID_Search {
    var search: GRID_Search;
    if !op_f32_ge(radius, 0.0) || !op_Vec$N_is_finite(center) { return search; }
    search.center = GRID_wrap(center);
    search.limit = op_f32_mul(radius, radius);
    search.outer = search.limit * 1.00001 + 1e-30;
    search.inner = search.limit * 0.99999 - 1e-30;

    // If the square overflows, everything passes.
    let bare = select(search.limit, radius, op_f32_is_finite(search.limit));
    let reach = vec$Nf(op_f32_add(op_f32_add(bare, op_f32_mul(bare, GRID_space.rounding)), GRID_space.slack));
    let start = GRID_space.search_start.$AXES;
    let end = GRID_space.search_end.$AXES;
    let low = GRID_cells(op_Vec$N_sub(search.center, reach), start, end);
    let high = GRID_cells(op_Vec$N_add(search.center, reach), start, end);
    let counts = GRID_space.counts;
    search.crosses_seam = GRID_space.is_periodic != 0u && any(((low < counts) | (high >= 2u * counts)).$AXES);
    search.first = GRID_below_counts(low);
    search.lengths = min(high + 1u - low, counts);
    return search;
}

fn GRID_next(search: ptr<function, GRID_Search>) -> bool {
    // Threads that test on the same call do so at once, where those that waited for an empty queue would take turns.
    var is_due = search.calls % 32u == 0u;
    search.calls++;
    var is_near = false;
    while !is_near {
        let is_empty = search.batch.passed == 0u && search.taken == search.added;
        if !search.has_tested_all && (is_due || is_empty) { GRID_fill_queue(search); }
        is_due = false;
        if search.batch.passed == 0u {
            if search.taken == search.added { break; }
            search.batch = search.queue[search.taken % GRID_QUEUED];
            search.taken++;
        }
        search.slot = search.batch.first + countTrailingZeros(search.batch.passed);
        search.batch.passed &= search.batch.passed - 1u;
        is_near = GRID_test_exactly(search);
    }
    return is_near;
}

fn GRID_fill_queue(search: ptr<function, GRID_Search>) {
    while search.added - search.taken < GRID_QUEUED {
        if search.untested_slots.x == search.untested_slots.y && !GRID_next_run(search) {
            search.has_tested_all = true;
            break;
        }
        let first = search.untested_slots.x;
        let count = min(search.untested_slots.y - first, 32u);
        search.untested_slots.x += count;

        // Four loads are in flight at once. The buffer has room for the last to overshoot.
        var passed = 0u;
        for (var bit = 0u; bit < count; bit += 4u) {
            let slot = first + bit;
            let low = GRID_test_roughly(search, slot) | (GRID_test_roughly(search, slot + 1u) << 1u);
            let high = GRID_test_roughly(search, slot + 2u) | (GRID_test_roughly(search, slot + 3u) << 1u);
            passed |= (low | (high << 2u)) << bit;
        }
        passed = extractBits(passed, 0u, count);
        if passed != 0u {
            search.queue[search.added % GRID_QUEUED] = GRID_Batch(first, passed);
            search.added++;
        }
    }
}

fn GRID_next_run(search: ptr<function, GRID_Search>) -> bool {
    var cells = search.wrapped_cells;
    search.wrapped_cells = vec2u();
    if cells.x == cells.y {
        if search.z == search.lengths.z { return false; }
        let counts = GRID_space.counts;
        let place = GRID_below_counts(search.first + vec3u(0u, search.y, search.z));
        let row = (place.z * counts.y + place.y) * counts.x;
        let end = search.first.x + search.lengths.x;
        cells = row + vec2u(search.first.x, min(end, counts.x));
        search.wrapped_cells = row + vec2u(0u, max(end, counts.x) - counts.x);
        search.y++;
        if search.y == search.lengths.y {
            search.y = 0u;
            search.z++;
        }
    }
    search.untested_slots = vec2u(GRID_bounds[cells.x], GRID_bounds[cells.y]);
    return true;
}

// 1 if the entry may be near. The driver may round these as it likes.
fn GRID_test_roughly(search: ptr<function, GRID_Search>, slot: u32) -> u32 {
    let head = GRID_entries[slot * $QUADSu];
    var apart = abs(bitcast<vec$Nf>(head.$AXES) - search.center);
    if search.crosses_seam { apart = min(apart, GRID_space.period.$AXES - apart); }
    return u32((dot(apart, apart) <= search.outer) & (head[$N] != GRID_own_index));
}

fn GRID_test_exactly(search: ptr<function, GRID_Search>) -> bool {
    search.position = bitcast<vec$Nf>(GRID_entries[search.slot * $QUADSu].$AXES);
    var offset = op_Vec$N_sub(search.position, search.center);
    if search.crosses_seam {
        let period = GRID_space.period.$AXES;
        let up = select(vec$Nf(), period, -offset > op_Vec$N_add(period, offset));
        let down = select(vec$Nf(), period, offset > op_Vec$N_sub(period, offset));
        offset = op_Vec$N_add(offset, up - down);
    }
    search.offset = offset;
    return dot(offset, offset) < search.inner || op_f32_le(op_Vec$N_length_squared(offset), search.limit);
}
