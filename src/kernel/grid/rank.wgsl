// Orders each cell's entries by index. They were scattered in the order that their threads happened to run in.

@group(0) @binding(1) var<storage> bounds: array<u32>;
@group(0) @binding(2) var<storage> unranked: array<vec4u>;
@group(0) @binding(3) var<storage, read_write> entries: array<vec4u>;

var<private> zero: u32;
fn opaque_zero() -> u32 { return zero; }

fn ranked(slot: u32) -> u32 {
    let head = unranked[slot * $QUADSu];
    let cell = GRID_cell(bitcast<vec$Nf>(head.$AXES));
    // No search finds those that are not finite, so they need no order.
    if cell == GRID_space.cells { return slot; }
    var place = bounds[cell];
    let end = bounds[cell + 1u];
    for (var other = place; other < end; other++) { place += u32(unranked[other * $QUADSu][$N] < head[$N]); }
    return place;
}

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    zero = GRID_space.zero & id.x;
    for (var slot = id.x; slot < GRID_space.entries; slot += groups.x * 256u) {
        let place = ranked(slot);
        for (var quad = 0u; quad < $QUADSu; quad++) { entries[place * $QUADSu + quad] = unranked[slot * $QUADSu + quad]; }
    }
}
