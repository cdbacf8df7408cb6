//! Collects uploads, copies and dispatches into as few submissions as it can.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::Sender;

use wgpu::util::StagingBelt;

use super::faults::Faults;
use super::uniforms::{PAGE_WORDS, UniformSlice, Uniforms};
use super::{Answer, Counters, GROUP_ROWS, Unavailable};
use crate::gpu::{Counted, Gpu, GpuError, Uploader, staging_bytes};

/// How many submissions the CPU may be ahead by.
const MAX_IN_FLIGHT: usize = 4;

/// How many bytes may be on their way up or down at once.
const MAX_STAGED_BYTES: u64 = 64 << 20;

pub struct Recorder {
    pub gpu: Gpu,
    pub limits: wgpu::Limits,
    /// The most bytes that the device may hold.
    pub memory_limit: u64,
    /// False on the web.
    pub can_wait: bool,
    pub(super) counters: Arc<Counters>,
    encoder: Option<wgpu::CommandEncoder>,
    belt: StagingBelt,
    staged_bytes: u64,
    uniforms: Uniforms,
    faults: Faults,
    in_flight: VecDeque<wgpu::SubmissionIndex>,
    /// The verdicts on submissions that a browser has yet to give.
    verdicts: Vec<Answer<Option<wgpu::Error>>>,
    /// After this, nothing on the device can be trusted.
    failure: Option<String>,
}

impl Recorder {
    pub const MAX_UNIFORM_WORDS: usize = PAGE_WORDS;

    /// `raised` gets what shaders leave in the [word for faults](Self::faults).
    pub fn new(gpu: Gpu, counters: Arc<Counters>, raised: Sender<u32>) -> Self {
        Self {
            limits: gpu.device.limits(),
            memory_limit: u64::MAX,
            can_wait: Gpu::require_waiting().is_ok(),
            counters,
            encoder: None,
            belt: StagingBelt::new(gpu.device.clone(), staging_bytes(&gpu) as u64),
            staged_bytes: 0,
            uniforms: Uniforms::default(),
            faults: Faults::new(&gpu, raised),
            in_flight: VecDeque::new(),
            verdicts: Vec::new(),
            failure: None,
            gpu,
        }
    }

