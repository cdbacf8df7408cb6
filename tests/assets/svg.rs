//! What SVG can hold, and resvg may not draw.

use image::ImageFormat;
use stoa::prelude::*;

use crate::stderr::stderr_of;
use crate::{BLUE, FLAG_SVG, RED, decode, encode, flag, outcome};

/// The flag, with more on its fifth line.
fn flag_with(elements: &str) -> String {
    FLAG_SVG.replace("</svg>", &format!("{elements}</svg>"))
}

fn data_url(bytes: &[u8]) -> String {
    bytes.iter().fold("data:,".to_owned(), |url, byte| format!("{url}%{byte:02X}"))
}

#[test]
fn an_embedded_picture_is_drawn() {
    let stderr = stderr_of(|| {
        let jpeg = encode(flag(64, 32).into_rgb8().into(), ImageFormat::Jpeg);
        for url in [encode(flag(64, 32), ImageFormat::Png), jpeg, FLAG_SVG.into()].map(|bytes| data_url(&bytes)) {
            let size = "x='0' y='0' width='8' height='4'";
            let filtered = format!("<filter id='f' {size}><feImage {size} href='{url}'/></filter>");
            for body in [format!("<image {size} href='{url}'/>"), format!("{filtered}<rect {size} filter='url(#f)'/>")]
            {
                let image = decode(format!("<svg xmlns='http://www.w3.org/2000/svg' {size}>{body}</svg>")).unwrap();
                let [left, right] = [9, 14].map(|pixel| image.pixels()[pixel]);
                assert!(left.red > 240 && left.blue < 16 && right.blue > 240 && right.red < 16, "{left:?} {right:?}");
            }
        }
    });
    assert_eq!(stderr, "");
}

#[test]
fn what_would_not_be_seen_causes_neither_an_error_nor_a_warning() {
    let stderr = stderr_of(|| {
        for unseen in [
            "<metadata><t:image xmlns:t='urn:thumbnail'>/9j/</t:image><text>by me</text></metadata>",
            "<e:text xmlns:e='urn:editor'>a note</e:text><desc>var(x)</desc>",
            "<g display='none'><text>draft</text><image href='sketch.png'/></g>",
            "<g style='visibility: hidden'><text fill='lab(1 2 3)'>draft</text></g>",
            "<style>.guide { display: none }</style><text class='guide'>draft</text>",
            "<image opacity='0' href='sketch.png'/><text><title>empty</title></text>",
            "<defs><text id='unused'>draft</text></defs><symbol><image href='sketch.png'/></symbol>",
            "<switch><foreignObject><p/></foreignObject><g/><text>an old viewer</text></switch>",
            "<g fill='oklch(1 0 0)' style='fill: red'/><a href='elsewhere.svg'/>",
        ] {
            assert_eq!(decode(flag_with(unseen)).unwrap().pixels(), [RED, RED, BLUE, BLUE].repeat(2), "{unseen}");
        }
    });
    assert_eq!(stderr, "");
}

#[test]
fn text_is_refused_wherever_it_would_be_seen() {
    for seen in [
        "<defs><text id='t'>Hi</text></defs><use href='#t'/>",
        "<pattern id='p'><text>Hi</text></pattern><rect style='fill: url(\"#p\")'/>",
        "<text visibility='hidden'><tspan visibility='visible'>Hi</tspan></text>",
        "<switch><foreignObject/><text>Hi</text></switch>",
    ] {
        assert!(decode(flag_with(seen)).unwrap_err().to_string().contains("<text> on line 5"), "{seen}");
    }
}

#[test]
fn what_is_dropped_is_named_with_its_file_and_the_rest_is_drawn() {
    let cut_short = format!("<image href='{}'/>", data_url(&encode(flag(8, 8), ImageFormat::Png)[..50]));
    let too_wide = format!("<image href='{}'/>", data_url(&encode(flag(8193, 1), ImageFormat::Png)));
    let with_text = format!("<image href='{}'/>", data_url(flag_with("<text>Hi</text>").as_bytes()));
    let cases = [
        ("<style>svg { --ink: red } rect.x { fill: var(--ink) }</style>", "`var()` in the <style> on line 5"),
        ("<path stroke='var(--ink, red)'/>", "`var()` in the <path> on line 5"),
        ("<path style='--ink: red; fill: var(--ink)'/>", "`var()` in the <path>"),
        ("<style>@import 'theme.css';</style>", "`@import`"),
        ("<path fill='red' style='fill: red; fill: color(display-p3 1 0 0)'/>", "`fill: color(display-p3 1 0 0)`"),
        ("<path fill='rgb(255 0 0 / 50%)'/><path fill='lab(50 80 60)'/>", "`fill: rgb(255 0 0 / 50%)`"),
        ("<style>path { stroke: oklch(0.6 0.2 30) }</style><path/>", "`stroke: oklch(0.6 0.2 30)` in the <path>"),
        ("<linearGradient id='g'><stop stop-color='rouge'/></linearGradient><path fill='url(#g)'/>", "rouge"),
        ("<g style='transform: translate(1px, 2px)'/>", "`transform: translate(1px, 2px)`"),
        ("<path fill='url(paints.svg#gold)'/>", "another file"),
        ("<use href='icons.svg#star'/>", "<use> on line 5"),
        ("<filter id='f'><feImage href='noise.png'/></filter><path filter='url(#f)'/>", "<feImage> on line 5"),
        ("<flowRoot><flowPara>Hi</flowPara></flowRoot>", "<flowRoot> on line 5"),
        ("<foreignObject><p xmlns='http://www.w3.org/1999/xhtml'>Hi</p></foreignObject>", "<foreignObject>"),
        (&cut_short, "embedded picture is left out: it is corrupt"),
        (&too_wide, "8193x1"),
        (&with_text, "embedded picture is left out: the <text>"),
    ];
    let stderr = stderr_of(|| {
        for (case, (elements, _)) in cases.iter().enumerate() {
            let image =
                outcome(|assets: &Assets| assets.load_bytes(format!("{case}.svg"), flag_with(elements).into_bytes()));
            assert_eq!(image.unwrap().pixels(), [RED, RED, BLUE, BLUE].repeat(2), "{elements}");
        }
    });
    assert_eq!(stderr.lines().count(), cases.len(), "{stderr}");
    for (case, (line, (_, words))) in stderr.lines().zip(cases).enumerate() {
        assert!(line.starts_with(&format!("warning: in {case}.svg, ")) && line.contains(words), "{line}");
    }
}
