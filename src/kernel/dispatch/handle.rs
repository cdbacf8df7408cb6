//! What an app sees of all this: the choice of where kernels run, and the figures.

use std::any::TypeId;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use stoa_derive::Resource;

use super::runtime::{EngineGuard, Runtime};
use crate::app::App;
use crate::kernel::device::Counters;
use crate::kernel::ops::Precision;
use crate::schedule::Offloading;
use crate::world::Component;

/// Where kernels run. [`App::run_kernels_on`] chooses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KernelTarget {
    /// On the CPU, as any row system does.
    #[default]
    Cpu,
    /// On the GPU, with the bits that the CPU would give.
    Gpu,
    /// On the GPU, in its own arithmetic. Results may differ between devices and drivers, so replays and peers drift apart.
    GpuFast,
}

/// What kernels have done on the GPU. All but the first are totals since the app began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelStats {
    /// The number of systems whose latest run was there.
    pub gpu_systems: u32,
    /// Runs of a compute shader. Fused kernels share one for each table, or more if that is very large.
    pub dispatches: u64,
    /// Batches of work that were handed to the driver.
    pub submissions: u64,
    /// The bytes of components and entity ids that were sent to the GPU.
    pub upload_bytes: u64,
    /// The bytes of components that came back, because the CPU needed them.
    pub download_bytes: u64,
}

/// Says where kernels are running and what that costs, and can move them. [`App::run_kernels_on`] adds this resource.
///
/// It tells one machine from another, so what it says must not reach the simulation.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{KernelTarget, Kernels};
/// fn show_traffic(kernels: Res<Kernels>) {
///     println!("{:?}: {} bytes came back", kernels.target(), kernels.stats().download_bytes);
/// }
///
/// App::new().run_kernels_on(KernelTarget::Gpu).add_systems(FixedUpdate, show_traffic).tick();
/// ```
#[derive(Resource)]
#[resource(transient)]
pub struct Kernels {
    runtime: Arc<Runtime>,
}

opaque_debug!(Kernels);

impl App {
    /// Chooses where the systems that are marked `#[kernel]` run. Without this, that is on the CPU.
    ///
    /// They use the renderer's device, or open one if there is no renderer. If they cannot run there, for want of an
    /// adapter, compute shaders, memory or exact arithmetic, they run on the CPU and a warning says so once.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # use stoa::KernelTarget;
    /// #[derive(Component, Clone, Copy)]
    /// struct Heat(f32);
    ///
    /// #[kernel]
    /// fn cool(heat: &mut Heat) {
    ///     heat.0 *= 0.5;
    /// }
    ///
    /// let mut app = App::new();
    /// let tea = app.world_mut().spawn(Heat(90.0));
    /// app.run_kernels_on(KernelTarget::Gpu).add_systems(FixedUpdate, cool).tick();
    /// assert_eq!(app.world().get::<Heat>(tea).unwrap().0, 45.0);
    /// ```
    ///
    /// # Panics
    /// Not here, but at the first tick or frame, if a kernel does what no GPU can. That is so on every machine.
    pub fn run_kernels_on(&mut self, target: KernelTarget) -> &mut Self {
        let world = self.world_mut();
        if world.get_resource::<Kernels>().is_none() {
            let runtime = Arc::new(Runtime::new());
            world.attach_device(Arc::clone(&runtime) as _);
            world.insert_resource(Offloading(Arc::clone(&runtime) as _));
            world.insert_resource(Kernels { runtime });
        }
        world.resource_mut::<Kernels>().set_target(target);
        self
    }
}

impl Kernels {
    /// Where they are running. That is the CPU until one has run, and whenever they cannot run where they were asked to.
    pub fn target(&self) -> KernelTarget {
        match self.engine().map(|engine| engine.precision) {
            None => KernelTarget::Cpu,
            Some(Precision::Exact) => KernelTarget::Gpu,
            Some(Precision::Fast) => KernelTarget::GpuFast,
        }
    }

    /// Moves them from the next tick or frame on. Their components all come back to the CPU on the way.
    pub fn set_target(&mut self, target: KernelTarget) {
        self.runtime.control().want(match target {
            KernelTarget::Cpu => None,
            KernelTarget::Gpu => Some(Precision::Exact),
            KernelTarget::GpuFast => Some(Precision::Fast),
        });
    }

    /// Makes kernels go back to the CPU rather than let the device hold more than this, with the renderer's share.
    ///
    /// A table that grows is held twice for a moment. Without a limit, they go back when the driver refuses.
    pub fn set_memory_limit(&mut self, bytes: u64) {
        self.runtime.control().memory_limit = bytes;
    }

    /// What they have done on the GPU.
    pub fn stats(&self) -> KernelStats {
        let Counters { dispatches, submissions, upload_bytes, download_bytes } = &*self.runtime.counters;
        let control = self.runtime.control();
        KernelStats {
            gpu_systems: control.kernels.iter().filter(|kernel| kernel.last_ran_on_gpu.load(Relaxed)).count() as u32,
            dispatches: dispatches.load(Relaxed),
            submissions: submissions.load(Relaxed),
            upload_bytes: upload_bytes.load(Relaxed),
            download_bytes: download_bytes.load(Relaxed),
        }
    }

    /// Blocks until the GPU has run every kernel so far, as a measurement must. On the web it returns at once.
    pub fn wait(&self) {
        if let Some(mut engine) = self.engine() {
            // A failure is kept, and reported by the next kernel or read.
            _ = engine.recorder().wait();
        }
    }

    /// On the web, where a read cannot wait for the GPU, brings `T` back to the CPU. Elsewhere it does nothing.
    ///
    /// When the current tick or frame ends, [`App::step`] and [`App::run`] stop until the newest values have arrived,
    /// and that time is lost to the game. The CPU may then read `T`, or move its rows, until a kernel next writes it.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # use stoa::{KernelTarget, Kernels};
    /// # #[derive(Component, Clone, Copy)] struct Heat(f32);
    /// fn send_for_heat(kernels: Res<Kernels>) {
    ///     kernels.fetch::<Heat>();
    /// }
    ///
    /// fn show_heat(things: Query<&Heat>) {
    ///     println!("{}", things.iter().map(|heat| heat.0).sum::<f32>());
    /// }
    ///
    /// let mut app = App::new();
    /// app.run_kernels_on(KernelTarget::Gpu).add_systems(FixedUpdate, send_for_heat).add_systems(Update, show_heat);
    /// ```
    pub fn fetch<T: Component>(&self) {
        self.runtime.control().fetches.want(TypeId::of::<T>());
    }

    /// [`fetch`](Self::fetch) for every component, as a snapshot, a save or a checksum needs.
    pub fn fetch_all(&self) {
        self.runtime.control().fetches.want_all();
    }

    /// Makes the open device refuse to be waited for, as on the web. It is for tests.
    #[doc(hidden)]
    pub fn refuse_to_wait(&self) {
        if let Some(mut engine) = self.engine() {
            engine.recorder.can_wait = false;
        }
    }

    /// Loses the device, as when a driver is reset. It is for tests.
    #[doc(hidden)]
    pub fn lose_device(&self) {
        if let Some(mut engine) = self.engine() {
            engine.recorder.gpu.device.destroy();
            _ = engine.recorder.wait();
        }
    }

    /// `None` while kernels run on the CPU.
    pub(crate) fn engine(&self) -> Option<EngineGuard<'_>> {
        self.runtime.engine()
    }
}
