//! What both formats hold: timed frames, tags and slices.

use std::collections::HashSet;
use std::time::Duration;

use stoa::glam::{UVec2, Vec2};
use stoa::{Clip, Handle, Image, LoadContext, Rect, SpriteFrame, SpriteSheet};

use super::{Fault, Slice};

pub(super) const MAX_FRAMES: u64 = u16::MAX as u64;
const MAX_TAGS: u64 = 4096;
/// Tags may overlap, and each clip lists its frames.
const MAX_TAGGED_FRAMES: u64 = 1 << 20;

pub(super) struct Export {
    /// At least one.
    pub frames: Vec<Frame>,
    pub tags: Vec<Tag>,
    pub slices: Vec<Slice>,
}

pub(super) struct Frame {
    pub name: Option<String>,
    pub milliseconds: u32,
    pub canvas: UVec2,
    /// The part of the canvas that is stored. The rest is transparent.
    pub stored: Region,
    pub image: Handle<Image>,
    /// The top left of that part in the image.
    pub position: UVec2,
    /// Whether it lies there turned clockwise.
    pub is_rotated: bool,
    /// As a fraction of the canvas.
    pub pivot: Option<Vec2>,
}

/// A rectangle of whole pixels.
#[derive(Clone, Copy, Default)]
pub(super) struct Region {
    pub min: UVec2,
    pub size: UVec2,
}

pub(super) struct Tag {
    pub name: String,
    pub first: u32,
    pub last: u32,
    pub is_reversed: bool,
    pub is_ping_pong: bool,
    /// Zero is for ever.
    pub repeats: u32,
}

impl Export {
    pub fn within_limits(self) -> Result<Self, Fault> {
        Fault::check_limit("tags", self.tags.len() as u64, MAX_TAGS)?;
        let tagged = self.tags.iter().map(|tag| self.frames_of(tag).len() as u64).sum();
        Fault::check_limit("frames in all its tags together", tagged, MAX_TAGGED_FRAMES)?;
        Ok(self)
    }

    /// Those of the tag's frames that exist.
    fn frames_of(&self, tag: &Tag) -> std::ops::Range<u32> {
        tag.first..tag.last.saturating_add(1).min(self.frames.len() as u32)
    }

    pub fn into_sheet(self, context: &mut LoadContext) -> SpriteSheet {
        let pivots = self.pivot_slice();
        let frames = self.frames.iter().zip(0..).map(|(frame, index)| {
            let size = frame.canvas.as_vec2();
            let marked = pivots.and_then(|slice| slice.key(index)).map(|key| key.pivot.unwrap_or(key.bounds.center()));
            let pivot = marked.map(|pivot| pivot / size).or(frame.pivot).unwrap_or(Vec2::splat(0.5));
            let cut = frame.cut(Rect::from_min_size(Vec2::ZERO, size)).pivot(pivot);
            frame.name.iter().fold(cut, SpriteFrame::named)
        });
        let mut sheet = SpriteSheet::new(frames).nearest().clip("all", self.clip(0..self.frames.len() as u32));

        let mut names = HashSet::new();
        for tag @ Tag { name, first, last, .. } in &self.tags {
            let frames = self.frames_of(tag);
            if frames.is_empty() || frames.end <= *last {
                let count = self.frames.len();
                context.warn(format_args!("the tag `{name}` runs from frame {first} to {last}, but there are {count}"));
            }
            if frames.is_empty() {
                continue;
            }
            if !names.insert(name) {
                context.warn(format_args!("several tags are called `{name}`, and only the first is a clip"));
                continue;
            }
            let clip = self.clip(frames);
            let clip = if tag.is_reversed { clip.reversed() } else { clip };
            let clip = if tag.is_ping_pong { clip.ping_pong() } else { clip };
            sheet = sheet.clip(name, clip.times(tag.repeats));
        }
        sheet
    }

    fn clip(&self, frames: impl Iterator<Item = u32>) -> Clip {
        let duration = |index: u32| Duration::from_millis(self.frames[index as usize].milliseconds.max(1).into());
        Clip::timed(frames.map(|index| (index, duration(index))))
    }

    /// The slice that gives the frames their pivots: the one of that name, or else the only one that has a pivot.
    fn pivot_slice(&self) -> Option<&Slice> {
        let mut pivoted = self.slices.iter().filter(|slice| slice.keys().iter().any(|key| key.pivot.is_some()));
        let named = self.slices.iter().find(|slice| slice.name().eq_ignore_ascii_case("pivot"));
        named.or_else(|| pivoted.next().filter(|_| pivoted.next().is_none()))
    }
}

impl Frame {
    /// The picture within `bounds`, which may reach beyond the canvas.
    pub fn cut(&self, bounds: Rect) -> SpriteFrame {
        let stored = Rect::from_min_size(self.stored.min.as_vec2(), self.stored.size.as_vec2());
        let (min, max) = (stored.clamp(bounds.min), stored.clamp(bounds.max));
        let (from, size) = ((min - stored.min).as_uvec2(), (max - min).as_uvec2());
        let frame = SpriteFrame::new(self.image.clone());
        let frame = if self.is_rotated {
            let from = UVec2::new(self.stored.size.y - from.y - size.y, from.x);
            frame.rect((self.position + from).into(), [size.y, size.x]).rotated()
        } else {
            frame.rect((self.position + from).into(), size.into())
        };
        frame.trimmed((bounds.clamp(min) - bounds.min).as_uvec2().into(), bounds.size().as_uvec2().into())
    }
}
