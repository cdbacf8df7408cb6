//! The pixels of frames.

use stoa::Random;

use super::writer::*;
use super::{BLUE, CLEAR, GREEN, Pixel, RED, WHITE, flatten};

/// A sprite of one pixel, with a cel on each layer that has a colour.
fn stack(layers: &[(Layer, Option<Pixel>)]) -> File {
    layers.iter().zip(0..).fold(File::new([1, 1]), |file, (&(layer, color), index)| match color {
        Some(color) => file.layer(layer).cel(on(index), [1, 1], &color),
        None => file.layer(layer),
    })
}

fn pixel(file: &File) -> Pixel {
    flatten(file)[0][0]
}

#[test]
fn cels_are_placed_and_clipped() {
    let square = [RED, GREEN, BLUE, WHITE].concat();
    let file = (File::new([3, 2]).layer(LAYER).layer(LAYER).layer(LAYER))
        .cel(Cel { at: [-1, -1], ..on(0) }, [2, 2], &square)
        .raw_cel(Cel { at: [2, 0], ..on(1) }, [2, 2], &square)
        .cel(Cel { at: [i16::MAX, i16::MIN], ..on(2) }, [2, 2], &square);
    assert_eq!(flatten(&file), [[WHITE, CLEAR, RED, CLEAR, CLEAR, BLUE]]);
}

#[test]
fn hidden_layers_hidden_groups_and_references_are_left_out() {
    let file = stack(&[
        (Layer { flags: VISIBLE | 0x36, ..LAYER }, Some(RED)),
        (Layer { flags: 0, ..LAYER }, Some(GREEN)),
        (Layer { flags: VISIBLE | REFERENCE, ..LAYER }, Some(BLUE)),
        (Layer { flags: 0, ..GROUP }, None),
        (Layer { depth: 1, ..GROUP }, None),
        (Layer { depth: 2, ..LAYER }, Some(WHITE)),
    ]);
    assert_eq!(pixel(&file), RED);
}

#[test]
fn the_opacities_of_a_layer_and_a_cel_multiply() {
    let file =
        File::new([1, 1]).layer(Layer { opacity: 128, ..LAYER }).cel(Cel { opacity: 128, ..on(0) }, [1, 1], &RED);
    assert_eq!(pixel(&file), [255, 0, 0, 64]);
    assert_eq!(pixel(&file.with(|old| old.flags = 0)), [255, 0, 0, 128]);
}

#[test]
fn groups_blend_as_one_only_if_the_file_says_so() {
    let member = Layer { depth: 1, ..LAYER };
    let layers =
        [(LAYER, Some(BLUE)), (Layer { opacity: 51, ..GROUP }, None), (member, Some(RED)), (member, Some(GREEN))];
    assert_eq!(pixel(&stack(&layers)), GREEN);
    assert_eq!(pixel(&stack(&layers).with(|file| file.flags = 3)), [0, 51, 204, 255]);
}

#[test]
fn a_z_index_moves_a_cel_past_so_many_layers_but_not_under_the_background() {
    let top = |bottom: Layer, z_indices: [i16; 2]| {
        let file = File::new([1, 1]).layer(bottom).layer(Layer { flags: 0, ..LAYER }).layer(LAYER);
        let file = file.cel(Cel { z_index: z_indices[0], ..on(0) }, [1, 1], &RED);
        pixel(&file.cel(Cel { z_index: z_indices[1], ..on(2) }, [1, 1], &GREEN))
    };
    assert_eq!([[1, 0], [2, 0], [0, -1], [0, -2]].map(|z_indices| top(LAYER, z_indices)), [GREEN, RED, GREEN, RED]);
    assert_eq!(top(Layer { flags: VISIBLE | BACKGROUND, ..LAYER }, [0, -9]), GREEN);
}

/// The formulas of the W3C's "Compositing and Blending", in Aseprite's order, and then its own three.
fn blended(mode: u16, back: [f32; 3], front: [f32; 3]) -> [f32; 3] {
    let hard = |b: f32, s: f32| if s <= 0.5 { 2.0 * b * s } else { 1.0 - 2.0 * (1.0 - b) * (1.0 - s) };
    let (low, high) = (|c: [f32; 3]| c[0].min(c[1]).min(c[2]), |c: [f32; 3]| c[0].max(c[1]).max(c[2]));
    let lum = |c: [f32; 3]| 0.3 * c[0] + 0.59 * c[1] + 0.11 * c[2];
    let set_sat = |c: [f32; 3], of| c.map(|v| (v - low(c)) * (high(of) - low(of)) / (high(c) - low(c)));
    let set_lum = |c: [f32; 3], of| {
        let (c, l) = (c.map(|v| v + lum(of) - lum(c)), lum(of));
        c.map(|v| l + (v - l) * (l / (l - low(c))).min((1.0 - l) / (high(c) - l)).min(1.0))
    };
    std::array::from_fn(|channel| {
        let (b, s) = (back[channel], front[channel]);
        let lift = if b <= 0.25 { ((16.0 * b - 12.0) * b + 4.0) * b } else { b.sqrt() };
        let level = match mode {
            0 => s,
            1 => b * s,
            2 => b + s - b * s,
            3 => hard(s, b),
            4 => b.min(s),
            5 => b.max(s),
            6 => b / (1.0 - s),
            7 => 1.0 - (1.0 - b) / s,
            8 => hard(b, s),
            9 => b + (2.0 * s - 1.0) * if s <= 0.5 { b * (1.0 - b) } else { lift - b },
            10 => (b - s).abs(),
            11 => b + s - 2.0 * b * s,
            12 => set_lum(set_sat(front, back), back)[channel],
            13 => set_lum(set_sat(back, front), back)[channel],
            14 => set_lum(front, back)[channel],
            15 => set_lum(back, front)[channel],
            16 => b + s,
            17 => b - s,
            _ => b / s,
        };
        level.clamp(0.0, 1.0)
    })
}

