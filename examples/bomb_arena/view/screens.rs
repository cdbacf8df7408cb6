//! The title, the countdown and the result.

use std::cmp::Reverse;

use stoa::Settings;
use stoa::prelude::*;

use super::art::{Mark, Stance};
use super::hud;
use super::widgets::{GLASS, Group, INK, Logo, MUTED, label, portrait, symbol};
use crate::rules::bots::Bot;
use crate::rules::scene::{Scene, SceneClock};
use crate::rules::team::Team;

pub const TITLE: &str = "Bomb arena";
/// Around the words on a button.
const PADDING: Vec2 = Vec2::new(64.0, 24.0);

/// The seconds of the countdown, and the splat behind them.
#[derive(Component, Clone, Copy)]
pub struct Numeral;

#[derive(Component, Clone, Copy)]
pub struct RollCall;

#[derive(Component, Clone, Copy)]
pub struct Notice;

pub fn show_title(mut commands: Commands) {
    let mut screen = dimmed(&mut commands, Scene::Title);
    screen.add([0.0, -150.0], Logo);
    for (team, x) in Team::ALL.into_iter().zip([-195.0, -65.0, 65.0, 195.0]) {
        screen.add([x, 88.0], portrait(team, Stance::Standing, 136.0));
    }
    add_button(&mut screen, 206.0, "Press Space to play");
    screen.add([0.0, 274.0], label("Paint the most cells before the time runs out", 21.0));
    screen.add(
        [0.0, 308.0],
        label("WASD  move     •     Space  bomb     •     R  rewind     •     P  pause     •     Esc  quit", 17.0)
            .color(MUTED),
    );
}

pub fn show_countdown(mut commands: Commands) {
    let mut screen = Group::new(&mut commands, Anchor::CENTER, DespawnOnExit(Scene::Countdown));
    screen.add([0.0, -210.0], (symbol(Mark::Splat, 270.0, Team::YOURS.color()), Numeral));
    screen.add([0.0, -210.0], (label("", 120.0).shadow(INK), Numeral));
    screen.add_panel([0.0, 150.0], [400.0, 92.0], GLASS);
    screen.add([0.0, 136.0], label(format!("You are with the {:?}", Team::YOURS), 28.0).color(Team::YOURS.color()));
    screen.add([0.0, 170.0], (label("", 17.0).color(MUTED), RollCall));
}

pub fn count_down(
    mut numerals: Query<(&mut Transform, Option<&mut Text>), With<Numeral>>,
    mut roll_call: Query<&mut Text, (With<RollCall>, Without<Numeral>)>,
    clock: Res<SceneClock>,
    bots: Query<&Bot>,
) {
    let left = clock.0.remaining().as_secs_f32();
    numerals.for_each(|(mut transform, text)| {
        transform.scale = Vec2::splat(0.5 + 0.5 * Ease::Back.at(4.0 * (left.ceil() - left)));
        if let Some(mut text) = text {
            text.rewrite(clock.seconds());
        }
    });
    let ready = bots.iter().filter(|bot| bot.dry_runs > 0).count();
    roll_call.for_each(|mut text| text.rewrite(format_args!("{} of {} bots ready", ready, bots.count())));
}

pub fn show_result(map: Res<TileMap>, mut commands: Commands) {
    let mut screen = dimmed(&mut commands, Scene::Result);
    screen.add_panel([0.0, 40.0], [620.0, 400.0], Color::rgb(44, 37, 86));
    let verdict = match Team::leader(&map) {
        Some(team) => {
            screen.add([0.0, -214.0], symbol(Mark::Splat, 270.0, team.color()));
            screen.add([0.0, -222.0], portrait(team, Stance::LeftFoot, 170.0));
            format!("The {team:?} win!")
        }
        None => "A draw!".into(),
    };
    screen.add([0.0, -62.0], label(verdict, 46.0).shadow(INK));

    let mut ranking = Team::ALL;
    ranking.sort_by_key(|team| Reverse(team.cells(&map)));
    for (team, y) in ranking.into_iter().zip([10.0, 66.0, 122.0, 178.0]) {
        let width = 360.0 * hud::against_leader(team, &map);
        screen.add([-250.0, y - 4.0], portrait(team, Stance::Standing, 62.0));
        screen.add_panel([-25.0, y], [360.0, 26.0], INK).add_panel(
            [width / 2.0 - 205.0, y],
            [width, 26.0],
            team.color(),
        );
        screen.add([270.0, y], label(team.cells(&map).to_string(), 28.0).anchor(Anchor::RIGHT));
    }
    add_button(&mut screen, 292.0, "Press Space to play again");
}

/// Time stops when you ask, and at the end of a replay.
pub fn show_pause(notices: Query<Entity, With<Notice>>, time: Res<Time>, mut commands: Commands) {
    match (notices.single(), time.is_paused()) {
        (Ok(notice), false) => commands.despawn(notice),
        (Err(_), true) => {
            let words = label("Paused. Press P to play on", 26.0).color(INK);
            let mut notice = Group::new(&mut commands, Anchor::TOP, Notice);
            notice.add_panel([0.0, 122.0], words.measure() + PADDING, Color::WHITE).add([0.0, 122.0], words);
        }
        _ => {}
    }
}

pub fn name_window(
    scene: Res<State<Scene>>,
    clock: Res<SceneClock>,
    mut settings: ResMut<Settings>,
    mut named: Scratch<Option<(Scene, u32)>>,
) {
    let now = (scene.get(), clock.seconds());
    if named.replace(now) != Some(now) {
        settings.title = match scene.get() {
            Scene::Match => format!("{TITLE}: {} left", *clock),
            scene => format!("{TITLE}: {scene:?}"),
        };
    }
}

fn dimmed<'a, 'w>(commands: &'a mut Commands<'w>, scene: Scene) -> Group<'a, 'w> {
    let mut screen = Group::new(commands, Anchor::CENTER, DespawnOnExit(scene));
    screen.add_panel([0.0, 0.0], [20_000.0, 20_000.0], Color { alpha: 226, ..INK });
    screen
}

fn add_button(screen: &mut Group, y: f32, words: &str) {
    let text = label(words, 26.0).color(INK);
    let size = text.measure() + PADDING;
    screen.add_panel([0.0, y + 6.0], size, Color::rgb(150, 140, 205)).add_panel([0.0, y], size, Color::WHITE);
    screen.add([0.0, y], text);
}
