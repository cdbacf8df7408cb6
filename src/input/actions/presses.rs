//! Presses that come from the program, such as a menu's, rather than from a device.

use std::collections::VecDeque;

use glam::Vec2;

use super::ActionState;
use crate::world::Pace;

#[derive(Clone, Copy, Debug)]
pub struct Press {
    /// The action's place in its context.
    pub action: usize,
    pub value: Vec2,
    /// Whether it takes the place of a press of the same action that is still waiting.
    pub replaces: bool,
}

/// One context's presses. Unlike those of a device, they outlast a pause.
#[derive(Default)]
pub struct PressQueue {
    /// For each pace, oldest first.
    waiting: [VecDeque<Press>; 2],
    /// The actions that the last pass of each pace saw pressed.
    down: [Vec<usize>; 2],
}

impl PressQueue {
    /// An app may run only ticks or only frames, so the oldest presses have to go at some point.
    const MAX: usize = 1024;

    pub fn push(&mut self, press: Press) {
        for waiting in &mut self.waiting {
            waiting.retain(|old| !(press.replaces && old.action == press.action));
            if waiting.len() == Self::MAX {
                waiting.pop_front();
            }
            waiting.push_back(press);
        }
    }

    /// Adds the waiting presses to what the devices gave, up to the first that repeats an action.
    pub fn apply(&mut self, states: &mut [ActionState], pace: Pace) {
        let (waiting, down) = (&mut self.waiting[pace as usize], &mut self.down[pace as usize]);
        down.drain(..).for_each(|action| states[action].end_press());
        while let Some(press) = waiting.pop_front_if(|press| !down.contains(&press.action)) {
            states[press.action].press(press.value);
            down.push(press.action);
        }
    }
}
