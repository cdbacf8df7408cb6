//! The user's code panics inside the library. Nothing is dropped twice or leaked, no row is left
//! half written, and the world carries on.

use std::cmp::Ordering;

use stoa::prelude::*;
use stoa::{BLOCK_ROWS, Hook};

use crate::support::{Ledger, Marker, Number, Receipt, assert_panics, numbers, panic_of, run_commands, sorted};

const BOOM: &str = "boom";

/// Panics when it is dropped, if it is armed.
#[derive(Component)]
struct Bomb {
    armed: bool,
    _receipt: Receipt,
}

impl Drop for Bomb {
    fn drop(&mut self) {
        assert!(!self.armed, "{BOOM}");
    }
}

/// Four entities, each with a [`Number`] and a [`Receipt`].
struct Scene {
    world: World,
    ledger: Ledger,
    entities: [Entity; 4],
}

impl Scene {
    fn new() -> Self {
        let (mut world, ledger) = (World::new(), Ledger::default());
        let entities = [0, 1, 2, 3].map(|number| world.spawn((Number(number), ledger.issue())));
        Self { world, ledger, entities }
    }

    fn bomb(&self, armed: bool) -> Bomb {
        Bomb { armed, _receipt: self.ledger.issue() }
    }

    /// All four get a bomb, and these ones an armed one.
    fn with_bombs(armed: &[usize]) -> Self {
        let mut scene = Self::new();
        for (position, entity) in scene.entities.into_iter().enumerate() {
            scene.world.insert(entity, scene.bomb(armed.contains(&position))).unwrap();
        }
        scene
    }

    /// Runs an operation that must panic and leave these numbers, then winds the world up.
    #[track_caller]
    fn survives(mut self, left: &[u32], operation: impl FnOnce(&mut Self)) {
        assert_panics(BOOM, || operation(&mut self));
        self.world.check_invariants();
        assert_eq!(sorted(numbers(&mut self.world)), left);
        assert_eq!(self.world.len(), left.len());

        let parent = self.world.spawn(self.ledger.issue());
        let child = self.world.spawn(ChildOf(parent));
        self.world.despawn(parent).unwrap();
        assert!(!self.world.contains(child), "reactions have stopped");

        self.world.query::<&mut Bomb>().for_each(|mut bomb| bomb.armed = false);
        drop(self.world);
        assert_eq!(self.ledger.alive(), 0);
    }
}

const ALL: &[u32] = &[0, 1, 2, 3];

#[test]
fn a_destructor_in_an_operation_on_one_entity() {
    Scene::with_bombs(&[1]).survives(&[0, 2, 3], |scene| _ = scene.world.despawn(scene.entities[1]));
    Scene::with_bombs(&[1]).survives(&[0, 2, 3, 9], |scene| {
        _ = scene.world.insert(scene.entities[1], (scene.bomb(false), Number(9), scene.ledger.issue(), Marker));
    });
}

#[test]
fn destructors_in_a_bulk_change() {
    for armed in [&[0][..], &[0, 2]] {
        Scene::with_bombs(armed).survives(&[3], |scene| _ = scene.world.despawn_batch(scene.entities[..3].to_vec()));
        Scene::with_bombs(armed).survives(ALL, |scene| scene.world.remove_all::<Bomb, ()>());
    }
}

#[test]
fn a_destructor_does_not_cut_a_bulk_change_short() {
    let mut scene = Scene::with_bombs(&[0]);
    scene.world.insert(scene.entities[3], Marker).unwrap();
    assert_panics(BOOM, || scene.world.remove_all::<Bomb, ()>());
    assert_eq!((scene.world.query::<&Bomb>().count(), scene.ledger.alive()), (0, 4));
}

#[test]
fn destructors_in_a_cascade() {
    Scene::with_bombs(&[0, 1]).survives(&[3], |scene| {
        let [root, first, second, _] = scene.entities;
        [first, second].into_iter().for_each(|child| scene.world.set_parent(child, root).unwrap());
        _ = scene.world.despawn(root);
    });
}

#[test]
fn destructors_in_a_flush() {
    Scene::with_bombs(&[0, 1]).survives(&[2, 3, 9], |scene| {
        let ([first, second, ..], bombs) = (scene.entities, [true, true, false].map(|armed| scene.bomb(armed)));
        run_commands(&mut scene.world, move |commands| {
            let [skipped, superseded, kept] = bombs;
            commands.despawn(first);
            commands.insert(first, skipped);
            commands.insert(second, superseded);
            commands.insert(second, (kept, Number(9)));
        });
    });
}

