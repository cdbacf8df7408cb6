//! Cuts a layer into pieces that are each one entity: a chunk of tiles, a copy of an image, or a tile object.

use stoa::glam::{BVec2, IVec2, Vec2};
use stoa::{Anchor, Rect, Sprite, Transform};

use super::depth::Depth;
use crate::TiledMap;
use crate::tiled::{Chunks, Content, Layer};

/// The pieces from `min` to `max`, both included.
#[derive(Clone, Copy, PartialEq)]
pub struct Span {
    min: IVec2,
    max: IVec2,
}

impl Span {
    pub const ALL: Self = Self { min: IVec2::MIN, max: IVec2::MAX };

    pub fn contains(self, place: IVec2) -> bool {
        place.cmpge(self.min).all() && place.cmple(self.max).all()
    }

    pub fn grown(self, margin: i32) -> Self {
        Self { min: self.min.saturating_sub(IVec2::splat(margin)), max: self.max.saturating_add(IVec2::splat(margin)) }
    }

    fn covering(area: Rect, piece_size: Vec2) -> Self {
        Self { min: (area.min / piece_size).floor().as_ivec2(), max: (area.max / piece_size).floor().as_ivec2() }
    }
}

#[derive(Default)]
pub struct Piece {
    /// Before the layer is moved.
    pub transform: Transform,
    pub sprites: Vec<(Vec2, Sprite)>,
    /// The index of each sprite that is animated, and that of its tile.
    pub animated: Vec<(usize, usize)>,
}

/// A layer, and all that its pieces are made from.
pub struct Cutter<'a> {
    pub map: &'a TiledMap,
    pub layer: &'a Layer,
    pub depth: Depth,
    /// The tile objects that have no entity to show them: the index of each, and its sprite.
    pub objects: &'a [(usize, Sprite)],
}

impl Cutter<'_> {
    /// The pieces that may show in a part of the layer.
    pub fn span(&self, area: Rect) -> Span {
        match self.layer.content {
            Content::Tiles(_) => Span::covering(self.map.grid.cells_of(area), Vec2::splat(Chunks::SIDE as f32)),
            Content::Image { image: Some((_, size)), repeat } => {
                let Span { min, max } = Span::covering(area, size);
                let along = |place| IVec2::select(BVec2::from(repeat), place, IVec2::ZERO);
                Span { min: along(min), max: along(max) }
            }
            _ => Span::ALL,
        }
    }

    /// The places of the pieces that there are in a span.
    pub fn places(&self, Span { min, max }: Span) -> Box<dyn Iterator<Item = IVec2> + '_> {
        match &self.layer.content {
            Content::Tiles(chunks) => Box::new(chunks.places_within(min, max)),
            Content::Image { image: Some(_), .. } => {
                Box::new((min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y))))
            }
            _ => Box::new((0..self.objects.len() as i32).map(|index| IVec2::new(index, 0))),
        }
    }

    pub fn piece(&self, place: IVec2) -> Piece {
        let Self { map, layer, depth, objects } = *self;
        let mut piece = Piece { transform: Transform::from_translation(layer.look.origin()), ..Piece::default() };
        let mut add = |at, sprite, tile: Option<usize>| {
            let animated = tile.filter(|&tile| map.tiles[tile].animation().is_some());
            piece.animated.extend(animated.map(|tile| (piece.sprites.len(), tile)));
            piece.sprites.push((at, sprite));
        };
        let color = layer.look.color(1.0);
        match &layer.content {
            Content::Tiles(chunks) => {
                for (at, cell) in chunks.cells(place) {
                    add(map.grid.foot(at.as_vec2()), depth.cell_sprite(map, at, cell).color(color), Some(cell.tile()));
                }
            }
            Content::Image { image: Some((image, size)), .. } => {
                let sprite = Sprite::new(image.clone()).nearest().color(color).pivot(Anchor::BOTTOM_LEFT);
                add((place + IVec2::Y).as_vec2() * size + depth.nudge(), depth.image_sprite(sprite), None);
            }
            _ => {
                let (index, sprite) = &objects[place.x as usize];
                let object = &map.objects()[*index];
                add(Vec2::ZERO, sprite.clone(), object.cell.map(|cell| cell.tile()));
                piece.transform = object.transform;
            }
        }
        piece
    }
}
