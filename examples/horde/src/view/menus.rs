//! The screens: title, pause, settings, the choice of an upgrade, and the end of a run.

use egui::{Button, Color32, Id, Modal, RichText, Slider, TextEdit, Ui, vec2};
use stoa::PlayerFiles;
use stoa_ui::Rebind;

use super::style::{GOLD, INK};
use super::*;

/// What covers the scene's own screen. Time stands still under it in a run.
#[derive(States, Clone, Copy, Debug, PartialEq, Eq)]
#[states(transient)]
pub enum Page {
    None,
    Pause,
    Settings,
}

#[derive(SystemParam)]
struct Menu<'w> {
    gui: Gui<'w>,
    map: ResMut<'w, ActionMap>,
    page: ResMut<'w, NextState<Page>>,
    profile: ResMut<'w, Profile>,
    disk: ResMut<'w, Disk>,
}

pub fn plugin(app: &mut App) {
    let screens = (
        title.run_if(in_state(Scene::Title)),
        level_up.run_if(in_state(Turn::Choose)),
        ending.run_if(in_state(Turn::Over)),
    );
    app.insert_state(Page::None).add_systems(Update, (hold_time, screens.run_if(in_state(Page::None))));
    app.add_systems(Update, (pause.run_if(in_state(Page::Pause)), settings.run_if(in_state(Page::Settings))));
}

/// Shows a menu, and says whether the player has asked to go back.
fn panel(gui: &Gui, heading: &str, width: f32, contents: impl FnOnce(&mut Ui)) -> bool {
    let frame = egui::Frame::window(&gui.global_style()).corner_radius(2).fill(INK.gamma_multiply(0.94));
    let modal = Modal::new(Id::unique(heading)).frame(frame).backdrop_color(Color32::from_black_alpha(60));
    let response = modal.show(gui, |ui| {
        ui.set_width(width);
        ui.vertical_centered_justified(|ui| {
            ui.label(RichText::new(heading).size(if heading == "HORDE" { 50.0 } else { 20.0 }).color(GOLD));
            contents(ui);
        });
    });
    response.should_close()
}

fn high_scores(ui: &mut Ui, profile: &Profile) {
    for (name, score) in &profile.scores {
        let name = if name.trim().is_empty() { "Nameless" } else { name };
        egui::Sides::new().height(9.0).show(ui, |ui| ui.label(name), |ui| ui.colored_label(GOLD, score.to_string()));
    }
}

fn hold_time(
    actions: Res<Actions<Play>>,
    (turn, page): (Res<State<Turn>>, Res<State<Page>>),
    (mut next, mut time): (ResMut<NextState<Page>>, ResMut<Time>),
) {
    if actions.just_pressed(Play::Pause) && turn.get() == Turn::Fight {
        next.set(if page.get() == Page::None { Page::Pause } else { Page::None });
    }
    time.set_paused(page.get() != Page::None && turn.get() != Turn::Idle);
}

fn title(mut menu: Menu, files: Res<PlayerFiles>, mut exit: EventWriter<AppExit>) {
    panel(&menu.gui, "HORDE", 160.0, |ui| {
        ui.label("Last four minutes.\nThen slay the Reaper.\n");
        menu.disk.must_load = menu.disk.may_load && files.exists(files::RUN) && ui.button("Continue").clicked();
        if ui.button("New run").clicked() {
            menu.map.press(Flow::Start);
        }
        if ui.button("Settings").clicked() {
            menu.page.set(Page::Settings);
        }
        if cfg!(not(target_family = "wasm")) && ui.button("Quit").clicked() {
            exit.send(AppExit::SUCCESS);
        }
        high_scores(ui, &menu.profile);
    });
}

fn pause(mut menu: Menu) {
    let goes_back = panel(&menu.gui, "Paused", 130.0, |ui| {
        if ui.button("Resume").clicked() {
            ui.close();
        }
        if ui.button("Settings").clicked() {
            menu.page.set(Page::Settings);
        }
        if ui.button("Save and leave").clicked() {
            menu.map.press(Flow::Leave);
            ui.close();
        }
    });
    if goes_back {
        menu.page.set(Page::None);
    }
}

fn settings(mut menu: Menu, scene: Res<State<Scene>>, files: Res<PlayerFiles>) {
    let goes_back = panel(&menu.gui, "Settings", 505.0, |ui| {
        ui.vertical(|ui| {
            ui.add(Slider::new(&mut menu.profile.music, 0..=100).step_by(5.0).text("Music"));
            ui.add(Slider::new(&mut menu.profile.effects, 0..=100).step_by(5.0).text("Effects"));
            ui.checkbox(&mut menu.profile.shakes, "Screen shake");
            ui.checkbox(&mut menu.profile.fullscreen, "Full screen");
            if ui.add(Rebind::<Play>::new(&mut menu.map)).changed() {
                menu.disk.report(files.path(files::BINDINGS).and_then(|path| menu.map.save(path)));
            }
        });
        if ui.button("Back").clicked() {
            ui.close();
        }
    });
    if goes_back {
        menu.page.set(if scene.get() == Scene::Title { Page::None } else { Page::Pause });
    }
}

fn level_up(mut menu: Menu, run: Res<Run>, art: Res<Art>) {
    panel(&menu.gui, &format!("Level {}", run.level), 250.0, |ui| {
        for &upgrade in &run.offer {
            let icon = menu.gui.sprite(&art.icons, upgrade as u32).fit_to_exact_size(vec2(32.0, 32.0));
            let words = format!("{} {}\n{}", upgrade.name(), run.rank(upgrade) + 1, upgrade.description());
            if ui.add(Button::new((icon, words, egui::Atom::grow()))).clicked() {
                menu.map.press(upgrade);
            }
        }
    });
}

fn ending(mut menu: Menu, run: Res<Run>) {
    panel(&menu.gui, if run.is_won { "Dawn breaks" } else { "You fell" }, 170.0, |ui| {
        ui.label(format!("{}   Level {}   {} slain\nScore {}", run.clock(), run.level, run.kills, run.score()));
        let Profile { name, scores, .. } = &mut *menu.profile;
        if let Some((entry, _)) = menu.disk.place.and_then(|place| scores.get_mut(place)) {
            ui.colored_label(GOLD, "A high score! Your name:");
            ui.add(TextEdit::singleline(name).hint_text("Name").char_limit(12).align(egui::Align2::CENTER_CENTER));
            entry.clone_from(name);
        }
        high_scores(ui, &menu.profile);
        for (label, flow) in [("Again", Flow::Start), ("Title", Flow::Leave)] {
            if ui.button(label).clicked() {
                menu.map.press(flow);
            }
        }
    });
}
