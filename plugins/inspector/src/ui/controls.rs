//! The buttons and the slider that move through time.

use stoa_ui::egui::{self, Button, Ui};

use super::Wishes;
use crate::travel::{Debugger, Mode, Moment, Request};
use crate::values::memory;

pub fn show(ui: &mut Ui, debugger: &Debugger, moment: Moment, wishes: &mut Wishes) {
    ui.horizontal_wrapped(|ui| buttons(ui, debugger, moment, &mut wishes.requests));
    if let Some(span) = debugger.timeline.history.present.span() {
        slider(ui, debugger, span, moment, &mut wishes.requests);
    }
    let status = match debugger.timeline.last_step.as_ref().filter(|_| moment.steps > 0) {
        Some(step) => format!("In tick {}, after {step}", moment.ticks_begun()),
        None => format!("Tick {}", moment.tick),
    };
    ui.add(egui::Label::new(egui::RichText::new(status).strong()).truncate());
    ui.horizontal_wrapped(|ui| recording(ui, debugger, &mut wishes.requests));
}

fn buttons(ui: &mut Ui, debugger: &Debugger, moment: Moment, requests: &mut Vec<Request>) {
    let timeline = &debugger.timeline;
    let (is_past, first) = (timeline.past.is_some(), timeline.history.present.span().map(|(first, _)| first));
    let can_go_back = first.is_some_and(|first| Moment::after(first) < moment);
    let mut button = |is_enabled, label: &str, tip: &str, request| {
        if ui.add_enabled(is_enabled, Button::new(label)).on_hover_text(tip).clicked() {
            requests.push(request);
        }
    };
    match (debugger.mode, is_past) {
        (Mode::Paused, false) => button(true, "Resume", "Lets the game go on", Request::Resume),
        (Mode::Paused, true) => button(true, "Replay", "Plays the recording from here", Request::Play),
        _ => button(true, "Pause", "Stops the ticks", Request::Pause),
    }
    let tick_before = Moment::after(moment.ticks_begun().saturating_sub(1));
    let step_before =
        moment.steps.checked_sub(1).map_or(Moment::last_in(moment.tick), |steps| Moment { steps, ..moment });
    button(can_go_back, "< Tick", "Goes back one tick", Request::Seek(tick_before));
    button(can_go_back, "< System", "Goes back one system, or one flush of commands", Request::Seek(step_before));
    button(first.is_some(), "System >", "Runs one system, or one flush of commands", Request::NextStep);
    button(true, "Tick >", "Runs one tick", Request::NextTick);
    if is_past {
        button(true, "Branch", "Lets the game go on from here, in a new branch", Request::Resume);
    }
}

/// The strip below it has a notch for each snapshot, and is red where a stretch does not replay.
fn slider(ui: &mut Ui, debugger: &Debugger, (first, last): (u64, u64), moment: Moment, requests: &mut Vec<Request>) {
    let mut tick = moment.tick;
    ui.spacing_mut().slider_width = ui.available_width();
    let slider = ui.add(egui::Slider::new(&mut tick, first..=last).show_value(false).smart_aim(false));
    if slider.changed() {
        requests.push(Request::Seek(Moment::after(tick)));
    }

    let (strip, _) =
        ui.allocate_exact_size(egui::vec2(ui.available_width(), slider.rect.height() / 4.0), egui::Sense::hover());
    let track = strip.x_range().shrink(slider.rect.height() * 0.4);
    let x = |tick: u64| egui::lerp(track, (tick - first) as f32 / (last - first).max(1) as f32);
    let stretches = &debugger.timeline.history.present.stretches;
    let has_room_for_notches = (stretches.len() as f32) * strip.height() < track.span();
    for stretch in stretches {
        let (start, end) = (x(stretch.script.start), x(stretch.script.end()));
        if stretch.replays == Some(false) {
            let rect = egui::Rect::from_x_y_ranges(start..=end, strip.y_range());
            ui.painter().rect_filled(rect, 0.0, ui.visuals().error_fg_color);
        }
        if has_room_for_notches {
            ui.painter().vline(start, strip.y_range(), ui.visuals().widgets.noninteractive.fg_stroke);
        }
    }
    slider.accessible_name("Timeline");
}

fn recording(ui: &mut Ui, debugger: &Debugger, requests: &mut Vec<Request>) {
    let (history, mut is_recording) = (&debugger.timeline.history, debugger.timeline.is_recording);
    if ui.checkbox(&mut is_recording, "Record").on_hover_text("Turning this off forgets the past").changed() {
        requests.push(Request::Record(is_recording));
    }
    let Some((first, last)) = history.present.span() else { return };
    ui.weak(format!("{first} to {last}, {} of {}", memory(history.bytes), memory(history.budget)));
    let check = ui.button("Check").on_hover_text("Replays the recording, to find nondeterminism");
    if check.clicked() {
        requests.push(Request::Check);
    }
    if !history.others.is_empty() {
        ui.end_row();
        let mut numbers = Vec::from_iter(history.others.iter().chain([&history.present]).map(|branch| branch.number));
        numbers.sort_unstable();
        for number in numbers {
            if ui.selectable_label(number == history.present.number, format!("Branch {number}")).clicked() {
                requests.push(Request::SwitchBranch(number));
            }
        }
    }
}
