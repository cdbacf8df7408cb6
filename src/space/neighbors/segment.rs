//! Finding the slots along a segment.
//!
//! The segment is cut into pieces of about a cell, and the box round each is searched. In a crowded cell, only
//! the nodes of its tree that the piece passes are read. An entry belongs to the one piece that has its closest point. A
//! place on the segment is a fraction of its length, in `f64`.

use glam::DVec3;

use super::coordinates::{Coordinates, Real};
use super::sorted::Sorted;
use super::trees::Node;

/// Each slot, with the way to it from `from`.
#[track_caller]
pub fn along<V: Coordinates>(
    sorted: &Sorted<V>,
    from: V,
    to: V,
    radius: V::Scalar,
) -> impl Iterator<Item = (usize, V)> {
    let layout = &sorted.layout;
    let (from, span, radius): (_, _, f64) = (widen(from), widen(to) - widen(from), radius.into());
    let (min, max, length) = (widen(layout.min), widen(layout.max), span.length());
    let is_valid = radius >= 0.0 && length.is_finite();

    let mut step = f64::max(layout.width.into(), 2.0 * radius);
    let (mut enter, mut leave, mut widest_node) = (0.0_f64, 1.0_f64, f64::INFINITY);
    for axis in 0..V::AXES {
        if layout.is_periodic {
            // So that a piece meets only one image of an entry, and of a node that it may pass over.
            let quarter = max[axis] / 4.0;
            assert!(
                !is_valid || radius <= quarter,
                "a segment's radius may be a quarter of a periodic `NeighborGrid`'s side, which is {quarter}, but is {radius}"
            );
            (step, widest_node) = (step.min(quarter), widest_node.min(quarter / 4.0));
        } else if span[axis] != 0.0 {
            let [a, b] = [min[axis] - radius, max[axis] + radius].map(|wall| (wall - from[axis]) / span[axis]);
            (enter, leave) = (enter.max(a.min(b)).min(1.0), leave.min(a.max(b)));
        }
    }
    // What lies before the bounds is one piece, and so is what lies after them.
    let leave = leave.max(enter);
    let inner = ((length * (leave - enter) / step).ceil() as u64).clamp(1, u64::MAX - 2);
    let cut = move |number: u64| match number {
        0 => 0.0,
        _ if number > inner + 1 => 1.0,
        _ if number > inner => leave,
        _ => leave.min(enter + (leave - enter) * ((number - 1) as f64 / inner as f64)),
    };

    let place_of = move |offset: DVec3| {
        if length > 0.0 { (offset.dot(span) / span.length_squared()).clamp(0.0, 1.0) } else { 0.0 }
    };

    let pieces = (0..if is_valid { inner + 2 } else { 0 }).map(move |number| (cut(number), cut(number + 1)));
    pieces.filter(|(start, end)| start < end).flat_map(move |(start, end)| {
        let (middle, half) = (from + span * ((start + end) / 2.0), span.abs() * ((end - start) / 2.0));
        let center = if layout.is_periodic { middle.rem_euclid(max) } else { middle };
        let center = layout.wrap(narrow::<V>(center));
        let error = widen(center).abs().max_element() * V::Scalar::ROUNDING.into()
            + (from.abs().max_element() + length * end) * f64::ROUNDING;
        let padded = move |half: f64| layout.padded(V::Scalar::from_f64(half + radius + error));
        let (runs, limit) = (sorted.runs(center, |axis| padded(half[axis])), padded(half.length()));

        // The way from `from` to the image of a position that is nearest to the piece.
        let offset_of = move |mut position: DVec3| {
            for axis in 0..if layout.is_periodic { V::AXES } else { 0 } {
                position[axis] += ((middle[axis] - position[axis]) / max[axis]).round() * max[axis];
            }
            position - from
        };
        let passes = move |node: &Node<V>| {
            let (low, high) = (widen(node.min), widen(node.max));
            let (offset, size) = (offset_of(low.midpoint(high)), low.distance(high) / 2.0 + 2.0 * sorted.drift.into());
            let gap = offset.distance(span * place_of(offset).clamp(start, end));
            let is_clear = size < widest_node && gap.is_finite() && gap > padded(size).into();
            !is_clear && sorted.gap_squared(center, node) <= limit * limit
        };
        runs.flatten().flat_map(move |cell| sorted.members(cell, passes)).filter_map(move |slot| {
            let position = sorted.positions[slot];
            if layout.distance_squared(center, position) > limit * limit {
                return None;
            }
            let offset = offset_of(widen(position));
            let place = place_of(offset);
            let is_mine = place >= start && (place < end || end == 1.0);
            (is_mine && (offset - span * place).length_squared() <= radius * radius).then(|| (slot, narrow(offset)))
        })
    })
}

fn widen<V: Coordinates>(position: V) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| if axis < V::AXES { position[axis].into() } else { 0.0 }))
}

fn narrow<V: Coordinates>(position: DVec3) -> V {
    V::from_axes(|axis| V::Scalar::from_f64(position[axis]))
}
