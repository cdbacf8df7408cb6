//! Makes the window follow the [`Cursor`].

use winit::dpi::{LogicalPosition, LogicalSize};
use winit::window::{self, CursorGrabMode, Window};

use crate::input::{Cursor, CursorGrab, CursorIcon, with_cursor_icons};

/// What the window was last given. Only changes are passed on, since each is a request to the display server.
#[derive(Default)]
pub struct AppliedCursor {
    cursor: Cursor,
    has_warned: bool,
}

impl AppliedCursor {
    pub fn is_grabbed(&self) -> bool {
        self.cursor.grab != CursorGrab::None
    }

    pub fn follow(&mut self, mut cursor: Cursor, window: &Window) {
        // X11 would keep the pointer from the window that has the focus now.
        if cursor.grab != CursorGrab::None && !window.has_focus() {
            cursor.grab = CursorGrab::None;
        }
        let old = std::mem::replace(&mut self.cursor, cursor);
        if cursor.icon != old.icon {
            window.set_cursor(icon(cursor.icon));
        }
        if cursor.is_visible != old.is_visible {
            window.set_cursor_visible(cursor.is_visible);
        }
        if cursor.grab != old.grab {
            self.grab(window);
        }
        if cursor.ime_area.is_some() != old.ime_area.is_some() {
            window.set_ime_allowed(cursor.ime_area.is_some());
        }
        if let Some(area) = cursor.ime_area.filter(|&area| Some(area) != old.ime_area) {
            let size = area.size();
            window.set_ime_cursor_area(LogicalPosition::new(area.min.x, area.min.y), LogicalSize::new(size.x, size.y));
        }
    }

    /// Asks for the grab, or for its end. A click should ask again: a browser grants it only then, and ends it on Escape.
    pub fn grab(&mut self, window: &Window) {
        let [wanted, other] = match self.cursor.grab {
            CursorGrab::None => [CursorGrabMode::None; 2],
            CursorGrab::Confined => [CursorGrabMode::Confined, CursorGrabMode::Locked],
            CursorGrab::Locked => [CursorGrabMode::Locked, CursorGrabMode::Confined],
        };
        if let Err(error) = window.set_cursor_grab(wanted).or_else(|_| window.set_cursor_grab(other))
            && !std::mem::replace(&mut self.has_warned, true)
        {
            crate::warning::report!(Warn, "cannot grab the cursor: {error}");
        }
    }
}

fn icon(icon: CursorIcon) -> window::CursorIcon {
    macro_rules! same_name {
        ($($icon:ident)*) => {
            match icon {
                CursorIcon::Default => window::CursorIcon::Default,
                $(CursorIcon::$icon => window::CursorIcon::$icon,)*
            }
        };
    }
    with_cursor_icons!(same_name)
}
