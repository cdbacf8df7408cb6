//! Instances that are on the GPU already, in the columns that kernels keep there.
//!
//! Each chunk of a table is a batch, whose streams are the chunk's own lanes. A field that shares its lane with others
//! is picked out on the GPU. One that no kernel touches is uploaded, as far as it has changed.

mod copies;
mod past;
mod pick;

use std::cell::LazyCell;
use std::ops::Range;

use copies::Copies;
use past::Past;
use pick::{Picker, Source};

use super::layer::Layer;
use super::staging::{RowCopier, StagedRows};
use crate::gpu::{Gpu, pieces};
use crate::kernel::{Chunk, Engine, Kernels, Unavailable};
use crate::render::fields::{DeviceField, FieldBinding, RowHistory};
use crate::render::layers::kind::PrepareContext;
use crate::render::layers::streams::Batch;
use crate::storage::{BLOCK_ROWS, TableId, Version};
use crate::tasks::Forks;
use crate::world::World;

/// The most bytes that an attribute has.
const WIDEST: u64 = 16;

pub struct Resident {
    /// One for each binding.
    streams: Vec<Stream>,
    history: RowHistory,
    picker: Picker,
    batches: Vec<Batch>,
    /// The most rows in a batch.
    batch_rows: usize,
    ticked: Version,
    drawn: Version,
    scratch: Forks<Vec<u8>>,
}

/// What is kept for one binding.
struct Stream {
    /// `None` if it comes from the CPU.
    field: Option<DeviceField>,
    /// What is drawn, unless a lane or `past` can be.
    own: Copies,
    /// The values as the latest tick began, if it is a previous value. While there are none, the present ones stand in.
    past: Copies,
}

/// Rows whose values must come from the CPU, and where they go.
struct Upload {
    binding: usize,
    table: TableId,
    rows: Range<usize>,
    buffer: wgpu::Buffer,
    /// The row at the start of the buffer.
    first: usize,
}

impl Resident {
    /// Whether kernels keep a field of the layer on this device.
    pub fn can_draw(layer: &Layer, world: &World, gpu: &Gpu) -> bool {
        let engine = world.get_resource::<Kernels>().and_then(Kernels::engine);
        engine.is_some_and(|mut engine| engine.recorder().gpu.device == gpu.device)
            && layer.sources().any(|source| source.on_device(world).is_some())
    }

