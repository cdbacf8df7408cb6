use glam::{UVec2, Vec2};

use super::{Clip, SpriteFrame};
use crate::assets::{Asset, Handle, Image};
use crate::render::layers::atlas::assert_grid_fits;
use crate::storage::HashMap;

/// An asset of numbered frames, from any number of images, and of named [`Clip`]s of them.
///
/// The renderer packs the frames of all sheets together, so that one call draws them all.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{Animation, Clip, Sprite, SpritePlugin, SpriteSheet};
/// # use std::time::Duration;
/// fn add_hero(assets: Res<Assets>, mut commands: Commands) {
///     let sheet = SpriteSheet::grid(assets.load("hero.png"), [4, 2])
///         .nearest()
///         .pivot(Anchor::BOTTOM)
///         .clip("walk", Clip::new(0..4, Duration::from_millis(120)))
///         .clip("fall", Clip::new(4..8, Duration::from_millis(80)).once());
///     commands.spawn((Sprite::new(assets.add("hero", sheet)), Animation::new("walk")));
/// }
/// # App::new().add_plugin(SpritePlugin).add_systems(Startup, add_hero).tick();
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct SpriteSheet {
    frames: Vec<SpriteFrame>,
    clips: HashMap<String, Clip>,
    pub(super) is_nearest: bool,
}

impl Asset for SpriteSheet {}

impl SpriteSheet {
    /// These frames, numbered from 0 and filtered smoothly.
    pub fn new(frames: impl IntoIterator<Item = SpriteFrame>) -> Self {
        Self { frames: frames.into_iter().collect(), clips: HashMap::default(), is_nearest: false }
    }

    /// An image, cut into so many columns and rows, which are numbered row by row.
    ///
    /// # Panics
    /// Unless each is from 1 to [`Image::MAX_SIDE`].
    #[track_caller]
    pub fn grid(image: Handle<Image>, grid @ [columns, rows]: [u32; 2]) -> Self {
        assert_grid_fits("a sprite sheet", grid);
        let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| UVec2::new(column, row)));
        Self::new(cells.map(|cell| SpriteFrame::cell(image.clone(), cell, grid.into())))
    }

    /// Shows the nearest pixel rather than a blend, which keeps pixel art sharp.
    #[must_use]
    pub fn nearest(self) -> Self {
        Self { is_nearest: true, ..self }
    }

    /// Whether it is shown by the [nearest](Self::nearest) pixel.
    pub fn is_nearest(&self) -> bool {
        self.is_nearest
    }

    /// Sets the [pivot](SpriteFrame::pivot) of every frame.
    #[must_use]
    pub fn pivot(mut self, pivot: impl Into<Vec2>) -> Self {
        let pivot = pivot.into();
        self.frames.iter_mut().for_each(|frame| frame.pivot = pivot);
        self
    }

    /// Adds a clip for an [`Animation`](crate::Animation) to play, in place of any of that name.
    #[must_use]
    pub fn clip(mut self, name: impl Into<String>, clip: Clip) -> Self {
        self.clips.insert(name.into(), clip);
        self
    }

    /// The frames, by their numbers.
    pub fn frames(&self) -> &[SpriteFrame] {
        &self.frames
    }

    /// The clips, in the order of their names.
    pub fn clips(&self) -> impl Iterator<Item = (&str, &Clip)> {
        let mut clips = Vec::from_iter(self.clips.iter().map(|(name, clip)| (name.as_str(), clip)));
        clips.sort_unstable_by_key(|&(name, _)| name);
        clips.into_iter()
    }

    /// The number of the first frame with this [name](SpriteFrame::named). It searches them one by one.
    pub fn find_frame(&self, name: &str) -> Option<u32> {
        (0..).zip(&self.frames).find_map(|(number, frame)| (frame.name() == Some(name)).then_some(number))
    }

    /// The clip with this name.
    #[inline]
    pub fn find_clip(&self, name: &str) -> Option<&Clip> {
        self.clips.get(name)
    }
}
