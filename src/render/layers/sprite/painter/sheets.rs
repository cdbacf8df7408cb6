//! The images and sheets that a layer's sprites show, on the GPU.
//!
//! They are held weakly, and are forgotten when they are freed or changed. So is everything when the pages are to grow
//! or shrink. Whatever is still in use is then asked for again.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::UVec2;

use super::bindings::Bindings;
use super::cutting::{Cutting, Piece};
use super::pages::{Pages, Space};
use super::quad::{Fill, PackedFrame, Texels};
use crate::assets::{Handle, Image, WeakHandle};
use crate::gpu::Gpu;
use crate::render::layers::kind::PrepareContext;
use crate::render::layers::sprite::{Sprite, SpriteFrame, SpriteSheet, SpriteSource};
use crate::render::layers::texture::{ImageTexture, Textures};
use crate::storage::HashMap;
use crate::warning::report;

/// The id of an image's or a sheet's handle. A weak handle keeps it from being used again.
pub type SourceId = usize;

/// A source that has yet to be given to [`Sheets::pack`].
pub struct Unpacked(pub SourceId);

pub struct Sheets {
    packed: HashMap<SourceId, PackedSheet>,
    pages: Pages,
    /// For the pieces that are too large for a page, and those of images that a camera draws on.
    own_textures: Vec<Option<OwnTexture>>,
    bindings: Bindings,
    /// For the calls that need only the pages.
    group: wgpu::BindGroup,
}

struct OwnTexture {
    texture: Arc<ImageTexture>,
    group: wgpu::BindGroup,
    is_drawn_on: bool,
}

struct PackedSheet {
    frames: Vec<Option<PackedFrame>>,
    spaces: Vec<Space>,
    own_textures: Vec<u16>,
    path: PathBuf,
    /// It is set from the start for a sheet that has not loaded.
    has_reported_frame: AtomicBool,
    /// What it was made from, each with its version. An image is also with whether a camera draws on it.
    sheet: Option<(WeakHandle<SpriteSheet>, u64)>,
    images: Vec<(WeakHandle<Image>, (u64, bool))>,
}

/// A sheet on its way to the GPU.
struct Arrival {
    id: SourceId,
    packed: PackedSheet,
    cutting: Cutting,
    is_nearest: bool,
    /// For each piece, its space if it has one.
    spaces: Vec<Option<Space>>,
}

impl Sheets {
    pub fn new(gpu: &Gpu) -> Self {
        let (pages, bindings) = (Pages::empty(gpu), Bindings::new(gpu));
        let group = bindings.group(&pages, None, gpu);
        Self { packed: HashMap::default(), pages, own_textures: Vec::new(), bindings, group }
    }

    pub fn layout(&self) -> &wgpu::BindGroupLayout {
        &self.bindings.layout
    }

    pub fn group(&self, own_texture: Option<u16>) -> &wgpu::BindGroup {
        own_texture.and_then(|index| self.own_texture(index)).map_or(&self.group, |own| &own.group)
    }

    pub fn has_textures_of_their_own(&self) -> bool {
        self.own_textures.iter().any(Option::is_some)
    }

    pub fn is_drawn_on(&self, own_texture: u16) -> bool {
        self.own_texture(own_texture).is_some_and(|own| own.is_drawn_on)
    }

    fn own_texture(&self, index: u16) -> Option<&OwnTexture> {
        self.own_textures.get(usize::from(index))?.as_ref()
    }

    /// What a sprite shows, if anything.
    #[inline]
    pub fn frame_of(&self, sprite: &Sprite) -> Result<Option<&PackedFrame>, Unpacked> {
        let (id, number) = match &sprite.source {
            SpriteSource::Image(image) => (image.id(), 0),
            SpriteSource::Sheet(sheet) => (sheet.id(), sprite.frame),
            SpriteSource::Circle => return Ok(Some(const { &PackedFrame::shape(Fill::Circle) })),
            SpriteSource::Rectangle => return Ok(Some(const { &PackedFrame::shape(Fill::Rectangle) })),
        };
        let sheet = self.packed.get(&id).ok_or(Unpacked(id))?;
        let frame = sheet.frames.get(number as usize);
        if frame.is_none() {
            sheet.report_frame(number);
        }
        Ok(frame.and_then(Option::as_ref))
    }

