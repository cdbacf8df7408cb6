//! Menus and tools for [Stoa](stoa), with [`egui`].
//!
//! Add the [`UiPlugin`], and any per-frame system that takes a [`Gui`] can show widgets. The input that they take never
//! reaches the game. [`Rebind`] is a ready screen for the controls, and [`UiTesting`] clicks and types in tests.
//!
//! ```
//! use stoa::prelude::*;
//! use stoa_ui::{Gui, UiPlugin, UiTesting, egui};
//!
//! fn tools(gui: Gui, mut time: ResMut<Time>) {
//!     egui::Window::new("Tools").show(&gui, |ui| {
//!         if ui.button("Pause").clicked() {
//!             time.set_paused(true);
//!         }
//!     });
//! }
//!
//! let mut app = App::new();
//! app.add_plugin(UiPlugin::default()).add_systems(Update, tools).click("Pause");
//! assert!(app.world().resource::<Time>().is_paused());
//! ```
//!
//! The manual is `docs/ui.md`.

#![forbid(unsafe_code)]

mod clipboard;
mod context;
mod cursor;
mod focus;
mod frame;
mod images;
mod input;
mod paint;
mod plugin;
mod rebind;
mod shown;
mod stages;
mod testing;

pub use context::{Gui, UiContext};
pub use frame::finish_ui;
pub use plugin::UiPlugin;
pub use rebind::Rebind;
pub use testing::{FoundWidget, UiTesting};
pub use {egui, egui_plot};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/ui.md")]
mod manual {}
