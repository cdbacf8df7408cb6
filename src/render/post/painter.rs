//! The chain of effects on the GPU.

use std::mem::take;
use std::sync::Arc;

use super::chain::PostEffects;
use super::effect::PostEffect;
use super::shaders::{self, PassShader};
use crate::gpu::Gpu;
use crate::render::error::RenderError;
use crate::render::layers::{InputBinding, PrepareContext, ShaderWatch};
use crate::render::target::{Canvas, Picture, begin_pass};
use crate::render::view::{CameraBinding, Pipelines};
use crate::world::World;

pub struct ChainPainter {
    pipelines: Pipelines,
    sampler: wgpu::Sampler,
    effects: Vec<EffectPainter>,
    /// What the cameras draw on, and then up to two that the effects take turns to draw on. Empty if none is drawn.
    pictures: Vec<Picture>,
}

struct EffectPainter {
    effect: Arc<PostEffect>,
    is_enabled: bool,
    watch: ShaderWatch,
    /// `None` if they were refused.
    inputs: Option<InputBinding>,
    /// One for each pass, once its WGSL has been built.
    shaders: Vec<PassShader>,
    /// While it is drawn, one for each pass but the last.
    pictures: Vec<Picture>,
}

impl ChainPainter {
    pub fn new(pipelines: &Pipelines) -> Self {
        let sampler = pipelines.gpu.sampler(wgpu::FilterMode::Linear, wgpu::MipmapFilterMode::Nearest);
        Self { pipelines: pipelines.clone(), sampler, effects: Vec::new(), pictures: Vec::new() }
    }

    /// Follows the chain, and builds each shader that is new. Each mistake is reported once.
    pub fn build(&mut self, world: &World, mut report: impl FnMut(RenderError)) {
        let (mut old, gpu) = (take(&mut self.effects), &self.pipelines.gpu);
        for entry in world.get_resource::<PostEffects>().into_iter().flat_map(|chain| &chain.0) {
            let mut report = |reason| report(error_in(&entry.effect, reason));
            let mut painter = match old.iter().position(|known| Arc::ptr_eq(&known.effect, &entry.effect)) {
                Some(known) => old.swap_remove(known),
                None => {
                    let inputs = InputBinding::new(&entry.effect.inputs, gpu).map_err(&mut report).ok();
                    EffectPainter::new(Arc::clone(&entry.effect), inputs)
                }
            };
            painter.is_enabled = entry.is_enabled;
            painter.rebuild(&self.pipelines).unwrap_or_else(report);
            self.effects.push(painter);
        }
    }

    /// Uploads what has changed, and keeps pictures for just the effects that will be drawn.
    pub fn prepare(
        &mut self,
        world: &World,
        screen: Canvas,
        context: &mut PrepareContext<'_>,
    ) -> Result<(), RenderError> {
        let mut outcome = Ok(());
        for painter in &mut self.effects {
            if let Some(inputs) = painter.inputs.as_mut().filter(|_| painter.is_enabled) {
                let updated = inputs.update(world, context);
                outcome = outcome.and(updated.map(drop).map_err(|reason| error_in(&painter.effect, reason)));
            }
            painter.fit_pictures(screen, context.gpu);
        }
        let sizes = std::iter::repeat_n(screen.size, self.drawn().count().min(3));
        refit(&mut self.pictures, sizes, screen.format, context.gpu);
        outcome
    }

    /// What the cameras are to draw on, if there is any effect to draw.
    pub fn scene(&self) -> Option<&wgpu::TextureView> {
        self.pictures.first().map(|picture| &picture.view)
    }

    /// Takes the scene through the effects to `output`. Returns the number of draw calls.
    pub fn draw(&self, encoder: &mut wgpu::CommandEncoder, screen: &CameraBinding, output: &wgpu::TextureView) -> u32 {
        let Some(scene) = self.scene() else { return 0 };
        let (mut input, mut calls, count) = (scene, 0, self.drawn().count());
        for (index, (painter, inputs)) in self.drawn().enumerate() {
            let result = if index + 1 == count { output } else { &self.pictures[1 + index % 2].view };
            let targets = painter.pictures.iter().map(|picture| &picture.view).chain([result]);
            for (shader, target) in painter.shaders.iter().zip(targets) {
                let reads = shader.reads.iter().map(|&pass| &painter.pictures[pass].view);
                let pictures = [input, scene].into_iter().chain(reads).map(wgpu::BindingResource::TextureView);
                let resources = [wgpu::BindingResource::Sampler(&self.sampler)].into_iter().chain(pictures);
                let mut pass = begin_pass(encoder, target, wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT));
                pass.set_pipeline(&shader.pipeline);
                pass.set_bind_group(0, &screen.group, &[]);
                pass.set_bind_group(1, &self.pipelines.gpu.group(&shader.layout, resources), &[]);
                pass.set_bind_group(2, inputs, &[]);
                pass.draw(0..4, 0..1);
                calls += 1;
            }
            input = result;
        }
        calls
    }

    fn drawn(&self) -> impl Iterator<Item = (&EffectPainter, &wgpu::BindGroup)> {
        self.effects.iter().filter_map(|painter| Some((painter, painter.inputs_if_drawn()?)))
    }
}

impl EffectPainter {
    fn new(effect: Arc<PostEffect>, inputs: Option<InputBinding>) -> Self {
        let watch = ShaderWatch::new(effect.source.clone());
        Self { effect, is_enabled: true, watch, inputs, shaders: Vec::new(), pictures: Vec::new() }
    }

    fn rebuild(&mut self, pipelines: &Pipelines) -> Result<(), String> {
        let Some(inputs) = &self.inputs else { return Ok(()) };
        let build = |wgsl: &str| {
            let floats = shaders::float_format(&pipelines.gpu).map(|format| pipelines.for_format(format));
            shaders::build(&self.effect, wgsl, inputs, [floats.as_ref().unwrap_or(pipelines), pipelines])
        };
        if let Some(shaders) = self.watch.rebuild(build)? {
            self.shaders = shaders;
        }
        Ok(())
    }

    fn inputs_if_drawn(&self) -> Option<&wgpu::BindGroup> {
        self.inputs.as_ref()?.group().filter(|_| self.is_enabled && !self.shaders.is_empty())
    }

    fn fit_pictures(&mut self, screen: Canvas, gpu: &Gpu) {
        if self.inputs_if_drawn().is_none() {
            return self.pictures.clear();
        }
        let scaled = |scale: f32| screen.size.map(|side| (side as f32 * scale).ceil() as u32);
        let sizes = self.effect.earlier.iter().map(|pass| scaled(pass.scale));
        refit(&mut self.pictures, sizes, shaders::float_format(gpu).unwrap_or(screen.format), gpu);
    }
}

/// Leaves a picture of each size, and keeps those that are right already.
fn refit(pictures: &mut Vec<Picture>, sizes: impl Iterator<Item = [u32; 2]>, format: wgpu::TextureFormat, gpu: &Gpu) {
    let mut old = take(pictures).into_iter();
    pictures.extend(sizes.map(|size| Picture::reuse(old.next(), gpu, size, format)));
}

fn error_in(effect: &PostEffect, reason: String) -> RenderError {
    RenderError::PostEffect { effect: effect.name.clone(), reason }
}
