//! The sliders and the live plot that the three models share.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use stoa::prelude::*;
use stoa_ui::egui_plot::{Line, Plot};
use stoa_ui::{UiContext, UiPlugin, egui};

/// How many samples the plot keeps.
const HISTORY: usize = 600;

/// A slider reaches the model by pressing its action, whose value is how far along it is.
#[derive(Action, Clone, Copy)]
enum Tune {
    First,
    Second,
    Third,
    Fourth,
}

#[derive(Resource, Default)]
#[resource(transient)]
pub struct Panel {
    sliders: Vec<Slider>,
    curves: Vec<Curve>,
    restarts: bool,
}

struct Slider {
    name: &'static str,
    value: f64,
    range: RangeInclusive<f64>,
    step: f64,
    apply: fn(&mut World, f64),
}

struct Curve {
    name: &'static str,
    color: egui::Color32,
    measure: fn(&mut World) -> f64,
    /// Each with its tick.
    samples: VecDeque<[f64; 2]>,
}

#[derive(Stage)]
struct Tuning;

impl Panel {
    pub fn slider(
        mut self,
        name: &'static str,
        value: f64,
        range: RangeInclusive<f64>,
        step: f64,
        apply: fn(&mut World, f64),
    ) -> Self {
        assert!(self.sliders.len() < Tune::ALL.len(), "each slider needs an action");
        // The command line may have asked for more.
        let range = *range.start()..=range.end().max(value);
        self.sliders.push(Slider { name, value, range, step, apply });
        self
    }

    pub fn curve(mut self, name: &'static str, color: Color, measure: fn(&mut World) -> f64) -> Self {
        let color = egui::Color32::from_rgb(color.red, color.green, color.blue);
        self.curves.push(Curve { name, color, measure, samples: VecDeque::new() });
        self
    }

    pub fn add_to(self, app: &mut App) {
        app.add_plugin(UiPlugin::default()).insert_resource(self).add_actions::<Tune>();
        app.add_stage_before(FixedUpdate, Tuning).add_systems(Tuning, tune).add_systems(Update, show);
        let mut start = None;
        app.between_frames(move |app| -> Result<(), stoa::SnapshotError> {
            let start = match &start {
                Some(start) => start,
                None => start.insert(app.snapshot()?),
            };
            if std::mem::take(&mut app.world_mut().resource_mut::<Self>().restarts) {
                app.restore(start)?;
                app.world_mut().resource_scope(|world, panel: &mut Self| panel.begin_again(world.resource_mut()));
            }
            Ok(())
        });
    }

    /// The restored model has its first parameters, and the sliders are to stay where they are.
    fn begin_again(&mut self, map: &mut ActionMap) {
        self.curves.iter_mut().for_each(|curve| curve.samples.clear());
        self.sliders.iter().zip(Tune::ALL).for_each(|(slider, &action)| slider.press(action, map));
    }

    fn ui(&mut self, ui: &mut egui::Ui, world: &mut World) {
        ui.horizontal(|ui| {
            let time = world.resource_mut::<Time>();
            if ui.button(if time.is_paused() { "Resume" } else { "Pause" }).clicked() {
                time.set_paused(!time.is_paused());
            }
            self.restarts = ui.button("Restart").clicked();
            ui.label(format!("Tick {}", time.fixed().steps()));
        });
        for (slider, &action) in self.sliders.iter_mut().zip(Tune::ALL) {
            let widget = egui::Slider::new(&mut slider.value, slider.range.clone()).step_by(slider.step);
            let decimals = (-slider.step.log10()).ceil() as usize;
            if ui.add(widget.fixed_decimals(decimals).text(slider.name)).changed() {
                slider.press(action, world.resource_mut());
            }
        }
        ui.separator();
        for Curve { name, color, samples, .. } in &self.curves {
            ui.colored_label(*color, format!("{name}: {:.0}", samples.back().map_or(0.0, |[_, value]| *value)));
        }
        Plot::new("history").height(200.0).include_y(0.0).show(ui, |plot| {
            for Curve { name, color, samples, .. } in &self.curves {
                plot.line(Line::new(*name, Vec::from_iter(samples.iter().copied())).color(*color));
            }
        });
    }
}

impl Slider {
    fn press(&self, action: Tune, map: &mut ActionMap) {
        let fraction = egui::remap(self.value, self.range.clone(), 0.0..=1.0);
        map.press_with(action, [fraction as f32, 0.0]);
    }

    fn value_at(&self, fraction: f32) -> f64 {
        (egui::lerp(self.range.clone(), f64::from(fraction)) / self.step).round() * self.step
    }
}

impl Curve {
    fn sample(&mut self, world: &mut World) {
        let tick = world.resource::<Time>().fixed().steps() as f64;
        if self.samples.back().is_none_or(|&[last, _]| last < tick) {
            if self.samples.len() == HISTORY {
                self.samples.pop_front();
            }
            self.samples.push_back([tick, (self.measure)(world)]);
        }
    }
}

fn tune(world: &mut World) {
    let actions = *world.resource::<Actions<Tune>>();
    world.resource_scope(|world, panel: &mut Panel| {
        for (slider, &action) in panel.sliders.iter().zip(Tune::ALL) {
            if actions.just_pressed(action) {
                (slider.apply)(world, slider.value_at(actions.axis(action)));
            }
        }
    });
}

fn show(world: &mut World) {
    let gui = egui::Context::clone(world.resource::<UiContext>());
    world.resource_scope(|world, panel: &mut Panel| {
        panel.curves.iter_mut().for_each(|curve| curve.sample(world));
        egui::Window::new("Model").default_pos([8.0, 8.0]).default_width(260.0).show(&gui, |ui| panel.ui(ui, world));
    });
}
