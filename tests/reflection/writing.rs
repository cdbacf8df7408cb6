use stoa::prelude::*;
use stoa::{Reflect, ReflectError, Reflected, Value};

use crate::{assert_fails, printed, read, ty};

#[derive(Reflect, Clone, Debug, PartialEq)]
enum Mood {
    Calm,
    Angry { at: Entity, level: u8 },
}

#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[component(track)]
struct Mind {
    mood: Mood,
    path: Vec<Vec2>,
    slots: [i8; 2],
    #[reflect(read_only)]
    birth: Vec2,
    foreign: std::cmp::Ordering,
}

fn mind() -> Mind {
    Mind { mood: Mood::Calm, path: Vec::new(), slots: [0; 2], birth: Vec2::ZERO, foreign: std::cmp::Ordering::Less }
}

#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[component(soa, track)]
struct Body {
    at: Vec2,
    mass: f32,
}

#[test]
fn fields_variants_and_lists_are_written() {
    let mut world = World::new();
    let entity = world.spawn(mind());
    let mut set = |path, value: Value| world.set_field(entity, ty::<Mind>(), path, value).unwrap();
    set("mood", Value::from_variant("Angry", [("level", 1.into()), ("at", entity.into())]));
    set("mood.level", 9.0.into());
    set("path", Value::of(&vec![Vec2::X, Vec2::Y]));
    set("path[1].x", 5.into());
    set("slots.1", (-3).into());
    let mood = Mood::Angry { at: entity, level: 9 };
    let expected = Mind { mood, path: vec![Vec2::X, Vec2::new(5.0, 1.0)], slots: [0, -3], ..mind() };
    assert_eq!(world.get::<Mind>(entity), Some(&expected));
}

#[test]
fn a_write_that_is_refused_says_why_and_changes_nothing() {
    let mut world = World::new();
    let entity = world.spawn(mind());
    assert_eq!(world.query_filtered::<Entity, Changed<Mind>>().count(), 1);
    let twice = Value::from_fields([("x", 1.into()), ("y", 1.into()), ("x", 2.into())]);
    for (path, value, expected) in [
        ("slots.0", 128.into(), "`i8` cannot hold 128"),
        ("slots.0", 0.5.into(), "`i8` cannot hold 0.5"),
        ("slots.0", f32::NAN.into(), "`i8` cannot hold NaN"),
        ("slots.0", "é".repeat(999).into(), "é…"),
        ("slots", Value::of(&[1, 2, 3]), "cannot hold [1, 2, 3]"),
        ("slots.2", 1.into(), "has no `2`"),
        ("mood", Value::from_variant("Sad", []), "has no `Sad`"),
        ("mood", Value::from_variant("Angry", [("level", 1.into())]), "needs the field `at`"),
        ("mood", Value::from_variant("Calm", [("level", 1.into())]), "has no `level`"),
        ("mood.level", 1.into(), "has no `level`"),
        ("path", Value::List(vec![Value::of(&Vec2::X), true.into()]), "Vec2` cannot hold true"),
        ("path", Value::List(vec![twice]), "the field `x` twice"),
        ("path", Value::of(&vec![stoa::glam::DVec2::splat(1e300)]), "`f32` cannot hold 1e300"),
        ("birth.x", 1.into(), "the field `birth` of"),
        ("", Value::of(&mind()), "the field `birth` of"),
        ("foreign", 1.into(), "Ordering` cannot be written"),
    ] {
        assert_fails(world.set_field(entity, ty::<Mind>(), path, value), expected);
    }
    assert_eq!(world.get::<Mind>(entity), Some(&mind()));
    assert_eq!(world.query_filtered::<Entity, Changed<Mind>>().count(), 0);

    let view = world.reflect(entity, ty::<Mind>()).unwrap();
    assert!(view.fields().map(|(_, field)| field.is_writable()).eq([true, true, true, false, false]));
    assert!(!view.get("birth.x").unwrap().is_writable());
}

#[test]
fn an_editor_starts_from_blank_values() {
    #[derive(Reflect, Debug, PartialEq)]
    struct Item(String, char, bool, [f32; 2], Vec<u8>, Mood);

    #[derive(Reflect)]
    enum Endless {
        More(Box<Endless>),
        End,
    }

    let item = Reflected::of(&Vec::<Item>::new()).blank_item().unwrap();
    assert_eq!(item.to(), Ok(Item(String::new(), ' ', false, [0.0; 2], Vec::new(), Mood::Calm)));
    let angry = Value::from_variant("Angry", [("at", Value::Opaque), ("level", 0.into())]);
    assert_eq!(Reflected::of(&Mood::Calm).blank_variant("Angry"), Some(angry));
    assert_eq!([Reflected::of(&[1]).blank_item(), Reflected::of(&Vec2::X).blank_variant("")], [None, None]);
    assert!(Reflected::of(&Endless::End).blank_variant("More").unwrap().to::<Endless>().is_err());
}

