//! The clocks, the ids that come next, and the other single values of a world.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use super::stream::{Input, Output};
use super::{Result, ids};
use crate::app::{App, Snapshot};
use crate::save::types::intern;
use crate::storage::{Entity, Tick, UnusedIds};
use crate::world::{EntityError, LastRuns, Pace, Scalars, SkippedCommands, WorldSnapshot};

/// Far below where the clock would run out.
const MAX_CHANGE_TICK: u64 = 1 << 62;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Header {
    change_tick: u64,
    in_fixed_stage: bool,
    ticks_without_frame: u8,
    entity_limit: Option<u64>,
    skipped_commands: u64,
    latest_skip: Option<Skip>,
    pages: u32,
    closed_pages: Vec<(u32, NonZeroU32)>,
    /// When each query that is made on the world directly last looked for changes.
    queries: BTreeMap<String, u64>,
}

/// An [`EntityError`].
#[derive(Serialize, Deserialize)]
enum Skip {
    Dead(Entity),
    Missing(Entity, String),
    NotClone(Entity, String),
    Cycle(Entity, Entity),
    ChangesRealm(Entity),
    CosmeticTarget(Entity),
    Limit(usize),
}

/// Converts between the two, whose variants have the same names. `$text` converts the name of a type.
macro_rules! convert {
    ($error:expr, $from:ident => $to:ident, $text:expr) => {
        match $error {
            $from::Dead(entity) => $to::Dead(entity),
            $from::Missing(entity, name) => $to::Missing(entity, $text(name)),
            $from::NotClone(entity, name) => $to::NotClone(entity, $text(name)),
            $from::Cycle(source, target) => $to::Cycle(source, target),
            $from::ChangesRealm(entity) => $to::ChangesRealm(entity),
            $from::CosmeticTarget(entity) => $to::CosmeticTarget(entity),
            $from::Limit(limit) => $to::Limit(limit),
        }
    };
}

pub fn write(app: &App, output: &mut Output) -> Result {
    let world = app.world();
    let (Scalars { pace, entity_limit, skipped }, UnusedIds { pages, closed_pages, free }) =
        (world.scalars(), world.unused_ids());
    output.value(&Header {
        change_tick: world.now().tick.0,
        in_fixed_stage: pace == Pace::Fixed,
        ticks_without_frame: app.ticks_without_frame() as u8,
        entity_limit: (entity_limit != usize::MAX).then_some(entity_limit as u64),
        skipped_commands: skipped.count,
        latest_skip: skipped.latest.map(|error| convert!(error, EntityError => Skip, String::from)),
        pages,
        closed_pages,
        queries: world.query_last_runs().into_iter().map(|(name, tick)| (name, tick.0)).collect(),
    })?;
    ids::write(&free, output);
    Ok(())
}

pub fn read(input: &mut Input<'_, '_>) -> Result<(Header, UnusedIds)> {
    let mut header: Header = input.value()?;
    if !(1..=MAX_CHANGE_TICK).contains(&header.change_tick) || header.skipped_commands > MAX_CHANGE_TICK {
        return Err(String::from("a counter is out of range").into());
    }
    input.now = Tick(header.change_tick);
    let closed_pages = std::mem::take(&mut header.closed_pages);
    let unused = UnusedIds { pages: header.pages, closed_pages, free: ids::read(input)? };
    Ok((header, unused))
}

impl Header {
    pub fn into_snapshot(self, mut world: WorldSnapshot, input: &Input<'_, '_>) -> Result<Snapshot> {
        let queries = self.queries.into_iter().map(|(name, tick)| Ok((name, input.check_tick(tick)?)));
        world.queries = LastRuns::inherit(queries.collect::<Result<_>>()?);
        let latest = self.latest_skip.map(|skip| convert!(skip, Skip => EntityError, intern));
        world.set_scalars(Scalars {
            pace: if self.in_fixed_stage { Pace::Fixed } else { Pace::Frame },
            entity_limit: self.entity_limit.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX),
            skipped: SkippedCommands { count: self.skipped_commands, latest },
        });
        Ok(Snapshot::of_world(world, self.ticks_without_frame.into()))
    }
}
