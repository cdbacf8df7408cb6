//! A ball to steer, with a pause menu, a settings screen and rebinding. Escape or Start pauses.

use stoa::prelude::*;
use stoa_ui::egui::{self, Id, Modal};
use stoa_ui::{Gui, Rebind, UiPlugin};

#[derive(Action, Clone, Copy)]
enum Play {
    Move,
    Sprint,
    Pause,
    /// Only the menu presses this.
    Grow,
}

#[derive(Component)]
struct Ball {
    at: Vec2,
    radius: f32,
}

#[derive(Clone, Copy, PartialEq)]
enum Page {
    Main,
    Settings,
}

/// None of this is the simulation's, so the menu may change it.
#[derive(Resource)]
#[resource(transient)]
struct Menu {
    page: Option<Page>,
    name: String,
    name_size: f32,
}

fn main() -> Result<AppExit, RunError> {
    let mut app = App::new();
    app.world_mut().spawn(Ball { at: Vec2::new(200.0, 360.0), radius: 24.0 });
    app.add_plugin(WindowPlugin::new("Menu"))
        .add_plugin(UiPlugin::default().scale_to_fit([400.0, 400.0]).style(|style| style.spacing.item_spacing.y = 6.0))
        .insert_resource(Menu { page: Some(Page::Main), name: String::new(), name_size: 14.0 })
        .bind(Play::Move, Binding::WASD)
        .bind(Play::Move, Stick::Left)
        .bind(Play::Sprint, KeyCode::Space)
        .bind(Play::Sprint, GamepadButton::South)
        .bind(Play::Pause, KeyCode::Escape)
        .bind(Play::Pause, GamepadButton::Start)
        .add_layer(Circles::at(field!(Ball, at)).radius(field!(Ball, radius)).fixed_color(Color::rgb(77, 171, 247)))
        .add_systems(FixedUpdate, steer)
        .add_systems(Update, (pause, name_tag, menu).chain())
        .run()
}

fn steer(actions: Res<Actions<Play>>, mut balls: Query<&mut Ball>) {
    balls.for_each(|mut ball| {
        ball.at += actions.axis2(Play::Move) * if actions.pressed(Play::Sprint) { 12.0 } else { 5.0 };
        ball.radius += 8.0 * actions.axis(Play::Grow);
    });
}

fn pause(actions: Res<Actions<Play>>, mut menu: ResMut<Menu>, mut time: ResMut<Time>) {
    if actions.just_pressed(Play::Pause) {
        menu.page = menu.page.xor(Some(Page::Main));
    }
    time.set_paused(menu.page.is_some());
}

fn name_tag(gui: Gui, menu: Res<Menu>) {
    egui::Area::new(Id::unique("name")).fixed_pos([8.0, 8.0]).interactable(false).show(&gui, |ui| {
        ui.add(egui::Label::new(egui::RichText::new(&menu.name).size(menu.name_size)).extend());
    });
}

fn menu(gui: Gui, mut menu: ResMut<Menu>, mut map: ResMut<ActionMap>, mut exit: EventWriter<AppExit>) {
    let Some(page) = menu.page else { return };
    let modal = Modal::new(Id::unique(("menu", page == Page::Main))).show(&gui, |ui| match page {
        Page::Main => {
            ui.set_width(140.0);
            ui.vertical_centered_justified(|ui| {
                ui.heading("Paused");
                if ui.button("Resume").clicked() {
                    ui.close();
                }
                if ui.button("Grow").clicked() {
                    map.press(Play::Grow);
                    ui.close();
                }
                if ui.button("Settings").clicked() {
                    menu.page = Some(Page::Settings);
                }
                if ui.button("Quit").clicked() {
                    exit.send(AppExit::SUCCESS);
                }
            });
        }
        Page::Settings => {
            ui.heading("Settings");
            ui.add(egui::TextEdit::singleline(&mut menu.name).hint_text("Name"));
            ui.add(egui::Slider::new(&mut menu.name_size, 8.0..=48.0).text("Size of the name"));
            ui.add(Rebind::<Play>::new(&mut map));
            if ui.button("Back").clicked() {
                ui.close();
            }
        }
    });
    if modal.should_close() {
        menu.page = (page == Page::Settings).then_some(Page::Main);
    }
}
