@group(0) @binding(0) var<uniform> uniforms: array<vec4<u32>, UNIFORM_VECTORS>;
@group(0) @binding(1) var<storage, read_write> lanes: array<u32>;

// It varies with the invocation, or lavapipe would compile the shader again with the uniform as a constant.
var<private> zero: u32;

// Says which kernel is running. Only a row's first fault counts, since on the CPU there would be no second.
var<private> fault_tag: u32;
var<private> has_raised: bool;

fn shared_word(index: u32) -> u32 { return uniforms[index / 4u][index % 4u]; }
fn opaque_zero() -> u32 { return zero; }

@compute @workgroup_size(GROUP_ROWS)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    _ = &lanes;
    zero = uniforms[0].x & id.x;
    let row = row_of(id.x);
    if row < uniforms[0].y { run_row(row); }
}
