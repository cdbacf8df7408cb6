//! An archetype ECS framework for games and simulations. Plain code runs at SIMD speed, the result is the same at any
//! thread count, rollback is exact, and columns go to the GPU as they are.
//!
//! ```
//! use stoa::prelude::*;
//!
//! #[derive(Component, Clone, Copy)]
//! #[component(soa)] // Without this line the results are the same, only slower.
//! struct Move { vx: f32, vy: f32 }
//!
//! #[derive(Component, Clone, Copy)]
//! struct Gravity;
//!
//! fn fall(mut movers: Query<&mut Move, With<Gravity>>) {
//!     movers.for_each(|mut m| m.vy = (m.vy + 0.5).min(20.0));
//! }
//!
//! let mut app = App::new();
//! app.add_systems(FixedUpdate, fall);
//! let stone = app.world_mut().spawn((Move { vx: 1.0, vy: 0.0 }, Gravity));
//!
//! let before = app.snapshot()?;
//! app.tick();
//! assert_eq!(app.world().get::<Move>(stone).unwrap().vy, 0.5);
//! app.restore(&before)?;
//! assert_eq!(app.world().get::<Move>(stone).unwrap().vy, 0.0);
//! # Ok::<(), stoa::SnapshotError>(())
//! ```
//!
//! # Where things are
//!
//! Every item is at the root of the crate, and the [`prelude`] has those that most programs need.
//!
//! | To | Start from |
//! |---|---|
//! | Hold data | [`World`], [`Entity`], [`Component`](trait@Component), [`Bundle`](trait@Bundle), [`Resource`](trait@Resource) |
//! | Link entities, or find them | [`ChildOf`], [`Relation`], [`Key`], [`SpatialGrid`] |
//! | Visit entities | [`Query`], [`QueryData`], [`QueryFilter`] |
//! | Write systems | [`SystemParam`](trait@SystemParam), [`RowParam`], [`Commands`], [`Event`](trait@Event) |
//! | Order and run them | [`App`], [`IntoSystems`], [`Stage`](trait@Stage), [`Plugin`], [`States`](trait@States) |
//! | Stay deterministic | [`Time`], [`Random`], [`math`], [`Cosmetic`], [`World::checksum`] |
//! | Go back in time | [`App::snapshot`], [`App::restore`], [`Replay`] |
//! | Read input | [`Action`](trait@Action), [`Keyboard`], [`Mouse`], [`Touches`], [`Gamepads`] |
#![cfg_attr(feature = "serde", doc = "| Save a game | [`SavedGame`], [`SavedTypes`] |")]
#![cfg_attr(feature = "assets", doc = "| Load images | [`Assets`], [`Handle`] |")]
#![cfg_attr(
    feature = "render",
    doc = "| Draw | [`Circles`], [`Sprites`], [`Text`], [`Tiles`], [`Layer`], [`Camera`] |"
)]
#![cfg_attr(feature = "window", doc = "| Open a window | [`WindowPlugin`], [`Settings`] |")]
//!
//! # Features
//!
//! With none of them, a program has the world, the scheduler, the app, rollback and input, and touches no GPU.
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `window` | yes | A window with keyboard, mouse and touch. It turns on `render` |
//! | `render` | yes | The 2D renderer, offscreen or in a window. It turns on `assets` |
//! | `assets` | yes | Loading images from PNG, JPEG and SVG |
//! | `bindings` | yes | Loading and saving input bindings as TOML |
//! | `serde` | no | Saved games, as binary files and as RON |
//! | `gamepad` | no | Reading real gamepads. On Linux it needs libudev's headers to build |
//! | `tracing` | no | A `tracing` span for each system and flush |
//!
//! # Stability
//!
//! What these pages show keeps working in later releases. What they hide is not part of the API, so a trait that has
//! a derive is implemented by deriving it. Only [`Checksum`](trait@Checksum) may also be written by hand.

#![cfg_attr(docsrs, feature(doc_cfg))]

// Lets the derives name this crate the same way inside it as outside.
extern crate self as stoa;

#[macro_use]
mod macros;

// Each of these imports only from those before it. The blank lines keep rustfmt from sorting them.
mod storage;

mod tasks;

mod world;

mod query;

mod schedule;

mod values;

mod app;

mod space;

mod file;

mod input;

#[cfg(feature = "assets")]
mod assets;

#[cfg(feature = "serde")]
mod save;

#[cfg(feature = "render")]
mod render;

#[cfg(feature = "window")]
mod window;

// Crates whose types appear in the API.
#[cfg(feature = "window")]
pub use raw_window_handle;
pub use {bytemuck, glam};

// The derives. Each is documented on the trait of its name.
pub use stoa_derive::{Action, Bundle, Checksum, Component, Event, Field, Resource, Stage, States, SystemParam};

// Entities, and the world that holds them.
pub use storage::{BLOCK_ROWS, Entity};
pub use world::{Bundle, Component, Cosmetic, Disabled, EntityError, Event, Hook, Resource, TableStats, World};

// How components are stored and lent.
pub use world::{Field, Gathered, Lanes, LanesMut, Mut, Ref, Tracked};

// Relations and keys.
pub use world::{ChildOf, Key, Lookup, Members, Name, Related, Relation};

// Deferred changes.
pub use world::{BlockCommands, Commands, SkippedCommands};

// Queries.
pub use query::{EntityMut, Has, PerBlock, Query, QueryData, QueryError, QueryIter, SimdLevel, Sink, Stagger};

// Filters.
pub use query::{Added, Changed, InView, Or, OutOfView, QueryFilter, With, Without};

