use std::time::Duration;

use stoa::AssetErrorKind;
use stoa::prelude::*;

use crate::scene::{BLACK, BLUE, Picture, RED, SIZE, app_with, draw};

pub const CJK: &[u8] = include_bytes!("fonts/NotoSansCJK-subset.otf");

pub fn load_font(app: &App, bytes: &'static [u8]) -> Handle<Font> {
    let assets = app.world().resource::<Assets>();
    let font = assets.load_font_bytes(format!("{}.otf", bytes.len()), bytes);
    assets.wait();
    font
}

fn spawn(app: &mut App, text: Text, at: [f32; 2]) -> Entity {
    app.world_mut().spawn((text, Transform::from_translation(at)))
}

/// Draws a text alone.
pub fn picture_of(app: &mut App, text: Text, at: [f32; 2]) -> Picture {
    let entity = spawn(app, text, at);
    let picture = Picture::of(app);
    app.world_mut().despawn(entity).unwrap();
    picture
}

/// The box round the pixels that are at least half lit.
pub fn ink(picture: &Picture) -> Rect {
    let [width, height] = picture.0.size();
    let lit = (0..width).flat_map(|x| (0..height).map(move |y| (x, y))).filter(|&(x, y)| picture.at(x, y).red > 187);
    let pixels = lit.map(|(x, y)| Rect::from_min_size([x as f32, y as f32], [1.0, 1.0]));
    pixels.reduce(|a, b| Rect { min: a.min.min(b.min), max: a.max.max(b.max) }).expect("nothing is drawn")
}

/// How many strokes a column of pixels crosses.
fn strokes(picture: &Picture, x: u32) -> usize {
    let lit = |y| picture.at(x, y).red > 187;
    (1..SIZE[1]).filter(|&y| lit(y) && !lit(y - 1)).count()
}

#[track_caller]
fn assert_near(found: Vec2, expected: impl Into<Vec2>, tolerance: f32) {
    let expected = expected.into();
    assert!(found.abs_diff_eq(expected, tolerance), "{found} is not {expected}");
}

#[test]
fn a_letter_has_its_shape_and_colour() {
    let mut app = app_with(Texts::new());
    let picture = picture_of(&mut app, Text::new("L").size(64.0).color(RED), [20.0, 10.0]);
    let ink = ink(&picture);
    assert_near(ink.size(), [29.0, 47.0], 2.0);
    let ([left, top], [right, bottom]) = (ink.min.as_uvec2().into(), ink.max.as_uvec2().into());
    picture.expect(left + 2, top + 2, RED).expect(right - 3, bottom - 3, RED).expect(right - 3, top + 2, BLACK);
}

#[test]
fn japanese_and_korean_are_drawn_in_a_loaded_font() {
    let mut app = app_with(Texts::new());
    let font = load_font(&app, CJK);
    let text = Text::new("一三으").size(60.0);
    let picture = picture_of(&mut app, text.clone().font(font.clone()), [10.0, 10.0]);
    assert_eq!([40, 100, 157].map(|x| strokes(&picture, x)), [1, 3, 3]);

    let without = picture_of(&mut app, text, [10.0, 10.0]);
    assert!(without.0 != picture.0, "no font of the machine's may stand in");

    let measure = |string| Text::new(string).size(20.0).font(font.clone()).measure();
    assert_near(measure("こんにちは"), [100.0, 25.0], 0.1);
    assert_near(measure("안녕하세요"), [92.0, 25.0], 0.1);
    assert_near(measure("Score"), Text::new("Score").size(20.0).measure(), 0.01);
    let words = Text::new("こんにちは\n안녕하세요").size(36.0).font(font.clone());
    assert_near(ink(&picture_of(&mut app, words.clone(), [10.0, 5.0])).size(), words.measure(), 15.0);
    let wrapped = Text::new("こんにちは世界").size(20.0).font(font).wrap(85.0);
    assert_near(wrapped.measure(), [80.0, 50.0], 0.1);
}

