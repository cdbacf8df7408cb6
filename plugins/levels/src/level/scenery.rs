//! Shows the layers of each level as cosmetic batches of sprites, near the cameras.
//!
//! It follows from the [`Level`] components alone, so a restore, a load and a reload need nothing more.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use stoa::glam::{IVec2, Vec2};
use stoa::{Camera, Cosmetic, Entity, Rect, Renderer, Resource, Sprite, SpriteBatch, Time, Transform, World};

use super::Level;
use super::depth::{Depth, depths};
use super::pieces::{Cutter, Span};
use crate::TiledMap;
use crate::tiled::Content;

/// A map of up to so many chunks is there as a whole, so that moving the camera makes nothing.
const SMALL_MAP: usize = 256;

/// The most tiles that a level shows at once.
const MAX_TILES: usize = 1 << 22;

/// A piece counts as at least so many tiles, since it is an entity.
const MIN_PIECE_COST: usize = 32;

/// In logical pixels. It allows for a camera that shakes.
const VIEW_MARGIN: f32 = 64.0;

#[derive(Resource, Default)]
#[resource(transient)]
pub struct Scenery(Vec<ShownLevel>);

struct ShownLevel {
    entity: Entity,
    level: Level,
    version: u64,
    map: Arc<TiledMap>,
    /// How far outside a view a cell may be and still show. `None` for a small map.
    overhang: Option<f32>,
    layers: Vec<ShownLayer>,
    /// What each animated tile shows, by its index.
    frames: HashMap<usize, u32>,
    /// That of all its pieces.
    cost: usize,
    has_warned: bool,
}

struct ShownLayer {
    index: usize,
    depth: Depth,
    objects: Vec<(usize, Sprite)>,
    parallax_shift: Vec2,
    /// One for each view.
    spans: Vec<Span>,
    pieces: HashMap<IVec2, ShownPiece>,
}

struct ShownPiece {
    entity: Entity,
    translation: Vec2,
    animated: Vec<(usize, usize)>,
    cost: usize,
}

pub fn show_levels(world: &mut World) {
    if world.get_resource::<Renderer>().is_none() {
        return;
    }
    let Some(camera) = world.get_resource::<Camera>() else { return };
    let seen_by = |camera: &Camera| camera.view().grown(VIEW_MARGIN / camera.zoom.max(1.0));
    let (center, mut views) = (camera.view().center(), vec![seen_by(camera)]);
    views.extend(world.query::<&Camera>().iter().filter(|camera| camera.is_active).map(seen_by));
    let now = world.resource::<Time>().scaled().elapsed();
    let levels: Vec<_> =
        world.query::<(Entity, &Level)>().iter().map(|(entity, level)| (entity, level.clone())).collect();

    world.resource_scope(|world, Scenery(shown): &mut Scenery| {
        let is_current = |shown: &ShownLevel| {
            let is_same = |(entity, level): &(Entity, Level)| *entity == shown.entity && *level == shown.level;
            shown.version == shown.level.map.version() && levels.iter().any(is_same)
        };
        for stale in shown.extract_if(.., |shown| !is_current(shown)) {
            world.despawn_batch(stale.layers.iter().flat_map(|layer| layer.pieces.values().map(|piece| piece.entity)));
        }
        for (entity, level) in levels {
            if !shown.iter().any(|shown| shown.entity == entity) {
                shown.extend(ShownLevel::new(entity, level));
            }
        }
        for level in shown {
            level.animate(world, now);
            level.follow(world, center, &views);
        }
    });
}

impl ShownLevel {
    /// `None` while the map is loading.
    fn new(entity: Entity, level: Level) -> Option<Self> {
        let (version, map) = (level.map.version(), level.map.get()?);
        let (mut layers, mut chunk_count) = (Vec::new(), 0);
        for (index, (layer, depth)) in map.layers.iter().zip(depths(&level, &map)).enumerate() {
            if layer.look.is_hidden {
                continue;
            }
            if let Content::Tiles(chunks) = &layer.content {
                chunk_count += chunks.len();
            }
            let objects = if layer.look.has_parallax() { depth.object_sprites(&map, layer) } else { Vec::new() };
            let objects =
                objects.into_iter().map(|(object, sprite)| (map.object_indices[&object.id], sprite)).collect();
            let (spans, pieces) = Default::default();
            layers.push(ShownLayer { index, depth, objects, parallax_shift: Vec2::ZERO, spans, pieces });
        }
        let overhang = (chunk_count > SMALL_MAP).then(|| map.overhang());
        let animated = map.tiles.iter().enumerate().filter(|(_, tile)| tile.animation().is_some());
        let frames = animated.map(|(index, _)| (index, u32::MAX)).collect();
        Some(Self { entity, level, version, map, overhang, layers, frames, cost: 0, has_warned: false })
    }

