//! Adds the inspector to an app.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use stoa::prelude::*;
use stoa::{Draw, InputEvent};
use stoa_ui::{UiPlugin, finish_ui};

use crate::script::InputLog;
use crate::travel::{Constructor, Debugger, Watches};
use crate::ui::{Panel, Picker, PositionReader};

/// Records the game, and opens the inspector's window on a key: F2 by default.
///
/// Looking, stepping and travelling leave the simulation as it would have been. The window is the [`UiPlugin`]'s, which
/// is added when it first opens unless the game has its own.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa_inspector::InspectorPlugin;
/// App::new().add_plugin(InspectorPlugin::default().key(KeyCode::Backquote).memory_budget(1 << 30));
/// ```
#[must_use]
#[derive(Clone)]
pub struct InspectorPlugin {
    key: KeyCode,
    budget: usize,
    is_recording: bool,
    constructor: Option<Constructor>,
    positions: Vec<PositionReader>,
}

impl Default for InspectorPlugin {
    fn default() -> Self {
        Self { key: KeyCode::F2, budget: 256 << 20, is_recording: true, constructor: None, positions: Vec::new() }
    }
}

impl InspectorPlugin {
    /// The key that opens and closes the window. The game does not see it.
    pub fn key(self, key: KeyCode) -> Self {
        Self { key, ..self }
    }

    /// The bytes that the recording may take, by [`Snapshot::memory_bytes`]: 256 MiB by default. The oldest past makes room.
    pub fn memory_budget(self, bytes: usize) -> Self {
        Self { budget: bytes, ..self }
    }

    /// Whether it records from the first tick, which is the default. The window has a switch too.
    pub fn recording(self, is_on: bool) -> Self {
        Self { is_recording: is_on, ..self }
    }

    /// Sets up the same simulation with no window, so that the check of determinism can try a second app.
    pub fn constructor(self, make_app: impl Fn() -> App + Send + Sync + 'static) -> Self {
        Self { constructor: Some(Arc::new(make_app)), ..self }
    }

    /// Says where in the world an entity with a `C` is. Call it for each such component.
    ///
    /// Picking needs that only if it cannot tell by the names: a transform, a field such as `position` or `at`, or a
    /// component's own `x` and `y`.
    pub fn positions<C: Component>(mut self, position: fn(&C) -> Vec2) -> Self {
        self.positions.push(PositionReader::of(position));
        self
    }
}

/// Whether the key has been pressed an odd number of times since the last frame.
#[derive(Resource, Default)]
#[resource(transient)]
struct Toggle(bool);

/// It is shared by the hook between frames and by the system that shows it. A resource could not stay in the world while
/// it works the app.
struct Inspector {
    debugger: Debugger,
    panel: Panel,
}

impl Plugin for InspectorPlugin {
    fn build(&self, app: &mut App) {
        let key = self.key;
        app.init_resource::<Toggle>().add_input_filter(move |world, event| {
            let is_toggle = *event == InputEvent::KeyPressed(key);
            world.resource_mut::<Toggle>().0 ^= is_toggle;
            is_toggle
        });
        app.add_plugin(InputLog::plugin).add_plugin(Watches::plugin);

        let debugger = Debugger::new(self.budget, self.is_recording, self.constructor.clone());
        let panel = Panel::new(Picker::new(self.positions.clone()));
        let inspector = Arc::new(Mutex::new(Inspector { debugger, panel }));
        let mut unshown = Some(Arc::clone(&inspector));
        app.between_frames(move |app| {
            let Inspector { debugger, panel } = &mut *lock(&inspector);
            panel.is_open ^= std::mem::take(&mut app.world_mut().resource_mut::<Toggle>().0);
            panel.is_open |= debugger.between_frames(app);
            if let Some(inspector) = unshown.take_if(|_| panel.is_open) {
                // Until now the app has paid for no UI. A game's own `UiPlugin` has been added by now, and so wins.
                app.add_plugin(UiPlugin::default()).add_plugin(Picker::plugin);
                app.add_systems(Draw, show_inspector(inspector).before(finish_ui));
            }
            if unshown.is_none() {
                panel.between_frames(app);
            }
        });
    }
}

fn show_inspector(inspector: Arc<Mutex<Inspector>>) -> impl FnMut(&mut World) {
    move |world| {
        let Inspector { debugger, panel } = &mut *lock(&inspector);
        panel.show(world, debugger);
    }
}

fn lock(inspector: &Mutex<Inspector>) -> MutexGuard<'_, Inspector> {
    inspector.lock().unwrap_or_else(PoisonError::into_inner)
}

impl fmt::Debug for InspectorPlugin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InspectorPlugin").field("key", &self.key).field("budget", &self.budget).finish_non_exhaustive()
    }
}
