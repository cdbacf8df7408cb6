//! Aseprite's blend modes. It works on the 8-bit sRGB levels, so this does too, and rounds as it does.

use aseprite_loader::binary::blend_mode::BlendMode;

use super::pixels::Pixel;

const FULL: i32 = 255;

/// `source` at `opacity` over `backdrop`.
pub(super) fn blend(mode: BlendMode, backdrop: Pixel, source: Pixel, opacity: u8) -> Pixel {
    let ([back @ .., back_alpha], [front @ .., alpha]) = (backdrop.map(i32::from), source.map(i32::from));
    let alpha = multiply(alpha, opacity.into());
    if alpha == 0 {
        return backdrop;
    }
    let total_alpha = alpha + back_alpha - multiply(alpha, back_alpha);
    let over = |color: [i32; 3]| zip(back, color, |back, color| back + (color - back) * alpha / total_alpha);
    let [red, green, blue] = match mode {
        _ if back_alpha == 0 => front,
        BlendMode::Normal => over(front),
        // The mode counts for as much as there is a backdrop to apply it to.
        _ => {
            let mixed = over(mix(mode, back, front));
            let towards_mixed = |from, weight| zip(from, mixed, |from, to| from + multiply(to - from, weight));
            towards_mixed(towards_mixed(over(front), back_alpha), multiply(back_alpha, alpha))
        }
    };
    [red, green, blue, total_alpha].map(|level| level as u8)
}

/// The product of two fractions of 255, rounded.
pub(super) fn multiply(a: i32, b: i32) -> i32 {
    let product = a * b + 128;
    (product + (product >> 8)) >> 8
}

/// The quotient of two fractions of 255, rounded, and at most the whole.
fn divide(a: i32, b: i32) -> i32 {
    match a {
        0 => 0,
        _ if a >= b => FULL,
        _ => (a * FULL + b / 2) / b,
    }
}

fn zip(a: [i32; 3], b: [i32; 3], combine: impl Fn(i32, i32) -> i32) -> [i32; 3] {
    [combine(a[0], b[0]), combine(a[1], b[1]), combine(a[2], b[2])]
}

/// The colour that a mode makes of two opaque ones.
fn mix(mode: BlendMode, back: [i32; 3], front: [i32; 3]) -> [i32; 3] {
    let channel: fn(i32, i32) -> i32 = match mode {
        BlendMode::Normal | BlendMode::Unknown(_) => return front,
        BlendMode::Hue => return with_luminosity(with_saturation(front, back), back),
        BlendMode::Saturation => return with_luminosity(with_saturation(back, front), back),
        BlendMode::Color => return with_luminosity(fractions(front), back),
        BlendMode::Luminosity => return with_luminosity(fractions(back), front),
        BlendMode::Multiply => multiply,
        BlendMode::Screen => screen,
        BlendMode::Overlay => |back, front| hard_light(front, back),
        BlendMode::Darken => i32::min,
        BlendMode::Lighten => i32::max,
        BlendMode::ColorDodge => |back, front| divide(back, FULL - front),
        BlendMode::ColorBurn => |back, front| FULL - divide(FULL - back, front),
        BlendMode::HardLight => hard_light,
        BlendMode::SoftLight => soft_light,
        BlendMode::Difference => |back, front| (back - front).abs(),
        BlendMode::Exclusion => |back, front| back + front - 2 * multiply(back, front),
        BlendMode::Addition => |back, front| (back + front).min(FULL),
        BlendMode::Subtract => |back, front| (back - front).max(0),
        BlendMode::Divide => divide,
    };
    zip(back, front, channel)
}

fn screen(back: i32, front: i32) -> i32 {
    back + front - multiply(back, front)
}

fn hard_light(back: i32, front: i32) -> i32 {
    if front < 128 { multiply(back, 2 * front) } else { screen(back, 2 * front - FULL) }
}

fn soft_light(back: i32, front: i32) -> i32 {
    let (back, strength) = (fraction(back), 2.0 * fraction(front) - 1.0);
    let room = match back {
        _ if strength <= 0.0 => back * (1.0 - back),
        ..=0.25 => ((16.0 * back - 12.0) * back + 3.0) * back,
        _ => back.sqrt() - back,
    };
    ((back + strength * room) * 255.0).round() as i32
}

fn fraction(level: i32) -> f64 {
    f64::from(level) / 255.0
}

fn fractions(color: [i32; 3]) -> [f64; 3] {
    color.map(fraction)
}

fn luminosity([red, green, blue]: [f64; 3]) -> f64 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

fn extremes([red, green, blue]: [f64; 3]) -> (f64, f64) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

/// The hue of `color`, as saturated as `model`.
fn with_saturation(color: [i32; 3], model: [i32; 3]) -> [f64; 3] {
    let ((low, high), (model_low, model_high)) = (extremes(fractions(color)), extremes(fractions(model)));
    fractions(color).map(|level| if high > low { (level - low) * (model_high - model_low) / (high - low) } else { 0.0 })
}

/// `color`, as bright as `model`. It fades towards grey as far as it must to stay in range.
fn with_luminosity(color: [f64; 3], model: [i32; 3]) -> [i32; 3] {
    let shift = luminosity(fractions(model)) - luminosity(color);
    let color = color.map(|level| level + shift);
    let (grey, (low, high)) = (luminosity(color), extremes(color));
    let fit = |level: f64| match (low < 0.0, high > 1.0) {
        (true, _) => grey + (level - grey) * grey / (grey - low),
        (_, true) => grey + (level - grey) * (1.0 - grey) / (high - grey),
        _ => level,
    };
    color.map(|level| (255.0 * fit(level)) as i32)
}
