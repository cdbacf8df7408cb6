//! What the inspector has to say: what is wrong with the recording, and what came of the last request and question.

use stoa_ui::egui::{self, Ui};

use super::Wishes;
use crate::travel::{Answer, Debugger, Moment, Request};

const MOST_CHANGES: usize = 6;

pub fn show(ui: &mut Ui, debugger: &mut Debugger, moment: Moment, wishes: &mut Wishes) {
    let error = debugger.timeline.error.as_ref().map(|error| format!("Not recording: {error}."));
    let errors = Vec::from_iter(error.into_iter().chain(mismatch(debugger, moment)));
    if errors.is_empty() && debugger.notice.is_none() && debugger.answer.is_none() {
        return;
    }
    let frame = egui::Frame::new().inner_margin(ui.spacing().item_spacing.yx());
    egui::Panel::bottom("answer").resizable(false).frame(frame).show(ui, |ui| {
        errors.into_iter().for_each(|error| _ = ui.colored_label(ui.visuals().error_fg_color, error));
        if let Some(notice) = &debugger.notice {
            ui.colored_label(ui.visuals().warn_fg_color, notice);
        }
        debugger.answer.take_if(|answer| changes(ui, answer, wishes));
    });
}

fn mismatch(debugger: &Debugger, moment: Moment) -> Option<String> {
    let stretches = debugger.timeline.history.present.stretches.iter().filter(|it| it.replays == Some(false));
    let mut spans = stretches.map(|stretch| (stretch.script.start, stretch.script.end()));
    let (start, end) = spans.rfind(|&(start, end)| (start..=end).contains(&moment.tick))?;
    Some(format!(
        "Replaying from tick {start} to {end} misses the recorded checksum, so only the snapshots at its ends are \
         offered. Check looks for the cause."
    ))
}

/// Returns whether it is dismissed.
fn changes(ui: &mut Ui, answer: &Answer, wishes: &mut Wishes) -> bool {
    let heading = ui.horizontal_wrapped(|ui| {
        ui.strong(answer.subject.to_string());
        if let Some(entity) = answer.subject.entity()
            && ui.small_button("Select").clicked()
        {
            wishes.select = Some(entity);
        }
        ui.small_button("Dismiss").clicked()
    });
    for change in answer.changes.iter().rev().take(MOST_CHANGES) {
        ui.horizontal_wrapped(|ui| {
            if ui.small_button("Go").on_hover_text("Shows the world just after this change").clicked() {
                wishes.requests.push(Request::Seek(change.moment));
            }
            ui.colored_label(ui.visuals().strong_text_color(), answer.describe(change));
        });
    }
    if answer.changes.len() > MOST_CHANGES {
        ui.label(format!("and {} times before that in the same tick", answer.changes.len() - MOST_CHANGES));
    }
    answer.remarks().for_each(|remark| _ = ui.label(remark));
    heading.inner
}
