//! Edges, ancestors and prefabs in steady frames.

use stoa::prelude::*;
use stoa::{Edge, EdgesMut};

use crate::meter::Meter;
use crate::{Age, Tag, assert_steady, expire};

#[derive(Edge, Clone)]
struct Likes(u32);

#[derive(Edge, Clone)]
#[edge(on_target_despawn = despawn)]
struct Needs;

/// Gives each of five hubs edges to sixty entities that come and go, which is enough to be hashed.
fn churn(hubs: Query<Entity, With<Tag>>, mut likes: EdgesMut<Likes>, mut commands: Commands) {
    likes.iter_mut().for_each(|(.., likes)| likes.0 += 1);
    for _ in 0..20 {
        let [mortal, dependent] = [commands.spawn(Age(0)), commands.spawn(())];
        commands.insert_edge(dependent, mortal, Needs);
        hubs.iter().for_each(|hub| commands.insert_edge(hub, mortal, Likes(0)));
    }
}

fn churning(app: &mut App) {
    app.add_systems(FixedUpdate, (churn, expire)).world_mut().spawn_batch([const { Tag }; 5]);
}

#[test]
fn edges_that_come_and_go() {
    assert_steady(churning);
}

#[test]
fn edges_that_are_rolled_back() {
    let (mut app, mut snapshot, meter) = (App::new(), Snapshot::default(), Meter::start());
    churning(app.threads(1));
    let mut frames = |count| {
        for _ in 0..count {
            app.snapshot_into(&mut snapshot).unwrap();
            app.tick();
            app.restore(&snapshot).unwrap();
            app.step(crate::FRAME);
        }
    };
    frames(crate::WARM_UP);
    assert_eq!(meter.allocations_in(|| frames(crate::FRAMES)), 0);
}
