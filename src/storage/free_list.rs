//! The ids that are next to be handed out.

use std::iter::Rev;
use std::ops::Deref;
use std::vec::Drain;

use super::{BLOCK_ROWS, Entity, Transfer, Version, runs_of_blocks};

/// A stack that knows which of its blocks have changed, so that snapshots of a world that has shrunk stay cheap.
#[derive(Default)]
pub(super) struct FreeList {
    ids: Vec<Entity>,
    /// The shortest that it has been since the last transfer. Whatever is above may be new.
    floor: usize,
    /// For each block, the version of the first transfer that saw it as it is, or [`UNSTAMPED`].
    versions: Vec<Version>,
}

const UNSTAMPED: Version = Version(u64::MAX);

impl FreeList {
    #[inline]
    pub fn push(&mut self, id: Entity) {
        self.ids.push(id);
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Entity> {
        let id = self.ids.pop()?;
        self.floor = self.floor.min(self.ids.len());
        Some(id)
    }

    #[inline]
    pub fn pop_up_to(&mut self, count: usize) -> Rev<Drain<'_, Entity>> {
        let left = self.ids.len().saturating_sub(count);
        self.floor = self.floor.min(left);
        self.ids.drain(left..).rev()
    }

    #[inline]
    pub fn swap_remove(&mut self, position: usize) {
        self.ids.swap_remove(position);
        self.floor = self.floor.min(self.ids.len());
        if let Some(version) = self.versions.get_mut(position / BLOCK_ROWS) {
            *version = UNSTAMPED;
        }
    }

    /// For any other change. All of it then counts as new.
    pub fn edit(&mut self) -> &mut Vec<Entity> {
        self.floor = 0;
        &mut self.ids
    }

    pub fn save(&mut self, saved: &mut Vec<Entity>, transfer: Transfer) {
        self.stamp_blocks(self.ids.len(), transfer.now.version);
        // As much room as this has, so that the copy grows only when this does.
        saved.reserve_exact(self.ids.capacity().saturating_sub(saved.len()));
        copy_blocks(&self.ids, saved, |block| self.versions[block] > transfer.synced.version);
    }

    pub fn restore(&mut self, saved: &[Entity], transfer: Transfer) {
        self.stamp_blocks(saved.len(), transfer.now.version);
        copy_blocks(saved, &mut self.ids, |block| self.versions[block] > transfer.synced.version);
        let copied = self.versions.iter_mut().filter(|version| **version > transfer.synced.version);
        copied.for_each(|version| *version = transfer.now.version);
    }

    /// Gives every block a version, for a transfer that will leave `len` ids here.
    fn stamp_blocks(&mut self, len: usize, now: Version) {
        self.versions.truncate(self.floor.min(len) / BLOCK_ROWS);
        self.versions.iter_mut().for_each(|version| *version = now.min(*version));
        self.versions.resize(len.div_ceil(BLOCK_ROWS), now);
        self.floor = len;
    }
}

impl Deref for FreeList {
    type Target = [Entity];

    #[inline]
    fn deref(&self) -> &[Entity] {
        &self.ids
    }
}

/// Makes `target` equal to `source`, given which of the blocks that both reach into may differ.
fn copy_blocks(source: &[Entity], target: &mut Vec<Entity>, differs: impl Fn(usize) -> bool) {
    target.truncate(source.len());
    for run in runs_of_blocks(target.len(), |position| differs(position / BLOCK_ROWS)) {
        target[run.clone()].copy_from_slice(&source[run]);
    }
    target.extend_from_slice(&source[target.len()..]);
}