    /// Forgets the sheets that have been freed or changed, and returns whether there were any.
    pub fn forget_stale(&mut self, context: &PrepareContext<'_>) -> bool {
        let count = self.packed.len();
        for (_, sheet) in self.packed.extract_if(|_, sheet| !sheet.is_current(context.textures)) {
            sheet.spaces.into_iter().for_each(|space| self.pages.free(space));
            sheet.own_textures.into_iter().for_each(|index| self.own_textures[usize::from(index)] = None);
        }
        let has_forgotten = self.packed.len() < count;
        if has_forgotten && self.pages.is_mostly_empty() {
            self.start_again(Pages::empty(context.gpu), context.gpu);
        }
        has_forgotten
    }

    /// Puts these on the GPU, or else makes more room and forgets everything.
    pub fn pack(&mut self, sources: HashMap<SourceId, SpriteSource>, context: &mut PrepareContext<'_>) {
        let mut arrivals = Vec::from_iter(sources.into_iter().map(|(id, source)| Arrival::new(id, source, context)));
        let pieces = arrivals.iter_mut().flat_map(|arrival| arrival.cutting.pieces.iter().zip(&mut arrival.spaces));
        let mut small = Vec::from_iter(pieces.filter(|(piece, _)| goes_on_a_page(piece, context)));
        small.sort_by_key(|(piece, _)| Reverse(piece.size.y));

        let mut failure = None;
        for (index, (piece, space)) in small.iter_mut().enumerate() {
            **space = self.pages.allocate(piece.size);
            if space.is_none() {
                failure = Some(index);
                break;
            }
        }
        if let Some(first) = failure {
            if let Some(pages) = self.pages.larger(small[first..].iter().map(|(piece, _)| piece.size), context.gpu) {
                return self.start_again(pages, context.gpu);
            }
            let (count, path) = (small.len() - first, small[first].0.handle.path().display());
            report!(Error, "{count} frames of sprites, such as one of {path}, are not drawn: all pages are full");
        }
        arrivals.into_iter().for_each(|arrival| self.upload(arrival, context));
    }

    fn start_again(&mut self, pages: Pages, gpu: &Gpu) {
        self.packed.clear();
        self.own_textures.clear();
        self.group = self.bindings.group(&pages, None, gpu);
        self.pages = pages;
    }

    fn upload(&mut self, arrival: Arrival, context: &mut PrepareContext<'_>) {
        let Arrival { id, mut packed, cutting, is_nearest, spaces } = arrival;
        let levels = if is_nearest { 1 } else { Pages::LEVELS };
        let upload = |(piece, space): (&Piece, &Option<Space>)| match *space {
            Some(space) => Some(self.pages.write(space, piece, levels, &mut context.uploader)),
            None if goes_on_a_page(piece, context) => None,
            None => self.add_own_texture(piece, &mut packed.own_textures, context),
        };
        let texels = Vec::from_iter(cutting.pieces.iter().zip(&spaces).map(upload));
        let frame = |(piece, measures): (usize, _)| Some(PackedFrame { measures, texels: texels[piece]?, is_nearest });
        packed.frames = cutting.frames.into_iter().map(|cut| cut.and_then(frame)).collect();
        packed.spaces = spaces.into_iter().flatten().collect();
        self.packed.insert(id, packed);
    }