#[test]
fn destructors_when_the_world_is_dropped() {
    let mut scene = Scene::with_bombs(&[0, 1, 3]);
    scene.world.insert(scene.entities[3], Marker).unwrap();
    assert_panics(BOOM, || drop(scene.world));
    assert_eq!(scene.ledger.alive(), 0);
}

#[test]
fn an_iterator() {
    fn failing(ledger: Ledger) -> impl Iterator<Item = (Receipt, Number)> {
        (4..9).map(move |number| (ledger.issue(), if number < 6 { Number(number) } else { panic!("{BOOM}") }))
    }
    let left = &[0, 1, 2, 3, 4, 5];
    Scene::new().survives(left, |scene| _ = scene.world.spawn_batch(failing(scene.ledger.clone())));
    Scene::new().survives(left, |scene| {
        let parent = ChildOf(scene.entities[0]);
        scene.world.spawn_batch(failing(scene.ledger.clone()).map(|bundle| (bundle, parent)));
    });
    Scene::new().survives(left, |scene| {
        let bundles = failing(scene.ledger.clone());
        run_commands(&mut scene.world, |commands| commands.spawn_batch(bundles));
    });
    Scene::new().survives(ALL, |scene| {
        scene.world.despawn_batch(scene.entities.into_iter().chain(std::iter::from_fn(|| panic!("{BOOM}"))));
    });
}

#[test]
fn an_iterator_that_lies_about_its_length() {
    struct Liar(std::ops::Range<u32>, usize);

    impl Iterator for Liar {
        type Item = Number;

        fn next(&mut self) -> Option<Number> {
            self.0.next().map(Number)
        }

        fn size_hint(&self) -> (usize, Option<usize>) {
            (self.1, Some(self.1))
        }
    }

    for claimed in [0, 1, 5000] {
        let mut world = World::new();
        assert_eq!(world.spawn_batch(Liar(0..100, claimed)).len(), 100);
        assert_eq!(numbers(&mut world), Vec::from_iter(0..100));
        world.check_invariants();
    }
}

/// Panics when it is cloned while its ledger has `limit` values alive.
#[derive(Component)]
struct Scarce {
    limit: usize,
    ledger: Ledger,
    _receipt: Receipt,
}

impl Scarce {
    fn new(ledger: &Ledger, limit: usize) -> Self {
        Self { limit, ledger: ledger.clone(), _receipt: ledger.issue() }
    }
}

impl Clone for Scarce {
    fn clone(&self) -> Self {
        assert!(self.ledger.alive() < self.limit, "{BOOM}");
        Self::new(&self.ledger, self.limit)
    }
}

#[test]
fn a_clone() {
    // The first moves the table whole; the second replaces a component, and so goes row by row.
    Scene::new().survives(ALL, |scene| _ = scene.world.insert_all::<()>((Marker, Scarce::new(&scene.ledger, 7))));
    Scene::new().survives(ALL, |scene| {
        _ = scene.world.insert_all::<()>((scene.ledger.issue(), Scarce::new(&scene.ledger, 9)));
    });
    Scene::new().survives(ALL, |scene| {
        let [root, child, grandchild, _] = scene.entities;
        scene.world.insert(child, ChildOf(root)).unwrap();
        scene.world.insert(grandchild, (ChildOf(child), Scarce::new(&scene.ledger, 0))).unwrap();
        _ = scene.world.clone_tree(root);
    });
}

#[test]
fn a_closure_given_to_a_query() {
    let fail_on_two = |number: u32| assert!(number != 2, "{BOOM}");
    Scene::new().survives(&[2, 3, 10, 11], |scene| {
        scene.world.query::<&mut Number>().for_each(|mut number| {
            fail_on_two(number.0);
            number.0 += 10;
        });
    });
    Scene::new().survives(ALL, |scene| {
        scene.world.despawn_where::<&Number, ()>(|number| {
            fail_on_two(number.0);
            true
        });
    });
    Scene::new().survives(ALL, |scene| {
        scene.world.sort_by_key::<&Number, _>(|number| {
            fail_on_two(number.0);
            !number.0
        });
    });
}

#[test]
fn a_closure_on_a_worker() {
    let mut app = App::new();
    let world = app.threads(3).world_mut();
    let count = 4 * BLOCK_ROWS as u32;
    world.spawn_batch((0..count).map(Number));
    assert_panics(BOOM, || world.query::<&Number>().par_for_each(|number| assert!(number.0 != 3000, "{BOOM}")));

    world.query::<&mut Number>().par_for_each(|mut number| number.0 += 1);
    assert_eq!(numbers(world), Vec::from_iter(1..=count));
}

