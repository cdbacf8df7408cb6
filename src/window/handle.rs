//! The open window, as systems see it and as the settings change it.

use std::sync::Arc;

use glam::Vec2;
use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle};
use stoa_derive::Resource;
use winit::dpi::LogicalSize;
use winit::window::{Fullscreen, WindowAttributes};

use crate::app::Settings;

/// The window. This resource exists from before `Startup` until `run` returns; [`Settings`] changes it.
///
/// It gives its native handles through the traits of [`raw_window_handle`]. Some platforms hand those
/// out only on the main thread, which is where an exclusive system runs.
///
/// ```no_run
/// use stoa::prelude::*;
/// use stoa::raw_window_handle::{HandleError, HasWindowHandle};
///
/// fn attach_dialog(world: &mut World) -> Result<(), HandleError> {
///     println!("{:?}", world.resource::<Window>().window_handle()?.as_raw());
///     Ok(())
/// }
///
/// App::new().add_plugin(WindowPlugin::default()).add_systems(Startup, attach_dialog).run()?;
/// # Ok::<(), RunError>(())
/// ```
#[derive(Resource, Debug)]
#[resource(transient)]
pub struct Window {
    native: Arc<winit::window::Window>,
    pixels: [u32; 2],
    scale_factor: f32,
}

impl Window {
    /// Measured once, because asking may wait for the display server or for the main thread.
    pub(super) fn measure(native: &Arc<winit::window::Window>) -> Self {
        let (pixels, scale_factor) = (native.inner_size().into(), native.scale_factor() as f32);
        Self { native: Arc::clone(native), pixels, scale_factor }
    }

    /// The size that it really has, in logical pixels.
    pub fn size(&self) -> Vec2 {
        Vec2::from_array(self.pixels.map(|side| side as f32)) / self.scale_factor
    }

    /// The size that it really has, in the display's pixels.
    pub fn physical_size(&self) -> [u32; 2] {
        self.pixels
    }

    /// The display's pixels for each logical one.
    pub fn scale_factor(&self) -> f32 {
        self.scale_factor
    }
}

impl HasWindowHandle for Window {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        self.native.window_handle()
    }
}

impl HasDisplayHandle for Window {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        self.native.display_handle()
    }
}

/// The settings that the window was last given. Only changes are passed on, so that a size that the
/// user has dragged it to stays.
pub struct AppliedSettings {
    title: String,
    size: [u32; 2],
    fullscreen: bool,
}

impl AppliedSettings {
    pub fn of(settings: &Settings) -> Self {
        Self { title: settings.title.clone(), size: settings.size, fullscreen: settings.fullscreen }
    }

    pub fn attributes(&self) -> WindowAttributes {
        let attributes = WindowAttributes::default();
        #[cfg(target_family = "wasm")]
        let attributes = winit::platform::web::WindowAttributesExtWebSys::with_append(attributes, true);
        attributes.with_title(self.title()).with_inner_size(self.size()).with_fullscreen(self.mode())
    }

    /// Returns whether the window has been resized on the spot, in which case no event may follow.
    pub fn follow(&mut self, settings: &Settings, window: &winit::window::Window) -> bool {
        if self.title != settings.title {
            self.title.clone_from(&settings.title);
            window.set_title(&self.title());
        }
        if std::mem::replace(&mut self.fullscreen, settings.fullscreen) != settings.fullscreen {
            window.set_fullscreen(self.mode());
        }
        // A new size waits for the end of fullscreen.
        !self.fullscreen
            && std::mem::replace(&mut self.size, settings.size) != settings.size
            && window.request_inner_size(self.size()).is_some()
    }

    /// winit panics on a NUL.
    fn title(&self) -> String {
        self.title.replace('\0', "")
    }

    fn size(&self) -> LogicalSize<u32> {
        self.size.map(|side| side.clamp(1, 16_384)).into()
    }

    fn mode(&self) -> Option<Fullscreen> {
        self.fullscreen.then_some(Fullscreen::Borderless(None))
    }
}
