//! Instances that lie on the GPU as they do in the tables: a stream for each field.

use std::ops::Range;

use super::Layer;
use super::binding::pieces;
use super::kind::Preparation;
use super::placement::Placement;
use super::streams::Streams;
use crate::storage::{BLOCK_ROWS, TableId, Version};
use crate::world::World;

/// The most rows to upload at once, which bounds the scratch memory.
const PIECE_ROWS: usize = 256 * BLOCK_ROWS;

#[derive(Default)]
pub struct Mirrored {
    placement: Placement,
    uploaded: Version,
    scratch: Vec<u8>,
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
        tables[self.placement.rooms.len()..].iter().for_each(|&table| self.placement.add(table));
        self.placement.fit(|table| world.tables[table].len());
        if streams.fit(self.placement.end(), &layer.name, frame.gpu) {
            self.placement.forget_uploads();
        }

        for room in &mut self.placement.rooms {
            let (start, len) = (room.start, world.tables[room.table].len());
            // Only the flags that differ are touched.
            let (since, rows_flagged, gaps_flagged_from) = match room.uploaded_len.replace(len) {
                Some(old_len) => (self.uploaded, old_len, old_len),
                None => (Version::default(), 0, room.size),
            };
            streams.fill(layer.bindings.len(), start + rows_flagged..start + len, 0, &mut frame.uploader);
            streams.fill(layer.bindings.len(), start + len..start + gaps_flagged_from, 1, &mut frame.uploader);

            for (stream, binding) in layer.bindings.iter().enumerate() {
                binding.source.changes(world, room.table, since, &mut |run| {
                    for rows in pieces(run, PIECE_ROWS) {
                        let first = start + rows.start;
                        let bytes = binding.source.bytes(world, room.table, rows, &mut self.scratch);
                        streams.write(stream, first, bytes, &mut frame.uploader);
                    }
                });
            }
        }
        self.uploaded = frame.version;
        self.placement.drawn()
    }
}
