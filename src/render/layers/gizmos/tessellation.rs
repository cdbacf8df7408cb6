//! Turns shapes into triangles, with a fringe a pixel wide in which they fade out.
//!
//! The shader sizes the fringe, so the same triangles are sharp for every camera.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use earcut::Earcut;
use glam::Vec2;

use super::shape::{Path, Shape, Style};
use crate::values::Color;

/// How far, in pixels, the sides that stand for an arc may stray from it.
const TOLERANCE: f32 = 0.1;
/// A line's corner is mitred while the cosine of its turn is above this, and bevelled where it is sharper.
const MITER_LIMIT: f32 = -0.6;

/// The shader's `Vertex`.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct GizmoVertex {
    position: Vec2,
    /// The way to the side of a line, for each unit of its half width.
    normal: Vec2,
    /// A further step, in pixels.
    nudge: Vec2,
    half_width: f32,
    color: Color,
}

#[derive(Default, PartialEq)]
pub struct Triangles {
    pub vertices: Vec<GizmoVertex>,
    pub indices: Vec<u32>,
}

#[derive(Default)]
pub struct Tessellator {
    /// The shape at hand. No point equals the one before it.
    outline: Vec<Vec2>,
    earcut: Earcut<f64>,
    ears: Vec<u32>,
}

impl Tessellator {
    /// `points` are those of the shape's drawing.
    pub fn add(&mut self, shape: &Shape, points: &[Vec2], pixels_per_unit: f32, to: &mut Triangles) {
        let is_closed = self.trace(shape, points, pixels_per_unit);
        self.outline.dedup();
        if is_closed && self.outline.first() == self.outline.last() {
            self.outline.pop();
        }
        match (shape.style, self.outline.len()) {
            _ if !self.outline.iter().all(|point| point.is_finite()) => {}
            (Style::Stroke { width, .. }, count @ 2..) => {
                to.stroke(&self.outline, is_closed && count > 2, width / 2.0, shape.color);
            }
            (Style::Fill, 3..) => {
                self.triangulate(&shape.path);
                to.fill(&self.outline, &self.ears, shape.color);
            }
            _ => {}
        }
    }

    /// Sets the outline, and returns whether it is closed.
    fn trace(&mut self, shape: &Shape, points: &[Vec2], pixels_per_unit: f32) -> bool {
        self.outline.clear();
        let is_closed = !matches!(shape.style, Style::Stroke { is_closed: false, .. });
        match shape.path {
            Path::Points(ref range) => {
                self.outline.extend(&points[range.clone()]);
                is_closed
            }
            Path::Arc { center, radius, start, sweep } => {
                let per_turn = (TAU * (radius * pixels_per_unit / (8.0 * TOLERANCE)).sqrt()).clamp(8.0, 1024.0);
                let (sides, is_circle) = ((per_turn * sweep.abs() / TAU).ceil() as u32, sweep.abs() > TAU - 1e-4);
                if radius > 0.0 && sides > 0 {
                    let point = |side| center + radius * Vec2::from_angle(start + sweep * side as f32 / sides as f32);
                    self.outline.extend((shape.style == Style::Fill && !is_circle).then_some(center));
                    self.outline.extend((0..sides + u32::from(!is_circle)).map(point));
                }
                is_closed || is_circle
            }
        }
    }

    fn triangulate(&mut self, path: &Path) {
        self.ears.clear();
        match path {
            // All of a circle or a sector can be seen from its first point.
            Path::Arc { .. } => self.ears.extend((2..self.outline.len() as u32).flat_map(|last| [0, last - 1, last])),
            Path::Points(_) => {
                self.earcut.earcut(self.outline.iter().map(|point| point.as_dvec2().to_array()), &[], &mut self.ears);
            }
        }
    }
}

impl Triangles {
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.indices.clear();
    }

    /// A line is a row of cross-sections, each of four vertices: clear, solid, solid and clear.
    fn stroke(&mut self, outline: &[Vec2], is_closed: bool, half_width: f32, color: Color) {
        let (first, last_point) = (self.vertices.len() as u32, outline.len() - 1);
        // `along` moves the whole section by pixels, and `splay` parts its clear vertices from its solid ones.
        let mut section = |position, normal: Vec2, along: Vec2, splay: Vec2, color| {
            for (side, outwards, color) in
                [(1.0, 0.5, clear(color)), (1.0, -0.5, color), (-1.0, -0.5, color), (-1.0, 0.5, clear(color))]
            {
                let (normal, nudge) = (normal * side, (normal * side + splay) * outwards + along);
                self.vertices.push(GizmoVertex { position, normal, nudge, half_width, color });
            }
        };
        for (index, (point, from, to)) in corners(outline).enumerate() {
            if !is_closed && index == 0 {
                section(point, to.perp(), -0.5 * to, Vec2::ZERO, clear(color));
                section(point, to.perp(), 0.5 * to, Vec2::ZERO, color);
            } else if !is_closed && index == last_point {
                section(point, from.perp(), -0.5 * from, Vec2::ZERO, color);
                section(point, from.perp(), 0.5 * from, Vec2::ZERO, clear(color));
            } else if from.dot(to) > MITER_LIMIT {
                section(point, miter(from, to), Vec2::ZERO, Vec2::ZERO, color);
            } else {
                section(point, from.perp(), Vec2::ZERO, from, color);
                section(point, to.perp(), Vec2::ZERO, -to, color);
            }
        }
        self.join(first, 4, is_closed);
    }

    /// Each point has a solid vertex just inside the outline, and a clear one just outside.
    fn fill(&mut self, outline: &[Vec2], triangles: &[u32], color: Color) {
        let first = self.vertices.len() as u32;
        let area: f32 = outline.windows(2).map(|side| (side[0] - outline[0]).perp_dot(side[1] - outline[0])).sum();
        for (position, from, to) in corners(outline) {
            let inwards = 0.5 * area.signum() * miter(from, to);
            let vertex = |nudge, color| GizmoVertex { position, normal: Vec2::ZERO, nudge, half_width: 0.0, color };
            self.vertices.extend([vertex(inwards, color), vertex(-inwards, clear(color))]);
        }
        self.indices.extend(triangles.iter().map(|point| first + 2 * point));
        self.join(first, 2, true);
    }

    /// Joins each cross-section of `across` vertices to the next with quads, from the vertex `first` on.
    fn join(&mut self, first: u32, across: u32, is_closed: bool) {
        let starts = (first..self.vertices.len() as u32).step_by(across as usize);
        for (here, next) in starts.clone().zip(starts.skip(1).chain(is_closed.then_some(first))) {
            for (a, b) in (here..here + across - 1).zip(next..) {
                self.indices.extend([a, a + 1, b, b, a + 1, b + 1]);
            }
        }
    }
}

/// Each point of a closed outline, with the directions in which it is reached and left.
fn corners(outline: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2, Vec2)> {
    let count = outline.len();
    outline.iter().enumerate().map(move |(index, &point)| {
        let (before, after) = (outline[(index + count - 1) % count], outline[(index + 1) % count]);
        (point, (point - before).normalize_or_zero(), (after - point).normalize_or_zero())
    })
}

/// The step from a corner that is one unit from both its sides, or a shorter one if it is very sharp.
fn miter(from: Vec2, to: Vec2) -> Vec2 {
    (from + to).perp() / (1.0 + from.dot(to).max(-0.95))
}

fn clear(color: Color) -> Color {
    Color { alpha: 0, ..color }
}
