use stoa_derive::Resource;

use crate::values::Rect;

/// What the game asks of the mouse's pointer and of input methods. A window follows it after each frame.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{Cursor, CursorGrab, CursorIcon};
/// fn aim(mut cursor: ResMut<Cursor>) {
///     cursor.icon = CursorIcon::Crosshair;
///     cursor.grab = CursorGrab::Confined;
/// }
///
/// App::new().add_plugin(InputPlugin).add_systems(Startup, aim).tick();
/// ```
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
#[resource(transient)]
#[non_exhaustive]
pub struct Cursor {
    /// The pointer's shape.
    pub icon: CursorIcon,
    /// Whether the pointer shows over the window. It does by default.
    pub is_visible: bool,
    /// Whether the window holds on to the pointer while it has the focus.
    pub grab: CursorGrab,
    /// Where text is being entered, in the window's logical pixels. An input method puts its list beside that.
    ///
    /// With `None`, the default, input methods are off, so that they swallow no keys.
    pub ime_area: Option<Rect>,
}

impl Default for Cursor {
    fn default() -> Self {
        Self { icon: CursorIcon::Default, is_visible: true, grab: CursorGrab::None, ime_area: None }
    }
}

/// How a window holds on to the pointer. A platform that has only one of the two ways uses that for both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CursorGrab {
    /// It is free.
    #[default]
    None,
    /// It cannot leave the window.
    Confined,
    /// It stays where it is. Read [`Mouse::motion`](crate::Mouse::motion).
    Locked,
}

/// Calls a macro with the name of every icon but the default.
macro_rules! with_cursor_icons {
    ($apply:ident) => {
        $apply! {
            Pointer Text Crosshair Move Grab Grabbing NotAllowed Help Progress Wait ZoomIn ZoomOut
            EwResize NsResize NeswResize NwseResize
        }
    };
}
#[cfg(feature = "window-core")]
pub(crate) use with_cursor_icons;

macro_rules! declare {
    ($($icon:ident)*) => {
        /// One of the system's shapes for the pointer. The names are those of CSS, where `Pointer` is the hand.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "the names say it all")]
        pub enum CursorIcon {
            #[default]
            Default,
            $($icon),*
        }
    };
}
with_cursor_icons!(declare);
