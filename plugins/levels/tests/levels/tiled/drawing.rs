//! Pixels. These tests fail if there is no graphics adapter.

use std::time::Duration;

use stoa::{Renderer, Sprite, SpriteBatch, Transform};

use super::*;

const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const FLIP_DIAGONAL: u32 = 1 << 29;

impl Game {
    /// Draws a frame, and compares its top left.
    #[track_caller]
    fn shows(&mut self, expected: &[&str]) {
        self.app.step(Duration::ZERO);
        let shot = self.world().resource::<Renderer>().capture().unwrap();
        let letter = |color: &Color| {
            let is_near = |known: &[u8; 4]| {
                known.iter().zip([color.red, color.green, color.blue]).all(|(a, b)| a.abs_diff(b) < 4)
            };
            PALETTE[1..].iter().find(|(_, known)| is_near(known)).map_or('?', |(letter, _)| *letter)
        };
        let rows = shot.pixels().chunks(shot.size()[0] as usize).zip(expected);
        let found: Vec<String> =
            rows.map(|(row, expected)| row[..expected.len()].iter().map(letter).collect()).collect();
        assert_eq!(found, expected);
    }

    /// Checks the whole of a map, and its size.
    #[track_caller]
    fn draws(&mut self, text: &str, expected: &[&str]) {
        let level = self.level(text);
        let entity = level.clone().spawn(self.world()).unwrap();
        let bounds = level.map().get().unwrap().bounds();
        assert_eq!(bounds.size(), Vec2::new(expected[0].len() as f32, expected.len() as f32));
        self.camera().origin = bounds.min;
        self.shows(expected);
        self.world().despawn(entity).unwrap();
    }
}

