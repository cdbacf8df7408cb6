//! The systems in their order, with their times and threads, and what keeps them apart.

use std::collections::BTreeMap;

use stoa::prelude::*;
use stoa::{Profiler, ScheduledSystem, short_name};
use stoa_ui::egui::{self, Ui};

use super::rows;

#[derive(Default)]
pub struct SystemsTab {
    systems: Vec<ScheduledSystem>,
    /// The recent mean of each, in microseconds.
    times: Vec<f32>,
    selected: Option<usize>,
    /// While the tab has the profiler on, whether the game had.
    was_profiling: Option<bool>,
}

impl SystemsTab {
    pub fn between_frames(&mut self, app: &mut App, is_shown: bool) {
        match (is_shown, self.was_profiling) {
            (true, None) => {
                let was_profiling = Some(app.world().resource::<Profiler>().is_enabled());
                let systems = app.set_profiling(true).scheduled_systems();
                *self = Self { times: vec![0.0; systems.len()], systems, selected: None, was_profiling };
            }
            (false, Some(was_profiling)) => {
                app.set_profiling(was_profiling);
                self.was_profiling = None;
            }
            _ => {}
        }
    }

    pub fn show(&mut self, ui: &mut Ui, world: &World) {
        let stats = world.resource::<Profiler>().systems();
        for (mean, stats) in self.times.iter_mut().zip(stats) {
            *mean += (stats.duration.as_secs_f32() * 1e6 - *mean) * 0.1;
        }
        ui.weak(format!("{:>8} {:>8} {:>6}  stage and system, in order", "µs", "rows", "thread"));
        let height = ui.available_height() * if self.selected.is_some() { 0.6 } else { 1.0 };
        rows(ui, self.systems.len(), height, |ui, index| {
            let ScheduledSystem { name, stage, .. } = self.systems[index];
            let stats = stats.get(index).filter(|stats| stats.name == name);
            let thread = stats.and_then(|stats| stats.thread).map_or("main".to_owned(), |number| number.to_string());
            ui.label(format!("{:>8.1} {:>8} {thread:>6}", self.times[index], stats.map_or(0, |stats| stats.rows)));
            let mut text = egui::RichText::new(format!("{}: {}", short_name(stage), short_name(name)));
            let conflicts = self.selected.map_or(&[][..], |selected| &self.systems[selected].conflicts);
            if conflicts.iter().any(|&(other, _)| other == index) {
                text = text.color(ui.visuals().warn_fg_color);
            }
            if ui.selectable_label(self.selected == Some(index), text).clicked() {
                self.selected = Some(index);
            }
        });
        if let Some(selected) = self.selected {
            ui.separator();
            egui::ScrollArea::vertical().id_salt("details").show(ui, |ui| self.details(ui, &self.systems[selected]));
        }
    }

    fn details(&self, ui: &mut Ui, system: &ScheduledSystem) {
        ui.strong(system.name);
        if system.is_exclusive {
            ui.label("It takes the whole world, and so runs alone.");
        }
        for (verb, types) in [("Writes", &system.writes), ("Reads", &system.reads)] {
            if !types.is_empty() {
                ui.label(format!("{verb} {}", Vec::from_iter(types.iter().map(|name| short_name(name))).join(", ")));
            }
        }
        let mut by_type = BTreeMap::<_, Vec<_>>::new();
        for &(other, data) in &system.conflicts {
            by_type.entry(short_name(data)).or_default().push(short_name(self.systems[other].name));
        }
        for (data, others) in by_type {
            let text = format!("{data} keeps it from running beside {}", others.join(", "));
            ui.colored_label(ui.visuals().warn_fg_color, text);
        }
    }
}
