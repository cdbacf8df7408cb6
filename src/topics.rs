//! The API by topic. Each item is in one of these modules, and also at the root of the crate, which is the shorter way
//! to name it: `stoa::Query` is `stoa::topics::query::Query`.
//!
//! They are best read in this order: [`world`], [`component`], [`query`], [`system`], [`schedule`], [`app`]. The others
//! stand alone.

// The root re-exports all that is listed here, so a name that is added here is public for good.

pub mod world {
    //! The world, and the entities and resources in it.
    //!
    //! An [`Entity`] is an id, and its data are [components](super::component). A [`Resource`](trait@Resource) is a
    //! value that belongs to no entity. A [`World`] holds them all, and is usable without an [app](super::app).
    //!
    //! ```
    //! # use stoa::prelude::*;
    //! #[derive(Component)]
    //! struct Health(u32);
    //!
    //! let mut world = World::new();
    //! let troll = world.spawn(Health(30));
    //! world.get_mut::<Health>(troll).unwrap().0 -= 12;
    //! assert_eq!(world.get::<Health>(troll).unwrap().0, 18);
    //! ```

    pub use crate::storage::Entity;
    pub use crate::world::{Cosmetic, Disabled, EntityError, Resource, TableStats, World};
    pub use stoa_derive::Resource;
}

pub mod component {
    //! The data of entities, and how they are stored.
    //!
    //! Entities with the same set of [`Component`](trait@Component)s share a table, a row each. A
    //! [`Bundle`](trait@Bundle) is several components that are added together.
    //!
    //! A component marked `soa` is *split*: each [`Field`](trait@Field) has an array of its own, called a *lane*, so
    //! that loops over it run on SIMD. Splitting changes no result. Either way, a component is read as a [`Ref`] and
    //! written through a [`Mut`].
    //!
    //! ```
    //! # use stoa::prelude::*;
    //! #[derive(Component, Clone, Copy)]
    //! #[component(soa)]
    //! struct Body { height: f32, speed: f32 }
    //!
    //! let mut world = World::new();
    //! let kite = world.spawn(Body { height: 10.0, speed: 2.0 });
    //! world.query::<&mut Body>().for_each(|mut body| body.height += body.speed);
    //! assert_eq!(world.get::<Body>(kite).unwrap().height, 12.0);
    //! ```

    pub use crate::storage::BLOCK_ROWS;
    pub use crate::world::{Bundle, Component, Field, Gathered, Hook, Lanes, LanesMut, Mut, Ref, Tracked};
    pub use crate::world::{EntityBuilder, MapEntities};
    pub use stoa_derive::{Bundle, Component, Field, MapEntities};
}

pub mod relationship {
    //! Links between entities, and finding entities by a key.
    //!
    //! A [`Relation`] is a component that points at another entity, as [`ChildOf`] does. A [`Key`] is a component that
    //! entities can be found by, as [`Name`] is. The world keeps an index of each, which systems read through
    //! [`Related`] and [`Lookup`]. An [`Edge`](trait@Edge) joins any number of entities to any number, with a value.
    //!
    //! A query reads the component of an ancestor with [`Up`]. A [`Prefab`] is a template, whose instances can share its
    //! components through [`Inherited`].
    //!
    //! ```
    //! # use stoa::prelude::*;
    //! let mut world = World::new();
    //! let ship = world.spawn(Name::new("ship"));
    //! let mast = world.spawn(ChildOf(ship));
    //! world.despawn(ship)?;
    //! assert!(!world.contains(mast));
    //! # Ok::<(), EntityError>(())
    //! ```

    pub use crate::query::{Inherited, Up};
    pub use crate::world::{ChildOf, Key, Lookup, Members, Name, OrderedKey, Related, Relation};
    pub use crate::world::{Edge, Edges, EdgesMut, IsA, Prefab};
    pub use stoa_derive::Edge;
}

pub mod query {
    //! Visiting the entities that have certain components.
    //!
    //! A [`Query`] has two type arguments: the [`QueryData`](trait@QueryData) that it yields for each entity, and a [`QueryFilter`] that
    //! narrows the entities down. [`for_each`](Query::for_each) is the fastest loop on one thread, and
    //! [`par_for_each`](Query::par_for_each) gives the same result on many.
    //!
    //! ```
    //! # use stoa::prelude::*;
    //! # #[derive(Component)] struct Health(u32);
    //! # #[derive(Component)] struct Poisoned;
    //! let mut world = World::new();
    //! let (well, ill) = (world.spawn(Health(9)), world.spawn((Health(9), Poisoned)));
    //! world.query_filtered::<&mut Health, With<Poisoned>>().for_each(|mut health| health.0 -= 1);
    //! assert_eq!([well, ill].map(|entity| world.get::<Health>(entity).unwrap().0), [9, 8]);
    //! ```

