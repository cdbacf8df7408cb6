struct Chunk { zero: u32, rows: u32, first_word: u32, first_block: u32 }

@group(0) @binding(0) var<uniform> chunk: Chunk;
@group(0) @binding(1) var<storage> lanes: array<u32>;
@group(0) @binding(2) var<storage, read_write> totals: array<u32>;

var<private> zero: u32;

fn opaque_zero() -> u32 { return zero; }

@compute @workgroup_size(GROUP_BLOCKS)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    zero = chunk.zero & id.x;
    let start = id.x * BLOCK_ROWS;
    if start >= chunk.rows { return; }
    var total = identity();
    for (var row = start; row < min(start + BLOCK_ROWS, chunk.rows); row++) {
        total = combine(total, load_subtotal(chunk.first_word + row * WORDS));
    }
    store_total((chunk.first_block + id.x) * WORDS, total);
}
