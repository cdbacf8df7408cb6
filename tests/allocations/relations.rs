//! Edges, ancestors and prefabs in steady frames.

use stoa::prelude::*;
use stoa::{Edge, EdgesMut, IsA, Prefab, Up};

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

#[test]
fn instances_that_read_their_ancestors() {
    #[derive(Component, Clone)]
    struct Depth(u32);

    fn measure(mut all: Query<&mut Depth>) {
        all.for_each_parents_first::<ChildOf>(|mut depth, above| depth.0 = above.map_or(0, |above| above.0 + 1));
    }

    assert_steady(|app| {
        let world = app.world_mut();
        let [cart, wheel] = [world.spawn((Prefab, Age(0), Depth(0))), world.spawn((Prefab, Depth(0)))];
        let tyre = world.spawn((ChildOf(wheel), Depth(0)));
        world.insert_edge(wheel, tyre, Likes(0)).unwrap();
        world.spawn_batch([(ChildOf(cart), IsA(wheel)); 4]);

        let build = move |mut commands: Commands| (0..5).for_each(|_| _ = commands.instantiate(cart, Tag));
        let check = |mut all: Query<(&Depth, Option<Up<Age>>)>| {
            all.for_each(|(depth, age)| assert_eq!(depth.0 > 0, age.is_some()))
        };
        app.add_systems(FixedUpdate, (build, measure, check, expire));
    });
}
