//! The order in which a splat goes through its circles.

use bytemuck::{Pod, Zeroable};

use crate::render::layers::streams::Batch;

/// The most circles in a round. Fewer would make the floors of the tiles fresher, but take more dispatches.
const LONGEST: u32 = 1 << 24;
/// A round is not worth its dispatches for fewer.
const SHORTEST: u32 = 1 << 14;

/// The shader's `Span`: some instances of one batch.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    pub start: u32,
    pub end: u32,
    /// The ids that the batches below take up.
    base: u32,
    /// The number of batches in all.
    batches: u32,
}

/// One turn of the marking passes.
pub struct Round {
    pub batch: usize,
    pub span: Span,
    /// Whether to find the floors of the tiles first.
    pub raises_floors: bool,
}

impl Span {
    /// The whole of each batch, or `None` if there would be too many ids.
    pub fn of_batches(batches: &[Batch]) -> Option<Vec<Self>> {
        let mut next_base = 0u32;
        let span = |Batch { instances, .. }: &Batch| {
            let base = next_base;
            next_base = base.checked_add(instances.end)?;
            Some(Self { start: instances.start, end: instances.end, base, batches: batches.len() as u32 })
        };
        batches.iter().map(span).collect()
    }

    pub fn len(self) -> u32 {
        self.end - self.start
    }
}

/// Cuts the batches into rounds, from the top down. The first has a circle for each of so many `pixels`, and each later
/// one as many as all before it, which by then may hide most of its own.
pub fn plan(batches: &[Span], pixels: u32) -> Vec<Round> {
    let first = pixels.clamp(SHORTEST, LONGEST);
    let (mut rounds, mut marked, mut marked_at_floors) = (Vec::new(), 0u32, 0);
    for (batch, &(mut rest)) in batches.iter().enumerate().rev() {
        while rest.len() > 0 {
            let span = Span { start: rest.end - rest.len().min(marked.clamp(first, LONGEST)), ..rest };
            let raises_floors = marked - marked_at_floors >= first;
            if raises_floors {
                marked_at_floors = marked;
            }
            rounds.push(Round { batch, span, raises_floors });
            marked += span.len();
            rest.end = span.start;
        }
    }
    rounds
}