    pub use crate::query::{Added, Changed, InView, Or, OutOfView, QueryFilter, With, Without};
    pub use crate::query::{ColumnChange, ColumnTracker};
    pub use crate::query::{EntityMut, Has, PerBlock, Query, QueryData, QueryError, QueryIter};
    pub use crate::query::{SimdLevel, Sink, Stagger};
    pub use crate::world::FieldRef;
    pub use stoa_derive::QueryData;
}

pub mod system {
    //! The functions that an app runs, and the parameters that they take.
    //!
    //! A system is a function whose arguments are each a [`SystemParam`](trait@SystemParam): a
    //! [`Query`](crate::Query), a resource through [`Res`] or [`ResMut`], [`Commands`] to spawn and despawn with, or an
    //! [`EventReader`] or [`EventWriter`]. Their types tell the [scheduler](super::schedule) which systems can run
    //! together. A *row system* is a function of one entity's components: see [`RowParam`].
    //!
    //! ```
    //! # use stoa::prelude::*;
    //! # #[derive(Component)] struct Health(u32);
    //! fn bury(fighters: Query<(Entity, &Health)>, mut commands: Commands) {
    //!     for (fighter, health) in &fighters {
    //!         if health.0 == 0 {
    //!             commands.despawn(fighter);
    //!         }
    //!     }
    //! }
    //!
    //! let mut app = App::new();
    //! app.world_mut().spawn_batch([Health(0), Health(5)]);
    //! app.add_systems(FixedUpdate, bury).tick();
    //! assert_eq!(app.world().len(), 1);
    //! ```

    pub use crate::schedule::{BlockEvents, EventReader, EventWriter, RemovedComponents};
    pub use crate::schedule::{IntoSystem, SystemError, SystemOutput};
    pub use crate::schedule::{Local, ParamSet, Res, ResMut, RowParam, Scratch, Single, SystemParam};
    pub use crate::schedule::{NonSend, NonSendMut};
    pub use crate::world::{BlockCommands, Commands, Event, SkippedCommands};
    pub use stoa_derive::{Event, SystemParam};
    #[cfg(feature = "kernels")]
    pub use {
        crate::kernel::{Fold, KernelStats, KernelTarget, Kernels, Reduce, Reducible, Reduction},
        stoa_derive::kernel,
    };
}

pub mod observer {
    //! Systems that run when something happens, or when they are asked to.
    //!
    //! An [observer](crate::World::add_observer) is a system whose first argument is an [`On`]. It runs as soon as an
    //! event is [triggered](crate::World::trigger), or a component comes or goes. An [`EntityEvent`](trait@EntityEvent)
    //! is aimed at an entity, and can bubble up from there. A [one-shot system](crate::World::register_system) runs
    //! when it is asked to, and may take an [`In`] and return a value.
    //!
    //! ```
    //! # use stoa::prelude::*;
    //! # #[derive(Component)] struct Coin;
    //! # #[derive(Resource)] struct Minted(u32);
    //! let mut world = World::new();
    //! world.insert_resource(Minted(0));
    //! world.add_observer(|_: On<stoa::Add<Coin>>, mut minted: ResMut<Minted>| minted.0 += 1);
    //! world.spawn_batch([Coin, Coin]);
    //! assert_eq!(world.resource::<Minted>().0, 2);
    //! ```

    pub use crate::schedule::{Add, Despawn, Discard, EventPattern, Insert, IntoObserver, ObserverId, On, Remove};
    pub use crate::schedule::{In, RunSystemError, SystemFunction, SystemId};
    pub use crate::world::EntityEvent;
    pub use stoa_derive::EntityEvent;
}

