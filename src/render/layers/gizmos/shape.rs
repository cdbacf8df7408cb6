//! What a system has drawn.

use std::ops::Range;

use glam::Vec2;

use crate::values::Color;

/// All that one run of a system has drawn, in order.
#[derive(Default)]
pub struct Drawing {
    pub shapes: Vec<Shape>,
    pub points: Vec<Vec2>,
}

pub struct Shape {
    pub path: Path,
    pub style: Style,
    pub color: Color,
    pub is_on_screen: bool,
}

pub enum Path {
    /// Some of the drawing's points.
    Points(Range<usize>),
    /// The sweep is at most one turn, either way.
    Arc { center: Vec2, radius: f32, start: f32, sweep: f32 },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Stroke { width: f32, is_closed: bool },
    Fill,
}
