//! What came of the last request, and of the last question.

use stoa_ui::egui::{self, Ui};

use super::Wishes;
use crate::travel::{Answer, Debugger, Request};

pub fn show(ui: &mut Ui, debugger: &mut Debugger, wishes: &mut Wishes) {
    if let Some(notice) = &debugger.notice {
        ui.colored_label(ui.visuals().warn_fg_color, notice);
    }
    debugger.answer.take_if(|answer| ui.group(|ui| changes(ui, answer, wishes)).inner);
}

/// Returns whether it is dismissed.
fn changes(ui: &mut Ui, answer: &Answer, wishes: &mut Wishes) -> bool {
    ui.take_available_width();
    let heading = ui.horizontal_wrapped(|ui| {
        ui.strong(answer.subject.to_string());
        if let Some(entity) = answer.subject.entity()
            && ui.small_button("Select").clicked()
        {
            wishes.select = Some(entity);
        }
        ui.small_button("Dismiss").clicked()
    });
    egui::ScrollArea::vertical().id_salt("changes").max_height(8.0 * ui.spacing().interact_size.y).show(ui, |ui| {
        for change in answer.changes.iter().rev() {
            ui.horizontal_wrapped(|ui| {
                if ui.small_button("Go").on_hover_text("Shows the world just after this change").clicked() {
                    wishes.requests.push(Request::Seek(change.moment));
                }
                ui.label(answer.describe(change));
            });
        }
    });
    answer.remarks().for_each(|remark| _ = ui.label(remark));
    heading.inner
}
