//! Finds the commands of a queue that can share one move.

use super::operations::Merging;
use super::queue::Command;
use crate::storage::{Entity, LocalMap, clear_sparse};

/// Memory that is kept between flushes.
#[derive(Default)]
pub struct Linker {
    /// How many commands name an entity of each bucket. Most are named once, and never reach the map.
    counts: Vec<u8>,
    last_edits: LocalMap<Entity, usize>,
}

impl Linker {
    /// Chains each edit to the one before it on the same entity, unless a barrier stands between.
    pub(super) fn link(&mut self, commands: &mut [Command]) {
        let may_join =
            |pair: &[Command]| pair[0].merging.entity().is_some() && matches!(pair[1].merging, Merging::Edit(_));
        if !commands.windows(2).any(may_join) || !self.count(commands) {
            return;
        }
        let mut after_barrier = 0;
        for position in 0..commands.len() {
            match commands[position].merging {
                Merging::Barrier | Merging::Despawn(_) => after_barrier = position + 1,
                Merging::Spawn(entity) | Merging::Edit(entity) if *count_of(&mut self.counts, entity) == 1 => {}
                Merging::Spawn(entity) => _ = self.last_edits.insert(entity, position),
                Merging::Edit(entity) => {
                    let last = self.last_edits.insert(entity, position);
                    if let Some(last) = last.filter(|&last| last >= after_barrier) {
                        commands[last].next = position;
                    }
                }
            }
        }
        clear_sparse(&mut self.last_edits, commands.iter().filter_map(|command| command.merging.entity()));
    }

    /// Returns whether any entity may be named twice.
    fn count(&mut self, commands: &[Command]) -> bool {
        self.counts.clear();
        self.counts.resize((4 * commands.len()).next_power_of_two(), 0);
        // How many reach the map depends on the ids, and a steady frame must not allocate.
        self.last_edits.reserve(commands.len());
        let (counts, mut repeats) = (&mut self.counts[..], false);
        for command in commands {
            if let Some(entity) = command.merging.entity() {
                let count = count_of(counts, entity);
                repeats |= *count > 0;
                *count = count.saturating_add(1);
            }
        }
        repeats
    }
}

#[inline]
fn count_of(counts: &mut [u8], entity: Entity) -> &mut u8 {
    &mut counts[entity.slot() as usize & (counts.len() - 1)]
}
