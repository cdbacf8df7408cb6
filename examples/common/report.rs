//! What `--report` writes.

use std::time::Duration;

use stoa::prelude::*;
use stoa::{Draw, RenderStats, SimdLevel};
use web_time::Instant;

#[derive(Resource)]
#[resource(transient)]
pub struct Frames {
    pub last_ended: Instant,
    pub costs: Vec<Cost>,
}

/// What one frame took.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub duration: Duration,
    pub render: RenderStats,
    /// The bytes that went to the GPU for kernels, and those that came back.
    pub kernel_bytes: [u64; 2],
    pub gpu_systems: u32,
}

pub fn record_frames(app: &mut App) {
    fn start(mut frames: ResMut<Frames>) {
        frames.last_ended = Instant::now();
    }

    fn record(mut frames: ResMut<Frames>, renderer: Option<Res<Renderer>>) {
        let duration = std::mem::replace(&mut frames.last_ended, Instant::now()).elapsed();
        let render = renderer.map(|renderer| renderer.stats()).unwrap_or_default();
        frames.costs.push(Cost { duration, render, ..Cost::default() });
    }

    #[cfg(feature = "kernels")]
    fn record_kernels(
        mut frames: ResMut<Frames>,
        kernels: Option<Res<stoa::Kernels>>,
        mut last: Scratch<stoa::KernelStats>,
    ) {
        let (Some(kernels), Some(cost)) = (kernels, frames.costs.last_mut()) else { return };
        let (now, before) = (kernels.stats(), *last);
        cost.kernel_bytes = [now.upload_bytes - before.upload_bytes, now.download_bytes - before.download_bytes];
        (cost.gpu_systems, *last) = (now.gpu_systems, now);
    }

    app.insert_resource(Frames { last_ended: Instant::now(), costs: Vec::new() });
    app.add_systems(Startup, start).add_systems(Draw, record.after(stoa::render));
    #[cfg(feature = "kernels")]
    app.add_systems(Draw, record_kernels.after(record));
}

pub fn to_json(world: &World) -> String {
    let costs = &world.resource::<Frames>().costs;
    let percentile = |percent: usize, of: &dyn Fn(&Cost) -> u64| {
        let mut values: Vec<_> = costs.iter().map(of).collect();
        values.sort_unstable();
        values.get(values.len() * percent / 100).copied().unwrap_or(0)
    };
    let median = |of: &dyn Fn(&Cost) -> u64| percentile(50, of);
    let median_ms = |of: fn(&Cost) -> Duration| median(&|cost| of(cost).as_nanos() as u64) as f64 / 1e6;

    let report = serde_json::json!({
        "frames": costs.len(),
        "entities": world.len(),
        "checksum": format!("{:016x}", world.checksum()),
        "simd": SimdLevel::current().to_string(),
        "adapter": world.get_resource().map_or("none".into(), Renderer::adapter),
        "sim_ms": median_ms(|cost| cost.duration.saturating_sub(cost.render.upload_time + cost.render.draw_time)),
        "upload_ms": median_ms(|cost| cost.render.upload_time),
        "draw_ms": median_ms(|cost| cost.render.draw_time),
        "frame_ms": median_ms(|cost| cost.duration),
        "frame_p95_ms": percentile(95, &|cost| cost.duration.as_nanos() as u64) as f64 / 1e6,
        "splatted_layers": median(&|cost| cost.render.splatted_layers.into()),
        "draw_calls": median(&|cost| cost.render.draw_calls.into()),
        "gpu_systems": median(&|cost| cost.gpu_systems.into()),
        "upload_bytes": median(&|cost| cost.render.upload_bytes + cost.kernel_bytes[0]),
        "download_bytes": median(&|cost| cost.kernel_bytes[1]),
    });
    format!("{report:#}\n")
}
