//! The changes that a player can make to a context's bindings.

use stoa::{Action, ActionMap, Binding, Control, Direction};

/// One control of one binding.
#[derive(Clone, Copy, PartialEq)]
pub struct Slot {
    /// Its place in `Action::ALL`.
    pub action: usize,
    pub binding: usize,
    pub part: usize,
}

impl Slot {
    fn get<A: Action>(self, map: &ActionMap) -> Option<(Control, Vec<Control>)> {
        let binding = map.bindings(A::ALL[self.action]).get(self.binding)?;
        Some((*binding.controls().get(self.part)?, binding.held().collect()))
    }

    fn set<A: Action>(self, map: &mut ActionMap, control: Control) {
        map.bindings_mut(A::ALL[self.action])[self.binding].controls_mut()[self.part] = control;
    }
}

/// The other slots with this one's control and chord. Two actions that share a control by default are meant to.
pub fn conflicts<A: Action>(map: &ActionMap, slot: Slot) -> Vec<Slot> {
    let Some(pressed @ (control, _)) = &slot.get::<A>(map) else { return Vec::new() };
    let is_default =
        |action: usize| map.default_bindings(A::ALL[action]).iter().any(|binding| binding.controls().contains(control));
    let slots = A::ALL.iter().enumerate().flat_map(|(action, &name)| {
        let bindings = map.bindings(name).iter().enumerate();
        bindings.flat_map(move |(binding, of)| (0..of.controls().len()).map(move |part| Slot { action, binding, part }))
    });
    let is_meant = |other: &Slot| other.action != slot.action && is_default(slot.action) && is_default(other.action);
    slots.filter(|other| *other != slot && other.get::<A>(map).as_ref() == Some(pressed) && !is_meant(other)).collect()
}

/// Puts a control in a slot. Any slots that had it get the old one in exchange, and are returned.
pub fn replace<A: Action>(map: &mut ActionMap, slot: Slot, control: Control) -> Vec<Slot> {
    let Some((old, _)) = slot.get::<A>(map).filter(|&(old, _)| old != control) else { return Vec::new() };
    slot.set::<A>(map, control);
    let others = conflicts::<A>(map, slot);
    others.iter().for_each(|other| other.set::<A>(map, old));
    others
}

/// A binding of one, two or four controls.
pub fn binding_of(controls: &[Control]) -> Binding {
    match *controls {
        [up, down, left, right] => Binding::axis2(up, down, left, right),
        [negative, positive] => Binding::axis(negative, positive),
        _ => controls[0].into(),
    }
}

/// The whole stick, or the whole axis of it, that one push stands for in a binding of `parts` controls.
pub fn whole_stick(control: Control, parts: usize) -> Option<Binding> {
    match (control, parts) {
        (Control::Stick(stick, _), 4) => Some(stick.into()),
        (Control::Stick(stick, Direction::Left | Direction::Right), 2) => Some(Binding::stick_x(stick)),
        (Control::Stick(stick, _), 2) => Some(Binding::stick_y(stick)),
        _ => None,
    }
}

pub fn is_whole_stick(binding: &Binding) -> bool {
    let controls = binding.controls();
    whole_stick(controls[0], controls.len()).is_some_and(|stick| stick.controls() == controls)
}
