//! The widget that shows one value, and edits it if it can be written.

use stoa::{ReflectKind, Reflected, Value, short_name};
use stoa_ui::egui::{self, Ui};

use super::Wishes;
use crate::field::Field;
use crate::values::{brief, differ, number};

/// Beyond this an `f64`, which egui edits, skips integers.
const EXACT_INTEGERS: u128 = 1 << 53;

/// Shows what a heading says of a value, and returns a new one if the user has made one.
pub fn show(ui: &mut Ui, field: &Field, value: Reflected<'_>, wishes: &mut Wishes) -> Option<Value> {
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
