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
//! The API is in [modules by topic](topics), each with an introduction. Every item is also at the root of the crate,
//! and the [`prelude`] has those that most programs need. The package's `examples/basics` has a short program for each
//! central idea.
//!
//! | Topic | To | Start from |
//! |---|---|---|
//! | [`world`](topics::world) | Hold entities and resources | [`World`], [`Entity`], [`Resource`](trait@Resource) |
//! | [`component`](topics::component) | Give entities data | [`Component`](trait@Component), [`Bundle`](trait@Bundle) |
//! | [`relationship`](topics::relationship) | Link entities, or find them | [`ChildOf`], [`Relation`], [`Key`] |
//! | [`query`](topics::query) | Visit entities | [`Query`], [`QueryData`](trait@QueryData), [`QueryFilter`] |
//! | [`system`](topics::system) | Write systems | [`Res`], [`Commands`], [`Event`](trait@Event), [`RowParam`] |
//! | [`observer`](topics::observer) | React at once, or run a system on demand | [`On`], [`EntityEvent`](trait@EntityEvent), [`SystemId`] |
//! | [`schedule`](topics::schedule) | Order systems | [`FixedUpdate`], [`Update`], [`IntoSystems`] |
//! | [`app`](topics::app) | Run them | [`App`], [`Plugin`], [`States`](trait@States), [`Settings`] |
//! | [`time`](topics::time) | Count time, and draw random numbers | [`Time`], [`Timer`], [`Tween`], [`Random`] |
//! | [`rollback`](topics::rollback) | Go back to an earlier tick | [`Snapshot`], [`World::checksum`] |
//! | [`reflection`](topics::reflection) | Read, write and define types at run time | [`Reflected`], [`ComponentType`], [`DynamicQuery`] |
//! | [`space`](topics::space) | Place things, and find neighbours | [`Transform`], [`SpatialGrid`], [`TileMap`] |
//! | [`input`](topics::input) | Read input | [`Action`](trait@Action), [`Keyboard`], [`Mouse`], [`Replay`] |
#![cfg_attr(feature = "serde", doc = "| [`save`](topics::save) | Save a game | [`SavedGame`], [`SavedTypes`] |")]
#![cfg_attr(feature = "assets-core", doc = "| [`asset`](topics::asset) | Load assets | [`Assets`], [`Handle`] |")]
#![cfg_attr(
    feature = "render-core",
    doc = "| [`render`](mod@topics::render) | Draw | [`Circles`], [`Sprites`], [`Tiles`], [`Layer`], [`Camera`] |"
)]
#![cfg_attr(
    feature = "render-core",
    doc = "| [`sprite`](topics::sprite) | Show and animate sprites | [`Sprite`], [`SpriteSheet`], [`Animation`] |"
)]
#![cfg_attr(feature = "window-core", doc = "| [`window`](topics::window) | Open a window | [`WindowPlugin`] |")]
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
//! | `kernels` | yes | `#[kernel]`, which lets a row system run on the GPU. It turns on `render-core` |
//! | `bindings` | yes | Loading and saving input bindings as TOML |
//! | `serde` | no | Saved games, as binary files and as RON, and checkpoints |
//! | `reload` | no | Loading an asset again when its file is saved. It turns on `assets-core` |
//! | `player-files` | no | The platform's usual folder for saves and settings, or a browser's storage |
//! | `gamepad` | no | Reading real gamepads. On Linux it needs libudev's headers to build |
//! | `tracing` | no | A `tracing` span for each system and flush |
//!
//! `window`, `render` and `assets` are made of finer features, with which a program builds only what it uses. An image whose format is
//! left out fails to load, with an error that names the feature.
//!
//! | Feature | Adds |
//! |---|---|
//! | `window-core` | The window. It turns on `render-core` |
//! | `render-core` | The renderer, screenshots, and every layer but text. It turns on `assets-core` |
//! | `assets-core` | Loading in the background, with no format of its own |
//! | `text` | Text, fonts and the stats overlay. It turns on `render-core` |
//! | `raster` | Loading PNG and JPEG. It turns on `assets-core` |
//! | `svg` | Loading SVG. It turns on `assets-core` |
//!
//! # Stability
//!
//! What these pages show keeps working in later releases. What they hide is not part of the API, so a trait that has
//! a derive is implemented by deriving it. Only [`Checksum`](trait@Checksum) may also be written by hand.

#![cfg_attr(docsrs, feature(doc_cfg))]

// Lets the derives name this crate inside it, and in a program that has it only through another crate's re-export.
#[doc(hidden)]
pub extern crate self as stoa;

#[macro_use]
mod macros;
mod unique;
mod warning;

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

#[cfg(feature = "assets-core")]
mod assets;

#[cfg(feature = "serde")]
mod save;

#[cfg(feature = "render-core")]
mod gpu;

#[cfg(feature = "kernels")]
mod kernel;

#[cfg(feature = "render-core")]
mod render;

#[cfg(feature = "window-core")]
mod window;

// Crates whose types appear in the API.
#[cfg(feature = "window-core")]
pub use raw_window_handle;
pub use {bytemuck, glam};

