use stoa::prelude::*;
use stoa::{InputEvent, Profiler, Reflect};
use stoa_inspector::InspectorPlugin;
use stoa_ui::{Gui, UiContext, UiPlugin, UiTesting, egui};

use crate::rig::{Body, Rig, Score, game, inspected};

#[test]
fn there_is_no_ui_until_the_key_which_the_game_does_not_see() {
    let mut app = inspected();
    app.play(3);
    assert!(app.world().get_resource::<UiContext>().is_none());
    app.send_input(InputEvent::KeyPressed(KeyCode::F2));
    assert!(!app.world().resource::<Keyboard>().pressed(KeyCode::F2));
    app.send_input(InputEvent::KeyReleased(KeyCode::F2)).play(1);
    app.shows("Tick 4").open();
    assert!(app.find_widget("Tick 4").is_none());
}

#[test]
fn the_tree_unfolds_and_the_search_takes_names_ids_components_and_tests() {
    let mut app = inspected();
    app.open().shows("2 of 3").click("Children of 1v1").shows("2v1 wheel");
    for (search, found) in [
        ("WHE", "2v1 wheel"),
        ("1", "1v1 cart"),
        ("0v1", "0v1 hero"),
        ("body car", "1v1 cart"),
        ("Body.health<60", "1v1 cart"),
        ("body.at.x=0", "0v1 hero"),
    ] {
        inspected().open().enter("Search", search).shows("1 of 3").shows(found);
    }
    inspected().open().enter("Search", "Boddy.health<60").shows("No component is named `Boddy`");
    inspected().open().enter("Search", "Body.health<=60").shows("A test has one of <, > and =");
}

#[test]
fn a_large_world_is_searched_to_its_end() {
    let mut app = inspected();
    app.world_mut().spawn_batch(
        (0..120_000).map(|row| Body { at: Vec2::ZERO, health: if row == 119_999 { f32::NAN } else { 1.0 } }),
    );
    app.open().shows("120002 of 120003").enter("Search", "Body.health=NaN").shows("120002v1 Body");
}

#[test]
fn fields_are_edited_where_the_type_allows() {
    #[derive(Reflect, Clone, Debug, PartialEq)]
    enum Order {
        Hold,
        Patrol(u8),
    }

    #[derive(Component, Reflect, Clone, Debug, PartialEq)]
    struct Guard {
        order: Order,
        is_awake: bool,
        stops: Vec<u8>,
    }

    #[derive(Component, Clone)]
    struct Badge(u32);

    let mut app = inspected();
    let guard = app.world_mut().spawn((Guard { order: Order::Hold, is_awake: false, stops: vec![] }, Badge(77)));
    app.open().click("3v1 Badge, Guard").click("Guard.is_awake").click("Hold").click("Patrol").shows("77");
    assert!(app.find_widget("Badge.0").is_none());
    app.click("+");
    assert_eq!(
        *app.world().get::<Guard>(guard).unwrap(),
        Guard { order: Order::Patrol(0), is_awake: true, stops: vec![0] }
    );

    app.click("Resources")
        .enter("Score.bonus", "4")
        .enter("Score.bonus", "-1")
        .shows("Score.bonus: `u32` cannot hold -1");
    assert_eq!(app.world().resource::<Score>().bonus, 4);
}

#[test]
fn looking_at_everything_leaves_the_run_as_it_would_have_been() {
    let odd = |app: &mut App| {
        _ = app.world_mut().spawn(Body { at: Vec2::new(f32::NAN, 0.123_456_79), health: f32::INFINITY })
    };
    let (mut plain, mut app) = (game(), inspected());
    odd(&mut plain);
    odd(&mut app);
    let (expected, mut seen) = (plain.play(200), app.play(90));
    app.open().click("3v1 Body");
    for number in ["Body.at.x", "Body.at.y", "Body.health"] {
        app.click(number).press_key(KeyCode::Enter);
    }
    for label in ["0v1 hero", "watch Body.health", "Resources", "Systems", "Tables", "Entities"] {
        app.click(label);
        seen.extend(app.play(5));
    }
    app.click("why Body.health").check().scrub(0.3).click("System >").click("< Tick").scrub(1.0);
    assert_eq!(app.world().checksum(), expected[119]);
    app.click("Resume");
    seen.extend(app.play(80));
    assert_eq!(seen, expected);
}

#[test]
fn a_click_in_the_world_picks_and_is_kept_from_the_game() {
    let mut app = inspected();
    app.open().click("Pick").send_input(InputEvent::MouseMoved(Some(Vec2::new(210.0, 290.0))));
    app.send_input(InputEvent::MousePressed(MouseButton::Left));
    assert!(!app.world().resource::<Mouse>().pressed(MouseButton::Left));
    app.send_input(InputEvent::MouseReleased(MouseButton::Left)).shows("Entity 1v1").click("Pick");
    app.send_input(InputEvent::MouseMoved(Some(Vec2::ZERO))).send_input(InputEvent::MousePressed(MouseButton::Left));
    assert!(app.world().resource::<Mouse>().pressed(MouseButton::Left));
}

#[test]
fn the_game_can_say_where_a_position_is() {
    #[derive(Component, Clone)]
    struct Boat {
        bow: Vec2,
    }

    let mut app = game();
    app.add_plugin(InspectorPlugin::default().positions(|boat: &Boat| boat.bow))
        .world_mut()
        .spawn(Boat { bow: Vec2::splat(500.0) });
    app.open().click("Pause").send_input(InputEvent::MouseMoved(Some(Vec2::splat(505.0))));
    app.send_input(InputEvent::MousePressed(MouseButton::Left)).shows("Entity 3v1");
}

#[test]
fn systems_show_their_conflicts_and_tables_their_memory() {
    let mut app = inspected();
    app.open().click("Systems").play(2);
    app.click("FixedUpdate: heal").shows("Writes Body").shows("Body keeps it from running beside walk, poison");
    assert!(app.world().resource::<Profiler>().is_enabled());
    app.click("Tables").shows("ChildOf, Name");
    assert!(!app.world().resource::<Profiler>().is_enabled());
}

#[test]
fn it_works_over_a_games_own_scaled_modal_menu() {
    let mut app = inspected();
    app.add_plugin(UiPlugin::default().scale_to_fit([640.0, 700.0])).add_systems(Update, |gui: Gui| {
        egui::Modal::new(egui::Id::unique("menu")).show(&gui, |ui| ui.button("Start"));
    });
    app.open().click("Tick >").shows("Tick 1");
    assert_eq!(app.world().resource::<UiContext>().zoom_factor(), 2.0);
}

#[test]
fn a_type_that_cannot_be_snapshotted_is_named_and_the_rest_works() {
    #[derive(Resource)]
    struct Socket;

    let mut app = inspected();
    let message = format!("Cannot record: {}.", app.insert_resource(Socket).snapshot().unwrap_err());
    assert!(message.contains("Socket"));
    app.play(3);
    app.open().shows(&message).click("Tick >").click("0v1 hero").enter("Body.health", "5");
    assert_eq!((app.now(), app.hero().health), (4, 5.0));
    app.click("why Body.health").shows("That needs a recording.");
}