#[test]
fn only_what_opts_in_is_written() {
    #[derive(Component)]
    struct Secret(Vec2);

    #[derive(Component, Reflect)]
    #[reflect(read_only)]
    struct Sealed(Vec2);

    let mut world = World::new();
    let entity = world.spawn((Secret(Vec2::X), Sealed(Vec2::X)));
    for ty in [ty::<Secret>(), ty::<Sealed>()] {
        let (refusal, whole) = (Err(ReflectError::NotReflect(ty.name())), read(&world, entity, ty, ""));
        assert_eq!(world.set_field(entity, ty, "0.x", 2), refusal);
        assert_eq!(world.insert_value(entity, ty, &whole), refusal);
        assert_eq!(world.set_field(entity, ty, "", whole), refusal);
        assert!(!world.reflect(entity, ty).unwrap().get("0.x").unwrap().is_writable());
    }
    assert_fails(Value::of(&Sealed(Vec2::X)).to::<Sealed>().map(drop), "cannot be written");
}

#[test]
fn a_generic_component_is_written_if_it_states_the_bound() {
    #[derive(Component, Reflect)]
    struct Stock<T: Reflect, const N: usize>([T; N]);

    let mut world = World::new();
    let entity = world.spawn(Stock([1_u8, 2]));
    world.set_field(entity, ty::<Stock<u8, 2>>(), "0[1]", 5).unwrap();
    assert_eq!(printed(&world, entity), ["Stock<u8, 2>([1, 5])"]);
}

#[test]
fn a_write_is_seen_by_filters_and_snapshots() {
    let mut app = App::new();
    let bodies = app.world_mut().spawn_batch(vec![Body { at: Vec2::ZERO, mass: 1.0 }; 3000]).to_vec();
    let before = app.snapshot().unwrap();
    let world = app.world_mut();
    assert_eq!(world.query_filtered::<Entity, Changed<Body>>().count(), 3000);
    world.set_field(bodies[2500], ty::<Body>(), "at.y", 4).unwrap();
    assert_eq!(world.query_filtered::<Entity, Changed<Body>>().single(), Ok(bodies[2500]));
    assert_ne!(world.checksum(), before.checksum());
    app.restore(&before).unwrap();
    assert_eq!(app.world().checksum(), before.checksum());
}

#[test]
fn keys_and_relations_keep_their_indexes() {
    let mut world = World::new();
    let [first, second] = [(); 2].map(|()| world.spawn(()));
    let child = world.spawn((Name::new("old"), ChildOf(first)));
    world.set_field(child, ty::<Name>(), "0", "new").unwrap();
    world.set_field(child, ty::<ChildOf>(), "0", second).unwrap();
    assert_eq!([world.find(&Name::new("old")), world.find(&Name::new("new"))], [None, Some(child)]);
    assert!(world.children(second).eq([child]) && world.children(first).len() == 0);

    assert_eq!(world.set_field(child, ty::<ChildOf>(), "0", child), Err(EntityError::Cycle(child, child).into()));
    assert_eq!(world.parent(child), Some(second));
    world.check_invariants();
}

#[test]
fn a_rust_component_is_inserted_from_a_value_with_what_it_requires() {
    let mut world = World::new();
    let entity = world.spawn(());
    assert_fails(world.insert_value(entity, ty::<Transform>(), &crate::defaults()), "needs the field `translation`");
    world.insert_value(entity, ty::<Transform>(), &Value::of(&Transform::default())).unwrap();
    assert!(world.has::<GlobalTransform>(entity));
    assert_eq!(world.remove_by_type(entity, ty::<Transform>()), Ok(()));
    assert_eq!(
        world.remove_by_type(entity, ty::<Transform>()),
        Err(EntityError::Missing(entity, ty::<Transform>().name()))
    );
}

#[test]
fn a_resource_counts_as_changed_only_if_the_write_succeeds() {
    #[derive(Resource, Reflect)]
    struct Wind(f32);

    #[derive(Resource, Default)]
    struct Runs(u32);

    let mut app = App::new();
    app.insert_resource(Wind(0.0)).insert_resource(Runs::default());
    app.add_systems(FixedUpdate, |wind: Res<Wind>, mut runs: ResMut<Runs>| runs.0 += u32::from(Res::is_changed(&wind)));
    app.tick();
    assert_fails(app.world_mut().set_resource_field("Wind", "0", "gale"), "cannot hold \"gale\"");
    assert_fails(app.world_mut().set_resource_field("Runs", "0", 1), "Runs` cannot be written");
    app.tick();
    assert_eq!(app.world().resource::<Runs>().0, 1);
    app.world_mut().set_resource_field("Wind", "0", 3).unwrap();
    app.tick();
    assert_eq!((app.world().resource::<Runs>().0, app.world().resource::<Wind>().0), (2, 3.0));
}
