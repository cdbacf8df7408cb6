//! The `Sprite` component, its sheets and its animation.

mod animation;
mod depth;
mod frames;
mod looks;
mod packing;
mod uploads;

use stoa::prelude::*;
use stoa::{RenderError, Sprite, SpritePlugin, SpriteSheet};

use crate::scene::{BLUE, GREEN, RED, SIZE, WHITE, app_on};

fn sprite_app() -> App {
    sprite_app_on(RenderPlugin::offscreen(SIZE))
}

fn sprite_app_on(plugin: Result<RenderPlugin, RenderError>) -> App {
    let mut app = app_on(plugin);
    app.add_plugin(SpritePlugin);
    app
}

fn assets(app: &App) -> &Assets {
    app.world().resource()
}

fn image([width, height]: [u32; 2], paint: impl Fn(u32, u32) -> Color) -> Image {
    Image::new([width, height], Vec::from_iter((0..width * height).map(|index| paint(index % width, index / width))))
}

fn plain(app: &App, size: [u32; 2], color: Color) -> Handle<Image> {
    assets(app).add(format!("{size:?} {color:?}"), image(size, |_, _| color))
}

/// The colours of the quarters of [`quartered`], row by row.
const QUARTERS: [Color; 4] = [RED, GREEN, BLUE, WHITE];

fn quartered(app: &App, [width, height]: [u32; 2]) -> Handle<Image> {
    let paint = |x, y| QUARTERS[(2 * x / width + 2 * (2 * y / height)) as usize];
    assets(app).add(format!("quartered {width}x{height}"), image([width, height], paint))
}

/// A frame for each quarter, which is 10 pixels square.
fn four_frames(app: &App) -> SpriteSheet {
    SpriteSheet::grid(quartered(app, [20, 20]), [2, 2])
}

fn put(app: &mut App, sprite: Sprite, x: f32, y: f32) -> Entity {
    app.world_mut().spawn((sprite, Transform::from_xy(x, y)))
}

fn edit(app: &mut App, entity: Entity) -> Mut<'_, Sprite> {
    app.world_mut().get_mut(entity).unwrap()
}

fn move_to(app: &mut App, entity: Entity, x: f32, y: f32) {
    app.world_mut().get_mut::<Transform>(entity).unwrap().translation = Vec2::new(x, y);
}

impl crate::scene::Picture {
    /// Checks the corners of a box, row by row, and that it is black just outside them.
    #[track_caller]
    fn expect_box(&self, [left, top]: [u32; 2], [width, height]: [u32; 2], corners: [Color; 4]) -> &Self {
        let (across, down) =
            ([(left, left - 1), (left + width - 1, left + width)], [(top, top - 1), (top + height - 1, top + height)]);
        for (index, color) in corners.into_iter().enumerate() {
            let ((x, beside), (y, beyond)) = (across[index % 2], down[index / 2]);
            self.expect(x, y, color).expect(beside, y, Color::BLACK).expect(x, beyond, Color::BLACK);
        }
        self
    }
}
