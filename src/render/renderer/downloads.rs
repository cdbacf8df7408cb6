//! Tells the profiler which layers make components come back from the GPU.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use web_time::Instant;

use crate::app::Profiler;
use crate::schedule::SystemStats;
use crate::world::World;

/// Watches the layers of one frame being prepared, in order.
pub struct DownloadMeter {
    layers_ended: usize,
    /// When the last one ended, and the world's total then.
    since: (Instant, u64),
}

impl DownloadMeter {
    /// `None` unless the profiler is on.
    pub fn start(world: &mut World) -> Option<Self> {
        world.get_resource::<Profiler>().filter(|profiler| profiler.is_enabled())?;
        world.resource_mut::<Profiler>().layers.clear();
        Some(Self { layers_ended: 0, since: (Instant::now(), world.downloaded_bytes()) })
    }

    pub fn end_layer(&mut self, name: &str, world: &mut World) {
        let (start, before) = std::mem::replace(&mut self.since, (Instant::now(), world.downloaded_bytes()));
        self.layers_ended += 1;
        if let download_bytes @ 1.. = self.since.1 - before {
            // Many layers have the same name.
            let name = intern(format!("layer {} ({name})", self.layers_ended));
            let stats =
                SystemStats { name, stage: "Draw", duration: start.elapsed(), thread: None, rows: 0, download_bytes };
            world.resource_mut::<Profiler>().layers.push(stats);
        }
    }
}

/// The profiler's names last for ever, so each is leaked once.
fn intern(name: String) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let name = names.get(&*name).copied().unwrap_or_else(|| name.leak());
    names.insert(name);
    name
}
