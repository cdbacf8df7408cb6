//! The window. Its widgets only read the world: whatever changes that is a [`Request`] for the next gap between frames.

mod answer;
mod controls;
mod editor;
mod entities;
mod fields;
mod listing;
mod pick;
mod position;
mod resources;
mod search;
mod style;
mod systems;
mod tables;
mod watches;

use stoa::prelude::*;
use stoa_ui::{UiContext, egui};

pub use pick::Picker;
pub use position::PositionReader;

use crate::field::Field;
use crate::travel::{Debugger, Mode, Request, Watch, Watches};
use entities::EntitiesTab;
use systems::SystemsTab;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tab {
    Entities,
    Resources,
    Watches,
    Systems,
    Tables,
}

/// What the widgets of one frame have asked for.
#[derive(Default)]
struct Wishes {
    requests: Vec<Request>,
    select: Option<Entity>,
    watch: Option<Field>,
}

pub struct Panel {
    pub is_open: bool,
    tab: Tab,
    entities: EntitiesTab,
    resource_filter: String,
    systems: SystemsTab,
    picker: Picker,
}

impl Panel {
    pub fn new(picker: Picker) -> Self {
        let (entities, resource_filter, systems) = Default::default();
        Self { is_open: false, tab: Tab::Entities, entities, resource_filter, systems, picker }
    }

    pub fn between_frames(&mut self, app: &mut App) {
        self.systems.between_frames(app, self.is_open && self.tab == Tab::Systems);
    }

    pub fn show(&mut self, world: &mut World, debugger: &mut Debugger) {
        let picks = self.is_open && (self.picker.is_armed || debugger.mode != Mode::Live);
        let mut wishes = Wishes { select: self.picker.pick(world, picks), ..Wishes::default() };
        if !self.is_open {
            return;
        }
        let gui = egui::Context::clone(world.resource::<UiContext>());
        let game_style = gui.global_style();
        gui.set_global_style(style::unscaled(gui.zoom_factor()));

        let (mut is_open, pixel, screen) = (true, gui.zoom_factor().recip(), gui.content_rect());
        let size = egui::vec2(500.0 * pixel, screen.height() - 60.0 * pixel);
        let window = egui::Window::new("Inspector").id(egui::Id::unique("stoa-inspector")).open(&mut is_open);
        // In front of a game's modal menu, which would otherwise take all the input.
        let window = window.order(egui::Order::Tooltip).default_size(size).max_height(size.y);
        window.default_pos([screen.right() - size.x - 24.0 * pixel, 8.0 * pixel]).show(&gui, |ui| {
            self.contents(ui, world, debugger, &mut wishes);
            ui.take_available_space();
        });
        self.entities.selected.into_iter().for_each(|entity| self.picker.mark(&gui, world, entity));
        gui.set_global_style(game_style);

        self.is_open = is_open;
        self.grant(wishes, world, debugger);
    }

    fn contents(&mut self, ui: &mut egui::Ui, world: &mut World, debugger: &mut Debugger, wishes: &mut Wishes) {
        let moment = debugger.timeline.moment(world);
        controls::show(ui, debugger, moment, wishes);
        // At the bottom, where it moves no button from under the pointer.
        answer::show(ui, debugger, moment, wishes);
        ui.separator();
        ui.horizontal(|ui| {
            for tab in [Tab::Entities, Tab::Resources, Tab::Watches, Tab::Systems, Tab::Tables] {
                ui.selectable_value(&mut self.tab, tab, format!("{tab:?}"));
            }
            let pick = ui.checkbox(&mut self.picker.is_armed, "Pick");
            pick.on_hover_text("A click in the world selects an entity, as it always does while paused");
        });
        ui.separator();
        ui.push_id(self.tab as u8, |ui| match self.tab {
            Tab::Entities => self.entities.show(ui, world, wishes),
            Tab::Resources => resources::show(ui, world, &mut self.resource_filter, wishes),
            Tab::Watches => watches::show(ui, world, moment, wishes),
            Tab::Systems => self.systems.show(ui, world),
            Tab::Tables => tables::show(ui, world),
        });
    }

    fn grant(&mut self, Wishes { requests, select, watch }: Wishes, world: &mut World, debugger: &mut Debugger) {
        debugger.requests.extend(requests);
        if select.is_some() {
            (self.entities.selected, self.tab) = (select, Tab::Entities);
        }
        if let Some(field) = watch {
            let watches = world.resource_mut::<Watches>();
            if watches.list.iter().all(|watch| watch.field != field) {
                watches.list.insert(0, Watch::new(field));
                watches.start_afresh();
            }
            self.tab = Tab::Watches;
        }
    }
}

/// Lays out rows of one height, of which only those in view are built.
fn rows(ui: &mut egui::Ui, count: usize, most_height: f32, mut row: impl FnMut(&mut egui::Ui, usize)) {
    let (height, area) = (ui.spacing().interact_size.y, egui::ScrollArea::vertical().auto_shrink(false));
    area.max_height(most_height).show_rows(ui, height, count, |ui, shown| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        shown.for_each(|index| _ = ui.horizontal(|ui| row(ui, index)));
    });
}
