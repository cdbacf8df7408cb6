//! What the inspector adds to a frame of the bomb arena, and what its window costs with a million entities.
//!
//! `cargo bench -p stoa-inspected [-- --draw]`. With `--draw` the arena is also rendered offscreen.

#[path = "../bomb_arena/rules/mod.rs"]
mod rules;
#[path = "../bomb_arena/view/mod.rs"]
#[expect(unused_imports, reason = "the title is for a window")]
mod view;

use std::error::Error;
use std::time::{Duration, Instant};

use stoa::InputEvent;
use stoa::prelude::*;
use stoa_inspector::InspectorPlugin;
use stoa_ui::UiTesting;

/// Just over a tick.
const FRAME: Duration = Duration::from_micros(16_667);

/// The apps take turns of this many frames, which is one snapshot each.
const TURN: usize = 60;
const TURNS: usize = 50;

fn main() -> Result<(), Box<dyn Error>> {
    let draws = std::env::args().any(|argument| argument == "--draw");
    println!("Mean µs of a frame of the arena, and the ratio to the first. Each is the median of {TURNS} seconds.");
    println!("{:>6} {:>9} {:>17} {:>17} {:>17}", "bots", "without", "without, again", "not recording", "recording");
    for bots in [100, 1000, 10_000] {
        let plugins =
            [None, None, Some(false), Some(true)].map(|on| on.map(|on| InspectorPlugin::default().recording(on)));
        let mut apps = plugins.into_iter().map(|plugin| arena(bots, plugin, draws)).collect::<Result<Vec<_>, _>>()?;
        let turns = Vec::from_iter((0..TURNS).map(|_| Vec::from_iter(apps.iter_mut().map(take_turn))));
        let checksum = apps[0].world().checksum();
        assert!(apps.iter().all(|app| app.world().checksum() == checksum), "the apps have played different matches");

        print!("{bots:>6} {:>9.1}", percentile(50, turns.iter().map(|turn| turn[0])));
        for app in 1..apps.len() {
            let ratio = percentile(50, turns.iter().map(|turn| turn[app] / turn[0]));
            print!(" {:>9.1} {ratio:>7.3}", percentile(50, turns.iter().map(|turn| turn[app])));
        }
        println!();
    }
    browse_a_million();
    Ok(())
}

fn arena(bots: u32, inspector: Option<InspectorPlugin>, draws: bool) -> Result<App, Box<dyn Error>> {
    let mut app = App::new();
    app.add_plugin(rules::Rules { bots, match_seconds: 60, autopilot: true, first_scene: rules::scene::Scene::Match });
    if draws {
        app.add_plugin(RenderPlugin::offscreen([1280, 720])?);
    }
    app.threads(2).add_plugin(view::plugin);
    inspector.into_iter().for_each(|inspector| _ = app.add_plugin(inspector));
    app.step(FRAME);
    Ok(app)
}

/// The mouse moves in every frame, so that no tick has the last one's input.
fn take_turn(app: &mut App) -> f64 {
    let start = Instant::now();
    for frame in 0..TURN {
        app.send_input(InputEvent::MouseMoved(Some(Vec2::splat(frame as f32)))).step(FRAME);
    }
    start.elapsed().as_secs_f64() * 1e6 / TURN as f64
}

fn browse_a_million() {
    #[derive(Component, Clone, Copy)]
    struct Health(u32);

    let mut app = App::new();
    app.world_mut().spawn_batch((0..1_000_000).map(Health));
    app.add_plugin(InspectorPlugin::default().recording(false)).send_input(InputEvent::KeyPressed(KeyCode::F2));
    app.step(FRAME);

    println!("\nms of a frame with the window open on a million entities, with no renderer");
    for (label, typed) in [("the tree", ""), ("a search by name", "health"), ("and by a field", " Health.0>999990")] {
        app.click("Search").type_text(typed);
        let (start, mut frames) = (Instant::now(), Vec::new());
        while start.elapsed() < Duration::from_secs(3) {
            let frame = Instant::now();
            app.step(FRAME);
            frames.push(frame.elapsed().as_secs_f64() * 1e3);
            std::thread::sleep(FRAME.saturating_sub(frame.elapsed()));
        }
        let [median, worst] = [50, 100].map(|percent| percentile(percent, frames.iter().copied()));
        println!("{label:>18}: median {median:.2}, worst {worst:.2}");
    }
}

fn percentile(percent: usize, values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) * percent / 100]
}
