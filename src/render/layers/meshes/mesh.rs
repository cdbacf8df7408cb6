use std::fmt;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{BVec2, Vec2};

use crate::render::layers::inputs::Texture;
use crate::values::{Color, Rect};

/// A corner of a [`Mesh`]'s triangles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In the layer's units: those of the world, or logical pixels.
    pub position: Vec2,
    /// The point of the texture, from (0, 0) at its top left to (1, 1).
    pub uv: Vec2,
    /// It multiplies the texture.
    pub color: Color,
}

/// Textured, coloured triangles, which a [`Meshes`](crate::Meshes) layer draws.
///
/// The triangles never change, and clones share them, on the GPU too. So a clone is cheap, and so is setting any field.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{Mesh, Vertex};
/// let corner = |x, y, color| Vertex { position: Vec2::new(x, y), uv: Vec2::ZERO, color };
/// let corners = [corner(0.0, 0.0, Color::WHITE), corner(80.0, 0.0, Color::BLACK), corner(0.0, 60.0, Color::BLACK)];
/// let mut sail = Mesh::new(corners, [0, 1, 2])?;
/// sail.offset = Vec2::new(200.0, 100.0);
/// # Ok::<(), stoa::MeshError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mesh {
    pub(super) geometry: Arc<Geometry>,
    /// Without one it has the colours of its vertices.
    pub texture: Option<Texture>,
    /// Multiplies all its colours, so the alpha is its opacity.
    pub tint: Color,
    /// Is added to each position.
    pub offset: Vec2,
    /// How fast it passes as the camera moves: 1 is with the world, less is further away, and 0 stays with the view.
    ///
    /// It is drawn `(1 - parallax) * center` from its place, where `center` is the middle of each camera's view.
    pub parallax: Vec2,
    /// Only the pixels whose centres lie in this are drawn. It is in the layer's units, and neither the offset nor
    /// parallax moves it.
    pub clip: Option<Rect>,
}

/// Why vertices and indices do not make a [`Mesh`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what the fields are")]
pub enum MeshError {
    /// The last triangle lacks a corner or two.
    #[error("a mesh has three indices for each triangle, so it cannot have {count}")]
    #[non_exhaustive]
    IndexCount { count: usize },

    /// An index names no vertex.
    #[error("`indices[{position}]` is {index}, but the mesh has {vertex_count} vertices")]
    #[non_exhaustive]
    IndexOutOfRange { position: usize, index: u32, vertex_count: usize },
}

#[derive(PartialEq)]
pub struct Geometry {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub bounds: Rect,
    /// The distance at which the texture repeats without end, or 0 along an axis where it does not.
    pub period: Vec2,
}

impl Mesh {
    /// Each three indices name the corners of a triangle, in either winding. Later triangles are on top.
    ///
    /// # Errors
    /// If an index names no vertex, or their number is no multiple of three.
    pub fn new(vertices: impl Into<Vec<Vertex>>, indices: impl Into<Vec<u32>>) -> Result<Self, MeshError> {
        let (vertices, indices) = (vertices.into(), indices.into());
        if !indices.len().is_multiple_of(3) {
            return Err(MeshError::IndexCount { count: indices.len() });
        }
        if let Some(position) = indices.iter().position(|&index| index as usize >= vertices.len()) {
            return Err(MeshError::IndexOutOfRange {
                position,
                index: indices[position],
                vertex_count: vertices.len(),
            });
        }
        Ok(Self::of(vertices, indices, Vec2::ZERO))
    }

    /// A white rectangle, which shows the whole of a texture.
    pub fn rectangle(rect: Rect) -> Self {
        Self::repeating(rect, [false; 2])
    }

    /// A backdrop: the texture fills `rect`, and repeats without end along x, along y, or along both.
    pub fn repeating(rect: Rect, axes: [bool; 2]) -> Self {
        // Along those axes the corners all lie at the start, and the shader moves them out to the edges of the view.
        let period = Vec2::select(axes.into(), rect.size(), Vec2::ZERO);
        let max = Vec2::select(axes.into(), rect.min, rect.max);
        let corner =
            |uv: Vec2| Vertex { position: Vec2::select(uv.cmpeq(Vec2::ZERO), rect.min, max), uv, color: Color::WHITE };
        Self::of([Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(corner).into(), vec![0, 1, 2, 2, 1, 3], period)
    }

    /// Sets the [`texture`](Self::texture).
    #[must_use]
    pub fn with_texture(self, texture: impl Into<Texture>) -> Self {
        Self { texture: Some(texture.into()), ..self }
    }

    /// The corners of its triangles.
    pub fn vertices(&self) -> &[Vertex] {
        &self.geometry.vertices
    }

    /// Three for each triangle.
    pub fn indices(&self) -> &[u32] {
        &self.geometry.indices
    }

    fn of(vertices: Vec<Vertex>, indices: Vec<u32>, period: Vec2) -> Self {
        let nothing = Rect { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };
        let bounds = vertices.iter().fold(nothing, |Rect { min, max }, vertex| Rect {
            min: min.min(vertex.position),
            max: max.max(vertex.position),
        });
        let geometry = Arc::new(Geometry { vertices, indices, bounds, period });
        Self { geometry, texture: None, tint: Color::WHITE, offset: Vec2::ZERO, parallax: Vec2::ONE, clip: None }
    }
}

impl Geometry {
    pub fn repeats(&self) -> BVec2 {
        self.period.cmpne(Vec2::ZERO)
    }
}

impl fmt::Debug for Geometry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} triangles in {:?}", self.indices.len() / 3, self.bounds)
    }
}
