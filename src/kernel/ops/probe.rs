//! The check, when a device is opened, that the exact operations are exact on it.

use std::future::poll_fn;
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Poll, Waker};

use super::library::{Precision, link};
use crate::gpu::Gpu;
use crate::values::Random;

/// Something that the library relies on the device for: its name, and how to get it from `a`, `b` and `c` in each language.
type Check = (&'static str, &'static str, fn(f32, f32, f32) -> f32);

const CHECKS: [Check; 11] = [
    ("a sum", "op_f32_sub(op_f32_add(a, b), a)", |a, b, _| a + b - a),
    ("a product and then a sum", "op_f32_add(op_f32_mul(a, b), c)", |a, b, c| a * b + c),
    ("a division", "op_f32_div(a, b)", |a, b, _| a / b),
    ("a square root", "op_f32_sqrt(a)", |a, _, _| a.sqrt()),
    ("`<`", "select(a, b, op_f32_lt(a, b))", |a, b, _| if a < b { b } else { a }),
    ("`!=`", "select(a, c, op_f32_ne(a, b))", |a, b, c| if a != b { c } else { a }),
    ("`floor`", "op_f32_floor(a)", |a, _, _| a.floor()),
    ("`round_ties_even`", "op_f32_round_ties_even(a)", |a, _, _| a.round_ties_even()),
    ("a cast to `i32`", "op_i32_as_f32(op_f32_as_i32(a))", |a, _, _| a as i32 as f32),
    ("a cast to `f32`", "op_u32_as_f32(op_f32_to_bits(a))", |a, _, _| a.to_bits() as f32),
    ("an integer division", "op_i32_as_f32(op_i32_rem(bitcast<i32>(a), 1000))", |a, _, _| {
        (a.to_bits().cast_signed() % 1000) as f32
    }),
];

const SPECIAL: [f32; 8] = [0.0, -0.0, 1e-45, -1e-39, 2.5, f32::MAX, f32::NEG_INFINITY, f32::NAN];
const ROWS: usize = 1024;
const GROUP_SIZE: usize = 64;

/// Runs a sample of the operations, and names the first that does not give the CPU's bits.
pub async fn probe(gpu: Gpu) -> Result<(), String> {
    let rows = operands();
    let results = run(&gpu, &rows).await?;
    for (&[a, b, c, _], results) in rows.iter().zip(results.chunks(CHECKS.len())) {
        for ((name, _, reference), &got) in CHECKS.iter().zip(results) {
            let expected = reference(a, b, c);
            if got.to_bits() != expected.to_bits() && !(got.is_nan() && expected.is_nan()) {
                return Err(format!("{name} gave {got:e} and not {expected:e}, from {a:e}, {b:e} and {c:e}"));
            }
        }
    }
    Ok(())
}

/// Every pair of special values, and then ordinary numbers, tiny ones, those whose products are tiny, and any bits.
/// The fourth of each row is the shader's opaque zero.
fn operands() -> Vec<[f32; 4]> {
    let mut rng = Random::new(0).rng();
    let special = SPECIAL.into_iter().flat_map(|a| SPECIAL.map(|b| [a, b, -0.0, 0.0]));
    let drawn = [120..135, 0..4, 56..66, 0..256].into_iter().cycle().map(|exponents| {
        let mut draw = || f32::from_bits(rng.bits() as u32 & 0x807F_FFFF | rng.range::<u32>(exponents.clone()) << 23);
        [draw(), draw(), draw(), 0.0]
    });
    special.chain(drawn).take(ROWS).collect()
}

fn shader() -> String {
    let store = |(index, (_, wgsl, _)): (usize, &Check)| format!("results[id.x][{index}] = bitcast<u32>({wgsl});\n");
    let (stores, count) = (String::from_iter(CHECKS.iter().enumerate().map(store)), CHECKS.len());
    let shader = format!(
        "@group(0) @binding(0) var<uniform> rows: array<vec4<u32>, {ROWS}>;
        @group(0) @binding(1) var<storage, read_write> results: array<array<u32, {count}>>;
        var<private> zero: u32;
        fn opaque_zero() -> u32 {{ return zero; }}
        fn raise(fault: u32) {{}}
        @compute @workgroup_size({GROUP_SIZE})
        fn main(@builtin(global_invocation_id) id: vec3<u32>) {{
            zero = rows[id.x].w;
            let a = bitcast<f32>(rows[id.x].x);
            let b = bitcast<f32>(rows[id.x].y);
            let c = bitcast<f32>(rows[id.x].z);
            {stores}
        }}"
    );
    link(&shader, Precision::Exact)
}

async fn run(gpu: &Gpu, rows: &[[f32; 4]]) -> Result<Vec<f32>, String> {
    use wgpu::BufferUsages as Usage;

    let bytes = (ROWS * CHECKS.len() * size_of::<f32>()) as u64;
    let pipeline = gpu.compute_pipeline("probe", &gpu.shader("probe", &shader()), None, "main");
    let input = gpu.buffer("probe", size_of_val(rows) as u64, Usage::UNIFORM);
    let output = gpu.buffer("probe", bytes, Usage::STORAGE | Usage::COPY_SRC);
    let readable = gpu.buffer("probe", bytes, Usage::MAP_READ);
    gpu.queue.write_buffer(&input, 0, bytemuck::cast_slice(rows));
    let group = gpu.group(&pipeline.get_bind_group_layout(0), [input.as_entire_binding(), output.as_entire_binding()]);

    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups((ROWS / GROUP_SIZE) as u32, 1, 1);
    }
    encoder.copy_buffer_to_buffer(&output, 0, &readable, 0, bytes);
    gpu.queue.submit([encoder.finish()]);

    let mapped = map(&readable);
    gpu.keep_pace(None).and_then(|()| gpu.check()).map_err(|error| format!("{error:?}"))?;
    mapped.await.map_err(|error| error.to_string())?;
    let view = readable.get_mapped_range(..).map_err(|error| error.to_string())?;
    Ok(view.chunks(size_of::<f32>()).map(bytemuck::pod_read_unaligned).collect())
}

/// Starts to map a buffer for reading.
fn map(buffer: &wgpu::Buffer) -> impl Future<Output = Result<(), wgpu::BufferAsyncError>> + use<> {
    let state = Arc::new(Mutex::new((None, Waker::noop().clone())));
    let shared = Arc::clone(&state);
    buffer.map_async(wgpu::MapMode::Read, .., move |result| {
        let (outcome, waker) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
        *outcome = Some(result);
        waker.wake_by_ref();
    });
    poll_fn(move |context| {
        let (outcome, waker) = &mut *state.lock().unwrap_or_else(PoisonError::into_inner);
        waker.clone_from(context.waker());
        outcome.take().map_or(Poll::Pending, Poll::Ready)
    })
}
