//! The tree of layers, and the order in which a frame's cels are drawn.

use std::collections::BTreeMap;

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerType};

use super::{Cel, DocumentFrame};
use crate::aseprite::Fault;

const MAX_LAYERS: u64 = 4096;
const MAX_DEPTH: u64 = 32;

// The flags of the header.
const LAYERS_HAVE_OPACITY: u32 = 1;
const GROUPS_ARE_COMPOSED: u32 = 2;

// The flags of a layer. The crate's constant for a reference has other bits too.
const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;

/// From the bottom up, each group before its members.
pub(super) struct Layers<'a> {
    layers: Vec<Layer<'a>>,
    header_flags: u32,
    /// The groups that the next layer could be in, outermost first.
    open_groups: Vec<usize>,
    /// The most groups that are composed one inside another.
    pub composed_depth: u64,
}

pub(super) struct Layer<'a> {
    pub name: &'a str,
    pub opacity: u8,
    pub blend_mode: BlendMode,
    pub tileset: Option<u32>,
    is_exported: bool,
    is_background: bool,
    is_group: bool,
    /// The group that it is drawn into, if groups are composed by themselves.
    target: Option<usize>,
    /// Its place among the layers with the same target, which is what a z-index adds to.
    order: i32,
}

/// Something to draw.
pub(super) enum Step<'a> {
    Cel(&'a Layer<'a>, &'a Cel<'a>),
    /// Steps to draw on a clear canvas, which is then blended as one.
    Group(&'a Layer<'a>, Vec<Step<'a>>),
}

impl<'a> Layers<'a> {
    pub fn new(header_flags: u32) -> Self {
        Self { layers: Vec::new(), header_flags, open_groups: Vec::new(), composed_depth: 0 }
    }

    pub fn get(&self, index: usize) -> Option<&Layer<'a>> {
        self.layers.get(index)
    }

    pub fn push(&mut self, chunk: LayerChunk<'a>) -> Result<(), Fault> {
        let (name, flags, depth) = (chunk.name, chunk.flags.bits(), usize::from(chunk.child_level));
        if depth > self.open_groups.len() {
            return Err(Fault::corrupt(format_args!("layer `{name}` is in a group that does not exist")));
        }
        Fault::check_limit("layers", self.layers.len() as u64 + 1, MAX_LAYERS)?;
        Fault::check_limit("groups one inside another", depth as u64, MAX_DEPTH)?;
        self.open_groups.truncate(depth);
        let parent = self.open_groups.last().copied();
        let is_exported =
            flags & (VISIBLE | REFERENCE) == VISIBLE && parent.is_none_or(|parent| self.layers[parent].is_exported);
        let (is_group, is_background) = (chunk.layer_type == LayerType::Group, flags & BACKGROUND != 0);
        let are_groups_composed = self.header_flags & GROUPS_ARE_COMPOSED != 0;
        let is_blended = !is_background && (are_groups_composed || !is_group);
        let blend_mode = if is_blended { chunk.blend_mode } else { BlendMode::Normal };
        let opacity = if is_blended && self.header_flags & LAYERS_HAVE_OPACITY != 0 { chunk.opacity } else { u8::MAX };
        if is_exported {
            if let LayerType::Unknown(kind) = chunk.layer_type {
                return Err(Fault::unsupported(format_args!("layer `{name}` is of type {kind}")));
            }
            if let BlendMode::Unknown(_) = blend_mode {
                return Err(Fault::unsupported(format_args!("layer `{name}` has an unknown blend mode")));
            }
        }
        let target = parent.filter(|_| are_groups_composed);
        if target.is_some() {
            self.composed_depth = self.composed_depth.max(depth as u64);
        }
        let order = self.layers.iter().rfind(|layer| layer.target == target).map_or(0, |below| below.order + 1);
        if is_group {
            self.open_groups.push(self.layers.len());
        }
        let tileset = chunk.tileset_index;
        self.layers.push(Layer {
            name,
            opacity,
            blend_mode,
            tileset,
            is_exported,
            is_background,
            is_group,
            target,
            order,
        });
        Ok(())
    }

    pub fn has_background(&self) -> bool {
        self.layers.iter().any(|layer| layer.is_background && layer.is_exported)
    }

    /// The name of the first layer that is drawn other than opaque and in the normal mode.
    pub fn first_blended(&self, frames: &[DocumentFrame]) -> Option<&'a str> {
        let is_plain = |layer: &Layer| layer.opacity == u8::MAX && layer.blend_mode == BlendMode::Normal;
        let faded = frames.iter().flat_map(|frame| &frame.cels).filter(|cel| cel.opacity < u8::MAX);
        let mut blended =
            self.layers.iter().filter(|layer| !is_plain(layer)).chain(faded.map(|cel| &self.layers[cel.layer]));
        blended.find(|layer| layer.is_exported).map(|layer| layer.name)
    }

    /// What to draw for a frame, from the bottom up.
    pub fn plan<'s>(&'s self, frame: &'s DocumentFrame) -> Vec<Step<'s>> {
        let mut by_target: BTreeMap<Option<usize>, Vec<Step>> = BTreeMap::new();
        for cel in &frame.cels {
            let layer = &self.layers[cel.layer];
            if layer.is_exported && !layer.is_group {
                by_target.entry(layer.target).or_default().push(Step::Cel(layer, cel));
            }
        }
        // A group comes before its members, so the last one has no more to receive.
        while let Some((target, mut steps)) = by_target.pop_last() {
            steps.sort_by_key(|step| {
                let (layer, z_index) = match *step {
                    Step::Cel(layer, cel) => (layer, i32::from(cel.z_index)),
                    Step::Group(layer, _) => (layer, 0),
                };
                (!layer.is_background, layer.order + z_index, z_index)
            });
            let Some(group) = target.map(|group| &self.layers[group]) else { return steps };
            by_target.entry(group.target).or_default().push(Step::Group(group, steps));
        }
        Vec::new()
    }
}