    pub fn require_compute_shaders(gpu: &Gpu) -> Result<(), Unavailable> {
        if gpu.can_compute(GROUP_ROWS, 2) { Ok(()) } else { Err(Unavailable::NoComputeShaders) }
    }

    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.encoder.get_or_insert_with(|| self.gpu.device.create_command_encoder(&Default::default()))
    }

    /// As [`Gpu::buffer`], but it fails if there is no memory.
    pub fn buffer(
        &mut self,
        label: &str,
        bytes: u64,
        usage: wgpu::BufferUsages,
    ) -> Result<Counted<wgpu::Buffer>, Unavailable> {
        if bytes > self.limits.max_buffer_size || self.gpu.memory.total().bytes + bytes > self.memory_limit {
            return Err(Unavailable::NoMemory(bytes));
        }
        let buffer = self.attempt(wgpu::ErrorFilter::OutOfMemory, |gpu| gpu.buffer(label, bytes, usage));
        buffer.map_err(|_| Unavailable::NoMemory(bytes))
    }

    /// The pipeline of the entry point `main`. Its layout has only the bindings that the shader uses.
    pub fn compile(&mut self, label: &str, wgsl: &str) -> Result<wgpu::ComputePipeline, Unavailable> {
        log::trace!(target: "stoa::wgsl", "// {label}\n{wgsl}");
        let compile = |gpu: &Gpu| {
            let internal_errors = gpu.device.push_error_scope(wgpu::ErrorFilter::Internal);
            let pipeline = gpu.compute_pipeline(label, &gpu.shader(label, wgsl), None, "main");
            Answer::new(internal_errors.pop()).take().flatten().map_or(Ok(pipeline), Err)
        };
        self.attempt(wgpu::ErrorFilter::Validation, compile).flatten().map_err(|error| {
            log::debug!("{error}\n{wgsl}");
            Unavailable::Failed(format!("it cannot compile `{label}`, and the log has why, at the level `Debug`"))
        })
    }

    pub fn uniform(&mut self, words: &[u32]) -> UniformSlice {
        self.uniforms.add(&self.gpu, words)
    }

    /// A buffer of one atomic word, which a shader of this submission may make other than 0.
    pub fn faults(&mut self) -> wgpu::Buffer {
        self.faults.bind()
    }

    /// Runs so many workgroups. `resources` are the bindings of group 0, in order.
    pub fn dispatch<'a>(
        &mut self,
        pipeline: &wgpu::ComputePipeline,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
        groups: u32,
    ) {
        let group = self.gpu.group(&pipeline.get_bind_group_layout(0), resources);
        self.counters.dispatches.fetch_add(1, Relaxed);
        let mut pass = self.encoder().begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(groups, 1, 1);
    }

    /// Writes `words` from the `first` word of `buffer` on. It submits, and waits, whenever many are on their way.
    pub fn upload(&mut self, buffer: &wgpu::Buffer, mut first: usize, words: &[u32]) {
        for piece in words.chunks(staging_bytes(&self.gpu) / 4) {
            if self.staged_bytes >= MAX_STAGED_BYTES {
                // A failure is kept, and shows at the next check.
                _ = self.wait();
            }
            let encoder =
                self.encoder.get_or_insert_with(|| self.gpu.device.create_command_encoder(&Default::default()));
            Uploader::new(&self.gpu, &mut self.belt, encoder).copy(buffer, first, piece);
            first += piece.len();
            self.staged_bytes += size_of_val(piece) as u64;
        }
        self.counters.upload_bytes.fetch_add(size_of_val(words) as u64, Relaxed);
    }

    /// The size of the largest buffer to download through.
    pub(super) fn download_bytes(&self) -> u64 {
        MAX_STAGED_BYTES.min(self.limits.max_buffer_size)
    }

    /// Hands the device what has been recorded, if there is anything.
    pub fn submit(&mut self) {
        let Some(mut encoder) = self.encoder.take() else { return };
        self.faults.collect(&self.gpu, &mut encoder);
        self.belt.finish_and_recall_on_submit(&encoder);
        self.uniforms.write(&self.gpu);
        self.staged_bytes = 0;
        self.counters.submissions.fetch_add(1, Relaxed);
        match self.attempt(wgpu::ErrorFilter::Validation, |gpu| gpu.queue.submit([encoder.finish()])) {
            Ok(submission) => self.in_flight.extend(submission),
            Err(error) => self.fail(error),
        }
        if self.in_flight.len() > MAX_IN_FLIGHT
            && let Err(error) = self.gpu.keep_pace(self.in_flight.pop_front())
        {
            self.fail(error);
        }
    }

    /// Submits, and waits until the device has done everything.
    pub fn wait(&mut self) -> Result<(), Unavailable> {
        self.submit();
        self.require_waiting()?;
        self.in_flight.clear();
        if let Err(error) = self.gpu.wait_for(None) {
            self.fail(error);
        }
        self.check()
    }

    pub fn require_waiting(&mut self) -> Result<(), Unavailable> {
        self.check()?;
        if self.can_wait { Ok(()) } else { Err(Unavailable::CannotWait) }
    }

    /// Hears of what the device has finished, without waiting.
    pub fn poll(&mut self) -> Result<(), Unavailable> {
        self.gpu.device.poll(wgpu::PollType::Poll).map_err(GpuError::device)?;
        self.check()
    }

    /// Fails if the device has, now or before.
    pub fn check(&mut self) -> Result<(), Unavailable> {
        self.verdicts.retain_mut(|verdict| {
            let Some(error) = verdict.take() else { return true };
            self.failure = self.failure.take().or(error.map(|error| error.to_string()));
            false
        });
        let cause = self.gpu.loss().or(self.failure.as_deref());
        cause.map_or(Ok(()), |cause| Err(Unavailable::Failed(cause.into())))
    }

    /// Gives up on what the device holds, since something that should have been done to it was not.
    pub fn fail(&mut self, cause: impl Into<Unavailable>) {
        self.failure.get_or_insert(match cause.into() {
            Unavailable::Failed(cause) => cause,
            other => other.to_string(),
        });
    }

    /// Catches one kind of error in `work`. A browser tells of it later, when it can only count as a failure.
    fn attempt<T>(&mut self, kind: wgpu::ErrorFilter, work: impl FnOnce(&Gpu) -> T) -> Result<T, wgpu::Error> {
        let errors = self.gpu.device.push_error_scope(kind);
        let result = work(&self.gpu);
        let mut verdict = Answer::new(errors.pop());
        match verdict.take() {
            Some(Some(error)) => return Err(error),
            Some(None) => {}
            None => self.verdicts.push(verdict),
        }
        Ok(result)
    }
}

impl From<wgpu::Error> for Unavailable {
    fn from(error: wgpu::Error) -> Self {
        Self::Failed(error.to_string())
    }
}
