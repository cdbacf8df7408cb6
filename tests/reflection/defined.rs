use std::panic::{AssertUnwindSafe, catch_unwind};

use stoa::prelude::*;
use stoa::{ComponentDescriptor, Difference, Digest, Reflect, Value};

use crate::{assert_fails, defaults, printed, read};

fn descriptor(name: &str) -> ComponentDescriptor {
    ComponentDescriptor::new(name)
}

#[test]
fn plain_fields_take_no_more_memory_than_in_a_rust_type() {
    let mut world = World::new();
    let plain = descriptor("Plain")
        .field("a", 1_u8)
        .field("b", stoa::glam::Vec4::ONE)
        .field("c", None::<Entity>)
        .field("d", ());
    let (plain, tag) = (world.define_component(plain).unwrap(), world.define_component(descriptor("Tag")).unwrap());
    let entity = world.spawn(());
    [plain, tag].into_iter().for_each(|ty| world.insert_value(entity, ty, &defaults()).unwrap());
    world.set_field(entity, plain, "b.z", 3).unwrap();
    assert_eq!(
        printed(&world, entity),
        ["Plain { a: 1, b: Vec4 { x: 1.0, y: 1.0, z: 3.0, w: 1.0 }, c: None, d: () }", "Tag"]
    );
    let table = world.table_stats().find(|table| table.len == 1).unwrap();
    assert_eq!((table.components, table.bytes / table.capacity), (vec!["Plain", "Tag"], 8 + 1 + 16 + 8));
    world.check_invariants();
}

