//! What the inspector has to say: what is wrong with the recording, and what came of the last request and question.

use stoa::prelude::*;
use stoa_ui::egui::{self, Ui};

use super::Wishes;
use crate::travel::{Deaths, Debugger, Inquiry, Moment, Recheck, Request, Toll, Why};

/// Of an answer.
const MOST_LINES: usize = 6;

pub fn show(ui: &mut Ui, debugger: &mut Debugger, moment: Moment, wishes: &mut Wishes) {
    let error = debugger.timeline.error.as_ref().map(|error| format!("Cannot record: {error}."));
    let errors = Vec::from_iter(error.into_iter().chain(mismatch(debugger, moment)));
    if errors.is_empty() && debugger.notice.is_none() && debugger.inquiry.is_none() {
        return;
    }
    let frame = egui::Frame::new().inner_margin(ui.spacing().item_spacing.yx());
    egui::Panel::bottom("answer").resizable(false).frame(frame).show(ui, |ui| {
        errors.into_iter().for_each(|error| _ = ui.colored_label(ui.visuals().error_fg_color, error));
        if let Some(notice) = &debugger.notice {
            ui.colored_label(ui.visuals().warn_fg_color, notice);
        }
        debugger.inquiry.take_if(|inquiry| match inquiry {
            Inquiry::Why(why) => changes(ui, why, wishes),
            Inquiry::Deaths(deaths) => tolls(ui, deaths, wishes),
            Inquiry::Recheck(recheck) => report(ui, recheck, wishes),
        });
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

/// Returns whether the answer is dismissed, as do the functions that call it.
fn heading(ui: &mut Ui, text: String) -> bool {
    let row = ui.horizontal_wrapped(|ui| {
        ui.strong(text);
        ui.small_button("Dismiss").clicked()
    });
    row.inner
}

/// Its button shows a moment, and selects an entity.
fn line(ui: &mut Ui, text: &str, moment: Moment, entity: Option<Entity>, wishes: &mut Wishes) {
    ui.horizontal_wrapped(|ui| {
        if ui.small_button("Go").clicked() {
            wishes.requests.push(Request::Seek(moment));
            wishes.select = entity;
        }
        ui.colored_label(ui.visuals().strong_text_color(), text);
    });
}

fn changes(ui: &mut Ui, why: &Why, wishes: &mut Wishes) -> bool {
    let is_dismissed = heading(ui, why.subject.to_string());
    for change in why.changes.iter().rev().take(MOST_LINES) {
        line(ui, &why.describe(change), change.moment, why.subject.entity(), wishes);
    }
    if why.changes.len() > MOST_LINES {
        ui.label(format!("and {} times before that in the same tick", why.changes.len() - MOST_LINES));
    }
    why.remarks().for_each(|remark| _ = ui.label(remark));
    is_dismissed
}

fn tolls(ui: &mut Ui, deaths: &Deaths, wishes: &mut Wishes) -> bool {
    let verb = if deaths.is_searching() { "Searching" } else { "Despawned in" };
    let is_dismissed = heading(ui, format!("{verb} ticks {} to {}", deaths.searched_from + 1, deaths.until));
    for Toll { cause, count, entity, moment } in deaths.tolls.iter().take(MOST_LINES) {
        let text = format!("{count} by {cause}, lately {entity} in tick {}", moment.tick + 1);
        line(ui, &text, *moment, Some(*entity), wishes);
    }
    if deaths.tolls.is_empty() && !deaths.is_searching() {
        ui.label("None that the search matches.");
    } else if deaths.tolls.len() > MOST_LINES {
        ui.label(format!("and some by {} other causes: narrow the search", deaths.tolls.len() - MOST_LINES));
    }
    if deaths.unseen > 0 {
        ui.label(format!("{} stretches do not replay, and are left out.", deaths.unseen));
    }
    is_dismissed
}

fn report(ui: &mut Ui, recheck: &Recheck, wishes: &mut Wishes) -> bool {
    let is_dismissed = heading(ui, "Determinism".to_owned());
    match recheck.lead {
        Some((moment, entity)) => line(ui, &recheck.report, moment, entity, wishes),
        None => _ = ui.label(&recheck.report),
    }
    is_dismissed
}
