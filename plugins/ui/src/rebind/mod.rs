//! A widget that rebinds actions. `prompt` asks for a control, `listener` catches it and `edit` puts it in place.

mod edit;
mod listener;
mod prompt;

use std::ops::Range;

use egui::{Grid, Response, RichText, Ui, Widget};
use stoa::{Action, ActionMap, Binding};

use edit::Slot;
pub(crate) use listener::Listener;
use prompt::{Answer, Prompt};

/// A table of one context's actions, in which the player changes, adds and removes bindings.
///
/// A control that another action has is swapped with it. One that is added to a second action is marked as a conflict.
/// "Reset to defaults" brings back what `App::bind` gave. The response is `changed` when the bindings are.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa_ui::{Gui, Rebind, UiPlugin, UiTesting, egui};
/// #[derive(Action, Clone, Copy)]
/// enum Play { Jump }
///
/// fn controls(gui: Gui, mut map: ResMut<ActionMap>) {
///     egui::Window::new("Controls").show(&gui, |ui| ui.add(Rebind::<Play>::new(&mut map)));
/// }
///
/// let mut app = App::new();
/// app.add_plugin(UiPlugin::default()).bind(Play::Jump, KeyCode::Space).add_systems(Update, controls);
/// app.click("Space").press_key(KeyCode::KeyJ);
/// assert_eq!(app.world().resource::<ActionMap>().bindings(Play::Jump), [KeyCode::KeyJ.into()]);
/// ```
#[must_use = "a widget does nothing until it is given to `Ui::add`"]
#[derive(Debug)]
pub struct Rebind<'a, A> {
    map: &'a mut ActionMap,
    rows: Vec<(A, String)>,
}

/// What the widget keeps in egui's memory.
#[derive(Clone, Default)]
struct State {
    prompt: Option<Prompt>,
    /// Tells of the last swap.
    note: Option<String>,
}

impl<'a, A: Action> Rebind<'a, A> {
    /// Lists the actions under their own names. It leaves out any that has no binding, now or by default, such as one
    /// that only a menu presses.
    pub fn new(map: &'a mut ActionMap) -> Self {
        let is_bound = |&&action: &&A| !(map.bindings(action).is_empty() && map.default_bindings(action).is_empty());
        let rows = A::ALL.iter().filter(is_bound).map(|&action| (action, spaced(action.name()))).collect();
        Self { map, rows }
    }

    /// Lists these actions instead, in this order and under these names.
    pub fn actions(self, rows: impl IntoIterator<Item = (A, impl Into<String>)>) -> Self {
        Self { rows: rows.into_iter().map(|(action, name)| (action, name.into())).collect(), ..self }
    }

    fn name(&self, action: usize) -> String {
        let own = A::ALL[action].name();
        self.rows.iter().find(|(other, _)| other.name() == own).map_or_else(|| spaced(own), |(_, name)| name.clone())
    }

    fn table(&self, ui: &mut Ui) -> Option<Prompt> {
        let mut prompt = None;
        Grid::new("actions").num_columns(2).show(ui, |ui| {
            for (row, name) in &self.rows {
                let action =
                    A::ALL.iter().position(|other| other.name() == row.name()).expect("`ALL` has every action");
                ui.label(name);
                ui.horizontal(|ui| prompt = self.row(ui, action).or(prompt.take()));
                ui.end_row();
            }
        });
        prompt
    }

