//! All that the player sees and hears. It runs once a frame, and changes the simulation only by pressing actions.

mod effects;
mod files;
mod hud;
mod menus;
mod profile;
mod style;

use stoa::prelude::*;
use stoa::{Blend, Bloom, Follow, ParticleLayer, Sprite, SpriteLayer, SpriteSheet, Vignette, VirtualResolution};
use stoa_audio::{Audio, Music, Playback, Sound};
use stoa_ui::{Gui, UiPlugin, egui};

pub use self::files::Disk;
pub use self::profile::Profile;
use crate::ASSETS;
use crate::rules::*;

const FONT: &str = "horde.ttf";

#[derive(Resource)]
#[resource(transient)]
struct Art {
    icons: Handle<SpriteSheet>,
    lightning: Handle<SpriteSheet>,
    glow: Handle<Image>,
    font: Handle<Font>,
    music: Handle<Music>,
    /// Keeps the effects in memory, so that each can be asked for by its path.
    _sounds: Vec<Handle<Sound>>,
}

/// The light round the witch.
#[derive(Component)]
struct Halo;

/// It needs an `AudioPlugin` and `PlayerFiles`.
pub fn plugin(app: &mut App) {
    let assets = app.world().resource::<Assets>();
    let art = Art {
        icons: assets.load_as("sprites/icons.json"),
        lightning: assets.load_as("sprites/lightning.json"),
        glow: assets.load("sprites/glow.png"),
        font: assets.load_font(FONT),
        music: assets.load_as("music.ogg"),
        _sounds: ASSETS.find("sounds/*").into_iter().flatten().map(|file| assets.load_as(file.path())).collect(),
    };
    let font = ASSETS.get_file(FONT).expect("the font is embedded").contents();
    app.insert_resource(art).insert_resource(VirtualResolution::letterbox([640, 360]));
    app.add_layer(SpriteLayer::new().interpolate(32.0)).add_layer(ParticleLayer::new()).add_layer(Texts::new());
    app.add_plugin(Bloom::default().intensity(0.75).threshold(0.65).radius(14.0))
        .add_plugin(Vignette::default().intensity(0.6));
    app.add_plugin(UiPlugin::default().font(font).scale_to_fit([640.0, 360.0]).style(style::apply));
    app.add_systems(Startup, light_up).add_systems(Update, (aim_camera, hud::show.run_if(in_state(Scene::Graveyard))));
    app.add_systems(Update, |audio: Audio, art: Res<Art>| audio.keep_playing(&art.music));
    app.add_plugin(effects::plugin).add_plugin(menus::plugin).add_plugin(files::plugin);
}

fn light_up(braziers: Query<&Transform, With<Brazier>>, art: Res<Art>, mut commands: Commands) {
    let glow = |color| Sprite::new(art.glow.clone()).color(color).blend(Blend::Additive).z(0.5);
    for transform in &braziers {
        commands.spawn((Cosmetic, glow(Color::rgba(255, 130, 40, 44)), *transform));
    }
    let halo = glow(Color::rgba(170, 200, 255, 14)).custom_size([260.0, 200.0]).z(-0.5);
    commands.spawn((Cosmetic, Halo, halo, Transform::default()));
}

/// Follows the witch, or else drifts round the plaza.
fn aim_camera(
    run: Res<Run>,
    scene: Res<State<Scene>>,
    time: Res<Time>,
    mut halo: Single<&mut Transform, With<Halo>>,
    mut camera: ResMut<Camera>,
) {
    let drift = FIELD.center() + Vec2::from_angle(time.elapsed().as_secs_f32() * 0.1) * 30.0;
    halo.translation = if scene.get() == Scene::Title { drift } else { run.witch.at - Vec2::Y * 8.0 };
    if camera.view().center().distance(halo.translation) > 200.0 {
        camera.center_on(halo.translation);
    }
    camera.follow(halo.translation, Follow::new(8.0), time.real().delta().as_secs_f32());
}