#[test]
fn a_bad_font_is_an_error_and_the_default_stands_in() {
    let mut app = app_with(Texts::new());
    let expected = picture_of(&mut app, Text::new("Hello"), [5.0, 5.0]);
    for (bytes, words) in [(&b"wOF2 is for the web"[..], "not a TTF"), (&CJK[..CJK.len() / 2], "ends early")] {
        let font = load_font(&app, bytes);
        let error = font.error().unwrap();
        assert!(error.kind() == AssetErrorKind::Invalid && error.to_string().contains(words), "{error}");
        assert!(picture_of(&mut app, Text::new("Hello").font(font), [5.0, 5.0]).0 == expected.0);
    }
}

#[test]
fn each_anchor_puts_its_point_of_the_measured_box_at_the_position() {
    let mut app = app_with(Texts::new());
    let (text, at) = (Text::new("HHH").size(32.0), Vec2::new(100.0, 50.0));
    let size = text.measure();
    for anchor in [Anchor::TOP_LEFT, Anchor::TOP, Anchor::RIGHT, Anchor::CENTER, Anchor::BOTTOM_RIGHT] {
        let ink = ink(&picture_of(&mut app, text.clone().anchor(anchor), at.into()));
        assert_near(ink.center(), at - anchor.of(size) + size / 2.0, 1.0);
        assert_near(ink.size(), [size.x - 4.0, 24.0], 1.5);
    }
}

#[test]
fn lines_are_aligned_to_the_anchors_side() {
    let mut app = app_with(Texts::new());
    let [short, long] = ["H\n", "H\nHHHH"]
        .map(|string| picture_of(&mut app, Text::new(string).size(24.0).anchor(Anchor::TOP_RIGHT), [150.0, 10.0]));
    let first_line = ..(SIZE[0] * 40) as usize;
    assert!(short.0.pixels()[first_line] == long.0.pixels()[first_line]);
    assert_near(ink(&long).max, [148.0, 64.0], 1.5);
}

#[test]
fn measuring_follows_lines_and_wrapping() {
    let measure = |string: &str| Text::new(string).measure();
    assert_eq!(measure("one\ntwo words"), Vec2::new(measure("two words").x, 40.0));
    assert_eq!(measure("one\r\ntwo"), measure("one\ntwo"));
    assert_near(Text::new("one two").wrap(40.0).measure(), measure("one\ntwo"), 0.01);
    assert_eq!(measure("111"), measure("808"), "a counter does not jitter");
    assert_eq!(measure(""), Vec2::ZERO);
}

#[test]
fn spaces_at_the_end_of_a_wrapped_line_do_not_count() {
    let sword = Text::new("You found the Unpronounceablylongswordofdoom");
    for width in 20..300_u16 {
        let measured = sword.clone().wrap(width.into()).measure().x;
        assert!(measured <= width.into(), "wrapped at {width}, it measures {measured}");
    }

    let mut app = app_with(Texts::new());
    let cases =
        [("HH   HHHH", "HH\nHHHH"), ("HH HHHHHHHH", "HH\nHHHHH\nHHH"), ("HH ", "HH"), ("H אב   גדה", "H אב\nגדה")];
    for (wrapped, broken) in cases {
        let [wrapped, broken] = [Text::new(wrapped).wrap(65.0), Text::new(broken)];
        assert_near(wrapped.measure(), broken.measure(), 0.01);
        let [a, b] = [wrapped, broken].map(|text| picture_of(&mut app, text.anchor(Anchor::TOP_RIGHT), [150.0, 5.0]));
        assert!(a.0 == b.0);
    }
    assert!(Text::new("HH ").measure().x > Text::new("HH").measure().x, "a caret can be placed after a space");
}

#[test]
fn a_shadow_fades_with_its_text() {
    let mut app = app_with(Texts::new());
    let [whole, half, none] = [255, 128, 0].map(|alpha| {
        let text = Text::new("I").size(64.0).color(Color { alpha, ..BLUE }).shadow(RED);
        let picture = picture_of(&mut app, text, [50.0, 10.0]);
        picture.0.pixels().iter().map(|pixel| pixel.red).max().unwrap()
    });
    assert!(whole == 255 && half.abs_diff(188) <= 2 && none == 0, "{whole}, {half}, {none}");
}

