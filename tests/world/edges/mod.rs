//! Many-to-many relations.

mod model;

use stoa::prelude::*;
use stoa::{Difference, Edge, Edges, EdgesMut, Hook};

use crate::support::{Number, assert_panics, on_a_small_stack};

#[derive(Edge, Clone, Debug, PartialEq)]
struct Likes(u32);

#[derive(Edge, Clone)]
#[edge(on_target_despawn = despawn)]
struct Needs;

fn crowd<const N: usize>(world: &mut World) -> [Entity; N] {
    [(); N].map(|()| world.spawn(()))
}

#[test]
fn a_long_ring_of_dependents_ends_without_recursion() {
    on_a_small_stack(|| {
        let mut world = World::new();
        let ring = world.spawn_batch((0..20_000).map(Number)).to_vec();
        for (place, &entity) in ring.iter().enumerate() {
            world.insert_edge(entity, ring[(place + 1) % ring.len()], Needs).unwrap();
        }
        world.despawn(ring[7]).unwrap();
        assert!(world.is_empty() && world.edges::<Needs>().is_empty());
        assert_eq!(world.skipped_commands().count, 0);
    });
}

#[test]
fn steady_churn_keeps_the_order() {
    let mut world = World::new();
    let entities = crowd::<30>(&mut world);
    let pair = |number: u32| (entities[number as usize % 3], entities[number as usize / 3 % 30]);
    for number in 0..2000_u32 {
        world.insert_edge(pair(number).0, pair(number).1, Likes(number)).unwrap();
        if let Some(old) = number.checked_sub(50) {
            assert_eq!(world.remove_edge(pair(old).0, pair(old).1), Some(Likes(old)));
        }
        assert!(world.edges::<Likes>().iter().map(|(.., likes)| likes.0).eq(number.saturating_sub(49)..=number));
        world.check_invariants();
    }
}

#[test]
fn a_hook_sees_the_edges_of_an_entity_that_is_despawned() {
    #[derive(Component)]
    #[component(on_remove = bequeath)]
    struct Will;

    fn bequeath(mut hook: Hook) {
        let (heir, likes) = hook.world().edges::<Likes>().targets(hook.entity()).next().unwrap();
        let share = Number(likes.0);
        hook.commands().insert(heir, share);
    }

    let mut world = World::new();
    let (aunt, niece) = (world.spawn(Will), world.spawn(()));
    world.insert_edge(aunt, niece, Likes(4)).unwrap();
    world.despawn(aunt).unwrap();
    assert_eq!(world.get::<Number>(niece), Some(&Number(4)));
}

#[test]
fn a_cloned_tree_has_its_own_inner_edges_and_shares_the_outer() {
    let mut world = World::new();
    let [root, outsider] = crowd(&mut world);
    let [left, right] = [(); 2].map(|()| world.spawn(ChildOf(root)));
    for (value, (source, target)) in (0..).zip([(right, root), (left, root), (left, outsider), (outsider, left)]) {
        world.insert_edge(source, target, Likes(value)).unwrap();
    }
    let root = world.clone_tree(root).unwrap();
    let [left, right] = Vec::from_iter(world.children(root))[..] else { panic!() };
    let new = world.edges::<Likes>().iter().skip(4).map(|(source, target, likes)| (source, target, likes.0));
    assert!(new.eq([(right, root, 0), (left, root, 1), (left, outsider, 2)]));
}

#[test]
fn panicking_destructors_leave_the_world_whole() {
    #[derive(Edge, Clone)]
    #[edge(symmetric, exclusive)]
    struct Fragile(bool);

    impl Drop for Fragile {
        fn drop(&mut self) {
            assert!(!self.0, "shattered");
        }
    }

    let mut world = World::new();
    let [a, b, c, d] = crowd(&mut world);
    world.insert_edge(a, b, Fragile(true)).unwrap();
    world.insert_edge(c, d, Fragile(true)).unwrap();
    assert_panics("shattered", || world.insert_edge(a, c, Fragile(true)));
    assert!(world.edges::<Fragile>().iter().map(|(source, target, _)| (source, target)).eq([(a, c)]));
    assert_panics("shattered", || world.despawn(c));
    assert!(!world.contains(c) && world.edges::<Fragile>().is_empty());
    world.check_invariants();
}

