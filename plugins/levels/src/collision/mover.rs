//! Moving a body: out of what it overlaps, and then along what it meets.
//!
//! A body stops exactly against a surface, but only a slightly smaller *core* is swept. So the corners of a flat run of
//! tiles, which the body just touches, never stop it, and it fits through a gap of its own width.

use stoa::glam::DVec2;

use super::Body;
use super::edge::Edge;
use super::grid::{Grid, Impact};
use super::hull::Hull;

/// How often one move can be deflected. What is then left of it is dropped.
const MAX_SLIDES: usize = 32;
/// Meeting this many surfaces without getting anywhere means that the body is in a corner.
const MAX_STALLS: usize = 3;
const MAX_PUSHES: usize = 16;
/// How far a body that is squeezed between shapes looks for room, in multiples of its reach.
const SQUEEZED_RANGE: f64 = 4.0;

/// Sixteen directions, the axes first so that they win ties.
const COMPASS: [DVec2; 16] = {
    let (sin, cos, diagonal) = (0.382_683_432_365_089_8, 0.923_879_532_511_286_7, std::f64::consts::FRAC_1_SQRT_2);
    let quadrant = [(0.0, -1.0), (diagonal, -diagonal), (sin, -cos), (cos, -sin)];
    let mut compass = [DVec2::ZERO; 16];
    let mut index = 0;
    while index < 16 {
        let (x, y) = quadrant[index / 4];
        compass[index] = [DVec2::new(x, y), DVec2::new(-y, x), DVec2::new(-x, -y), DVec2::new(y, -x)][index % 4];
        index += 1;
    }
    compass
};

/// How deep a body may sink into a surface, where coordinates are as large as `magnitude`. It is several times what
/// rounding to `f32` can add.
#[inline]
pub(super) fn slop(magnitude: f64) -> f64 {
    (magnitude / f64::from(1 << 21)).max(1.0 / 256.0)
}

/// A surface that a body met.
pub(super) struct Touch {
    pub collider: u32,
    pub point: DVec2,
    pub normal: DVec2,
    pub distance: f64,
}

pub(super) struct Mover<'a> {
    grid: &'a Grid,
    hull: Hull,
    slop: f64,
    pub center: DVec2,
}

impl<'a> Mover<'a> {
    /// For a body that will go no further than `motion`.
    #[inline]
    pub fn new(grid: &'a Grid, body: Body, center: DVec2, motion: DVec2) -> Self {
        let slop = slop((center.abs().max_element() + motion.abs().element_sum()).min(grid.magnitude()));
        let hull = match body {
            Body::Circle { radius } => Hull::Circle(f64::from(radius).max(4.0 * slop)),
            Body::Rectangle { half_size } => Hull::Box(half_size.as_dvec2().max(DVec2::splat(4.0 * slop))),
        };
        Self { grid, hull, slop, center }
    }

    #[inline]
    pub fn is_in_the_open(&self, motion: DVec2) -> bool {
        let (end, reach) = (self.center + motion, self.hull.reach());
        self.grid.is_open(self.center.min(end) - reach, self.center.max(end) + reach)
    }

    pub fn overlaps(&self) -> bool {
        self.grid.inside(self.center).is_some() || self.deepest(self.center, 2.0 * self.slop).is_some()
    }

    /// Moves by `motion`, less the parts of it that go into surfaces.
    pub fn slide(&mut self, motion: DVec2, report: &mut dyn FnMut(Touch)) {
        let core = self.hull.shrunk(self.slop);
        // Each surface deflects the motion that was asked for, and not the last deflection of it.
        let (mut wanted, mut deflected) = (motion, motion);
        let (mut travelled, mut stalls) = (0.0, 0);
        for _ in 0..MAX_SLIDES {
            let length = deflected.length();
            if length <= wanted.abs().max_element() * 1e-9 {
                return;
            }
            let (center, direction) = (self.center, deflected / length);
            let sweep = |edge: &Edge| core.sweep(center, direction, edge);
            let Some(Impact { edge, distance, normal }) =
                self.grid.first(center, direction, length, core.reach(), sweep)
            else {
                self.center += deflected;
                return;
            };
            let point = core.touching_point(center + direction * distance, edge, self.slop);
            let sunk = self.hull.support(normal) - core.support(normal);
            let advance = (distance + sunk / direction.dot(normal)).max(0.0);
            self.center += direction * advance;
            travelled += advance;
            report(Touch { collider: edge.collider, point, normal, distance: travelled });

            stalls = if advance < self.slop { stalls + 1 } else { 1 };
            if stalls == MAX_STALLS {
                return;
            }
            wanted *= 1.0 - advance / length;
            deflected = wanted - normal * wanted.dot(normal).min(0.0);
        }
    }

