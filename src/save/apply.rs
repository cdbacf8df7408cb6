//! Puts what has been read into a world. The file has been checked by then, so nothing here returns an error.

use super::contents::Contents;
use super::{SavedGame, read};
use crate::app::App;
use crate::file::FileError;
use crate::storage::{Entity, FirstPanic};
use crate::world::{ReservedIds, World};

/// How many times the old entities are despawned, since their hooks may spawn new ones.
const CLEARING_ROUNDS: usize = 16;

impl App {
    /// Replaces the simulation with a saved one, after [`Startup`](crate::Startup) if that has not run.
    ///
    /// The app leaves its states and enters the saved ones, even if they are the same, so that their stages
    /// spawn the cosmetic entities. [`OnEnter`](crate::OnEnter) sees the saved resources. Then, as in
    /// [`World::load`], the save replaces the simulation, with all that those stages did to it.
    ///
    /// While [`run`](Self::run) owns the loop, call this in [`between_frames`](Self::between_frames).
    ///
    /// # Errors
    /// As for `World::load`. No state has then been left.
    ///
    /// # Panics
    /// As [`step`](Self::step) does.
    #[track_caller]
    pub fn load(&mut self, game: &SavedGame) -> Result<(), FileError> {
        self.start_or_panic();
        let (contents, ids) = game.read_and_reserve(self.world_mut(), 0)?;
        contents.states.iter().flatten().for_each(|state| state.leave(self));
        contents.insert_resources(self.world_mut());
        contents.states.iter().flatten().for_each(|state| state.enter(self));
        contents.replace(self.world_mut(), ids);
        Ok(())
    }
}

impl World {
    /// Replaces the simulation's entities, the fixed clock and the saved resources and states.
    ///
    /// Entities get new ids, and references to them follow. Hooks run as for any despawn and spawn. No
    /// state's stage runs: [`App::load`] does that.
    ///
    /// # Errors
    /// If the save is cut short, damaged, over a limit or of a newer version, names a type that is not
    /// [registered](crate::SavedTypes), or has a value that does not fit its type. The world is then unchanged.
    ///
    /// # Panics
    /// If a `Deserialize`, a hook or a destructor does, or a hook's command replaces the world.
    pub fn load(&mut self, game: &SavedGame) -> Result<(), FileError> {
        game.read_and_reserve(self, 0).map(|(contents, ids)| contents.replace(self, ids))
    }

    /// Spawns the entities of a save beside those that are there, and returns them in the order of their numbers.
    ///
    /// References among them point at the new entities. Resources, states and the clock stay as they are.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// let mut room = World::new();
    /// room.spawn(Name::new("door"));
    /// let prefab = SavedGame::binary(&room)?;
    ///
    /// let mut level = World::new();
    /// let (first, second) = (level.merge(&prefab)?, level.merge(&prefab)?);
    /// assert_ne!(first, second);
    /// assert_eq!(level.len(), 2);
    /// # Ok::<(), stoa::FileError>(())
    /// ```
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    ///
    /// # Panics
    /// As `load` does.
    pub fn merge(&mut self, game: &SavedGame) -> Result<Vec<Entity>, FileError> {
        let (mut contents, mut ids) = game.read_and_reserve(self, self.simulation_len())?;
        contents.spawn(self, &mut ids);
        Ok(contents.entities)
    }
}

impl SavedGame {
    /// Reads all of it, and only if that succeeds reserves the ids that its values hold.
    fn read_and_reserve(&self, world: &mut World, staying: usize) -> Result<(Contents, ReservedIds), FileError> {
        let contents = read::contents(&self.bytes, world, staying).map_err(|error| match &self.path {
            Some(path) => error.abridged().in_file(path),
            None => error.abridged(),
        })?;
        let ids = world.reserve_ids(&contents.entities);
        Ok((contents, ids))
    }
}

impl Contents {
    fn replace(mut self, world: &mut World, mut ids: ReservedIds) {
        let mut panics = FirstPanic::default();
        for _ in 0..CLEARING_ROUNDS {
            let old = Vec::from_iter(world.simulation_tables().flat_map(|table| table.entities()).copied());
            panics.catch(|| _ = world.despawn_batch(old));
        }
        // Resources go in before the spawn, so that hooks find them. They go in again after it, to undo what the hooks
        // change: the saved values include those changes already.
        panics.catch(|| self.insert_resources(world));
        panics.catch(|| self.spawn(world, &mut ids));
        panics.catch(|| self.insert_resources(world));
        panics.catch(|| self.removals.iter().for_each(|remove| remove(world)));
        panics.resume();
    }

    fn insert_resources(&self, world: &mut World) {
        self.resources.iter().flatten().for_each(|resource| resource.insert_into(world));
        self.states.iter().flatten().for_each(|state| state.insert_into(world));
        self.tick.into_iter().for_each(|tick| world.force_tick(tick));
    }

    fn spawn(&mut self, world: &mut World, ids: &mut ReservedIds) {
        world.holding_reactions(|world| {
            // All start empty, so that a relation can point at one that has not been filled yet.
            world.spawn_reserved(ids);
            let mut panics = FirstPanic::default();
            for cells in self.cells.chunk_by(|a, b| a.entity == b.entity) {
                panics.catch(|| {
                    world.fill(self.entities[cells[0].entity as usize], |staged| {
                        cells.iter().for_each(|cell| self.columns[cell.column as usize].move_into(cell.row, staged));
                    });
                });
            }
            for (index, members) in self.orders.iter().flatten() {
                index.iter().for_each(|index| members.iter().for_each(|&member| index.move_last(world, member)));
            }
            panics.resume();
        });
    }
}
