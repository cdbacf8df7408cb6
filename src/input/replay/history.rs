//! The changes of actions that led to a state of the world.
//!
//! Each snapshot has a history. They share their older changes, in chunks that are counted by reference, so a branch
//! that a rollback has abandoned is freed with the last snapshot of it.

use std::iter::successors;
use std::sync::Arc;

use crate::input::ActionState;

/// A snapshot copies at most so many changes.
const CHUNK_CHANGES: usize = 64;

#[derive(Default)]
pub struct History {
    /// The newest changes.
    open: Chunk,
    /// What each action reads now, by its number.
    latest: Vec<ActionState>,
}

#[derive(Default)]
struct Chunk {
    previous: Option<Arc<Chunk>>,
    first_tick: u64,
    changes: Vec<Change>,
}

#[derive(Clone, Copy)]
struct Change {
    /// Counted from the chunk's first.
    tick: u16,
    action: u16,
    state: [u8; 9],
}

impl History {
    /// Notes what an action reads in a tick, if that is a change. Ticks must come in order.
    pub fn set(&mut self, tick: u64, action: u16, state: ActionState) {
        self.latest.resize(self.latest.len().max(usize::from(action) + 1), ActionState::IDLE);
        if std::mem::replace(&mut self.latest[usize::from(action)], state) == state {
            return;
        }
        let open = &mut self.open;
        if open.changes.len() == CHUNK_CHANGES || tick - open.first_tick > u16::MAX.into() {
            let (previous, changes) = (open.previous.take(), open.changes.clone());
            open.previous = Some(Arc::new(Chunk { previous, first_tick: open.first_tick, changes }));
            open.first_tick = tick;
            open.changes.clear();
        }
        open.changes.push(Change { tick: (tick - open.first_tick) as u16, action, state: state.to_bytes() });
    }

    /// The tick, the action and the new state of each change, oldest first.
    pub fn changes(&self) -> impl Iterator<Item = (u64, u16, ActionState)> {
        let chunks = Vec::from_iter(successors(Some(&self.open), |chunk| chunk.previous.as_deref()));
        chunks.into_iter().rev().flat_map(|chunk| {
            chunk.changes.iter().map(|&Change { tick, action, state }| {
                (chunk.first_tick + u64::from(tick), action, ActionState::from_bytes(state))
            })
        })
    }
}

/// Not derived, so that a snapshot reuses its memory.
impl Clone for History {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.open.previous.clone_from(&source.open.previous);
        self.open.first_tick = source.open.first_tick;
        self.open.changes.clone_from(&source.open.changes);
        self.latest.clone_from(&source.latest);
    }
}

/// By a loop, because recursion through the chunks of a long run would overflow the stack.
impl Drop for Chunk {
    fn drop(&mut self) {
        let mut previous = self.previous.take();
        while let Some(mut chunk) = previous.and_then(Arc::into_inner) {
            previous = chunk.previous.take();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_keep_their_ticks_however_many_and_however_far_apart() {
        let state = |step: u64| ActionState::new([0.0; 2], step.is_multiple_of(2), true);
        let changes = (0..100_000).map(|step| (step * step, 3, state(step)));
        let mut history = History::default();
        changes.clone().for_each(|(tick, action, state)| history.set(tick, action, state));
        assert!(history.changes().eq(changes));
    }
}
