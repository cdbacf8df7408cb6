//! Instances that lie on the GPU as they do in the tables: a stream for each field.

use std::ops::Range;

use super::layer::Layer;
use super::placement::Placement;
use super::staging::{RowCopier, StagedRows};
use crate::render::layers::kind::PrepareContext;
use crate::render::layers::streams::Streams;
use crate::storage::{TableId, Version};
use crate::tasks::Forks;
use crate::world::World;

#[derive(Default)]
pub struct Mirrored {
    placement: Placement,
    uploaded: Version,
    scratch: Forks<Vec<u8>>,
}

impl Mirrored {
    /// Brings up to date a stream for each binding, and a last one that flags the gaps between the
    /// tables. Returns the instances to draw.
    pub fn upload(
        &mut self,
        layer: &Layer,
        world: &World,
        tables: &[TableId],
        streams: &mut Streams,
        context: &mut PrepareContext<'_>,
    ) -> Range<usize> {
        // A restore can take tables away, or reorder them.
        let kept =
            self.placement.regions.iter().zip(tables).take_while(|(region, table)| region.table == **table).count();
        self.placement.regions.truncate(kept);
        tables[kept..].iter().for_each(|&table| self.placement.add(table));
        self.placement.fit(|table| world.tables()[table].len());
        if streams.fit(self.placement.end(), &layer.name, context.gpu) {
            self.placement.forget_uploads();
        }

        let mut copier = RowCopier::new(world, &mut self.scratch);
        for region in &mut self.placement.regions {
            let (start, len) = (region.start, world.tables()[region.table].len());
            // Only the flags that differ are touched.
            let (since, rows_flagged, gaps_flagged_from) = match region.uploaded_len.replace(len) {
                Some(old_len) => (self.uploaded, old_len, old_len),
                None => (Version::default(), 0, region.size),
            };
            streams.fill(layer.bindings.len(), start + rows_flagged..start + len, 0, &mut context.uploader);
            streams.fill(layer.bindings.len(), start + len..start + gaps_flagged_from, 1, &mut context.uploader);

            for (stream, binding) in layer.bindings.iter().enumerate() {
                binding.source.changes(world, region.table, since, &mut |run| {
                    let mut next_row = run.start;
                    streams.stage(stream, start + run.start..start + run.end, &mut context.uploader, |len, staging| {
                        copier.add(StagedRows {
                            binding,
                            table: region.table,
                            rows: next_row..next_row + len,
                            staging,
                        });
                        next_row += len;
                    });
                });
            }
        }
        copier.finish();
        self.uploaded = context.version;
        self.placement.drawn()
    }
}
