//! Cycles, and trees too deep for recursion.

use stoa::prelude::*;

use crate::support::{Marker, on_a_small_stack, run_commands};

#[derive(Component, Clone, Copy)]
#[component(relation)]
struct Follows(Entity);

#[derive(Component, Clone, Copy)]
#[component(relation(cascade))]
struct BoundTo(Entity);

#[test]
fn a_cycle_is_refused_and_the_tree_stays_as_it_was() {
    let mut world = World::new();
    let root = world.spawn(());
    let [left, right] = [(); 2].map(|()| world.spawn(ChildOf(root)));
    let leaf = world.spawn(ChildOf(left));

    for (child, parent) in [(root, root), (left, left), (root, right), (root, leaf), (left, leaf)] {
        let cycle = EntityError::Cycle(child, parent);
        assert_eq!(world.set_parent(child, parent), Err(cycle));
        assert_eq!(world.insert(child, (Marker, ChildOf(parent))), Err(cycle));
        run_commands(&mut world, move |commands| commands.set_parent(child, parent));
        assert_eq!(world.skipped_commands().latest, Some(cycle));

        assert!(world.related::<ChildOf>().descendants(root).eq([left, leaf, right]));
        assert!(world.parent(root).is_none() && !world.has::<Marker>(child));
        world.check_invariants();
    }
}

#[test]
fn a_relation_without_cascade_may_form_a_ring() {
    let mut world = World::new();
    let [a, b, c, outsider] = [(); 4].map(|()| world.spawn(()));
    for (source, target) in [(b, a), (c, b), (a, c), (outsider, c)] {
        world.insert(source, Follows(target)).unwrap();
    }
    assert!(world.related::<Follows>().descendants(a).eq([b, c, outsider]));

    world.despawn(c).unwrap();
    assert_eq!([a, b, outsider].map(|entity| world.has::<Follows>(entity)), [false, true, false]);

    world.insert(a, Follows(a)).unwrap();
    assert!(world.related::<Follows>().descendants(a).eq([b]));
    world.despawn(a).unwrap();
    assert!(!world.has::<Follows>(b));
    world.check_invariants();
}

#[test]
fn a_ring_made_of_two_cascading_relations_despawns_once() {
    let routes: [fn(&mut World, Entity); 2] =
        [|world, entity| world.despawn(entity).unwrap(), |world, entity| assert_eq!(world.despawn_batch([entity]), 2)];
    for despawn in routes {
        let mut world = World::new();
        let parent = world.spawn(());
        let child = world.spawn(ChildOf(parent));
        world.insert(parent, BoundTo(child)).unwrap();

        despawn(&mut world, child);
        assert_eq!((world.len(), world.skipped_commands().count), (0, 0));
        world.check_invariants();
    }
}

const DEPTH: usize = 1_000_000;

#[test]
fn a_chain_a_million_deep_grows_from_its_root_and_despawns() {
    on_a_small_stack(|| {
        let mut world = World::new();
        let root = world.spawn(());
        let leaf = (1..DEPTH).fold(root, |parent, _| world.spawn(ChildOf(parent)));
        assert_eq!(world.set_parent(root, leaf), Err(EntityError::Cycle(root, leaf)));

        world.despawn(root).unwrap();
        assert!(world.is_empty());
    });
}

#[test]
fn a_chain_a_million_deep_grows_from_its_leaf_and_despawns_in_bulk() {
    on_a_small_stack(|| {
        let mut world = World::new();
        let chain = world.spawn_batch([(); DEPTH]).to_vec();
        chain.array_windows().for_each(|&[child, parent]| world.set_parent(child, parent).unwrap());

        assert_eq!(world.despawn_batch([chain[DEPTH - 1]]), DEPTH);
        assert!(world.is_empty());
    });
}

#[test]
fn a_deep_chain_is_cloned_and_disabled_without_recursion() {
    on_a_small_stack(|| {
        let mut world = World::new();
        let root = world.spawn(());
        (1..5000).fold(root, |parent, _| world.spawn(ChildOf(parent)));

        let copy = world.clone_tree(root).unwrap();
        world.set_enabled(root, false).unwrap();
        assert_eq!(world.related::<ChildOf>().descendants(copy).count(), 4999);
        assert_eq!((world.len(), world.query::<()>().count()), (10_000, 5000));
    });
}
