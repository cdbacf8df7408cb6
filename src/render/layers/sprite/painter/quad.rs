//! A sprite as the shader takes it.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec2Swizzles};

use super::poses::Pose;
use crate::render::layers::blend::Blend;
use crate::render::layers::sprite::Sprite;
use crate::values::{Color, Rect};

// The bits of `Quad::flags`, as `sprite.wgsl` has them. The lowest two are a `Fill`.
const FILL: u8 = 3;
const NEAREST: u8 = 4;
const TRANSPOSED: u8 = 8;
const ADDITIVE: u8 = 16;

/// What a quad is filled with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fill {
    Page,
    OwnTexture,
    Circle,
    Rectangle,
}

/// Where a picture is on the GPU.
#[derive(Clone, Copy)]
pub struct Texels {
    pub fill: Fill,
    /// The number of the page, or of its own texture.
    pub texture: u16,
    /// Its x, y, width and height there.
    pub rect: [u16; 4],
}

/// A frame's measures in pixels, upright.
#[derive(Clone, Copy)]
pub struct FrameBox {
    pub full_size: Vec2,
    /// The part of the full box that was not trimmed off.
    pub offset: Vec2,
    pub size: Vec2,
    /// As a fraction of the full box.
    pub pivot: Vec2,
}

/// A frame that is ready to draw.
#[derive(Clone, Copy)]
pub struct PackedFrame {
    pub measures: FrameBox,
    pub texels: Texels,
    pub is_nearest: bool,
}

impl PackedFrame {
    pub const fn shape(fill: Fill) -> Self {
        let measures = FrameBox { full_size: Vec2::ONE, offset: Vec2::ZERO, size: Vec2::ONE, pivot: Vec2::splat(0.5) };
        Self { measures, texels: Texels { fill, texture: 0, rect: [0; 4] }, is_nearest: false }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Quad {
    position: Vec2,
    /// From the position, before the rotation. They are not added here, which far from the origin would round them.
    corner: Vec2,
    /// It is negative along an axis that is flipped.
    size: Vec2,
    rotation: f32,
    color: Color,
    texels: [u16; 4],
    texture: u16,
    flags: u8,
    flash: u8,
}

impl Quad {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 6] = wgpu::vertex_attr_array![
        0 => Float32x4, 1 => Float32x2, 2 => Float32, 3 => Unorm8x4, 4 => Uint16x4, 5 => Uint32
    ];

    #[inline(always)]
    pub fn new(sprite: &Sprite, frame: &PackedFrame, pose: Pose) -> Self {
        let FrameBox { full_size, offset, size, pivot } = frame.measures;
        let [full_size, offset, size, pivot] = match sprite.flip_diagonal {
            true => [full_size.yx(), offset.yx(), size.yx(), pivot.yx()],
            false => [full_size, offset, size, pivot],
        };
        let sign = |is_flipped| if is_flipped { -1.0 } else { 1.0 };
        let flip = Vec2::new(sign(sprite.flip_x), sign(sprite.flip_y));
        // The options are opened before any arithmetic. Or it would be done on the stray bytes of a `None` too, which are
        // often subnormal, and then cost some CPUs more than all the rest.
        let (flipped_about, pivot) = sprite.pivot.map_or((pivot, pivot), |own| (Vec2::splat(0.5), own.0));
        let corner = (offset - flipped_about * full_size) * flip + (flipped_about - pivot) * full_size;
        let scale = pose.scale * sprite.custom_size.unwrap_or(full_size) / full_size;

        let flag = |is_set, flag| if is_set { flag } else { 0 };
        Self {
            position: pose.translation,
            corner: corner * scale,
            size: size * flip * scale,
            rotation: pose.rotation,
            color: sprite.color,
            texels: frame.texels.rect,
            texture: frame.texels.texture,
            flags: frame.texels.fill as u8
                | flag(sprite.nearest || frame.is_nearest, NEAREST)
                | flag(sprite.flip_diagonal, TRANSPOSED)
                | flag(sprite.blend == Blend::Additive, ADDITIVE),
            flash: (sprite.flash * 255.0 + 0.5) as u8,
        }
    }

    /// A box that it is inside. For one that is turned, it would be at any angle.
    #[inline]
    pub fn bounds(&self) -> Rect {
        let (near, far) = (self.corner, self.corner + self.size);
        if self.rotation == 0.0 {
            Rect { min: self.position + near.min(far), max: self.position + near.max(far) }
        } else {
            let reach = near.abs().max(far.abs()).length();
            Rect { min: self.position - reach, max: self.position + reach }
        }
    }

    pub fn own_texture(&self) -> Option<u16> {
        (self.flags & FILL == Fill::OwnTexture as u8).then_some(self.texture)
    }
}
