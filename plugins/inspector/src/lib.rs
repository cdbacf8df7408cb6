//! A time-travel debugger for [Stoa](stoa).
//!
//! With the `InspectorPlugin`, F2 opens a window that shows the world, moves through its past and tells which system
//! changed what. [`check_determinism`] needs no window, and is for tests.
//!
//! ```
//! use stoa::prelude::*;
//!
//! fn rain(mut commands: Commands) {
//!     commands.spawn(());
//! }
//!
//! fn game() -> App {
//!     let mut app = App::new();
//!     app.add_systems(FixedUpdate, rain);
//!     app
//! }
//!
//! stoa_inspector::check_determinism(game, 100)?;
//! # Ok::<(), stoa_inspector::CheckError>(())
//! ```
//!
//! The manual is `docs/inspector.md`.

#![forbid(unsafe_code)]

// Each of these imports only from those before it. The blank lines keep rustfmt from sorting them.
mod values;

mod field;

mod cause;

mod script;

mod determinism;

#[cfg(feature = "ui")]
mod travel;

#[cfg(feature = "ui")]
mod ui;

#[cfg(feature = "ui")]
mod plugin;

pub use determinism::{CheckError, Nondeterminism, Trial, check_determinism};
#[cfg(feature = "ui")]
pub use plugin::InspectorPlugin;

#[cfg(all(doctest, feature = "ui"))]
#[doc = include_str!("../../../docs/inspector.md")]
mod manual {}
