//! The frame rate, the entity count and the slowest systems, over everything else.

use std::cmp::Reverse;
use std::fmt::Write;
use std::time::Duration;

use stoa_derive::Resource;

use crate::app::{App, Clock, Draw, Plugin, Profiler, Time};
use crate::input::{KeyCode, Keyboard};
use crate::render::layers::{Text, Texts};
use crate::render::renderer::render;
use crate::render::view::Views;
use crate::schedule::IntoSystems;
use crate::space::{GlobalTransform, Transform};
use crate::storage::Entity;
use crate::values::Color;
use crate::world::{World, short_name};

/// Figures that changed in every frame could not be read.
const PERIOD: Duration = Duration::from_millis(250);
const SYSTEMS_SHOWN: usize = 10;

/// Adds a [`StatsOverlay`], which is drawn over all the layers that are added before the app starts.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::StatsOverlay;
/// let mut app = App::new();
/// app.add_plugin(StatsOverlayPlugin).world_mut().resource_mut::<StatsOverlay>().visible = true;
/// app.step(std::time::Duration::from_millis(20));
/// assert!(app.world().resource::<StatsOverlay>().text().contains("0 entities"));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct StatsOverlayPlugin;

impl Plugin for StatsOverlayPlugin {
    fn build(&self, app: &mut App) {
        app.world_mut().init_resource::<StatsOverlay>();
        app.add_layer_on_top(Texts::from_visitor(visit).views(Views::Window));
        app.add_systems(Draw, stats_overlay.before(render));
    }
}

/// Shows the frame rate, the entity count and the ten slowest systems. It keeps the [`Profiler`] on meanwhile.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::StatsOverlay;
/// let mut app = App::new();
/// app.add_plugin(StatsOverlayPlugin).world_mut().resource_mut::<StatsOverlay>().key = Some(KeyCode::Backquote);
/// ```
#[derive(Resource, Debug)]
#[resource(transient)]
pub struct StatsOverlay {
    /// Whether it is shown, which at first it is not.
    pub visible: bool,
    /// The key that shows and hides it: F3 at first.
    pub key: Option<KeyCode>,
    text: Text,
    showing: Option<Showing>,
}

#[derive(Debug)]
struct Showing {
    was_profiling: bool,
    /// The real time and the frames since the figures were last written.
    elapsed: Duration,
    frames: u32,
}

impl Default for StatsOverlay {
    fn default() -> Self {
        let text = Text::new("").size(13.0).background(Color::rgba(0, 0, 0, 230));
        Self { visible: false, key: Some(KeyCode::F3), text, showing: None }
    }
}

impl StatsOverlay {
    /// What it shows, which is nothing while it is hidden.
    pub fn text(&self) -> &str {
        &self.text.string
    }

    fn hide(&mut self, profiler: &mut Profiler) {
        if let Some(showing) = self.showing.take() {
            profiler.set_enabled(showing.was_profiling);
            self.text.string.clear();
        }
    }

    fn show(&mut self, profiler: &mut Profiler, clock: Clock, entities: usize) {
        let was_profiling = profiler.is_enabled();
        let showing = self.showing.get_or_insert(Showing { was_profiling, elapsed: Duration::ZERO, frames: 0 });
        profiler.set_enabled(true);
        showing.elapsed += clock.delta();
        showing.frames += 1;
        let text = &mut self.text.string;
        if showing.elapsed < PERIOD && !text.is_empty() {
            return;
        }

        let seconds =
            std::mem::take(&mut showing.elapsed).as_secs_f64() / f64::from(std::mem::take(&mut showing.frames));
        let rate = if seconds > 0.0 { seconds.recip() } else { 0.0 };
        let noun = if entities == 1 { "entity" } else { "entities" };
        *text = format!("{rate:.0} fps, {:.1} ms\n{entities} {noun}", seconds * 1e3);
        let mut systems = profiler.systems().to_vec();
        systems.sort_by_key(|system| Reverse(system.duration));
        for system in systems.iter().take(SYSTEMS_SHOWN) {
            _ = write!(text, "\n{:.2} ms  {}", system.duration.as_secs_f64() * 1e3, short_name(system.name));
        }
    }
}

fn stats_overlay(world: &mut World) {
    let Some(overlay) = world.get_resource::<StatsOverlay>() else { return };
    let toggled = overlay.key.zip(world.get_resource::<Keyboard>()).is_some_and(|(key, keys)| keys.just_pressed(key));
    world.resource_scope(|world, overlay: &mut StatsOverlay| {
        overlay.visible ^= toggled;
        let (clock, entities) = (*world.resource::<Time>().real(), world.len());
        if overlay.visible {
            overlay.show(world.resource_mut(), clock, entities);
        } else {
            overlay.hide(world.resource_mut());
        }
    });
}

/// The text belongs to no entity, so it is in neither the count nor the game's own layers.
fn visit(world: &mut World, each: &mut dyn FnMut(Option<Entity>, &Text, GlobalTransform)) {
    if let Some(overlay) = world.get_resource::<StatsOverlay>() {
        each(None, &overlay.text, Transform::from_xy(10.0, 10.0).into());
    }
}
