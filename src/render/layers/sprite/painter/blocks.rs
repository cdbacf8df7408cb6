//! A chunk for each block of rows that have a [`Sprite`].

use std::mem::{replace, take};
use std::ops::Range;

use super::chunk::Chunk;
use super::poses::Poses;
use super::share;
use super::sheets::Sheets;
use crate::app::Time;
use crate::field;
use crate::query::Selection;
use crate::render::fields::FieldSource;
use crate::render::layers::sprite::Sprite;
use crate::storage::{BLOCK_ROWS, HashMap, TableId, Version};
use crate::values::Rect;
use crate::world::World;

pub struct Blocks {
    selection: Selection,
    present: Poses,
    /// With the snap distance, if the layer interpolates.
    previous: Option<(Poses, f32)>,
    tables: HashMap<TableId, TableBlocks>,
    /// It covers every write that has been looked at.
    seen: Version,
}

#[derive(Default)]
struct TableBlocks {
    blocks: Vec<Block>,
    is_selected: bool,
}

#[derive(Default)]
struct Block {
    chunk: Chunk,
    /// Its rows that pass the layer's filter.
    runs: Vec<Range<usize>>,
    /// Whether one is between two poses, so that its quad depends on the time.
    is_moving: bool,
}

impl Blocks {
    pub fn new(selection: Selection, snap_distance: Option<f32>) -> Self {
        let previous = snap_distance.map(|distance| (Poses::previous(), distance));
        Self { selection, present: Poses::present(), previous, tables: HashMap::default(), seen: Version::default() }
    }

    pub fn chunks(&self) -> impl Iterator<Item = &Chunk> {
        self.tables.values().flat_map(|table| &table.blocks).map(|block| &block.chunk)
    }

    pub fn chunks_mut(&mut self) -> impl Iterator<Item = &mut Chunk> {
        self.tables.values_mut().flat_map(|table| &mut table.blocks).map(|block| &mut block.chunk)
    }

    pub fn before_tick(&mut self, world: &mut World) {
        let Some((previous, _)) = &mut self.previous else { return };
        let version = world.close_version();
        for &table in self.selection.tables(world).iter().filter(|&&table| self.present.are_in(world, table)) {
            previous.before_tick(world, table, version);
        }
    }

    /// Follows the tables, and marks the chunks that have become stale up to `version`.
    pub fn find_changes(&mut self, world: &World, version: Version) {
        let (since, mut runs) = (replace(&mut self.seen, version), Vec::new());
        for id in self.selection.tables(world).to_vec().into_iter().filter(|&id| self.present.are_in(world, id)) {
            let TableBlocks { blocks, is_selected } = self.tables.entry(id).or_default();
            *is_selected = true;
            blocks.resize_with(world.tables()[id].len().div_ceil(BLOCK_ROWS), Block::default);

            runs.clear();
            self.selection.for_each_run(world, id, |run| runs.extend(cut_at_blocks(run)));
            let mut rest = &runs[..];
            for (index, block) in blocks.iter_mut().enumerate() {
                let own;
                (own, rest) = rest.split_at(rest.partition_point(|run| run.start / BLOCK_ROWS == index));
                block.chunk.is_stale |= block.is_moving || block.runs != own;
                own.clone_into(&mut block.runs);
            }

            let mark = &mut |rows: Range<usize>| {
                let changed = &mut blocks[rows.start / BLOCK_ROWS..rows.end.div_ceil(BLOCK_ROWS)];
                changed.iter_mut().for_each(|block| block.chunk.is_stale = true);
            };
            // A sprite is not split, so any field changes with the whole.
            field!(Sprite, frame).changes(world, id, since, mark);
            self.present.changes(world, id, since, mark);
            self.previous.iter().for_each(|(previous, _)| previous.changes(world, id, since, mark));
        }
        self.tables.retain(|_, table| take(&mut table.is_selected));
    }

    pub fn refresh(&mut self, world: &World, sheets: &Sheets, area: Rect) {
        let left = 1.0 - world.resource::<Time>().overstep();
        let stale_rows = self.chunks().filter(|chunk| chunk.is_stale).count() * BLOCK_ROWS;
        let blocks = self.tables.iter_mut().flat_map(|(&id, table)| table.blocks.iter_mut().map(move |it| (id, it)));
        share(world, stale_rows, blocks.filter(|(_, block)| block.chunk.is_stale), |(id, block)| {
            let Block { chunk, runs, is_moving } = block;
            let span = runs.first().zip(runs.last()).map_or(0..0, |(first, last)| first.start..last.end);
            let sprites =
                field!(Sprite, frame).in_table(world, id).expect("the table was selected for it").components();
            let entities = world.tables()[id].entities();
            let [scratch, more_scratch] = &mut <[_; 2]>::default();
            let present = self.present.read(world, id, span.clone(), scratch);
            let previous =
                self.previous.as_ref().map(|(poses, snap)| (poses.read(world, id, span, more_scratch), snap));

            *is_moving = false;
            let place = |row: usize| {
                let mut pose = present.get(row);
                if let Some((previous, snap_distance)) = &previous
                    && let before = previous.get(row)
                    && before != pose
                    && before.translation.distance(pose.translation) <= **snap_distance
                {
                    (pose, *is_moving) = (pose.on_the_way_from(before, left), true);
                }
                (entities[row], &sprites[row], pose)
            };
            chunk.refill(runs.iter().cloned().flatten().map(place), sheets, area);
        });
    }
}

fn cut_at_blocks(rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let blocks = rows.start / BLOCK_ROWS..rows.end.div_ceil(BLOCK_ROWS);
    blocks.map(move |block| rows.start.max(block * BLOCK_ROWS)..rows.end.min((block + 1) * BLOCK_ROWS))
}
