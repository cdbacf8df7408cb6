//! Whatever a player types can be measured and drawn.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use stoa::prelude::*;

use crate::emoji::COLR_1;
use crate::scene::{app_with, draw};
use crate::text::{CJK, load_font, picture_of};

const SEPARATORS: [char; 5] = ['\u{1C}', '\u{1D}', '\u{1E}', '\u{85}', '\u{2029}'];

/// Any character, but more often one that steers direction, joining or line breaks.
fn character() -> impl Strategy<Value = char> {
    let within = proptest::char::range;
    prop_oneof![
        within('\0', char::MAX),
        within('\0', '\u{1FFFF}'),
        within('\0', '\u{A0}'),
        within('\u{300}', '\u{DFF}'),
        within('\u{2000}', '\u{206F}'),
        select(Vec::from_iter("a1 \t\r\nאب١三😀\u{FE0F}\u{200D}\u{202B}\u{2067}".chars().chain(SEPARATORS))),
    ]
}

/// Runs of one character reach the limits of nesting and of marks on one letter.
fn string() -> impl Strategy<Value = String> {
    let run = (character(), prop_oneof![12 => Just(1), 1 => 2..150_usize]);
    prop::collection::vec(run.prop_map(|(character, count)| character.to_string().repeat(count)), 0..16)
        .prop_map(|runs| runs.concat())
}

#[test]
fn no_string_panics() {
    let app = std::cell::RefCell::new(app_with(Texts::new()));
    let fonts = [CJK, COLR_1].map(|bytes| Some(load_font(&app.borrow(), bytes)));
    let entity = app.borrow_mut().world_mut().spawn(Text::new(""));
    let cases = (string(), prop::option::of(0.0_f32..100.0), select([&[None], &fonts[..]].concat()));

    let config = Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&cases, |(string, wrap, font)| {
        let mut text = Text::new(string);
        (text.wrap, text.font) = (wrap, font);
        prop_assert!(text.measure().is_finite());
        app.borrow_mut().world_mut().insert(entity, text).unwrap();
        prop_assert!(draw(&mut app.borrow_mut()).drawn);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_separator_of_paragraphs_breaks_the_line() {
    let mut app = app_with(Texts::new());
    let broken = picture_of(&mut app, Text::new("hi\nשלום"), [5.0, 5.0]);
    for separator in SEPARATORS {
        assert!(picture_of(&mut app, Text::new(format!("hi{separator}שלום")), [5.0, 5.0]).0 == broken.0);
    }
}

#[test]
fn directions_can_be_nested_without_end() {
    let plain = Text::new("abcdefgh").wrap(30.0).measure();
    // A closer of the wrong kind closes nothing.
    for opener in ["\u{202B}", "\u{2067}", "\u{202B}\u{202A}", "\u{2067}\u{202C}", "\u{202B}\u{2069}"] {
        for depth in 58..66 {
            let nested = Text::new(opener.repeat(depth) + "\u{202B}abcdefgh").wrap(30.0).measure();
            assert!(nested.x <= 30.0 && nested.y >= plain.y, "{opener:?} {depth} times measures {nested}");
        }
    }
}
