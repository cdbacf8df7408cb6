//! A [`GizmoLayer`](super::GizmoLayer) on the GPU.

use super::queue::GizmoQueue;
use super::tessellation::{GizmoVertex, Tessellator, Triangles};
use crate::gpu::per_vertex;
use crate::render::layers::kind::{Painter, PrepareContext};
use crate::render::layers::meshes::TriangleBuffers;
use crate::render::view::{PipelineDescriptor, PipelineOptions, Pipelines, View};
use crate::warning::report;
use crate::world::World;

/// Past this many in a frame, further shapes are left out.
const MAX_VERTICES: usize = 1 << 22;

pub struct GizmoPainter {
    is_on_screen: bool,
    pipeline: wgpu::RenderPipeline,
    tessellator: Tessellator,
    triangles: Triangles,
    /// What `buffers` hold.
    uploaded: Triangles,
    buffers: TriangleBuffers,
    has_overflowed: bool,
}

impl GizmoPainter {
    pub fn new(is_on_screen: bool, pipelines: &Pipelines) -> Result<Self, String> {
        let attributes = wgpu::vertex_attr_array![
            0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Float32, 4 => Unorm8x4
        ];
        let descriptor = PipelineDescriptor {
            name: "gizmos",
            wgsl: include_str!("gizmos.wgsl"),
            buffers: &[Some(per_vertex::<GizmoVertex>(&attributes))],
            group: None,
            blend: wgpu::BlendState::ALPHA_BLENDING,
        };
        let options = PipelineOptions { is_triangle_list: true, ..Default::default() };
        Ok(Self {
            is_on_screen,
            pipeline: pipelines.build_with(descriptor, options)?,
            tessellator: Tessellator::default(),
            triangles: Triangles::default(),
            uploaded: Triangles::default(),
            buffers: TriangleBuffers::default(),
            has_overflowed: false,
        })
    }

    fn tessellate(&mut self, queue: &mut GizmoQueue, pixels_per_unit: f32) {
        for drawing in queue.show() {
            for shape in drawing.shapes.iter().filter(|shape| shape.is_on_screen == self.is_on_screen) {
                if self.triangles.vertices.len() >= MAX_VERTICES {
                    if !std::mem::replace(&mut self.has_overflowed, true) {
                        report!(Warn, "the gizmos of a frame have over {MAX_VERTICES} vertices, so some are left out");
                    }
                    return;
                }
                self.tessellator.add(shape, &drawing.points, pixels_per_unit, &mut self.triangles);
            }
        }
    }
}

impl Painter for GizmoPainter {
    fn prepare(&mut self, world: &mut World, context: &mut PrepareContext<'_>) -> Result<bool, String> {
        self.triangles.clear();
        if let Some(queue) = world.get_resource_mut() {
            // In steps, so that a smooth zoom seldom changes the triangles.
            self.tessellate(queue, (context.scale_factor * context.zoom).log2().ceil().exp2());
        }
        if self.triangles == self.uploaded {
            return Ok(false);
        }
        std::mem::swap(&mut self.triangles, &mut self.uploaded);
        self.buffers.write(&self.uploaded.vertices, &self.uploaded.indices, context).map(|()| true)
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, _: View) -> u32 {
        pass.set_pipeline(&self.pipeline);
        self.buffers.draw(pass, 0)
    }
}
