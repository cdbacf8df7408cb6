//! A component or a resource as a tree of its parts.

use stoa::{ReflectKind, Reflected};
use stoa_ui::egui::collapsing_header::CollapsingState;
use stoa_ui::egui::{self, Ui};

use super::{Wishes, editor};
use crate::field::Field;
use crate::travel::{Request, Subject};

/// The items of a list that are shown at once.
const PAGE_ITEMS: usize = 50;

pub fn whole(ui: &mut Ui, field: &Field, value: Reflected<'_>, starts_open: bool, wishes: &mut Wishes) {
    // By the type and not the entity, so that what is open stays so for the next one.
    ui.push_id((value.type_name(), field.name()), |ui| part(ui, &field.name(), field, value, starts_open, wishes));
}

fn part(ui: &mut Ui, name: &str, field: &Field, value: Reflected<'_>, starts_open: bool, wishes: &mut Wishes) {
    let mut heading = |ui: &mut Ui| {
        if field.path.is_empty() {
            ui.strong(name)
        } else {
            ui.label(name)
        };
        // Or a number that is half typed would go to the next entity.
        if let Some(new) = ui.push_id(field.owner, |ui| editor::show(ui, field, value, wishes)).inner {
            wishes.requests.push(Request::Edit(field.clone(), new));
        }
        if value.kind() != ReflectKind::Opaque {
            // At the edge, where a value that changes does not move them.
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| questions(ui, field, wishes));
        }
    };
    if value.fields().len() + value.items().len() == 0 {
        ui.horizontal(|ui| {
            ui.add_space(ui.spacing().indent);
            heading(ui);
        });
        return;
    }
    let id = ui.make_persistent_id(&field.path);
    let state = CollapsingState::load_with_default_open(ui.ctx(), id, starts_open);
    state.show_header(ui, heading).body(|ui| {
        for (name, value) in value.fields() {
            part(ui, name, &field.part(name), value, starts_open && (1..=6).contains(&value.fields().len()), wishes);
        }
        items(ui, id, field, value, wishes);
    });
}

fn items(ui: &mut Ui, id: egui::Id, field: &Field, list: Reflected<'_>, wishes: &mut Wishes) {
    let (count, mut first) = (list.items().len(), 0);
    if count > PAGE_ITEMS {
        first = ui.data(|data| data.get_temp(id)).unwrap_or(0);
        ui.add(egui::DragValue::new(&mut first).range(0..=count - PAGE_ITEMS).prefix("From "));
        ui.data_mut(|data| data.insert_temp(id, first));
    }
    for name in (first..count).take(PAGE_ITEMS).map(|index| format!("[{index}]")) {
        list.get(&name).into_iter().for_each(|item| part(ui, &name, &field.part(&name), item, false, wishes));
    }
}

fn questions(ui: &mut Ui, field: &Field, wishes: &mut Wishes) {
    let mut button = |label: &str, tip: &str| {
        let button =
            egui::Button::new(egui::RichText::new(label).color(ui.visuals().text_color())).frame_when_inactive(false);
        ui.add(button).accessible_name(format!("{label} {}", field.name())).on_hover_text(tip).clicked()
    };
    if button("watch", "Plots it, and can stop the game on it") {
        wishes.watch = Some(field.clone());
    }
    if button("why", "Finds what last changed it") {
        wishes.requests.push(Request::Ask(Subject::Field(field.clone())));
    }
}
