//! What a checkpoint calls each type.

use stoa::SavedTypes;
use stoa::prelude::*;

use super::Rules;
use super::arena::ArenaBuilt;
use super::bombs::{Bomb, Exploded, Fuse, KnockedOut, Minefield, Placed, Site};
use super::bots::Bot;
use super::hurricanes::{Gust, Hurricane, Stripped, Weather};
use super::players::{Body, Condition, Crowd, Intent, Moved, Respawned, You};
use super::scene::{Scene, SceneClock};
use super::team::Team;

pub fn give(types: &mut SavedTypes) {
    types.state::<Scene>("Scene").resource::<SceneClock>("SceneClock").resource::<Rules>("Rules");
    types.resource::<TileMap>("Map").event::<ArenaBuilt>("ArenaBuilt");

    types.component::<Body>("Body").component::<Intent>("Intent").component::<Condition>("Condition");
    types.component::<Team>("Team").component::<Bot>("Bot").component::<You>("You");
    types.resource::<Crowd>("Crowd").event::<Moved>("Moved").event::<Respawned>("Respawned");

    types.component::<Bomb>("Bomb").component::<Fuse>("Fuse").component::<Site>("Site");
    types.resource::<Minefield>("Minefield");
    types.event::<Placed>("Placed").event::<Exploded>("Exploded").event::<KnockedOut>("KnockedOut");

    types
        .component::<Hurricane>("Hurricane")
        .resource::<Weather>("Weather")
        .event::<Gust>("Gust")
        .event::<Stripped>("Stripped");
}
