use std::collections::VecDeque;
use std::marker::PhantomData;
use std::sync::Mutex;
use std::time::Duration;

use stoa::glam::{Affine2, DVec3, IVec2, Mat2, Mat4, Quat, Vec3, Vec3A, Vec4};
use stoa::prelude::*;
use stoa::{Reflect, ReflectError, ReflectKind, Reflected, Value};

use crate::{assert_fails, printed, read, ty};

#[derive(Reflect, Clone, Debug, PartialEq)]
enum Order {
    Hold,
    Follow(Entity),
    Go { to: Vec2, then: Option<Box<Order>> },
}

#[derive(Component, Debug)]
struct Unit {
    r#type: &'static str,
    orders: Vec<Order>,
    slots: [Option<u8>; 2],
    pair: (bool, char),
}

#[derive(Component, Clone, Copy, Debug)]
#[component(soa)]
struct Body {
    alive: bool,
    at: Vec2,
    mass: f64,
}

#[test]
fn a_component_reads_as_debug_prints_it() {
    let mut world = World::new();
    let leader = world.spawn(());
    let go = Order::Go { to: Vec2::X, then: None };
    let unit = world.spawn(Unit {
        r#type: "scout",
        orders: vec![Order::Hold, Order::Follow(leader)],
        slots: [None, Some(3)],
        pair: (true, 'x'),
    });
    let expected = format!("{:?}", world.get::<Unit>(unit).unwrap()).replace('\'', "\"");
    assert_eq!(printed(&world, unit), [expected]);

    world.get_mut::<Unit>(unit).unwrap().orders.push(go);
    let unit = world.reflect(unit, ty::<Unit>()).unwrap();
    assert_eq!(unit.get("orders[1].0").unwrap().to_value(), Value::Entity(leader));
    assert_eq!(unit.get("orders.2.to.x").unwrap().to_value(), Value::F32(1.0));
    assert_eq!(unit.get("orders[2]").unwrap().variant(), Some("Go"));
    assert!(unit.get("orders[0]").unwrap().variants().eq(["Hold", "Follow", "Go"]));
    assert_eq!(unit.get("orders").unwrap().items().len(), 3);
    let kinds = unit.fields().map(|(_, field)| field.kind());
    assert!(kinds.eq([ReflectKind::Scalar, ReflectKind::List, ReflectKind::List, ReflectKind::Struct]));
    assert!(unit.downcast_ref::<Unit>().is_some() && unit.variant().is_none() && unit.items().len() == 0);
}

#[test]
fn a_split_component_is_read_from_its_own_row() {
    let mut world = World::new();
    let bodies = (0..2000).map(|n| Body { alive: n % 2 == 0, at: Vec2::splat(n as f32), mass: n.into() });
    let last = *world.spawn_batch(bodies).last().unwrap();
    assert_eq!(printed(&world, last), ["Body { alive: false, at: Vec2 { x: 1999.0, y: 1999.0 }, mass: 1999.0 }"]);
}

#[test]
fn a_path_that_leads_nowhere_names_where_it_stops() {
    let order = vec![Order::Hold];
    let list = Reflected::of(&order);
    assert_fails(list.get("1"), "has no `1`");
    assert_fails(list.get("-1"), "has no `-1`");
    assert_fails(list.get("[0].to"), "Order` has no `to`");
    assert_fails(Reflected::of(&1_u8).get("x"), "`u8` has no `x`");
}

#[test]
fn types_that_cannot_be_seen_into_still_derive() {
    struct Foreign;

    #[derive(Component)]
    struct Mixed<T: Iterator> {
        seen: u8,
        _lock: Mutex<u8>,
        _call: Box<dyn Fn() + Send + Sync>,
        _list: Vec<Foreign>,
        _item: Option<T::Item>,
    }

    #[derive(Component)]
    #[repr(C, packed)]
    struct Packed(u8, u64);

    #[derive(Component)]
    union Either {
        _byte: u8,
    }

    #[derive(Component)]
    enum Never {}

    #[derive(Component)]
    struct Tag(PhantomData<Never>);

    type Concrete = Mixed<std::ops::Range<u8>>;
    let mut world = World::new();
    let mixed = Concrete { seen: 7, _lock: 0.into(), _call: Box::new(|| {}), _list: vec![Foreign], _item: None };
    let entity = world.spawn((mixed, Packed(1, 2), Either { _byte: 1 }, Tag(PhantomData)));
    let mixed = world.reflect(entity, ty::<Concrete>()).unwrap();
    assert_eq!(mixed.get("seen").unwrap().to_value(), 7.into());
    assert!(mixed.fields().skip(1).all(|(_, field)| field.to_value() == Value::Opaque));
    assert_eq!(format!("{:?}", mixed.get("_list").unwrap()), "<Vec<Foreign>>");
    assert!(mixed.get("_lock").unwrap().downcast_ref::<Mutex<u8>>().is_none(), "it has not opted in to writing");
    let all = printed(&world, entity);
    assert_eq!([&all[0], &all[2], &all[3]], ["<Either>", "<Packed>", "Tag(PhantomData<Never>)"]);
    assert_eq!(world.reflect(entity, ty::<Never>()).unwrap_err(), EntityError::Missing(entity, ty::<Never>().name()));
}

