//! The players as they are drawn.
//!
//! Bots stand in for remote players: word of them comes 20 times a second, and their avatars glide after it.

use std::time::Duration;

use stoa::OutOfView;
use stoa::prelude::*;

use super::art::Stance;
use crate::rules::arena::CELL;
use crate::rules::players::{Body, Condition, You};
use crate::rules::team::Team;

pub const REPORT_PERIOD: Duration = Duration::from_millis(50);
/// How far the picture reaches from the feet.
pub const RADIUS: f32 = 1.5 * CELL;
/// The share of the way to its target that an avatar covers, for each second.
pub const SMOOTHNESS: f32 = 15.0;
pub const SNAP_DISTANCE: f32 = 0.25;
/// One that is off the screen moves once in so many frames, and by that much more.
const OFF_SCREEN_PERIOD: u32 = 6;

/// Whom it shows, and what was last heard of them.
#[derive(Component, Clone, Copy)]
pub struct Avatar {
    pub player: Entity,
    team: Team,
    condition: Condition,
}

#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(soa)]
pub struct Glide {
    pub at: Vec2,
    pub target: Vec2,
}

impl Glide {
    pub fn advance(&mut self, seconds: f32) {
        // However long the frame, it goes no further than the whole way.
        self.at += (self.target - self.at) * (SMOOTHNESS * seconds).min(1.0);
        if self.at.distance(self.target) <= SNAP_DISTANCE {
            self.at = self.target;
        }
    }
}

#[derive(Component, Clone, Copy)]
#[component(soa)]
pub struct Pose {
    pub frame: u32,
    pub facing_left: bool,
    pub lean: f32,
    pub tint: Color,
}

/// The avatar of your own player, who is not remote.
#[derive(Component, Clone, Copy)]
pub struct Yours;

pub fn cast(players: Query<(Entity, &Body, &Team, &Condition, Has<You>)>, mut commands: Commands) {
    for (player, body, &team, condition, is_you) in &players {
        let avatar = commands.spawn((
            Cosmetic,
            Avatar { player, team, condition: *condition },
            Glide { at: body.at, target: body.at },
            Pose { frame: 0, facing_left: false, lean: 0.0, tint: Color::WHITE },
        ));
        if is_you {
            commands.insert(avatar, Yours);
        }
    }
}

pub fn receive(mut avatars: Query<(&mut Avatar, &mut Glide), Without<Yours>>, players: Query<(&Body, &Condition)>) {
    avatars.for_each(|(mut avatar, mut glide)| {
        if let Ok((body, condition)) = players.get(avatar.player) {
            (glide.target, avatar.condition) = (body.at, *condition);
        }
    });
}

/// Shows you between the last two ticks, with no further delay.
pub fn track_you(
    mut yours: Single<(&mut Avatar, &mut Glide), With<Yours>>,
    you: Single<(&Body, &Condition), With<You>>,
    time: Res<Time>,
) {
    let ((avatar, glide), (body, condition)) = (&mut *yours, &*you);
    let step = body.velocity * time.fixed().delta_secs();
    let at = body.at - step * (1.0 - time.overstep());
    (**glide, avatar.condition) = (Glide { at, target: at + step }, **condition);
}

pub fn glide_in_view(mut remote: Query<&mut Glide, (InView, Without<Yours>)>, time: Res<Time>) {
    remote.for_each(|mut glide| glide.advance(time.delta_secs()));
}

pub fn glide_out_of_view(mut remote: Query<&mut Glide, (OutOfView, Without<Yours>)>, time: Res<Time>) {
    let turn = time.stagger(OFF_SCREEN_PERIOD);
    remote.iter_staggered(turn).for_each(|mut glide| glide.advance(turn.delta_secs()));
}

pub fn pose(mut avatars: Query<(&mut Pose, &Avatar, &Glide), InView>, time: Res<Time>) {
    let seconds = time.elapsed().as_secs_f32();
    avatars.for_each(|(mut pose, avatar, glide)| {
        // Each has a phase of its own, or they would all march in step.
        let swing = (seconds * 16.0 + (avatar.player.to_bits() % 64) as f32).sin();
        let ahead = glide.target - glide.at;
        let (stance, lean) = match swing {
            _ if !avatar.condition.is_up() => (Stance::KnockedOut, 0.0),
            _ if ahead.length() < 0.5 => (Stance::Standing, 0.0),
            ..0.0 => (Stance::LeftFoot, swing),
            _ => (Stance::RightFoot, swing),
        };
        let blinks = avatar.condition.is_up() && avatar.condition.shielded > 0.0 && swing > 0.0;
        *pose = Pose {
            frame: stance.frame_of(avatar.team),
            facing_left: if ahead.x.abs() > 0.3 { ahead.x < 0.0 } else { pose.facing_left },
            lean: lean * 0.09,
            tint: Color { alpha: if blinks { 130 } else { 255 }, ..Color::WHITE },
        };
    });
}
