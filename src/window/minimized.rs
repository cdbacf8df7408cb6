//! Finds out whether the window is minimized, for which winit has no event.
//!
//! Being covered does not count: two copies of a networked game must both run on one small display.

use std::time::Duration;

use web_time::Instant;
use winit::window::Window;

/// How often to ask about a window that lacks focus. Asking waits for the display server.
const INTERVAL: Duration = Duration::from_millis(100);

pub struct MinimizedProbe {
    last_asked: Instant,
    #[cfg(target_os = "linux")]
    x11: Option<x11::MapProbe>,
}

impl MinimizedProbe {
    #[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
    pub fn new(window: &Window) -> Self {
        Self {
            last_asked: Instant::now(),
            #[cfg(target_os = "linux")]
            x11: x11::MapProbe::new(window),
        }
    }

    pub fn is_due(&self) -> bool {
        self.last_asked.elapsed() >= INTERVAL
    }

    pub fn is_minimized(&mut self, window: &Window) -> bool {
        self.last_asked = Instant::now();
        #[cfg(target_os = "linux")]
        if self.x11.as_mut().is_some_and(x11::MapProbe::has_been_unmapped) {
            return true;
        }
        // A window manager may give the focus back before it clears its mark, and then no event follows.
        window.is_minimized() == Some(true) && !window.has_focus()
    }
}

/// On X11 a window is minimized by unmapping it. winit sees only a mark that not every window manager sets.
#[cfg(target_os = "linux")]
mod x11 {
    use raw_window_handle::{HasWindowHandle, RawWindowHandle};
    use x11rb::protocol::xproto::{ConnectionExt, MapState};
    use x11rb::rust_connection::RustConnection;

    pub struct MapProbe {
        connection: RustConnection,
        window: u32,
        /// A new window waits for the window manager to map it, which is no reason to hibernate.
        was_mapped: bool,
    }

    impl MapProbe {
        pub fn new(window: &impl HasWindowHandle) -> Option<Self> {
            let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else { return None };
            let (connection, _) = RustConnection::connect(None).ok()?;
            Some(Self { connection, window: u32::try_from(handle.window).ok()?, was_mapped: false })
        }

        pub fn has_been_unmapped(&mut self) -> bool {
            let reply = self.connection.get_window_attributes(self.window).ok().and_then(|asked| asked.reply().ok());
            let mapped = reply.is_none_or(|attributes| attributes.map_state == MapState::VIEWABLE);
            self.was_mapped |= mapped;
            self.was_mapped && !mapped
        }
    }
}