    fn animate(&mut self, world: &mut World, now: Duration) {
        let now = if self.level.is_as_exported { Duration::ZERO } else { now };
        let mut has_changed = false;
        for (&tile, frame) in &mut self.frames {
            let next = self.map.tiles[tile].animation().map_or(*frame, |clip| clip.frame_at(now));
            has_changed |= std::mem::replace(frame, next) != next;
        }
        if !has_changed {
            return;
        }
        for piece in self.layers.iter().flat_map(|layer| layer.pieces.values()) {
            let is_behind = |batch: &SpriteBatch| {
                piece.animated.iter().any(|(sprite, tile)| batch.sprites()[*sprite].1.frame != self.frames[tile])
            };
            if world.get::<SpriteBatch>(piece.entity).is_some_and(is_behind)
                && let Some(mut batch) = world.get_mut::<SpriteBatch>(piece.entity)
            {
                set_frames(batch.sprites_mut(), &piece.animated, &self.frames);
            }
        }
    }

    /// Moves the layers that have parallax, and brings the pieces that the views have come near.
    fn follow(&mut self, world: &mut World, center: Vec2, views: &[Rect]) {
        let map = &*self.map;

        for shown in &mut self.layers {
            let layer = &map.layers[shown.index];
            if !self.level.is_as_exported {
                shown.shift(world, (Vec2::ONE - layer.look.parallax) * (center - map.parallax_origin));
            }
            let cutter = Cutter { map, layer, depth: shown.depth, objects: &shown.objects };
            let origin = layer.look.origin() + shown.parallax_shift;
            let spans = views.iter().map(|view| match (&layer.content, self.overhang) {
                (Content::Tiles(_), None) => Span::ALL,
                (_, overhang) => {
                    cutter.span(Rect { min: view.min - origin, max: view.max - origin }.grown(overhang.unwrap_or(0.0)))
                }
            });
            if spans.clone().eq(shown.spans.iter().copied()) {
                continue;
            }
            shown.spans = spans.collect();

            // Pieces stay a little longer than they are needed, or a camera at an edge would make them again and again.
            let far =
                shown.pieces.extract_if(|&place, _| !shown.spans.iter().any(|span| span.grown(1).contains(place)));
            world.despawn_batch(far.map(|(_, piece)| {
                self.cost -= piece.cost;
                piece.entity
            }));

            for place in shown.spans.iter().flat_map(|&span| cutter.places(span)) {
                if shown.pieces.contains_key(&place) {
                    continue;
                }
                if self.cost >= MAX_TILES {
                    if !std::mem::replace(&mut self.has_warned, true) {
                        let path = self.level.map.path().display();
                        stoa::warn(format_args!(
                            "more of {path} is in view than the limit of {MAX_TILES} tiles: zoom in to see it"
                        ));
                    }
                    break;
                }
                let mut piece = cutter.piece(place);
                set_frames(&mut piece.sprites, &piece.animated, &self.frames);
                let (translation, cost) = (piece.transform.translation, piece.sprites.len().max(MIN_PIECE_COST));
                let transform = Transform { translation: translation + shown.parallax_shift, ..piece.transform };
                let entity = world.spawn((Cosmetic, transform, SpriteBatch::from_iter(piece.sprites)));
                shown.pieces.insert(place, ShownPiece { entity, translation, animated: piece.animated, cost });
                self.cost += cost;
            }
        }
    }
}

impl ShownLayer {
    fn shift(&mut self, world: &mut World, shift: Vec2) {
        if std::mem::replace(&mut self.parallax_shift, shift) == shift {
            return;
        }
        for piece in self.pieces.values() {
            if let Some(mut transform) = world.get_mut::<Transform>(piece.entity) {
                transform.translation = piece.translation + shift;
            }
        }
    }
}

fn set_frames(sprites: &mut [(Vec2, Sprite)], animated: &[(usize, usize)], frames: &HashMap<usize, u32>) {
    for (sprite, tile) in animated {
        sprites[*sprite].1.frame = frames[tile];
    }
}
