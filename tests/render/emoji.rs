//! Fonts with colour glyphs. `fonts/emoji.py` says what is in them.

use stoa::prelude::*;

use crate::scene::*;
use crate::stderr::stderr_of;
use crate::text::{ink, load_font, picture_of};

const COLR_0: &[u8] = include_bytes!("fonts/emoji-colr0.ttf");
pub const COLR_1: &[u8] = include_bytes!("fonts/emoji-colr1.ttf");
const SBIX: &[u8] = include_bytes!("fonts/emoji-sbix.ttf");
const SVG: &[u8] = include_bytes!("fonts/emoji-svg.ttf");

#[test]
fn an_emoji_has_its_own_colours_and_the_alpha_and_shadow_of_its_text() {
    let mut app = app_with(Texts::new());
    for bytes in [COLR_0, SBIX] {
        let text = Text::new("😀I").size(64.0).font(load_font(&app, bytes));
        let faded = picture_of(&mut app, text.clone().color(Color { alpha: 128, ..GREEN }), [10.0, 10.0]);
        faded.expect(20, 40, Color::rgb(188, 0, 0));
        picture_of(&mut app, text.clone().shadow(GREEN), [10.0, 10.0]).expect(76, 40, GREEN);
        let picture = picture_of(&mut app, text.color(GREEN), [10.0, 10.0]);
        picture.expect(20, 40, RED).expect(60, 40, BLUE).expect(83, 50, GREEN);
    }
}

#[test]
fn a_format_that_cannot_be_drawn_gives_boxes_plain_digits_and_one_warning() {
    let stderr = stderr_of(|| {
        let mut app = app_with(Texts::new());
        let picture = |app: &mut App, text: Text| picture_of(app, text.size(48.0), [10.0, 10.0]);
        let (missing, digits) = (picture(&mut app, Text::new("😀")), picture(&mut app, Text::new("11")));
        for bytes in [COLR_1, SVG] {
            let font = load_font(&app, bytes);
            assert!(picture(&mut app, Text::new("11").font(font.clone())).0 == digits.0);
            for string in ["😀", "三"] {
                let boxed = picture(&mut app, Text::new(string).font(font.clone()));
                assert_eq!(ink(&boxed).size(), ink(&missing).size());
            }
        }
    });
    let warnings = Vec::from_iter(stderr.lines().filter(|line| line.starts_with("warning")));
    assert_eq!(warnings.len(), 2, "{stderr}");
    assert!(warnings[0].contains(&format!("COLRv1 glyphs of {}.otf", COLR_1.len())), "{stderr}");
    assert!(warnings[1].contains("OpenType-SVG"), "{stderr}");
}