#[test]
fn a_clone_that_panics_leaves_a_restore_undone() {
    #[derive(Edge)]
    struct Twice(u32);

    impl Clone for Twice {
        fn clone(&self) -> Self {
            assert!(self.0 == 0, "a copy of a copy");
            Self(1)
        }
    }

    let mut app = App::new();
    let [a, b] = crowd(app.world_mut());
    app.world_mut().insert_edge(a, b, Twice(0)).unwrap();
    let snapshot = app.snapshot().unwrap();
    app.world_mut().despawn(b).unwrap();
    assert_panics("a copy of a copy", || app.restore(&snapshot));
    assert!(!app.world().contains(b) && app.world().edges::<Twice>().is_empty());
    app.world_mut().check_invariants();
}

#[test]
fn the_checksum_and_the_diff_see_ends_values_and_order_but_not_history() {
    let snapshot_of = |edges: &[(usize, usize, u32)]| {
        let mut app = App::new();
        let entities = crowd::<3>(app.world_mut());
        let spark = app.world_mut().spawn(Cosmetic);
        if edges.len() == 2 {
            app.world_mut().insert_edge(spark, entities[0], Needs).unwrap();
        }
        for &(source, target, value) in edges {
            app.world_mut().insert_edge(entities[source], entities[target], Likes(value)).unwrap();
        }
        (app.snapshot().unwrap(), entities)
    };
    let (base, [a, b, c]) = snapshot_of(&[(0, 1, 5), (0, 2, 6)]);
    let name = std::any::type_name::<Likes>();
    let cases: [(&[_], _); 5] = [
        (&[(0, 1, 9), (0, 2, 6), (0, 1, 5)], None),
        (&[(0, 1, 5), (0, 2, 7)], Some(Difference::Edge(a, c, name))),
        (&[(0, 2, 6)], Some(Difference::Edge(a, b, name))),
        (&[(0, 2, 6), (0, 1, 5)], Some(Difference::Edge(a, b, name))),
        (&[(0, 1, 5), (2, 0, 6)], Some(Difference::Edge(a, c, name))),
    ];
    for (edges, difference) in cases {
        let (other, _) = snapshot_of(edges);
        assert_eq!(base.diff(&other), difference);
        assert_eq!(base.checksum() == other.checksum(), difference.is_none());
    }
}

#[test]
fn a_field_that_the_checksum_lacks_is_reported() {
    #[derive(Edge, Clone)]
    struct Calls(fn());

    let mut world = World::new();
    let [a] = crowd(&mut world);
    world.insert_edge(a, a, Calls(|| {})).unwrap();
    assert!(world.uncovered_by_checksum()[0].ends_with("Calls.0"));
}

#[test]
fn a_writer_conflicts_with_the_readers_of_its_type_alone() {
    let mut app = App::new();
    app.add_systems(FixedUpdate, |_: Edges<Likes>, _: Edges<Likes>, _: EdgesMut<Needs>| {}).tick();
    app.add_systems(FixedUpdate, |_: Edges<Likes>, _: EdgesMut<Likes>| {});
    assert_panics("`Edges<'_, Likes>` and `EdgesMut<'_, Likes>` conflict", || app.tick());
}

#[test]
fn systems_and_parallel_loops_give_one_result_at_any_thread_count() {
    fn befriend(mut all: Query<(Entity, &Number)>, hub: Single<Entity, Without<Number>>, mut commands: Commands) {
        let hub = *hub;
        all.par_for_each_with(&mut commands, |commands, (entity, number)| match number.0 % 3 {
            0 => commands.remove_edge::<Likes>(entity, hub),
            _ => commands.insert_edge(entity, hub, Likes(number.0)),
        });
    }

    fn warm(mut likes: EdgesMut<Likes>) {
        likes.iter_mut().zip(0..).for_each(|((.., likes), place)| likes.0 += place);
    }

    fn absorb(mut all: Query<(Entity, &mut Number)>, likes: Edges<Likes>) {
        all.par_for_each(|(entity, mut number)| {
            number.0 += likes.targets(entity).next().map_or(1, |edge| edge.1.0 % 7)
        });
    }

    let [one, many] = [1, 4].map(|threads| {
        let mut app = App::new();
        app.threads(threads).add_systems(FixedUpdate, (befriend, warm, absorb));
        app.world_mut().spawn(());
        app.world_mut().spawn_batch((0..3000).map(Number));
        (0..4).for_each(|_| app.tick());
        (app.world().edges::<Likes>().len(), app.world().checksum())
    });
    assert!(one == many && one.0 > 1000);
}
