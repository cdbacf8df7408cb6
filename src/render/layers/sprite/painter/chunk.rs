//! The quads of some sprites that change and are culled together.

use glam::Vec2;

use super::poses::Pose;
use super::quad::Quad;
use super::sheets::{Sheets, SourceId, Unpacked};
use crate::render::layers::sprite::{Sprite, SpriteSource};
use crate::storage::{Entity, HashMap};
use crate::values::Rect;

const NOWHERE: Rect = Rect { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

/// Aligned so that two threads never write to one cache line.
#[repr(align(128))]
pub struct Chunk {
    /// Those of the sprites that are in the area.
    pub quads: Vec<Quad>,
    /// For each quad, its z and y as one number that is ordered as they are.
    pub depths: Vec<u64>,
    /// For each quad, what decides between equal depths.
    pub ties: Vec<(i32, Entity)>,
    /// It is round all of the sprites, in the area or not.
    pub bounds: Rect,
    /// The sources whose sprites were left out, because they are not on the GPU yet.
    pub unpacked: HashMap<SourceId, SpriteSource>,
    pub is_stale: bool,
    /// Whether a quad has come or gone since this was last reset.
    pub has_changed: bool,
}

impl Default for Chunk {
    fn default() -> Self {
        let (quads, depths, ties, unpacked) = Default::default();
        Self { quads, depths, ties, bounds: NOWHERE, unpacked, is_stale: true, has_changed: false }
    }
}

impl Chunk {
    /// Whether it has quads, or might have in `area`.
    pub fn matters_in(&self, area: Rect) -> bool {
        !self.quads.is_empty() || touch(self.bounds, area)
    }

    /// Makes its quads afresh.
    #[inline]
    pub fn refill<'a>(
        &mut self,
        sprites: impl Iterator<Item = (Entity, &'a Sprite, Pose)>,
        sheets: &Sheets,
        area: Rect,
    ) {
        self.has_changed |= !self.quads.is_empty();
        self.quads.clear();
        self.depths.clear();
        self.ties.clear();
        let mut all = NOWHERE;
        sprites.for_each(|(entity, sprite, pose)| {
            let frame = match sheets.frame_of(sprite) {
                Ok(Some(frame)) => frame,
                Ok(None) => return,
                Err(Unpacked(id)) => {
                    self.unpacked.entry(id).or_insert_with(|| sprite.source.clone());
                    return;
                }
            };
            let quad = Quad::new(sprite, frame, pose);
            let bounds = quad.bounds();
            // Of a NaN and a number, these return their second operand.
            all = Rect { min: bounds.min.min(all.min), max: bounds.max.max(all.max) };
            if touch(bounds, area) {
                self.quads.push(quad);
                self.depths
                    .push(u64::from(rank(sprite.z)) << 32 | u64::from(rank(pose.translation.y + sprite.y_offset)));
                self.ties.push((sprite.order, entity));
            }
        });
        (self.bounds, self.is_stale) = (all, false);
        self.has_changed |= !self.quads.is_empty();
    }
}

#[inline]
fn touch(a: Rect, b: Rect) -> bool {
    (a.min.cmple(b.max) & b.min.cmple(a.max)).all()
}

/// A number that is ordered as the keys are. The two zeroes are equal, and NaN is last.
///
/// The low bits of a round key are zero whatever its sign, so the sort can skip them.
#[inline]
fn rank(key: f32) -> u32 {
    const ZERO: u32 = 1 << 31;
    match key.abs().to_bits() {
        _ if key.is_nan() => u32::MAX,
        magnitude if key < 0.0 => ZERO - magnitude,
        magnitude => ZERO + magnitude,
    }
}
