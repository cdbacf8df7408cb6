//! A layer's copy on the GPU.

use super::binding::Destination;
use super::census::Counted;
use super::kind::{LayerKind, Painter, Preparation};
use super::pipeline::{Pipelines, Recipe};
use super::placement::{Placement, Room};
use super::upload::Uploader;
use super::view::View;
use super::{Gpu, Layer, Views};
use crate::query::Matches;
use crate::storage::Version;
use crate::world::World;

pub struct Instances {
    pipeline: wgpu::RenderPipeline,
    matches: Matches,
    /// How many of the matching tables have been checked for the bound fields.
    tables_seen: usize,
    placement: Placement,
    /// The gap flags, and then one for each binding.
    buffers: Vec<Counted<wgpu::Buffer>>,
    capacity: usize,
    uploaded: Version,
}

impl Instances {
    pub fn new(pipeline: wgpu::RenderPipeline, matches: Matches) -> Self {
        Self {
            pipeline,
            matches,
            tables_seen: 0,
            placement: Placement::default(),
            buffers: Vec::new(),
            capacity: 0,
            uploaded: Version::default(),
        }
    }

    /// Brings the buffers up to `version`.
    ///
    /// # Errors
    /// If they would be too large, in words. The layer then draws nothing.
    pub fn upload(
        &mut self,
        layer: &Layer,
        world: &World,
        version: Version,
        gpu: &Gpu,
        uploader: &mut Uploader<'_>,
    ) -> Result<(), String> {
        self.matches.update(&world.tables);
        for &table in &self.matches.tables()[self.tables_seen..] {
            if layer.bindings.iter().all(|binding| binding.source.is_in(world, table)) {
                self.placement.add(table);
            }
        }
        self.tables_seen = self.matches.tables().len();
        self.placement.fit(|table| world.tables[table].len());
        self.fit_buffers(layer, gpu)?;

        let Some((gaps, fields)) = self.buffers.split_first() else { return Ok(()) };
        for room in &mut self.placement.rooms {
            let uploaded = if room.uploaded_len.is_some() { self.uploaded } else { Version::default() };
            mark_gaps(room, world.tables[room.table].len(), gaps, uploader);
            for (binding, buffer) in layer.bindings.iter().zip(fields) {
                let destination = Destination { buffer, first_instance: room.start, uploaded };
                binding.source.upload(world, room.table, destination, uploader);
            }
        }
        self.uploaded = version;
        Ok(())
    }

    /// Returns whether there was anything to draw.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) -> bool {
        let instances = self.placement.drawn();
        if instances.is_empty() {
            return false;
        }
        pass.set_pipeline(&self.pipeline);
        (0..).zip(&self.buffers).for_each(|(slot, buffer)| pass.set_vertex_buffer(slot, buffer.slice(..)));
        pass.draw(0..4, instances.start as u32..instances.end as u32);
        true
    }

    fn fit_buffers(&mut self, layer: &Layer, gpu: &Gpu) -> Result<(), String> {
        let needed = self.placement.end();
        if (needed..=needed * 4).contains(&self.capacity) {
            return Ok(());
        }
        self.placement.forget_uploads();
        let widest = layer.vertex_formats().map(|format| format.size()).fold(1, u64::max);
        let limit = (gpu.device.limits().max_buffer_size / widest).min(u32::MAX.into()) as usize;
        if needed > limit {
            return Err(format!("it needs room for {needed} instances, and this device's buffers hold {limit}"));
        }
        self.capacity = (needed + needed / 4).min(limit);
        let buffer = |format: wgpu::VertexFormat| {
            gpu.buffer(&layer.name, self.capacity as u64 * format.size(), wgpu::BufferUsages::VERTEX)
        };
        self.buffers = layer.vertex_formats().map(buffer).collect();
        Ok(())
    }
}

/// Flags the part of a room that is past its table's end, touching only the flags that differ.
fn mark_gaps(room: &mut Room, len: usize, gaps: &wgpu::Buffer, uploader: &mut Uploader<'_>) {
    let (rows_flagged, gaps_flagged_from) = room.uploaded_len.replace(len).map_or((0, room.size), |old| (old, old));
    uploader.clear::<u32>(gaps, room.start + rows_flagged..room.start + len);
    uploader.pack(gaps, room.start + len..room.start + gaps_flagged_from, std::iter::repeat(1_u32));
}

impl Layer {
    fn vertex_formats(&self) -> impl Iterator<Item = wgpu::VertexFormat> {
        std::iter::once(wgpu::VertexFormat::Uint32).chain(self.bindings.iter().map(|binding| binding.format.vertex))
    }
}

impl LayerKind for Layer {
    fn name(&self) -> &str {
        &self.name
    }

    fn views(&self) -> Views {
        Views::World
    }

    fn build(&self, world: &mut World, pipelines: &Pipelines) -> Result<Box<dyn Painter>, String> {
        let attributes: Vec<_> = (0..)
            .zip(self.vertex_formats())
            .map(|(shader_location, format)| [wgpu::VertexAttribute { format, offset: 0, shader_location }])
            .collect();
        let buffers = Vec::from_iter(attributes.iter().map(|attributes| {
            Some(wgpu::VertexBufferLayout {
                array_stride: attributes[0].format.size(),
                step_mode: wgpu::VertexStepMode::Instance,
                attributes,
            })
        }));
        let mut wgsl = format!("{}\n{}\nstruct Instance {{\n", self.wgsl, include_str!("layer.wgsl"));
        for (location, binding) in (1..).zip(&self.bindings) {
            wgsl += &format!("    @location({location}) {}: {},\n", binding.name, binding.format.wgsl);
        }
        wgsl += "}";
        let blend = wgpu::BlendState::ALPHA_BLENDING;
        let pipeline =
            pipelines.build(Recipe { name: &self.name, wgsl: &wgsl, buffers: &buffers, group: None, blend })?;
        Ok(Box::new((self.clone(), Instances::new(pipeline, (self.filter)(world)))))
    }
}

impl Painter for (Layer, Instances) {
    fn prepare(&mut self, world: &mut World, frame: &mut Preparation<'_>) -> Result<bool, String> {
        self.1.upload(&self.0, world, frame.version, frame.gpu, &mut frame.uploader).map(|()| true)
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, _: View) -> u32 {
        self.1.draw(pass).into()
    }
}
