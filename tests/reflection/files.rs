use stoa::prelude::*;
use stoa::{ComponentDescriptor, Reflect, Value};

use crate::{assert_fails, defaults, printed, read, ty};

fn app_with(descriptor: Option<ComponentDescriptor>) -> App {
    let mut app = App::new();
    descriptor.into_iter().for_each(|descriptor| _ = app.world_mut().define_component(descriptor).unwrap());
    app
}

fn pet() -> ComponentDescriptor {
    ComponentDescriptor::new("Pet").field("owner", None::<Entity>).field("tricks", 2_u8)
}

/// An app with a pet, whose owner does not have the id that a load would give it.
fn kennel() -> App {
    let mut app = app_with(Some(pet()));
    let world = app.world_mut();
    let (pet, gone) = (world.component_type("Pet").unwrap(), world.spawn(()));
    world.despawn(gone).unwrap();
    let (owner, dog) = (world.spawn(Name::new("owner")), world.spawn(Name::new("dog")));
    world.insert_value(dog, pet, &Value::from_fields([("owner", Value::of(&Some(owner)))])).unwrap();
    app
}

#[test]
fn a_save_follows_entities_and_gives_new_fields_their_defaults() {
    let saved = kennel();
    for game in [SavedGame::binary(saved.world()).unwrap(), SavedGame::text(saved.world()).unwrap()] {
        let mut app = app_with(Some(pet().field("fur", String::from("brown"))));
        app.load(&game).unwrap();
        let world = app.world();
        let [owner, dog] = ["owner", "dog"].map(|name| world.find(&Name::new(name)).unwrap());
        assert_eq!(printed(world, dog)[0], format!("Pet {{ owner: Some({owner}), tricks: 2, fur: \"brown\" }}"));
    }
}

#[test]
fn the_text_form_stays_readable() {
    let text = r#"(version: 2, entities: {
        0: { "stoa::Name": "owner" },
        1: { "stoa::Name": "dog", "stoa::Defined<Pet>": { "owner": Variant("Some", [("0", Entity(0))]), "tricks": Int(5) } },
    })"#;
    let mut app = app_with(Some(pet()));
    app.load(&SavedGame::from_bytes(text)).unwrap();
    let [owner, dog] = ["owner", "dog"].map(|name| app.world().find(&Name::new(name)).unwrap());
    assert_eq!(printed(app.world(), dog)[0], format!("Pet {{ owner: Some({owner}), tricks: 5 }}"));
}

#[test]
fn a_file_that_does_not_fit_the_definitions_is_refused() {
    let mut saved = kennel();
    let (game, checkpoint) = (SavedGame::text(saved.world()).unwrap(), saved.checkpoint().unwrap());
    let without_tricks = || ComponentDescriptor::new("Pet").field("owner", None::<Entity>);
    for (descriptor, expected) in [
        (None, "unknown component `stoa::Defined<Pet>`"),
        (Some(without_tricks()), "`Pet` has no `tricks`"),
        (Some(without_tricks().field("tricks", String::new())), "String` cannot hold 2"),
    ] {
        let mut app = app_with(descriptor);
        assert_fails(app.load(&game), expected);
        assert_fails(app.resume(&checkpoint), expected);
        assert!(app.world().is_empty());
    }
}

#[test]
fn a_value_that_a_hook_changes_during_a_load_is_put_back() {
    #[derive(Component, serde::Serialize, serde::Deserialize)]
    #[component(on_add = train)]
    struct Trainer;

    fn train(mut hook: stoa::Hook) {
        let (entity, pet) = (hook.entity(), hook.world().component_type("Pet").unwrap());
        hook.commands().queue(move |world| {
            let tricks = read(world, entity, pet, "tricks").to::<u8>().unwrap();
            world.set_field(entity, pet, "tricks", tricks + 1).unwrap();
        });
    }

    let mut world = World::new();
    world.saved_types().component::<Trainer>("Trainer");
    let (pet, dog) = (world.define_component(pet()).unwrap(), world.spawn(Name::new("dog")));
    world.insert_value(dog, pet, &defaults()).unwrap();
    world.insert(dog, Trainer).unwrap();
    world.load(&SavedGame::binary(&world).unwrap()).unwrap();
    assert_eq!(read(&world, world.find(&Name::new("dog")).unwrap(), pet, "tricks"), 3.into());
}

#[test]
fn a_view_serialises_as_plain_data() {
    #[derive(Reflect)]
    enum Step {
        Wait,
        Go(Vec2),
    }

    #[derive(Component)]
    struct Plan {
        steps: Vec<Step>,
        count: u64,
        call: fn(),
    }

    let mut world = World::new();
    let entity =
        world.spawn(Plan { steps: vec![Step::Wait, Step::Go(Vec2::new(0.1, 2.0))], count: u64::MAX, call: || {} });
    let json = serde_json::to_string(&world.reflect(entity, ty::<Plan>()).unwrap()).unwrap();
    assert_eq!(json, r#"{"steps":["Wait",{"Go":{"0":{"x":0.1,"y":2.0}}}],"count":18446744073709551615,"call":null}"#);
}
