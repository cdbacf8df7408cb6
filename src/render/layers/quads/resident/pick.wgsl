// Copies one field of some rows to an array that has nothing else. `rows_of` says which rows.

struct Job {
    rows: u32,
    // In bytes: from one row of the source to the next, to the field within a row, and the field's own.
    stride: u32,
    offset: u32,
    size: u32,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage> source: array<u32>;
@group(0) @binding(2) var<storage, read_write> picked: array<u32>;

// From one to four bytes, which need not be aligned.
fn read(start: u32, len: u32) -> u32 {
    let shift = start % 4u * 8u;
    var word = source[start / 4u] >> shift;
    if start % 4u + len > 4u {
        word |= source[start / 4u + 1u] << (32u - shift);
    }
    return word & (0xffffffffu >> (32u - 8u * len));
}

@compute @workgroup_size(GROUP_ROWS)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= job.rows {
        return;
    }
    let rows = rows_of(thread.x);
    let words = (job.size + 3u) / 4u;
    for (var word = 0u; word < words; word++) {
        picked[rows.y * words + word] = read(rows.x * job.stride + job.offset + 4u * word, min(job.size, 4u));
    }
}
