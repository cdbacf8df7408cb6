//! Lets ggrs check, with no network, that every tick comes out the same when it is run again.

use ggrs::{Frame, SessionBuilder};
use stoa::prelude::*;

use crate::game::{self, PLAYERS};
use crate::rollback::{Duel, MAX_PREDICTION, Rollback, encode};
use crate::{Outcome, Summary};

pub fn run(app: &mut App, ticks: Frame) -> Outcome<Summary> {
    let builder = SessionBuilder::<Duel>::new().with_max_prediction_window(MAX_PREDICTION);
    let mut session = builder.with_check_distance(MAX_PREDICTION - 1).start_synctest_session()?;
    let mut rollback = Rollback::default();
    for tick in 0..ticks {
        (0..PLAYERS).try_for_each(|player| session.add_local_input(player, encode(game::bot(player, tick as u64))))?;
        rollback.carry_out(session.advance_frame()?, app)?;
    }
    Ok(Summary::of(app, &rollback))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Score;

    #[test]
    fn state_that_no_snapshot_holds_is_found_out() {
        let (mut app, mut captured) = (game::new(), 0);
        app.add_systems(FixedUpdate, move |mut score: ResMut<Score>| {
            captured += 1;
            score.0[0] = captured;
        });
        let error = run(&mut app, 20).err().unwrap();
        assert!(matches!(error.downcast_ref(), Some(ggrs::GgrsError::MismatchedChecksum { .. })), "{error}");
    }
}
