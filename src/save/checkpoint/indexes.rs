//! Relations and keys. The components say who is in each group, so only the order within the groups is written.

use super::stream::{Input, Output};
use super::tables::Targets;
use super::types::CheckpointTypes;
use super::{Result, ids};
use crate::storage::{ComponentId, Entity, HashMap};
use crate::world::{IndexHooks, World, WorldSnapshot};

/// Every entity that has one indexed component, each after those that come before it in its group.
pub struct Members(IndexHooks, Vec<Entity>);

impl Members {
    pub fn link(&self, world: &mut World) {
        self.1.iter().for_each(|&member| self.0.move_last(world, member));
    }
}

pub fn write(world: &World, types: &CheckpointTypes, output: &mut Output) -> Result {
    let indexed = types.components.entries.iter().filter_map(|entry| {
        let (index, component) = (entry.methods.index?, world.components().find(entry.methods.ty)?);
        let members = Vec::from_iter(world.simulation_tables().flat_map(|table| table.entities_with(component)));
        (!members.is_empty()).then_some((entry.name, index, members))
    });
    output.list(indexed, |output, (name, index, members)| {
        output.string(name);
        ids::write(&Vec::from_iter(index.groups(world, members.iter().copied()).flatten()), output);
        Ok(())
    })
}

/// Refuses what would leave an index at odds with the components.
pub fn read(
    world: &World,
    snapshot: &WorldSnapshot,
    relations: &HashMap<ComponentId, Targets>,
    types: &CheckpointTypes,
    input: &mut Input<'_, '_>,
) -> Result<Vec<Members>> {
    let mut listed: HashMap<_, _> =
        input.list("indexes", |input| Ok((input.string()?, ids::read(input)?)))?.into_iter().collect();
    let mut indexes = Vec::new();
    for entry in &types.components.entries {
        let Some((index, component)) = entry.methods.index.zip(world.components().find(entry.methods.ty)) else {
            continue;
        };
        let members = listed.remove(entry.name).unwrap_or_default();
        let distinct: HashMap<_, _> = members.iter().map(|&member| (member, ())).collect();
        let are_all_there = [members.len(), distinct.len()] == [snapshot.count_with(component); 2];
        if !are_all_there || !members.iter().all(|&member| snapshot.has(member, Some(component))) {
            return Err(format!("the index of `{}` does not list the entities that have it", entry.name).into());
        }
        if let Some(targets) = relations.get(&component) {
            check_targets(entry.name, &members, targets, snapshot)?;
        }
        indexes.push(Members(index, members));
    }
    listed.into_keys().min().map_or(Ok(indexes), |name| Err(format!("`{name}` is neither a relation nor a key").into()))
}

fn check_targets(name: &str, sources: &[Entity], targets: &Targets, snapshot: &WorldSnapshot) -> Result {
    if let Some(source) = sources.iter().find(|source| !snapshot.has(targets[source].0, None)) {
        return Err(format!("`{name}` of entity {source} points at one that is not alive").into());
    }
    let cascading = sources.iter().filter(|source| targets[source].1);
    match crate::save::contents::find_cycle(cascading.map(|source| (*source, targets[source].0)).collect()) {
        Some(entity) => Err(format!("`{name}` makes entity {entity} its own ancestor").into()),
        None => Ok(()),
    }
}
