//! Ties kernels to an app: takes over their systems, opens and closes the engine, and serves the CPU's reads.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::engine::{Engine, EngineState, report_fallback};
use super::fetch::Fetches;
use super::kernel::Kernel;
use super::opening::{RendererGpu, open_device};
use super::shader::Raised;
use crate::app::Settings;
use crate::gpu::Gpu;
use crate::kernel::device::{Answer, Counters, LaneKey, Recorder, StoredRows, Unavailable};
use crate::kernel::language;
use crate::kernel::ops::Precision;
use crate::schedule::{Offload, Offloader, RowCall, RowSystem, SystemError};
use crate::storage::{Device, LaneRows};
use crate::warning::report;
use crate::world::World;

/// Whoever holds the lock of the engine may take that of the control, but not the other way round.
pub struct Runtime {
    engine: Mutex<Option<Engine>>,
    control: Mutex<Control>,
    pub counters: Arc<Counters>,
    is_in_schedule: AtomicBool,
}

pub struct Control {
    /// `None` for the CPU.
    wanted: Option<Precision>,
    /// Whether what is wanted has been found impossible.
    has_given_up: bool,
    opening: Option<Answer<Result<Gpu, Unavailable>>>,
    pub memory_limit: u64,
    pub fetches: Fetches,
    /// By their ids.
    pub kernels: Vec<Arc<Kernel>>,
    raised: (Sender<u32>, Receiver<u32>),
}

/// The lock of an engine that is running. A read of a resident component needs it too.
pub struct EngineGuard<'a>(MutexGuard<'a, Option<Engine>>);

impl Deref for EngineGuard<'_> {
    type Target = Engine;

    fn deref(&self) -> &Engine {
        self.0.as_ref().expect("there is a guard only of an open engine")
    }
}

impl DerefMut for EngineGuard<'_> {
    fn deref_mut(&mut self) -> &mut Engine {
        self.0.as_mut().expect("there is a guard only of an open engine")
    }
}

impl Runtime {
    pub fn new() -> Self {
        let (wanted, opening, fetches, kernels) = Default::default();
        let control = Control {
            wanted,
            has_given_up: false,
            opening,
            memory_limit: u64::MAX,
            fetches,
            kernels,
            raised: channel(),
        };
        Self {
            engine: Mutex::default(),
            control: control.into(),
            counters: Arc::default(),
            is_in_schedule: false.into(),
        }
    }

    pub fn control(&self) -> MutexGuard<'_, Control> {
        self.control.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The engine in any state.
    pub fn any_engine(&self) -> MutexGuard<'_, Option<Engine>> {
        self.engine.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn engine(&self) -> Option<EngineGuard<'_>> {
        let engine = self.any_engine();
        engine.as_ref().is_some_and(|engine| engine.state == EngineState::Running).then(|| EngineGuard(engine))
    }

    /// Stops the engine unless it can go on as it is. Returns whether there is one that has stopped.
    fn retire_engine(&self, world: &World) -> bool {
        let (mut engine, mut control) = (self.any_engine(), self.control());
        let Some(engine) = engine.as_mut() else { return false };
        engine.recorder.memory_limit = control.memory_limit;
        if let Err(cause) = engine.recorder.check() {
            engine.give_up(&cause);
        }
        let is_current = control.wanted == Some(engine.precision)
            && world.get_resource().is_none_or(|RendererGpu(gpu)| gpu.device == engine.recorder.gpu.device);
        match engine.state {
            EngineState::GivenUp => control.has_given_up = true,
            _ => engine.state = if is_current { EngineState::Running } else { EngineState::Outdated },
        }
        engine.state != EngineState::Running
    }

    /// Has the CPU take all its lanes back. If that cannot be done the engine stays, to give the cause at each read.
    fn close_engine(&self, world: &World) {
        if world.try_fetch_all().is_err() {
            return;
        }
        let Some(mut engine) = self.any_engine().take() else { return };
        // This is for the faults. Whatever else has gone wrong no longer matters.
        _ = engine.recorder().wait();
        let access = world.device_access();
        for (table, key) in engine.store.lanes() {
            match key.in_table(table) {
                Some(lane) => access.evict(lane).expect("nothing is left to fetch"),
                None if key == LaneKey::Entities => access.evict_entities(table),
                None => {}
            }
        }
    }

    fn open_engine(&self, world: &World) {
        let (mut engine, mut control) = (self.any_engine(), self.control());
        let is_due = engine.is_none() && !control.has_given_up && !control.kernels.is_empty();
        let Some(precision) = control.wanted.filter(|_| is_due) else { return };
        let opening = control.opening.get_or_insert_with(|| {
            let renderer = world.get_resource().map(|RendererGpu(gpu)| gpu.clone());
            Answer::new(open_device(renderer, world.resource::<Settings>().backend, precision))
        });
        let Some(opened) = opening.take() else { return };
        control.opening = None;
        match opened {
            Ok(gpu) => {
                let mut recorder = Recorder::new(gpu, Arc::clone(&self.counters), control.raised.0.clone());
                recorder.memory_limit = control.memory_limit;
                *engine = Some(Engine::new(recorder, precision));
            }
            Err(cause) => {
                control.has_given_up = true;
                report_fallback(&cause);
            }
        }
    }
}

