//! Slices: named rectangles of the canvas, which can change from frame to frame.

use stoa::glam::Vec2;
use stoa::{Asset, Handle, LoadContext, LoadError, Rect, SpriteFrame, SpriteSheet};

/// The slices of an Aseprite file or JSON sheet: hit boxes, points to hold things by, or the parts of an atlas.
///
/// ```no_run
/// # use stoa::prelude::*;
/// use stoa_levels::Slices;
///
/// # fn hit_box(assets: &Assets, frame: u32) -> Option<Rect> {
/// let slices = assets.load_as::<Slices>("hero.aseprite");
/// assets.wait();
/// let hit_box = slices.get()?.find("sword")?.key(frame)?.bounds;
/// # Some(hit_box)
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct Slices {
    slices: Vec<Slice>,
    sheet: Handle<SpriteSheet>,
}

impl Slices {
    /// The first slice of this name.
    pub fn find(&self, name: &str) -> Option<&Slice> {
        self.slices.iter().find(|slice| slice.name == name)
    }

    /// All of them, in the file's order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Slice> {
        self.slices.iter()
    }

    /// A sheet with a frame for each slice, in the same order and of the same name, as it looks where it first shows.
    pub fn sheet(&self) -> &Handle<SpriteSheet> {
        &self.sheet
    }
}

impl Asset for Slices {
    fn load(context: &mut LoadContext) -> Result<Self, LoadError> {
        let export = super::read(context, "slices")?;
        let frames = export.slices.iter().map(|slice| {
            let first = slice.keys.iter().find(|key| key.is_shown());
            let picture = match first.and_then(|key| Some((key, export.frames.get(key.frame as usize)?))) {
                Some((&SliceKey { bounds, pivot, .. }, frame)) => {
                    frame.cut(bounds).pivot((pivot.unwrap_or(bounds.center()) - bounds.min) / bounds.size())
                }
                None => SpriteFrame::new(export.frames[0].image.clone()).rect([0, 0], [0, 0]),
            };
            picture.named(&slice.name)
        });
        Ok(Self { sheet: context.add("slices", SpriteSheet::new(frames).nearest()), slices: export.slices })
    }
}

/// One of the [`Slices`].
#[derive(Clone, Debug, PartialEq)]
pub struct Slice {
    name: String,
    text: String,
    keys: Vec<SliceKey>,
}

impl Slice {
    pub(super) fn new(name: String, mut keys: Vec<SliceKey>) -> Self {
        keys.sort_by_key(|key| key.frame);
        Self { name, text: String::new(), keys }
    }

    pub(super) fn set_text(&mut self, text: String) {
        self.text = text;
    }

    /// Its name, which need not be unique.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text of its user data, which may be empty.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The frames at which it changes, in order.
    pub fn keys(&self) -> &[SliceKey] {
        &self.keys
    }

    /// How it is at this frame, or `None` if it has not begun or is hidden there.
    pub fn key(&self, frame: u32) -> Option<&SliceKey> {
        self.keys[..self.keys.partition_point(|key| key.frame <= frame)].last().filter(|key| key.is_shown())
    }
}

/// How a [`Slice`] is from one frame until its next key. All is in pixels from the top left of the canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SliceKey {
    /// The first frame, counting from 0.
    pub frame: u32,
    /// Empty if the slice is hidden.
    pub bounds: Rect,
    /// For a nine-patch, the middle patch, which stretches both ways.
    pub center: Option<Rect>,
    /// Its pivot, if it has one.
    pub pivot: Option<Vec2>,
}

impl SliceKey {
    /// In a file, the centre and the pivot count from the corner of the bounds.
    pub(super) fn from_relative(frame: u32, bounds: Rect, center: Option<Rect>, pivot: Option<Vec2>) -> Self {
        let center = center.filter(|center| center.size().min_element() > 0.0);
        let center = center.map(|center| Rect::from_min_size(bounds.min + center.min, center.size()));
        Self { frame, bounds, center, pivot: pivot.map(|pivot| bounds.min + pivot) }
    }

    fn is_shown(&self) -> bool {
        self.bounds.size().min_element() > 0.0
    }
}
