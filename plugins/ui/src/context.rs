//! What systems show widgets with.

use std::fmt;
use std::ops::Deref;
use std::sync::atomic::{AtomicBool, Ordering};

use egui::mutex::Mutex;
use stoa::prelude::*;
use stoa::{Handle, SpriteSheet, Texture};

use crate::images::Images;

/// The parameter of a per-frame system that shows widgets. `&gui` goes wherever egui asks for its `Context`.
///
/// Systems that have one run one at a time, in their order. One in a fixed stage is an error in the first frame, since
/// a frame may have any number of ticks. `Startup` and a state's stages may set fonts and styles, and may show nothing.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa_ui::{Gui, UiPlugin, UiTesting, egui};
/// fn status(gui: Gui, time: Res<Time>) {
///     egui::Window::new("Status").show(&gui, |ui| ui.label(format!("Tick {}", time.fixed().steps())));
/// }
///
/// let mut app = App::new();
/// app.add_plugin(UiPlugin::default()).add_systems(Update, status);
/// assert!(app.find_widget("Tick 0").is_some());
/// ```
#[derive(SystemParam, Debug)]
pub struct Gui<'w> {
    context: ResMut<'w, UiContext>,
}

impl Deref for Gui<'_> {
    type Target = UiContext;

    fn deref(&self) -> &UiContext {
        &self.context
    }
}

/// The resource behind [`Gui`], for exclusive systems. It dereferences to egui's `Context`, which is cheap to clone.
#[derive(Resource)]
#[resource(transient)]
pub struct UiContext {
    egui: egui::Context,
    pub(crate) images: Mutex<Images>,
    navigates: AtomicBool,
}

impl UiContext {
    pub(crate) fn new(egui: egui::Context) -> Self {
        Self { egui, images: Mutex::default(), navigates: AtomicBool::new(false) }
    }

    /// A widget for this frame that shows an image or a [`Texture`], at a point for each pixel. It is blank while
    /// that loads. The colours of one [from pixels](Texture::from_pixels) count as premultiplied, as all of egui's do.
    pub fn image(&self, texture: impl Into<Texture>) -> egui::Image<'static> {
        self.images.lock().show(Some(texture.into()))
    }

    /// A widget for this frame that shows one frame of a sheet, upright and untrimmed, at a point for each pixel.
    /// It is blank while that loads. A frame that the sheet lacks is blank too, and is logged.
    pub fn sprite(&self, sheet: &Handle<SpriteSheet>, frame: u32) -> egui::Image<'static> {
        self.images.lock().show_frame(sheet, frame)
    }

    /// Makes this frame's UI a menu, as an `egui::Modal` does: a widget gets the focus, and the arrow keys, Enter,
    /// Escape and the gamepad work it in place of the game.
    pub fn navigate(&self) {
        self.navigates.store(true, Ordering::Relaxed);
    }

    pub(crate) fn take_navigates(&self) -> bool {
        self.navigates.swap(false, Ordering::Relaxed)
    }
}

impl fmt::Debug for UiContext {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UiContext").finish_non_exhaustive()
    }
}

impl Deref for UiContext {
    type Target = egui::Context;

    fn deref(&self) -> &egui::Context {
        &self.egui
    }
}
