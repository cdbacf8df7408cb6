//! A player that presses the same actions as a person, so its runs can be recorded.

use stoa::prelude::*;
use stoa_levels::Level;

use crate::rules::{Crowd, Curse, FIELD, Flow, Pickup, Play, Run, Scene, Turn, around};

pub fn plugin(app: &mut App) {
    let start = |mut map: ResMut<ActionMap>| _ = map.press(Flow::Start);
    app.add_systems(OnEnter(Scene::Title), start);
    app.add_systems(FixedUpdate, (steer.run_if(in_state(Turn::Fight)), choose.run_if(in_state(Turn::Choose))));
}

fn choose(run: Res<Run>, mut map: ResMut<ActionMap>) {
    if let Some(&upgrade) = run.offer.iter().min_by_key(|&&upgrade| run.rank(upgrade) + upgrade as u32) {
        map.press(upgrade);
    }
}

/// Looks a few steps ahead in each direction, and takes the best trade of danger for gems.
pub fn steer(
    run: Res<Run>,
    crowd: Res<Crowd>,
    level: Single<&Level>,
    pickups: Query<&Transform, With<Pickup>>,
    curses: Query<(&Curse, &Transform)>,
    mut map: ResMut<ActionMap>,
) {
    let here = run.witch.at;
    let gems = pickups.iter().map(|pickup| pickup.translation);
    let goal = gems.min_by_key(|gem| gem.distance_squared(here) as u32).unwrap_or(FIELD.center());
    let danger = |at: Vec2| {
        let gaps = crowd.0.within_radius(at, 56.0).map(|near| near.offset.length() - near.payload.radius);
        let shots = curses.iter().map(|(curse, shot)| (shot.translation + curse.velocity * 12.0).distance(at) - 4.0);
        gaps.chain(shots).map(|gap| (1.0 - gap / 36.0).max(0.0)).map(|near| near * near * near).sum::<f32>()
    };
    let cost = |&heading: &Vec2| {
        let at = run.witch.after(heading * 14.0, &level);
        (1000.0 * (at.distance(goal) - at.distance(here) + 120.0 * danger(at))) as i64
    };
    map.press_with(Play::Move, around(16, 0.0).min_by_key(cost).unwrap_or_default());
    if danger(here) > 1.0 {
        map.press(Play::Dash);
    }
}