#[test]
fn odd_values_do_no_harm() {
    let mut app = app_with(Texts::new());
    for size in [0.0, -5.0, f32::NAN, f32::INFINITY, f32::MIN_POSITIVE / 8.0] {
        let text = Text::new("odd").size(size).background(RED);
        assert_eq!(text.measure(), Vec2::ZERO);
        spawn(&mut app, text, [50.0, 50.0]);
        draw(&mut app);
        assert_eq!(draw(&mut app).draw_calls, 0);
    }
    for odd in [0.0, -1.0, f32::NAN, f32::INFINITY, 1e30] {
        let text = Text::new("\t\0\u{202E}abc שלום\u{2029}🙂 e\u{301}\u{1c}x").wrap(odd);
        app.world_mut().spawn((text, Transform { scale: Vec2::splat(odd), ..Transform::from_xy(odd, odd) }));
    }
    spawn(&mut app, Text::new("W").size(1e9), [1e12, 0.0]);
    assert_eq!(draw(&mut app).draw_calls, 1);
    assert_eq!(draw(&mut app).upload_bytes, 0);
}

#[test]
fn a_shadow_and_a_background_lie_behind() {
    let mut app = app_with(Texts::new());
    let (text, green) = (Text::new("I").size(64.0).color(RED), Color::rgb(0, 90, 0));
    let picture = picture_of(&mut app, text.shadow(BLUE).background(green), [50.0, 10.0]);
    let [right, bottom] = ink(&picture).max.as_uvec2().into();
    picture.expect(right - 2, bottom - 2, RED).expect(right + 2, bottom + 2, BLUE).expect(right + 6, bottom, green);
    picture.expect(34, 50, green).expect(33, 50, BLACK);
}

#[test]
fn many_texts_are_one_draw_and_only_what_changes_is_uploaded() {
    let mut app = app_with(Texts::new());
    let font = load_font(&app, CJK);
    spawn(&mut app, Text::new("日本語").font(font), [0.0, 0.0]);
    let texts =
        Vec::from_iter((0..500).map(|i| spawn(&mut app, Text::new("12345").size(10.0 + (i % 5) as f32), [0.0; 2])));
    draw(&mut app);
    let still = draw(&mut app);
    assert_eq!((still.draw_calls, still.upload_bytes), (1, 0));

    app.world_mut().get_mut::<Transform>(texts[250]).unwrap().translation = Vec2::new(100.0, 50.0);
    app.world_mut().get_mut::<Text>(texts[250]).unwrap().color = RED;
    assert!((1..4000).contains(&draw(&mut app).upload_bytes));
    assert!(ink(&Picture::of(&mut app)).max.x > 120.0);
}

#[test]
fn a_changed_text_looks_like_a_new_one_and_a_despawned_one_goes() {
    let mut app = app_with(Texts::new());
    let entity = spawn(&mut app, Text::new("a long first version"), [5.0, 5.0]);
    draw(&mut app);
    let second = Text::new("二 two").size(30.0).color(RED).font(load_font(&app, CJK));
    app.world_mut().insert(entity, second.clone()).unwrap();
    let changed = Picture::of(&mut app);
    app.world_mut().despawn(entity).unwrap();
    assert_eq!(Picture::of(&mut app).red_area(), 0.0);
    assert!(picture_of(&mut app, second, [5.0, 5.0]).0 == changed.0);

    (0..2).for_each(|_| _ = draw(&mut app));
    assert_eq!(app.world().resource::<Assets>().progress().total(), 0, "the font is freed");
}

#[test]
fn text_is_as_sharp_when_zoomed_scaled_or_on_hidpi() {
    let mut app = app_with(Texts::new());
    let large = picture_of(&mut app, Text::new("Sharp").size(48.0), [20.0, 20.0]);
    let small = Text::new("Sharp").size(24.0);

    let scaled =
        app.world_mut().spawn((small.clone(), Transform { scale: Vec2::splat(2.0), ..Transform::from_xy(20.3, 19.8) }));
    let scaled = (Picture::of(&mut app), app.world_mut().despawn(scaled)).0;
    app.world_mut().resource_mut::<Camera>().zoom = 2.0;
    let zoomed = picture_of(&mut app, small.clone(), [10.0, 10.0]);
    let mut hidpi = App::new();
    hidpi.add_plugin(RenderPlugin::offscreen(SIZE).unwrap().scale_factor(2.0)).add_layer(Texts::new());
    hidpi.world_mut().resource_mut::<Camera>().background = BLACK;

    for picture in [scaled, zoomed, picture_of(&mut hidpi, small, [10.0, 10.0])] {
        let differences = picture.0.pixels().iter().zip(large.0.pixels()).map(|(a, b)| a.red.abs_diff(b.red));
        assert!(differences.max() < Some(16));
    }
}