// The topics have a parent, because at the root they would take names such as `time` and `input` from every program
// that says `use stoa::*`.
pub mod topics;

pub use values::math;

// `no_inline` leaves each item one page, which is in its topic.
#[doc(no_inline)]
pub use topics::{
    app::*, component::*, input::*, observer::*, query::*, reflection::*, relationship::*, rollback::*, save::*,
    schedule::*, space::*, system::*, time::*, world::*,
};

#[cfg(feature = "assets-core")]
#[doc(no_inline)]
pub use topics::asset::*;

#[cfg(feature = "render-core")]
#[doc(no_inline)]
pub use topics::{render::*, sprite::*};

#[cfg(feature = "window-core")]
#[doc(no_inline)]
pub use topics::window::*;

/// All that a typical program needs: `use stoa::prelude::*`.
///
/// It leaves out what few programs use, and names that a game is likely to give to types of its own, such as
/// [`Direction`], [`Field`](trait@Field), [`Phase`] and [`Settings`].
pub mod prelude {
    #[doc(no_inline)]
    pub use glam::Vec2;

    #[doc(hidden)]
    pub use crate::stoa;

    // The world.
    #[doc(no_inline)]
    pub use crate::{
        Bundle, Checksum, ChildOf, Component, Cosmetic, Disabled, Entity, EntityError, Event, Name, Resource, World,
    };

    // Queries.
    #[doc(no_inline)]
    pub use crate::{Added, Changed, Has, Mut, Or, Query, QueryError, With, Without};

    // Systems.
    #[doc(no_inline)]
    pub use crate::{
        Commands, EventReader, EventWriter, IntoSystems, Local, ParamSet, RemovedComponents, Res, ResMut, Scratch,
        Single, SystemParam, every, in_state, on_event, resource_changed, resource_equals, resource_exists,
    };

    #[doc(no_inline)]
    pub use crate::{IntoSystem, NonSend, NonSendMut, SystemCondition, SystemSet, not};

    #[cfg(feature = "kernels")]
    #[doc(no_inline)]
    pub use crate::topics::system::kernel;

    // Observers and one-shot systems. `Add` and its like would clash with the traits of `std::ops`.
    #[doc(no_inline)]
    pub use crate::{EntityEvent, In, On};

    // The app.
    #[doc(no_inline)]
    pub use crate::{
        App, AppExit, DespawnOnExit, FixedUpdate, HeadlessPlugin, NextState, OnEnter, OnExit, Plugin, RunError,
        Snapshot, Stage, Startup, State, States, Update,
    };

    // Time and space.
    #[doc(no_inline)]
    pub use crate::{
        Color, Ease, GlobalTransform, Random, Rect, SpatialGrid, TileMap, Time, Timer, Transform, Tween,
        propagate_transforms,
    };

    // Input.
    #[doc(no_inline)]
    pub use crate::{
        Action, ActionMap, Actions, Binding, GamepadButton, Gamepads, Gesture, Gestures, InputPlugin, KeyCode,
        Keyboard, Mouse, MouseButton, Stick, Touches,
    };

    // Files.
    #[cfg(feature = "serde")]
    #[doc(no_inline)]
    pub use crate::SavedGame;
    #[cfg(feature = "assets-core")]
    #[doc(no_inline)]
    pub use crate::{AssetPlugin, Assets, Handle, Image};

    // Drawing.
    #[cfg(feature = "render-core")]
    #[doc(no_inline)]
    pub use crate::{
        Anchor, Atlas, Camera, Circles, Culling, InView, JoystickPlugin, Minimap, Rectangles, RenderPlugin, Renderer,
        Sprites, Tiles, Views, field,
    };
    #[cfg(feature = "text")]
    #[doc(no_inline)]
    pub use crate::{Font, StatsOverlayPlugin, Text, Texts};
    #[cfg(feature = "window-core")]
    #[doc(no_inline)]
    pub use crate::{Window, WindowPlugin};
}

/// What the derives expand to. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::__forward_query_data as forward_query_data;
    pub use crate::__if_kernels as if_kernels;
    #[cfg(feature = "kernels")]
    pub use crate::kernel::language::private as kernel;
    #[cfg(feature = "kernels")]
    pub use crate::kernel::ops;
    pub use crate::query::named;
    pub use crate::schedule::{Registrar, StateVisitor};
    pub use crate::schedule::{RowData, SetMarker};
    pub use crate::storage::FieldInfo;
    #[cfg(feature = "kernels")]
    pub use crate::storage::Plain;
    pub use crate::world::EventTargeting;
    pub use crate::world::{
        BundleTraits, BundleVisitor, Cleanup, EdgeRules, FieldVisitor, Fields, Hooks, IndexHooks, Lacking, LaneCutter,
        LaneCutterMut, Probe, Requirements, SnapshotInfo, Split, TrackingOff, TrackingOn, Unaligned, Whole, WorldCell,
        read_field,
    };
    pub use crate::world::{CopyProof, FieldShape, Parts, Shape, ShapeProbe, Unreflected, VariantShape, assign};
}

#[cfg(doctest)]
mod manual;
