//! Moves the focus about a menu.
//!
//! egui's own arrow keys need a widget to start from, do not wrap round, and cannot leave a text field.

use egui::accesskit::Toggled;
use egui::output::OutputEvent;
use egui::{Context, Id, Key, LayerId, Popup, Rangef, Rect, Role};
use stoa::Direction;

use crate::shown::Shown;

/// How many steps take a slider from end to end, unless it has a step of its own.
const SLIDER_STEPS: f32 = 20.0;

/// How much a gap to the side counts against a widget. It is little, so that a step skips no row.
const SIDE_WEIGHT: f32 = 0.1;

/// A press of an arrow key, or a push of a direction pad or stick.
#[derive(Clone, Copy)]
pub struct Step {
    pub direction: Direction,
    pub is_from_gamepad: bool,
}

pub enum Response<'a> {
    Focus(&'a Shown),
    /// The widget that has the focus gets so many presses of a key.
    Press(Key, usize),
}

#[derive(Default)]
pub struct Focus {
    /// The widgets that have had it and are still shown, the latest last. So a dialog gives it back when it closes.
    history: Vec<Id>,
    /// The menu of the last frame, with its modal layer if it has one.
    menu: Option<Option<LayerId>>,
    /// The menu is new, and no widget of it has had the focus yet.
    is_owed: bool,
}

impl Focus {
    /// Notes the outcome of a pass. `navigates` is whether the game has asked for a menu without a modal.
    pub fn observe(&mut self, egui: &Context, shown: &[Shown], navigates: bool) {
        let (focused, modal) = egui.memory(|memory| (memory.focused(), memory.top_modal_layer()));
        let menu = (navigates || modal.is_some()).then_some(modal);
        self.is_owed |= std::mem::replace(&mut self.menu, menu) != menu;
        self.is_owed &= menu.is_some() && !reachable(egui, shown).iter().any(|to| Some(to.widget.id) == focused);
        self.history.retain(|&id| Some(id) != focused && shown.iter().any(|other| other.widget.id == id));
        self.history.extend(focused);
    }

    /// Closes a combo box in which a key has picked something. egui does that only for the pointer.
    pub fn close_combo_box(&self, egui: &Context, shown: &[Shown], events: &[OutputEvent]) {
        let layer_of = |id: &Id| shown.iter().find(|other| other.widget.id == *id).map(|other| other.widget.layer_id);
        let list = self.history.last().and_then(layer_of);
        let Some(&opener) = self.history.iter().rfind(|id| layer_of(id) != list) else { return };
        if events.iter().any(|event| matches!(event, OutputEvent::Clicked(info) if info.role != Role::ComboBox))
            && !egui.input(|input| input.pointer.any_click())
            && shown.iter().any(|other| other.widget.id == opener && other.node.role() == Role::ComboBox)
        {
            Popup::close_all(egui);
        }
    }

    pub fn is_menu(&self) -> bool {
        self.menu.is_some()
    }

    /// Answers a step, or finds a widget for a menu that has none in focus.
    pub fn respond<'a>(
        &self,
        egui: &Context,
        shown: &'a [Shown],
        step: Option<Step>,
        uses_pointer: bool,
    ) -> Option<Response<'a>> {
        let (choices, focused) = (reachable(egui, shown), egui.memory(|memory| memory.focused()));
        let find = |id| choices.iter().copied().find(|choice| choice.widget.id == id);
        if let Some(current) = focused.and_then(find) {
            let step = step?;
            return adjust(current, step).or_else(|| neighbour(&choices, current, step.direction).map(Response::Focus));
        }
        if uses_pointer && !self.is_owed && step.is_none() {
            return None;
        }
        let is_selected = |choice: &&Shown| Popup::is_any_open(egui) && choice.node.toggled() == Some(Toggled::True);
        let earlier = self.history.iter().rev().find_map(|&id| find(id));
        earlier.or_else(|| choices.iter().copied().find(is_selected)).or(choices.first().copied()).map(Response::Focus)
    }
}

