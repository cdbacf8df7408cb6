use std::f32::consts::TAU;
use std::mem::take;
use std::ops::Range;

use glam::Vec2;
use stoa_derive::SystemParam;

use super::queue::GizmoQueue;
use super::shape::{Drawing, Path, Shape, Style};
use crate::schedule::{Res, Scratch};
use crate::unique::unique_number;
use crate::values::{Color, Rect};

/// A system parameter that draws anti-aliased lines, arcs and polygons, which a [`GizmoLayer`](crate::GizmoLayer) shows.
///
/// What a per-frame system draws lasts one frame, and what a fixed one draws lasts until the next tick. It conflicts with
/// no other parameter and is no part of the simulation. Without a renderer it does nothing.
///
/// Angles are in radians, clockwise from the x axis. A shape with a coordinate that is not finite is left out.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{GizmoLayer, Gizmos};
/// #[derive(Component)]
/// struct Tower { at: Vec2, range: f32 }
///
/// fn show_ranges(towers: Query<&Tower>, mut gizmos: Gizmos) {
///     gizmos.set_line_width(2.0);
///     for tower in &towers {
///         gizmos.fill_circle(tower.at, tower.range, Color::rgba(255, 200, 0, 30));
///         gizmos.circle(tower.at, tower.range, Color::rgb(255, 200, 0));
///     }
/// }
///
/// App::new().add_layer(GizmoLayer::new()).add_systems(Update, show_ranges);
/// ```
#[derive(SystemParam)]
pub struct Gizmos<'w> {
    queue: Option<Res<'w, GizmoQueue>>,
    pen: Scratch<'w, Pen>,
    rank: Scratch<'w, Rank>,
}

opaque_debug!(Gizmos<'_>);

/// It starts afresh with each run.
#[derive(Default)]
struct Pen {
    drawing: Drawing,
    line_width: f32,
    is_on_screen: bool,
}

/// Stacks the systems' drawings in one order, whichever of them ends first.
struct Rank(u64);

impl Default for Rank {
    fn default() -> Self {
        Self(unique_number())
    }
}

impl Gizmos<'_> {
    /// Sets the width of the lines that follow in this run, in the units of their points.
    ///
    /// A line is never thinner than a pixel, so the default of 0 gives a hairline at any zoom.
    pub fn set_line_width(&mut self, width: f32) {
        self.pen.line_width = width.max(0.0);
    }

    /// Sets whether what follows in this run is on the screen, in logical pixels, rather than in the world.
    ///
    /// That takes a [`GizmoLayer`](crate::GizmoLayer) in [`Views::Screen`](crate::Views::Screen).
    pub fn set_on_screen(&mut self, is_on_screen: bool) {
        self.pen.is_on_screen = is_on_screen;
    }

    /// A straight line.
    pub fn line(&mut self, start: impl Into<Vec2>, end: impl Into<Vec2>, color: Color) {
        self.linestrip([start.into(), end.into()], color);
    }

    /// A line through each of the points.
    pub fn linestrip(&mut self, points: impl IntoIterator<Item: Into<Vec2>>, color: Color) {
        self.add_points(points, self.stroke(false), color);
    }

    /// A line through each of the points, and back to the first.
    pub fn polygon(&mut self, points: impl IntoIterator<Item: Into<Vec2>>, color: Color) {
        self.add_points(points, self.stroke(true), color);
    }

    /// The outline of a rectangle.
    pub fn rect(&mut self, rect: Rect, color: Color) {
        self.polygon(corners(rect), color);
    }

    /// The outline of a circle.
    pub fn circle(&mut self, center: impl Into<Vec2>, radius: f32, color: Color) {
        self.arc(center, radius, 0.0..TAU, color);
    }

    /// The part of a circle's outline from one angle to another.
    pub fn arc(&mut self, center: impl Into<Vec2>, radius: f32, angles: Range<f32>, color: Color) {
        self.add(arc(center.into(), radius, angles), self.stroke(false), color);
    }

    /// A filled polygon. It may be concave and wind either way, but its edges must not cross.
    pub fn fill_polygon(&mut self, points: impl IntoIterator<Item: Into<Vec2>>, color: Color) {
        self.add_points(points, Style::Fill, color);
    }

    /// A filled rectangle.
    pub fn fill_rect(&mut self, rect: Rect, color: Color) {
        self.fill_polygon(corners(rect), color);
    }

    /// A filled circle.
    pub fn fill_circle(&mut self, center: impl Into<Vec2>, radius: f32, color: Color) {
        self.fill_arc(center, radius, 0.0..TAU, color);
    }

    /// A sector: all between an arc and its centre.
    pub fn fill_arc(&mut self, center: impl Into<Vec2>, radius: f32, angles: Range<f32>, color: Color) {
        self.add(arc(center.into(), radius, angles), Style::Fill, color);
    }

    fn stroke(&self, is_closed: bool) -> Style {
        Style::Stroke { width: self.pen.line_width, is_closed }
    }

    fn add_points(&mut self, points: impl IntoIterator<Item: Into<Vec2>>, style: Style, color: Color) {
        // The iterator runs even if nothing is shown, since the simulation may depend on what it does.
        let (is_shown, all) = (self.is_shown(), &mut self.pen.drawing.points);
        let first = all.len();
        all.extend(points.into_iter().map(Into::into).filter(|_| is_shown));
        let added = first..all.len();
        self.add(Path::Points(added), style, color);
    }

    fn add(&mut self, path: Path, style: Style, color: Color) {
        if self.is_shown() {
            let Pen { drawing, is_on_screen, .. } = &mut *self.pen;
            drawing.shapes.push(Shape { path, style, color, is_on_screen: *is_on_screen });
        }
    }

    fn is_shown(&self) -> bool {
        self.queue.as_ref().is_some_and(|queue| queue.has_renderer)
    }
}

impl Drop for Gizmos<'_> {
    fn drop(&mut self) {
        let Pen { drawing, .. } = take(&mut *self.pen);
        if let Some(queue) = self.queue.as_ref().filter(|_| !drawing.shapes.is_empty()) {
            queue.push(self.rank.0, drawing);
        }
    }
}

fn corners(Rect { min, max }: Rect) -> [Vec2; 4] {
    [min, min.with_x(max.x), max, min.with_y(max.y)]
}

fn arc(center: Vec2, radius: f32, Range { start, end }: Range<f32>) -> Path {
    Path::Arc { center, radius, start, sweep: (end - start).clamp(-TAU, TAU) }
}
