//! A choice in a menu is part of the simulation, and nothing else of the UI is.

use super::*;

#[derive(Resource, Checksum, Clone, Default)]
struct Level(u32);

fn simulation() -> App {
    let mut app = App::new();
    app.threads(1).init_resource::<Level>().add_actions::<Play>();
    app.add_systems(FixedUpdate, |actions: Res<Actions<Play>>, mut level: ResMut<Level>| {
        level.0 += u32::from(actions.just_pressed(Play::Upgrade));
    });
    app
}

fn level_up(gui: Gui, mut map: ResMut<ActionMap>) {
    egui::Modal::new(egui::Id::unique("level up")).show(&gui, |ui| {
        if ui.button("Upgrade").clicked() {
            map.press(Play::Upgrade);
        }
    });
}

fn level(app: &App) -> u32 {
    app.world().resource::<Level>().0
}

#[test]
fn choices_made_in_a_pause_are_replayed_without_the_ui_and_rolled_back() {
    let mut live = simulation();
    live.record().add_plugin(UiPlugin::default()).add_systems(Update, level_up).frames(3);
    let before = live.snapshot().unwrap();
    live.world_mut().resource_mut::<Time>().set_paused(true);
    assert_eq!(level(live.click("Upgrade").frames(9).click("Upgrade")), 0);
    live.world_mut().resource_mut::<Time>().set_paused(false);
    assert_eq!(level(live.frames(3)), 2);

    let (replay, mut again) = (live.world().recording().unwrap(), simulation());
    let ticks = replay.ticks();
    again.replay(replay).unwrap();
    (0..ticks).for_each(|_| again.tick());
    assert_eq!((level(&again), again.world().checksum()), (2, live.world().checksum()));

    live.restore(&before).unwrap();
    assert_eq!(level(live.frames(3)), 0);
}

#[test]
fn widgets_in_a_fixed_stage_are_refused_by_name_before_any_tick() {
    let mut app = simulation();
    app.add_plugin(UiPlugin::default()).add_systems(FixedUpdate, level_up);
    let error = app.add_plugin(HeadlessPlugin::frames(3)).run().unwrap_err().to_string();
    assert!(error.contains("::level_up` takes a `Gui` in a fixed stage"), "{error}");
    assert_eq!(app.world().resource::<Time>().fixed().steps(), 0);
}
