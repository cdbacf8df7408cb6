//! Which collision shapes a level has, and where.

use stoa::glam::IVec2;
use stoa_levels::ShapeSource;

use super::*;

/// The first tile has a box in its top left quarter, and the second is solid.
fn tiles() -> String {
    let content = format!(
        r#"<tile id="0"><objectgroup><object width="1" height="0.5"/></objectgroup></tile><tile id="1">{}</tile>"#,
        properties(&["solid bool true"])
    );
    tileset(r#"tilewidth="2" tileheight="2""#, "tiles.png", &content)
}

/// Where a ray to the right first hits, to a hundredth.
fn hit(level: &Level, y: f32) -> Option<f32> {
    level.colliders().cast_ray(Vec2::new(-20.0, y), Vec2::X, 99.0).map(|hit| (hit.point.x * 100.0).round() / 100.0)
}

#[test]
fn the_shapes_of_tiles_follow_flips_offsets_and_objects() {
    let mut game = Game::headless();
    let mut hits = |content: &str| {
        let level = game.level(map([1, 1], "", &(tiles() + content)));
        [0.25, 0.75, 1.75].map(|y| hit(&level, y))
    };
    assert_eq!(hits(&layer(r#"offsetx="5" visible="0""#, "1")), [Some(5.0), None, None]);
    assert_eq!(hits(&layer("", "2147483649")), [Some(1.0), None, None]);
    assert_eq!(hits(&layer("", "1073741825")), [None, None, Some(0.0)]);
    assert_eq!(hits(&layer("", "2684354561")), [Some(1.5), Some(1.5), None]);
    assert_eq!(
        hits(r#"<objectgroup><object gid="1" x="3" y="4" width="4" height="4"/></objectgroup>"#),
        [Some(3.0), Some(3.0), None]
    );
    assert_eq!(hits(r#"<objectgroup><object gid="1" rotation="90"/></objectgroup>"#), [Some(1.5), Some(1.5), None]);
    assert_eq!(hits(&layer(r#"parallaxx="2""#, "1")), [None; 3]);
}

#[test]
fn layers_objects_and_tiles_are_solid_when_they_are_told_to_be() {
    let mut game = Game::headless();
    let (solid, open) = (properties(&["solid bool true"]), properties(&["solid bool false"]));
    let objects = format!(
        r#"<group name="Rocks"><objectgroup><object id="1" x="1" y="10" width="2" height="2">{open}</object>
        <object id="2" x="4" y="10" width="2" height="2"><ellipse/></object>
        <object id="3" x="8" y="10">{solid}<polyline points="0,0 0,2"/></object></objectgroup></group>"#
    );
    let level = game.level(map([3, 1], "", &(tiles() + &layer(r#"name="Walls""#, "3,0,2") + &objects)));
    assert_eq!([hit(&level, 1.0), hit(&level, 11.0)], [Some(4.0), Some(8.0)]);

    let level = level.solid("Walls").solid("Rocks");
    assert_eq!([hit(&level, 1.0), hit(&level, 11.0)], [Some(0.0), Some(4.0)]);
    let source = |y| level.colliders().cast_ray(Vec2::new(3.0, y), Vec2::X, 9.0).unwrap().source;
    assert!(matches!(source(1.0), ShapeSource::Tile { layer: 0, cell: IVec2 { x: 2, y: 0 }, .. }));
    assert!(matches!(source(11.0), ShapeSource::Object { layer: 1, id: 2, .. }));
}

#[test]
fn isometric_shapes_are_projected() {
    let mut game = Game::headless();
    let diamond = r#"<object width="2" height="2"/>"#;
    let grid = format!(
        r#"<grid orientation="isometric" width="4" height="2"/><tile id="0"><objectgroup>{diamond}</objectgroup></tile>"#
    );
    game.file("block.png", png(&["RRRR"; 6]));
    for content in [
        tiles() + &layer("", "2"),
        format!("<objectgroup>{}{diamond}</objectgroup>", properties(&["solid bool true"])),
        tileset(r#"tilewidth="4" tileheight="6""#, "block.png", &grid) + &layer("", "1"),
    ] {
        let level = game.level(isometric([1, 1], "", &content));
        assert_eq!([-0.5, 0.5, 1.25].map(|y| hit(&level, y)), [None, Some(1.0), Some(0.5)], "{content}");
    }
}