// What systems take.
pub use schedule::{
    BlockEvents, EventReader, EventWriter, Local, ParamSet, RemovedComponents, Res, ResMut, RowParam, Scratch, Single,
    SystemParam,
};

// Systems, their order and their conditions.
pub use schedule::{
    IntoSystem, IntoSystems, Stage, SystemError, SystemOutput, SystemStats, Systems, on_event, resource_changed,
    resource_equals, resource_exists,
};

// The app.
pub use app::{App, AppExit, Backend, HeadlessPlugin, Plugin, Profiler, RunError, Settings};

// Stages and states.
pub use app::{
    DespawnOnExit, Draw, FixedUpdate, NextState, OnEnter, OnExit, Phase, Startup, State, States, Update, WarmUp,
    WarmUpStatus, in_state,
};

// Time, motion and chance.
pub use app::{Clock, Time, every};
pub use values::{Ease, Follow, Lerp, Random, Rng, Timer, Tween};

// Rollback.
pub use app::{Restored, Snapshot, SnapshotError};
pub use world::{Checksum, Difference, Digest};

// Space.
pub use space::{GlobalTransform, SpatialGrid, TileMap, Transform, propagate_transforms};
pub use values::{Color, Rect, math};

// Files.
pub use file::{FileError, FileErrorKind};
#[cfg(feature = "serde")]
pub use save::{SavedGame, SavedTypes};

// Devices, and where their input comes from.
pub use input::{
    Device, DeviceChange, Devices, Gamepad, GamepadButton, GamepadId, Gamepads, InputEvent, InputPlugin, InputProvider,
    KeyCode, Keyboard, Modifier, Mouse, MouseButton, Stick, Touch, TouchPhase, Touches,
};
#[cfg(feature = "gamepad")]
pub use input::{GamepadError, GamepadProvider};

// Actions, gestures and replays.
pub use input::{
    Action, ActionMap, ActionState, Actions, Binding, Control, Direction, Gesture, GestureSettings, Gestures, Joystick,
    Replay,
};

// Assets.
#[cfg(feature = "assets")]
pub use assets::{AssetError, AssetErrorKind, AssetPlugin, Assets, Handle, Image, Preload, Progress};

// Layers.
#[cfg(feature = "render")]
pub use render::{
    Anchor, Atlas, Attribute, Blend, Circles, Font, IntoLayer, Layer, Rectangles, Sprites, Text, Texts, Tiles,
};
#[cfg(feature = "render")]
pub use world::FieldRef;

// Views, and what is drawn over them.
#[cfg(feature = "render")]
pub use render::{CameIntoView, Camera, Culling, JoystickPlugin, Minimap, StatsOverlay, StatsOverlayPlugin, Views};

// The renderer and the window.
#[cfg(feature = "render")]
pub use render::{GpuMemory, RenderError, RenderPlugin, RenderStats, Renderer, Screenshot, render};
#[cfg(feature = "window")]
pub use window::{Window, WindowPlugin};

/// All that a typical program needs: `use stoa::prelude::*`.
///
/// It leaves out what few programs use, and names that a game is likely to give to types of its own, such as
/// [`Direction`], [`Field`](trait@Field), [`Phase`] and [`Settings`].
pub mod prelude {
    pub use glam::Vec2;

    // The world.
    pub use crate::{
        Bundle, Checksum, ChildOf, Component, Cosmetic, Disabled, Entity, EntityError, Event, Name, Resource, World,
    };

    // Queries.
    pub use crate::{Added, Changed, Has, Mut, Or, Query, QueryError, With, Without};

    // Systems.
    pub use crate::{
        Commands, EventReader, EventWriter, IntoSystems, Local, ParamSet, RemovedComponents, Res, ResMut, Scratch,
        Single, SystemParam, every, in_state, on_event, resource_changed, resource_equals, resource_exists,
    };

    // The app.
    pub use crate::{
        App, AppExit, DespawnOnExit, FixedUpdate, HeadlessPlugin, NextState, OnEnter, OnExit, Plugin, RunError,
        Snapshot, Stage, Startup, State, States, Update,
    };

    // Time and space.
    pub use crate::{
        Color, Ease, GlobalTransform, Random, Rect, SpatialGrid, TileMap, Time, Timer, Transform, Tween,
        propagate_transforms,
    };

    // Input.
    pub use crate::{
        Action, ActionMap, Actions, Binding, GamepadButton, Gamepads, Gesture, Gestures, InputPlugin, KeyCode,
        Keyboard, Mouse, MouseButton, Stick, Touches,
    };

    // Files.
    #[cfg(feature = "serde")]
    pub use crate::SavedGame;
    #[cfg(feature = "assets")]
    pub use crate::{AssetPlugin, Assets, Handle, Image};

    // Drawing.
    #[cfg(feature = "render")]
    pub use crate::{
        Anchor, Atlas, Camera, Circles, Culling, Font, InView, JoystickPlugin, Minimap, Rectangles, RenderPlugin,
        Renderer, Sprites, StatsOverlayPlugin, Text, Texts, Tiles, Views, field,
    };
    #[cfg(feature = "window")]
    pub use crate::{Window, WindowPlugin};
}

/// What the derives expand to. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::schedule::{Registrar, StateVisitor};
    pub use crate::storage::FieldInfo;
    pub use crate::world::{
        BundleVisitor, FieldVisitor, Fields, Hooks, IndexHooks, Lacking, LaneCutter, LaneCutterMut, Probe,
        Requirements, SnapshotInfo, Split, TrackingOff, TrackingOn, Unaligned, Whole, WorldCell,
    };
}

#[cfg(doctest)]
mod manual;
