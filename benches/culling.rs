//! What a large world of sprites costs to draw with 1% of it in view, against all of it.
//!
//! The sprites cover the same number of pixels in both views. A third row draws the near view without culling,
//! to tell its gain from that of the GPU's own clipping.
//!
//! `cargo bench --bench culling [-- SPRITES]`. Each frame's time includes the wait for the GPU.

use std::error::Error;
use std::time::{Duration, Instant};

use stoa::QueryFilter;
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
    let count = count.map_or(Ok(1_000_000), |count| count.parse())?;
    let (mut culled, mut whole) = (world_of::<InView>(count)?, world_of::<()>(count)?);
    println!("{count} sprites on {}, median ms", culled.world().resource::<Renderer>().adapter());
    println!("{:<12} {:>9} {:>9} {:>9}", "layer", "in view", "draw", "frame");

    let all = measure("culled", &mut culled, 1.0 / SCREENS)?;
    let few = measure("culled", &mut culled, 1.0)?;
    measure("not culled", &mut whole, 1.0)?;
    println!(
        "1% in view takes {:.3} of the draw time of all in view; the aim is at most 0.2",
        few.div_duration_f64(all)
    );
    Ok(())
}

/// Its layer draws the sprites that pass `F`.
fn world_of<F: QueryFilter + 'static>(count: u64) -> Result<App, Box<dyn Error>> {
    let mut app = App::new();
    app.add_plugin(RenderPlugin::offscreen(SCREEN)?);
    let dot = app.world().resource::<Assets>().load_bytes("dot.svg", DOT);
    let size = app.world().resource::<Camera>().viewport() * SCREENS;
    app.world_mut().spawn_batch((0..count).map(|index| {
        let mut rng = Random::new(0).keyed(index);
        Mote { at: Vec2::new(rng.fraction(), rng.fraction()) * size }
    }));
    app.add_systems(Update, Culling::at(field!(Mote, at)).fixed_radius(12.0).system());
    app.add_layer(Sprites::at(field!(Mote, at)).atlas(dot).filter::<F>());
    Ok(app)
}

/// Prints a row, and returns its draw time: that of encoding and submitting a frame, and of the GPU's work.
fn measure(layer: &str, app: &mut App, zoom: f32) -> Result<Duration, Box<dyn Error>> {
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
    println!("{layer:<12} {in_view:>9} {:>9.3} {:>9.3}", draw.as_secs_f64() * 1e3, frame.as_secs_f64() * 1e3);
    Ok(draw)
}
