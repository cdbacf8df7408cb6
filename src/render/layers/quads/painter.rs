//! A [`Layer`] on the GPU.

use std::fmt::Write;
use std::ops::Range;

use super::layer::{Blend, Layer};
use super::mirrored::Mirrored;
use super::packed::Packed;
use crate::app::App;
use crate::query::Selection;
use crate::render::fields::FieldBinding;
use crate::render::layers::atlas::AtlasBinding;
use crate::render::layers::kind::{AnyLayer, IntoLayer, LayerKind, Painter, PrepareContext};
use crate::render::layers::splat::Splat;
use crate::render::layers::streams::Streams;
use crate::render::view::{PipelineDescriptor, Pipelines, View, Views};
use crate::storage::TableId;
use crate::world::World;

struct QuadPainter {
    layer: Layer,
    pipeline: wgpu::RenderPipeline,
    atlas: Option<AtlasBinding>,
    selection: Selection,
    /// The selection's tables that have every field or may get it, and how many have been looked at.
    tables: Vec<TableId>,
    tables_seen: usize,
    epoch: u64,
    arrangement: Arrangement,
    streams: Streams,
    drawn: Range<usize>,
    splat: Option<Splat>,
}

enum Arrangement {
    Mirrored(Mirrored),
    Packed(Box<Packed>),
}

impl IntoLayer for Layer {
    fn into_layer(self, _: &mut App) -> AnyLayer {
        AnyLayer::new(self)
    }
}

impl LayerKind for Layer {
    fn name(&self) -> &str {
        &self.name
    }

    fn views(&self) -> Views {
        self.views
    }

    fn build(&self, world: &mut World, pipelines: &Pipelines) -> Result<Box<dyn Painter>, String> {
        let (limits, count) = (pipelines.gpu.device.limits(), self.bindings.len());
        let most = limits.max_vertex_attributes as usize;
        if !(1..=most).contains(&count) {
            return Err(format!("it binds {count} fields, and this device takes from 1 to {most}"));
        }
        if self.atlas.is_none() && self.wgsl.contains("sample_atlas(") {
            return Err("it has no image to sample: give it one with `atlas` or `atlas_in`".into());
        }
        let selection = (self.select)(world);
        // Mirroring takes one stream more than there are fields, for the gaps.
        let picks_rows = selection.is_per_row() || self.sources().any(|source| source.is_sparse());
        let packed = self.sort_key.is_some() || picks_rows || count >= most.min(limits.max_vertex_buffers as usize);

        let attributes = self.attributes(packed);
        let buffers = Vec::from_iter(attributes.chunks(if packed { count } else { 1 }).map(|attributes| {
            let array_stride = attributes.iter().map(|attribute| attribute.format.size()).sum();
            Some(wgpu::VertexBufferLayout { array_stride, step_mode: wgpu::VertexStepMode::Instance, attributes })
        }));
        let atlas = self.atlas.clone().map(|source| AtlasBinding::new(source, &pipelines.gpu));
        let wgsl = &self.complete_shader(packed);
        let pipeline = pipelines.build(PipelineDescriptor {
            name: &self.name,
            wgsl,
            buffers: &buffers,
            group: atlas.as_ref().map(AtlasBinding::layout),
            blend: self.blend.state(),
        })?;
        let splats = self.splat && self.blend == Blend::Alpha;
        let splat = splats.then(|| Splat::new(&self.bindings, wgsl, &buffers, pipelines)).flatten();
        let mut usage = wgpu::BufferUsages::VERTEX;
        usage.set(wgpu::BufferUsages::STORAGE, splat.is_some());
        let strides = buffers.iter().flatten().map(|buffer| buffer.array_stride as usize);
        Ok(Box::new(QuadPainter {
            layer: self.clone(),
            pipeline,
            atlas,
            selection,
            tables: Vec::new(),
            tables_seen: 0,
            epoch: 0,
            arrangement: if packed {
                Arrangement::Packed(Box::default())
            } else {
                Arrangement::Mirrored(Mirrored::default())
            },
            streams: Streams::new(strides.collect(), usage),
            drawn: 0..0,
            splat,
        }))
    }
}