#[test]
fn lifetimes_and_unsized_parameters_still_derive() {
    #[derive(Component, Resource)]
    struct Label<'a, T: ?Sized>(&'a str, std::borrow::Cow<'a, str>, for<'b> fn(&'b u8) -> &'b u8, Box<T>);

    let mut world = World::new();
    let entity = world.spawn(Label::<str>("a", "b".into(), |byte| byte, "c".into()));
    let Value::Struct(fields) = read(&world, entity, ty::<Label<str>>(), "") else { panic!("it is a struct") };
    assert!(fields.into_iter().map(|(_, field)| field).eq(["a".into(), "b".into(), Value::Opaque, Value::Opaque]));
}

#[test]
fn sparse_components_are_listed_among_the_others() {
    #[derive(Component)]
    #[component(sparse)]
    struct Alight(u8);

    #[derive(Component)]
    struct Wood(u8);

    let mut world = World::new();
    let [cold, burning] = [1, 2].map(|n| world.spawn(Wood(n)));
    world.insert(burning, Alight(9)).unwrap();
    assert_eq!(printed(&world, burning), ["Alight(9)", "Wood(2)"]);
    assert_eq!(printed(&world, cold), ["Wood(1)"]);
    assert!(world.reflect(cold, ty::<Alight>()).is_err());
    world.despawn(cold).unwrap();
    assert_eq!(read(&world, burning, ty::<Alight>(), "0"), 9.into());
    assert_eq!(world.inspect_entity(cold).err(), Some(EntityError::Dead(cold)));
}

#[test]
fn a_type_is_found_by_any_name_that_only_it_has() {
    mod air {
        #[derive(stoa::Component)]
        pub struct Speed;
    }
    mod sea {
        #[derive(stoa::Component)]
        pub struct Speed;

        #[derive(stoa::Component)]
        pub struct Cargo<T>(pub T);
    }

    let mut world = World::new();
    assert_eq!(world.component_type("Speed"), Err(ReflectError::UnknownType("Speed".into())));
    let air = world.register_type::<air::Speed>();
    assert_eq!(world.component_type("Speed"), Ok(air));
    assert!(world.component_type("peed").is_err());

    let (sea, cargo) = (world.register_type::<sea::Speed>(), world.register_type::<sea::Cargo<String>>());
    assert_eq!(world.component_type("Speed"), Err(ReflectError::AmbiguousType("Speed".into())));
    assert_eq!(
        ["sea::Speed", air.name(), "Cargo<String>"].map(|name| world.component_type(name).unwrap()),
        [sea, air, cargo]
    );
    assert!(world.component_types().map(|ty| ty.name()).is_sorted() && world.component_types().any(|ty| ty == sea));
}

#[test]
fn the_resources_of_an_app_can_all_be_read() {
    #[derive(States, Clone, Copy, Debug, PartialEq, Eq)]
    enum Scene {
        Title,
    }

    #[derive(Resource)]
    #[resource(transient)]
    struct Score(u32);

    let mut app = App::new();
    app.insert_resource(Score(3)).insert_state(Scene::Title).add_plugin(InputPlugin).tick();
    let all = Vec::from_iter(app.world().inspect_resources().map(|resource| format!("{resource:?}")));
    assert!(all.contains(&"Score(3)".into()), "{all:?}");
    let time = app.world().reflect_resource("Time").unwrap();
    assert_eq!(time.get("fixed.steps").unwrap().to_value(), 1.into());
    assert!(!time.is_writable());
    assert_eq!(app.world().reflect_resource("State<Scene>").unwrap().to_value(), "Scene::Title".into());

    app.world_mut().remove_resource::<Score>();
    assert_fails(app.world().reflect_resource("Score"), "no type named `Score`");
}

#[test]
fn values_round_trip() {
    fn check<T: Reflect + PartialEq + std::fmt::Debug>(original: T) {
        assert_eq!(Value::of(&original).to::<T>().unwrap(), original);
    }
    let entity = World::new().spawn(());
    check((u64::MAX, i128::MIN, f32::MIN_POSITIVE, f64::INFINITY, 'é', String::from("text"), ()));
    check((Vec3::X, Vec3A::Y, Vec4::W, IVec2::NEG_Y, DVec3::Z, Quat::from_rotation_y(1.0)));
    check((Mat2::from_angle(1.0), Mat4::from_translation(Vec3::X), Affine2::from_translation(Vec2::Y)));
    check((Duration::from_nanos(1_234_567_891), VecDeque::from([1, 2]), [[1_u8; 2]; 3], Box::<[u8]>::from([4])));
    check(Order::Go { to: Vec2::ONE, then: Some(Box::new(Order::Follow(entity))) });
    check((Transform::default(), Color::WHITE, Name::new("door"), ChildOf(entity)));
    check(Value::from_variant("Any", [("thing", Value::List(vec![Value::Opaque]))]));
}
