//! The minimap's picture, and the frame that it is shown in.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::Minimap;
use crate::gpu::{Counted, Gpu, Uploader};
use crate::render::target::Canvas;
use crate::render::view::{Camera, CameraBinding, PipelineDescriptor, Pipelines, Projection};
use crate::values::{Color, Rect};
use crate::world::World;

/// The shader's `Frame`. Each rectangle is two corners, in logical pixels.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct FrameUniform {
    place: [Vec2; 2],
    outline: Color,
    view_count: u32,
    padding: [u32; 2],
    views: [OutlinedView; 8],
}

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct OutlinedView {
    upright: [Vec2; 2],
    /// It undoes the camera's rotation.
    axis: Vec2,
    padding: Vec2,
}

/// The minimap on the GPU.
pub struct GpuMinimap {
    pub camera: CameraBinding,
    pipeline: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
    frame: Counted<wgpu::Buffer>,
    /// What `frame` holds.
    written: FrameUniform,
    picture: Option<MinimapTexture>,
}

pub struct MinimapTexture {
    pub view: wgpu::TextureView,
    pub background: Color,
    /// Whether it must be drawn again.
    pub stale: bool,
    group: wgpu::BindGroup,
    texture: Counted<wgpu::Texture>,
}

impl GpuMinimap {
    pub fn new(pipelines: &Pipelines) -> Self {
        let gpu = &pipelines.gpu;
        let layout = gpu.group_layout("minimap", &[Gpu::TEXTURE, Gpu::UNIFORM]);
        let (wgsl, blend) = (include_str!("minimap.wgsl"), wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let pipeline =
            pipelines.build(PipelineDescriptor { name: "minimap", wgsl, buffers: &[], group: Some(&layout), blend });
        Self {
            camera: CameraBinding::new(pipelines),
            pipeline: pipeline.expect("the built-in shader is correct"),
            layout,
            frame: gpu.buffer("minimap", size_of::<FrameUniform>() as u64, wgpu::BufferUsages::UNIFORM),
            written: FrameUniform::zeroed(),
            picture: None,
        }
    }

    pub fn picture(&mut self) -> Option<&mut MinimapTexture> {
        self.picture.as_mut()
    }

    /// `None` while it is hidden.
    pub fn view(&self) -> Option<&CameraBinding> {
        self.picture.as_ref().map(|_| &self.camera)
    }

    pub fn update(
        &mut self,
        world: &World,
        cameras: &[Camera],
        canvas: Canvas,
        gpu: &Gpu,
        uploader: &mut Uploader<'_>,
    ) {
        let minimap = world.get_resource::<Minimap>();
        let Some((minimap, place)) = minimap.and_then(|minimap| Some((minimap, minimap.place(canvas)?))) else {
            self.picture = None;
            return;
        };
        let shrink = (gpu.longest_side() as f32 / place.size().max_element()).min(1.0);
        let size = (place.size() * shrink).max(Vec2::ONE).as_uvec2();
        self.picture.take_if(|picture| [picture.texture.width(), picture.texture.height()] != size.to_array());
        let picture = self.picture.get_or_insert_with(|| {
            let texture = gpu.texture("minimap", size.into(), 1, canvas.format, wgpu::TextureUsages::RENDER_ATTACHMENT);
            let view = texture.create_view(&Default::default());
            let group =
                gpu.group(&self.layout, [wgpu::BindingResource::TextureView(&view), self.frame.as_entire_binding()]);
            MinimapTexture { view, background: minimap.background, stale: true, group, texture }
        });

        let pixels_per_unit = (size.as_vec2() / minimap.world.size()).min_element();
        let origin = minimap.world.center() - size.as_vec2() / pixels_per_unit / 2.0;
        // It shows the latest tick as it is, or it would change with every frame.
        picture.stale |= self.camera.write(Projection::upright(origin, size.into(), pixels_per_unit), None, uploader);
        picture.stale |= std::mem::replace(&mut picture.background, minimap.background) != minimap.background;

        let mut frame = FrameUniform {
            place: [place.min, place.max].map(|corner| corner / canvas.scale_factor),
            outline: minimap.outline.unwrap_or(Color::TRANSPARENT),
            ..FrameUniform::zeroed()
        };
        let outlined = cameras.iter().filter(|it| minimap.outline.is_some() && it.is_active && it.target.is_none());
        for (view, camera) in frame.views.iter_mut().zip(outlined) {
            let upright = Rect::from_min_size(camera.bounded_origin(), camera.extent());
            view.upright = [upright.min, upright.max].map(|corner| minimap.world_to_screen(corner));
            view.axis = Vec2::from_angle(-camera.usable_rotation());
            frame.view_count += 1;
        }
        if std::mem::replace(&mut self.written, frame) != frame {
            uploader.copy(&self.frame, 0, &[frame]);
        }
    }

    /// Lays the picture over the target. Returns the number of draw calls.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, screen: &CameraBinding) -> u32 {
        let Some(picture) = &self.picture else { return 0 };
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &screen.group, &[]);
        pass.set_bind_group(1, &picture.group, &[]);
        pass.draw(0..4, 0..1);
        1
    }
}
