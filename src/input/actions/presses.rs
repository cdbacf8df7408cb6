//! Presses that come from the program, such as a menu's, rather than from a device.

use std::collections::VecDeque;

use glam::Vec2;

use super::ActionState;
use crate::warning::warn;
use crate::world::Pace;

#[derive(Clone, Copy, Debug)]
pub struct Press {
    /// The action's index in its context.
    pub action: usize,
    pub value: Vec2,
    /// Whether it takes the place of a press of the same action that is still waiting.
    pub replaces: bool,
}

/// One context's presses. Unlike those of a device, they outlast a pause.
pub struct PressQueue {
    context: &'static str,
    /// For each pace, oldest first.
    waiting: [VecDeque<Press>; 2],
    /// The actions that the last pass of each pace saw pressed.
    down: [Vec<usize>; 2],
    loss: Loss,
}

/// Whether a press has been dropped before a tick saw it.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Loss {
    None,
    /// It matters only if a tick does come.
    Unreported,
    Reported,
}

impl PressQueue {
    /// An app may run only ticks or only frames, so the oldest presses have to go at some point.
    const MAX: usize = 1024;

    pub fn new(context: &'static str) -> Self {
        Self { context, waiting: Default::default(), down: Default::default(), loss: Loss::None }
    }

    pub fn push(&mut self, press: Press) {
        for pace in [Pace::Fixed, Pace::Frame] {
            let waiting = &mut self.waiting[pace as usize];
            waiting.retain(|old| !(press.replaces && old.action == press.action));
            if waiting.len() == Self::MAX {
                waiting.pop_front();
                if pace == Pace::Fixed && self.loss == Loss::None {
                    self.loss = Loss::Unreported;
                }
            }
            waiting.push_back(press);
        }
    }

    /// Adds the waiting presses to what the devices gave, up to the first that repeats an action.
    pub fn apply(&mut self, states: &mut [ActionState], pace: Pace) {
        if pace == Pace::Fixed && self.loss == Loss::Unreported {
            self.loss = Loss::Reported;
            warn(format_args!(
                "over {} presses of `{}` were waiting for a tick, so the oldest are lost: a tick takes one press of \
                 each action, so press it less often, or use `press_with`",
                Self::MAX,
                self.context
            ));
        }
        let (waiting, down) = (&mut self.waiting[pace as usize], &mut self.down[pace as usize]);
        down.drain(..).for_each(|action| states[action].end_press());
        while let Some(press) = waiting.pop_front_if(|press| !down.contains(&press.action)) {
            states[press.action].press(press.value);
            down.push(press.action);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PRESS: Press = Press { action: 0, value: Vec2::X, replaces: false };

    #[test]
    fn only_a_press_that_a_tick_misses_is_reported() {
        let (mut queue, mut states) = (PressQueue::new("Play"), [ActionState::IDLE]);
        for _ in 0..=PressQueue::MAX {
            queue.push(PRESS);
            queue.apply(&mut states, Pace::Fixed);
        }
        (0..PressQueue::MAX).for_each(|_| queue.push(PRESS));
        assert_eq!(queue.loss, Loss::None);

        queue.push(PRESS);
        queue.apply(&mut states, Pace::Frame);
        assert_eq!(queue.loss, Loss::Unreported);
        queue.apply(&mut states, Pace::Fixed);
        (0..2).for_each(|_| queue.push(PRESS));
        assert_eq!(queue.loss, Loss::Reported);
    }
}
