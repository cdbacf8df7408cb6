//! The uniforms and textures that a user's shader takes, and where in the world they are found.

use std::ops::Range;
use std::sync::Arc;

use super::texture::Texture;
use super::uniform::{Uniform, UniformFormat};
use crate::world::{Resource, World};

/// The textures that are left for what the shader is a part of: a layer's atlas, or a post effect's pictures.
const RESERVED_TEXTURES: u32 = 2;

/// Writes a uniform's value, or gives `None` if its resource is missing.
type ReadUniform = Arc<dyn Fn(&World, &mut [u8]) -> Option<()> + Send + Sync>;
type FindTexture = Arc<dyn Fn(&World) -> Option<Texture> + Send + Sync>;

/// Where a shader's uniforms and textures come from. A later one replaces an earlier one of its name.
#[derive(Clone, Default)]
pub struct ShaderInputs {
    pub(super) uniforms: Vec<(String, UniformFormat, ReadUniform)>,
    pub(super) textures: Vec<(String, FindTexture)>,
}

impl ShaderInputs {
    pub fn uniform<R: Resource, V: Uniform>(&mut self, name: &str, read: impl Fn(&R) -> V + Send + Sync + 'static) {
        self.uniforms.retain(|(known, ..)| known != name);
        let read: ReadUniform = Arc::new(move |world, bytes| world.get_resource().map(|from| read(from).write(bytes)));
        self.uniforms.push((name.to_owned(), V::FORMAT, read));
    }

    pub fn texture(&mut self, name: &str, texture: Texture) {
        self.texture_from(name, Arc::new(move |_| Some(texture.clone())));
    }

    pub fn texture_in<R: Resource>(&mut self, name: &str, find: fn(&R) -> &Texture) {
        self.texture_from(name, Arc::new(move |world| world.get_resource().map(find).cloned()));
    }

    pub fn is_empty(&self) -> bool {
        self.uniforms.is_empty() && self.textures.is_empty()
    }

    fn texture_from(&mut self, name: &str, find: FindTexture) {
        self.textures.retain(|(known, _)| known != name);
        self.textures.push((name.to_owned(), find));
    }

    /// Where each uniform lies in the buffer.
    pub(super) fn layout(&self) -> impl Iterator<Item = Range<usize>> {
        self.uniforms.iter().scan(0_usize, |end, (_, format, _)| {
            let start = end.next_multiple_of(format.alignment());
            *end = start + format.size;
            Some(start..*end)
        })
    }

    pub(super) fn check(&self, buffer_size: usize, limits: &wgpu::Limits) -> Result<(), String> {
        let mut names = self.uniforms.iter().map(|(name, ..)| name).chain(self.textures.iter().map(|(name, _)| name));
        if let Some(name) = names.find(|name| !is_free_identifier(name)) {
            return Err(format!(
                "`{name}` cannot name a uniform or a texture: use letters, digits and `_`, begin with a letter, \
                 and avoid `atlas` and the prefix `stoa_`"
            ));
        }
        let most = limits.max_uniform_buffer_binding_size;
        if buffer_size as u64 > most {
            return Err(format!("its uniforms need {buffer_size} bytes, and this device takes at most {most}"));
        }
        let slots = limits.max_sampled_textures_per_shader_stage.min(limits.max_samplers_per_shader_stage);
        let (count, most) = (self.textures.len(), slots.saturating_sub(RESERVED_TEXTURES));
        if count > most as usize {
            return Err(format!("it has {count} textures, and this device takes at most {most}"));
        }
        Ok(())
    }
}

fn is_free_identifier(name: &str) -> bool {
    name.starts_with(char::is_alphabetic)
        && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
        && !name.starts_with("stoa_")
        && name != "atlas"
}