/// The widgets that can get the focus: those of an open popup, or else all that no modal covers.
fn reachable<'a>(egui: &Context, shown: &'a [Shown]) -> Vec<&'a Shown> {
    let mut choices = Vec::from_iter(shown.iter().filter(|Shown { widget, node }| {
        let is_frame = matches!(node.role(), Role::Window | Role::Dialog | Role::ScrollBar | Role::Splitter);
        let is_uncovered = || egui.memory(|memory| memory.allows_interaction(widget.layer_id));
        widget.enabled && widget.sense.is_focusable() && !is_frame && is_uncovered()
    }));
    if Popup::is_any_open(egui) {
        let top = choices.last().map(|choice| choice.widget.layer_id);
        choices.retain(|choice| Some(choice.widget.layer_id) == top);
    }
    choices
}

/// The step as keys for the widget itself, if it has a use for them.
fn adjust(Shown { widget, node }: &Shown, Step { direction, is_from_gamepad }: Step) -> Option<Response<'static>> {
    let (key, is_sideways) = match direction {
        Direction::Up => (Key::ArrowUp, false),
        Direction::Down => (Key::ArrowDown, false),
        Direction::Left => (Key::ArrowLeft, true),
        Direction::Right => (Key::ArrowRight, true),
    };
    let size = widget.rect.size();
    Some(match node.role() {
        Role::Slider if is_sideways == (size.x > size.y) => {
            // Without a step, each press moves the handle by a point.
            let presses = node.numeric_value_step().map_or((size.max_elem() / SLIDER_STEPS).ceil(), |_| 1.0);
            Response::Press(key, presses as usize)
        }
        Role::SpinButton if is_sideways && is_from_gamepad => {
            Response::Press(if key == Key::ArrowLeft { Key::ArrowDown } else { Key::ArrowUp }, 1)
        }
        Role::SpinButton | Role::TextInput | Role::PasswordInput if is_sideways && !is_from_gamepad => {
            Response::Press(key, 1)
        }
        Role::MultilineTextInput if !is_from_gamepad => Response::Press(key, 1),
        _ => return None,
    })
}

/// The nearest widget that way. Up and down wrap round.
fn neighbour<'a>(choices: &[&'a Shown], current: &Shown, direction: Direction) -> Option<&'a Shown> {
    let wraps = matches!(direction, Direction::Up | Direction::Down);
    let (from, from_side) = extents(current.widget.rect, direction);
    let scored = choices.iter().enumerate().filter_map(|(place, &choice)| {
        let is_sliders_number =
            choice.node.role() == Role::SpinButton && place > 0 && choices[place - 1].node.role() == Role::Slider;
        let (to, to_side) = extents(choice.widget.rect, direction);
        let (gap, side_gap) = (to.min - from.max, (to_side.min - from_side.max).max(from_side.min - to_side.max));
        let (is_ahead, is_behind) = (to.center() > from.max, to.center() < from.min);
        let is_allowed = if wraps { is_ahead || is_behind } else { is_ahead && side_gap < gap };
        (is_allowed && !is_sliders_number).then_some((is_behind, gap + SIDE_WEIGHT * side_gap.max(0.0), choice))
    });
    scored.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(.., choice)| choice)
}

/// A rectangle's range along a direction, and across it.
fn extents(rect: Rect, direction: Direction) -> (Rangef, Rangef) {
    let reversed = |range: Rangef| Rangef::new(-range.max, -range.min);
    match direction {
        Direction::Up => (reversed(rect.y_range()), rect.x_range()),
        Direction::Down => (rect.y_range(), rect.x_range()),
        Direction::Left => (reversed(rect.x_range()), rect.y_range()),
        Direction::Right => (rect.x_range(), rect.y_range()),
    }
}