    /// `owned` are the sheet's textures so far, to which this adds.
    fn add_own_texture(
        &mut self,
        piece: &Piece,
        owned: &mut Vec<u16>,
        context: &mut PrepareContext<'_>,
    ) -> Option<Texels> {
        let drawn_on = context.textures.drawn_on(&piece.handle).cloned();
        let (is_drawn_on, path) = (drawn_on.is_some(), piece.handle.path().display());
        if is_drawn_on && piece.is_rotated {
            report!(Error, "a rotated frame of {path} is not drawn, because a camera draws on that image");
            return None;
        }
        let (texture, min) = match drawn_on {
            Some(texture) => (texture, piece.min),
            None => {
                (Arc::new(ImageTexture::new(piece.pixels(piece.size), context.gpu, &mut context.uploader)), UVec2::ZERO)
            }
        };
        let (min, size) = (min >> texture.halvings, (piece.size >> texture.halvings).max(UVec2::ONE));

        let is_it = |&index: &u16| self.own_texture(index).is_some_and(|own| Arc::ptr_eq(&own.texture, &texture));
        let index = match owned.iter().copied().find(is_it) {
            Some(index) => index,
            None => {
                let vacant = self.own_textures.iter().position(Option::is_none).unwrap_or(self.own_textures.len());
                let too_many = |_: &_| report!(Error, "{path} is not drawn: too many sprites are too large for a page");
                let index = u16::try_from(vacant).inspect_err(too_many).ok()?;
                let group = self.bindings.group(&self.pages, Some(&texture.pixels), context.gpu);
                self.own_textures.resize_with(self.own_textures.len().max(vacant + 1), || None);
                self.own_textures[vacant] = Some(OwnTexture { texture, group, is_drawn_on });
                owned.push(index);
                index
            }
        };
        Some(Texels {
            fill: Fill::OwnTexture,
            texture: index,
            rect: [min.x, min.y, size.x, size.y].map(|it| it as u16),
        })
    }
}

fn goes_on_a_page(piece: &Piece, context: &PrepareContext<'_>) -> bool {
    Pages::takes(piece.size, context.gpu) && context.textures.drawn_on(&piece.handle).is_none()
}

impl Arrival {
    fn new(id: SourceId, source: SpriteSource, context: &PrepareContext<'_>) -> Self {
        let (path, watched, sheet) = match &source {
            SpriteSource::Sheet(sheet) => (sheet.path(), Some((sheet.downgrade(), sheet.version())), sheet.get()),
            SpriteSource::Image(image) => {
                (image.path(), None, Some(Arc::new(SpriteSheet::new([SpriteFrame::new(image.clone())]))))
            }
            SpriteSource::Circle | SpriteSource::Rectangle => unreachable!("a shape needs no packing"),
        };
        let images = sheet.iter().flat_map(|sheet| sheet.frames()).map(|frame| (frame.image().id(), frame.image()));
        let watch = |image: &Handle<Image>| (image.downgrade(), state_of(image, context.textures));
        let packed = PackedSheet {
            frames: Vec::new(),
            spaces: Vec::new(),
            own_textures: Vec::new(),
            path: path.to_owned(),
            has_reported_frame: sheet.is_none().into(),
            sheet: watched,
            images: HashMap::from_iter(images).into_values().map(watch).collect(),
        };
        let cutting = sheet.as_ref().map(|sheet| Cutting::of(sheet, path)).unwrap_or_default();
        let is_nearest = sheet.is_some_and(|sheet| sheet.is_nearest);
        Self { id, packed, spaces: vec![None; cutting.pieces.len()], cutting, is_nearest }
    }
}

impl PackedSheet {
    fn is_current(&self, textures: &Textures) -> bool {
        self.sheet.iter().all(|(sheet, version)| sheet.upgrade().is_some_and(|sheet| sheet.version() == *version))
            && self
                .images
                .iter()
                .all(|(image, state)| image.upgrade().is_some_and(|it| state_of(&it, textures) == *state))
    }

    #[cold]
    fn report_frame(&self, number: u32) {
        if !self.has_reported_frame.swap(true, Ordering::Relaxed) {
            let (path, count) = (self.path.display(), self.frames.len());
            report!(Error, "the sprite sheet {path} has no frame {number}: it has {count}, numbered from 0");
        }
    }
}

fn state_of(image: &Handle<Image>, textures: &Textures) -> (u64, bool) {
    (image.version(), textures.drawn_on(image).is_some())
}
