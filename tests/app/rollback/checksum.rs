//! What the checksum depends on, what it does not, and where two snapshots differ.

use std::any::type_name;
use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use stoa::Difference;
use stoa::prelude::*;

use super::game::{self, Step};
use super::{Health, Score, Tag, new_app};
use crate::support::{Scene, request};

fn checksum_with(bundle: impl Bundle) -> u64 {
    let mut world = World::new();
    world.spawn(bundle);
    world.checksum()
}

/// Two builds that disagree here cannot play together, so only a deliberate change may alter the number.
#[test]
fn a_known_game_has_a_known_checksum_on_any_threads() {
    for threads in [1, 2, 8] {
        let mut app = game::new(threads);
        (0..30).flat_map(|input| [Step::Meddle(input), Step::Tick { input }]).for_each(|step| step.apply(&mut app));
        assert_eq!(format!("{:016x}", app.world().checksum()), "fd9aeebb661c0711");
        assert_eq!(app.world().uncovered_by_checksum(), [""; 0]);
    }
}

#[test]
fn the_frame_rate_does_not_count() {
    let [slow, fast] = [100, 5].map(|millis| {
        let mut app = game::new(1);
        (0..500 / millis).for_each(|_| app.step(Duration::from_millis(millis)));
        app.world().checksum()
    });
    assert_eq!(slow, fast);
}

#[test]
fn splitting_padding_and_the_module_do_not_count() {
    mod split {
        #[derive(stoa::Component, Clone, Copy)]
        #[component(soa, track)]
        pub struct Body(pub u8, pub f64);
    }

    #[derive(Component, Clone, Copy)]
    #[repr(C, align(64))]
    struct Body(u8, f64);

    assert_eq!(checksum_with(split::Body(1, 2.0)), checksum_with(Body(1, 2.0)));
    assert_ne!(checksum_with(split::Body(1, 2.0)), checksum_with(Body(2, 1.0)));
}

#[test]
fn the_order_in_which_types_were_first_seen_does_not_count() {
    let [mut a, mut b] = [World::new(), World::new()];
    a.query::<(&Health, &Name)>();
    b.query::<(&Name, &Health)>();
    a.insert_resource(Score(1));
    [&mut a, &mut b].into_iter().for_each(|world| world.insert_resource(Random::new(1)));
    b.insert_resource(Score(1));
    a.spawn((Health(1), Name::new("x")));
    b.spawn((Name::new("x"), Health(1)));
    assert_eq!(a.checksum(), b.checksum());
}

#[test]
fn addresses_capacities_and_hash_order_do_not_count() {
    #[derive(Component)]
    struct Stock(HashMap<String, Box<u32>>);

    let stock = |capacity, last| {
        let mut map = HashMap::with_capacity(capacity);
        map.extend((0..20).map(|item| (item.to_string(), Box::new(if item == 19 { last } else { item }))));
        checksum_with(Stock(map))
    };
    assert_eq!(stock(0, 1), stock(1000, 1));
    assert_ne!(stock(0, 1), stock(0, 2));
}

#[test]
fn all_nans_are_one_value_and_so_are_the_zeroes() {
    #[derive(Component)]
    struct Float(f32);

    let of = |value| checksum_with(Float(value));
    assert_eq!([of(f32::NAN), of(0.0)], [of(f32::from_bits(0xFFC0_1234)), of(-0.0)]);
    assert_eq!(BTreeSet::from([f32::NAN, f32::INFINITY, 0.0, f32::from_bits(1), 1.0, -1.0].map(of)).len(), 6);
}

#[test]
fn uncovered_fields_are_listed_and_the_others_still_count() {
    struct Opaque;

    #[derive(Component)]
    struct Partly(u32, Option<Opaque>);

    #[derive(Resource)]
    enum Choice {
        Boxed { inner: Box<Opaque> },
    }

    assert_eq!(checksum_with(Partly(1, None)), checksum_with(Partly(1, Some(Opaque))));
    assert_ne!(checksum_with(Partly(1, None)), checksum_with(Partly(2, None)));

    let mut app = new_app();
    app.add_plugin(InputPlugin).insert_resource(SpatialGrid::<Entity>::new(1.0));
    app.insert_resource(Choice::Boxed { inner: Box::new(Opaque) });
    app.world_mut().spawn((Partly(1, None), Transform::default()));
    let expected = [format!("{}::Boxed.inner", type_name::<Choice>()), format!("{}.1", type_name::<Partly>())];
    assert_eq!(app.world().uncovered_by_checksum(), expected);
}

#[test]
fn every_difference_changes_the_checksum_and_is_named() {
    let set_up = || {
        let mut app = new_app();
        let world = app.insert_state(Scene::Title).insert_resource(Score(0)).world_mut();
        let parent = world.spawn(());
        let [a, b, c] = [(); 3].map(|()| world.spawn((Health(1), ChildOf(parent))));
        (app, [parent, a, b, c])
    };
    let (mut app, [parent, a, b, c]) = set_up();
    let original = app.snapshot().unwrap();
    let check = |expected, change: &dyn Fn(&mut App)| {
        let (mut other, _) = set_up();
        assert_eq!(other.snapshot().unwrap().diff(&original), None);
        change(&mut other);
        let changed = other.snapshot().unwrap();
        assert_eq!(original.diff(&changed), Some(expected));
        assert!(changed.diff(&original).is_some());
        assert_ne!(changed.checksum(), original.checksum(), "{expected}");
    };

    let health = type_name::<Health>();
    check(Difference::Component(b, health), &|app| [c, b].map(|id| app.world_mut().insert(id, Health(2)).unwrap())[0]);
    check(Difference::Component(c, health), &|app| _ = app.world_mut().remove::<Health>(c));
    check(Difference::Component(c, type_name::<Tag<0>>()), &|app| app.world_mut().insert(c, Tag::<0>).unwrap());
    check(Difference::Entity(c), &|app| app.world_mut().despawn(c).unwrap());
    check(Difference::Order(a), &|app| app.world_mut().sort_by_key::<(Entity, &Health), _>(|(id, _)| id == a));
    check(Difference::Order(a), &|app| {
        app.world_mut().remove::<ChildOf>(a).unwrap();
        app.world_mut().set_parent(a, parent).unwrap();
        app.world_mut().sort_by_key::<Entity, _>(|id| id);
    });
    check(Difference::Resource(type_name::<Score>()), &|app| _ = app.insert_resource(Score(1)));
    check(Difference::Resource(type_name::<Random>()), &|app| _ = app.insert_resource(Random::new(1)));
    check(Difference::Resource(type_name::<NextState<Scene>>()), &|app| _ = request(app, Scene::Match));
}