#[test]
fn a_sort_key_with_no_consistent_order() {
    #[derive(PartialEq, Eq)]
    struct Fickle(u32);

    impl Ord for Fickle {
        fn cmp(&self, other: &Self) -> Ordering {
            (self.0.wrapping_mul(31).wrapping_add(other.0) % 7).cmp(&3)
        }
    }

    impl PartialOrd for Fickle {
        fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
            Some(self.cmp(other))
        }
    }

    let mut world = World::new();
    let entities = world.spawn_batch((0..500).map(Number)).to_vec();
    // The sort may or may not notice.
    _ = panic_of(|| world.sort_by_key::<&Number, _>(|number| Fickle(number.0)));
    assert!((0..).zip(entities).all(|(number, entity)| world.get::<Number>(entity) == Some(&Number(number))));
    world.check_invariants();
}

#[derive(Component)]
#[require(Marker = no_default())]
struct Needy;

fn no_default() -> Marker {
    panic!("{BOOM}")
}

#[test]
fn a_required_default() {
    Scene::new().survives(ALL, |scene| _ = scene.world.spawn((scene.ledger.issue(), Needy)));
    Scene::new().survives(ALL, |scene| {
        _ = scene.world.insert(scene.entities[0], (Number(9), scene.ledger.issue(), Needy));
    });
    Scene::new().survives(&[0, 1, 2, 3, 9], |scene| {
        let receipt = scene.ledger.issue();
        run_commands(&mut scene.world, |commands| {
            let stillborn = commands.spawn((receipt, Needy));
            commands.insert(stillborn, Number(8));
            commands.spawn(Number(9));
        });
    });
}

#[test]
fn a_required_default_among_merged_commands_costs_only_its_own_command() {
    Scene::new().survives(&[1, 2, 3, 5, 7], |scene| {
        let (old, ledger) = (scene.entities[0], scene.ledger.clone());
        run_commands(&mut scene.world, move |commands| {
            let new = commands.spawn((Number(7), ledger.issue()));
            commands.insert(new, (Number(8), ledger.issue(), Needy));

            commands.remove::<Number>(old);
            commands.insert(old, (Number(6), Needy));
            commands.insert(old, Number(5));
        });
    });
}

#[test]
fn a_spawn_that_panics_gives_its_slot_back() {
    let slot = |entity: Entity| entity.to_bits() as u32;
    let mut world = World::new();
    assert_panics(BOOM, || world.spawn(Needy));
    assert_eq!(slot(world.spawn(())), slot(World::new().spawn(())));
}

#[derive(Component, Clone)]
#[component(on_add = fail)]
struct FailsToCome;

#[derive(Component, Clone)]
#[component(on_remove = fail)]
struct FailsToGo;

/// Leaves a mark first, to show that what a hook queued before its panic still happens.
fn fail(mut hook: Hook) {
    hook.commands().spawn(Number(9));
    panic!("{BOOM}");
}

#[test]
fn an_add_hook() {
    Scene::new().survives(&[0, 1, 2, 3, 4, 9], |scene| {
        scene.world.spawn((FailsToCome, Number(4), scene.ledger.issue()));
    });
    Scene::new().survives(&[1, 2, 3, 4, 9], |scene| {
        _ = scene.world.insert(scene.entities[0], (FailsToCome, Number(4), scene.ledger.issue()));
    });
    Scene::new().survives(&[0, 1, 2, 3, 9, 9, 9, 9], |scene| _ = scene.world.insert_all::<()>(FailsToCome));
}

#[test]
fn a_remove_hook() {
    let scene = || {
        let mut scene = Scene::new();
        scene.world.insert_all::<()>(FailsToGo).unwrap();
        scene
    };
    scene().survives(&[1, 2, 3, 9], |scene| _ = scene.world.despawn(scene.entities[0]));
    scene().survives(&[0, 1, 2, 3, 9], |scene| _ = scene.world.remove::<FailsToGo>(scene.entities[0]));
    scene().survives(&[9; 4], |scene| _ = scene.world.despawn_all::<()>());
    scene().survives(&[0, 1, 2, 3, 9, 9, 9, 9], |scene| scene.world.remove_all::<FailsToGo, ()>());
}

#[test]
fn a_resource_scope() {
    #[derive(Resource)]
    struct Lent(u32);

    let mut world = World::new();
    world.insert_resource(Lent(1));
    assert_panics(BOOM, || {
        world.resource_scope(|_, lent: &mut Lent| {
            lent.0 += 1;
            panic!("{BOOM}");
        })
    });
    assert_eq!(world.resource::<Lent>().0, 2);
}
