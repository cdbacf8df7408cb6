//! Borrows the game's [`Cursor`] from the end of one frame to the start of the next, which is when a window reads it.

use stoa::prelude::*;
use stoa::{Cursor, CursorIcon};

#[derive(Resource, Default)]
#[resource(transient)]
pub struct LentCursor {
    games: Cursor,
    ours: Cursor,
}

pub fn borrow(world: &mut World, change: impl FnOnce(&mut Cursor)) {
    let games = *world.resource::<Cursor>();
    let mut ours = games;
    change(&mut ours);
    *world.resource_mut() = LentCursor { games, ours };
    if ours != games {
        *world.resource_mut() = ours;
    }
}

/// Restores each field that the game has not set in the meantime.
pub fn give_back(world: &mut World) {
    fn restore<T: PartialEq>(field: &mut T, ours: T, games: T) {
        if *field == ours {
            *field = games;
        }
    }
    let LentCursor { games, ours } = std::mem::take(world.resource_mut());
    if ours != games {
        let cursor = world.resource_mut::<Cursor>();
        restore(&mut cursor.icon, ours.icon, games.icon);
        restore(&mut cursor.is_visible, ours.is_visible, games.is_visible);
        restore(&mut cursor.grab, ours.grab, games.grab);
        restore(&mut cursor.ime_area, ours.ime_area, games.ime_area);
    }
}

/// The nearest icon, or `None` to hide the pointer.
pub fn icon(icon: egui::CursorIcon) -> Option<CursorIcon> {
    use egui::CursorIcon::*;
    Some(match icon {
        None => return Option::None,
        Default | ContextMenu | Alias | Copy => CursorIcon::Default,
        Help => CursorIcon::Help,
        PointingHand => CursorIcon::Pointer,
        Progress => CursorIcon::Progress,
        Wait => CursorIcon::Wait,
        Cell | Crosshair => CursorIcon::Crosshair,
        Text | VerticalText => CursorIcon::Text,
        Move | AllScroll => CursorIcon::Move,
        NoDrop | NotAllowed => CursorIcon::NotAllowed,
        Grab => CursorIcon::Grab,
        Grabbing => CursorIcon::Grabbing,
        ResizeHorizontal | ResizeEast | ResizeWest | ResizeColumn => CursorIcon::EwResize,
        ResizeVertical | ResizeNorth | ResizeSouth | ResizeRow => CursorIcon::NsResize,
        ResizeNeSw | ResizeNorthEast | ResizeSouthWest => CursorIcon::NeswResize,
        ResizeNwSe | ResizeNorthWest | ResizeSouthEast => CursorIcon::NwseResize,
        ZoomIn => CursorIcon::ZoomIn,
        ZoomOut => CursorIcon::ZoomOut,
    })
}