impl Layer {
    fn attributes(&self, packed: bool) -> Vec<wgpu::VertexAttribute> {
        let gaps = (!packed).then_some(wgpu::VertexFormat::Uint32);
        let formats = self.bindings.iter().map(|binding| binding.format.vertex).chain(gaps);
        let mut next_offset = 0;
        Vec::from_iter((0..).zip(formats).map(|(shader_location, format)| {
            let offset = next_offset;
            next_offset += if packed { format.size() } else { 0 };
            wgpu::VertexAttribute { format, offset, shader_location }
        }))
    }

    /// The layer's own text comes first, so that the line numbers in an error are the user's.
    fn complete_shader(&self, packed: bool) -> String {
        let atlas = if self.atlas.is_some() { include_str!("atlas.wgsl") } else { "" };
        let mut shader = [&self.wgsl, include_str!("layer.wgsl"), atlas, "struct Instance {"].join("\n");
        for (location, FieldBinding { name, format, .. }) in self.bindings.iter().enumerate() {
            _ = write!(shader, "\n    @location({location}) {name}: {},", format.wgsl);
        }
        let is_gap = if packed {
            "false"
        } else {
            _ = write!(shader, "\n    @location({}) stoa_gap: u32,", self.bindings.len());
            "instance.stoa_gap != 0u"
        };
        format!("{shader}\n}}\nfn stoa_is_gap(instance: Instance) -> bool {{ return {is_gap}; }}")
    }
}

impl QuadPainter {
    fn find_new_tables(&mut self, world: &World) {
        if std::mem::replace(&mut self.epoch, world.tables().listing().epoch) != self.epoch {
            self.tables.clear();
            self.tables_seen = 0;
        }
        let matched = self.selection.tables(world);
        let new = &matched[std::mem::replace(&mut self.tables_seen, matched.len())..];
        let may_have = |&&table: &&TableId| self.layer.sources().all(|it| it.is_sparse() || it.is_in(world, table));
        self.tables.extend(new.iter().filter(may_have));
    }
}

impl Painter for QuadPainter {
    fn before_tick(&mut self, world: &mut World) {
        if !self.layer.sources().any(|source| source.reads_previous_tick()) {
            return;
        }
        self.find_new_tables(world);
        let version = world.close_version();
        for binding in &mut self.layer.bindings {
            self.tables.iter().for_each(|&table| binding.source.before_tick(world, table, version));
        }
    }

    fn prepare(&mut self, world: &mut World, context: &mut PrepareContext<'_>) -> Result<bool, String> {
        self.find_new_tables(world);
        let Self { layer, tables, selection, streams, .. } = self;
        let bytes_before = context.uploader.bytes;
        let drawn = match &mut self.arrangement {
            Arrangement::Mirrored(mirrored) => mirrored.upload(layer, world, tables, streams, context),
            Arrangement::Packed(packed) => packed.upload(layer, world, (tables, selection), streams, context),
        };
        let new_atlas = self.atlas.as_mut().is_some_and(|atlas| atlas.update(world, context));
        let new_range = std::mem::replace(&mut self.drawn, drawn) != self.drawn;
        Ok(new_atlas || new_range || context.uploader.bytes > bytes_before)
    }

    fn splat(&mut self, camera: &wgpu::Buffer, pixels: [u32; 2], encoder: &mut wgpu::CommandEncoder) -> bool {
        let Some(splat) = &mut self.splat else { return false };
        splat.run(self.streams.batch(self.drawn.clone()).as_slice(), camera, pixels, encoder)
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: View) -> u32 {
        if view != View::Minimap && self.splat.as_ref().is_some_and(|splat| splat.draw(pass)) {
            return 1;
        }
        match self.atlas.as_ref().map(AtlasBinding::group) {
            Some(None) => return 0,
            Some(group) => pass.set_bind_group(1, group, &[]),
            None => {}
        }
        pass.set_pipeline(&self.pipeline);
        self.streams.draw(pass, self.drawn.clone())
    }
}
