//! Each watch with its condition and its plot.

use stoa::prelude::*;
use stoa_ui::egui::{self, Ui};
use stoa_ui::egui_plot::{AxisHints, Line, Plot, VLine};

use super::Wishes;
use crate::travel::{Moment, Request, Stop, Subject, Watch, Watches};
use crate::values::brief;

const STOPS: [(Stop, &str); 5] = [
    (Stop::Never, "never"),
    (Stop::Changes, "on a change"),
    (Stop::Above, "above"),
    (Stop::Below, "below"),
    (Stop::NaN, "on NaN"),
];

pub fn show(ui: &mut Ui, world: &mut World, moment: Moment, wishes: &mut Wishes) {
    world.resource_scope(|world, watches: &mut Watches| {
        if watches.list.is_empty() {
            ui.label("Click `watch` beside a field to plot it, or to stop the game on it.");
        }
        let mut has_changed = false;
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            watches.list.retain_mut(|watch| {
                let shown = ui.push_id(watch.field.to_string(), |ui| {
                    let stays = ui.horizontal_wrapped(|ui| heading(ui, world, watch, wishes)).inner;
                    has_changed |= ui.horizontal_wrapped(|ui| condition(ui, watch)).inner;
                    plot(ui, watch, moment, wishes);
                    ui.separator();
                    stays
                });
                shown.inner
            });
        });
        if has_changed {
            watches.start_afresh();
        }
    });
}

/// Returns whether the watch stays.
fn heading(ui: &mut Ui, world: &World, Watch { field, .. }: &Watch, wishes: &mut Wishes) -> bool {
    ui.strong(field.to_string());
    ui.label(field.view(world).map_or_else(|| "(not there)".to_owned(), brief));
    if ui.small_button("why").clicked() {
        wishes.requests.push(Request::Ask(Subject::Field(field.clone())));
    }
    !ui.small_button("Remove").clicked()
}

/// Returns whether it was changed.
fn condition(ui: &mut Ui, watch: &mut Watch) -> bool {
    let before = (watch.stop, watch.limit.to_bits(), watch.of_any_entity);
    ui.label("Stop");
    STOPS.into_iter().for_each(|(stop, label)| _ = ui.selectable_value(&mut watch.stop, stop, label));
    if matches!(watch.stop, Stop::Above | Stop::Below) {
        ui.add(egui::DragValue::new(&mut watch.limit).update_while_editing(false)).accessible_name("Limit");
    }
    if watch.field.entity().is_some() && !matches!(watch.stop, Stop::Never | Stop::Changes) {
        ui.checkbox(&mut watch.of_any_entity, "in any entity");
    }
    before != (watch.stop, watch.limit.to_bits(), watch.of_any_entity)
}

/// A click goes to that tick.
fn plot(ui: &mut Ui, watch: &Watch, moment: Moment, wishes: &mut Wishes) {
    let finite = watch.samples.iter().filter(|(_, value)| value.is_finite());
    let points = Vec::from_iter(finite.map(|(&tick, &value)| [tick as f64, value]));
    if points.is_empty() {
        return;
    }
    let (color, line) = (ui.visuals().hyperlink_color, ui.spacing().interact_size.y);
    let plot = Plot::new("plot").height(7.0 * line).y_axis_min_width(line).allow_scroll(false).allow_drag(false);
    let plot = plot.custom_x_axes(vec![AxisHints::new_x().label_spacing(line..=2.0 * line).min_thickness(line)]);
    let shown = plot.show(ui, |plot| {
        // A tick with no sample is a gap, and no slope.
        for run in points.chunk_by(|[before, _], [tick, _]| tick - before == 1.0) {
            plot.line(Line::new(watch.field.name(), run.to_vec()).color(color));
        }
        plot.vline(VLine::new("", moment.tick as f64).color(egui::Color32::GRAY));
        plot.pointer_coordinate()
    });
    if let Some(point) = shown.inner.filter(|_| shown.response.clicked()) {
        wishes.requests.push(Request::Seek(Moment::after(point.x.round() as u64)));
    }
}