    /// Takes the body out of whatever it overlaps, if there is room. Unless its centre is inside a solid, that crosses no edge.
    pub fn separate(&mut self, report: &mut dyn FnMut(Touch)) {
        if self.grid.inside(self.center).is_some() {
            return self.escape(|_| f64::INFINITY, report);
        }
        let Some(deepest) = self.deepest(self.center, self.slop / 2.0) else { return };
        let is_squeezed = deepest.distance > 2.0 * self.slop;
        if !self.push_out(deepest, report) && is_squeezed {
            let (grid, center, range) = (self.grid, self.center, SQUEEZED_RANGE * self.hull.reach().max_element());
            self.escape(|way| grid.cast(center, way, range, 0.0).map_or(range, |wall| wall.distance), report);
        }
    }

    /// The edge that the body would overlap most at `center`, if by more than `tolerance`, with the depth as the distance.
    fn deepest(&self, center: DVec2, tolerance: f64) -> Option<Impact<'a>> {
        let reach = self.hull.reach() - tolerance / 2.0;
        let mut deepest: Option<Impact> = None;
        self.grid.visit(center - reach, center + reach, |edge| {
            if let Some((depth, normal)) = self.hull.overlap(center, edge)
                && depth > deepest.as_ref().map_or(tolerance, |deepest| deepest.distance)
            {
                deepest = Some(Impact { edge, distance: depth, normal });
            }
        });
        deepest
    }

    /// Leaves one edge after another by the shortest way. If that does not end in the clear, the body stays put.
    fn push_out(&mut self, first: Impact<'a>, report: &mut dyn FnMut(Touch)) -> bool {
        let mut center = self.center + first.normal * first.distance;
        let mut last = None;
        for _ in 0..MAX_PUSHES {
            if let Some(next) = self.deepest(center, self.slop / 2.0) {
                center += next.normal * next.distance;
                last = Some(next);
                continue;
            }
            let (direction, length) = (center - self.center).normalize_and_length();
            if self.grid.cast(self.center + direction * self.slop, direction, length - self.slop, 0.0).is_some() {
                return false;
            }
            self.center = center;
            for Impact { edge, normal, .. } in [Some(first), last].into_iter().flatten() {
                report(self.touch(edge, normal));
            }
            return true;
        }
        false
    }

    /// Goes to the nearest clear place along the compass, within the `range` of each direction.
    fn escape(&mut self, range: impl Fn(DVec2) -> f64, report: &mut dyn FnMut(Touch)) {
        struct Probe<'a> {
            direction: DVec2,
            range: f64,
            distance: f64,
            last_left: Option<&'a Edge>,
        }
        let mut probes =
            COMPASS.map(|direction| Probe { direction, range: range(direction), distance: 0.0, last_left: None });
        // The probe that is least far out goes next, so the first to find room has found the nearest.
        while let Some(probe) = probes
            .iter_mut()
            .filter(|probe| probe.distance < probe.range)
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
        {
            let center = self.center + probe.direction * probe.distance;
            if let Some(Impact { edge, .. }) = self.deepest(center, self.slop / 2.0) {
                probe.distance += self.hull.exit(center, probe.direction, edge).max(self.slop / 2.0);
                probe.last_left = Some(edge);
            } else if self.grid.inside(center).is_some() {
                let ahead = self.grid.cast(center, probe.direction, f64::INFINITY, 0.0);
                probe.distance += ahead.map_or(f64::INFINITY, |ahead| ahead.distance.max(self.slop));
            } else {
                self.center = center;
                if let Some(edge) = probe.last_left {
                    let contact = self.hull.shrunk(-self.slop).overlap(center, edge);
                    report(self.touch(edge, contact.map_or(probe.direction, |(_, normal)| normal)));
                }
                return;
            }
        }
    }

    fn touch(&self, edge: &Edge, normal: DVec2) -> Touch {
        let point = self.hull.touching_point(self.center, edge, self.slop);
        Touch { collider: edge.collider, point, normal, distance: 0.0 }
    }
}
