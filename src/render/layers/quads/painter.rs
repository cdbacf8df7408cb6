//! A [`Layer`] on the GPU.

use std::ops::Range;

use super::atlas::AtlasBinding;
use super::layer::Layer;
use super::mirrored::Mirrored;
use super::packed::Packed;
use super::reloading::ReloadingPainter;
#[cfg(feature = "kernels")]
use super::resident::Resident;
use super::shaders::{Form, Shaders};
use crate::app::App;
use crate::query::Selection;
use crate::render::layers::inputs::{InputBinding, ShaderSource};
use crate::render::layers::kind::{AnyLayer, IntoLayer, LayerKind, Painter, PrepareContext};
use crate::render::layers::streams::Streams;
use crate::render::view::{Pipelines, View, Views};
use crate::storage::TableId;
use crate::world::World;

struct QuadPainter {
    layer: Layer,
    shaders: Shaders,
    atlas: Option<AtlasBinding>,
    inputs: Option<InputBinding>,
    selection: Selection,
    /// The selection's tables that have every field or may get it, and how many have been looked at.
    tables: Vec<TableId>,
    tables_seen: usize,
    listing_revision: u64,
    arrangement: Arrangement,
    streams: Streams,
    drawn: Range<usize>,
    /// In place of those three while kernels keep one of its fields on the GPU.
    #[cfg(feature = "kernels")]
    resident: Option<Box<Resident>>,
    /// For building the shaders again. `None` if the layer can never be drawn from resident columns.
    #[cfg(feature = "kernels")]
    pipelines: Option<Pipelines>,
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
        if let Some(file) = &self.file {
            return Ok(Box::new(ReloadingPainter::new(self.clone(), ShaderSource::File(file.clone()), pipelines)));
        }
        let (limits, count) = (pipelines.gpu.device.limits(), self.bindings.len());
        let most = limits.max_vertex_attributes as usize;
        if !(1..=most).contains(&count) {
            return Err(format!("it binds {count} fields, and this device takes from 1 to {most}"));
        }
        if self.atlas.is_none() && self.wgsl.contains("sample_atlas(") {
            return Err("it has no image to sample: give it one with `atlas` or `atlas_in`".into());
        }
        let selection = (self.select)(world);
        let picks_rows = selection.is_per_row() || self.sources().any(|source| source.is_sparse());
        let keeps_order = self.sort_key.is_none() && !picks_rows;
        let most_streams = most.min(limits.max_vertex_buffers as usize);
        // Mirroring takes one stream more than there are fields, for the gaps.
        let form = if keeps_order && count < most_streams { Form::Mirrored } else { Form::Packed };

        let atlas = self.atlas.clone().map(|source| AtlasBinding::new(source, &pipelines.gpu));
        let inputs = (!self.inputs.is_empty()).then(|| InputBinding::new(&self.inputs, &pipelines.gpu)).transpose()?;
        let shaders = Shaders::new(self, form, atlas.as_ref(), inputs.as_ref(), pipelines)?;
        Ok(Box::new(QuadPainter {
            layer: self.clone(),
            atlas,
            inputs,
            selection,
            tables: Vec::new(),
            tables_seen: 0,
            listing_revision: 0,
            arrangement: Arrangement::new(form),
            streams: shaders.streams(),
            drawn: 0..0,
            shaders,
            #[cfg(feature = "kernels")]
            resident: None,
            #[cfg(feature = "kernels")]
            pipelines: (keeps_order && count <= most_streams).then(|| pipelines.clone()),
        }))
    }
}

impl Arrangement {
    fn new(form: Form) -> Self {
        if form == Form::Packed { Self::Packed(Box::default()) } else { Self::Mirrored(Mirrored::default()) }
    }
}

impl QuadPainter {
    fn find_new_tables(&mut self, world: &World) {
        if std::mem::replace(&mut self.listing_revision, world.tables().listing().revision) != self.listing_revision {
            self.tables.clear();
            self.tables_seen = 0;
        }
        let matched = self.selection.tables(world);
        let new = &matched[std::mem::replace(&mut self.tables_seen, matched.len())..];
        let may_have = |&&table: &&TableId| self.layer.sources().all(|it| it.is_sparse() || it.is_in(world, table));
        self.tables.extend(new.iter().filter(may_have));
    }
}