pub mod schedule {
    //! When systems run: stages, order and conditions.
    //!
    //! Each system is in a [`Stage`](trait@Stage). [`Startup`] runs once, [`FixedUpdate`] once for each tick of the
    //! simulation, and [`Update`] once for each frame. Within a stage, the result is that of running the systems one by
    //! one in the order that they were added, whatever the number of threads. [`IntoSystems`] has the methods that
    //! change the order or add a condition, and a [`SystemSet`](trait@SystemSet) names a group of systems.
    //!
    //! ```
    //! # use stoa::prelude::*;
    //! # #[derive(Resource)] struct Score(u32);
    //! fn double(mut score: ResMut<Score>) { score.0 *= 2; }
    //! fn add_one(mut score: ResMut<Score>) { score.0 += 1; }
    //!
    //! let mut app = App::new();
    //! app.insert_resource(Score(3)).add_systems(FixedUpdate, (double.after(add_one), add_one)).tick();
    //! assert_eq!(app.world().resource::<Score>().0, 8);
    //! ```

    pub use crate::app::{Draw, FixedUpdate, Profiler, Startup, Update, WarmUp, WarmUpStatus};
    pub use crate::schedule::{IntoSystems, ScheduledSystem, Stage, SystemStats, Systems, TickStep};
    pub use crate::schedule::{SystemCondition, SystemSet, not};
    pub use crate::schedule::{on_event, resource_changed, resource_equals, resource_exists};
    pub use crate::tasks::LoopOrder;
    pub use crate::world::Pace;
    pub use stoa_derive::{Stage, SystemSet};
}

pub mod app {
    //! The app, its plugins and its states.
    //!
    //! An [`App`] is a world with systems. [`App::run`] gives the loop to a window or a [`HeadlessPlugin`]. A program
    //! with a loop of its own calls [`App::step`] or [`App::tick`]. A [`Plugin`] is a reusable piece of set-up.
    //!
    //! [`States`](trait@States) divide a game into screens or modes, each with its own systems and entities. [`Phase`]
    //! is a state that the app sets itself.
    //!
    //! ```
    //! # use stoa::prelude::*;
    //! let mut app = App::new();
    //! app.add_systems(FixedUpdate, |mut commands: Commands| _ = commands.spawn(Name::new("raindrop")));
    //! app.add_plugin(HeadlessPlugin::frames(3)).run()?;
    //! assert_eq!(app.world().len(), 3);
    //! # Ok::<(), RunError>(())
    //! ```

    pub use crate::app::{App, AppExit, Backend, HeadlessPlugin, Plugin, RunError, Settings};
    pub use crate::app::{DespawnOnExit, NextState, OnEnter, OnExit, Phase, State, States, in_state};
    pub use crate::warning::warn;
    pub use stoa_derive::States;
}

pub mod time {
    //! Time, and what advances with it: timers, tweens and each tick's random numbers.
    //!
    //! The [`Time`] resource gives the length of a tick in a fixed stage, and that of the frame elsewhere. [`Timer`],
    //! [`Tween`] and [`Follow`] are plain values that a system advances by that much. [`Random`] gives numbers that
    //! depend only on a seed, the tick and an entity, so they are the same in every run.
    //!
    //! ```
    //! # use stoa::prelude::*;
    //! let mut app = App::new();
    //! app.step(std::time::Duration::from_millis(100));
    //! assert_eq!(app.world().resource::<Time>().fixed().steps(), 6); // At 60 ticks a second.
    //! ```

    pub use crate::app::{Clock, Time, every};
    pub use crate::values::{Ease, Follow, Lerp, Random, Rng, Timer, Tween};
}

pub mod rollback {
    //! Going back to an earlier tick, and checking that two simulations agree.
    //!
    //! A [`Snapshot`] is a copy of the simulation. Every type that is `Clone` takes part, with nothing to register.
    //! After a restore, the same inputs give the same future, bit for bit.
    //! [`World::checksum`](crate::World::checksum) covers every field that implements [`Checksum`](trait@Checksum), and
    //! when two checksums differ, [`Snapshot::diff`] says where.
    //!
    //! ```
    //! # use stoa::prelude::*;
    //! let mut app = App::new();
    //! let before = app.snapshot()?;
    //! app.world_mut().spawn(Name::new("mistake"));
    //! app.restore(&before)?;
    //! assert_eq!(app.world().checksum(), before.checksum());
    //! # Ok::<(), stoa::SnapshotError>(())
    //! ```

    pub use crate::app::{Rerun, Restored, Snapshot, SnapshotError, companions};
    pub use crate::world::{Checksum, Difference, Digest};
    pub use stoa_derive::Checksum;
}

