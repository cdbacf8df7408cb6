//! A question about the past. Answering one replays it, a few stretches in each frame.

use stoa::prelude::*;

use super::deaths::Deaths;
use super::history::History;
use super::recheck::Recheck;
use super::why::Why;

pub enum Inquiry {
    Why(Why),
    Deaths(Deaths),
    Recheck(Recheck),
}

impl Inquiry {
    pub fn is_searching(&self) -> bool {
        match self {
            Self::Why(why) => why.is_searching(),
            Self::Deaths(deaths) => deaths.is_searching(),
            Self::Recheck(recheck) => recheck.is_searching(),
        }
    }

    /// Searches one more stretch, and leaves the world anywhere.
    pub fn search(&mut self, app: &mut App, history: &mut History) {
        match self {
            Self::Why(why) => why.search(app, history),
            Self::Deaths(deaths) => deaths.search(app, history),
            Self::Recheck(recheck) => recheck.search(app, history),
        }
    }
}
