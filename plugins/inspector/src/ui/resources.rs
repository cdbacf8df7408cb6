//! The resources, with a search among their fields.

use stoa::prelude::*;
use stoa::{Reflected, short_name};
use stoa_ui::egui::{self, Ui};

use super::{Wishes, fields};
use crate::field::{Field, Owner};

pub fn show(ui: &mut Ui, world: &World, filter: &mut String, wishes: &mut Wishes) {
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
                fields::whole(ui, field, value, starts_open, wishes);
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