#[cfg(feature = "kernels")]
impl QuadPainter {
    /// Starts or stops drawing from resident columns, as kernels start or stop keeping them.
    fn follow_kernels(&mut self, world: &World) {
        let Some(pipelines) = &self.pipelines else { return };
        let resides = Resident::can_draw(&self.layer, world, &pipelines.gpu);
        if resides == self.resident.is_some() {
            return;
        }
        let from_cpu = if matches!(self.arrangement, Arrangement::Packed(_)) { Form::Packed } else { Form::Mirrored };
        let form = if resides { Form::Resident } else { from_cpu };
        self.shaders = Shaders::new(&self.layer, form, self.atlas.as_ref(), self.inputs.as_ref(), pipelines)
            .expect("it was built before");
        (self.arrangement, self.streams, self.drawn) = (Arrangement::new(from_cpu), self.shaders.streams(), 0..0);
        // What was copied a tick ago is where the other way of drawing cannot find it.
        self.layer.bindings.iter_mut().for_each(|binding| binding.source = binding.source.duplicate());
        self.resident = resides.then(|| Box::new(Resident::new(&self.layer, &pipelines.gpu)));
    }
}

impl Painter for QuadPainter {
    fn before_tick(&mut self, world: &mut World) {
        if !self.layer.sources().any(|source| source.reads_previous_tick()) {
            return;
        }
        self.find_new_tables(world);
        let version = world.close_version();
        #[cfg(feature = "kernels")]
        {
            self.follow_kernels(world);
            if let Some(resident) = &mut self.resident {
                return resident.before_tick(&mut self.layer, world, &self.tables, version);
            }
        }
        for binding in &mut self.layer.bindings {
            self.tables.iter().for_each(|&table| binding.source.before_tick(world, table, version));
        }
    }

    fn prepare(&mut self, world: &mut World, context: &mut PrepareContext<'_>) -> Result<bool, String> {
        self.find_new_tables(world);
        let new_atlas = self.atlas.as_mut().is_some_and(|atlas| atlas.update(world, context));
        let new_inputs = self.inputs.as_mut().map_or(Ok(false), |inputs| inputs.update(world, context))?;
        #[cfg(feature = "kernels")]
        {
            self.follow_kernels(world);
            if let Some(resident) = &mut self.resident {
                match resident.prepare(&mut self.layer, world, &self.tables, context) {
                    Some(changed) => return Ok(changed || new_atlas || new_inputs),
                    None => self.follow_kernels(world),
                }
            }
        }

        let Self { layer, tables, selection, streams, .. } = self;
        let bytes_before = context.uploader.bytes;
        let drawn = match &mut self.arrangement {
            Arrangement::Mirrored(mirrored) => mirrored.upload(layer, world, tables, streams, context),
            Arrangement::Packed(packed) => packed.upload(layer, world, (tables, selection), streams, context),
        };
        let new_range = std::mem::replace(&mut self.drawn, drawn) != self.drawn;
        Ok(new_atlas || new_inputs || new_range || context.uploader.bytes > bytes_before)
    }

    fn splat(&mut self, camera: &wgpu::Buffer, pixels: [u32; 2], encoder: &mut wgpu::CommandEncoder) -> bool {
        let Some(splat) = &mut self.shaders.splat else { return false };
        #[cfg(feature = "kernels")]
        if let Some(resident) = &self.resident {
            return splat.run(resident.batches(), camera, pixels, encoder);
        }
        splat.run(self.streams.batch(self.drawn.clone()).as_slice(), camera, pixels, encoder)
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: View) -> u32 {
        if view.is_splatted && self.shaders.splat.as_ref().is_some_and(|splat| splat.draw(pass)) {
            return 1;
        }
        match self.atlas.as_ref().map(AtlasBinding::group) {
            Some(None) => return 0,
            Some(group) => pass.set_bind_group(1, group, &[]),
            None => {}
        }
        match self.inputs.as_ref().map(InputBinding::group) {
            Some(None) => return 0,
            Some(group) => pass.set_bind_group(self.layer.input_group(), group, &[]),
            None => {}
        }
        pass.set_pipeline(&self.shaders.quads);
        #[cfg(feature = "kernels")]
        if let Some(resident) = &self.resident {
            resident.batches().iter().for_each(|batch| batch.draw(pass));
            return resident.batches().len() as u32;
        }
        self.streams.draw(pass, self.drawn.clone())
    }
}
