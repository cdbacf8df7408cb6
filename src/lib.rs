//! An archetype ECS framework for games and simulations.

#![cfg_attr(docsrs, feature(doc_cfg))]

// Lets the derives name this crate the same way inside it as outside.
extern crate self as stoa;

#[macro_use]
mod tuples;

// Each of these imports only from those before it.
mod storage;

mod world;

mod query;

mod schedule;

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

pub use app::{
    App, AppExit, Clock, Draw, FixedUpdate, HeadlessPlugin, Plugin, Random, Rng, RunError, Startup, Time, Update, every,
};
pub use app::{
    Backend, DespawnOnExit, Ease, Follow, Lerp, NextState, OnEnter, OnExit, Phase, Profiler, Settings, State, States,
    Timer, Tween, WarmUp, WarmUpStatus, in_state,
};
pub use app::{Restored, Snapshot, SnapshotError};
#[cfg(feature = "assets")]
pub use assets::{AssetError, AssetErrorKind, AssetPlugin, Assets, Handle, Image, Preload, Progress};
pub use file::{FileError, FileErrorKind};
pub use input::{
    Action, ActionMap, ActionState, Actions, Binding, Control, Device, DeviceChange, Devices, Direction, Gamepad,
    GamepadButton, GamepadId, Gamepads, Gesture, GestureSettings, Gestures, InputEvent, InputPlugin, InputProvider,
    Joystick, KeyCode, Keyboard, Modifier, Mouse, MouseButton, Replay, Stick, Touch, TouchPhase, Touches,
};
#[cfg(feature = "gamepad")]
pub use input::{GamepadError, GamepadProvider};
pub use query::{
    Added, Changed, EntityMut, Has, InView, Or, OutOfView, PerBlock, Query, QueryData, QueryError, QueryFilter,
    QueryIter, SimdLevel, Sink, Stagger, With, Without,
};
#[cfg(feature = "window")]
pub use raw_window_handle;
#[cfg(feature = "render")]
pub use render::{Anchor, Font, JoystickPlugin, StatsOverlay, StatsOverlayPlugin, Text, Texts, Tiles};
#[cfg(feature = "render")]
pub use render::{
    Atlas, Attribute, Blend, CameIntoView, Camera, Circles, Culling, GpuMemory, IntoLayer, Layer, Minimap, Rectangles,
    RenderError, RenderPlugin, RenderStats, Renderer, Screenshot, Sprites, Views, render,
};
#[cfg(feature = "serde")]
pub use save::{SavedGame, SavedTypes};
pub use schedule::{
    BlockEvents, EventReader, EventWriter, IntoSystem, IntoSystems, Local, ParamSet, RemovedComponents, Res, ResMut,
    RowParam, Scratch, Single, Stage, SystemError, SystemOutput, SystemParam, SystemStats, Systems, on_event,
    resource_changed, resource_equals, resource_exists,
};
pub use space::{Color, GlobalTransform, Rect, SpatialGrid, TileMap, Transform, math, propagate_transforms};
pub use stoa_derive::{Action, Bundle, Checksum, Component, Event, Field, Resource, Stage, States, SystemParam};
pub use storage::{BLOCK_ROWS, Entity};
#[cfg(feature = "window")]
pub use window::{Window, WindowPlugin};
#[cfg(feature = "render")]
pub use world::FieldRef;
pub use world::{
    BlockCommands, Bundle, ChildOf, Commands, Component, Cosmetic, Disabled, EntityError, Event, Field, Gathered, Hook,
    Key, Lanes, LanesMut, Lookup, Members, Mut, Name, Ref, Related, Relation, Resource, SkippedCommands, TableStats,
    Tracked, World,
};
pub use world::{Checksum, Difference, Digest};
pub use {bytemuck, glam};

/// All that a typical program needs: `use stoa::prelude::*`.
pub mod prelude {
    pub use glam::Vec2;

    pub use crate::{
        Action, ActionMap, Actions, Binding, Control, Direction, GamepadButton, Gamepads, Gesture, GestureSettings,
        Gestures, InputPlugin, KeyCode, Keyboard, Modifier, Mouse, MouseButton, Replay, Stick, Touches,
    };
    #[cfg(feature = "render")]
    pub use crate::{Anchor, Font, JoystickPlugin, StatsOverlay, StatsOverlayPlugin, Text, Texts, Tiles};
    #[cfg(feature = "assets")]
    pub use crate::{AssetError, AssetPlugin, Assets, Handle, Image, Preload};
    #[cfg(feature = "render")]
    pub use crate::{
        Atlas, Blend, CameIntoView, Camera, Circles, Culling, InView, Layer, Minimap, OutOfView, Rectangles,
        RenderPlugin, Renderer, Sprites, Views, field,
    };
    pub use crate::{Checksum, Restored, Snapshot};
    pub use crate::{
        DespawnOnExit, Ease, Follow, NextState, OnEnter, OnExit, Phase, Profiler, Settings, State, States, Timer,
        Tween, WarmUp, WarmUpStatus, in_state,
    };
    #[cfg(feature = "serde")]
    pub use crate::{SavedGame, SavedTypes};
    #[cfg(feature = "window")]
    pub use crate::{Window, WindowPlugin};

    pub use crate::{
        Added, App, AppExit, Bundle, Changed, ChildOf, Color, Commands, Component, Cosmetic, Disabled, Draw, Entity,
        EntityError, Event, EventReader, EventWriter, Field, FixedUpdate, GlobalTransform, Has, HeadlessPlugin, Hook,
        IntoSystems, Local, Lookup, Mut, Name, Or, ParamSet, PerBlock, Plugin, Query, QueryError, Random, Rect,
        Related, RemovedComponents, Res, ResMut, Resource, RunError, Scratch, Single, SpatialGrid, Stage, Startup,
        SystemParam, TileMap, Time, Transform, Update, With, Without, World, every, on_event, propagate_transforms,
        resource_changed, resource_equals, resource_exists,
    };
}

/// What the derives expand to. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::schedule::{Recall, Registrar};
    pub use crate::storage::FieldInfo;
    pub use crate::world::{
        BundleVisitor, FieldVisitor, Fields, Handling, Hooks, IndexHooks, Lacking, LaneCutter, LaneCutterMut, Probe,
        Requirements, Split, TrackingOff, TrackingOn, Unaligned, Whole, WorldCell,
    };
}

#[cfg(doctest)]
mod manual;