#[test]
fn a_screen_layer_ignores_the_camera_and_draws_only_its_own() {
    let mut app = app_with(Texts::new().filter::<With<Cosmetic>>().views(Views::Screen));
    app.world_mut().spawn((Cosmetic, Text::new("HUD"), Transform::from_xy(8.0, 8.0)));
    let before = Picture::of(&mut app);
    spawn(&mut app, Text::new("other"), [50.0, 50.0]);
    let camera = app.world_mut().resource_mut::<Camera>();
    (camera.origin, camera.zoom) = (Vec2::splat(500.0), 3.0);
    assert!(before.red_area() > 50.0 && Picture::of(&mut app).0 == before.0);
}

#[test]
fn a_child_follows_and_turns_with_its_parent() {
    let mut app = app_with(Texts::new());
    app.add_systems(Update, propagate_transforms);
    let parent =
        app.world_mut().spawn(Transform { rotation: std::f32::consts::FRAC_PI_2, ..Transform::from_xy(150.0, 20.0) });
    let child = spawn(&mut app, Text::new("HHH").size(24.0).anchor(Anchor::CENTER), [30.0, 0.0]);
    app.world_mut().set_parent(child, parent).unwrap();
    let ink = ink(&Picture::of(&mut app));
    assert_near(ink.center(), [150.0, 50.0], 1.0);
    assert_near(ink.size(), [18.0, 50.0], 2.0);
}

#[test]
fn an_interpolated_text_is_between_ticks_unless_it_teleports() {
    for (snap_distance, x) in [(100.0, 70.0), (10.0, 90.0)] {
        let mut app = app_with(Texts::new().interpolate(snap_distance));
        app.add_systems(FixedUpdate, |mut all: Query<&mut Transform>| all.for_each(|mut at| at.translation.x += 40.0));
        spawn(&mut app, Text::new("H").size(24.0).anchor(Anchor::CENTER), [50.0, 50.0]);
        app.step(Duration::from_millis(25));
        assert_near(ink(&Picture::of(&mut app)).center(), [x, 50.0], 1.0);
    }
}

#[test]
fn a_full_atlas_starts_again_and_one_that_is_too_small_is_an_error() {
    let mut app = App::new();
    app.add_plugin(RenderPlugin::offscreen_within(SIZE, 1 << 20, 8, 256).unwrap()).add_layer(Texts::new());
    spawn(&mut app, Text::new("steady"), [5.0, 5.0]);
    let before = Picture::of(&mut app);
    let growing = spawn(&mut app, Text::new("WMQ"), [500.0, 0.0]);
    for size in 40..70u8 {
        app.world_mut().get_mut::<Text>(growing).unwrap().size = size.into();
        assert!(Picture::of(&mut app).0 == before.0);
    }

    app.world_mut().get_mut::<Text>(growing).unwrap().size = 250.0;
    let error = app.add_plugin(HeadlessPlugin::frames(1)).run().unwrap_err();
    assert!(error.to_string().contains("do not fit in 256x256"), "{error}");
}

#[test]
fn the_atlas_grows_for_large_glyphs() {
    let mut app = app_with(Texts::new());
    let alone = picture_of(&mut app, Text::new("A").size(200.0), [0.0, -100.0]);
    let many = picture_of(&mut app, Text::new("A\nBCDEFGHIJKLMNOPQRSTUVWXYZ").size(200.0), [0.0, -100.0]);
    assert!(alone.red_area() > 1000.0 && (many.red_area() - alone.red_area()).abs() < 1.0);
}

#[test]
fn a_text_over_the_limit_is_an_error() {
    let mut app = app_with(Texts::new());
    spawn(&mut app, Text::new("x".repeat(Text::MAX_BYTES + 1)), [0.0, 0.0]);
    let error = app.add_plugin(HeadlessPlugin::frames(1)).run().unwrap_err();
    assert!(error.to_string().contains("65537 bytes"), "{error}");
}
