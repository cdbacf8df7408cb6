//! A [`Meshes`] layer on the GPU.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::buffers::FittedBuffer;
use super::cache::GeometryCache;
use super::mesh::{Mesh, Vertex};
use super::srgb_picture::SrgbPicture;
use super::{FindMeshes, Meshes};
use crate::gpu::{per_instance, per_vertex};
use crate::render::layers::blend::Blend;
use crate::render::layers::inputs::{PixelEncoding, Texture, TextureGroups};
use crate::render::layers::kind::{Painter, PrepareContext};
use crate::render::view::{PipelineDescriptor, PipelineOptions, Pipelines, View};
use crate::values::{Color, Rect};
use crate::world::World;

/// Stands in for infinity, which a shader may not be given.
const EVERYWHERE: Rect = Rect { min: Vec2::splat(-1e18), max: Vec2::splat(1e18) };

pub struct MeshPainter {
    find: FindMeshes,
    pipeline: wgpu::RenderPipeline,
    geometry: GeometryCache,
    textures: TextureGroups,
    /// One for each mesh, as `instance_buffer` has them.
    instances: Vec<MeshInstance>,
    instance_buffer: FittedBuffer,
    draws: Vec<MeshDraw>,
    srgb_picture: Option<SrgbPicture>,
}

/// The shader's `Instance`.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct MeshInstance {
    offset: Vec2,
    parallax: Vec2,
    period: Vec2,
    clip: [Vec2; 2],
    tint: Color,
    is_image: u32,
}

#[derive(PartialEq)]
struct MeshDraw {
    /// In the list.
    position: usize,
    texture: wgpu::BindGroup,
    /// Before parallax.
    bounds: Rect,
    parallax: Vec2,
}

impl MeshPainter {
    pub fn new(layer: &Meshes, pipelines: &Pipelines) -> Result<Self, String> {
        let textures = TextureGroups::new(layer.encoding, &pipelines.gpu);
        let srgb_picture = (layer.encoding == PixelEncoding::PremultipliedSrgb).then(|| {
            let meshes = build_pipeline(layer, true, &textures, &pipelines.for_format(SrgbPicture::FORMAT))?;
            SrgbPicture::new(meshes, pipelines)
        });
        Ok(Self {
            find: layer.find.clone(),
            pipeline: build_pipeline(layer, false, &textures, pipelines)?,
            geometry: GeometryCache::default(),
            textures,
            instances: Vec::new(),
            instance_buffer: FittedBuffer::default(),
            draws: Vec::new(),
            srgb_picture: srgb_picture.transpose()?,
        })
    }

    /// Uploads the runs of instances that differ.
    fn update_instances(&mut self, meshes: &[Mesh], context: &mut PrepareContext<'_>) -> Result<(), String> {
        let instances = Vec::from_iter(meshes.iter().map(MeshInstance::new));
        if self.instance_buffer.fit(size_of_val(&instances[..]), wgpu::BufferUsages::VERTEX, context.gpu)? {
            self.instances.clear();
        }
        let differing =
            Vec::from_iter((0..instances.len()).filter(|&at| self.instances.get(at) != Some(&instances[at])));
        if let Some(buffer) = self.instance_buffer.get() {
            for run in differing.chunk_by(|at, next| at + 1 == *next) {
                context.uploader.copy(buffer, run[0], &instances[run[0]..][..run.len()]);
            }
        }
        self.instances = instances;
        Ok(())
    }

    /// Lists the meshes that have something to show.
    fn list_draws(&mut self, meshes: &[Mesh], context: &mut PrepareContext<'_>) -> Result<(), String> {
        for (position, mesh) in meshes.iter().enumerate() {
            let repeats = mesh.geometry.repeats();
            let texture = mesh.texture.clone().map(|texture| texture.repeated_along(repeats.into()));
            let Some(texture) = self.textures.get(texture.as_ref(), context)? else { continue };
            if mesh.tint.alpha > 0 && !mesh.indices().is_empty() {
                self.draws.push(MeshDraw::new(position, mesh, texture));
            }
        }
        Ok(())
    }

