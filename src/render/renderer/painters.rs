//! The painters of the layers, and when in a frame each has its turn.

use super::compositor::Compositor;
use crate::render::layers::Painter;
use crate::render::view::{CameraBinding, View, Views};

/// The part of a frame that a layer is drawn in, apart from the minimap.
#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    /// By each camera.
    World,
    /// On the screen, but by each camera along with the world, since it lies under some of that.
    Backdrop,
    /// On the screen, over the cameras, the post effects and the minimap.
    Hud,
    Window,
}

#[derive(Default)]
pub struct Painters {
    /// One for each layer so far, or `None` for one that failed to build.
    pub all: Vec<Option<(Views, Box<dyn Painter>)>>,
    /// The screen's layers before this one are a backdrop.
    hud_start: usize,
}

impl Painters {
    pub fn find_hud(&mut self, compositor: &Compositor) {
        let in_world = self.all.iter().map(|layer| layer.as_ref().is_some_and(|(views, _)| views.has_world()));
        self.hud_start = compositor.hud_start(in_world);
    }

    /// Runs the compute shaders of the layers that are drawn so, and returns their number.
    pub fn splat(&mut self, encoder: &mut wgpu::CommandEncoder, compositor: &Compositor) -> u32 {
        let mut splatted = 0;
        for (index, layer) in self.all.iter_mut().enumerate() {
            if let Some((views, painter)) = layer
                && let Some(view) = step_of(*views, index < self.hud_start).and_then(|step| compositor.first_view(step))
            {
                splatted += u32::from(painter.splat(&view.buffer, view.projection.pixels, encoder));
            }
        }
        splatted
    }

    /// Draws each layer for whose step there is a view. Returns the number of draw calls.
    pub fn draw<'a>(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        compositor: &Compositor,
        view_for: impl Fn(Step) -> Option<&'a CameraBinding>,
    ) -> u32 {
        let mut calls = 0;
        for (index, layer) in self.all.iter().enumerate() {
            if let Some((views, painter)) = layer
                && let Some(step) = step_of(*views, index < self.hud_start)
                && let Some(view) = view_for(step)
            {
                let is_splatted = compositor.first_view(step).is_some_and(|first| std::ptr::eq(first, view));
                pass.set_bind_group(0, &view.group, &[]);
                calls += painter.draw(pass, View { bounds: view.projection.visible(), is_splatted });
            }
        }
        calls
    }

    /// Returns the number of draw calls.
    pub fn draw_minimap(&self, pass: &mut wgpu::RenderPass<'_>, camera: &CameraBinding) -> u32 {
        pass.set_bind_group(0, &camera.group, &[]);
        let view = View { bounds: camera.projection.visible(), is_splatted: false };
        let shown = self.all.iter().flatten().filter(|(views, _)| views.has_minimap());
        shown.map(|(_, painter)| painter.draw(pass, view)).sum()
    }
}

fn step_of(views: Views, is_before_hud: bool) -> Option<Step> {
    match views {
        Views::World | Views::WorldAndMinimap => Some(Step::World),
        Views::Screen if is_before_hud => Some(Step::Backdrop),
        Views::Screen => Some(Step::Hud),
        Views::Window => Some(Step::Window),
        Views::Minimap => None,
    }
}
