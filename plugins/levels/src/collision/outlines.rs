//! The outline of each collider, from which the edges are made.

use std::ops::Range;

use stoa::Rect;
use stoa::glam::{DVec2, Vec2};

use super::edge::Edge;

/// Outlines in the order that they were given.
#[derive(Clone, Debug, Default)]
pub(super) struct Outlines {
    points: Vec<Vec2>,
    outlines: Vec<Outline>,
    /// The bounds of each `GROUP` outlines in a row. Those of a map's tiles lie near each other.
    groups: Vec<Rect>,
}

const GROUP: usize = 64;

#[derive(Clone, Debug)]
struct Outline {
    points: Range<u32>,
    bounds: Rect,
    is_solid: bool,
}

impl Outlines {
    pub fn point_count(&self) -> usize {
        self.points.len()
    }

    /// Adds an outline, wound so that its inside is on the side of each edge's `perp`.
    pub fn push(&mut self, points: &[Vec2], is_closed: bool) {
        let area = if is_closed { signed_area(points) } else { 0.0 };
        let start = self.points.len();
        self.points.extend(points);
        if is_closed && points.first() != points.last() {
            self.points.push(points[0]);
        }
        if area < 0.0 {
            self.points[start..].reverse();
        }
        self.finish(start, area != 0.0);
    }

    pub fn push_copy(&mut self, from: &Self, index: usize) {
        let start = self.points.len();
        self.points.extend(from.points_of(index));
        self.finish(start, from.outlines[index].is_solid);
    }

    fn finish(&mut self, start: usize, is_solid: bool) {
        let union = |a: Rect, b: Rect| Rect { min: a.min.min(b.min), max: a.max.max(b.max) };
        let nothing = Rect { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };
        let bounds = self.points[start..].iter().map(|&point| Rect { min: point, max: point }).fold(nothing, union);
        match self.groups.get_mut(self.outlines.len() / GROUP) {
            Some(group) => *group = union(*group, bounds),
            None => self.groups.push(bounds),
        }
        self.outlines.push(Outline { points: start as u32..self.points.len() as u32, bounds, is_solid });
    }

    fn points_of(&self, index: usize) -> &[Vec2] {
        let Range { start, end } = self.outlines[index].points;
        &self.points[start as usize..end as usize]
    }

    fn edges_of(&self, index: usize) -> impl Iterator<Item = Edge> {
        let (collider, is_solid) = (index as u32, self.outlines[index].is_solid);
        self.points_of(index).windows(2).map(move |ends| Edge { start: ends[0], end: ends[1], collider, is_solid })
    }

    /// All the edges, less the pairs where two solids meet exactly, as tiles do. Nothing can reach those.
    pub fn exposed_edges(&self) -> Vec<Edge> {
        let key = |point: Vec2| u64::from(point.y.to_bits()) << 32 | u64::from(point.x.to_bits());
        let mut edges: Vec<Edge> = (0..self.outlines.len()).flat_map(|index| self.edges_of(index)).collect();
        // The key is the whole edge, so that the order does not depend on how the library sorts.
        edges.sort_unstable_by_key(|edge| {
            let (start, end) = (key(edge.start), key(edge.end));
            (start.min(end), start.max(end), edge.collider, start)
        });
        let mut exposed: Vec<Edge> = Vec::new();
        for edge in edges {
            if exposed.pop_if(|last| last.is_backed_by(&edge)).is_none() {
                exposed.push(edge);
            }
        }
        exposed
    }

    /// The first solid collider that holds `point`, which must lie on no edge.
    pub fn containing(&self, point: DVec2) -> Option<u32> {
        let holds = |bounds: &Rect| bounds.contains(point.as_vec2());
        let winding = |index: usize| -> i32 {
            let crossings = self.edges_of(index).filter_map(|edge| edge.crossing_of_row(point.y));
            crossings.filter(|&(x, _)| x < point.x).map(|(_, winding)| winding).sum()
        };
        (self.outlines.chunks(GROUP).zip(&self.groups).enumerate())
            .filter(|(_, (_, bounds))| holds(bounds))
            .flat_map(|(group, (outlines, _))| (group * GROUP..).zip(outlines))
            .find(|&(index, outline)| outline.is_solid && holds(&outline.bounds) && winding(index) != 0)
            .map(|(index, _)| index as u32)
    }
}

/// Twice the area, whose sign is the winding.
fn signed_area(points: &[Vec2]) -> f64 {
    let from_first = |point: Vec2| point.as_dvec2() - points[0].as_dvec2();
    points.windows(2).map(|ends| from_first(ends[0]).perp_dot(from_first(ends[1]))).sum()
}