    fn row(&self, ui: &mut Ui, action: usize) -> Option<Prompt> {
        let (bindings, defaults) = (self.map.bindings(A::ALL[action]), self.map.default_bindings(A::ALL[action]));
        let mut prompt = None;
        for (place, binding) in bindings.iter().enumerate() {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 1.0;
                for (label, parts) in buttons(binding) {
                    let slots = parts.clone().map(|part| Slot { action, binding: place, part });
                    if self.button(ui, label, slots).clicked() {
                        prompt = Some(Prompt::new(ui, action, Some(place), binding.controls().len(), parts));
                    }
                }
            });
        }
        if ui.button("+").accessible_name(format!("Add to {}", self.name(action))).clicked() {
            let parts = defaults.iter().chain(bindings).next().map_or(1, |like| like.controls().len());
            prompt = Some(Prompt::new(ui, action, None, parts, 0..parts));
        }
        prompt
    }

    fn button(&self, ui: &mut Ui, label: String, mut slots: impl Iterator<Item = Slot>) -> Response {
        let Some(other) = slots.find_map(|slot| edit::conflicts::<A>(self.map, slot).pop()) else {
            return ui.button(label);
        };
        let label = format!("{label} (also {})", self.name(other.action));
        ui.button(RichText::new(label).color(ui.visuals().warn_fg_color))
    }

    /// Returns the note to show.
    fn apply(&mut self, prompt: &Prompt, answer: Answer) -> Option<String> {
        let action = prompt.action;
        match (answer, prompt.binding) {
            (Answer::Controls(controls), Some(binding)) => {
                let slots = prompt.asked.clone().map(|part| Slot { action, binding, part });
                let swapped =
                    slots.zip(controls).flat_map(|(slot, control)| edit::replace::<A>(self.map, slot, control));
                let other = swapped.filter(|other| other.action != action).last()?;
                let now = self.map.bindings(A::ALL[other.action])[other.binding];
                return Some(format!("{} is now {}", self.name(other.action), spaced(&now.to_string())));
            }
            (Answer::Controls(controls), None) => _ = self.map.bind(A::ALL[action], edit::binding_of(&controls)),
            (Answer::Remove, Some(place)) if place < self.map.bindings(A::ALL[action]).len() => {
                self.map.bindings_mut(A::ALL[action]).remove(place);
            }
            (Answer::Remove | Answer::Cancel, _) => {}
        }
        None
    }

    fn reset(&mut self) {
        for &action in A::ALL {
            let defaults = self.map.default_bindings(action).to_vec();
            *self.map.bindings_mut(action) = defaults;
        }
    }

    fn bindings(&self) -> Vec<Vec<Binding>> {
        A::ALL.iter().map(|&action| self.map.bindings(action).to_vec()).collect()
    }

    fn show(&mut self, ui: &mut Ui, state: &mut State) {
        if let Some(prompt) = self.table(ui) {
            *state = State { prompt: Some(prompt), note: None };
        }
        let has_defaults = A::ALL.iter().any(|&action| !self.map.default_bindings(action).is_empty());
        if has_defaults && ui.button("Reset to defaults").clicked() {
            self.reset();
            state.note = None;
        }
        if let Some(mut prompt) = state.prompt.take() {
            match prompt.show(ui, egui::Id::unique("rebind prompt"), &self.name(prompt.action)) {
                Some(answer) => state.note = self.apply(&prompt, answer),
                None => state.prompt = Some(prompt),
            }
        }
        if let Some(note) = &state.note {
            ui.colored_label(ui.visuals().warn_fg_color, note);
        }
    }
}

impl<A: Action> Widget for Rebind<'_, A> {
    fn ui(mut self, ui: &mut Ui) -> Response {
        let (id, before) = (ui.make_persistent_id(std::any::type_name::<A>()), self.bindings());
        let mut state = ui.data_mut(|data| data.remove_temp::<State>(id)).unwrap_or_default();
        let mut response =
            ui.push_id(std::any::type_name::<A>(), |ui| ui.vertical(|ui| self.show(ui, &mut state))).response;
        ui.data_mut(|data| _ = data.insert_temp(id, state));
        if self.bindings() != before {
            response.mark_changed();
        }
        response
    }
}

/// The buttons that show a binding, each with the controls that it stands for.
fn buttons(binding: &Binding) -> Vec<(String, Range<usize>)> {
    if edit::is_whole_stick(binding) {
        return vec![(spaced(&binding.to_string()), 0..binding.controls().len())];
    }
    let chord: String = binding.held().map(|held| format!("{held}+")).collect();
    let controls = binding.controls().iter().enumerate();
    controls.map(|(part, control)| (spaced(&format!("{chord}{control}")), part..part + 1)).collect()
}

/// `PickWeapon` as `Pick Weapon`.
fn spaced(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        if (letter.is_uppercase() || letter.is_numeric()) && words.ends_with(char::is_lowercase) {
            words.push(' ');
        }
        words.push(letter);
    }
    words
}
