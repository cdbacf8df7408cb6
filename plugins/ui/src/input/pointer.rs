//! The mouse and fingers. A press belongs to whoever it began on, the UI or the game, until it ends.

use egui::{Context, Event, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2, TouchDeviceId, TouchId};
use stoa::glam::Vec2;
use stoa::{InputEvent, MouseButton, TouchPhase};

use super::Interest;
use super::queue::{Entry, Queue};
use crate::shown;

#[derive(Default)]
pub struct Pointer {
    /// In logical pixels.
    mouse: Option<Vec2>,
    /// The buttons that the UI has.
    buttons: Vec<MouseButton>,
    /// The fingers that the UI has, with where each is.
    fingers: Vec<(u64, Pos2)>,
    /// The one of them that stands in for the mouse.
    pointing_finger: Option<u64>,
}

impl Pointer {
    /// Where the mouse is, in points.
    pub fn position(&self, egui: &Context) -> Option<Pos2> {
        self.mouse.map(|at| to_points(egui, at))
    }

    pub fn is_ours(&self, egui: &Context) -> bool {
        !self.buttons.is_empty() || self.position(egui).is_some_and(|at| shown::covers(egui, at))
    }

    pub fn takes(
        &mut self,
        egui: &Context,
        event: &InputEvent,
        interest: Interest,
        modifiers: Modifiers,
        queue: &mut Queue,
    ) -> bool {
        let button_event = |pos, button, pressed| Event::PointerButton { pos, button, pressed, modifiers };
        match *event {
            InputEvent::MouseMoved(at) => {
                self.mouse = at;
                queue.push(self.position(egui).map_or(Event::PointerGone, Event::PointerMoved));
                false
            }
            InputEvent::MousePressed(button) => {
                let Some(at) = self.position(egui).filter(|&at| claim(egui, at, interest, queue)) else { return false };
                if !self.buttons.contains(&button) {
                    self.buttons.push(button);
                    queue.push(button_event(at, pointer_button(button), true));
                }
                true
            }
            InputEvent::MouseReleased(button) if self.buttons.contains(&button) => {
                self.buttons.retain(|&other| other != button);
                let release = self.position(egui).map(|at| button_event(at, pointer_button(button), false));
                queue.push(release.map_or(Entry::CancelPointer, Entry::Event));
                true
            }
            InputEvent::Wheel(notches) if self.is_ours(egui) => {
                queue.push(Event::MouseWheel {
                    unit: MouseWheelUnit::Line,
                    delta: egui::vec2(notches.x, notches.y),
                    phase: egui::TouchPhase::Move,
                    source: MouseWheelSource::Unknown,
                    modifiers,
                });
                true
            }
            InputEvent::Touch(id, phase, at) => {
                let at = to_points(egui, at);
                let was_ours = self.fingers.iter().any(|&(other, _)| other == id);
                let is_ours = if phase == TouchPhase::Started { claim(egui, at, interest, queue) } else { was_ours };
                self.fingers.retain(|&(other, _)| other != id);
                if is_ours {
                    self.touch(id, phase, at, queue, |pressed| button_event(at, PointerButton::Primary, pressed));
                }
                is_ours
            }
            _ => false,
        }
    }

    /// Lets go of everything, with no click.
    pub fn cancel(&mut self, queue: &mut Queue) {
        self.fingers.drain(..).for_each(|(id, at)| queue.push(touch_event(id, TouchPhase::Cancelled, at)));
        self.buttons.clear();
        self.pointing_finger = None;
        queue.push(Entry::CancelPointer);
    }

    fn touch(&mut self, id: u64, phase: TouchPhase, at: Pos2, queue: &mut Queue, button: impl Fn(bool) -> Event) {
        if phase == TouchPhase::Started && self.fingers.is_empty() {
            self.pointing_finger = Some(id);
        }
        let is_pointing = self.pointing_finger == Some(id);
        if matches!(phase, TouchPhase::Started | TouchPhase::Moved) {
            self.fingers.push((id, at));
        } else if is_pointing {
            self.pointing_finger = None;
        }
        queue.push(touch_event(id, phase, at));
        if !is_pointing {
            return;
        }
        queue.push(Event::PointerMoved(at));
        match phase {
            TouchPhase::Started => queue.push(button(true)),
            TouchPhase::Moved => {}
            TouchPhase::Ended => [button(false), Event::PointerGone].into_iter().for_each(|event| queue.push(event)),
            TouchPhase::Cancelled => queue.push(Entry::CancelPointer),
        }
    }
}

/// Decides whether a press here is the UI's.
fn claim(egui: &Context, at: Pos2, interest: Interest, queue: &mut Queue) -> bool {
    let is_ours = interest.has_popup || shown::covers(egui, at);
    if is_ours {
        queue.may_start_typing |= shown::is_text_field_at(egui, at);
    } else if interest.has_focus {
        queue.push(Entry::PressElsewhere);
    }
    is_ours
}

fn to_points(egui: &Context, at: Vec2) -> Pos2 {
    egui::pos2(at.x, at.y) / egui.zoom_factor()
}

fn pointer_button(button: MouseButton) -> PointerButton {
    match button {
        MouseButton::Left => PointerButton::Primary,
        MouseButton::Right => PointerButton::Secondary,
        MouseButton::Middle => PointerButton::Middle,
        MouseButton::Back => PointerButton::Extra1,
        _ => PointerButton::Extra2,
    }
}

fn touch_event(id: u64, phase: TouchPhase, pos: Pos2) -> Event {
    let phase = match phase {
        TouchPhase::Started => egui::TouchPhase::Start,
        TouchPhase::Moved => egui::TouchPhase::Move,
        TouchPhase::Ended => egui::TouchPhase::End,
        TouchPhase::Cancelled => egui::TouchPhase::Cancel,
    };
    Event::Touch { device_id: TouchDeviceId(0), id: TouchId(id), phase, pos, force: None }
}