#[test]
fn each_blend_mode_follows_its_formula() {
    let mut rng = Random::new(1).rng();
    let mut row = || -> Vec<Pixel> {
        (0..200).map(|_| [1..255, 1..255, 1..255, 255..256].map(|range| rng.range::<u32>(range) as u8)).collect()
    };
    let (back, front) = (row(), row());
    for blend_mode in 0..19 {
        let file = File::new([200, 1]).layer(LAYER).layer(Layer { blend_mode, ..LAYER });
        let file = file.cel(on(0), [200, 1], &back.concat()).cel(on(1), [200, 1], &front.concat());
        for (index, actual) in flatten(&file)[0].iter().enumerate() {
            let [back, front] =
                [back[index], front[index]].map(|[rgb @ .., _]| rgb.map(|level| f32::from(level) / 255.0));
            let expected = blended(blend_mode, back, front).map(|level| level * 255.0);
            let is_near =
                expected.iter().zip(actual).all(|(expected, &actual)| (expected - f32::from(actual)).abs() < 1.5);
            assert!(is_near, "mode {blend_mode} gives {actual:?} and not {expected:?}");
        }
    }
}

#[test]
fn a_blend_mode_fades_to_normal_with_its_backdrop() {
    let multiplied =
        |alpha| pixel(&stack(&[(LAYER, Some([0, 0, 0, alpha])), (Layer { blend_mode: 1, ..LAYER }, Some(WHITE))]));
    assert_eq!([0, 128, 255].map(multiplied), [WHITE, [63, 63, 63, 255], [0, 0, 0, 255]]);
}

#[test]
fn grayscale_has_a_level_and_an_alpha() {
    let file = File::new([2, 1]).with(|file| file.bits = 16).layer(LAYER).layer(Layer { blend_mode: 1, ..LAYER });
    let file = file.cel(on(0), [2, 1], &[200, 255, 90, 40]).cel(on(1), [1, 1], &[51, 255]);
    assert_eq!(flatten(&file), [[[40, 40, 40, 255], [90, 90, 90, 40]]]);
}

#[test]
fn indices_follow_each_frames_palette_and_one_is_transparent_without_a_background() {
    let faint = [9, 8, 7, 100];
    let file = |layer| {
        (File::new([3, 1]).with(|file| (file.bits, file.transparent) = (8, 1)))
            .palette(3, &[RED, GREEN, faint])
            .old_palette(&[[1, 1, 1]])
            .layer(layer)
            .cel(on(0), [3, 1], &[0, 1, 2])
            .frame(100)
            .palette(3, &[BLUE])
            .link(on(0), 0)
    };
    assert_eq!(flatten(&file(LAYER)), [[RED, CLEAR, faint], [RED, CLEAR, BLUE]]);
    assert_eq!(flatten(&file(Layer { flags: VISIBLE | BACKGROUND, ..LAYER }))[1], [RED, GREEN, BLUE]);
    let old = File::new([1, 1]).with(|file| file.bits = 8).old_palette(&[[0; 3], [4, 5, 6]]).layer(LAYER);
    assert_eq!(pixel(&old.cel(on(0), [1, 1], &[1])), [4, 5, 6, 255]);
}

#[test]
fn a_palette_may_have_more_colours_than_an_index_can_reach() {
    assert_eq!(pixel(&stack(&[(LAYER, Some(RED))]).palette(300, &[BLUE; 300])), RED);
}

#[test]
fn a_link_shows_the_cel_of_an_earlier_frame() {
    let file = File::new([1, 1]).layer(LAYER).cel(on(0), [1, 1], &RED).frame(100).frame(100).link(on(0), 0);
    assert_eq!(flatten(&file), [[RED], [CLEAR], [RED]]);
}

#[test]
fn tiles_are_flipped_and_clipped() {
    let tileset = [[CLEAR; 4], [RED, GREEN, BLUE, WHITE]].concat().concat();
    let file = File::new([2, 2]).tileset([2, 2], 2, Some(&tileset)).layer(TILE_LAYER);
    let shown = |entry: u32| flatten(&file.clone().tiles(on(0), [1, 1], &[entry])).remove(0);
    let (x, y, diagonal) = (1 << 31, 1 << 30, 1 << 29);
    assert_eq!(shown(1), [RED, GREEN, BLUE, WHITE]);
    assert_eq!(shown(1 | x), [GREEN, RED, WHITE, BLUE]);
    assert_eq!(shown(1 | y), [BLUE, WHITE, RED, GREEN]);
    assert_eq!(shown(1 | diagonal), [RED, BLUE, GREEN, WHITE]);
    assert_eq!(shown(1 | diagonal | x), [BLUE, RED, WHITE, GREEN]);
    assert_eq!(shown(77), [CLEAR; 4]);
    let offset = file.clone().tiles(Cel { at: [-1, -1], ..on(0) }, [2, 2], &[1, 0, 1, 1]);
    assert_eq!(flatten(&offset), [[WHITE, CLEAR, GREEN, RED]]);
}
