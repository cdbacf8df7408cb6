//! A small game that uses every part of the formats. The fixtures were saved from it, and the fuzzers load into it.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use stoa::Follow;
use stoa::prelude::*;

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(soa)]
pub struct Body {
    pub position: Vec2,
    pub mass: f32,
    pub target: Option<Entity>,
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(track)]
pub struct Health(pub i32);

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Player;

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(relation)]
pub struct Owner(pub Entity);

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Orders(pub Vec<Order>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Order {
    Wait,
    Attack(Entity),
    Walk(i8, i8),
    Guard { ward: Entity, radius: f64 },
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Motion(pub Tween<Vec2>, pub Follow, pub stoa::Rng);

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    pub gold: u128,
    pub debt: i128,
    pub sigil: char,
    pub flags: [bool; 2],
    pub chests: BTreeMap<(i32, i32), Entity>,
}

#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct BossFight;

#[derive(States, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scene {
    Title,
    Level,
}

pub fn new() -> App {
    let mut app = App::new();
    let types = app.threads(1).insert_state(Scene::Title).saved_types();
    types.component::<Body>("Body").component::<Health>("Health").component::<Player>("Player");
    types.component::<Owner>("Owner").component::<Orders>("Orders").component::<Motion>("Motion");
    types.resource::<Ledger>("Ledger").resource::<BossFight>("BossFight").state::<Scene>("Scene");
    app
}

/// Three ticks into a level.
pub fn in_progress() -> App {
    let mut app = new();
    app.insert_resource(Random::new(7)).tick();
    app.insert_state(Scene::Level).tick();
    app.tick();

    let world = app.world_mut();
    let [ghost, hero, orc, sword, shield] =
        ["ghost", "hero", "orc", "sword", "shield"].map(|name| world.spawn(Name::new(name)));
    world.despawn(ghost).unwrap();
    let body = Body { position: Vec2::new(0.1, -2.5), mass: f32::INFINITY, target: Some(orc) };
    world.insert(hero, (Player, Health(-300), body, Transform::from_xy(4.0, 5.0))).unwrap();
    let orders = [Order::Wait, Order::Attack(ghost), Order::Walk(-1, 1), Order::Guard { ward: hero, radius: 1e-300 }];
    world.insert(orc, (Orders(orders.into()), motion(), DespawnOnExit(Scene::Level), Disabled)).unwrap();
    // The order of the children is not that of the rows.
    world.insert(sword, (Owner(orc), ChildOf(orc))).unwrap();
    world.insert(shield, (Owner(orc), ChildOf(hero))).unwrap();
    world.set_parent(sword, hero).unwrap();
    world.spawn(());
    world.insert_resource(ledger(sword));
    app
}

pub fn motion() -> Motion {
    let mut tween = Tween::new(Vec2::ZERO, Vec2::ONE, Duration::from_secs(2));
    tween.tick(Duration::from_millis(500));
    Motion(tween, Follow::new(3.0), Random::new(1).keyed(2))
}

pub fn ledger(chest: Entity) -> Ledger {
    Ledger { gold: u128::MAX, debt: i128::MIN, sigil: 'é', flags: [true, false], chests: [((3, -4), chest)].into() }
}
