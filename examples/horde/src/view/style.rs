//! The look of the UI.

use stoa_ui::egui::{self, Color32, FontId, Stroke, vec2};

pub const INK: Color32 = Color32::from_rgb(16, 12, 30);
pub const GOLD: Color32 = Color32::from_rgb(255, 210, 87);
pub const DUSK: Color32 = Color32::from_rgb(38, 28, 68);
pub const BONE: Color32 = Color32::from_rgb(226, 220, 210);
const VIOLET: Color32 = Color32::from_rgb(82, 52, 138);

pub fn apply(style: &mut egui::Style) {
    // The font's pixels are whole at multiples of 10.
    style.text_styles.values_mut().for_each(|font| *font = FontId::proportional(10.0));
    style.spacing.item_spacing = vec2(5.0, 4.0);
    style.spacing.window_margin = 12.into();
    let visuals = &mut style.visuals;
    *visuals = egui::Visuals { window_fill: INK, slider_trailing_fill: true, ..egui::Visuals::dark() };
    (visuals.window_stroke, visuals.selection.bg_fill) = (Stroke::new(1.0, VIOLET), VIOLET);
    let widgets = &mut visuals.widgets;
    visuals.extreme_bg_color = DUSK;
    widgets.noninteractive.fg_stroke.color = BONE;
    for (look, fill, edge) in [
        (&mut widgets.inactive, DUSK, VIOLET),
        (&mut widgets.hovered, VIOLET, BONE),
        (&mut widgets.active, VIOLET, GOLD),
    ] {
        (look.bg_fill, look.weak_bg_fill, look.bg_stroke) = (fill, fill, Stroke::new(1.0, edge));
        (look.fg_stroke.color, look.corner_radius) = (BONE, 1.into());
    }
}
