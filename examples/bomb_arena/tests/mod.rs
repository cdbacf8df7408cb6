//! The game, played by hand-made frames. Those with a view need a graphics adapter, which may be software.

mod bots;
mod rules;
mod session;
mod uploads;
mod view;

use std::time::Duration;

use stoa::prelude::*;
use stoa::{InputEvent, RenderStats};

use crate::rules::Rules;
use crate::rules::arena::CELL;
use crate::rules::bombs::Placed;
use crate::rules::hurricanes::Hurricane;
use crate::rules::players::{self, Body, You};
use crate::rules::scene::Scene;
use crate::rules::team::Team;

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const BLAST: f32 = 2.5 * CELL;

/// A match with nobody in it but you.
const ALONE: Rules = Rules { bots: 0, match_seconds: 60, autopilot: false, first_scene: Scene::Match };

struct Game(App);

impl Game {
    fn new(rules: Rules) -> Self {
        let mut app = App::new();
        app.add_plugin(rules).add_plugin(crate::session::plugin);
        Self(app)
    }

    /// It shows as much of the arena as a full-sized window.
    fn with_view(self) -> Self {
        self.with_view_of([160, 90])
    }

    fn with_view_of(mut self, size: [u32; 2]) -> Self {
        self.0.add_plugin(RenderPlugin::offscreen(size).unwrap()).add_plugin(crate::view::plugin);
        self
    }

    /// Starts the game, and takes its hurricanes away.
    fn calm(mut self) -> Self {
        self.0.tick();
        self.world().despawn_all::<With<Hurricane>>();
        self
    }

    fn world(&mut self) -> &mut World {
        self.0.world_mut()
    }

    /// Each frame is a tick long.
    fn play(&mut self, frames: u32) -> &mut Self {
        (0..frames).for_each(|_| self.0.step(FRAME));
        self
    }

    /// Holds a key down for so many frames.
    fn hold(&mut self, key: KeyCode, frames: u32) -> &mut Self {
        self.0.send_input(InputEvent::KeyPressed(key));
        self.play(frames).0.send_input(InputEvent::KeyReleased(key));
        self
    }

    fn add_player(&mut self, at: Vec2) -> Entity {
        self.world().spawn(players::bundle(at, Team::Frogs))
    }

    fn place_bomb(&mut self, at: Vec2) -> &mut Self {
        let cell = self.map().cell_at(at);
        self.world().send_event(Placed { cell, radius: BLAST, team: Team::Chicks });
        self
    }

    fn you(&mut self) -> Vec2 {
        self.world().query_filtered::<&Body, With<You>>().single().unwrap().at
    }

    fn count<T: Component>(&mut self) -> usize {
        self.world().query_filtered::<(), With<T>>().count()
    }

    fn map(&self) -> &TileMap {
        self.0.world().resource()
    }

    fn scene(&self) -> Scene {
        self.0.world().resource::<State<Scene>>().get()
    }

    fn tick(&self) -> u64 {
        self.0.world().resource::<Time>().fixed().steps()
    }

    fn checksum(&self) -> u64 {
        self.0.world().checksum()
    }

    fn view(&self) -> Rect {
        self.0.world().resource::<Camera>().view()
    }

    fn stats(&self) -> RenderStats {
        self.0.world().resource::<Renderer>().stats()
    }
}