    /// The pipeline has been set.
    fn draw_meshes(&self, pass: &mut wgpu::RenderPass<'_>, is_in_view: impl Fn(&MeshDraw) -> bool) -> u32 {
        let Some(instances) = self.instance_buffer.get() else { return 0 };
        pass.set_vertex_buffer(1, instances.slice(..));
        let draw = |draw: &MeshDraw| {
            pass.set_bind_group(1, &draw.texture, &[]);
            self.geometry.buffers(draw.position).draw(pass, draw.position as u32)
        };
        self.draws.iter().filter(|draw| is_in_view(draw)).map(draw).sum()
    }
}

impl Painter for MeshPainter {
    fn prepare(&mut self, world: &mut World, context: &mut PrepareContext<'_>) -> Result<bool, String> {
        let meshes = (self.find)(world);
        let (old_draws, bytes_before) = (std::mem::take(&mut self.draws), context.uploader.bytes);
        let new_geometry = self.geometry.update(meshes, context)?;
        self.update_instances(meshes, context)?;
        let listed = self.list_draws(meshes, context);
        self.textures.end_frame(0);
        listed.map(|()| new_geometry || self.draws != old_draws || context.uploader.bytes > bytes_before)
    }

    fn splat(&mut self, camera: &wgpu::Buffer, pixels: [u32; 2], encoder: &mut wgpu::CommandEncoder) -> bool {
        match &mut self.srgb_picture {
            Some(picture) if self.draws.is_empty() => picture.free(),
            Some(picture) => {
                let mut pass = picture.begin_pass(camera, pixels, encoder);
                self.draw_meshes(&mut pass, |_| true);
            }
            None => {}
        }
        false
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: View) -> u32 {
        match &self.srgb_picture {
            Some(picture) if view.is_splatted => self.draws.len() as u32 + picture.draw(pass),
            _ => {
                pass.set_pipeline(&self.pipeline);
                self.draw_meshes(pass, |draw| draw.reaches_into(view.bounds))
            }
        }
    }
}

impl MeshInstance {
    fn new(&Mesh { ref geometry, ref texture, tint, offset, parallax, clip }: &Mesh) -> Self {
        let Rect { min, max } = clip.unwrap_or(EVERYWHERE);
        let clip = [EVERYWHERE.clamp(min), EVERYWHERE.clamp(max)];
        let is_image = texture.as_ref().is_some_and(Texture::is_image).into();
        Self { offset, parallax, period: geometry.period, clip, tint, is_image }
    }
}

impl MeshDraw {
    fn new(position: usize, mesh: &Mesh, texture: wgpu::BindGroup) -> Self {
        let (Rect { min, max }, repeats) = (mesh.geometry.bounds, mesh.geometry.repeats());
        let min = Vec2::select(repeats, EVERYWHERE.min, min + mesh.offset);
        let max = Vec2::select(repeats, EVERYWHERE.max, max + mesh.offset);
        Self { position, texture, bounds: Rect { min, max }, parallax: mesh.parallax }
    }

    fn reaches_into(&self, view: Rect) -> bool {
        let shift = (1.0 - self.parallax) * view.center();
        (self.bounds.min + shift).cmple(view.max).all() && (self.bounds.max + shift).cmpge(view.min).all()
    }
}

fn build_pipeline(
    layer: &Meshes,
    on_srgb_picture: bool,
    textures: &TextureGroups,
    pipelines: &Pipelines,
) -> Result<wgpu::RenderPipeline, String> {
    let vertex_attributes = wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4];
    let instance_attributes = wgpu::vertex_attr_array![
        3 => Float32x2, 4 => Float32x2, 5 => Float32x2, 6 => Float32x4, 7 => Unorm8x4, 8 => Uint32
    ];
    let constants = [
        ("IN_SRGB", layer.encoding == PixelEncoding::PremultipliedSrgb),
        ("ON_SRGB_PICTURE", on_srgb_picture),
        ("IS_ADDITIVE", layer.blend == Blend::Additive),
    ];
    let constants = constants.map(|(name, value)| format!("const {name} = {value};\n")).concat();
    let descriptor = PipelineDescriptor {
        name: "meshes",
        wgsl: &[include_str!("mesh.wgsl"), include_str!("srgb.wgsl"), &constants].concat(),
        buffers: &[
            Some(per_vertex::<Vertex>(&vertex_attributes)),
            Some(per_instance::<MeshInstance>(&instance_attributes)),
        ],
        group: Some(&textures.layout),
        blend: wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING,
    };
    pipelines.build_with(descriptor, PipelineOptions { is_triangle_list: true, ..Default::default() })
}
