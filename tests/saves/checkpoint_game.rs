//! The game of the saves, with all that only a checkpoint holds. The fixture was written from it, and it is fuzzed.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use stoa::prelude::*;

use super::game::{self, Body, Health, Scene};

#[derive(Event, Clone, Serialize, Deserialize)]
pub struct Born(Entity);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Litter(Vec<Entity>);

/// What the systems have seen.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Census {
    pub born: Vec<Entity>,
    pub changed: Vec<Entity>,
    pub lost: Vec<Entity>,
    pub near: Vec<Entity>,
}

#[derive(Component, Default)]
#[component(transient)]
pub struct Glow;

fn breed(mut litter: Local<Litter>, mut births: EventWriter<Born>, mut commands: Commands) {
    let body = Body { position: Vec2::splat(litter.0.len() as f32), mass: 1.0, target: litter.0.last().copied() };
    let pup = commands.spawn((body, Health(1), Glow));
    births.send(Born(pup));
    litter.0.push(pup);
    if litter.0.len() > 2 {
        commands.despawn(litter.0.remove(0));
    }
}

fn count(
    mut census: ResMut<Census>,
    (mut births, mut losses): (EventReader<Born>, RemovedComponents<Health>),
    (changed, grid): (Query<Entity, Changed<Health>>, Res<SpatialGrid<Entity>>),
) {
    census.born.extend(births.read().map(|born| born.0));
    census.changed.extend(&changed);
    census.lost.extend(losses.read());
    census.near = grid.within_radius(Vec2::ZERO, 9.0).map(|(_, entity)| entity).collect();
}

fn index(mut grid: ResMut<SpatialGrid<Entity>>, mut bodies: Query<(Entity, &Body)>) {
    grid.rebuild(&mut bodies, |(entity, body)| (body.position, entity));
}

fn extend(mut app: App) -> App {
    let types = app.insert_resource(Census::default()).insert_resource(SpatialGrid::<Entity>::new(1.0)).saved_types();
    types.event::<Born>("Born").local::<Litter>("Litter").transient::<Glow>("Glow");
    types.resource::<Census>("Census").resource::<SpatialGrid<Entity>>("Grid");
    app.add_systems(FixedUpdate, (count, index, breed.run_if(every(Duration::from_millis(25)))));
    app
}

pub fn new() -> App {
    extend(game::new())
}

/// It has a scoped resource, a closed page of ids, and an event and a removal that nobody has read.
pub fn in_progress() -> App {
    let mut app = extend(game::in_progress());
    let world = app.world_mut();
    world.insert_scoped_resource(Scene::Level, game::BossFight);
    let crowd = world.spawn_batch((0..2100).map(|_| ())).to_vec();
    world.despawn_batch(crowd);
    world.shrink_to_fit();
    (0..6).for_each(|_| app.tick());
    app
}
