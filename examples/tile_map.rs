//! Four teams of wanderers paint a map of a quarter of a million cells. F3 shows the frame rate.

use stoa::prelude::*;

const TEAMS: [(&str, Color); 4] = [
    ("Coral", Color::rgb(255, 107, 107)),
    ("Sky", Color::rgb(77, 171, 247)),
    ("Gold", Color::rgb(255, 212, 59)),
    ("Mint", Color::rgb(81, 207, 160)),
];

#[derive(Component)]
struct Painter {
    at: Vec2,
    heading: f32,
    tile: u16,
}

#[derive(Component)]
struct Score(u16);

fn main() -> Result<AppExit, RunError> {
    let map = TileMap::new([500, 500], 16.0);
    let minimap = Minimap::new(Rect::default(), map.bounds());
    let tiles = Tiles::new().background(Color::rgb(32, 35, 46)).colors(TEAMS.map(|(_, color)| color));
    App::new()
        .add_plugin(WindowPlugin::new("Tile map"))
        .add_plugin(StatsOverlayPlugin)
        .insert_resource(map)
        .insert_resource(minimap.outline(Color::WHITE))
        .add_layer(tiles.grid_lines(Color::rgba(0, 0, 0, 110)).views(Views::WorldAndMinimap))
        .add_layer(Texts::new().views(Views::Screen))
        .add_systems(Startup, spawn)
        .add_systems(FixedUpdate, paint)
        .add_systems(Update, (show_scores, place_minimap))
        .run()
}

fn spawn(map: Res<TileMap>, mut camera: ResMut<Camera>, mut commands: Commands) {
    let middle = map.extent() / 2.0;
    camera.center_on(middle);
    for (tile, (_, color)) in (1..).zip(TEAMS) {
        let team = f32::from(tile);
        let at = middle + Vec2::from_angle(team * std::f32::consts::FRAC_PI_2) * 300.0;
        commands.spawn_batch((0..25u8).map(move |i| Painter { at, heading: f32::from(i) / 4.0 + team, tile }));
        let text = Text::new("").size(22.0).color(color).anchor(Anchor::TOP_RIGHT).background(Color::rgb(16, 18, 24));
        commands.spawn((Cosmetic, Score(tile), text));
    }
}

fn paint(mut painters: Query<&mut Painter>, mut map: ResMut<TileMap>, time: Res<Time>) {
    let seconds = time.elapsed().as_secs_f32();
    map.batch(|map| {
        painters.for_each(|mut painter| {
            let Painter { at, heading, tile } = &mut *painter;
            *heading += 0.05 * (at.x / 170.0 + seconds).sin();
            *at = (*at + Vec2::from_angle(*heading) * 5.0).rem_euclid(map.extent());
            map.set(map.cell_at(*at), *tile);
        });
    });
}

fn show_scores(mut scores: Query<(&Score, &mut Text, &mut Transform)>, map: Res<TileMap>, camera: Res<Camera>) {
    scores.for_each(|(&Score(tile), mut text, mut place)| {
        text.string = format!("{} {}", TEAMS[usize::from(tile) - 1].0, map.count(tile));
        place.translation = Anchor::TOP_RIGHT.of(camera.viewport()) + Vec2::new(-20.0, f32::from(tile) * 42.0 - 22.0);
    });
}

fn place_minimap(camera: Res<Camera>, mut minimap: ResMut<Minimap>) {
    minimap.screen = Rect::from_min_size([16.0, camera.viewport().y - 216.0], [200.0, 200.0]);
}
