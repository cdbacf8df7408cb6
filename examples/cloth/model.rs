//! Cloth by XPBD: knots, and threads that keep two knots at a distance.
//!
//! Each tick is several substeps, each of which moves the knots, corrects every thread once, and takes the velocities
//! from how far the knots went. Lengths are in pixels and times in ticks. The cloth does not collide with itself.

use stoa::prelude::*;

const SUBSTEPS: u32 = 10;
const STEP: f32 = 1.0 / SUBSTEPS as f32;
const GRAVITY: f32 = 0.2;
/// The part of its speed that the air takes from a knot in a tick.
const DRAG: f32 = 0.015;

/// How far a thread stretches for each unit of force. A knot has a mass of 1.
const COMPLIANCE: f32 = 0.02;
/// A thread snaps when it has stretched by this part of its length.
pub const BREAKING_STRAIN: f32 = 0.8;
const COLUMNS_PER_PIN: usize = 4;

/// The hand takes hold of all knots this near.
const REACH: f32 = 30.0;
/// A pointer may jump, and knots that jumped with it would be torn out.
const HAND_SPEED: f32 = 24.0;

/// A sheet that hangs from pins along its top edge.
#[derive(Resource, Clone, Copy)]
pub struct Cloth {
    pub top_left: Vec2,
    pub columns: usize,
    pub rows: usize,
    pub spacing: f32,
    pub floor: f32,
}

#[derive(Component, Clone, Copy)]
pub struct Knot {
    pub at: Vec2,
    pub velocity: Vec2,
    pub hold: Hold,
}

#[derive(Checksum, Clone, Copy, PartialEq)]
pub enum Hold {
    Free,
    Pinned,
    /// At this offset from the hand.
    Held(Vec2),
}

#[derive(Component, Clone, Copy)]
pub struct Thread {
    pub ends: [Entity; 2],
    pub length: f32,
}

/// What the player does in this tick.
#[derive(Resource, Clone, Copy, Default)]
pub enum Hand {
    #[default]
    Open,
    Holding(Vec2),
    Cutting(Vec2),
}

impl Knot {
    fn inverse_mass(&self) -> f32 {
        f32::from(self.hold == Hold::Free)
    }
}

impl Thread {
    pub fn span(&self, knots: &Query<&Knot>) -> [Vec2; 2] {
        self.ends.map(|end| knots.get(end).expect("a thread ends in knots").at)
    }

    pub fn strain(&self, [from, to]: [Vec2; 2]) -> f32 {
        from.distance(to) / self.length - 1.0
    }
}

impl Plugin for Cloth {
    fn build(&self, app: &mut App) {
        app.insert_resource(*self).insert_resource(Hand::Open);
        app.add_systems(Startup, weave).add_systems(FixedUpdate, (grab, solve, tear).chain());
    }
}

type IsCloth = Or<(With<Knot>, With<Thread>)>;

/// Hangs a new sheet in place of any old one.
pub fn weave(cloth: Res<Cloth>, old: Query<Entity, IsCloth>, mut commands: Commands) {
    old.iter().for_each(|entity| commands.despawn(entity));
    let mut knots = Vec::new();
    for row in 0..cloth.rows {
        for column in 0..cloth.columns {
            let at = cloth.top_left + Vec2::new(column as f32, row as f32) * cloth.spacing;
            let hold = if row == 0 && column % COLUMNS_PER_PIN == 0 { Hold::Pinned } else { Hold::Free };
            let knot = commands.spawn(Knot { at, velocity: Vec2::ZERO, hold });
            let left = (column > 0).then(|| knots[knots.len() - 1]);
            let above = (row > 0).then(|| knots[knots.len() - cloth.columns]);
            for other in left.into_iter().chain(above) {
                commands.spawn(Thread { ends: [other, knot], length: cloth.spacing });
            }
            knots.push(knot);
        }
    }
}

pub fn grab(mut knots: Query<&mut Knot>, hand: Res<Hand>, mut was_holding: Local<bool>) {
    knots.for_each(|mut knot| match (*hand, knot.hold) {
        (Hand::Holding(at), Hold::Free) if !*was_holding && at.distance(knot.at) < REACH => {
            knot.hold = Hold::Held(knot.at - at);
        }
        (Hand::Open | Hand::Cutting(_), Hold::Held(_)) => knot.hold = Hold::Free,
        _ => {}
    });
    *was_holding = matches!(*hand, Hand::Holding(_));
}

fn solve(mut knots: Query<&mut Knot>, threads: Query<&Thread>, cloth: Res<Cloth>, hand: Res<Hand>) {
    for _ in 0..SUBSTEPS {
        knots.for_each(|mut knot| {
            let velocity = match (knot.hold, *hand) {
                (Hold::Free, _) => knot.velocity + (Vec2::Y * GRAVITY - knot.velocity * DRAG) * STEP,
                (Hold::Held(offset), Hand::Holding(at)) => (at + offset - knot.at).clamp_length_max(HAND_SPEED),
                _ => Vec2::ZERO,
            };
            let to = knot.at + velocity * STEP;
            // The floor is rough, so a knot that meets it stops.
            (knot.at, knot.velocity) =
                if to.y < cloth.floor { (to, velocity) } else { (knot.at.with_y(cloth.floor), Vec2::ZERO) };
        });

        for thread in &threads {
            let [mut a, mut b] = knots.get_many_mut(thread.ends).expect("a thread ends in two knots");
            let (direction, distance) = (b.at - a.at).normalize_and_length();
            let softness = a.inverse_mass() + b.inverse_mass() + COMPLIANCE / (STEP * STEP);
            // A slack thread does not push, which is what lets cloth fold.
            let pull = direction * (distance - thread.length).max(0.0) / softness;
            for (knot, pull) in [(&mut a, pull), (&mut b, -pull)] {
                let shift = pull * knot.inverse_mass();
                knot.at += shift;
                knot.velocity += shift / STEP;
            }
        }
    }
}

/// Removes the threads that are overstretched, and those that the blade has crossed since the last tick.
pub fn tear(
    threads: Query<(Entity, &Thread)>,
    knots: Query<&Knot>,
    hand: Res<Hand>,
    mut blade_was_at: Local<Option<Vec2>>,
    mut commands: Commands,
) {
    let blade = if let Hand::Cutting(at) = *hand { Some(at) } else { None };
    let cut = std::mem::replace(&mut *blade_was_at, blade).zip(blade);
    for (entity, thread) in &threads {
        let span = thread.span(&knots);
        let is_cut = |(from, to)| separates([from, to], span) && separates(span, [from, to]);
        if thread.strain(span) > BREAKING_STRAIN || cut.is_some_and(is_cut) {
            commands.despawn(entity);
        }
    }
}

/// Whether two points lie on different sides of a line.
fn separates([from, to]: [Vec2; 2], points: [Vec2; 2]) -> bool {
    let [a, b] = points.map(|point| (to - from).perp_dot(point - from) > 0.0);
    a != b
}
