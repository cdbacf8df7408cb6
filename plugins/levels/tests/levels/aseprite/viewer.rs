//! The screenshots of the example `view`.

#[path = "../../../examples/view/screenshot.rs"]
mod screenshot;
#[path = "../../../examples/view/subject.rs"]
mod subject;

use stoa::Color;

use super::writer::{File, LAYER, on};
use super::{CLEAR, Pixel, RED};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn shoot(size: [u16; 2], pixels: &[Pixel], background: Color) -> Outcome<Vec<Pixel>> {
    let folder = tempfile::tempdir()?;
    let (input, output) = (folder.path().join("a b.ASE"), folder.path().join("new/out.png"));
    std::fs::write(&input, File::new(size).layer(LAYER).cel(on(0), size, pixels.as_flattened()).bytes())?;
    screenshot::write(&input, &output, background)?;
    let image = image::open(output)?.into_rgba8();
    assert_eq!([image.width(), image.height()], size.map(u32::from));
    Ok(image.as_chunks().0.to_vec())
}

#[test]
fn a_screenshot_joins_its_pieces_and_has_straight_alpha() -> Outcome {
    let pixels: Vec<Pixel> =
        (0..2049_u32 * 2).map(|at| [at as u8, (at / 17) as u8, 200, 255 - (at % 128) as u8]).collect();
    for size in [[2049, 2], [2, 2049]] {
        let shot = shoot(size, &pixels, Color::TRANSPARENT)?;
        assert!(shot.as_flattened().iter().zip(pixels.as_flattened()).all(|(a, &b)| a.abs_diff(b) <= 3));
    }
    assert_eq!(shoot([2, 1], &[RED, CLEAR], Color::rgb(30, 144, 255))?, [RED, [30, 144, 255, 255]]);
    Ok(())
}
