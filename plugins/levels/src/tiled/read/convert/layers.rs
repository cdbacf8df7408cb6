//! Flattens the tree of layers into a list, in which each has taken on what its groups give it.

use std::sync::Arc;

use ::tiled::{DrawOrder, LayerTileData, LayerType, TileLayer};
use stoa::glam::{IVec2, Vec2, Vec4};

use super::Converter;
use crate::tiled::read::fault::Result;
use crate::tiled::{Chunks, Content, Flips, Layer, Look};

/// What a group hands down to its layers.
#[derive(Default)]
pub struct Group {
    names: Vec<Arc<str>>,
    look: Look,
    is_sorted: Option<bool>,
    is_solid: Option<bool>,
}

impl Converter<'_, '_> {
    pub fn layer(&mut self, source: ::tiled::Layer<'_>, parent: &Group) -> Result<()> {
        let (name, mode) = (Arc::<str>::from(source.name.as_str()), &source.blend_mode);
        if mode != "normal" {
            self.loading.warn(format!(
                "layer `{name}` has the blend mode `{mode}`, which is not supported: it is drawn as normal"
            ));
        }
        let properties = self.properties(&source.properties, format_args!("layer `{name}`"));
        let mut group = Group {
            names: parent.names.iter().chain([&name]).cloned().collect(),
            look: look_of(&source, parent.look),
            is_sorted: properties.flag("sorted").or(parent.is_sorted),
            is_solid: properties.flag("solid").or(parent.is_solid),
        };
        let content = match source.layer_type() {
            LayerType::Tiles(layer) => {
                let position = self.layer_positions.next().copied().unwrap_or_default();
                group.look.shift = self.prepared.grid.projection.transform_vector2(position);
                Content::Tiles(self.chunks(&layer))
            }
            LayerType::Objects(layer) => {
                let first = self.objects.len();
                for object in layer.object_data() {
                    let object = self.layer_object(object, &name, group.look.offset)?;
                    self.objects.push(object);
                }
                Content::Objects {
                    objects: first..self.objects.len(),
                    is_top_down: layer.draw_order == DrawOrder::TopDown,
                }
            }
            LayerType::Image(layer) => {
                let image = layer.image.as_ref().map(|image| &self.prepared.images[&image.source]);
                let image = image.map(|image| (image.handle.clone(), image.size.as_vec2()));
                Content::Image { image, repeat: [layer.repeat_x, layer.repeat_y] }
            }
            LayerType::Group(layer) => {
                layer.layers().try_for_each(|inner| self.layer(inner, &group))?;
                Content::Group
            }
        };
        if let Some((tileset, id)) = self.unknown_tile.take() {
            let example = format!("tile {id} of tileset `{}`", self.tilesets[tileset].name);
            self.loading
                .warn(format!("layer `{name}` uses tiles that do not exist, such as {example}: they are left out"));
        }
        let Group { names, look, is_sorted, is_solid } = group;
        self.layers.push(Layer { name, names, look, is_sorted, is_solid, properties, content });
        Ok(())
    }

    fn chunks(&mut self, layer: &TileLayer<'_>) -> Chunks {
        const _: () =
            assert!(::tiled::ChunkData::WIDTH == Chunks::SIDE as u32 && ::tiled::ChunkData::TILE_COUNT == Chunks::AREA);
        let mut chunks = Chunks::default();
        let mut cell = |tile: Option<&LayerTileData>| {
            let tile = tile?;
            self.cell(
                self.map_tilesets[tile.tileset_index()],
                tile.id(),
                Flips::new(tile.flip_h, tile.flip_v, tile.flip_d),
            )
        };
        match layer {
            TileLayer::Finite(layer) => {
                let [columns, rows] =
                    [layer.width(), layer.height()].map(|side| side.div_ceil(Chunks::SIDE as u32) as i32);
                for place in (0..rows).flat_map(|y| (0..columns).map(move |x| IVec2::new(x, y))) {
                    let first = place * Chunks::SIDE;
                    chunks.insert(place, |at| cell(layer.get_tile_data(first.x + at.x, first.y + at.y)));
                }
            }
            TileLayer::Infinite(layer) => {
                for (place, chunk) in layer.chunk_data() {
                    chunks.insert(place.into(), |at| cell(chunk.get_tile_data(at.x, at.y)));
                }
            }
        }
        chunks
    }
}

fn look_of(layer: &::tiled::LayerData, parent: Look) -> Look {
    let tint = layer.tint_color.map_or([255; 4], |tint| [tint.red, tint.green, tint.blue, tint.alpha]);
    Look {
        offset: parent.offset + Vec2::new(layer.offset_x, layer.offset_y),
        shift: Vec2::ZERO,
        parallax: parent.parallax * Vec2::new(layer.parallax_x, layer.parallax_y),
        tint: parent.tint * Vec4::from(tint.map(f32::from)) / 255.0 * Vec4::ONE.with_w(layer.opacity.clamp(0.0, 1.0)),
        is_hidden: parent.is_hidden || !layer.visible,
    }
}
