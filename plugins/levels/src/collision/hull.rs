//! The narrow phase: a body against one edge.

use stoa::glam::DVec2;

use super::edge::Edge;

/// A direction that approaches a surface more slowly than this runs along it, and differs only by rounding.
const PARALLEL: f64 = 1e-12;

/// The shape of a body, about its centre.
#[derive(Clone, Copy, Debug)]
pub(super) enum Hull {
    Circle(f64),
    /// Half of the size.
    Box(DVec2),
}

/// The direction out of an edge, with a depth in it or a distance to it.
pub(super) type Contact = (f64, DVec2);

impl Hull {
    /// Half the size of the bounds.
    #[inline]
    pub fn reach(self) -> DVec2 {
        match self {
            Self::Circle(radius) => DVec2::splat(radius),
            Self::Box(half) => half,
        }
    }

    /// How far it extends along a unit vector.
    pub fn support(self, axis: DVec2) -> f64 {
        match self {
            Self::Circle(radius) => radius,
            Self::Box(half) => half.dot(axis.abs()),
        }
    }

    /// Smaller by about `margin` on each side.
    pub fn shrunk(self, margin: f64) -> Self {
        match self {
            Self::Circle(radius) => Self::Circle(radius - margin),
            // Unevenly, or a box that moves in whole pixels would often meet a corner exactly with its own, and
            // could take the side of a tile for its top.
            Self::Box(half) => Self::Box(half - DVec2::new(1.0, 0.873_1) * margin),
        }
    }

    /// The shortest way out of `edge`, if the two overlap.
    pub fn overlap(self, center: DVec2, edge: &Edge) -> Option<Contact> {
        match self {
            Self::Circle(radius) => {
                let away = center - edge.closest_point(center);
                (away.length_squared() < radius * radius).then(|| {
                    let distance = away.length();
                    (radius - distance, if distance > 1e-9 { away / distance } else { edge.normal() })
                })
            }
            Self::Box(_) => {
                let way_out =
                    |(axis, low, high): (DVec2, f64, f64)| if high <= -low { (high, axis) } else { (-low, -axis) };
                let shorter = |a: Contact, b: Contact| if b.0 < a.0 { b } else { a };
                let [normal, x, y] = self.slabs(center, edge);
                Some(shorter(shorter(way_out(normal), way_out(x)), way_out(y))).filter(|&(depth, _)| depth > 0.0)
            }
        }
    }

    /// How far it can go along a unit vector before it meets `edge`. If they overlap already, it may only go no deeper.
    pub fn sweep(self, center: DVec2, direction: DVec2, edge: &Edge) -> Option<Contact> {
        let contact = match self {
            Self::Circle(radius) => match self.overlap(center, edge) {
                Some((_, normal)) => (0.0, normal),
                None => sweep_circle(radius, center, direction, edge)?,
            },
            Self::Box(_) => match self.sweep_box(center, direction, edge)? {
                (distance, _) if distance < 0.0 => (0.0, self.overlap(center, edge)?.1),
                contact => contact,
            },
        };
        (direction.dot(contact.1) < -PARALLEL).then_some(contact)
    }

    /// How far it must go along a unit vector to leave an edge that it overlaps.
    pub fn exit(self, center: DVec2, direction: DVec2, edge: &Edge) -> f64 {
        let (start, end) = edge.ends();
        let beyond = start.distance(end) + 2.0 * self.reach().length();
        self.sweep(center + direction * beyond, -direction, edge).map_or(0.0, |(distance, _)| beyond - distance)
    }

    /// The middle of the part of `edge` that it touches, give or take `margin`.
    pub fn touching_point(self, center: DVec2, edge: &Edge, margin: f64) -> DVec2 {
        if let Self::Box(half) = self {
            let (start, end) = edge.ends();
            let [low, high] = [-1.0, 1.0].map(|side| (center + (half + margin) * side - start) / (end - start));
            let (first, last) = (low.min(high).max_element().max(0.0), low.max(high).min_element().min(1.0));
            if first <= last {
                return start + (end - start) * first.midpoint(last);
            }
        }
        edge.closest_point(center)
    }

    /// The axes that can separate a box from `edge`, each with the range of offsets at which it does not.
    #[inline]
    fn slabs(self, center: DVec2, edge: &Edge) -> [(DVec2, f64, f64); 3] {
        let (start, end) = edge.ends();
        let slab = |axis: DVec2| {
            let (a, b, support) = ((start - center).dot(axis), (end - center).dot(axis), self.support(axis));
            (axis, a.min(b) - support, a.max(b) + support)
        };
        [slab(edge.normal()), slab(DVec2::X), slab(DVec2::Y)]
    }

    /// The distance is negative if the two overlap.
    fn sweep_box(self, center: DVec2, direction: DVec2, edge: &Edge) -> Option<Contact> {
        let (mut entry, mut exit) = ((f64::NEG_INFINITY, DVec2::ZERO), f64::INFINITY);
        for (axis, low, high) in self.slabs(center, edge) {
            let speed = direction.dot(axis);
            if speed.abs() <= PARALLEL {
                if low >= 0.0 || high <= 0.0 {
                    return None;
                }
                continue;
            }
            let (near, far, normal) = if speed > 0.0 { (low, high, -axis) } else { (high, low, axis) };
            if near / speed > entry.0 {
                entry = (near / speed, normal);
            }
            exit = exit.min(far / speed);
        }
        (entry.0 <= exit && exit > 0.0).then_some(entry)
    }
}

/// For a circle that starts clear of the edge.
fn sweep_circle(radius: f64, center: DVec2, direction: DVec2, edge: &Edge) -> Option<Contact> {
    let (start, end) = edge.ends();
    let normal = edge.normal();
    let height = (center - start).dot(normal);
    let normal = if height < 0.0 { -normal } else { normal };
    let approach = -direction.dot(normal);
    // Where along the edge it first comes within its radius of the edge's line.
    let mut distance = 0.0;
    if height.abs() > radius {
        if approach <= PARALLEL {
            return None;
        }
        distance = (height.abs() - radius) / approach;
    }
    let along = (center + direction * distance - start).dot(end - start);
    if (0.0..=start.distance_squared(end)).contains(&along) {
        return Some((distance, normal));
    }
    let to_corner = if along < 0.0 { start } else { end } - center;
    let (ahead, aside) = (to_corner.dot(direction), to_corner.perp_dot(direction));
    let half_chord_squared = radius * radius - aside * aside;
    (ahead > 0.0 && half_chord_squared > 0.0).then(|| {
        let half_chord = half_chord_squared.sqrt();
        ((ahead - half_chord).max(0.0), (direction.perp() * aside - direction * half_chord) / radius)
    })
}
