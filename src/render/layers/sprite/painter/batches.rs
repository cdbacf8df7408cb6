//! A chunk for each [`SpriteBatch`].

use std::mem::take;

use glam::Vec2;

use super::chunk::Chunk;
use super::poses::{Pose, Poses};
use super::share;
use super::sheets::Sheets;
use crate::query::Selection;
use crate::render::layers::sprite::SpriteBatch;
use crate::storage::{Entity, HashMap};
use crate::values::Rect;
use crate::world::{FieldRef, World};

/// Bounds that were moved further than this would be rounded too much to cull by.
const LONGEST_SHIFT: f32 = 1e6;

pub struct Batches {
    selection: Selection,
    poses: Poses,
    entries: HashMap<Entity, BatchEntry>,
}

/// A chunk, and what it is made from.
struct BatchEntry {
    chunk: Chunk,
    batch: SpriteBatch,
    pose: Pose,
    /// The pose that the chunk was last filled for.
    filled_at: Pose,
    is_selected: bool,
}

impl Batches {
    pub fn new(selection: Selection) -> Self {
        Self { selection, poses: Poses::present(), entries: HashMap::default() }
    }

    pub fn chunks(&self) -> impl Iterator<Item = &Chunk> {
        self.entries.values().map(|entry| &entry.chunk)
    }

    pub fn chunks_mut(&mut self) -> impl Iterator<Item = &mut Chunk> {
        self.entries.values_mut().map(|entry| &mut entry.chunk)
    }

    /// Follows the entities, and marks the chunks that have become stale.
    pub fn find_changes(&mut self, world: &World, area: Rect) {
        for id in self.selection.tables(world).to_vec().into_iter().filter(|&id| self.poses.are_in(world, id)) {
            let column = FieldRef::<SpriteBatch, ()>::new(0, |_| ()).in_table(world, id);
            let batches = column.expect("the table was selected for it").components();
            let (entities, scratch) = (world.tables()[id].entities(), &mut Default::default());
            let poses = self.poses.read(world, id, 0..entities.len(), scratch);
            self.selection.for_each_run(world, id, |rows| {
                for row in rows {
                    let (batch, pose) = (&batches[row], poses.get(row));
                    let new = || BatchEntry {
                        chunk: Chunk::default(),
                        batch: batch.clone(),
                        pose,
                        filled_at: pose,
                        is_selected: true,
                    };
                    self.entries.entry(entities[row]).or_insert_with(new).follow(batch, pose, area);
                }
            });
        }
        self.entries.retain(|_, entry| take(&mut entry.is_selected));
    }

    pub fn refresh(&mut self, world: &World, sheets: &Sheets, area: Rect) {
        let stale = self.entries.values().filter(|entry| entry.chunk.is_stale);
        let sprites = stale.map(|entry| entry.batch.sprites().len()).sum();
        share(world, sprites, self.entries.iter_mut().filter(|(_, entry)| entry.chunk.is_stale), |(&entity, entry)| {
            let BatchEntry { chunk, batch, pose, filled_at, .. } = entry;
            *filled_at = *pose;
            let turn = Vec2::from_angle(pose.rotation);
            let place =
                |offset: Vec2| Pose { translation: pose.translation + turn.rotate(pose.scale * offset), ..*pose };
            chunk.refill(batch.sprites().iter().map(|(offset, sprite)| (entity, sprite, place(*offset))), sheets, area);
        });
    }
}

impl BatchEntry {
    fn follow(&mut self, batch: &SpriteBatch, pose: Pose, area: Rect) {
        (self.pose, self.is_selected) = (pose, true);
        if !self.batch.is(batch) {
            (self.batch, self.chunk.is_stale) = (batch.clone(), true);
        }
        // One that slides about out of view, as a layer with parallax does, need not be filled again.
        let shift = pose.translation - self.filled_at.translation;
        let only_slides =
            Pose { translation: pose.translation, ..self.filled_at } == pose && shift.length() < LONGEST_SHIFT;
        let stays_hidden = only_slides && !self.chunk.matters_in(Rect { min: area.min - shift, max: area.max - shift });
        self.chunk.is_stale |= self.filled_at != pose && !stays_hidden;
    }
}