#[test]
fn tiles_flip_and_overlap_in_the_render_order() {
    let mut game = Game::drawn();
    let flips = (0..8).map(|flips| (flips * FLIP_DIAGONAL + 1).to_string()).collect::<Vec<_>>().join(",");
    game.draws(&map([8, 1], "", &[TILES, &layer("", &flips)].concat()), &["YCYMMWCWCYMYWMWC", "MWCWYCYMWMWCCYMY"]);

    game.file("large.png", png(&["RRRGGGBBBYYY"; 3]));
    let large = tileset(r#"tilewidth="3" tileheight="3""#, "large.png", "") + &layer("", "1,2,3,4");
    for (order, expected) in [
        ("right-down", ["RRGG", "BBYY", "BBYY", "BBYY"]),
        ("left-down", ["RRRG", "BBBY", "BBBY", "BBBY"]),
        ("right-up", ["RRGG", "RRGG", "BBYY", "BBYY"]),
        ("left-up", ["RRRG", "RRRG", "BBBY", "BBBY"]),
    ] {
        game.draws(&map([2, 2], &format!(r#"renderorder="{order}""#), &large), &expected);
    }

    // A tile that is turned on its side keeps its bottom left corner.
    game.file("pole.png", png(&["R", "G", "B"]));
    let pole =
        tileset(r#"tilewidth="1" tileheight="3""#, "pole.png", "") + &layer("", &format!("{},0", FLIP_DIAGONAL + 1));
    game.draws(&map([2, 1], "", &pole), &["....", "RGB."]);
}

#[test]
fn tilesets_are_cut_and_placed() {
    let mut game = Game::drawn();
    game.file("gaps.png", png(&["WWWWWWWW", "WRRWGGWW", "WRRWGGWW", "WWWWWWWW", "WBBWYYWW", "WBBWYYWW"]));
    let gaps = tileset(r#"tilewidth="2" tileheight="2" margin="1" spacing="1""#, "gaps.png", "");
    game.draws(&map([4, 1], "", &(gaps + &layer("", "4,3,2,1"))), &["YYBBGGRR"; 2]);

    let moved = tileset(r#"tilewidth="2" tileheight="2""#, "tiles.png", r#"<tileoffset x="1" y="-1"/>"#);
    game.draws(&map([2, 1], "", &(moved + &layer("", "1,0"))), &[".MW.", "...."]);

    for (file, format) in [("key.png", ImageFormat::Png), ("key.bmp", ImageFormat::Bmp), ("key.gif", ImageFormat::Gif)]
    {
        game.file(file, image(&["MRBB", "GMBB"], format));
        let keyed = TILES.replace(r#""tiles.png""#, &format!(r#""{file}" trans="ff00ff""#));
        game.draws(&map([1, 1], "", &(keyed + &layer("", "2") + &layer("", "1"))), &["BR", "GB"]);
    }

    game.file("dot.png", png(&["G"])).file("bar.png", png(&["RRRR", "RRRR"]));
    let collection = r#"<tileset firstgid="1"><tile id="0"><image source="dot.png"/></tile>
        <tile id="7" x="0" y="1" width="2" height="1"><image source="tiles.png"/></tile></tileset>"#;
    game.draws(&map([2, 1], "", &[collection, &layer("", "1,8")].concat()), &["....", "G.MW"]);

    let sized = |fill: &str| {
        let attributes = format!(r#"tilewidth="4" tileheight="2" tilerendersize="grid" fillmode="{fill}""#);
        let text = map([1, 1], "", &(tileset(&attributes, "bar.png", "") + &layer("", "1")));
        text.replacen(r#"tilewidth="2" tileheight="2""#, r#"tilewidth="4" tileheight="4""#, 1)
    };
    game.draws(&sized("stretch"), &["RRRR"; 4]);
    game.draws(&sized("preserve-aspect-fit"), &["....", "RRRR", "RRRR", "...."]);
}

#[test]
fn groups_hand_down_offset_tint_opacity_and_visibility() {
    let mut game = Game::drawn();
    let grouped = |outer, inner| map([1, 1], "", &format!("{TILES}<group {outer}>{}</group>", layer(inner, "1")));
    game.draws(&grouped(r#"offsetx="2""#, r#"offsetx="-1" offsety="-1""#), &[".YC", ".MW", "..."]);
    game.draws(&grouped(r##"tintcolor="#ffff00""##, r##"tintcolor="#00ffff""##), &["GG", ".G"]);
    game.draws(&grouped(r#"visible="0""#, ""), &["..", ".."]);
    game.draws(&grouped(r#"opacity="0.8""#, r#"opacity="0.625""#), &["??", "?h"]);
}

#[test]
fn isometric_and_infinite_maps() {
    let mut game = Game::drawn();
    game.file("blocks.png", png(&[" RR  GG  BB ", "RRRRGGGGBBBB", " RR  GG  BB "]));
    let blocks = tileset(r#"tilewidth="4" tileheight="3""#, "blocks.png", "");
    let expected = [".BBRRGG...", "BBBBGGGG..", ".BB..GG...", "..........", ".........."];
    game.draws(&isometric([3, 2], "", &(blocks.clone() + &layer("", "1,2,0,3,0,0"))), &expected);

    // Objects are measured in cell heights along both axes, and stand on the middle of their bottom edge.
    let object = r#"<objectgroup><object gid="2" x="4" y="2"/></objectgroup>"#;
    let expected = [".....GG...", "....GGGG..", ".....GG...", "..........", ".........."];
    game.draws(&isometric([3, 2], "", &(blocks.clone() + object)), &expected);

    let chunks = layer("", r#"<chunk x="-17" y="-1" width="2" height="1">3,2</chunk>"#);
    let level = game.spawn(&map([1, 1], r#"infinite="1""#, &[TILES, &chunks].concat()));
    game.camera().origin = Vec2::new(-35.0, -3.0);
    game.shows(&["......", ".GGRR.", ".GGRR.", "......"]);

    game.world().despawn(level).unwrap();
    game.spawn(&isometric([1, 1], r#"infinite="1""#, &(blocks + &chunks)));
    game.camera().origin = Vec2::new(-32.0, -19.0);
    game.shows(&[".BB...", "BBBGG.", ".BGGGG", "...GG."]);
}

#[test]
fn image_layers_repeat_and_have_parallax() {
    let mut game = Game::drawn();
    game.file("sky.png", png(&["RGB"]));
    let sky = |attributes| format!(r#"<imagelayer {attributes}><image source="sky.png"/></imagelayer>"#);
    game.draws(&map([2, 1], "", &sky(r#"offsetx="1""#)), &[".RGB.", "....."]);
    game.draws(&map([2, 1], "", &sky(r#"offsetx="1" repeatx="1""#)), &["BRGBR", "....."]);
    game.draws(&map([2, 1], "", &sky(r#"repeaty="1""#)), &["RGB.", "RGB."]);

    // The layers are at rest while the middle of the view is at the parallax origin.
    let object = r#"<objectgroup parallaxx="0.5"><object gid="3" x="8" y="2"/></objectgroup>"#;
    let layers = [TILES, &sky(r#"parallaxx="0""#), &layer(r#"parallaxx="0.5""#, "0,0,0,2"), object].concat();
    let text = map([4, 1], r#"parallaxoriginx="8""#, &layers);
    let level = game.spawn(&text);
    game.shows(&["RGB...RRGG"]);
    game.camera().origin.x = 4.0;
    game.shows(&["RGB.RRGG.."]);
    game.world().despawn(level).unwrap();
    game.level(text).as_exported().spawn(game.world()).unwrap();
    game.shows(&["..RRGG...."]);
}

#[test]
fn tile_objects_are_sized_turned_and_aligned_and_shapes_are_not_drawn() {
    let mut game = Game::drawn();
    let objects = |tiles: &str, order: &str, objects: &str| {
        map([2, 2], "", &format!(r#"{tiles}<objectgroup draworder="{order}">{objects}</objectgroup>"#))
    };
    let one = |attributes: &str| objects(TILES, "topdown", &format!("<object {attributes}/>"));
    game.draws(&one(r#"gid="1" y="3" width="4" height="2""#), &["....", "YYCC", "MMWW", "...."]);
    game.draws(&one(r#"gid="1" x="1" y="1" rotation="90""#), &["....", ".MY.", ".WC.", "...."]);
    game.draws(&one(&format!(r#"gid="{}" y="2""#, 1 | FLIP_X | FLIP_Y)), &["WM..", "CY..", "....", "...."]);
    game.draws(&one(r#"gid="1" y="2" visible="0""#), &["...."; 4]);
    game.draws(&one(r#"width="3" height="3""#), &["...."; 4]);

    let aligned = TILES.replace("name=", r#"objectalignment="topright" name="#);
    let pair = r#"<object gid="2" x="3" y="1"/><object gid="3" x="2" y="0"/>"#;
    game.draws(&objects(&aligned, "topdown", pair), &["GG..", "GRR.", ".RR.", "...."]);
    game.draws(&objects(&aligned, "index", pair), &["GG..", "GGR.", ".RR.", "...."]);
}

#[test]
fn tiles_and_tile_objects_are_animated() {
    let frames = r#"<frame tileid="1" duration="100"/><frame tileid="2" duration="50"/>"#;
    let tiles = tileset(
        r#"tilewidth="2" tileheight="2""#,
        "tiles.png",
        &format!(r#"<tile id="0"><animation>{frames}</animation></tile>"#),
    );
    let mut game = Game::drawn();
    game.spawn(&map(
        [3, 1],
        "",
        &(tiles + &layer("", "1,4,0") + r#"<objectgroup><object gid="1" x="4" y="2"/></objectgroup>"#),
    ));
    for (milliseconds, expected) in [(0, "RRBBRR"), (125, "GGBBGG"), (60, "RRBBRR")] {
        game.app.step(Duration::from_millis(milliseconds));
        game.shows(&[expected]);
    }
}

#[test]
fn a_hero_walks_over_the_ground_behind_trees_and_under_the_roof() {
    let mut game = Game::drawn();
    let tree = r#"<objectgroup><object gid="3" x="4" y="2"/></objectgroup>"#;
    let layers = [TILES, &layer("", "4,4,4,4"), &layer(r#"name="Trees""#, "0,2,0,0"), &layer("", "0,0,0,1"), tree];
    game.level(map([4, 1], "", &layers.concat())).sorted("Trees").spawn(game.world()).unwrap();
    let hero = game.world().spawn((Sprite::rectangle([16.0, 8.0]).color(Color::WHITE), Transform::from_xy(4.0, 1.0)));
    game.shows(&["WWRRGGYC"]);
    game.world().get_mut::<Transform>(hero).unwrap().translation.y = 3.0;
    game.shows(&["WWWWWWYC"]);
}

#[test]
fn a_large_map_is_made_only_near_the_camera_and_uploads_nothing_while_still() {
    let mut game = Game::drawn();
    let cells = ["2,".repeat(512 * 512 - 1), "3".into()].concat();
    game.spawn(&map([512, 512], "", &[TILES, &layer("", &cells)].concat()));
    game.shows(&["RRRR"]);
    game.camera().origin = Vec2::splat(1021.0);
    game.shows(&["RRR.", "RGG.", "RGG.", "...."]);
    assert!(game.world().query::<&SpriteBatch>().iter().count() < 30);
    game.app.step(Duration::from_millis(20));
    assert_eq!(game.world().resource::<Renderer>().stats().upload_bytes, 0);
}

#[test]
fn the_picture_follows_a_restore_and_a_saved_file() {
    let (mut game, folder) = (Game::drawn(), tempfile::tempdir().unwrap());
    let write = |name: &str, content: &[u8]| std::fs::write(folder.path().join(name), content).unwrap();
    let text = |csv| {
        let objects = r#"<objectgroup><object name="coin" gid="1" x="4" y="2"/></objectgroup>"#;
        map([3, 1], "", &[&TILES.replace("tiles.png", "art.png"), &layer(r#"name="Walls""#, csv), objects].concat())
    };
    write("art.png", &png(&["YYRR"; 2]));
    write("cave.tmx", text("2,0,0").as_bytes());
    game.app.add_plugin(stoa::ReloadPlugin).world_mut().resource_mut::<Assets>().set_root(folder.path());
    let level = Level::new(game.world().resource::<Assets>().load_as("cave.tmx")).solid("Walls");
    let entity = level.clone().spawn(game.world()).unwrap();
    game.shows(&["RR..YY"]);

    let before = game.app.snapshot().unwrap();
    game.world().despawn(entity).unwrap();
    game.shows(&["......"]);
    game.app.restore(&before).unwrap();
    game.shows(&["RR..YY"]);

    #[derive(Resource, Default)]
    #[resource(transient)]
    struct Heard(u32);
    let handle = level.map().clone();
    game.app.init_resource::<Heard>().add_systems(
        Update,
        move |mut reloads: EventReader<stoa::AssetReloaded>,
              mut errors: EventReader<AssetError>,
              mut heard: ResMut<Heard>| {
            heard.0 += (reloads.read().filter(|event| event.is(&handle)).count() + errors.read().count()) as u32;
        },
    );
    let save = |game: &mut Game, name: &str, content: &[u8]| {
        game.world().resource_mut::<Heard>().0 = 0;
        write(name, content);
        let is_heard = |_| {
            std::thread::sleep(Duration::from_millis(10));
            game.app.step(Duration::ZERO);
            game.world().resource::<Heard>().0 > 0
        };
        assert!((0..2000).any(is_heard), "saving {name} sent no event");
    };
    let wall = || level.colliders().cast_ray(Vec2::new(-1.0, 1.0), Vec2::X, 9.0).unwrap().point.x;
    let coin = game.named("coin");
    assert_eq!(wall(), 0.0);

    save(&mut game, "cave.tmx", text("0,2,0").as_bytes());
    game.shows(&["..RRYY"]);
    assert_eq!((wall(), game.named("coin")), (2.0, coin));
    save(&mut game, "art.png", &png(&["GGBB"; 2]));
    game.shows(&["..BBGG"]);
    save(&mut game, "cave.tmx", &text("2,2,2").as_bytes()[..200]);
    game.shows(&["..BBGG"]);
}