#[test]
fn a_field_of_values_holds_anything() {
    let mut world = World::new();
    let script = world.define_component(descriptor("Script").field("state", Value::Bool(false))).unwrap();
    let entity = world.spawn(());
    world.insert_value(entity, script, &defaults()).unwrap();
    let table = Value::from_fields([("items", Value::List(vec![1.into(), "two".into()]))]);
    world.set_field(entity, script, "state", table).unwrap();
    world.set_field(entity, script, "state.items[0]", Value::from_variant("On", [])).unwrap();
    assert_eq!(printed(&world, entity), [r#"Script { state: {"items": [On, "two"]} }"#]);

    world.set_field(entity, script, "", defaults()).unwrap();
    assert_eq!(read(&world, entity, script, "state"), false.into());
    assert_fails(world.set_field(entity, script, "", 1), "`Script` cannot hold 1");
    assert_fails(world.insert_value(entity, script, &Value::from_fields([("stat", 1.into())])), "has no `stat`");
}

#[test]
fn a_bad_definition_is_refused() {
    let mut world = World::new();
    let hp = world.define_component(descriptor("Hp").field("now", 1)).unwrap();
    assert_eq!(world.define_component(descriptor("Hp").field("now", 1)), Ok(hp));
    assert_eq!((world.component_type("Hp"), hp.is_defined()), (Ok(hp), true));
    for (bad, expected) in [
        (descriptor("Hp").field("now", 2), "another of that name"),
        (descriptor("Hp").field("now", 1).track(), "another of that name"),
        (descriptor(""), "is empty"),
        (descriptor("a::B"), "contains `::`"),
        (descriptor("A").field("x.y", 1), "a field named `x.y`"),
        (descriptor("A").field("x", 1).field("x", 1), "two fields are named `x`"),
        (descriptor("A").field("x", "fixed"), "the field `x`: `&str` cannot be written"),
        ((0..1001).fold(descriptor("A"), |all, n| all.field(n.to_string(), 0)), "more than 1000 fields"),
    ] {
        assert_fails(world.define_component(bad), expected);
    }
}

#[test]
fn a_type_is_good_in_another_world_unless_its_name_is_taken() {
    let [mut first, mut second, mut third] = [(); 3].map(|()| World::new());
    let size = first.define_component(descriptor("Size").field("width", 2_u8)).unwrap();
    let entity = second.spawn(());
    assert_eq!(second.reflect(entity, size).unwrap_err(), EntityError::Missing(entity, "Size"));
    second.insert_value(entity, size, &defaults()).unwrap();
    assert_eq!(printed(&second, entity), ["Size { width: 2 }"]);

    let own = third.define_component(descriptor("Size").field("width", String::new())).unwrap();
    let entity = third.spawn(());
    third.insert_value(entity, own, &defaults()).unwrap();
    assert!(third.reflect(entity, size).is_err());
    assert_fails(third.insert_value(entity, size, &defaults()), "another of that name");
}

#[test]
fn the_checksum_knows_names_and_values_and_not_the_order_of_definition() {
    let build = |names: [&str; 2], value: i32| {
        let mut app = App::new();
        names.iter().for_each(|name| _ = app.world_mut().define_component(descriptor(name).field("n", 0)).unwrap());
        let world = app.world_mut();
        let (entity, ty) = (world.spawn(()), world.component_types().find(|ty| ty.is_defined()).unwrap());
        world.insert_value(entity, ty, &Value::from_fields([("n", value.into())])).unwrap();
        assert!(world.uncovered_by_checksum().is_empty());
        (entity, app.snapshot().unwrap())
    };
    let (entity, first) = build(["A", "B"], 1);
    assert_eq!(first.checksum(), build(["B", "A"], 1).1.checksum());
    assert_ne!(first.checksum(), build(["B", "C"], 1).1.checksum());
    assert_eq!(first.diff(&build(["A", "B"], 2).1), Some(Difference::Component(entity, "A")));
}

/// Panics when a clone is made of a 13.
#[derive(Reflect)]
struct Fragile(u8);

impl Clone for Fragile {
    fn clone(&self) -> Self {
        assert_ne!(self.0, 13, "unlucky");
        Self(self.0)
    }
}

impl Checksum for Fragile {
    fn feed(&self, digest: &mut Digest) {
        self.0.feed(digest);
    }
}

#[test]
fn a_clone_that_panics_leaves_the_world_whole() {
    let mut app = App::new();
    let fragile = descriptor("Fragile").field("text", String::from("kept")).field("part", Fragile(0));
    let fragile = app.world_mut().define_component(fragile).unwrap();
    let entity = app.world_mut().spawn(());
    app.world_mut().insert_value(entity, fragile, &defaults()).unwrap();
    app.world_mut().set_field(entity, fragile, "part.0", 13).unwrap();
    assert!(catch_unwind(AssertUnwindSafe(|| app.world_mut().clone_entity(entity))).is_err());
    assert!(catch_unwind(AssertUnwindSafe(|| app.snapshot().map(drop))).is_err());
    app.world_mut().check_invariants();
    assert_eq!((app.world().len(), read(app.world(), entity, fragile, "text")), (1, "kept".into()));
}

#[test]
fn a_clone_maps_only_the_fields_that_opt_in() {
    let mut world = World::new();
    let plain = descriptor("Aim").entities_field("at", None::<Entity>).field("from", None::<Entity>);
    let boxed = descriptor("Crew").entities_field("at", Vec::<Entity>::new()).field("from", Vec::<Entity>::new());
    let [plain, boxed] = [plain, boxed].map(|descriptor| world.define_component(descriptor).unwrap());
    let root = world.spawn(());
    let child = world.spawn(ChildOf(root));
    for (ty, value) in [(plain, Value::of(&Some(child))), (boxed, Value::of(&vec![child]))] {
        world.insert_value(root, ty, &Value::from_fields([("at", value.clone()), ("from", value)])).unwrap();
    }
    let copy = world.clone_tree(root).unwrap();
    for ty in [plain, boxed] {
        assert_eq!(read(&world, copy, ty, "at.0"), world.children(copy).next().unwrap().into());
        assert_eq!(read(&world, copy, ty, "from.0"), child.into());
    }
}
