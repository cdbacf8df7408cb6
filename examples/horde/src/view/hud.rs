//! The bars and figures that are shown over a run.

use egui::{Align2, Color32, FontId, Id, Stroke, StrokeKind, pos2, vec2};

use super::style::{BONE, DUSK, INK};
use super::*;

pub(super) fn show(gui: Gui, run: Res<Run>, art: Res<Art>, bosses: Query<&Monster, With<Boss>>) {
    let witch = &run.witch;
    egui::Area::new(Id::unique("hud")).fixed_pos([0.0, 0.0]).interactable(false).show(&gui, |ui| {
        let (egui::Vec2 { x: width, y: height }, painter) =
            (gui.content_rect().size(), gui.layer_painter(ui.layer_id()));
        let bar = |left, top, size, fraction: f32, [r, g, b]: [u8; 3]| {
            let mut rect = egui::Rect::from_min_size(pos2(left, top), size);
            painter.rect(rect, 0, DUSK, Stroke::new(1.0, INK), StrokeKind::Outside);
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
