//! Moving agents by a key takes a short path, whose results must be those of the general one.

use stoa::prelude::*;

use crate::{panic_of, rng};

#[derive(Component, Clone, Copy, PartialEq, Eq, Hash)]
#[component(key)]
struct Square(u8);

#[derive(Component, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[component(key(ordered))]
struct Rank(u8);

#[derive(Component, Clone, Copy)]
#[component(track)]
struct Steps(u8);

#[derive(Resource, Clone, Default)]
struct Seen(Vec<Vec<Entity>>);

fn look(added: Query<Entity, Added<Steps>>, changed: Query<Entity, Changed<Steps>>, mut seen: ResMut<Seen>) {
    seen.0.extend([added.iter().collect(), changed.iter().collect()]);
}

#[test]
fn the_short_path_does_what_an_edit_does() {
    let history = |is_observed: bool| {
        let (mut app, mut rng, mut agents) = (App::new(), rng(1), Vec::new());
        app.insert_resource(Seen::default()).add_systems(FixedUpdate, look);
        if is_observed {
            // Any observer of edits closes the short path.
            app.world_mut().add_observer(|_: On<stoa::Add<Name>>| {});
        }
        let (mut snapshot, mut checksums) = (app.snapshot().unwrap(), Vec::new());
        for _ in 0..1500 {
            let (world, value) = (app.world_mut(), rng.range(0..9));
            match (rng.range(0..10), rng.choose(&agents).copied()) {
                (0, _) | (_, None) => agents.push(world.spawn((Square(value), Steps(0)))),
                (1, _) if value < 2 => agents.push(world.spawn((Cosmetic, Square(value), Rank(value)))),
                (1, Some(agent)) => _ = world.despawn(agent),
                (2 | 3, Some(agent)) => _ = world.insert(agent, (Steps(value), Rank(value), Square(value / 2))),
                (4, _) if value == 0 => app.snapshot_into(&mut snapshot).unwrap(),
                (4, _) if value == 1 => app.restore(&snapshot).unwrap(),
                (_, Some(agent)) => _ = world.insert(agent, Square(value)),
            }
            app.tick();
            let world = app.world_mut();
            world.check_invariants();
            let on_square = Vec::from_iter(world.lookup().find_all(&Square(value)));
            assert!(world.lookup().find_all(&Square(value)).rev().eq(on_square.iter().rev().copied()));
            let ranked = world.lookup::<Rank>().range(..).map(|(agent, _)| agent).collect();
            let rows = world.query::<Entity>().iter().collect();
            world.resource_mut::<Seen>().0.extend([on_square, ranked, rows]);
            checksums.push(world.checksum());
            world.resource_mut::<Seen>().0.clear();
        }
        checksums
    };
    assert!(history(false) == history(true));
}

#[test]
fn a_key_that_cannot_be_cloned_leaves_its_entity_unfiled() {
    #[derive(Component, PartialEq, Eq, Hash)]
    #[component(key)]
    struct Brittle(u8);

    impl Clone for Brittle {
        fn clone(&self) -> Self {
            assert!(self.0 != 13, "unlucky");
            Self(self.0)
        }
    }

    let mut world = World::new();
    let agent = world.spawn(Brittle(1));
    assert_eq!(panic_of(|| world.insert(agent, Brittle(13))), "unlucky");
    assert!(world.find(&Brittle(1)).is_none() && world.get::<Brittle>(agent).unwrap().0 == 13);
    world.check_invariants();
}
