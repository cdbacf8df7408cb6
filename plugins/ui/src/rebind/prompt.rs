//! The dialog that waits for the player to press something.

use std::ops::Range;

use egui::{Id, Modal, Ui};
use stoa::{Control, KeyCode};

use super::{edit, listener};

/// A gamepad has no Escape, since any of its buttons can be bound. So waiting cancels too.
const PATIENCE_SECONDS: f64 = 5.0;

#[derive(Clone)]
pub struct Prompt {
    /// Its place in `Action::ALL`.
    pub action: usize,
    /// `None` for a new one.
    pub binding: Option<usize>,
    /// How many controls the binding has, and which of them are asked for.
    parts: usize,
    pub asked: Range<usize>,
    answers: Vec<Control>,
    deadline: f64,
    last_pass: u64,
}

pub enum Answer {
    Controls(Vec<Control>),
    Remove,
    Cancel,
}

impl Prompt {
    pub fn new(ui: &Ui, action: usize, binding: Option<usize>, parts: usize, asked: Range<usize>) -> Self {
        let (deadline, last_pass) = (ui.ctx().time() + PATIENCE_SECONDS, ui.ctx().cumulative_pass_nr());
        Self { action, binding, parts, asked, answers: Vec::new(), deadline, last_pass }
    }

    /// Returns `None` while it is still waiting.
    pub fn show(&mut self, ui: &Ui, id: Id, name: &str) -> Option<Answer> {
        let (egui, now, pass) = (ui.ctx(), ui.ctx().time(), ui.ctx().cumulative_pass_nr());
        let was_hidden = std::mem::replace(&mut self.last_pass, pass) + 1 < pass;
        if was_hidden || now > self.deadline {
            return Some(Answer::Cancel);
        }
        if let Some(answer) = listener::heard(egui).into_iter().find_map(|control| self.hear(control, now)) {
            return Some(answer);
        }
        let part = part_name(self.parts, self.asked.start + self.answers.len());
        let buttons = Modal::new(id).show(egui, |ui| {
            ui.label(format!("Press a key or button for {name} {part}").trim_end());
            ui.weak(format!("Escape cancels, as does waiting {} s", (self.deadline - now).ceil()));
            ui.horizontal(|ui| (ui.button("Cancel"), self.binding.map(|_| ui.button("Remove")))).inner
        });
        match buttons.inner {
            (cancel, _) if cancel.clicked() => Some(Answer::Cancel),
            (_, Some(remove)) if remove.clicked() => Some(Answer::Remove),
            (cancel, remove) => {
                listener::request(egui, remove.iter().chain([&cancel]).map(|button| button.rect).collect());
                None
            }
        }
    }

    fn hear(&mut self, control: Control, now: f64) -> Option<Answer> {
        if control == KeyCode::Escape.into() {
            return Some(Answer::Cancel);
        }
        if let Some(stick) = edit::whole_stick(control, self.asked.len()).filter(|_| self.answers.is_empty()) {
            return Some(Answer::Controls(stick.controls().to_vec()));
        }
        if !self.answers.contains(&control) {
            self.answers.push(control);
        }
        self.deadline = now + PATIENCE_SECONDS;
        (self.answers.len() == self.asked.len()).then(|| Answer::Controls(self.answers.clone()))
    }
}

/// What one control of a binding of `parts` controls does.
fn part_name(parts: usize, part: usize) -> &'static str {
    match parts {
        4 => ["up", "down", "left", "right"][part],
        2 => ["(-)", "(+)"][part],
        _ => "",
    }
}
