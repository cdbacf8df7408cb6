//! All that it takes to put an app under ggrs: carrying out its three requests.

use std::net::SocketAddr;

use ggrs::{Frame, GgrsRequest, PredictRepeatLast};
use stoa::prelude::*;
use stoa::{ActionState, SnapshotError};

use crate::game::{Play, Ship};

/// The most ticks that a peer may run ahead of the other's input.
pub const MAX_PREDICTION: usize = 8;

/// One player's actions in one tick.
pub type Input = [[u8; 9]; Play::ALL.len()];

pub struct Duel;

impl ggrs::Config for Duel {
    type Input = Input;
    type InputPredictor = PredictRepeatLast;
    /// The snapshots stay in a [`Rollback`], where their memory is reused.
    type State = ();
    type Address = SocketAddr;
}

#[derive(Default)]
pub struct Rollback {
    ring: [Snapshot; MAX_PREDICTION + 2],
    pub restores: u64,
}

impl Rollback {
    pub fn carry_out(&mut self, requests: Vec<GgrsRequest<Duel>>, app: &mut App) -> Result<(), SnapshotError> {
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    app.snapshot_into(self.at(frame))?;
                    cell.save(frame, Some(()), Some(app.world().checksum().into()));
                }
                GgrsRequest::LoadGameState { frame, .. } => {
                    app.restore(self.at(frame))?;
                    self.restores += 1;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    let mut ships = app.world_mut().query::<(&Ship, &mut Actions<Play>)>();
                    ships.for_each(|(ship, mut actions)| *actions = decode(inputs[ship.player].0));
                    app.tick();
                }
            }
        }
        Ok(())
    }

    /// The snapshot of a recent frame. A frame of ggrs is a tick of the app.
    pub fn at(&mut self, frame: Frame) -> &mut Snapshot {
        &mut self.ring[frame as usize % self.ring.len()]
    }
}

pub fn encode(actions: Actions<Play>) -> Input {
    std::array::from_fn(|action| actions.states()[action].to_bytes())
}

fn decode(input: Input) -> Actions<Play> {
    let mut actions = Actions::default();
    actions.states_mut().copy_from_slice(&input.map(ActionState::from_bytes));
    actions
}
