//! Resources, states, pending events and pending removals.

use std::any::{Any, TypeId};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::stream::{Input, Output};
use super::types::CheckpointTypes;
use super::{Result, tables, unnamed};
use crate::app::{App, State, States, Time};
use crate::save::SavedTypes;
use crate::storage::{Entity, Tick};
use crate::values::Random;
use crate::world::{
    Edge, EdgeData, Event, Graph, PendingEvents, Resource, ResourceAge, ResourceId, World, WorldSnapshot,
};

#[derive(Clone, Copy)]
pub struct ResourceCodec {
    register: fn(&mut World) -> ResourceId,
    write: fn(&dyn Any, &mut Output) -> Result,
    read: fn(&mut World, &mut WorldSnapshot, ResourceAge, &mut Input<'_, '_>) -> Result,
}

/// What stands for a resource in a checkpoint.
pub trait SavedAs<R>: Serialize + DeserializeOwned {
    fn of(resource: &R) -> Self;

    fn into_resource(self) -> Result<R, String>;
}

const FILED: &str = "a codec is filed under its type";

impl ResourceCodec {
    pub fn of<R: Resource + Serialize + DeserializeOwned>() -> Self {
        Self {
            register: World::register_resource::<R>,
            write: |resource, output| output.value(resource.downcast_ref::<R>().expect(FILED)),
            read: |world, snapshot, age, input| Ok(snapshot.resources.insert::<R>(world, input.value()?, age)?),
        }
    }

    /// For the simulation's edges of one type. They have no age.
    pub fn of_edges<E: Edge + Serialize + DeserializeOwned>() -> Self {
        Self {
            register: World::register_resource::<EdgeData<E>>,
            write: |graph, output| output.value(&Vec::from_iter(graph.downcast_ref::<Graph<E>>().expect(FILED).iter())),
            read: |world, snapshot, _, input| {
                let graph = Graph::<E>::of_saved(input.value()?, |entity| snapshot.has(entity, None))?;
                snapshot.graphs.insert(world, graph);
                Ok(())
            },
        }
    }

    /// For a resource of our own, whose form in a file is not part of the API.
    pub fn by_way_of<R: Resource, Saved: SavedAs<R>>() -> Self {
        Self {
            register: World::register_resource::<R>,
            write: |resource, output| output.value(&Saved::of(resource.downcast_ref().expect(FILED))),
            read: |world, snapshot, age, input| {
                Ok(snapshot.resources.insert(world, input.value::<Saved>()?.into_resource()?, age)?)
            },
        }
    }
}

#[derive(Clone, Copy)]
pub struct EventCodec {
    write: fn(&World, &mut Output) -> Result,
    read: fn(&mut World, &mut WorldSnapshot, &mut Input<'_, '_>) -> Result,
}

impl EventCodec {
    pub fn of<E: Event + Serialize + DeserializeOwned>() -> Self {
        Self {
            write: |world, output| output.value(&world.pending_events::<E>()),
            read: |world, snapshot, input| Ok(snapshot.events.insert::<E>(world, input.value()?)?),
        }
    }
}

/// Its `State` and `NextState` go as resources. This is for the resources that are scoped to it.
#[derive(Clone, Copy)]
pub struct StateCodec {
    is_in_use: fn(&World) -> bool,
    /// Returns how many resources are scoped to it.
    write: fn(&World, &CheckpointTypes, &mut Output) -> Result<usize>,
    read: ReadState,
}

type ReadState = fn(&mut World, &WorldSnapshot, &CheckpointTypes, &mut Input<'_, '_>) -> Result<Box<dyn ResumedState>>;

impl StateCodec {
    pub fn of<S: States + Serialize + DeserializeOwned>() -> Self {
        Self {
            is_in_use: |world| !S::TRANSIENT && world.get_resource::<State<S>>().is_some(),
            write: |world, types, output| {
                let scoped = world
                    .scoped_resources::<S>()
                    .filter_map(|(type_id, state)| Some((types.resources.of_type(type_id)?.name, state)));
                let scoped = Vec::from_iter(scoped.filter(|(name, _)| !types.transient_resources.contains(name)));
                output.value(&scoped).map(|()| scoped.len())
            },
            read: |world, snapshot, types, input| {
                if !snapshot.resources.contains::<State<S>>() {
                    return Err(String::from("it has no current state").into());
                }
                let scoped = input.value::<Vec<(&str, S)>>()?.into_iter().map(|(name, state)| {
                    let entry = types.resources.get(name)?;
                    Ok(((entry.methods.register)(world), entry.type_id, state))
                });
                Ok(Box::new(ScopedResources(scoped.collect::<Result<_>>()?)))
            },
        }
    }
}

