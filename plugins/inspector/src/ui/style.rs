//! The inspector looks the same in any game, whatever font, colours and scale that has given its own UI.

use stoa_ui::egui::{Color32, FontId, Style, TextStyle, vec2};

/// A style whose sizes are logical pixels, where a point is `zoom` of those.
pub fn unscaled(zoom: f32) -> Style {
    let (mut style, pixel) = (Style::default(), zoom.recip());
    for (kind, font) in &mut style.text_styles {
        // A game's font goes in front of the proportional family only.
        *font = FontId::monospace(pixel * if *kind == TextStyle::Heading { 14.0 } else { 12.0 });
    }
    style.interaction.selectable_labels = false;
    style.visuals.error_fg_color = Color32::LIGHT_RED;

    let Style { spacing, interaction, visuals, .. } = &mut style;
    (spacing.item_spacing.y, spacing.button_padding, spacing.interact_size.y) = (2.0, vec2(6.0, 1.0), 18.0);
    spacing.window_margin *= pixel;
    spacing.menu_margin *= pixel;
    for size in [&mut spacing.item_spacing, &mut spacing.button_padding, &mut spacing.interact_size] {
        *size *= pixel;
    }
    let widgets = &mut visuals.widgets;
    let looks = [&mut widgets.noninteractive, &mut widgets.inactive, &mut widgets.hovered, &mut widgets.active];
    let strokes = looks.into_iter().flat_map(|look| [&mut look.bg_stroke.width, &mut look.fg_stroke.width]);
    let lengths = [
        &mut spacing.indent,
        &mut spacing.slider_rail_height,
        &mut spacing.text_edit_width,
        &mut spacing.icon_width,
        &mut spacing.icon_width_inner,
        &mut spacing.icon_spacing,
        &mut spacing.tooltip_width,
        &mut spacing.scroll.bar_width,
        &mut spacing.scroll.floating_width,
        &mut interaction.interact_radius,
        &mut interaction.resize_grab_radius_side,
        &mut visuals.window_stroke.width,
    ];
    lengths.into_iter().chain(strokes).for_each(|length| *length *= pixel);
    style
}
