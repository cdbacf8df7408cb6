//! Gives the game's images numbers that egui can refer to.

use std::collections::HashMap;

use egui::{Color32, TextureId};
use stoa::{Handle, SpriteFrame, SpriteSheet, Texture};

use crate::paint::color;

/// For how many frames a sprite is kept after it was last shown, so that an animation is cut out only once.
const KEPT_FRAMES: u32 = 600;

/// egui would draw a much smaller one as a line, with no texture.
const BLANK_SIZE: [u32; 2] = [16; 2];

#[derive(Default)]
pub struct Images {
    /// This frame's textures, by the number in their `TextureId::User`. `None` is a blank.
    shown: Vec<Option<Texture>>,
    sprites: HashMap<(Handle<SpriteSheet>, u32), CutOut>,
}

/// A frame of a sheet on a texture of its own, where its neighbours cannot bleed in.
#[derive(Default)]
struct CutOut {
    /// Of the sheet and of the frame's image.
    versions: [u64; 2],
    texture: Option<Texture>,
    idle_frames: u32,
}

impl Images {
    pub fn show(&mut self, texture: Option<Texture>) -> egui::Image<'static> {
        let [width, height] = texture.as_ref().and_then(Texture::size).unwrap_or(BLANK_SIZE);
        let number = self.shown.iter().position(|other| *other == texture).unwrap_or(self.shown.len());
        if number == self.shown.len() {
            self.shown.push(texture);
        }
        egui::Image::from_texture((TextureId::User(number as u64), egui::vec2(width as f32, height as f32)))
    }

    pub fn show_frame(&mut self, handle: &Handle<SpriteSheet>, number: u32) -> egui::Image<'static> {
        let version = handle.version();
        let Some(sheet) = handle.get() else { return self.show(None) };
        let frame = sheet.frames().get(number as usize);
        let versions = [version, frame.map_or(0, |frame| frame.image().version())];
        let cut = self.sprites.entry((handle.clone(), number)).or_default();
        if std::mem::replace(&mut cut.versions, versions) != versions {
            if frame.is_none() {
                stoa::warn(format_args!(
                    "the UI cannot show frame {number} of {handle:?}, which has {}",
                    sheet.frames().len()
                ));
            }
            cut.texture = frame.and_then(|frame| cut_out(frame, sheet.is_nearest()));
        }
        cut.idle_frames = 0;
        let texture = cut.texture.clone();
        self.show(texture)
    }

    /// Ends the frame, and returns its textures.
    pub fn finish(&mut self) -> Vec<Option<Texture>> {
        self.sprites.retain(|_, cut| {
            cut.idle_frames += 1;
            cut.idle_frames < KEPT_FRAMES
        });
        std::mem::take(&mut self.shown)
    }
}

fn cut_out(frame: &SpriteFrame, is_nearest: bool) -> Option<Texture> {
    let image = frame.to_image()?;
    let premultiplied = (image.pixels().iter())
        .map(|pixel| color(Color32::from_rgba_unmultiplied(pixel.red, pixel.green, pixel.blue, pixel.alpha)));
    let texture = Texture::from_pixels(image.size(), Vec::from_iter(premultiplied)).ok()?;
    Some(if is_nearest { texture.nearest() } else { texture })
}
