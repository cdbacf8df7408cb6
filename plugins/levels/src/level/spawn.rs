//! Turns a map's objects into entities.

use stoa::{Animation, Entity, EntityBuilder, Name, World};

use super::classes::Classes;
use super::depth::depths;
use super::deserialize::Context;
use super::{ColliderCache, InLevel, Level, LevelError, LevelObject};
use crate::{MapObject, TiledMap};

pub fn spawn(level: Level, world: &mut World) -> Result<Entity, LevelError> {
    let classes = world.get_resource::<Classes>().ok_or(LevelError::NoPlugin)?.clone();
    let map = level.map.wait()?;
    // A cache that a clone has filled would not fail again.
    let level = Level { colliders: ColliderCache::default(), ..level };
    let path = level.map.path().to_owned();
    let mismatch = |reason| LevelError::Mismatch { path: path.clone(), reason };
    check_layers(&level, &map).map_err(mismatch)?;
    level.colliders.get(&level).map_err(|error| LevelError::Colliders { path: path.clone(), error })?;

    // Properties may name any object, so all have their entities before any has its components.
    let root = world.spawn(());
    let objects = map.objects().iter().map(|object| (LevelObject { id: object.id }, object.transform, InLevel(root)));
    let entities = world.spawn_batch(objects).to_vec();
    let context = Context::new(&map, &entities);
    let builders = components(level, &map, &classes, &context).map_err(|reason| {
        _ = world.despawn(root);
        mismatch(reason)
    })?;
    for warning in context.into_warnings() {
        stoa::warn(format_args!("in {}, {warning}", path.display()));
    }
    for (entity, mut builder) in [root].into_iter().chain(entities).zip(builders) {
        // An observer of an earlier object may have despawned it.
        _ = world.insert_built(entity, &mut builder);
    }
    Ok(root)
}

fn check_layers(level: &Level, map: &TiledMap) -> Result<(), String> {
    let names = || map.layers().map(|(name, _)| name);
    match level.sorted.iter().chain(&level.solid).find(|wanted| !names().any(|name| name == *wanted)) {
        Some(missing) => Err(format!("it has no layer {missing:?}, only {:?}", names().collect::<Vec<_>>())),
        None => Ok(()),
    }
}

/// Those of the level, and then those of each object.
fn components(
    level: Level,
    map: &TiledMap,
    classes: &Classes,
    context: &Context<'_>,
) -> Result<Vec<EntityBuilder>, String> {
    let mut objects: Vec<_> = map.objects().iter().map(|_| EntityBuilder::new()).collect();
    // Parallax follows the camera, which the simulation must not, so those layers are left to the scenery.
    let layers = map.layers.iter().zip(depths(&level, map));
    for (layer, depth) in layers.filter(|(layer, _)| !layer.look.is_hidden && !layer.look.has_parallax()) {
        for (object, sprite) in depth.object_sprites(map, layer) {
            let builder = objects[map.object_indices[&object.id]].add(sprite);
            let tile = object.cell.map(|cell| &map.tiles[cell.tile()]);
            if let Some(tile) = tile.filter(|tile| tile.animation().is_some() && !level.is_as_exported) {
                builder.add(Animation::new(tile.clip_name()));
            }
        }
    }
    for (object, builder) in map.objects().iter().zip(&mut objects) {
        if !object.name.is_empty() {
            builder.add(Name::new(object.name().to_owned()));
        }
        let outcome = classes.add_components(&object.class, &object.properties, context, builder);
        outcome.map_err(|reason| format!("{} {reason}", describe(object)))?;
    }

    let mut root = EntityBuilder::new();
    let outcome = classes.add_components(&map.class, map.properties(), context, root.add(level));
    outcome.map_err(|reason| format!("the map {reason}"))?;
    Ok([root].into_iter().chain(objects).collect())
}

fn describe(object: &MapObject) -> String {
    let name = if object.name.is_empty() { String::new() } else { format!(" (`{}`)", object.name) };
    format!("object {}{name} in layer `{}`", object.id, object.layer_name)
}
