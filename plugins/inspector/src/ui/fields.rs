//! A component or a resource as a tree of its parts, each with an editor if it can be written.

use stoa::prelude::*;
use stoa::{ReflectKind, Reflected, Value, short_name};
use stoa_ui::egui::collapsing_header::CollapsingState;
use stoa_ui::egui::{self, Ui};

use super::Wishes;
use crate::field::{Field, Owner};
use crate::travel::{Request, Subject, differ};
use crate::values::{brief, number};

/// The items of a list that are shown at once.
const PAGE_ITEMS: usize = 50;

/// Beyond this an `f64`, which egui edits, skips integers.
const EXACT_INTEGERS: u128 = 1 << 53;

pub fn resources(ui: &mut Ui, world: &World, filter: &mut String, wishes: &mut Wishes) {
    ui.add(egui::TextEdit::singleline(filter).hint_text("Search"))
        .on_hover_text("Part of a resource's or a field's name");
    let wanted = filter.trim().to_lowercase();
    let is_library =
        |value: Reflected<'_>| ["stoa::", "stoa_"].iter().any(|start| value.type_name().starts_with(start));
    let mut all = Vec::from_iter(world.inspect_resources());
    all.sort_by_cached_key(|&value| (is_library(value), !value.is_simulated(), short_name(value.type_name())));
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for value in all {
            let starts_open = !wanted.is_empty() || value.is_simulated() && !is_library(value);
            for_each_match(Field::whole(Owner::Resource(value.type_name())), value, &wanted, &mut |field, value| {
                whole(ui, field, value, starts_open, wishes);
            });
        }
    });
}

/// Visits the outermost parts whose names have `wanted`. It does not look into lists, which may be long.
fn for_each_match(field: Field, value: Reflected<'_>, wanted: &str, each: &mut dyn FnMut(&Field, Reflected<'_>)) {
    if field.name().to_lowercase().contains(wanted) {
        return each(&field, value);
    }
    value.fields().for_each(|(name, part)| for_each_match(field.part(name), part, wanted, each));
}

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
        if let Some(new) = ui.push_id(field.owner, |ui| editor(ui, field, value, wishes)).inner {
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

/// Shows what a heading says of a value, and returns a new one if the user has made one.
fn editor(ui: &mut Ui, field: &Field, value: Reflected<'_>, wishes: &mut Wishes) -> Option<Value> {
    match value.kind() {
        ReflectKind::Scalar => match value.to_value() {
            Value::Entity(entity) => {
                wishes.select = ui.link(entity.to_string()).clicked().then_some(entity).or(wishes.select);
                None
            }
            old if value.is_writable() => scalar(ui, field, &old).filter(|new| differ(Some(new), Some(&old))),
            _ => fixed(ui, field, brief(value)),
        },
        ReflectKind::Enum if value.is_writable() => variants(ui, value),
        ReflectKind::Enum => fixed(ui, field, value.variant()?.to_owned()),
        ReflectKind::List => length(ui, value),
        ReflectKind::Struct => None,
        _ => {
            ui.weak(short_name(value.type_name())).on_hover_text("Derive `Reflect` for this type to see into it");
            None
        }
    }
}

fn fixed(ui: &mut Ui, field: &Field, text: String) -> Option<Value> {
    let label = ui.colored_label(ui.visuals().strong_text_color(), text);
    label.on_hover_ui(|ui| _ = ui.label(format!("{} is read-only, or in a type that lacks `Reflect`", field.name())));
    None
}

fn scalar(ui: &mut Ui, field: &Field, old: &Value) -> Option<Value> {
    let mut new = old.clone();
    // All the digits, so that to enter a number and leave it again changes nothing.
    let widget = match &mut new {
        Value::Bool(value) => ui.checkbox(value, ""),
        Value::Text(text) => ui.add(egui::TextEdit::singleline(text)),
        Value::F32(value) => ui.add(drag(value, old).custom_formatter(|value, _| format!("{:?}", value as f32))),
        Value::F64(value) => ui.add(drag(value, old).custom_formatter(|value, _| format!("{value:?}"))),
        Value::Int(value) if value.unsigned_abs() < EXACT_INTEGERS => {
            let mut narrow = *value as i64;
            let widget = ui.add(drag(&mut narrow, old));
            *value = narrow.into();
            widget
        }
        _ => return fixed(ui, field, brief(Reflected::of(old))),
    };
    widget.accessible_name(field.name()).changed().then_some(new)
}

fn drag<'a>(value: &'a mut impl egui::emath::Numeric, old: &Value) -> egui::DragValue<'a> {
    let size = number(old).filter(|number| number.is_finite()).map_or(0.0, f64::abs);
    let least = if matches!(old, Value::Int(_)) { 0.2 } else { 0.01 };
    // egui would clamp a NaN or an infinity, even one that was there already.
    let parse = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let drag = egui::DragValue::new(value).custom_parser(parse).clamp_existing_to_range(false);
    drag.speed((size / 200.0).max(least)).update_while_editing(false)
}

/// A popup would open behind the window, so the choices unfold in their place.
fn variants(ui: &mut Ui, value: Reflected<'_>) -> Option<Value> {
    let (id, present) = (ui.next_auto_id(), value.variant()?);
    let was_open = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    let mut choices = value.variants().filter(|&variant| was_open || variant == present);
    let chosen = choices
        .find(|&variant| ui.add(egui::Button::new(variant).selected(was_open && variant == present)).clicked())?;
    ui.data_mut(|data| data.insert_temp(id, !was_open));
    value.blank_variant(chosen).filter(|_| chosen != present)
}

fn length(ui: &mut Ui, list: Reflected<'_>) -> Option<Value> {
    let count = list.items().len();
    ui.weak(format!("{count} items"));
    let blank = list.blank_item().filter(|_| list.is_writable())?;
    let (grows, shrinks) = (ui.small_button("+").clicked(), count > 0 && ui.small_button("-").clicked());
    let kept = list.items().take(count - usize::from(shrinks)).map(Reflected::to_value);
    (grows || shrinks).then(|| Value::List(kept.chain(grows.then_some(blank)).collect()))
}
