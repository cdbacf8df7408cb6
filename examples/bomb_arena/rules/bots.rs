//! Players that steer themselves. Each follows a short route over cells that its team lacks.

use stoa::prelude::*;
use stoa::{Rng, Settings};

use super::arena::{self, CELL};
use super::bombs::{self, Minefield};
use super::hurricanes::{self, Weather};
use super::players::{Body, Crowd, Intent};
use super::scene::{COUNTDOWN_SECONDS, Scene};
use super::team::Team;

const ROUTE_LENGTH: usize = 4;
/// A bot decides once in so many ticks, which is also its reaction time.
const REACTION_TICKS: u32 = 6;
const ARRIVAL: f32 = 0.75 * CELL;
const ELBOW_ROOM: f32 = 1.5 * CELL;
const SIGHT: f32 = 2.5 * CELL;

#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Bot {
    /// The last that is queued comes first.
    targets: [Vec2; ROUTE_LENGTH],
    pub queued: usize,
    pub dry_runs: u32,
}

/// All that a bot goes by.
#[derive(SystemParam)]
pub struct Senses<'w> {
    map: Res<'w, TileMap>,
    crowd: Res<'w, Crowd>,
    minefield: Res<'w, Minefield>,
    weather: Res<'w, Weather>,
    random: Res<'w, Random>,
}

/// In the countdown each bot decides once, on a copy of itself, so that play starts with all of this warm.
pub fn think(
    mut bots: Query<(Entity, &mut Bot, &mut Intent, &Body, &Team)>,
    senses: Senses,
    (scene, time, settings): (Res<State<Scene>>, Res<Time>, Res<Settings>),
) {
    let is_dry_run = scene.get() == Scene::Countdown;
    let turn = time.stagger(if is_dry_run { COUNTDOWN_SECONDS * settings.tick_rate } else { REACTION_TICKS });
    bots.par_for_each(|(me, mut bot, mut intent, body, &team)| {
        if turn.includes(me) {
            let mut copy = *bot;
            let decision = copy.decide(me, body.at, team, &senses);
            if is_dry_run {
                bot.dry_runs += 1;
            } else {
                (*bot, *intent) = (copy, decision);
            }
        }
    });
}

impl Bot {
    /// The first routes differ in length, so that the bots do not all run out and plan at once.
    pub fn new(index: u32, at: Vec2, team: Team, map: &TileMap, rng: &mut Rng) -> Self {
        let mut bot = Self::default();
        bot.plan(index as usize % ROUTE_LENGTH + 1, at, team, map, rng);
        bot
    }

    fn plan(&mut self, length: usize, mut from: Vec2, team: Team, map: &TileMap, rng: &mut Rng) {
        self.queued = length;
        for target in self.targets[..length].iter_mut().rev() {
            let choices = [(); 3].map(|()| arena::floor(map).clamp(from + rng.direction() * 6.0 * CELL));
            *target = choices.into_iter().max_by_key(|&to| cells_to_gain(from, to, team, map)).unwrap_or(from);
            from = *target;
        }
    }

    fn decide(&mut self, me: Entity, at: Vec2, team: Team, senses: &Senses) -> Intent {
        let mut rng = senses.random.stream("bots").of(me);
        let mut heading = (self.next_target(at, team, &senses.map, &mut rng) - at).normalize_or_zero();
        let away_from =
            |there: Vec2, reach: f32| (at - there).normalize_or_zero() * f32::from(at.distance(there) < reach);

        let mut sees_rival = false;
        for (there, (_, theirs)) in senses.crowd.within_radius(at, SIGHT) {
            heading += 0.7 * away_from(there, ELBOW_ROOM);
            sees_rival |= theirs != team;
        }
        for (there, mine) in senses.minefield.within_radius(at, bombs::RADIUS.end + CELL) {
            heading += if mine.about_to_blow { 3.0 } else { 0.4 } * away_from(there, mine.radius + CELL);
        }
        for (there, radius) in senses.weather.within_radius(at, hurricanes::RADIUS.end) {
            heading += 0.8 * away_from(there, radius);
        }
        Intent { heading: heading.normalize_or_zero(), bomb: rng.chance(if sees_rival { 0.04 } else { 0.012 }) }
    }

    fn next_target(&mut self, at: Vec2, team: Team, map: &TileMap, rng: &mut Rng) -> Vec2 {
        if self.targets[..self.queued].last().is_some_and(|target| target.distance(at) < ARRIVAL) {
            self.queued -= 1;
        }
        if self.queued == 0 {
            self.plan(ROUTE_LENGTH, at, team, map, rng);
        }
        self.targets[self.queued - 1]
    }
}

/// About how many cells on the way are not the team's yet.
fn cells_to_gain(from: Vec2, to: Vec2, team: Team, map: &TileMap) -> usize {
    let steps = (from.distance(to) / CELL).round() as u8;
    let on_the_way = (1..=steps).map(|step| map.cell_at(from.lerp(to, f32::from(step) / f32::from(steps))));
    on_the_way.filter(|&cell| map.get(cell) != Some(team.tile())).count()
}
