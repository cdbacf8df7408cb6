use stoa::{Animation, Sprite, SpriteSheet};
use stoa_levels::{AsepritePlugin, Slices};

use crate::{app_with, load};

pub fn aseprite(data: &[u8]) -> bool {
    let mut file = data.to_vec();
    // A huge canvas is valid, and only slow. These are the high bytes of its width and height.
    if let Some(size) = file.get_mut(8..12) {
        (size[1], size[3]) = (0, 0);
    }
    play_every_clip("sheet.aseprite", &file)
}

pub fn aseprite_json(data: &[u8]) -> bool {
    play_every_clip("sheet.json", data)
}

fn play_every_clip(path: &str, file: &[u8]) -> bool {
    let mut app = app_with(AsepritePlugin, &[(path, file)]);
    let slices = load::<Slices>(&app, path);
    let Some((handle, sheet)) = load::<SpriteSheet>(&app, path) else { return false };
    for (name, _) in sheet.clips() {
        app.world_mut().spawn((Sprite::new(handle.clone()), Animation::new(name.to_owned())));
    }
    (0..8).for_each(|_| app.tick());
    assert!(app.world_mut().query::<&Sprite>().iter().all(|sprite| (sprite.frame as usize) < sheet.frames().len()));
    slices.is_some()
}
