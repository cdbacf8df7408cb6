//! What goes wrong with observers and one-shot systems: errors, panics, and chains that never end.

use std::error::Error;
use std::sync::Arc;

use super::StoredSystems;
use super::observer::ObserverFailure;
use crate::schedule::system::{SystemError, panic_message};
use crate::storage::FirstPanic;
use crate::world::{World, short_name};

/// How deep one-shot systems may run inside one another. Each level is on the stack.
const MAX_DEPTH: usize = 64;

/// Why a one-shot system did not run.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::RunSystemError;
/// let mut world = World::new();
/// let greet = world.register_system(|| println!("hello"));
/// world.unregister_system(greet);
/// assert_eq!(world.run_system(greet), Err(RunSystemError::NotRegistered));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RunSystemError {
    /// It has been unregistered, or is another world's.
    #[error("the one-shot system is not registered with this world")]
    NotRegistered,

    /// The named system takes `&mut World`, and is running already.
    #[error("system `{0}` cannot run inside itself")]
    Recursive(&'static str),

    /// These systems have gone on running one another. No other runs until the outermost has returned.
    #[error("a runaway chain of one-shot systems was stopped at a depth of {MAX_DEPTH}: {0}")]
    Runaway(String),
}

#[derive(Default)]
pub struct Failures {
    /// Those that wait for the app.
    errors: Vec<SystemError>,
    chain: Chain,
    /// The one-shot systems that are running, outermost first, and then stale names.
    nested: Vec<&'static str>,
    /// Each of those holds a clone, which it lets go of even if its world has been swapped for another.
    depth: Arc<()>,
    is_too_deep: bool,
}

/// What observers have done in the reactions to one operation.
#[derive(Default)]
struct Chain {
    /// Which operation that is.
    number: u64,
    /// How many entities there were early on. A chain that ends may have work to do for each.
    entities: usize,
    rounds: usize,
    last_round: usize,
    commands: usize,
    /// Each observer that has queued commands, with its event and the last round in which it did.
    links: Vec<([&'static str; 2], usize)>,
    is_stopped: bool,
}

impl Failures {
    /// Keeps an error for the app. With no app, nothing would ever look at it, so it is a panic.
    pub fn report(&mut self, world: &World, system: &'static str, error: Box<dyn Error + Send + Sync>) {
        let error = SystemError { system, error };
        assert!(world.is_in_app(), "{error}");
        self.errors.push(error);
    }

    #[cold]
    pub fn observer_failed(
        &mut self,
        world: &World,
        name: &'static str,
        failure: ObserverFailure,
        panics: &mut FirstPanic,
    ) {
        panics.catch(|| match failure {
            ObserverFailure::Error(error) => self.report(world, name, error),
            ObserverFailure::Panic(payload) => panic!("in observer `{name}`: {}", panic_message(&*payload)),
        });
    }

    #[inline]
    pub fn has_stopped_observers(&self, world: &World) -> bool {
        self.chain.is_stopped && world.reaction_round().is_some_and(|(number, _)| number == self.chain.number)
    }

    /// Counts the commands that an observer has queued, and stops the chain if it is too long or too wide.
    ///
    /// The commands that are queued by then are still applied, since they may hold reserved ids.
    pub fn observer_queued(
        &mut self,
        world: &World,
        link: [&'static str; 2],
        commands: usize,
        panics: &mut FirstPanic,
    ) {
        // The first round is free, so that an observer may spawn any number of entities that are observed in turn.
        let Some((number, round @ 2..)) = world.reaction_round() else { return };
        let chain = &mut self.chain;
        if chain.number != number {
            chain.links.clear();
            *chain =
                Chain { number, entities: world.len(), links: std::mem::take(&mut chain.links), ..Chain::default() };
        }
        chain.rounds += usize::from(std::mem::replace(&mut chain.last_round, round) != round);
        chain.commands += commands;
        match chain.links.iter_mut().find(|(known, _)| *known == link) {
            Some((_, last_round)) => *last_round = round,
            None => chain.links.push((link, round)),
        }

        if chain.rounds > 10_000 + 4 * chain.entities || chain.commands > 1_000_000 + 16 * chain.entities {
            chain.is_stopped = true;
            let recent = chain.links.iter().filter(|(_, last_round)| 2 * last_round >= round);
            let links = recent.map(|([name, event], _)| format!("`{}` on `{}`", short_name(name), short_name(event)));
            let (links, commands) = (Vec::from_iter(links).join(" -> "), chain.commands);
            let error = format!(
                "a runaway chain of observers was stopped after {round} rounds and {commands} commands: {links}"
            );
            panics.catch(|| self.report(world, link[0], error.into()));
        }
    }

    /// Counts a one-shot system as running until the result is dropped.
    pub fn enter(&mut self, name: &'static str) -> Result<Arc<()>, RunSystemError> {
        let depth = Arc::strong_count(&self.depth) - 1;
        self.is_too_deep = depth == MAX_DEPTH || self.is_too_deep && depth > 0;
        if self.is_too_deep {
            let inner = &self.nested[MAX_DEPTH / 2..];
            let firsts = inner.iter().enumerate().filter(|&(position, name)| !inner[..position].contains(name));
            let names = Vec::from_iter(firsts.map(|(_, name)| format!("`{}`", short_name(name))));
            return Err(RunSystemError::Runaway(names.join(" -> ")));
        }
        self.nested.truncate(depth);
        self.nested.push(name);
        Ok(Arc::clone(&self.depth))
    }
}

impl World {
    /// Moves the errors of observers and of queued one-shot systems to `errors`.
    #[inline]
    pub(crate) fn take_stored_errors(&mut self, errors: &mut Vec<SystemError>) {
        let mut panics = FirstPanic::default();
        StoredSystems::with(self, &mut panics, |systems, _, _| errors.append(&mut systems.failures.errors));
        panics.resume();
    }
}
