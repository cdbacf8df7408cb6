//! Instances that lie on the GPU as they do in the tables: a stream for each field.

use std::ops::Range;

use super::Layer;
use super::fill::{Fill, Filler};
use super::kind::Preparation;
use super::placement::Placement;
use super::streams::Streams;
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
        frame: &mut Preparation<'_>,
    ) -> Range<usize> {
        // A restore can take tables away, or reorder them.
        let kept = self.placement.rooms.iter().zip(tables).take_while(|(room, table)| room.table == **table).count();
        self.placement.rooms.truncate(kept);
        tables[kept..].iter().for_each(|&table| self.placement.add(table));
        self.placement.fit(|table| world.tables()[table].len());
        if streams.fit(self.placement.end(), &layer.name, frame.gpu) {
            self.placement.forget_uploads();
        }

        let mut filler = Filler::new(world, &mut self.scratch);
        for room in &mut self.placement.rooms {
            let (start, len) = (room.start, world.tables()[room.table].len());
            // Only the flags that differ are touched.
            let (since, rows_flagged, gaps_flagged_from) = match room.uploaded_len.replace(len) {
                Some(old_len) => (self.uploaded, old_len, old_len),
                None => (Version::default(), 0, room.size),
            };
            streams.fill(layer.bindings.len(), start + rows_flagged..start + len, 0, &mut frame.uploader);
            streams.fill(layer.bindings.len(), start + len..start + gaps_flagged_from, 1, &mut frame.uploader);

            for (stream, binding) in layer.bindings.iter().enumerate() {
                binding.source.changes(world, room.table, since, &mut |run| {
                    let mut next_row = run.start;
                    streams.stage(stream, start + run.start..start + run.end, &mut frame.uploader, |len, staging| {
                        filler.add(Fill { binding, table: room.table, rows: next_row..next_row + len, staging });
                        next_row += len;
                    });
                });
            }
        }
        filler.finish();
        self.uploaded = frame.version;
        self.placement.drawn()
    }
}
