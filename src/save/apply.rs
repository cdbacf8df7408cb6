//! Puts what has been read into a world. The file has been checked by then, so nothing here returns an error.

use super::contents::{Contents, ResourceKey};
use super::hooks::Arrival;
use super::states::LoadedState;
use super::{SavedGame, SavedTypes, read};
use crate::app::App;
use crate::file::FileError;
use crate::storage::{ComponentId, Entity, FirstPanic};
use crate::world::{ReservedIds, World};

/// How many times the old entities are despawned, since their hooks may spawn new ones.
const CLEARING_ROUNDS: usize = 16;

/// An older file leaves each resource the scope that the app has given it.
const FIRST_VERSION_WITH_SCOPES: u64 = 2;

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
        let load = Load::begin(game, self.world_mut(), 0)?;
        load.states().for_each(|state| state.leave(self));
        load.insert_resources(self.world_mut());
        self.world_mut().hide_events_from_fixed_readers();
        load.states().for_each(|state| state.enter(self));
        load.replace(self.world_mut());
        Ok(())
    }
}

impl World {
    /// Replaces the simulation's entities, the fixed clock and the saved resources and states.
    ///
    /// Entities get new ids, and references to them follow. Hooks run as for any despawn and spawn, but what they do
    /// to saved values is undone. No state's stage runs: [`App::load`] does that.
    ///
    /// The fixed stages get none of the events and removals that were pending or that the load causes, except for
    /// transient events. Per-frame stages get them all.
    ///
    /// # Errors
    /// If the save is cut short, damaged, over a limit or of a newer version, names a type that is not
    /// [registered](crate::SavedTypes), or has a value that does not fit its type. The world is then unchanged.
    ///
    /// # Panics
    /// If a `Deserialize`, a hook or a destructor does, or a hook's command replaces the world.
    pub fn load(&mut self, game: &SavedGame) -> Result<(), FileError> {
        Load::begin(game, self, 0).map(|load| load.replace(self))
    }

    /// Spawns the entities of a save beside those that are there, and returns them in the order of their numbers.
    ///
    /// References among them point at the new entities. Resources, states and the clock stay as they are. Hooks run,
    /// and only what they do to the new entities' saved components is undone.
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
        let mut load = Load::begin(game, self, self.simulation_len())?;
        load.spawn(self);
        Ok(load.contents.entities)
    }
}

/// A saved game that has been read and checked, and whose ids have been reserved in a world.
struct Load<'a> {
    game: &'a SavedGame,
    contents: Contents,
    ids: ReservedIds,
    types: SavedTypes,
}

impl<'a> Load<'a> {
    /// Reads all of it, and only if that succeeds reserves the ids that its values hold.
    fn begin(game: &'a SavedGame, world: &mut World, staying: usize) -> Result<Self, FileError> {
        let contents =
            read::contents(game.as_bytes(), world, staying).map_err(|error| game.file.blame(error.abridged()))?;
        let ids = world.reserve_ids(&contents.entities);
        Ok(Self { game, contents, ids, types: SavedTypes::of(world).into_owned() })
    }

    fn states(&self) -> impl Iterator<Item = &dyn LoadedState> {
        self.contents.states.iter().flatten().map(|state| &**state)
    }

    fn replace(mut self, world: &mut World) {
        let mut panics = FirstPanic::default();
        for _ in 0..CLEARING_ROUNDS {
            let old = Vec::from_iter(world.simulation_tables().flat_map(|table| table.entities()).copied());
            panics.catch(|| _ = world.despawn_batch(old));
        }
        // So that not even a hook sees the order of the abandoned game's tables.
        world.order_tables(&[]);
        // Resources go in before the spawn, so that hooks find them. They go in again after it, to undo what the hooks
        // change: the saved values include those changes already.
        panics.catch(|| self.insert_resources(world));
        panics.catch(|| self.spawn(world));
        panics.catch(|| self.insert_resources(world));
        panics.catch(|| self.remove_and_scope_resources(world));
        panics.catch(|| {
            self.ids.assert_world(world);
            world.order_tables(&self.contents.entities);
        });
        // Last, because the events that the load itself has caused are no more gameplay than the abandoned game's.
        world.hide_events_from_fixed_readers();
        panics.resume();
    }

    fn insert_resources(&self, world: &mut World) {
        self.contents.resources.iter().flatten().for_each(|resource| resource.insert_into(world));
        self.states().for_each(|state| state.insert_into(world));
        self.contents.tick.into_iter().for_each(|tick| world.force_tick(tick));
    }

    fn remove_and_scope_resources(&self, world: &mut World) {
        let Contents { version, resources, absent, .. } = &self.contents;
        let mut mentioned = Vec::new();
        for ((entry, value), &is_absent) in self.types.resources.entries.iter().zip(resources).zip(absent) {
            let Some(register) = entry.methods.removable.filter(|_| is_absent || value.is_some()) else { continue };
            let id = register(world);
            if is_absent {
                world.remove_resource_by_id(id);
            }
            mentioned.push(ResourceKey { name: entry.name, type_id: entry.type_id, id });
        }
        if *version >= FIRST_VERSION_WITH_SCOPES {
            self.states().for_each(|state| state.scope(world, &mentioned));
        }
    }

    fn spawn(&mut self, world: &mut World) {
        let Self { game, contents, ids, types } = self;
        let components =
            Vec::from_iter(types.components.entries.iter().map(|kind| world.register_component_type(kind.methods.ty)));
        let mut arrival = Arrival::record_values(world, types, contents);
        let mut panics = FirstPanic::default();
        panics.catch(|| {
            world.holding_reactions(|world| {
                // All start empty, so that a relation can point at one that has not been filled yet.
                world.spawn_reserved(ids);
                contents.put_edges(world);
                let filled = contents.fill(world, &components);
                contents.order_groups(world);
                arrival.iter_mut().for_each(|arrival| arrival.record_structure(world, contents));
                filled.resume();
            });
        });
        panics.catch(|| {
            ids.assert_world(world);
            if let Some(arrival) = &mut arrival {
                arrival.remove_additions(world, contents, &components);
                ids.assert_world(world);
                world.without_hooks(|world| arrival.undo_changes(world, game, contents));
                contents.put_edges(world);
            }
            world.order_rows(&contents.entities);
        });
        panics.resume();
    }
}

impl Contents {
    /// Moves the components to their entities. `components` has the id of each column.
    fn fill(&mut self, world: &mut World, components: &[ComponentId]) -> FirstPanic {
        let mut panics = FirstPanic::default();
        for cells in self.cells.chunk_by(|a, b| a.entity == b.entity) {
            let entity = cells[0].entity;
            let from_here = &self.without[self.without.partition_point(|&(other, _)| other < entity)..];
            let lost = from_here.iter().take_while(|&&(other, _)| other == entity).map(|&(_, column)| column);
            // One that has been given back by hand stays.
            let lost = lost.filter(|&column| cells.iter().all(|cell| cell.column != column));
            panics.catch(|| {
                world.fill(self.entities[entity as usize], |staged| {
                    cells.iter().for_each(|cell| self.columns[cell.column as usize].move_into(cell.row, staged));
                    staged.add_required();
                    lost.for_each(|column| staged.discard(components[column as usize]));
                });
            });
        }
        panics
    }
}
