use stoa::prelude::*;
use stoa_inspector::InspectorPlugin;
use stoa_ui::UiTesting;

use crate::rig::{Body, FRAME, Rig, game, inspected, labels};

#[derive(States, Clone, Copy, Debug, PartialEq, Eq)]
enum Weather {
    Fair,
    Storm,
}

fn at_tick(tick: u64) -> impl FnMut(Res<'_, Time>) -> bool {
    move |time| time.fixed().steps() == tick
}

#[test]
fn it_names_the_system_the_tick_and_the_old_value_as_of_the_moment_that_is_shown() {
    let mut app = inspected();
    app.play(140);
    app.open().click("0v1 hero").click("why Body.health").shows("Tick 98: changed from 109.0 to 119.0 by `heal`");
    app.scrub(0.6).click("why Body.health").shows("Tick 70: changed from 110.0 to 109.0 by `poison`");
    app.click("Go").shows("In tick 70, after `poison`").click("< System").click("why Body.health");
    app.shows("Tick 48: changed from 100.0 to 110.0 by `heal`").shows("In tick 70, after `heal`");
    assert!(labels(app.click("why Body.at.y").shows("Dismiss")).contains("No tick has changed it since tick 0"));
}

#[test]
fn a_change_that_the_same_tick_takes_back_is_found_and_so_is_one_in_a_transition() {
    fn lift(body: &mut Body) {
        body.at.y += 1.0;
    }
    fn lower(body: &mut Body) {
        body.at.y -= 1.0;
    }
    let mut app = inspected();
    app.insert_state(Weather::Fair).add_systems(OnEnter(Weather::Storm), lower);
    let brew = |mut next: ResMut<NextState<Weather>>| next.set(Weather::Storm);
    app.add_systems(FixedUpdate, (lift, brew).run_if(at_tick(5))).play(70);
    app.open().click("0v1 hero").click("why Body.at.y").shows("Tick 5: changed from 0.0 to 1.0 by `lift`");
    app.shows("Tick 5: changed from 1.0 to 0.0 by `lower`");

    // The transition that the tick has asked for waits while the tick is shown half done.
    app.click("Go").click("< Tick");
    (0..5).for_each(|_| _ = app.click("System >"));
    assert_eq!(app.world().resource::<NextState<Weather>>().get(), Some(Weather::Storm));
}

#[test]
fn it_says_what_despawned_an_entity() {
    fn wreck(names: stoa::Lookup<Name>, mut commands: Commands) {
        commands.despawn(names.find(&Name::new("cart")).unwrap());
    }
    fn litter(mut commands: Commands) {
        commands.spawn(());
    }
    fn flood(world: &mut World) {
        world.despawn_all::<With<ChildOf>>();
    }
    let ask = |plant: fn(&mut App), entity: &str, answer: &str| {
        let mut app = inspected();
        app.add_systems(FixedUpdate, litter.run_if(at_tick(20))).add_plugin(plant).open();
        app.click("Children of 1v1").click(entity).play(100);
        app.click("What despawned it?").shows(answer);
    };
    let by_command: fn(&mut App) = |app| _ = app.add_systems(FixedUpdate, wreck.run_if(at_tick(20)));
    ask(by_command, "1v1 cart", "Tick 20: despawned by the commands of `wreck`");
    ask(by_command, "2v1 wheel", "Tick 20: despawned by `wreck`, which despawned its ancestor 1v1");
    ask(
        |app| _ = app.add_systems(FixedUpdate, flood.run_if(at_tick(30))),
        "2v1 wheel",
        "Tick 30: despawned by `flood`",
    );
    let by_state = |app: &mut App| {
        let wheel = app.named("wheel");
        app.insert_state(Weather::Fair).world_mut().insert(wheel, DespawnOnExit(Weather::Fair)).unwrap();
        app.add_systems(
            FixedUpdate,
            (|mut next: ResMut<NextState<Weather>>| next.set(Weather::Storm)).run_if(at_tick(9)),
        );
    };
    ask(by_state, "2v1 wheel", "Tick 9: despawned by the transition to `Weather::Storm`");
}

/// Frames of several ticks, so that the one to stop in is passed.
fn run_fast(app: &mut App) {
    (0..20).for_each(|_| app.step(FRAME * 8));
}

#[test]
fn a_watch_stops_in_the_very_tick_of_a_change_or_of_passing_a_limit() {
    let watching = |field: &str| {
        let mut app = inspected();
        app.open().click("0v1 hero").click(&format!("watch {field}"));
        app
    };
    let mut app = watching("Body.health");
    run_fast(app.click("on a change").open());
    app.shows("Tick 70").shows("Tick 70: changed from 100.0 to 99.0 by `poison`");

    let mut app = watching("Body.at.x");
    run_fast(app.click("above").enter("Limit", "42.5"));
    app.shows("Stopped by the watch on Body.at.x of 0v1, in tick 43.");
    assert_eq!(app.hero().at.x, 43.0);
    run_fast(app.click("Branch"));
    assert!(app.now() > 150, "it stops when the limit is passed, and not for as long as it is");
}

#[test]
fn a_watch_finds_a_nan_in_any_entity() {
    fn divide(body: &mut Body, _: Without<crate::rig::Hero>) {
        body.at = (body.at - body.at).normalize();
    }
    let mut app = inspected();
    app.add_systems(FixedUpdate, divide.run_if(at_tick(33))).open().click("0v1 hero").click("watch Body.at");
    run_fast(app.click("on NaN").click("in any entity"));
    app.shows("Stopped by the watch on Body.at of 1v1, in tick 33.");
    assert!(labels(&mut app).contains("by `divide`"));
}

#[test]
fn a_watch_works_without_a_recording() {
    let mut app = game();
    app.add_plugin(InspectorPlugin::default().recording(false)).open().click("0v1 hero").click("watch Body.health");
    run_fast(app.click("on a change"));
    app.shows("Stopped by the watch on Body.health of 0v1, in tick 70.").shows("Tick 72");
}

#[test]
fn the_despawns_of_what_a_search_matches_are_counted_by_cause() {
    #[derive(Component, Clone)]
    struct Moth(u64);

    fn hatch(time: Res<Time>, mut commands: Commands) {
        commands.spawn(Moth(time.fixed().steps()));
    }
    fn age(moths: Query<(Entity, &Moth)>, time: Res<Time>, mut commands: Commands) {
        let old = moths.iter().filter(|(_, moth)| moth.0 + 100 == time.fixed().steps());
        old.for_each(|(moth, _)| commands.despawn(moth));
    }
    fn swat(world: &mut World) {
        world.despawn_where::<&Moth, ()>(|moth| moth.0 == 60);
        world.despawn_all::<With<ChildOf>>();
    }
    let mut app = inspected();
    app.add_systems(FixedUpdate, (hatch, age, swat.run_if(at_tick(65)))).play(130);
    app.open().enter("Search", "moth").click("Despawns").shows("Despawned in ticks 1 to 130");
    let shown = labels(&mut app);
    assert!(shown.contains("30 by the commands of `age`, lately") && shown.contains("1 by `swat`, lately"), "{shown}");
    app.click("Go").shows("In tick 130, after `age`").shows("What spawned it?");
}
