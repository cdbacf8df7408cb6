//! A [`Layer`] whose WGSL is an asset. Each text that builds gets a new painter.

use super::layer::Layer;
use crate::render::layers::inputs::{ShaderSource, ShaderWatch};
use crate::render::layers::kind::{LayerKind, Painter, PrepareContext};
use crate::render::view::{Pipelines, View};
use crate::world::World;

pub struct ReloadingPainter {
    layer: Layer,
    watch: ShaderWatch,
    pipelines: Pipelines,
    current: Option<Box<dyn Painter>>,
}

impl ReloadingPainter {
    pub fn new(layer: Layer, source: ShaderSource, pipelines: &Pipelines) -> Self {
        Self { layer, watch: ShaderWatch::new(source), pipelines: pipelines.clone(), current: None }
    }
}

impl Painter for ReloadingPainter {
    fn before_tick(&mut self, world: &mut World) {
        self.current.iter_mut().for_each(|painter| painter.before_tick(world));
    }

    fn prepare(&mut self, world: &mut World, context: &mut PrepareContext<'_>) -> Result<bool, String> {
        let build = |wgsl: &str| self.layer.clone().with_wgsl(wgsl.to_owned()).build(world, &self.pipelines);
        if let Some(painter) = self.watch.rebuild(build)? {
            self.current = Some(painter);
        }
        self.current.as_mut().map_or(Ok(false), |painter| painter.prepare(world, context))
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: View) -> u32 {
        self.current.as_ref().map_or(0, |painter| painter.draw(pass, view))
    }
}