    pub fn new(layer: &Layer, gpu: &Gpu) -> Self {
        let limits = gpu.device.limits();
        let blocks = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) / WIDEST / BLOCK_ROWS as u64;
        Self {
            streams: layer.bindings.iter().map(Stream::new).collect(),
            history: RowHistory::default(),
            picker: Picker::default(),
            batches: Vec::new(),
            batch_rows: blocks.clamp(1, 1 << 20) as usize * BLOCK_ROWS,
            ticked: Version::default(),
            drawn: Version::default(),
            scratch: Forks::default(),
        }
    }

    /// What to draw, from the bottom up.
    pub fn batches(&self) -> &[Batch] {
        &self.batches
    }

    /// Copies the fields whose previous values are bound.
    pub fn before_tick(&mut self, layer: &mut Layer, world: &World, tables: &[TableId], version: Version) {
        self.find_fields(layer, world);
        for (binding, _) in layer.bindings.iter_mut().zip(&self.streams).filter(|(_, stream)| stream.field.is_none()) {
            tables.iter().for_each(|&table| binding.source.before_tick(world, table, version));
        }
        with_engine(world, |engine| {
            tables.iter().try_for_each(|&table| self.copy_past(layer, world, table, version, engine))
        });
        self.streams.iter_mut().for_each(|stream| stream.past.sweep());
        self.ticked = version;
    }

    /// Returns whether the minimap's picture may differ from the last frame's, or `None` if kernels have left the GPU.
    pub fn prepare(
        &mut self,
        layer: &mut Layer,
        world: &World,
        tables: &[TableId],
        context: &mut PrepareContext<'_>,
    ) -> Option<bool> {
        self.find_fields(layer, world);
        let count = |batches: &[Batch]| batches.iter().map(|batch| batch.instances.len()).sum::<usize>();
        let (old_count, mut uploads) = (count(&std::mem::take(&mut self.batches)), Vec::new());
        with_engine(world, |engine| {
            tables.iter().try_for_each(|&table| self.add_batches(layer, world, table, engine, &mut uploads))?;
            engine.submit();
            Ok(())
        })?;
        self.streams.iter_mut().for_each(|stream| stream.own.sweep());

        // Reading a column may take the engine, which is why this comes afterwards.
        let mut copier = RowCopier::new(world, &mut self.scratch);
        for Upload { binding, table, rows, buffer, first } in uploads {
            let binding = &layer.bindings[binding];
            context.uploader.stage(&buffer, rows.start - first..rows.end - first, binding.width(), |piece, staging| {
                copier.add(StagedRows { binding, table, rows: first + piece.start..first + piece.end, staging });
            });
        }
        copier.finish();

        let since = std::mem::replace(&mut self.drawn, context.version);
        let has_changed = |binding: &FieldBinding| {
            (binding.source.reads_previous_tick() && self.ticked > since)
                || tables.iter().any(|&table| !changes(binding, world, table, since).is_empty())
        };
        Some(layer.views.has_minimap() && (count(&self.batches) != old_count || layer.bindings.iter().any(has_changed)))
    }

    /// A field comes to the GPU with the first kernel that uses its component, and stays.
    fn find_fields(&mut self, layer: &mut Layer, world: &World) {
        for (binding, stream) in layer.bindings.iter_mut().zip(&mut self.streams) {
            if stream.field.is_none()
                && let field @ Some(_) = binding.source.on_device(world)
            {
                // Without its copy on the CPU, a previous value has the changes of the present one.
                binding.source = binding.source.duplicate();
                *stream = Stream { field, ..Stream::new(binding) };
            }
        }
    }

    fn copy_past(
        &mut self,
        layer: &Layer,
        world: &World,
        table: TableId,
        version: Version,
        engine: &mut Engine,
    ) -> Result<(), Unavailable> {
        let since = self.history.record(world, table, version);
        let (parts, recorder) = (self.mirror(world, table, engine)?, engine.recorder());
        for (binding, Stream { field, past, .. }) in layer.bindings.iter().zip(&mut self.streams) {
            let Some(field) = field.as_ref().filter(|_| binding.source.reads_previous_tick()) else { continue };
            let changed = changes(binding, world, table, since);
            for (chunk, rows) in &parts {
                let (copy, is_kept) = past.fit(recorder, table, rows)?;
                if !is_kept || within(&changed, rows).next().is_some() {
                    self.picker.copy_all(recorder, &Source::in_chunk(chunk, field, rows), &copy)?;
                }
            }
        }
        Ok(())
    }

    fn add_batches(
        &mut self,
        layer: &Layer,
        world: &World,
        table: TableId,
        engine: &mut Engine,
        uploads: &mut Vec<Upload>,
    ) -> Result<(), Unavailable> {
        let (parts, recorder) = (self.mirror(world, table, engine)?, engine.recorder());
        let empty = |(_, rows): &Part| Batch { streams: Vec::new(), instances: 0..rows.len() as u32 };
        let mut batches = Vec::from_iter(parts.iter().map(empty));

        for (index, (binding, Stream { field, own, past })) in layer.bindings.iter().zip(&mut self.streams).enumerate()
        {
            let changed = LazyCell::new(|| changes(binding, world, table, self.drawn));
            for ((chunk, rows), batch) in parts.iter().zip(&mut batches) {
                let source = field.as_ref().map(|field| Source::in_chunk(chunk, field, rows));
                let past =
                    (!past.is_empty()).then_some(Past { world, history: &self.history, copies: past, table, rows });
                if let Some(stream) = past.as_ref().map_or_else(|| source.as_ref()?.as_stream(), Past::as_stream) {
                    batch.streams.push(stream);
                    continue;
                }

                let (stream, is_kept) = own.fit(recorder, table, rows)?;
                let mut stale = within(if is_kept { &changed } else { std::slice::from_ref(rows) }, rows);
                match (&source, &past) {
                    (Some(source), Some(past)) if self.ticked > self.drawn || stale.next().is_some() => {
                        past.reorder(recorder, &mut self.picker, source, &stream)?;
                    }
                    (Some(source), None) if stale.next().is_some() => {
                        self.picker.copy_all(recorder, source, &stream)?
                    }
                    (Some(_), _) => {}
                    (None, _) => uploads.extend(stale.map(|stale| Upload {
                        binding: index,
                        table,
                        rows: stale,
                        buffer: stream.buffer.clone(),
                        first: rows.start,
                    })),
                }
                batch.streams.push(stream);
            }
        }
        self.batches.append(&mut batches);
        Ok(())
    }

    /// Brings the GPU's lanes of a table up to date, and cuts its rows into batches.
    fn mirror(&self, world: &World, table: TableId, engine: &mut Engine) -> Result<Vec<Part>, Unavailable> {
        let mut parts = Vec::new();
        if !world.tables()[table].is_empty() {
            let lanes = Vec::from_iter(self.streams.iter().filter_map(|stream| Some(stream.field.as_ref()?.lane)));
            engine.mirror(&world.device_access(), table, &lanes)?;
            for chunk in engine.chunks(table) {
                parts.extend(pieces(chunk.rows.clone(), self.batch_rows).map(|rows| (chunk.clone(), rows)));
            }
        }
        Ok(parts)
    }
}

impl Stream {
    fn new(binding: &FieldBinding) -> Self {
        Self { field: None, own: Copies::new(binding.width()), past: Copies::new(binding.width()) }
    }
}

/// The rows of a batch, and the chunk that they are in.
type Part = (Chunk, Range<usize>);

/// If `work` fails, kernels go back to the CPU, and so does the layer.
fn with_engine(world: &World, work: impl FnOnce(&mut Engine) -> Result<(), Unavailable>) -> Option<()> {
    let mut engine = world.get_resource::<Kernels>()?.engine()?;
    work(&mut engine).map_err(|cause| engine.give_up(&cause)).ok()
}

fn changes(binding: &FieldBinding, world: &World, table: TableId, since: Version) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    binding.source.changes(world, table, since, &mut |run| runs.push(run));
    runs
}

/// The parts of `runs` that lie in `rows`.
fn within(runs: &[Range<usize>], rows: &Range<usize>) -> impl Iterator<Item = Range<usize>> {
    runs.iter().map(|run| run.start.max(rows.start)..run.end.min(rows.end)).filter(|run| !run.is_empty())
}
