//! The mouse and fingers.

use stoa::{CursorGrab, CursorIcon};

use super::*;

const FIELD: Vec2 = Vec2::new(900.0, 500.0);

fn tools(gui: &Gui, form: &mut Form) {
    window(gui, |ui| {
        form.button(ui, "Build");
        form.button(ui, "Sell");
        ui.add(egui::Slider::new(&mut form.volume, 0.0..=1.0).text("Volume"));
    });
}

#[test]
fn clicks_that_arrive_within_one_frame_each_land_and_fire_no_shot() {
    for plugin in [UiPlugin::default(), UiPlugin::default().scale_to_fit([300.0, 300.0])] {
        let mut app = game_with(plugin, tools);
        let [build, sell] = ["Build", "Sell"].map(|label| app.widget(label).rect.center());
        app.send(click_at(build)).send(click_at(sell)).send([InputEvent::Wheel(Vec2::Y)]);
        app.send([TouchPhase::Started, TouchPhase::Ended].map(|phase| InputEvent::Touch(3, phase, build))).frames(8);
        assert_eq!(app.form().clicks, ["Build", "Sell", "Build"]);
        assert_eq!(app.form().leaks, 0);
    }
}

#[test]
fn a_ui_that_is_scaled_to_fit_has_its_size_in_a_window_of_any_shape() {
    for (window, expected) in
        [([1280, 720], [640.0, 360.0]), ([320, 400], [640.0, 800.0]), ([900, 180], [1800.0, 360.0])]
    {
        let mut app = game_with(UiPlugin::default().scale_to_fit([640.0, 360.0]), tools);
        app.world_mut().resource_mut::<stoa::Settings>().size = window;
        assert_eq!(app.click("Build").form().clicks, ["Build"]);
        assert_eq!(app.world().resource::<stoa_ui::UiContext>().content_rect().size(), egui::Vec2::from(expected));
    }
}

#[test]
fn a_click_lands_however_slow_the_frames_are() {
    let mut app = game(tools);
    let build = app.widget("Build").rect.center();
    app.send(click_at(build));
    (0..3).for_each(|_| app.step(Duration::from_secs(2)));
    assert_eq!(app.form().clicks, ["Build"]);
}

#[test]
fn a_click_beside_the_ui_is_the_games_even_if_the_pointer_was_on_it() {
    let mut app = game(tools);
    app.click("Build").send(click_at(FIELD)).frames(1);
    assert_eq!(app.form().leaks, 2, "one tick and one frame");
    assert!(!app.world().resource::<stoa_ui::UiContext>().is_pointer_over_egui());
}

#[test]
fn a_drag_stays_with_whoever_it_began_on() {
    let mut app = game(tools);
    let (slider, fires) =
        (app.widget("Volume").rect.center(), |app: &App| app.world().resource::<Actions<Play>>().pressed(Play::Fire));
    let ([to_slider, press, release], to_field) = (click_at(slider), InputEvent::MouseMoved(Some(FIELD)));
    app.send([to_slider.clone(), press.clone(), to_field, release.clone()]).frames(3);
    assert_eq!((app.form().volume, app.form().leaks), (1.0, 0));

    assert!(fires(app.send([press, to_slider]).frames(2)));
    assert!(!fires(app.send([release]).frames(2)));
    assert_eq!(app.form().volume, 1.0);
}

#[test]
fn a_second_finger_works_a_button_while_the_first_plays() {
    let mut app = game(tools);
    let build = app.widget("Build").rect.center();
    app.send([InputEvent::Touch(0, TouchPhase::Started, FIELD)]);
    app.send([TouchPhase::Started, TouchPhase::Ended].map(|phase| InputEvent::Touch(1, phase, build))).frames(3);
    assert_eq!(app.form().clicks, ["Build"]);
    assert_eq!(Vec::from_iter(app.world().resource::<Touches>().iter().map(|touch| touch.id)), [0]);
}

#[test]
fn a_press_that_is_cut_short_clicks_nothing() {
    let mut app = game(tools);
    let build = app.widget("Build").rect.center();
    let [arrive, press, release] = click_at(build);
    app.send([arrive, press, InputEvent::FocusLost, release]).frames(3);
    app.send([TouchPhase::Started, TouchPhase::Cancelled].map(|phase| InputEvent::Touch(0, phase, build))).frames(3);
    assert_eq!(app.click("Sell").form().clicks, ["Sell"]);
}

#[test]
fn a_panel_takes_clicks_and_a_hud_that_is_not_interactable_does_not() {
    let mut app = game(|gui, _| {
        gui.root_ui(|ui| egui::Panel::left("side").show(ui, |ui| ui.label("Side")));
        let hud = egui::Area::new(egui::Id::unique("hud")).fixed_pos([600.0, 10.0]).interactable(false);
        hud.show(gui, |ui| ui.label("Score"));
    });
    let score = app.widget("Score").rect.center();
    assert_eq!(app.send(click_at(Vec2::new(10.0, 600.0))).frames(1).form().leaks, 0);
    assert_eq!(app.send(click_at(score)).frames(1).form().leaks, 2);
}

#[test]
fn the_ui_borrows_the_cursor_and_the_games_systems_never_notice() {
    let mut app = game(tools);
    app.add_systems(Update, |cursor: Res<Cursor>| assert_eq!(cursor.icon, CursorIcon::Crosshair));
    app.world_mut().resource_mut::<Cursor>().icon = CursorIcon::Crosshair;
    assert_eq!(app.click("Build").world().resource::<Cursor>().icon, CursorIcon::Default);
    app.send([InputEvent::MouseMoved(Some(FIELD))]).frames(1);
    assert_eq!(app.world().resource::<Cursor>().icon, CursorIcon::Crosshair);

    app.world_mut().resource_mut::<Cursor>().grab = CursorGrab::Locked;
    assert_eq!(app.click("Sell").form().clicks, ["Build"], "a locked pointer points at nothing");
}

#[test]
#[should_panic(expected = "no widget has the label \"Buy\"; the UI shows [")]
fn a_label_that_is_not_shown_is_named() {
    game(tools).click("Buy");
}

#[test]
fn locking_the_mouse_leaves_no_button_stuck_and_fingers_still_work() {
    let mut app = game(tools);
    let grab = |app: &mut App, grab| app.world_mut().resource_mut::<Cursor>().grab = grab;
    let [slider, sell] = ["Volume", "Sell"].map(|label| app.widget(label).rect.center());
    let [arrive, press, release] = click_at(slider);
    grab(app.send([arrive, press]).frames(2), CursorGrab::Locked);
    app.send([release]).frames(2);
    assert!(!app.world().resource::<stoa_ui::UiContext>().input(|input| input.pointer.any_down()));

    app.send([TouchPhase::Started, TouchPhase::Ended].map(|phase| InputEvent::Touch(0, phase, sell))).frames(3);
    grab(&mut app, CursorGrab::None);
    assert_eq!(app.click("Build").form().clicks, ["Sell", "Build"]);
}
