//! What a large world of sprites costs to draw with 1% of it in view, against all of it.
//!
//! `cargo bench --bench culling [-- SPRITES]`. Each frame's time includes the wait for the GPU.

use std::error::Error;
use std::time::{Duration, Instant};

use stoa::prelude::*;

const SCREEN: [u32; 2] = [1920, 1080];
/// The world is this many screens wide and high.
const SCREENS: f32 = 10.0;
const FRAMES: usize = 41;

const DOT: &[u8] = br#"<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16"><circle cx="8" cy="8" r="8" fill="gold"/></svg>"#;

#[derive(Component, Clone, Copy)]
#[component(soa)]
struct Mote {
    at: Vec2,
}

fn main() -> Result<(), Box<dyn Error>> {
    let count = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let mut app = world_of(count.map_or(Ok(1_000_000), |count| count.parse())?)?;
    println!("{} sprites on {}, median ms", app.world().len(), app.world().resource::<Renderer>().adapter());
    println!("{:>9} {:>9} {:>9}", "in view", "draw", "frame");

    let [all, few] = [measure(&mut app, 1.0 / SCREENS)?, measure(&mut app, 1.0)?];
    println!("1% in view takes {:.3} of the draw time", few.div_duration_f64(all));
    Ok(())
}

fn world_of(count: u64) -> Result<App, Box<dyn Error>> {
    let mut app = App::new();
    app.add_plugin(RenderPlugin::offscreen(SCREEN)?);
    let dot = app.world().resource::<Assets>().load_bytes("dot.svg", DOT);
    let size = app.world().resource::<Camera>().viewport() * SCREENS;
    app.world_mut().spawn_batch((0..count).map(|index| {
        let mut rng = Random::new(0).keyed(index);
        Mote { at: Vec2::new(rng.fraction(), rng.fraction()) * size }
    }));
    app.add_systems(Update, Culling::at(field!(Mote, at)).fixed_radius(12.0).system());
    app.add_layer(Sprites::at(field!(Mote, at)).atlas(dot).filter::<InView>());
    Ok(app)
}

/// Prints a row, and returns its draw time: that of encoding and submitting a frame, and of the GPU's work.
fn measure(app: &mut App, zoom: f32) -> Result<Duration, Box<dyn Error>> {
    app.world_mut().resource_mut::<Camera>().zoom = zoom;
    let (mut draws, mut frames) = (Vec::new(), Vec::new());
    for _ in 0..FRAMES {
        let start = Instant::now();
        app.step(Duration::ZERO);
        let (renderer, submitted) = (app.world().resource::<Renderer>(), Instant::now());
        renderer.wait()?;
        draws.push(renderer.stats().draw_time + submitted.elapsed());
        frames.push(start.elapsed());
    }
    let [draw, frame] = [draws, frames].map(|mut times| *times.select_nth_unstable(FRAMES / 2).1);
    let in_view = app.world_mut().query_filtered::<(), InView>().count();
    println!("{in_view:>9} {:>9.3} {:>9.3}", draw.as_secs_f64() * 1e3, frame.as_secs_f64() * 1e3);
    Ok(draw)
}
