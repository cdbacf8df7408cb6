//! What every player does, whoever steers it: walking, and getting up again.

use stoa::glam::IVec2;
use stoa::prelude::*;

use super::arena::{self, CELL};
use super::team::Team;

/// In world units a second.
pub const SPEED: f32 = 4.5 * CELL;
/// The share of the way from its velocity to the intended one that a player covers in a tick.
const GRIP: f32 = 0.2;
const KNOCKED_OUT_SECONDS: f32 = 2.0;
const SHIELDED_SECONDS: f32 = 1.5;
const RELOAD_SECONDS: f32 = 1.5;

/// The player whom the camera follows.
#[derive(Component, Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct You;

#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(soa)]
pub struct Body {
    pub at: Vec2,
    pub velocity: Vec2,
}

/// What a player wants to do. The controls write yours, and a bot writes its own.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(soa)]
pub struct Intent {
    /// At most 1 long.
    pub heading: Vec2,
    pub bomb: bool,
}

/// The seconds that are left of each.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(soa)]
pub struct Condition {
    pub knocked_out: f32,
    pub shielded: f32,
    pub reloading: f32,
}

impl Condition {
    pub fn is_up(&self) -> bool {
        self.knocked_out == 0.0
    }

    /// Returns false if the player is down already, or has only just got up.
    pub fn try_knock_out(&mut self) -> bool {
        let is_exposed = self.shielded == 0.0;
        if is_exposed {
            (self.knocked_out, self.shielded) = (KNOCKED_OUT_SECONDS, KNOCKED_OUT_SECONDS + SHIELDED_SECONDS);
        }
        is_exposed
    }

    /// Returns false if the player has no bomb to hand.
    pub fn try_take_bomb(&mut self) -> bool {
        let is_ready = self.is_up() && self.reloading == 0.0;
        if is_ready {
            self.reloading = RELOAD_SECONDS;
        }
        is_ready
    }
}

/// A player has stepped into another cell.
#[derive(Event, Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Moved {
    pub to: IVec2,
    pub team: Team,
}

#[derive(Event, Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Respawned {
    pub at: Vec2,
    pub team: Team,
}

/// The players, by where they were as the tick began.
pub type Crowd = SpatialGrid<(Entity, Team)>;

pub fn bundle(at: Vec2, team: Team) -> impl Bundle {
    (Body { at, velocity: Vec2::ZERO }, team, Intent::default(), Condition::default())
}

pub fn index(mut players: Query<(Entity, &Body, &Team)>, mut crowd: ResMut<Crowd>) {
    crowd.rebuild(&mut players, |(player, body, &team)| (body.at, (player, team)));
}

pub fn walk(
    mut players: Query<(&mut Body, &Intent, &Condition, &Team)>,
    map: Res<TileMap>,
    time: Res<Time>,
    mut moves: EventWriter<Moved>,
) {
    let (floor, delta) = (arena::floor(&map), time.delta_secs());
    players.par_for_each_with(&mut moves, |moves, (mut body, intent, condition, &team)| {
        let wanted = if condition.is_up() { intent.heading * SPEED } else { Vec2::ZERO };
        let (from, velocity) = (body.at, body.velocity.lerp(wanted, GRIP));
        let at = floor.clamp(from + velocity * delta);
        *body = Body { at, velocity: (at - from) / delta };

        let to = map.cell_at(at);
        if to != map.cell_at(from) && condition.is_up() {
            moves.send(Moved { to, team });
        }
    });
}

pub fn recover(
    mut players: Query<(&mut Condition, &Body, &Team)>,
    time: Res<Time>,
    mut respawns: EventWriter<Respawned>,
) {
    let delta = time.delta_secs();
    let less = move |seconds: f32| (seconds - delta).max(0.0);
    players.par_for_each_with(&mut respawns, move |respawns, (mut condition, body, &team)| {
        let before @ Condition { knocked_out, shielded, reloading } = *condition;
        *condition = Condition { knocked_out: less(knocked_out), shielded: less(shielded), reloading: less(reloading) };
        if condition.is_up() && !before.is_up() {
            respawns.send(Respawned { at: body.at, team });
        }
    });
}

pub fn halt(mut players: Query<(&mut Body, &mut Condition)>) {
    players.for_each(|(mut body, mut condition)| (body.velocity, *condition) = Default::default());
}
