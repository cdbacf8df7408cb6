//! Says what is behind a step of a tick. For a flush, that is the systems whose commands it applied.

use std::fmt;

use stoa::prelude::*;
use stoa::{TickStep, short_name};

/// What made a change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// All that comes before the first tick.
    Startup,
    TickBegin,
    System(&'static str),
    /// The commands of these systems named the entity.
    Commands(Vec<&'static str>),
    /// The system's command despawned this ancestor of the entity.
    Ancestor(&'static str, Entity),
    /// No command named the entity, and these systems had queued some.
    Flush(Vec<&'static str>),
    Transition(&'static str),
    TickEnd,
}

impl Cause {
    /// The system to look at, if there is just one.
    pub fn system(&self) -> Option<&'static str> {
        match self {
            Self::System(name) | Self::Ancestor(name, _) => Some(name),
            Self::Commands(names) | Self::Flush(names) if names.len() == 1 => Some(names[0]),
            _ => None,
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |name: &str| format!("`{}`", short_name(name));
        let list = |names: &[&str], word| Vec::from_iter(names.iter().copied().map(quoted)).join(word);
        match self {
            Self::Startup => write!(f, "the set-up"),
            Self::TickBegin => write!(f, "the start of the tick"),
            Self::System(name) => write!(f, "{}", quoted(name)),
            Self::Commands(names) => write!(f, "the commands of {}", list(names, " and ")),
            Self::Ancestor(name, ancestor) => write!(f, "{}, which despawned its ancestor {ancestor}", quoted(name)),
            Self::Flush(names) if names.is_empty() => write!(f, "commands that only one run queued"),
            Self::Flush(names) => write!(f, "the commands of {}, with their hooks and observers", list(names, " or ")),
            Self::Transition(state) => write!(f, "the transition to `{state}`"),
            Self::TickEnd => write!(f, "the end of the tick"),
        }
    }
}

/// Follows the steps of a traced tick.
#[derive(Default)]
pub struct Blame {
    /// `None` for a flush.
    latest: Option<Cause>,
    /// Since the flush before the latest step.
    queued: Vec<Queued>,
}

/// The commands of one system.
struct Queued {
    system: &'static str,
    targets: Vec<Entity>,
    /// Each entity that is to end, with the one that the command names: itself or an ancestor.
    despawns: Vec<(Entity, Entity)>,
}

impl Blame {
    pub fn follow(&mut self, world: &World, step: TickStep<'_>) {
        if self.latest.is_none() {
            self.queued.clear();
        }
        self.latest = match step {
            TickStep::Begin => Some(Cause::TickBegin),
            TickStep::System { name, commands, targets, despawns, .. } => {
                if commands > 0 {
                    let family = world.related::<ChildOf>();
                    let doomed = |&root| family.descendants(root).chain([root]).map(move |entity| (entity, root));
                    let despawns = despawns.iter().flat_map(doomed).collect();
                    self.queued.push(Queued { system: name, targets: targets.to_vec(), despawns });
                }
                Some(Cause::System(name))
            }
            TickStep::Flush => None,
            TickStep::Transition { to: state, .. } => Some(Cause::Transition(state)),
            _ => Some(Cause::TickEnd),
        };
    }

    /// What in the latest step changed the entity, or else a resource.
    pub fn cause(&self, entity: Option<Entity>) -> Cause {
        if let Some(cause) = &self.latest {
            return cause.clone();
        }
        for Queued { system, despawns, .. } in &self.queued {
            match despawns.iter().find(|(doomed, _)| Some(*doomed) == entity) {
                Some((doomed, root)) if doomed == root => return Cause::Commands(vec![system]),
                Some(&(_, root)) => return Cause::Ancestor(system, root),
                None => {}
            }
        }
        let editors = self.queued.iter().filter(|queued| entity.is_some_and(|entity| queued.targets.contains(&entity)));
        match Vec::from_iter(editors.map(|queued| queued.system)) {
            editors if editors.is_empty() => Cause::Flush(self.queued.iter().map(|queued| queued.system).collect()),
            editors => Cause::Commands(editors),
        }
    }
}
