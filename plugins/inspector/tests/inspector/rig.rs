//! A small game, and ways to work the inspector in it.

use std::time::Duration;

use stoa::prelude::*;
use stoa::{InputEvent, Reflect};
use stoa_inspector::InspectorPlugin;
use stoa_ui::UiTesting;

/// Just over a tick.
pub const FRAME: Duration = Duration::from_micros(16_667);

#[derive(Action, Clone, Copy)]
pub enum Play {
    Heal,
}

#[derive(Component, Reflect, Clone, Copy)]
pub struct Body {
    pub at: Vec2,
    pub health: f32,
}

#[derive(Component, Clone, Copy)]
pub struct Hero;

#[derive(Resource, Reflect, Clone, Default)]
pub struct Score {
    pub steps: u32,
    pub bonus: u32,
}

/// By a device.
fn walk(keys: Res<Keyboard>, mut hero: Single<&mut Body, With<Hero>>, mut score: ResMut<Score>) {
    hero.at.x += 1.0 + f32::from(keys.pressed(KeyCode::KeyD));
    score.steps += 1 + score.bonus;
}

/// By an action.
fn heal(actions: Res<Actions<Play>>, mut hero: Single<&mut Body, With<Hero>>) {
    hero.health += 10.0 * f32::from(actions.just_pressed(Play::Heal));
}

fn poison(time: Res<Time>, mut hero: Single<&mut Body, With<Hero>>) {
    hero.health -= f32::from(time.fixed().steps() == 70);
}

/// Its entities are the hero 0v1, the cart 1v1, and its wheel 2v1.
pub fn game() -> App {
    let mut app = App::new();
    let world = app.configure(|settings| settings.size = [1280, 1400]).world_mut();
    world.spawn((Name::new("hero"), Hero, Body { at: Vec2::ZERO, health: 100.0 }));
    let cart = world.spawn((Name::new("cart"), Body { at: Vec2::new(200.0, 300.0), health: 50.0 }));
    world.spawn((Name::new("wheel"), ChildOf(cart)));
    app.init_resource::<Score>().bind(Play::Heal, KeyCode::KeyH).add_systems(FixedUpdate, (walk, heal, poison));
    app
}

pub fn inspected() -> App {
    let mut app = game();
    app.add_plugin(InspectorPlugin::default());
    app
}

pub trait Rig: UiTesting {
    /// Runs frames of one tick each, with presses that depend on the tick. Returns the checksum after each.
    fn play(&mut self, frames: u64) -> Vec<u64>;
    fn open(&mut self) -> &mut Self;
    /// Drags the timeline to a share of its length.
    fn scrub(&mut self, share: f32) -> &mut Self;
    fn enter(&mut self, label: &str, text: &str) -> &mut Self;
    /// Clicks Check, and waits for the result.
    fn check(&mut self) -> &mut Self;
    fn now(&self) -> u64;
    fn named(&self, name: &'static str) -> Entity;
    fn hero(&self) -> Body;
    /// Waits for a label, since a search takes as many frames as the machine needs.
    #[track_caller]
    fn shows(&mut self, label: &str) -> &mut Self;
}

impl Rig for App {
    fn play(&mut self, frames: u64) -> Vec<u64> {
        Vec::from_iter((0..frames).map(|_| {
            let tick = self.now();
            for (key, period) in [(KeyCode::KeyD, 7), (KeyCode::KeyH, 50)] {
                let is_down = tick % period >= period - 3;
                self.send_input(if is_down { InputEvent::KeyPressed(key) } else { InputEvent::KeyReleased(key) });
            }
            // After a pause a tick is due at once.
            self.step(Duration::from_nanos(1));
            if self.now() == tick {
                self.step(self.world().resource::<Time>().fixed().delta());
            }
            assert_eq!(self.now(), tick + 1);
            self.world().checksum()
        }))
    }

    fn open(&mut self) -> &mut Self {
        self.send_input(InputEvent::KeyPressed(KeyCode::F2)).send_input(InputEvent::KeyReleased(KeyCode::F2));
        self.step(Duration::ZERO);
        self
    }

    fn scrub(&mut self, share: f32) -> &mut Self {
        let rect = self.find_widget("Timeline").unwrap().rect;
        let at = Vec2::new(rect.min.x + 1.0 + (rect.size().x - 2.0) * share, rect.center().y);
        self.send_input(InputEvent::MouseMoved(Some(at))).send_input(InputEvent::MousePressed(MouseButton::Left));
        self.find_widget("Timeline");
        self.send_input(InputEvent::MouseReleased(MouseButton::Left)).shows("Timeline")
    }

    fn enter(&mut self, label: &str, text: &str) -> &mut Self {
        self.click(label).type_text(text).press_key(KeyCode::Enter)
    }

    fn check(&mut self) -> &mut Self {
        self.click("Check");
        // Each frame replays a stretch at least.
        (0..20).for_each(|_| self.step(Duration::ZERO));
        self
    }

    fn now(&self) -> u64 {
        self.world().resource::<Time>().fixed().steps()
    }

    fn named(&self, name: &'static str) -> Entity {
        self.world().find(&Name::new(name)).unwrap()
    }

    fn hero(&self) -> Body {
        *self.world().get::<Body>(self.named("hero")).unwrap()
    }

    fn shows(&mut self, label: &str) -> &mut Self {
        if (0..100).all(|_| self.find_widget(label).is_none()) {
            // It panics with the labels that there are.
            self.click(label);
        }
        self
    }
}

/// All that the window shows, as a click on nothing reports it.
pub fn labels(app: &mut App) -> String {
    let click = std::panic::AssertUnwindSafe(|| _ = app.click("(nothing)"));
    *std::panic::catch_unwind(click).unwrap_err().downcast().unwrap()
}
