//! The tree of entities, and the components of the one that is selected.

use stoa::prelude::*;
use stoa::short_name;
use stoa_ui::egui::{self, Ui};

use super::listing::{Listing, MOST_ENTITIES, Row};
use super::search::Search;
use super::{Wishes, fields, rows};
use crate::field::{Field, Owner};
use crate::travel::{Request, Subject};

/// egui scrolls by an `f32`, which could not place the rows of a longer list.
const PAGE_ROWS: usize = 100_000;

#[derive(Default)]
pub struct EntitiesTab {
    pub selected: Option<Entity>,
    listing: Listing,
    search: String,
    page: usize,
}

impl EntitiesTab {
    pub fn show(&mut self, ui: &mut Ui, world: &World, wishes: &mut Wishes) {
        ui.horizontal(|ui| self.search_bar(ui, world, wishes));
        if let Some(problem) = self.listing.problem() {
            ui.colored_label(ui.visuals().warn_fg_color, problem);
        }
        let first = self.page * PAGE_ROWS;
        let count = self.listing.rows().len().saturating_sub(first).min(PAGE_ROWS);
        let height = ui.available_height() * if self.selected.is_some() { 0.3 } else { 1.0 };
        rows(ui, count, height, |ui, index| self.row(ui, world, self.listing.rows()[first + index]));
        if let Some(entity) = self.selected {
            ui.separator();
            ui.push_id("components", |ui| components(ui, world, entity, wishes));
        }
    }

    fn search_bar(&mut self, ui: &mut Ui, world: &World, wishes: &mut Wishes) {
        let field = egui::TextEdit::singleline(&mut self.search).hint_text("Search");
        let tip = "Words that must all match: an id, part of a name or of a component's, or a test such as \
                   Health.0<5 or Body.at.x=NaN";
        ui.add(field.desired_width(ui.available_width() * 0.4)).on_hover_text(tip);
        self.listing.update(world, &self.search);

        let tip = "Lists what has lately despawned the entities that the search matches";
        if ui.button("Despawns").on_hover_text(tip).clicked() {
            let search = Search::new(&self.search, world);
            wishes.requests.push(Request::ListDeaths(Box::new(move |world, entity| search.matches(world, entity))));
        }

        let found = self.listing.rows().len();
        ui.weak(format!("{found} of {}", world.len()));
        if world.len() > MOST_ENTITIES {
            ui.weak(format!("(the first {MOST_ENTITIES})"));
        }
        let last_page = found.saturating_sub(1) / PAGE_ROWS;
        self.page = self.page.min(last_page);
        if last_page > 0 {
            ui.add(egui::DragValue::new(&mut self.page).range(0..=last_page).speed(0.05).prefix("Page "));
        }
    }

    fn row(&mut self, ui: &mut Ui, world: &World, Row { entity, depth }: Row) {
        ui.add_space(depth as f32 * ui.spacing().indent);
        if self.search.trim().is_empty() && world.children(entity).next().is_some() {
            let sign = if self.listing.is_expanded(entity) { "-" } else { "+" };
            if ui.small_button(sign).accessible_name(format!("Children of {entity}")).clicked() {
                self.listing.toggle(entity);
            }
        }
        if ui.selectable_label(self.selected == Some(entity), label(world, entity)).clicked() {
            self.selected = Some(entity);
        }
    }
}

/// Its id, and its name or else its components. The library's own come last, since they say the least.
fn label(world: &World, entity: Entity) -> String {
    if let Some(name) = world.get::<Name>(entity) {
        return format!("{entity} {}", name.as_str());
    }
    let Ok(components) = world.inspect_entity(entity) else { return format!("{entity} (not alive)") };
    let mut names = Vec::from_iter(components.map(|(ty, _)| ty.name()));
    names.sort_by_key(|name| name.starts_with("stoa::"));
    format!("{entity} {}", Vec::from_iter(names.into_iter().map(short_name)).join(", "))
}

fn components(ui: &mut Ui, world: &World, entity: Entity, wishes: &mut Wishes) {
    let components = world.inspect_entity(entity);
    ui.horizontal(|ui| {
        let (state, question) = match components {
            Ok(_) => ("", "What spawned it?"),
            Err(_) => (" is not alive", "What despawned it?"),
        };
        ui.strong(format!("Entity {entity}{state}"));
        if ui.small_button(question).clicked() {
            wishes.requests.push(Request::Ask(Subject::Life(entity)));
        }
    });
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let mut components = Vec::from_iter(components.into_iter().flatten());
        components.sort_by_key(|(ty, _)| ty.name().starts_with("stoa::"));
        for (ty, value) in components {
            fields::whole(ui, &Field::whole(Owner::Component(entity, ty)), value, true, wishes);
        }
    });
}
