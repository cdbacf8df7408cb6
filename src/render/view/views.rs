//! The places that a layer can be drawn in.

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
    /// In the world, as the [`Camera`](crate::Camera) sees it.
    #[default]
    World,
    /// On the screen, in logical pixels from its top left, wherever the camera is.
    Screen,
    /// In the world, as the [`Minimap`](crate::Minimap) sees it.
    Minimap,
    /// In the world, as both see it.
    WorldAndMinimap,
}

/// One of the places that [`Views`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    World,
    Screen,
    Minimap,
}

impl Views {
    /// Its view on the target itself, as opposed to the minimap's picture.
    pub(crate) fn on_target(self) -> Option<View> {
        match self {
            Self::World | Self::WorldAndMinimap => Some(View::World),
            Self::Screen => Some(View::Screen),
            Self::Minimap => None,
        }
    }

    pub(crate) fn has_minimap(self) -> bool {
        matches!(self, Self::Minimap | Self::WorldAndMinimap)
    }
}
