//! Bind groups, their layouts, and samplers.

use super::device::Gpu;

impl Gpu {
    pub const UNIFORM: wgpu::BindingType = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    pub const SAMPLER: wgpu::BindingType = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
    pub const TEXTURE: wgpu::BindingType = wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };

    /// The layout of a bind group whose bindings are numbered in order, for both stages of a shader.
    pub fn group_layout(&self, label: &str, types: &[wgpu::BindingType]) -> wgpu::BindGroupLayout {
        self.group_layout_for(wgpu::ShaderStages::VERTEX_FRAGMENT, label, types)
    }

    /// As [`group_layout`](Self::group_layout), for other stages.
    pub fn group_layout_for(
        &self,
        visibility: wgpu::ShaderStages,
        label: &str,
        types: &[wgpu::BindingType],
    ) -> wgpu::BindGroupLayout {
        let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries = &Vec::from_iter((0..).zip(types).map(entry));
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries })
    }

    /// A bind group whose bindings are numbered in order.
    pub fn group<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries = &Vec::from_iter((0..).zip(resources).map(entry));
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    }

    /// A sampler that clamps at the edges.
    pub fn sampler(&self, filter: wgpu::FilterMode, mipmap_filter: wgpu::MipmapFilterMode) -> wgpu::Sampler {
        let descriptor =
            wgpu::SamplerDescriptor { mag_filter: filter, min_filter: filter, mipmap_filter, ..Default::default() };
        self.device.create_sampler(&descriptor)
    }
}