pub mod reflection {
    //! Components and resources for code that learns their types at run time: inspectors, editors and scripts.
    //!
    //! A [`ComponentType`] stands for a type, and a [`Reflected`] reads a value field by field. Every component and
    //! resource can be read, and those that derive [`Reflect`](trait@Reflect) can be written with a [`Value`]. A
    //! [`ComponentDescriptor`] defines a new component, and a [`DynamicQuery`] finds entities by any of these.
    //!
    //! ```
    //! # use stoa::prelude::*;
    //! let mut world = World::new();
    //! let door = world.spawn(Transform::default());
    //! let transform = world.component_type("Transform")?;
    //! world.set_field(door, transform, "translation.x", 3)?;
    //! assert_eq!(world.reflect(door, transform)?.get("translation.x")?.to_value(), stoa::Value::F32(3.0));
    //! # Ok::<(), stoa::ReflectError>(())
    //! ```

    pub use crate::world::{ComponentDescriptor, ComponentType, DynamicQuery};
    pub use crate::world::{Reflect, ReflectError, ReflectKind, Reflected, Value, short_name};
    pub use stoa_derive::Reflect;
}

pub mod space {
    //! Where things are: transforms, the grid that finds neighbours, tile maps, rectangles and colours.
    //!
    //! A [`Transform`] places an entity relative to its parent, and [`propagate_transforms`] works out each
    //! [`GlobalTransform`] from those. Both are optional: a [`SpatialGrid`] takes positions from any component, as the
    //! renderer does, and so does a [`NeighborGrid`], which is for crowds that interact in a space of known size.
    //! `y` points down. For trigonometry that is the same on every platform, see [`math`](crate::math).

    #[cfg(feature = "kernels")]
    pub use crate::kernel::{Located, NeighborData, NeighborSpace, Neighbors};
    pub use crate::space::{Cells, Neighborhood, Occupant};
    pub use crate::space::{Coordinates, Neighbor, NeighborGrid};
    pub use crate::space::{GlobalTransform, SpatialGrid, TileMap, Transform, propagate_transforms};
    pub use crate::values::{Color, Rect};
}

pub mod input {
    //! Devices, actions, gestures and replays.
    //!
    //! [`Keyboard`], [`Mouse`], [`Touches`] and [`Gamepads`] are resources with the state of each device. Most games
    //! read [`Actions`] instead: the variants of an [`Action`](trait@Action) enum, each with [`Binding`]s that a player
    //! can change. All input arrives as [`InputEvent`]s, from a window, an [`InputProvider`] or a [`Replay`].
    //!
    //! Two states of a device are equal only if the same input also waits in them for the next tick and frame.
    //!
    //! ```
    //! # use stoa::prelude::*;
    //! #[derive(Action, Clone, Copy)]
    //! enum Play { Jump }
    //!
    //! let mut app = App::new();
    //! app.bind(Play::Jump, KeyCode::Space).send_input(stoa::InputEvent::KeyPressed(KeyCode::Space));
    //! app.add_systems(FixedUpdate, |actions: Res<Actions<Play>>| assert!(actions.just_pressed(Play::Jump))).tick();
    //! ```

    pub use crate::input::{Action, ActionMap, ActionState, Actions, Binding, Control, Direction};
    pub use crate::input::{Cursor, CursorGrab, CursorIcon};
    pub use crate::input::{Device, DeviceChange, Devices, InputEvent, InputPlugin, InputProvider, Replay, TickInput};
    pub use crate::input::{Gamepad, GamepadButton, GamepadId, Gamepads, Stick};
    #[cfg(feature = "gamepad")]
    pub use crate::input::{GamepadError, GamepadProvider};
    pub use crate::input::{Gesture, GestureSettings, Gestures, Joystick, Touch, TouchPhase, Touches};
    pub use crate::input::{KeyCode, Keyboard, Modifier, Mouse, MouseButton};
    pub use stoa_derive::Action;
}

pub mod save {
    //! Saved games, and the errors of every file that Stoa reads or writes.
    //!
    //! Saved games need the `serde` feature. A program gives a name to each type that it saves, and the file holds
    //! those names, so the types can be renamed or moved. A file that one release writes, every later one opens.
    //!
    //! A [`FileError`] says what is wrong with a saved game, a replay or a bindings file.

