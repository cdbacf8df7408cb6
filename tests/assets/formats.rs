use image::codecs::jpeg::JpegEncoder;
use image::{ImageEncoder, ImageFormat, Rgba, RgbaImage};
use stoa::Color;

use crate::{BLUE, FLAG_SVG, RED, WHITE, channels, decode, encode, flag, outcome};

#[track_caller]
fn assert_near(pixel: Color, expected: Color) {
    assert!(
        channels(pixel).iter().zip(channels(expected)).all(|(a, b)| a.abs_diff(b) <= 8),
        "{pixel:?} is not {expected:?}"
    );
}

#[test]
fn png_keeps_its_pixels_and_straight_alpha() {
    let faint = Color::rgba(200, 100, 50, 3);
    let image = decode(encode(RgbaImage::from_pixel(3, 2, Rgba(channels(faint))).into(), ImageFormat::Png)).unwrap();
    assert_eq!((image.size(), image.pixels()), ([3, 2], &[faint; 6][..]));
}

#[test]
fn png_of_any_depth_becomes_rgba() {
    for png in [flag(2, 1).into_rgb8().into(), flag(2, 1).into_rgba16().into()] {
        assert_eq!(decode(encode(png, ImageFormat::Png)).unwrap().pixels(), [RED, BLUE]);
    }
    let grey = image::GrayImage::from_pixel(1, 1, [255].into());
    assert_eq!(decode(encode(grey.into(), ImageFormat::Png)).unwrap().pixels(), [WHITE]);
}

#[test]
fn jpeg_loads_whatever_follows_its_end() {
    let mut jpeg = encode(flag(32, 16).into_rgb8().into(), ImageFormat::Jpeg);
    jpeg.extend(b"a camera's trailer");
    let image = decode(jpeg).unwrap();
    assert_eq!(image.size(), [32, 16]);
    assert_near(image.pixels()[0], RED);
    assert_near(image.pixels()[31], BLUE);
}

#[test]
fn a_photo_is_turned_upright() {
    const TURN_CLOCKWISE: &[u8] = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    let mut jpeg = Vec::new();
    let mut encoder = JpegEncoder::new(&mut jpeg);
    encoder.set_exif_metadata(TURN_CLOCKWISE.to_vec()).unwrap();
    encoder.encode_image(&flag(32, 16).into_rgb8()).unwrap();

    let image = decode(jpeg).unwrap();
    assert_eq!(image.size(), [16, 32]);
    assert_near(image.pixels()[15], RED);
    assert_near(image.pixels()[31 * 16], BLUE);
}

#[test]
fn svg_has_its_own_size_unless_one_is_chosen() {
    assert_eq!(decode(FLAG_SVG).unwrap().pixels(), [RED, RED, BLUE, BLUE].repeat(2));

    let square = outcome(|assets| assets.load_svg_bytes("flag", FLAG_SVG.as_bytes(), [8, 8])).unwrap();
    let (margin, stripe) = ([Color::TRANSPARENT; 16].to_vec(), [[RED; 4], [BLUE; 4]].concat().repeat(4));
    assert_eq!(square.pixels(), [margin.clone(), stripe, margin].concat());
}

#[test]
fn svg_has_straight_alpha() {
    let image = decode(FLAG_SVG.replace("fill=", "opacity='0.5' fill=")).unwrap();
    assert_near(image.pixels()[0], Color { alpha: 128, ..RED });
}

#[test]
fn svg_loads_however_an_editor_saved_it() {
    let text = FLAG_SVG.replace("</svg>", "<!-- café --><text> </text></svg>");
    let marked = format!("\u{FEFF}{text}");
    let forms: [Vec<u8>; 6] = [
        text.replace('\n', "\r\n").into(),
        format!("\n  {text}").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.chars().map(|latin1| latin1 as u8).collect(),
        marked.into(),
    ];
    for form in forms {
        assert_eq!(decode(form), decode(FLAG_SVG));
    }
}

#[test]
fn the_content_tells_the_format_and_not_the_extension() {
    let png = encode(flag(2, 1), ImageFormat::Png);
    assert_eq!(outcome(|assets| assets.load_bytes("renamed.JPG", png)).unwrap().pixels(), [RED, BLUE]);
}
