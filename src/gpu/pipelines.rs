//! Shader modules and pipelines. One that is given no layout has just the bindings that its shader uses.

use super::device::Gpu;

impl Gpu {
    /// Whether it has compute shaders, with so many threads in a workgroup and so many storage buffers.
    pub fn can_compute(&self, threads: u32, storage_buffers: usize) -> bool {
        let limits = self.device.limits();
        self.adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
            && limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x) >= threads
            && limits.max_storage_buffers_per_shader_stage as usize >= storage_buffers
    }

    pub fn shader(&self, label: &str, wgsl: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
    }

    pub fn pipeline_layout(&self, bind_group_layouts: &[Option<&wgpu::BindGroupLayout>]) -> wgpu::PipelineLayout {
        self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() })
    }

    pub fn compute_pipeline(
        &self,
        label: &str,
        module: &wgpu::ShaderModule,
        layout: Option<&wgpu::PipelineLayout>,
        entry_point: &str,
    ) -> wgpu::ComputePipeline {
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(label),
            layout,
            module,
            entry_point: Some(entry_point),
            compilation_options: Default::default(),
            cache: None,
        })
    }

    /// The module has one `@vertex` and one `@fragment` function.
    pub fn render_pipeline(
        &self,
        label: &str,
        module: &wgpu::ShaderModule,
        layout: Option<&wgpu::PipelineLayout>,
        buffers: &[Option<wgpu::VertexBufferLayout<'_>>],
        topology: wgpu::PrimitiveTopology,
        target: wgpu::ColorTargetState,
    ) -> wgpu::RenderPipeline {
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(label),
            layout,
            vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(target)],
            }),
            primitive: wgpu::PrimitiveState { topology, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// A vertex buffer that has a `T` for each vertex.
pub fn per_vertex<T>(attributes: &[wgpu::VertexAttribute]) -> wgpu::VertexBufferLayout<'_> {
    wgpu::VertexBufferLayout {
        array_stride: size_of::<T>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes,
    }
}

/// A vertex buffer that has a `T` for each instance.
pub fn per_instance<T>(attributes: &[wgpu::VertexAttribute]) -> wgpu::VertexBufferLayout<'_> {
    wgpu::VertexBufferLayout { step_mode: wgpu::VertexStepMode::Instance, ..per_vertex::<T>(attributes) }
}