    #[cfg(feature = "player-files")]
    pub use crate::file::PlayerFiles;
    pub use crate::file::{FileError, FileErrorKind};
    #[cfg(feature = "serde")]
    pub use crate::save::{Checkpoint, SavedGame, SavedTypes};
}

#[cfg(feature = "assets-core")]
pub mod asset {
    //! Loading images, fonts and your own kinds of [`Asset`] in the background.
    //!
    //! The [`Assets`] resource returns a [`Handle`] at once, and reads the file on another thread. Each asset is loaded
    //! once, and freed when its last handle is dropped. A [`Preload`] follows several, for a loading screen.

    #[cfg(feature = "reload")]
    pub use crate::assets::ReloadPlugin;
    pub use crate::assets::{Asset, AssetFile, AssetReloaded, LoadContext, LoadError};
    pub use crate::assets::{AssetError, AssetErrorKind, AssetPlugin, Assets, Handle, Image, Preload, Progress};
}

#[cfg(feature = "render-core")]
pub mod render {
    //! Drawing in 2D, straight from the fields of your own components.
    //!
    //! A *layer* names fields with [`field!`](crate::field), and draws every entity that has them in one call.
    //! [`Circles`], [`Rectangles`], [`Sprites`], `Texts` and [`Tiles`] are ready-made, and a [`Layer`] takes a shader
    //! of your own. They are drawn in the order that they were added, as the [`Camera`] sees them: into a window, or
    //! with a [`RenderPlugin`] into memory.
    //!
    //! ```
    //! # use stoa::prelude::*;
    //! #[derive(Component)]
    //! struct Ball { at: Vec2, size: f32 }
    //!
    //! App::new().add_layer(Circles::at(field!(Ball, at)).radius(field!(Ball, size)));
    //! ```

    pub use crate::render::{Anchor, Atlas, Attribute, Blend, Circles, IntoLayer, Layer, Rectangles, Sprites, Tiles};
    pub use crate::render::{Bloom, PostEffect, PostEffects, PostPass, Vignette};
    pub use crate::render::{CameIntoView, Camera, Culling, JoystickPlugin, Minimap, Views, VirtualResolution};
    pub use crate::render::{Emitter, GizmoLayer, Gizmos, Mesh, MeshError, Meshes, ParticleLayer, Particles, Vertex};
    #[cfg(feature = "text")]
    pub use crate::render::{Font, StatsOverlay, StatsOverlayPlugin, Text, Texts};
    pub use crate::render::{GpuMemory, RenderError, RenderPlugin, RenderStats, Renderer, Screenshot, render};
    pub use crate::render::{Shader, Texture, TextureError, Uniform, Wrap};
    #[doc(no_inline)]
    pub use crate::world::FieldRef;
}

#[cfg(feature = "render-core")]
pub mod sprite {
    //! Sprites from any number of images in one depth order, and their animation.
    //!
    //! The [`SpritePlugin`] draws each [`Sprite`] at its entity's [`Transform`](crate::Transform). A sprite shows an
    //! image, a shape or a frame of a [`SpriteSheet`], and an [`Animation`] plays one of that sheet's [`Clip`]s.
    //!
    //! ```
    //! # use stoa::prelude::*;
    //! use stoa::{Sprite, SpritePlugin};
    //! let mut app = App::new();
    //! let image = app.add_plugin(SpritePlugin).world().resource::<Assets>().load("hero.png");
    //! app.world_mut().spawn((Sprite::new(image).pivot(Anchor::BOTTOM), Transform::from_xy(320.0, 200.0)));
    //! ```

    pub use crate::render::{Animation, AnimationFinished, Clip, Flash};
    pub use crate::render::{Sprite, SpriteBatch, SpriteFrame, SpriteLayer, SpritePlugin, SpriteSheet, SpriteSource};
}

#[cfg(feature = "window-core")]
pub mod window {
    //! A window to draw in, with its keyboard, mouse and touch screen.
    //!
    //! With a [`WindowPlugin`], [`App::run`](crate::App::run) opens the window and runs frames until it is closed.
    //! [`Settings`](crate::Settings) asks for a title and a size, and the [`Window`] resource has the size that it got.
    //!
    //! ```no_run
    //! # use stoa::prelude::*;
    //! fn main() -> Result<AppExit, RunError> {
    //!     App::new().add_plugin(WindowPlugin::new("My game")).run()
    //! }
    //! ```

    pub use crate::window::{Window, WindowPlugin};
}
