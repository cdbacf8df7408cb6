//! Keeps what the player presses while the session waits for the other side.
//!
//! At its prediction limit, ggrs stays on a frame. It sends the first input that it is given for that frame, and drops
//! the rest.

use ggrs::Frame;
use stoa::ActionState;
use stoa::prelude::*;

use crate::game::Play;

#[derive(Default)]
pub struct LocalInput {
    sent_for: Option<Frame>,
    unsent: Actions<Play>,
}

impl LocalInput {
    /// What to give ggrs for a frame. Call it before each advance, whose ticks would use up the presses.
    pub fn for_frame(&mut self, frame: Frame, app: &mut App) -> Actions<Play> {
        let (earlier, taken) = (self.unsent, app.take_actions::<Play>());
        for (state, &action) in self.unsent.states_mut().iter_mut().zip(Play::ALL) {
            let just_pressed = earlier.just_pressed(action) || taken.just_pressed(action);
            let just_released = earlier.just_released(action) || taken.just_released(action);
            *state = ActionState::new(taken.axis2(action), just_pressed, just_released);
        }
        if self.sent_for.replace(frame) == Some(frame) { self.unsent } else { std::mem::take(&mut self.unsent) }
    }
}
