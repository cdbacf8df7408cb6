//! One query may not lend a component twice if it writes it, however the query is made.

use stoa::prelude::*;
use stoa::{QueryData, QueryFilter};

use crate::support::{Number, panic_of};

#[derive(Component)]
#[component(track)]
struct Whole(u32);

#[derive(Component, Clone, Copy)]
#[component(soa, track)]
struct Split(u32);

#[derive(Component)]
struct Tag;

type EntryPoint = (&'static str, fn(&mut App, Entity));

fn entry_points<D: QueryData + 'static, F: QueryFilter + 'static>() -> [EntryPoint; 6] {
    fn system<D: QueryData, F: QueryFilter>(_: Query<D, F>) {}
    [
        ("query", |app, _| _ = app.world_mut().query::<D>()),
        ("query_filtered", |app, _| _ = app.world_mut().query_filtered::<D, F>()),
        ("entity_mut", |app, entity| _ = app.world_mut().entity_mut(entity).unwrap().get::<D>()),
        ("despawn_where", |app, _| _ = app.world_mut().despawn_where::<D, F>(|_| false)),
        ("sort_by_key", |app, _| app.world_mut().sort_by_key::<D, _>(|_| 0)),
        ("a system", |app, _| app.add_systems(FixedUpdate, system::<D, F>).tick()),
    ]
}

#[track_caller]
fn check(entry_points: [EntryPoint; 6], culprit: Option<&str>) {
    for (name, enter) in entry_points {
        let mut app = App::new();
        let entity = app.threads(1).world_mut().spawn((Whole(0), Split(0), Tag));
        // A refusal must not leave state behind that lets the next attempt through.
        for _ in 0..2 {
            match (panic_of(|| enter(&mut app, entity)), culprit) {
                (None, None) => {}
                (Some(message), Some(culprit)) if message.contains(&format!("::{culprit}` twice")) => {}
                (message, _) => panic!("{name} gave {message:?}"),
            }
        }
    }
}

#[track_caller]
fn accept<D: QueryData + 'static, F: QueryFilter + 'static>() {
    check(entry_points::<D, F>(), None);
}

#[track_caller]
fn refuse<D: QueryData + 'static, F: QueryFilter + 'static>(culprit: &str) {
    check(entry_points::<D, F>(), Some(culprit));
}

#[test]
fn harmless_repeats_are_accepted() {
    accept::<(&Whole, &Whole), ()>();
    accept::<(&Split, Option<&Split>), ()>();
    accept::<(&mut Whole, &mut Split), ()>();
    accept::<(&mut Whole, Has<Whole>), With<Whole>>();
    accept::<(&mut Whole, &mut Split), Or<(Changed<Whole>, Added<Split>)>>();
    accept::<(Entity, Entity, &mut Tag), ()>();
}

#[test]
fn a_write_beside_any_other_borrow_is_refused() {
    refuse::<(&mut Whole, &Whole), ()>("Whole");
    refuse::<(&Whole, &mut Whole), ()>("Whole");
    refuse::<(&mut Whole, &mut Whole), ()>("Whole");
    refuse::<(&mut Split, &Split), ()>("Split");
    refuse::<(&mut Tag, &mut Tag), ()>("Tag");
    refuse::<(&mut Whole, Option<&Whole>), ()>("Whole");
    refuse::<(Option<&mut Split>, Option<&mut Split>), ()>("Split");
    refuse::<(&Whole, (&Split, Option<(Entity, &mut Whole)>)), ()>("Whole");
    refuse::<(&mut Whole, &Whole), Without<Whole>>("Whole");
    refuse::<(&mut Number, &Number), ()>("Number");
}

#[test]
fn get_many_mut_lends_no_entity_twice() {
    let mut world = World::new();
    let [a, b, dead] = [0, 1, 2].map(|number| world.spawn(Number(number)));
    let other = world.spawn(Tag);
    world.despawn(dead).unwrap();

    let mut query = world.query::<&mut Number>();
    assert_eq!(query.get_many_mut([a, b, a]).err(), Some(QueryError::Repeated(a)));
    assert_eq!(query.get_many_mut([a, dead]).err(), Some(QueryError::Dead(dead)));
    assert_eq!(query.get_many_mut([other, a]).err(), Some(QueryError::Mismatch(other)));
    assert_eq!(query.get_many_mut([b, a]).unwrap().map(|number| number.0), [1, 0]);
}
