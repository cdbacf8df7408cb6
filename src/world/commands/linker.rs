//! Finds the commands of a queue that can share one move.

use super::operations::Role;
use super::queue::Command;
use crate::storage::{Entity, LocalMap, clear_sparse};

/// Memory that is kept between flushes.
#[derive(Default)]
pub struct Linker {
    /// How many commands name an entity of each bucket. Most are named once, and never reach the map.
    tallies: Vec<u8>,
    last_edits: LocalMap<Entity, usize>,
}

impl Linker {
    /// Chains each edit to the one before it on the same entity, unless a barrier stands between.
    pub(super) fn link(&mut self, commands: &mut [Command]) {
        let may_join = |pair: &[Command]| pair[0].role != Role::Barrier && matches!(pair[1].role, Role::Edit(_));
        if !commands.windows(2).any(may_join) || !self.tally(commands) {
            return;
        }
        let mut after_barrier = 0;
        for position in 0..commands.len() {
            match commands[position].role {
                Role::Barrier => after_barrier = position + 1,
                Role::Spawn(entity) | Role::Edit(entity) if *tally_of(&mut self.tallies, entity) == 1 => {}
                Role::Spawn(entity) => _ = self.last_edits.insert(entity, position),
                Role::Edit(entity) => {
                    let last = self.last_edits.insert(entity, position);
                    if let Some(last) = last.filter(|&last| last >= after_barrier) {
                        commands[last].next = position;
                    }
                }
            }
        }
        clear_sparse(&mut self.last_edits, commands.iter().filter_map(|command| command.role.entity()));
    }

    /// Returns whether any entity may be named twice.
    fn tally(&mut self, commands: &[Command]) -> bool {
        self.tallies.clear();
        self.tallies.resize((4 * commands.len()).next_power_of_two(), 0);
        // How many reach the map depends on the ids, and a steady frame must not allocate.
        self.last_edits.reserve(commands.len());
        let (tallies, mut repeats) = (&mut self.tallies[..], false);
        for command in commands {
            if let Some(entity) = command.role.entity() {
                let tally = tally_of(tallies, entity);
                repeats |= *tally > 0;
                *tally = tally.saturating_add(1);
            }
        }
        repeats
    }
}

#[inline]
fn tally_of(tallies: &mut [u8], entity: Entity) -> &mut u8 {
    &mut tallies[entity.slot() as usize & (tallies.len() - 1)]
}
