//! Sparse components allocate nothing once each table has their columns.

use stoa::prelude::*;

use crate::meter::Meter;
use crate::{Age, FRAME, Tag, assert_steady, expire, spawn_with};

#[derive(Component, Clone, Copy)]
#[component(sparse, track)]
struct Stun(u32);

fn toggle(all: Query<(Entity, Option<&Stun>), Without<Age>>, mut commands: Commands) {
    for (entity, stun) in &all {
        match stun {
            None => commands.insert(entity, Stun(0)),
            Some(_) => commands.remove::<Stun>(entity),
        }
    }
}

#[test]
fn coming_going_and_being_carried() {
    assert_steady(|app| {
        app.world_mut().spawn_batch((0..300).map(|_| Tag));
        app.add_systems(FixedUpdate, (toggle, spawn_with(|| Stun(1)), expire));
    });
}

#[test]
fn snapshots_and_restores() {
    let (mut app, mut snapshot) = (App::new(), Snapshot::default());
    app.threads(1).add_systems(FixedUpdate, toggle).world_mut().spawn_batch((0..3000).map(|_| Tag));
    let mut round = || {
        app.tick();
        app.snapshot_into(&mut snapshot).unwrap();
        app.step(FRAME);
        app.restore(&snapshot).unwrap();
    };
    let meter = Meter::start();
    (0..20).for_each(|_| round());
    assert_eq!(meter.allocations_in(|| (0..60).for_each(|_| round())), 0);
    assert!(app.world_mut().query::<&Stun>().iter().all(|stun| stun.0 == 0));
}
