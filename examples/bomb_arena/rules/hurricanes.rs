//! Hurricanes wander, grow and shrink. They whirl players about, and strip the paint under their eyes.

use std::ops::Range;

use stoa::glam::IVec2;
use stoa::prelude::*;
use stoa::{Follow, Rng};

use super::arena::{self, CELL};
use super::players::{Body, Crowd};

pub const RADIUS: Range<f32> = 1.5 * CELL..3.4 * CELL;
/// In world units a second.
const SPEED: f32 = 1.1 * CELL;
const GROWTH: Follow = Follow::new(0.9);
/// How often one takes a new size to grow or shrink to, on average.
const MOODS_A_SECOND: f32 = 0.2;
/// The acceleration of a player in the eye.
const FORCE: f32 = 90.0 * CELL;
/// The share of the radius that is stripped.
const EYE: f32 = 0.45;

#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Hurricane {
    pub at: Vec2,
    pub radius: f32,
    heading: Vec2,
    wanted_radius: f32,
}

impl Hurricane {
    /// It has no size until the match begins.
    pub fn new(at: Vec2, rng: &mut Rng) -> Self {
        Self { at, radius: 0.0, heading: rng.direction(), wanted_radius: rng.range(RADIUS) }
    }
}

/// A hurricane has caught a player.
#[derive(Event, Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Gust {
    player: Entity,
    /// What it adds to the velocity.
    push: Vec2,
}

/// A hurricane's eye is over this painted cell.
#[derive(Event, Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Stripped(pub IVec2);

/// Each hurricane's radius, by where it was as the tick began.
pub type Weather = SpatialGrid<f32>;

pub fn index(mut hurricanes: Query<&Hurricane>, mut weather: ResMut<Weather>) {
    weather.rebuild(&mut hurricanes, |hurricane| (hurricane.at, hurricane.radius));
}

pub fn wander(
    mut hurricanes: Query<(Entity, &mut Hurricane)>,
    map: Res<TileMap>,
    random: Res<Random>,
    time: Res<Time>,
) {
    let (floor, random, delta) = (arena::floor(&map), random.stream("hurricanes"), time.delta_secs());
    hurricanes.par_for_each(|(entity, mut hurricane)| {
        let Hurricane { at, radius, heading, wanted_radius } = &mut *hurricane;
        let mut rng = random.of(entity);
        *at += *heading * SPEED * delta;
        let homeward = (floor.clamp(*at) - *at) / CELL;
        *heading = (*heading + heading.perp() * rng.range(-0.08..0.08) + homeward).normalize_or(Vec2::X);

        if rng.chance(MOODS_A_SECOND * delta) {
            *wanted_radius = rng.range(RADIUS);
        }
        *radius = GROWTH.step(*radius, *wanted_radius, delta);
    });
}

/// It writes no `Body`, so that the bots can think meanwhile.
pub fn blow(mut hurricanes: Query<&Hurricane>, crowd: Res<Crowd>, time: Res<Time>, mut gusts: EventWriter<Gust>) {
    hurricanes.par_for_each_with(&mut gusts, |gusts, hurricane| {
        for (at, (player, _)) in crowd.within_radius(hurricane.at, hurricane.radius) {
            let (inward, distance) = (hurricane.at - at).normalize_and_length();
            let strength = FORCE * (1.0 - distance / hurricane.radius).max(0.0);
            gusts.send(Gust { player, push: (inward.perp() + 0.4 * inward) * strength * time.delta_secs() });
        }
    });
}

pub fn whirl(mut gusts: EventReader<Gust>, mut bodies: Query<&mut Body>) -> Result<(), QueryError> {
    for gust in gusts.read() {
        bodies.get_mut(gust.player)?.velocity += gust.push;
    }
    Ok(())
}

/// Few cells under an eye still have paint. All threads look for those, and only what they find waits for the map.
pub fn scour(mut hurricanes: Query<&Hurricane>, map: Res<TileMap>, mut stripped: EventWriter<Stripped>) {
    hurricanes.par_for_each_with(&mut stripped, |stripped, &Hurricane { at, radius, .. }| {
        let eye = radius * EYE;
        let (first, last) = (map.cell_at(at - eye), map.cell_at(at + eye));
        for y in first.y..last.y + 1 {
            for cell in (first.x..last.x + 1).map(|x| IVec2::new(x, y)) {
                let has_paint = map.get(cell).is_some_and(|tile| tile != TileMap::UNPAINTED);
                if has_paint && map.center_of(cell).distance(at) <= eye {
                    stripped.send(Stripped(cell));
                }
            }
        }
    });
}
