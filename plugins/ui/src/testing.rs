//! Works the UI as a player would, by way of the same input events.

use std::time::Duration;

use egui::Role;
use egui::accesskit::Toggled;
use stoa::prelude::*;
use stoa::{InputEvent, Rect};

use crate::frame::UiState;
use crate::paint;
use crate::shown::{self, Shown};

/// How far the UI's own clock moves in each frame, so that its animations end.
const FRAME: Duration = Duration::from_millis(100);

/// Enough frames for a click to open a menu, and for that to be measured, shown and given the focus.
const FRAMES_TO_SETTLE: usize = 5;

/// A widget that [`UiTesting::find_widget`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FoundWidget {
    /// Where it is, in the window's logical pixels, as input events have them.
    pub rect: Rect,
    /// The text of a label or a text field.
    pub text: Option<String>,
    /// The value of a slider or a number.
    pub number: Option<f64>,
    /// Whether it is a checkbox or a choice that is on.
    pub is_checked: bool,
    /// Whether it can be worked.
    pub is_enabled: bool,
    /// Whether it has the focus.
    pub has_focus: bool,
}

/// Clicks and types in an app that has the [`UiPlugin`](crate::UiPlugin). It needs no window and no GPU.
///
/// Each method runs a few frames in which no game time passes, so no tick runs.
///
/// A *label* is all of a widget's text, a text field's hint, or a name given by egui's `labelled_by` or
/// `accessible_name`. Of several that match, one that can be worked comes first, and then the one in front.
pub trait UiTesting: sealed::Sealed {
    /// The widget with this label, if one is shown.
    fn find_widget(&mut self, label: &str) -> Option<FoundWidget>;

    /// Scrolls to the widget with this label, and clicks its middle with the left button.
    ///
    /// # Panics
    /// If there is none, with a list of those that there are, or if it is disabled, covered or outside the window.
    #[track_caller]
    fn click(&mut self, label: &str) -> &mut Self;

    /// Types into the text field that has the focus.
    fn type_text(&mut self, text: &str) -> &mut Self;

    /// Presses and releases a key.
    fn press_key(&mut self, key: KeyCode) -> &mut Self;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for stoa::App {}
}

impl UiTesting for App {
    fn find_widget(&mut self, label: &str) -> Option<FoundWidget> {
        let state = settle(self);
        let Shown { widget, node } = find(&state.shown, label)?;
        Some(FoundWidget {
            rect: paint::rect(widget.rect * state.egui.zoom_factor()),
            text: node.value().map(str::to_owned),
            number: node.numeric_value(),
            is_checked: node.toggled() == Some(Toggled::True),
            is_enabled: widget.enabled,
            has_focus: state.egui.memory(|memory| memory.has_focus(widget.id)),
        })
    }

    fn click(&mut self, label: &str) -> &mut Self {
        let state = settle(self);
        if let Some(clipped) = find(&state.shown, label).filter(|found| found.is_clipped()) {
            state.input.send(shown::scroll_into_view(clipped.widget.id));
            settle(self);
        }
        let UiState { egui, shown, .. } = self.world().resource();
        let Some(Shown { widget, .. }) = find(shown, label) else {
            let mut known = Vec::from_iter(shown.iter().flat_map(|widget| labels(shown, widget)));
            known.dedup();
            panic!("no widget has the label {label:?}; the UI shows {known:?}");
        };
        let visible = widget.interact_rect.intersect(egui.viewport_rect());
        assert!(widget.enabled, "the widget {label:?} is disabled");
        assert!(visible.is_positive(), "the widget {label:?} is out of view");
        let is_in_front = egui.layer_id_at(visible.center()).is_none_or(|layer| layer == widget.layer_id);
        assert!(is_in_front, "the widget {label:?} is covered by another part of the UI");

        let at = paint::point(visible.center()) * egui.zoom_factor();
        self.send_input(InputEvent::MouseMoved(Some(at)));
        send(self, [InputEvent::MousePressed(MouseButton::Left), InputEvent::MouseReleased(MouseButton::Left)])
    }

    fn type_text(&mut self, text: &str) -> &mut Self {
        settle(self);
        send(self, [InputEvent::Text(text.to_owned())])
    }

    fn press_key(&mut self, key: KeyCode) -> &mut Self {
        settle(self);
        send(self, [InputEvent::KeyPressed(key), InputEvent::KeyReleased(key)])
    }
}

fn send(app: &mut App, events: impl IntoIterator<Item = InputEvent>) -> &mut App {
    events.into_iter().for_each(|event| _ = app.send_input(event));
    settle(app);
    app
}

fn settle(app: &mut App) -> &mut UiState {
    for _ in 0..FRAMES_TO_SETTLE {
        let state = app.world_mut().get_resource_mut::<UiState>().expect("add the `UiPlugin` before testing the UI");
        state.is_under_test = true;
        state.clock += FRAME;
        app.step(Duration::ZERO);
    }
    app.world_mut().resource_mut()
}

fn find<'a>(all: &'a [Shown], label: &str) -> Option<&'a Shown> {
    let layers = all.chunk_by(|a, b| a.widget.layer_id == b.widget.layer_id);
    let matches = layers.rev().flatten().filter(|widget| labels(all, widget).any(|other| other == label));
    matches.min_by_key(|Shown { widget, node }| !widget.sense.interactive() || node.role() == Role::Window)
}

fn labels<'a>(all: &'a [Shown], widget: &'a Shown) -> impl Iterator<Item = &'a str> {
    let own = |Shown { node, .. }: &'a Shown| node.label().or(node.value().filter(|_| node.role() == Role::Label));
    let is_its_label = |other: &&Shown| widget.node.labelled_by().contains(&other.widget.id.accesskit_id());
    own(widget).into_iter().chain(widget.node.placeholder()).chain(all.iter().filter(is_its_label).filter_map(own))
}