impl Control {
    pub fn want(&mut self, precision: Option<Precision>) {
        if std::mem::replace(&mut self.wanted, precision) != precision {
            (self.has_given_up, self.opening) = (false, None);
        }
    }

    /// The faults that have come back from the device, and have not been reported.
    pub fn faults(&self) -> impl Iterator<Item = SystemError> {
        self.raised.1.try_iter().map(Raised::from_word).map(|raised| {
            let kernel = &self.kernels[usize::from(raised.kernel)];
            SystemError { system: kernel.name, error: kernel.program.fault(raised.code).into() }
        })
    }
}

impl Offloader for Runtime {
    fn is_wanted(&self) -> bool {
        self.control().wanted.is_some()
    }

    fn adopt(self: Arc<Self>, world: &mut World, system: RowSystem<'_>) -> Result<Option<Box<dyn Offload>>, String> {
        let Some(definition) = language::find(system.function) else { return Ok(None) };
        let id = u16::try_from(self.control().kernels.len()).map_err(|_| "an app can have 65,536 kernels")?;
        let kernel = Arc::new(Kernel::new(id, definition, system, world)?);
        self.control().kernels.push(Arc::clone(&kernel));
        Ok(Some(Box::new(KernelSystem { kernel, runtime: self })))
    }

    fn begin(&self, world: &mut World) -> bool {
        self.is_in_schedule.store(true, Relaxed);
        if self.retire_engine(world) {
            self.close_engine(world);
        }
        self.open_engine(world);
        // This must come before any kernel has written what the CPU would then need.
        if let Some(mut engine) = self.engine()
            && let Err(cause) = self.control().kernels.iter().try_for_each(|kernel| engine.require_waiting_for(kernel))
        {
            engine.give_up(&cause);
        }
        self.engine().is_some()
    }

    fn warm_up(&self, world: &World) {
        if let Some(mut engine) = self.engine() {
            _ = engine.warm_up(&self.control().kernels, world).map_err(|cause| engine.give_up(&cause));
            engine.submit();
        }
    }

    fn is_ready(&self, world: &World) -> bool {
        let is_retired = self.retire_engine(world);
        let mut engine = self.any_engine();
        let Some(engine) = engine.as_mut().filter(|engine| !engine.recorder.can_wait) else { return true };
        let fetches = &mut self.control().fetches;
        if is_retired {
            fetches.want_all();
        }
        fetches.advance(engine, world).unwrap_or_else(|cause| {
            engine.recorder.fail(cause);
            true
        })
    }

    fn end(&self, world: &mut World, errors: &mut Vec<SystemError>) {
        self.is_in_schedule.store(false, Relaxed);
        if let Some(engine) = &mut *self.any_engine() {
            engine.end_schedule(world);
        }
        errors.extend(self.control().faults());
    }
}

impl Device for Runtime {
    fn download(&self, wanted: &[LaneRows], deliver: &mut dyn FnMut(LaneRows, &[u32])) -> Result<(), String> {
        let mut engine = self.any_engine();
        let engine = engine.as_mut().expect("the engine stays for as long as it has rows that the CPU lacks");
        let mut fault = None;
        let deliver = &mut |rows: StoredRows, words: &[u32]| {
            // The rows are not what the program meant, and no schedule may follow to say so.
            if fault.is_none() && !self.is_in_schedule.load(Relaxed) {
                fault = self.control().faults().next();
            }
            if fault.is_none() {
                deliver(rows.into(), words);
            }
        };
        engine.download(wanted.iter().map(Into::into), deliver).map_err(|cause| cause.to_string())?;
        fault.map_or(Ok(()), |fault| Err(fault.to_string()))
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        if let Some(engine) = &mut *self.any_engine() {
            _ = engine.recorder.wait();
        }
        let control = self.control();
        control.faults().for_each(|fault| report!(Error, "{fault}"));
        if control.opening.is_some() {
            report_fallback(&Unavailable::NotAnswered);
        }
    }
}

struct KernelSystem {
    kernel: Arc<Kernel>,
    runtime: Arc<Runtime>,
}

impl Offload for KernelSystem {
    fn run(&self, call: RowCall<'_, '_>) -> bool {
        let run = |mut engine: EngineGuard<'_>| engine.run(&self.kernel, call).map_err(|cause| engine.give_up(&cause));
        let has_run = self.runtime.engine().map(run) == Some(Ok(()));
        self.kernel.last_ran_on_gpu.store(has_run, Relaxed);
        has_run
    }
}
