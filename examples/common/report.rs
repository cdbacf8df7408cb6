//! What `--report` writes.

use std::time::Duration;

use stoa::prelude::*;
use stoa::{Draw, RenderStats, SimdLevel};
use web_time::Instant;

#[derive(Resource)]
#[resource(transient)]
pub struct Frames {
    pub last_ended: Instant,
    pub costs: Vec<(Duration, RenderStats)>,
}

pub fn record_frames(app: &mut App) {
    fn start(mut frames: ResMut<Frames>) {
        frames.last_ended = Instant::now();
    }

    fn record(mut frames: ResMut<Frames>, renderer: Option<Res<Renderer>>) {
        let duration = std::mem::replace(&mut frames.last_ended, Instant::now()).elapsed();
        frames.costs.push((duration, renderer.map(|renderer| renderer.stats()).unwrap_or_default()));
    }

    app.insert_resource(Frames { last_ended: Instant::now(), costs: Vec::new() });
    app.add_systems(Startup, start).add_systems(Draw, record.after(stoa::render));
}

pub fn to_json(world: &World) -> String {
    let costs = &world.resource::<Frames>().costs;
    let percentile = |percent: usize, of: &dyn Fn(Duration, RenderStats) -> u64| {
        let mut values: Vec<_> = costs.iter().map(|&(frame, render)| of(frame, render)).collect();
        values.sort_unstable();
        values.get(values.len() * percent / 100).copied().unwrap_or(0)
    };
    let median = |of: &dyn Fn(Duration, RenderStats) -> u64| percentile(50, of);
    let median_ms = |of: fn(Duration, RenderStats) -> Duration| {
        median(&|frame, render| of(frame, render).as_nanos() as u64) as f64 / 1e6
    };

    let report = serde_json::json!({
        "frames": costs.len(),
        "entities": world.len(),
        "checksum": format!("{:016x}", world.checksum()),
        "simd": SimdLevel::current().to_string(),
        "adapter": world.get_resource().map_or("none".into(), Renderer::adapter),
        "sim_ms": median_ms(|frame, render| frame.saturating_sub(render.upload_time + render.draw_time)),
        "upload_ms": median_ms(|_, render| render.upload_time),
        "draw_ms": median_ms(|_, render| render.draw_time),
        "frame_ms": median_ms(|frame, _| frame),
        "frame_p95_ms": percentile(95, &|frame, _| frame.as_nanos() as u64) as f64 / 1e6,
        "splatted_layers": median(&|_, render| render.splatted_layers.into()),
        "draw_calls": median(&|_, render| render.draw_calls.into()),
        "upload_bytes": median(&|_, render| render.upload_bytes),
    });
    format!("{report:#}\n")
}
