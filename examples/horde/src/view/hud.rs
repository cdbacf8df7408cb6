//! The look of the UI, and the bars and figures that are shown over a run.

use egui::{Align2, Color32, FontId, Id, Stroke, StrokeKind, pos2, vec2};

use super::*;

pub const INK: Color32 = Color32::from_rgb(16, 12, 30);
pub const GOLD: Color32 = Color32::from_rgb(255, 210, 87);
const BONE: Color32 = Color32::from_rgb(226, 220, 210);
const VIOLET: Color32 = Color32::from_rgb(82, 52, 138);

pub fn style(style: &mut egui::Style) {
    // The font's pixels are whole at multiples of 10.
    style.text_styles.values_mut().for_each(|font| *font = FontId::proportional(10.0));
    style.spacing.item_spacing = vec2(5.0, 4.0);
    style.spacing.window_margin = 12.into();
    style.interaction.selectable_labels = false;
    let visuals = &mut style.visuals;
    *visuals = egui::Visuals { window_fill: INK, slider_trailing_fill: true, ..egui::Visuals::dark() };
    (visuals.window_stroke, visuals.selection.bg_fill) = (Stroke::new(1.0, VIOLET), VIOLET);
    let (widgets, dusk) = (&mut visuals.widgets, Color32::from_rgb(38, 28, 68));
    visuals.extreme_bg_color = dusk;
    widgets.noninteractive.fg_stroke.color = BONE;
    for (look, fill, edge) in [
        (&mut widgets.inactive, dusk, VIOLET),
        (&mut widgets.hovered, VIOLET, BONE),
        (&mut widgets.active, VIOLET, GOLD),
    ] {
        (look.bg_fill, look.weak_bg_fill, look.bg_stroke) = (fill, fill, Stroke::new(1.0, edge));
        (look.fg_stroke.color, look.corner_radius) = (BONE, 1.into());
    }
}

pub(super) fn show(gui: Gui, run: Res<Run>, art: Res<Art>, bosses: Query<&Monster, With<Boss>>) {
    let witch = &run.witch;
    egui::Area::new(Id::unique("hud")).fixed_pos([0.0, 0.0]).interactable(false).show(&gui, |ui| {
        let (egui::Vec2 { x: width, y: height }, painter) =
            (gui.content_rect().size(), gui.layer_painter(ui.layer_id()));
        let bar = |left, top, size, fraction: f32, [r, g, b]: [u8; 3]| {
            let mut rect = egui::Rect::from_min_size(pos2(left, top), size);
            painter.rect(rect, 0, Color32::from_rgb(38, 28, 68), Stroke::new(1.0, INK), StrokeKind::Outside);
            rect.set_width(size.x * fraction.clamp(0.0, 1.0));
            painter.rect_filled(rect, 0, Color32::from_rgb(r, g, b));
            painter.rect_filled(rect.with_max_y(top + 1.0), 0, Color32::from_white_alpha(70));
        };
        let text = |x, y, align, size: f32, words: String| {
            for (offset, color) in [(size / 10.0, INK), (0.0, BONE)] {
                painter.text(pos2(x + offset, y + offset), align, &words, FontId::proportional(size), color);
            }
        };
        bar(6.0, 5.0, vec2(width - 12.0, 4.0), run.experience as f32 / run.goal() as f32, [60, 220, 140]);
        bar(6.0, 14.0, vec2(run.max_health(), 10.0), witch.health / run.max_health(), [207, 58, 69]);
        bar(6.0, 27.0, vec2(50.0, 3.0), 1.0 - witch.dash_wait as f32 / Witch::DASH_PERIOD as f32, [255, 210, 87]);
        text(9.0, 13.0, Align2::LEFT_TOP, 10.0, format!("{}/{:.0}", witch.health.max(0.0).ceil(), run.max_health()));
        text(width / 2.0, 10.0, Align2::CENTER_TOP, 20.0, run.clock());
        text(width - 7.0, 13.0, Align2::RIGHT_TOP, 10.0, format!("Level {}   {} slain", run.level, run.kills));
        for boss in &bosses {
            let health = boss.health / boss.kind.stats().health;
            bar(width / 2.0 - 120.0, height - 18.0, vec2(240.0, 7.0), health, [232, 56, 180]);
            text(width / 2.0, height - 20.0, Align2::CENTER_BOTTOM, 10.0, "THE REAPER".into());
        }
        for (slot, &upgrade) in Upgrade::ALL.iter().filter(|&&upgrade| run.rank(upgrade) > 0).enumerate() {
            let place = egui::Rect::from_min_size(pos2(5.0 + 20.0 * slot as f32, 34.0), vec2(16.0, 16.0));
            ui.put(place, gui.sprite(&art.icons, upgrade as u32));
            text(place.max.x + 2.0, 55.0, Align2::RIGHT_BOTTOM, 10.0, run.rank(upgrade).to_string());
        }
    });
}
