//! Runs operations in a shader of their own, with nothing of kernels around them.

use std::fmt::Write;
use std::sync::LazyLock;

use stoa::__private::ops::{self, Builtin, Precision, Scalar};
use wgpu::BufferUsages as Usage;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use super::cases::{Case, Outcome};
use super::words::{Row, slot};

pub const GROUP_SIZE: usize = 64;

static DEVICE: LazyLock<(wgpu::Device, wgpu::Queue)> = LazyLock::new(|| {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let power_preference = wgpu::PowerPreference::HighPerformance;
    let adapter = instance.request_adapter(&wgpu::RequestAdapterOptions { power_preference, ..Default::default() });
    let adapter = pollster::block_on(adapter).expect("these tests need a graphics adapter");
    let info = adapter.get_info();
    println!("operations run on {} with {} {} ({})", info.name, info.driver, info.driver_info, info.backend);
    pollster::block_on(adapter.request_device(&Default::default())).unwrap()
});

/// An outcome. The last word of the second half, which no `&mut` operand reaches, is the code of the first fault.
pub type Report = Outcome;

pub fn module(cases: &[Case], precision: Precision) -> wgpu::ShaderModule {
    let mut body = String::new();
    for (index, Case { op, literals, .. }) in cases.iter().enumerate() {
        let mut operands = Vec::from_iter(op.operands.iter().enumerate().map(|(position, &operand)| {
            let load = || from_words(operand, &format!("rows[id.x][{}]", slot(operand, position)));
            literals[position].map_or_else(load, |words| operand.literal(&words[..operand.words()]))
        }));
        let first = if op.mutates { std::mem::replace(&mut operands[0], "first".into()) } else { "vec2(0u)".into() };
        let (call, result) = (op.call(&operands), to_words(op.result, "result"));
        let store = format!("reports[id.x][{index}] = array({result}, vec4(first, 0u, fault));");
        writeln!(body, "{{ fault = 0u; var first = {first}; let result = {call}; {store} }}").unwrap();
    }
    let shader = format!(
        "@group(0) @binding(0) var<uniform> uniform_zero: u32;
        @group(0) @binding(1) var<storage> rows: array<array<vec4<u32>, {}>>;
        @group(0) @binding(2) var<storage, read_write> reports: array<array<array<vec4<u32>, 2>, {}>>;
        var<private> zero: u32;
        var<private> fault: u32;
        fn opaque_zero() -> u32 {{ return zero; }}
        fn raise(code: u32) {{ fault = select(fault, code, fault == 0u); }}
        @compute @workgroup_size({GROUP_SIZE})
        fn main(@builtin(global_invocation_id) id: vec3<u32>) {{ zero = uniform_zero & id.x; _ = &rows; {body} }}",
        Row::default().len(),
        cases.len(),
    );
    let wgsl = ops::link(&shader, precision);
    crate::shaders::save(&wgsl);
    let source = wgpu::ShaderSource::Wgsl(wgsl.into());
    DEVICE.0.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
}

fn from_words(builtin: Builtin, words: &str) -> String {
    let (wgsl, lanes) = (builtin.wgsl(), &"xyzw"[..builtin.words()]);
    match builtin.lane() {
        Scalar::Bool => format!("{wgsl}(({words} & vec4(1u)).{lanes})"),
        _ => format!("bitcast<{wgsl}>({words}.{lanes})"),
    }
}

fn to_words(builtin: Builtin, value: &str) -> String {
    let words = if builtin.words() == 1 { "u32".to_owned() } else { format!("vec{}<u32>", builtin.words()) };
    let cast = if builtin.lane() == Scalar::Bool { words } else { format!("bitcast<{words}>") };
    format!("vec4({cast}({value}){})", ", 0u".repeat(4 - builtin.words()))
}

pub struct Shader {
    pipeline: wgpu::ComputePipeline,
    cases: usize,
}

impl Shader {
    pub fn new(cases: &[Case], precision: Precision) -> Self {
        let pipeline = DEVICE.0.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &module(cases, precision),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        Self { pipeline, cases: cases.len() }
    }

    /// For each row, a report of each case. The rows fill whole groups.
    pub fn run(&self, rows: &[Row]) -> Vec<Report> {
        let (device, queue) = &*DEVICE;
        let filled =
            |contents, usage| device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage });
        let size = (rows.len() * self.cases * size_of::<Report>()) as u64;
        let empty = |usage| {
            device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
        };
        let buffers = [
            filled(&[0; 4], Usage::UNIFORM),
            filled(bytemuck::cast_slice(rows), Usage::STORAGE),
            empty(Usage::STORAGE | Usage::COPY_SRC),
        ];
        let readable = empty(Usage::MAP_READ | Usage::COPY_DST);
        let entry = |binding| wgpu::BindGroupEntry { binding, resource: buffers[binding as usize].as_entire_binding() };
        let (layout, entries) = (&self.pipeline.get_bind_group_layout(0), &[0, 1, 2].map(entry));
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });

        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups((rows.len() / GROUP_SIZE) as u32, 1, 1);
        drop(pass);
        encoder.copy_buffer_to_buffer(&buffers[2], 0, &readable, 0, size);
        queue.submit([encoder.finish()]);

        // Another thread's poll may be the one that calls back.
        let (sender, receiver) = std::sync::mpsc::channel();
        readable.map_async(wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        receiver.recv().unwrap().unwrap();
        bytemuck::cast_slice(&readable.get_mapped_range(..).unwrap()).to_vec()
    }
}
