//! `#[derive(QueryData)]`, against the tuples that it stands for.

use stoa::prelude::*;
use stoa::{QueryData, Systems};

use crate::support::{app, assert_panics};

#[derive(Component, Clone, Copy, Debug)]
#[component(soa, track)]
struct Split(u32, u32);

#[derive(Component, Clone, Debug)]
#[component(track)]
struct Whole(u32);

#[derive(Component, Clone)]
struct Tag;

#[derive(Component, Clone)]
struct Changes(u32);

#[derive(QueryData)]
#[query_data(derive(Debug))]
struct Identity {
    entity: Entity,
    is_tagged: Has<Tag>,
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Writing<T: Component>(&'static mut T);

#[derive(QueryData)]
#[query_data(mutable)]
struct Actor {
    identity: Identity,
    split: &'static mut Split,
    whole: Option<Writing<Whole>>,
}

type Tuple = (Entity, Has<Tag>, &'static mut Split, Option<&'static mut Whole>);

fn act(mut actor: ActorItem) {
    if actor.split.0.is_multiple_of(3) {
        actor.split.1 += actor.identity.entity.to_bits() as u32 + u32::from(actor.identity.is_tagged);
    } else if let Some(WritingItem(whole)) = &mut actor.whole {
        whole.0 += actor.split.0;
    }
}

fn act_on_tuples(mut rows: Query<Tuple>) {
    for (entity, is_tagged, mut split, whole) in &mut rows {
        if split.0 % 3 == 0 {
            split.1 += entity.to_bits() as u32 + u32::from(is_tagged);
        } else if let Some(mut whole) = whole {
            whole.0 += split.0;
        }
    }
}

fn outcome(threads: usize, system: Systems) -> Vec<(u32, Option<u32>, u32)> {
    let notice_split = |changes: &mut Changes, _: Changed<Split>| changes.0 += 1;
    let notice_whole = |changes: &mut Changes, _: Changed<Whole>| changes.0 += 100;
    let mut app = app(threads);
    let world = app.add_systems(FixedUpdate, (system, notice_split, notice_whole)).world_mut();
    world.spawn_batch((0..2100).map(|n| (Split(n, 0), Whole(n), Changes(0))));
    world.spawn_batch((0..1100).map(|n| (Split(n, 0), Tag, Changes(0))));
    (0..3).for_each(|_| app.tick());
    app.world_mut().check_invariants();
    let rows = app.world_mut().query::<(&Split, Option<&Whole>, &Changes)>().into_iter();
    rows.map(|(split, whole, changes)| (split.1, whole.map(|whole| whole.0), changes.0)).collect()
}

#[test]
fn every_kind_of_loop_gives_the_values_and_the_changes_of_a_tuple() {
    let forms: [fn() -> Systems; 5] = [
        || act.into_systems(),
        || (|mut rows: Query<Actor>| rows.for_each(act)).into_systems(),
        || (|mut rows: Query<Actor>| rows.par_for_each(act)).into_systems(),
        || (|mut rows: Query<Actor>| rows.iter_mut().for_each(act)).into_systems(),
        || {
            (|mut rows: Query<Actor>, all: Query<Entity>| all.iter().for_each(|row| act(rows.get_mut(row).unwrap())))
                .into_systems()
        },
    ];
    let expected = outcome(1, act_on_tuples.into_systems());
    for (number, form) in forms.into_iter().enumerate() {
        assert!([1, 4].iter().all(|&threads| outcome(threads, form()) == expected), "form {number} differs");
    }
}

#[test]
fn it_has_a_read_only_form_and_named_lanes() {
    let mut world = World::new();
    let entity = world.spawn((Split(4, 0), Whole(5)));
    world.query::<Actor>().for_each_lanes(|actors| {
        assert_eq!(actors.identity.entity, [entity]);
        actors.split.1[0] = actors.split.0[0] + actors.whole.unwrap().0[0].0;
    });
    let actors = world.query::<Actor>();
    let ActorReadOnlyItem { identity, split, whole } = actors.single().unwrap();
    assert_eq!((split.1, (whole.unwrap().0).0), (9, 5));
    assert_eq!(format!("{identity:?}"), format!("IdentityItem {{ entity: {entity:?}, is_tagged: false }}"));
}

#[test]
fn it_conflicts_as_its_fields_do() {
    let read_twice = |_: Query<ActorReadOnly>, _: Query<&Whole>| ();
    app(1).add_systems(FixedUpdate, read_twice).tick();
    let write_and_read = |_: Query<Actor>, _: Query<&Whole>| ();
    assert_panics(|| app(1).add_systems(FixedUpdate, write_and_read).tick(), &["conflict", "Whole"]);
    assert_panics(|| World::new().query::<(Actor, &Split)>().count(), &["Split` twice"]);
}

#[test]
fn it_may_have_more_fields_than_a_tuple() {
    type E = Entity;

    #[derive(QueryData)]
    struct Wide(E, E, E, E, E, E, E, E, E, E, E, E, Has<Tag>, &'static Whole);

    let mut world = World::new();
    let entity = world.spawn((Whole(3), Tag));
    let rows = world.query::<Wide>();
    let row = rows.single().unwrap();
    assert_eq!((row.11, row.12, (row.13).0), (entity, true, 3));
}

#[test]
fn a_field_may_be_sparse_and_the_rows_may_be_sorted_or_paired() {
    #[derive(Component)]
    #[component(sparse)]
    struct Rare(u32);

    #[derive(QueryData)]
    #[query_data(mutable)]
    struct Both {
        rare: &'static mut Rare,
        whole: &'static Whole,
    }

    let mut app = app(2);
    let world = app.world_mut();
    for number in 0..3000 {
        let entity = world.spawn(Whole(number));
        if [5, 6, 70, 2900].contains(&number) {
            world.insert(entity, Rare(0)).unwrap();
        }
    }
    app.add_systems(FixedUpdate, |mut both: BothItem| both.rare.0 = 10_000 - both.whole.0).tick();
    let mut rows = app.world_mut().query::<Both>();
    rows.for_each_combination(|[mut first, _]| first.rare.0 += 1);
    let sorted = rows.iter().sort_by_key(|both| both.rare.0).map(|both| (both.whole.0, both.rare.0));
    assert_eq!(Vec::from_iter(sorted), [(2900, 7100), (70, 9931), (6, 9996), (5, 9998)]);
}

#[test]
fn a_row_system_whose_field_reads_an_ancestor_is_not_fused_with_its_writer() {
    #[derive(QueryData)]
    #[query_data(mutable)]
    struct Heir {
        parent: stoa::Up<'static, Whole>,
        changes: &'static mut Changes,
    }

    let mut app = app(1);
    let world = app.world_mut();
    let child = world.spawn(Changes(0));
    let parent = world.spawn(Whole(1));
    world.insert(child, ChildOf(parent)).unwrap();
    app.add_systems(
        FixedUpdate,
        (|mut heir: HeirItem| heir.changes.0 = heir.parent.0, |whole: &mut Whole| whole.0 += 1),
    );
    app.tick();
    assert_eq!(app.world().get::<Changes>(child).unwrap().0, 1);
    assert!(!app.schedule_graph().contains("|fused|"));
}
