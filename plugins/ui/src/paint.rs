//! Turns what egui has painted into meshes and textures.

use std::collections::HashMap;

use egui::epaint::{ImageDelta, Primitive};
use egui::{ClippedPrimitive, Color32, ImageData, TextureFilter, TextureId, TextureWrapMode, TexturesDelta};
use stoa::prelude::*;
use stoa::{Mesh, Rect, Texture, TextureError, Vertex, Wrap};

/// What the layer draws. The renderer uploads only the meshes that differ from the last frame's.
#[derive(Resource, Default)]
#[resource(transient)]
pub struct Painting {
    meshes: Vec<Mesh>,
    /// Those that egui manages, such as its glyphs.
    textures: HashMap<TextureId, Texture>,
}

impl Painting {
    pub fn meshes(&self) -> &[Mesh] {
        &self.meshes
    }

    /// `images` are the game's, and `zoom` is the logical pixels to a point.
    pub fn paint(
        &mut self,
        primitives: Vec<ClippedPrimitive>,
        mut changes: TexturesDelta,
        images: &[Option<Texture>],
        zoom: f32,
    ) {
        for (id, deltas) in changes.set.drain() {
            if let Err(error) = deltas.iter().try_for_each(|delta| self.update_texture(id, delta)) {
                stoa::warn(format_args!("the UI cannot show a texture: {error}"));
            }
        }
        self.meshes = primitives.into_iter().filter_map(|primitive| self.mesh(primitive, images, zoom)).collect();
        changes.free.drain().for_each(|id| _ = self.textures.remove(&id));
    }

    fn update_texture(&mut self, id: TextureId, delta: &ImageDelta) -> Result<(), TextureError> {
        let ImageData::Color(image) = &delta.image;
        let size = image.resolution().map(|side| side as u32);
        let pixels = Vec::from_iter(image.pixels().iter().copied().map(color));
        if let Some(at) = delta.pos {
            let at = at.map(|coordinate| coordinate as u32);
            return self.textures.get(&id).map_or(Ok(()), |texture| texture.patch(at, size, &pixels));
        }
        let texture = Texture::from_pixels(size, pixels)?.wrap(match delta.options.wrap_mode {
            TextureWrapMode::ClampToEdge => Wrap::Clamp,
            TextureWrapMode::Repeat => Wrap::Repeat,
            TextureWrapMode::MirroredRepeat => Wrap::Mirror,
        });
        let is_nearest = delta.options.magnification == TextureFilter::Nearest;
        self.textures.insert(id, if is_nearest { texture.nearest() } else { texture });
        Ok(())
    }

    fn mesh(&self, primitive: ClippedPrimitive, images: &[Option<Texture>], zoom: f32) -> Option<Mesh> {
        // A callback is for a painter that lends its graphics API.
        let Primitive::Mesh(painted) = primitive.primitive else { return None };
        let texture = match painted.texture_id {
            TextureId::Managed(_) => self.textures.get(&painted.texture_id)?,
            TextureId::User(number) => images.get(number as usize)?.as_ref()?,
        };
        let vertices = painted.vertices.iter().map(|vertex| Vertex {
            position: point(vertex.pos) * zoom,
            uv: point(vertex.uv),
            color: color(vertex.color),
        });
        let mesh = Mesh::new(Vec::from_iter(vertices), painted.indices);
        let mut mesh = mesh.inspect_err(|error| stoa::warn(format_args!("the UI cannot show a mesh: {error}"))).ok()?;
        mesh.clip = Some(rect(primitive.clip_rect * zoom));
        Some(mesh.with_texture(texture.clone()))
    }
}

/// The same bytes, so it stays premultiplied.
pub fn color(color: Color32) -> Color {
    let [red, green, blue, alpha] = color.to_array();
    Color { red, green, blue, alpha }
}

pub fn point(point: egui::Pos2) -> Vec2 {
    Vec2::new(point.x, point.y)
}

pub fn rect(rect: egui::Rect) -> Rect {
    Rect { min: point(rect.min), max: point(rect.max) }
}
