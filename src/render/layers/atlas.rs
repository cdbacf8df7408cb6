use crate::assets::{Handle, Image};

/// An image, cut into a grid of frames that are numbered row by row from 0.
///
/// Until the image has loaded, and if it fails to, every frame is one white pixel.
///
/// ```
/// # use stoa::prelude::*;
/// # let mut app = App::new();
/// let assets = app.add_plugin(AssetPlugin).world().resource::<Assets>();
/// let walk_cycle = Atlas::new(assets.load("hero.png")).grid([8, 4]).nearest();
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Atlas {
    pub(super) image: Handle<Image>,
    pub(super) grid: [u32; 2],
    pub(super) smooth: bool,
}

impl Atlas {
    /// The whole image as one frame, filtered smoothly.
    pub fn new(image: Handle<Image>) -> Self {
        Self { image, grid: [1, 1], smooth: true }
    }

    /// Cuts the image into so many columns and rows.
    ///
    /// # Panics
    /// Unless each is from 1 to [`Image::MAX_SIDE`].
    #[track_caller]
    pub fn grid(self, grid: [u32; 2]) -> Self {
        assert_grid_fits("an atlas", grid);
        Self { grid, ..self }
    }

    /// Shows the nearest pixel rather than a blend, which keeps pixel art sharp.
    pub fn nearest(self) -> Self {
        Self { smooth: false, ..self }
    }
}

impl From<Handle<Image>> for Atlas {
    fn from(image: Handle<Image>) -> Self {
        Self::new(image)
    }
}

#[track_caller]
pub fn assert_grid_fits(what: &str, grid: [u32; 2]) {
    let fits = grid.iter().all(|count| (1..=Image::MAX_SIDE).contains(count));
    assert!(fits, "{what} has from 1 to {} columns and rows, not {grid:?}", Image::MAX_SIDE);
}