/// One type of state that a checkpoint has.
pub trait ResumedState {
    /// Ends whichever state the app is in.
    fn leave(&self, app: &mut App);

    /// Runs the stage of the state that has been restored.
    fn enter(&self, app: &mut App);

    fn scope(&self, world: &mut World);
}

struct ScopedResources<S>(Vec<(ResourceId, TypeId, S)>);

impl<S: States> ResumedState for ScopedResources<S> {
    fn leave(&self, app: &mut App) {
        app.world().get_resource().map(State::<S>::get).into_iter().for_each(|old| app.leave_state(old));
    }

    fn enter(&self, app: &mut App) {
        app.enter_state(app.world().resource::<State<S>>().get());
    }

    fn scope(&self, world: &mut World) {
        world.set_scopes(&self.0);
    }
}

pub fn write(world: &World, types: &CheckpointTypes, output: &mut Output) -> Result {
    crate::save::edges::check_named(world, &SavedTypes::of(world).edges)?;
    let ageless = ResourceAge { added: Tick::NEVER, changed: Tick::NEVER, insertion: 0 };
    let edges = world.exported_edges().into_iter().map(|(name, _, graph)| (name, graph, ageless));
    output.list(world.exported_resources().into_iter().chain(edges), |output, (type_name, resource, age)| {
        let method = if type_name.starts_with("stoa::app::states::") { "state" } else { "resource" };
        let entry =
            types.resources.of_type(resource.type_id()).ok_or_else(|| unnamed(type_name, "the resource", method))?;
        output.string(entry.name);
        [age.added.0, age.changed.0, age.insertion].into_iter().for_each(|number| output.number(number));
        Ok((entry.methods.write)(resource, output).map_err(|error| format!("`{}`: {error}", entry.name))?)
    })?;
    write_states(world, types, output)?;

    output.list(world.event_queues().filter(|queue| !queue.is_empty), |output, queue| {
        let entry = types
            .events
            .of_type(queue.type_id)
            .ok_or_else(|| unnamed(queue.type_name, "the pending event", "event"))?;
        output.string(entry.name);
        Ok((entry.methods.write)(world, output).map_err(|error| format!("`{}`: {error}", entry.name))?)
    })?;
    let named = tables::named(world, types);
    output.list(world.pending_removals(), |output, (component, pending)| {
        output.string(named.get(&component).ok_or_else(|| tables::unnamed_component(world, component))?.name);
        output.value(&pending)
    })
}

fn write_states(world: &World, types: &CheckpointTypes, output: &mut Output) -> Result {
    let scoped = world.simulation_scopes().map_err(|scope| {
        format!("cannot write a checkpoint, because the clean-up that runs {scope} is a callback: use a scoped resource, or a system in `OnExit`")
    })?;
    let mut written = 0;
    output.list(types.states.entries.iter().filter(|entry| (entry.methods.is_in_use)(world)), |output, entry| {
        output.string(entry.name);
        (entry.methods.write)(world, types, output).map(|count| written += count)
    })?;
    if written < scoped.len() {
        let cause = "one of them, or the state that it is scoped to, has no name in `SavedTypes`";
        return Err(format!("cannot write a checkpoint of the scoped resources {scoped:?}: {cause}").into());
    }
    Ok(())
}

pub fn read(
    world: &mut World,
    snapshot: &mut WorldSnapshot,
    types: &CheckpointTypes,
    input: &mut Input<'_, '_>,
) -> Result<Vec<Box<dyn ResumedState>>> {
    input.list("resources", |input| {
        let entry = types.resources.get(input.string()?)?;
        let age = ResourceAge { added: input.tick()?, changed: input.tick()?, insertion: input.number()?.min(1 << 62) };
        Ok((entry.methods.read)(world, snapshot, age, input).map_err(|error| format!("`{}`: {error}", entry.name))?)
    })?;
    if !snapshot.resources.contains::<Time>() || !snapshot.resources.contains::<Random>() {
        return Err(String::from("the clocks or the seed are missing").into());
    }
    let states = input.list("states", |input| {
        let entry = types.states.get(input.string()?)?;
        Ok((entry.methods.read)(world, snapshot, types, input).map_err(|error| format!("`{}`: {error}", entry.name))?)
    })?;

    input.list("types of event", |input| {
        let entry = types.events.get(input.string()?)?;
        Ok((entry.methods.read)(world, snapshot, input).map_err(|error| format!("`{}`: {error}", entry.name))?)
    })?;
    input.list("logs of removals", |input| {
        let component = world.register_component_type(types.components.get(input.string()?)?.methods.ty);
        input.value::<PendingEvents<Entity>>().map(|pending| snapshot.events.insert_removals(world, component, pending))
    })?;
    Ok(states)
}
