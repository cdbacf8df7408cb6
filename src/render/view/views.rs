//! The places that a layer can be drawn in.

use crate::values::Rect;

/// Where a layer is drawn.
///
/// ```
/// # use stoa::prelude::*;
/// #[derive(Component)]
/// struct Crosshair { at: Vec2 }
///
/// App::new().add_layer(Circles::at(field!(Crosshair, at)).fixed_radius(4.0).views(Views::Screen));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Views {
    /// In the world, as each [`Camera`](crate::Camera) sees it.
    #[default]
    World,
    /// On the screen, in logical pixels from its top left, wherever the camera is.
    Screen,
    /// In the world, as the [`Minimap`](crate::Minimap) sees it.
    Minimap,
    /// In the world, as both see it.
    WorldAndMinimap,
    /// Over every other layer, in the window's logical pixels and at its own resolution.
    ///
    /// Unlike `Screen`, it covers the whole window even under a [`VirtualResolution`](crate::VirtualResolution).
    Window,
}

/// What a painter is told of the view that it draws in.
#[derive(Clone, Copy)]
pub struct View {
    /// The upright box round what it shows.
    pub bounds: Rect,
    /// Whether this is the one view that it was asked to splat.
    pub is_splatted: bool,
}

impl Views {
    pub(crate) fn has_world(self) -> bool {
        matches!(self, Self::World | Self::WorldAndMinimap)
    }

    pub(crate) fn has_minimap(self) -> bool {
        matches!(self, Self::Minimap | Self::WorldAndMinimap)
    }
}
