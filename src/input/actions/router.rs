//! Turns the levels of controls into the states of actions.
//!
//! Each control has at most one *claim*, which names the context and the chord whose bindings may read it. At
//! rest, the claim follows the best match. Once the control passes the dead zone, the claim is locked until it
//! comes back. That one rule keeps a press from moving to a shorter chord, or to another context.
//!
//! Actions are worked out after every event, so no press is too short. They are also worked out before it, with
//! the old levels: whatever changes then is the doing of the map and not of the player, and is no fresh press.

use std::any::TypeId;

use glam::Vec2;
use stoa_derive::Resource;

use super::binding::{Chord, Shape};
use super::{Action, ActionMap, ActionState, Actions, Binding};
use crate::input::Control;
use crate::input::buttons::Buttons;
use crate::input::control::{Levels, PRESSED, SLOTS};
use crate::input::latch::{Latch, Pass};
use crate::world::{Pace, World};

#[derive(Resource, Default)]
#[resource(transient)]
pub struct Router {
    controls: Controls,
    outlets: Vec<Outlet>,
}

#[derive(Clone, Copy, PartialEq)]
enum Cause {
    Player,
    Map,
}

impl Router {
    pub fn levels(&self) -> &Levels {
        &self.controls.levels
    }

    pub fn set_levels(&mut self, map: &ActionMap, levels: Levels) {
        self.update(map, Cause::Map);
        self.controls.levels = levels;
        self.update(map, Cause::Player);
    }

    /// Presses and releases a control at one stroke. Its value is kept for the next tick and frame.
    pub fn pulse(&mut self, map: &ActionMap, control: Control, level: f32) {
        self.update(map, Cause::Map);
        let rest = self.controls.levels.clone();
        self.controls.levels.raise(control, level);
        self.controls.settle_claims(map, Cause::Player);
        for outlet in &mut self.outlets {
            let Some(context) = map.by_priority().find(|context| context.id == outlet.context) else { continue };
            for (track, bindings) in outlet.tracks.iter_mut().zip(&context.bindings) {
                track.pulse(self.controls.sum(context.id, bindings));
            }
        }
        self.controls.levels = rest;
        self.update(map, Cause::Player);
    }

    /// Writes each context's [`Actions`].
    pub fn publish(&mut self, world: &mut World, pass: Pass) {
        self.update(world.resource(), Cause::Map);
        for outlet in &mut self.outlets {
            outlet.publish((outlet.output)(world), pass);
        }
    }

    pub fn feed<A: Action>(&mut self, map: &ActionMap, actions: Actions<A>) {
        let fed = &mut self.outlet::<A>(map).fed;
        fed.clear();
        fed.extend(actions.states());
    }

    pub fn take<A: Action>(&mut self, map: &ActionMap) -> Actions<A> {
        let (outlet, mut actions) = (self.outlet::<A>(map), Actions::default());
        outlet.is_sampled = true;
        outlet.latch(actions.states_mut(), Pass::Tick);
        actions
    }

    fn outlet<A: Action>(&mut self, map: &ActionMap) -> &mut Outlet {
        self.update(map, Cause::Map);
        let outlet = self.outlets.iter_mut().find(|outlet| outlet.context == TypeId::of::<A>());
        outlet.expect("the caller has added the context")
    }

    fn update(&mut self, map: &ActionMap, cause: Cause) {
        for context in &map.contexts {
            if self.outlets.iter().all(|outlet| outlet.context != context.id) {
                let (tracks, output) = (vec![Track::default(); context.bindings.len()], context.output);
                self.outlets.push(Outlet { context: context.id, tracks, output, fed: Vec::new(), is_sampled: false });
            }
        }
        self.controls.settle_claims(map, cause);
        for outlet in &mut self.outlets {
            match map.by_priority().find(|context| context.id == outlet.context) {
                Some(context) => (outlet.tracks.iter_mut().zip(&context.bindings))
                    .for_each(|(track, bindings)| track.set(self.controls.sum(context.id, bindings), cause)),
                None => outlet.tracks.iter_mut().for_each(Track::silence),
            }
        }
    }
}

/// How far each control is pressed, and who may read it.
struct Controls {
    levels: Levels,
    claims: [Option<Claim>; SLOTS],
}

#[derive(Clone, Copy)]
struct Claim {
    context: TypeId,
    chord: Chord,
    dead_zone: f32,
    is_locked: bool,
    /// The press is older than its binding, or than the enabling of its context. Only axes read it.
    is_stale: bool,
}

impl Default for Controls {
    fn default() -> Self {
        Self { levels: Levels::default(), claims: [None; SLOTS] }
    }
}

