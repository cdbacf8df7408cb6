//! What shows during a match: the timer, the teams' shares and the minimap.

use stoa::prelude::*;

use super::art::{Mark, Stance};
use super::avatars::{Glide, Yours};
use super::widgets::{self, GLASS, Group, INK, Panel, label, portrait, symbol};
use crate::rules::scene::{Scene, SceneClock};
use crate::rules::team::Team;

const BAR: Vec2 = Vec2::new(76.0, 8.0);
const MINIMAP_SIDE: f32 = 168.0;
/// From the bottom right of the screen.
const MINIMAP_CENTER: Vec2 = Vec2::splat(-110.0);

#[derive(Component, Clone, Copy)]
pub struct MatchTimer;

/// A text that gives a team's share, or a bar that compares it with the leader's and starts at `left`.
#[derive(Component, Clone, Copy)]
pub struct Share {
    team: Team,
    left: f32,
}

/// Your place on the minimap. It lies over the map's picture, so moving it redraws nothing.
#[derive(Component, Clone, Copy)]
pub struct Blip;

pub fn show(map: Res<TileMap>, mut commands: Commands) {
    let mut top = Group::new(&mut commands, Anchor::TOP, DespawnOnExit(Scene::Match));
    top.add_panel([0.0, 46.0], [760.0, 60.0], GLASS).add_panel([0.0, 46.0], [124.0, 72.0], Color::WHITE);
    top.add([0.0, 46.0], (label("", 36.0).color(INK), MatchTimer));
    for (team, x) in Team::ALL.into_iter().zip([-340.0, -196.0, 108.0, 252.0]) {
        let share = Share { team, left: x + 30.0 };
        top.add([x, 43.0], portrait(team, Stance::Standing, 56.0));
        top.add([share.left, 38.0], (label("", 21.0).anchor(Anchor::LEFT), share));
        top.add_panel([share.left + BAR.x / 2.0, 59.0], BAR, Color::rgb(58, 50, 102));
        let bar = top.panel(BAR, team.color());
        top.add([share.left, 59.0], (bar, share));
    }

    Group::new(&mut commands, Anchor::BOTTOM_RIGHT, DespawnOnExit(Scene::Match))
        .add(MINIMAP_CENTER, symbol(Mark::Frame, MINIMAP_SIDE * 8.0 / 7.0, Color::WHITE));
    commands.spawn((
        Cosmetic,
        Blip,
        symbol(Mark::Pointer, 22.0, Color::WHITE),
        Transform::IDENTITY,
        DespawnOnExit(Scene::Match),
    ));
    commands.insert_scoped_resource(Scene::Match, Minimap::new(Rect::default(), map.bounds()));
}

/// A team's part of the whole map.
fn percent(team: Team, map: &TileMap) -> f32 {
    100.0 * team.cells(map) as f32 / map.cells().len() as f32
}

/// A team's cells as a part of the leader's.
pub fn against_leader(team: Team, map: &TileMap) -> f32 {
    let most = Team::ALL.iter().fold(1, |most, team| team.cells(map).max(most));
    team.cells(map) as f32 / most as f32
}

pub fn show_timer(mut timers: Query<&mut Text, With<MatchTimer>>, clock: Res<SceneClock>) {
    timers.for_each(|mut text| {
        text.rewrite(*clock);
        text.color = if clock.seconds() <= 10 { Color::rgb(226, 36, 78) } else { INK };
    });
}

pub fn show_shares(
    mut texts: Query<(&Share, &mut Text)>,
    mut bars: Query<(&Share, &mut Panel, &mut Transform)>,
    map: Res<TileMap>,
) {
    texts.for_each(|(share, mut text)| text.rewrite(format_args!("{:.1}%", percent(share.team, &map))));
    bars.for_each(|(share, mut bar, mut transform)| {
        bar.size.x = BAR.x * against_leader(share.team, &map);
        transform.translation.x = share.left + bar.size.x / 2.0;
    });
}

pub fn place_minimap(
    mut minimap: ResMut<Minimap>,
    mut blip: Single<&mut Transform, With<Blip>>,
    you: Single<&Glide, With<Yours>>,
    camera: Res<Camera>,
) {
    let scale = widgets::scale(&camera);
    let size = Vec2::splat(MINIMAP_SIDE * scale);
    minimap.screen = Rect::from_min_size(camera.viewport() + MINIMAP_CENTER * scale - size / 2.0, size);

    let tip = minimap.world_to_screen(you.at);
    **blip = Transform { scale: Vec2::splat(scale), ..Transform::from_translation(tip - Vec2::Y * 9.0 * scale) };
}
