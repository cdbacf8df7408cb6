//! The UI, worked by injected events. Only `drawing` needs a graphics adapter, which may be software.

mod drawing;
mod menus;
mod pointer;
mod rebinding;
mod simulation;
mod typing;

use std::time::Duration;

use stoa::prelude::*;
use stoa::{Control, Cursor, GamepadId, InputEvent, TouchPhase};
use stoa_ui::{FoundWidget, Gui, UiPlugin, UiTesting, egui};

#[derive(Action, Clone, Copy, Debug, PartialEq)]
enum Play {
    Move,
    Fire,
    DropBomb,
    Upgrade,
}

/// Just over a tick.
const FRAME: Duration = Duration::from_micros(16_667);
const PAD: GamepadId = GamepadId(0);

/// What the widgets hold, and what the game has seen.
#[derive(Resource, Default)]
#[resource(transient)]
struct Form {
    name: String,
    town: String,
    volume: f32,
    lives: u32,
    is_open: bool,
    clicks: Vec<&'static str>,
    /// In how many ticks and frames any input reached the game.
    leaks: u32,
}

impl Form {
    fn button(&mut self, ui: &mut egui::Ui, label: &'static str) {
        if ui.button(label).clicked() {
            self.clicks.push(label);
        }
    }
}

fn watch(actions: Res<Actions<Play>>, devices: (Res<Keyboard>, Res<Mouse>, Res<Touches>), mut form: ResMut<Form>) {
    let (keys, mouse, touches) = devices;
    let is_raw = keys.just_pressed(KeyCode::KeyW) || !keys.text().is_empty() || mouse.just_pressed(MouseButton::Left);
    let is_raw = is_raw || mouse.wheel() != Vec2::ZERO || touches.just_started().len() > 0;
    form.leaks += u32::from(is_raw || *actions != Actions::default());
}

/// A game whose UI is `show`, and has settled.
fn game(show: fn(&Gui, &mut Form)) -> App {
    game_with(UiPlugin::default(), show)
}

fn game_with(plugin: UiPlugin, show: fn(&Gui, &mut Form)) -> App {
    let mut app = App::new();
    app.threads(1).add_plugin(plugin).insert_resource(Form { is_open: true, ..Form::default() });
    for binding in [Binding::WASD, Binding::ARROWS, Binding::DPAD, Stick::Left.into()] {
        app.bind(Play::Move, binding);
    }
    for control in [MouseButton::Left.into(), Control::Tap, KeyCode::Space.into(), GamepadButton::South.into()] {
        app.bind(Play::Fire, control);
    }
    app.add_systems(FixedUpdate, watch).add_systems(Update, watch);
    app.add_systems(Update, move |gui: Gui, mut form: ResMut<Form>| show(&gui, &mut form)).frames(4);
    app
}

fn window(gui: &Gui, contents: impl FnOnce(&mut egui::Ui)) {
    egui::Window::new("Tools").show(gui, contents);
}

trait Player {
    fn frames(&mut self, count: u32) -> &mut Self;
    fn send(&mut self, events: impl IntoIterator<Item = InputEvent>) -> &mut Self;
    fn form(&mut self) -> &mut Form;
    fn widget(&mut self, label: &str) -> FoundWidget;

    /// Presses and releases it, and plays on for a few ticks.
    fn tap(&mut self, button: GamepadButton) -> &mut Self {
        self.send([1.0, 0.0].map(|level| InputEvent::GamepadButton(PAD, button, level))).frames(4)
    }
}

impl Player for App {
    fn frames(&mut self, count: u32) -> &mut Self {
        (0..count).for_each(|_| self.step(FRAME));
        self
    }

    fn send(&mut self, events: impl IntoIterator<Item = InputEvent>) -> &mut Self {
        events.into_iter().fold(self, App::send_input)
    }

    fn form(&mut self) -> &mut Form {
        self.world_mut().resource_mut()
    }

    #[track_caller]
    fn widget(&mut self, label: &str) -> FoundWidget {
        self.find_widget(label).expect(label)
    }
}

fn click_at(at: Vec2) -> [InputEvent; 3] {
    let button = MouseButton::Left;
    [InputEvent::MouseMoved(Some(at)), InputEvent::MousePressed(button), InputEvent::MouseReleased(button)]
}

fn stroke(key: KeyCode) -> [InputEvent; 2] {
    [InputEvent::KeyPressed(key), InputEvent::KeyReleased(key)]
}

fn typed(key: KeyCode, text: &str) -> [InputEvent; 3] {
    [InputEvent::KeyPressed(key), InputEvent::Text(text.into()), InputEvent::KeyReleased(key)]
}