impl Controls {
    fn settle_claims(&mut self, map: &ActionMap, cause: Cause) {
        for (slot, claim) in self.claims.iter_mut().enumerate() {
            claim.take_if(|claim| !claim.is_locked || !claim.is_passed_by(self.levels[slot]));
            if let Some(claim) = claim {
                claim.is_stale |= map.by_priority().all(|context| context.id != claim.context);
            }
        }
        for context in map.by_priority() {
            context.bindings.iter().flatten().for_each(|binding| self.bid(context.id, binding));
        }
        for (slot, claim) in self.claims.iter_mut().enumerate() {
            if let Some(claim) = claim.as_mut().filter(|claim| !claim.is_locked) {
                claim.is_locked = claim.is_passed_by(self.levels[slot]);
                claim.is_stale = claim.is_locked && cause == Cause::Map;
            }
        }
    }

    /// Claims a binding's controls, where they are not locked and no earlier bid had as long a chord.
    fn bid(&mut self, context: TypeId, binding: &Binding) {
        if !self.is_chord_held(binding) {
            return;
        }
        let Binding { chord, dead_zone, .. } = *binding;
        for slot in binding.controls().iter().flat_map(|control| control.slots()) {
            match &mut self.claims[slot] {
                Some(claim) if claim.is_locked => {}
                Some(claim) if claim.is_for(context, binding) => claim.dead_zone = claim.dead_zone.min(dead_zone),
                Some(claim) if claim.chord.iter().flatten().count() >= binding.held().count() => {}
                place => *place = Some(Claim { context, chord, dead_zone, is_locked: false, is_stale: false }),
            }
        }
    }

    fn is_chord_held(&self, binding: &Binding) -> bool {
        binding.held().all(|control| self.levels.of(control) >= PRESSED)
    }

    fn sum(&self, context: TypeId, bindings: &[Binding]) -> Vec2 {
        let working = bindings.iter().filter(|binding| self.is_chord_held(binding));
        working.map(|binding| binding.value(|control| self.level_for(context, binding, control))).sum()
    }

    fn level_for(&self, context: TypeId, binding: &Binding, control: Control) -> f32 {
        let is_button = matches!(binding.shape, Shape::Button(_));
        let may_read = |claim: Claim| claim.is_for(context, binding) && !(claim.is_stale && is_button);
        let readable = control.slots().into_iter().filter(|&slot| self.claims[slot].is_some_and(may_read));
        readable.map(|slot| self.levels[slot]).fold(0.0, f32::max)
    }
}

impl Claim {
    fn is_for(&self, context: TypeId, binding: &Binding) -> bool {
        self.context == context && self.chord == binding.chord
    }

    fn is_passed_by(&self, level: f32) -> bool {
        level > 0.0 && level >= self.dead_zone
    }
}

/// The actions of one context, on their way to its resource.
struct Outlet {
    context: TypeId,
    tracks: Vec<Track>,
    output: fn(&mut World) -> &mut [ActionState],
    /// What the next tick is to see instead, if it is not empty.
    fed: Vec<ActionState>,
    /// Whether the game takes the ticks' view for itself, so that a fed tick must leave it alone.
    is_sampled: bool,
}

impl Outlet {
    fn publish(&mut self, states: &mut [ActionState], pass: Pass) {
        let is_fed = pass == Pass::Tick && !self.fed.is_empty();
        self.is_sampled &= is_fed || pass != Pass::Tick;
        if !(is_fed && self.is_sampled) {
            self.latch(states, pass);
        }
        if is_fed {
            states.copy_from_slice(&self.fed);
            self.fed.clear();
        }
    }

    fn latch(&mut self, states: &mut [ActionState], pass: Pass) {
        states.iter_mut().zip(&mut self.tracks).for_each(|(state, track)| *state = track.latch(pass));
    }
}

/// One action over time.
#[derive(Clone, Default)]
struct Track {
    /// The sum of its bindings, not yet clamped.
    held: Vec2,
    pulses: Latch<Vec2>,
    button: Buttons<bool>,
}

impl Track {
    fn set(&mut self, held: Vec2, cause: Cause) {
        self.held = held;
        let down = held != Vec2::ZERO;
        self.button.down |= down && cause == Cause::Map;
        self.button.set(down);
    }

    fn pulse(&mut self, sum: Vec2) {
        if sum != self.held {
            self.pulses.record(|pulses| *pulses += sum - self.held);
            self.button.set(true);
        }
    }

    /// Releases it, and withdraws the presses that have not been seen yet.
    fn silence(&mut self) {
        self.set(Vec2::ZERO, Cause::Map);
        self.pulses = Latch::default();
        self.button.forget(Pace::Fixed);
        self.button.forget(Pace::Frame);
    }

    fn latch(&mut self, pass: Pass) -> ActionState {
        self.pulses.latch(pass);
        self.button.latch(pass);
        ActionState::new(self.held + self.pulses.current, self.button.presses.current, self.button.releases.current)
    }
}
