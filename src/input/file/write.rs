//! Every value is a number or a name of letters and digits, so nothing needs escaping.

use super::FORMAT;
use crate::input::actions::BindingShape;
use crate::input::{ActionMap, Binding};

/// A longer list gets a line for each binding.
const LIST_WIDTH: usize = 72;

pub fn document(map: &ActionMap) -> String {
    let mut text = format!("version = {}\n", FORMAT.version);
    for context in &map.contexts {
        text += &format!("\n[{}]\n", key(context.name));
        for (action, bindings) in context.action_names.iter().zip(&context.bindings) {
            text += &format!("{} = {}\n", key(action), list(bindings));
        }
    }
    text
}

fn key(identifier: &str) -> String {
    if identifier.is_ascii() { identifier.to_owned() } else { format!("\"{identifier}\"") }
}

fn list(bindings: &[Binding]) -> String {
    let items: Vec<_> = bindings.iter().map(item).collect();
    match items.join(", ") {
        line if line.len() <= LIST_WIDTH => format!("[{line}]"),
        _ => format!("[\n    {},\n]", items.join(",\n    ")),
    }
}

fn item(binding: &Binding) -> String {
    let plain = Binding::new(binding.shape);
    let settings =
        [("dead_zone", binding.dead_zone, plain.dead_zone), ("sensitivity", binding.sensitivity, plain.sensitivity)];
    let settings = settings.into_iter().filter(|(_, value, default)| value != default);
    let settings: Vec<_> = settings.map(|(name, value, _)| format!("{name} = {value:?}")).collect();

    let fields = match binding.name() {
        Some(_) if settings.is_empty() => return format!("\"{binding}\""),
        Some(_) => vec![format!("input = \"{binding}\"")],
        None => parts(binding),
    };
    format!("{{ {} }}", [fields, settings].concat().join(", "))
}

fn parts(binding: &Binding) -> Vec<String> {
    let roles: &[_] = match binding.shape {
        BindingShape::Button(_) => &["input"],
        BindingShape::Axis(_) => &["negative", "positive"],
        BindingShape::Axis2(_) => &["up", "down", "left", "right"],
    };
    let held: Vec<_> = binding.held().map(|control| control.to_string()).collect();
    let with = (!held.is_empty()).then(|| format!("with = \"{}\"", held.join("+")));
    roles.iter().zip(binding.controls()).map(|(role, control)| format!("{role} = \"{control}\"")).chain(with).collect()
}
