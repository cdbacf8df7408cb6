//! Turns the levels of controls into the states of actions.
//!
//! Each control has at most one *claim*, which names the context and the chord whose bindings may read it. While
//! the control is released, the claim goes to the best match. Once the control passes the dead zone, the claim is
//! locked until it is released. That keeps a press from moving to a shorter chord, or to another context.
//!
//! Actions are updated after every event, so even a press that ends within a frame is seen. They are also updated
//! before the event, with the old levels. A change found then comes from an edit of the [`ActionMap`], not from the
//! player, and does not count as a new press.

use std::any::TypeId;

use glam::Vec2;
use stoa_derive::Resource;

use super::binding::{BindingShape, Chord};
use super::presses::PressQueue;
use super::{Action, ActionMap, ActionState, Actions, Binding};
use crate::input::Control;
use crate::input::buttons::Buttons;
use crate::input::control::{Levels, PRESSED, SLOTS};
use crate::input::latch::{InputLatch, InputPass};
use crate::world::{Pace, World};

#[derive(Resource, Default)]
#[resource(transient)]
pub struct Router {
    controls: ControlStates,
    contexts: Vec<ContextState>,
}

/// Why actions are being updated: an input event, or a possible change of the bindings.
#[derive(Clone, Copy, PartialEq)]
enum Cause {
    Player,
    Map,
}

/// One use of a control that has no duration. A touchpad turns the wheel by parts of a notch.
#[derive(Clone, Copy)]
pub struct Pulse {
    /// What an axis reads. No dead zone applies, or small steps would be lost.
    pub amount: f32,
    /// The whole presses that it completes, which is what a button reads.
    pub presses: f32,
}

impl Pulse {
    pub const ONE: Self = Self { amount: 1.0, presses: 1.0 };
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

    /// Presses and releases a control at once. Its value is kept for the next tick and frame.
    pub fn pulse(&mut self, map: &ActionMap, control: Control, pulse: Pulse) {
        self.update(map, Cause::Map);
        let rest = self.controls.clone();
        self.controls.levels.raise(control, 1.0);
        self.controls.update_claims(map, Cause::Player);
        for state in &mut self.contexts {
            let Some(context) = map.by_priority().find(|context| context.id == state.context) else { continue };
            for (tracker, bindings) in state.trackers.iter_mut().zip(&context.bindings) {
                let changes = bindings.iter().map(|binding| {
                    let change = self.controls.value(context.id, binding) - rest.value(context.id, binding);
                    change * if matches!(binding.shape, BindingShape::Button(_)) { pulse.presses } else { pulse.amount }
                });
                tracker.pulse(changes.sum(), pulse.presses > 0.0);
            }
        }
        self.controls.levels = rest.levels;
        self.update(map, Cause::Player);
    }

    /// Writes each context's [`Actions`].
    pub fn publish(&mut self, world: &mut World, pass: InputPass) {
        self.take_presses(world);
        for state in &mut self.contexts {
            state.publish((state.output)(world), pass);
        }
    }

    pub fn feed<A: Action>(&mut self, map: &ActionMap, actions: Actions<A>) {
        let fed = &mut self.context_state::<A>(map).fed;
        fed.clear();
        fed.extend(actions.states());
    }

    pub fn take<A: Action>(&mut self, world: &mut World) -> Actions<A> {
        self.take_presses(world);
        let (state, mut actions) = (self.context_state::<A>(world.resource()), Actions::default());
        state.is_sampled = true;
        state.latch(actions.states_mut(), InputPass::Tick);
        actions
    }

    /// Catches up with the map, and moves its presses to their contexts.
    fn take_presses(&mut self, world: &mut World) {
        self.update(world.resource(), Cause::Map);
        // Or the map would count as changed in every pass.
        if world.resource::<ActionMap>().presses.is_empty() {
            return;
        }
        for (context, press) in world.resource_mut::<ActionMap>().presses.drain(..) {
            let states = self.contexts.iter_mut().filter(|state| state.context == context);
            states.for_each(|state| state.presses.push(press));
        }
    }

    fn context_state<A: Action>(&mut self, map: &ActionMap) -> &mut ContextState {
        self.update(map, Cause::Map);
        let state = self.contexts.iter_mut().find(|state| state.context == TypeId::of::<A>());
        state.expect("the caller has added the context")
    }

    fn update(&mut self, map: &ActionMap, cause: Cause) {
        for context in &map.contexts {
            if self.contexts.iter().all(|state| state.context != context.id) {
                let (trackers, output) = (vec![ActionTracker::default(); context.bindings.len()], context.output);
                self.contexts.push(ContextState {
                    context: context.id,
                    trackers,
                    output,
                    presses: PressQueue::new(context.name),
                    fed: Vec::new(),
                    is_sampled: false,
                });
            }
        }
        self.controls.update_claims(map, cause);
        for state in &mut self.contexts {
            match map.by_priority().find(|context| context.id == state.context) {
                Some(context) => (state.trackers.iter_mut().zip(&context.bindings))
                    .for_each(|(tracker, bindings)| tracker.set(self.controls.sum(context.id, bindings), cause)),
                None => state.trackers.iter_mut().for_each(ActionTracker::reset),
            }
        }
    }
}

/// How far each control is pressed, and who may read it.
#[derive(Clone)]
struct ControlStates {
    levels: Levels,
    claims: [Option<ControlClaim>; SLOTS],
}

#[derive(Clone, Copy)]
struct ControlClaim {
    context: TypeId,
    chord: Chord,
    dead_zone: f32,
    is_locked: bool,
    /// The press is older than its binding, or than the enabling of its context. Only axes read it.
    is_stale: bool,
}

impl Default for ControlStates {
    fn default() -> Self {
        Self { levels: Levels::default(), claims: [None; SLOTS] }
    }
}

impl ControlStates {
    fn update_claims(&mut self, map: &ActionMap, cause: Cause) {
        for (slot, claim) in self.claims.iter_mut().enumerate() {
            claim.take_if(|claim| !claim.is_locked || !claim.is_exceeded_by(self.levels[slot]));
            if let Some(claim) = claim {
                claim.is_stale |= map.by_priority().all(|context| context.id != claim.context);
            }
        }
        for context in map.by_priority() {
            context.bindings.iter().flatten().for_each(|binding| self.try_claim(context.id, binding));
        }
        for (slot, claim) in self.claims.iter_mut().enumerate() {
            if let Some(claim) = claim.as_mut().filter(|claim| !claim.is_locked) {
                claim.is_locked = claim.is_exceeded_by(self.levels[slot]);
                claim.is_stale = claim.is_locked && cause == Cause::Map;
            }
        }
    }

    /// Claims a binding's controls, where they are not locked and no earlier binding has as long a chord.
    fn try_claim(&mut self, context: TypeId, binding: &Binding) {
        if !self.is_chord_held(binding) {
            return;
        }
        let Binding { chord, dead_zone, .. } = *binding;
        for slot in binding.controls().iter().flat_map(|control| control.slots()) {
            match &mut self.claims[slot] {
                Some(claim) if claim.is_locked => {}
                Some(claim) if claim.is_for(context, binding) => claim.dead_zone = claim.dead_zone.min(dead_zone),
                Some(claim) if claim.chord.iter().flatten().count() >= binding.held().count() => {}
                place => *place = Some(ControlClaim { context, chord, dead_zone, is_locked: false, is_stale: false }),
            }
        }
    }

    fn is_chord_held(&self, binding: &Binding) -> bool {
        binding.held().all(|control| self.levels.of(control) >= PRESSED)
    }

    fn sum(&self, context: TypeId, bindings: &[Binding]) -> Vec2 {
        bindings.iter().map(|binding| self.value(context, binding)).sum()
    }

    fn value(&self, context: TypeId, binding: &Binding) -> Vec2 {
        if !self.is_chord_held(binding) {
            return Vec2::ZERO;
        }
        binding.value(|control| self.level_for(context, binding, control))
    }

    fn level_for(&self, context: TypeId, binding: &Binding, control: Control) -> f32 {
        let is_button = matches!(binding.shape, BindingShape::Button(_));
        let may_read = |claim: ControlClaim| claim.is_for(context, binding) && !(claim.is_stale && is_button);
        let readable = control.slots().into_iter().filter(|&slot| self.claims[slot].is_some_and(may_read));
        readable.map(|slot| self.levels[slot]).fold(0.0, f32::max)
    }
}

impl ControlClaim {
    fn is_for(&self, context: TypeId, binding: &Binding) -> bool {
        self.context == context && self.chord == binding.chord
    }

    fn is_exceeded_by(&self, level: f32) -> bool {
        level > 0.0 && level >= self.dead_zone
    }
}

/// The state of one context's actions, which is copied to its resource as each tick and frame begins.
struct ContextState {
    context: TypeId,
    trackers: Vec<ActionTracker>,
    output: fn(&mut World) -> &mut [ActionState],
    presses: PressQueue,
    /// What the next tick is to see instead, if it is not empty.
    fed: Vec<ActionState>,
    /// Whether the game reads the devices with `take_actions`. A fed tick then leaves new presses for its next call.
    is_sampled: bool,
}

impl ContextState {
    fn publish(&mut self, states: &mut [ActionState], pass: InputPass) {
        let is_fed = pass == InputPass::Tick && !self.fed.is_empty();
        self.is_sampled &= is_fed || pass != InputPass::Tick;
        if !(is_fed && self.is_sampled) {
            self.latch(states, pass);
        }
        if is_fed {
            states.copy_from_slice(&self.fed);
            self.fed.clear();
        }
    }

    fn latch(&mut self, states: &mut [ActionState], pass: InputPass) {
        states.iter_mut().zip(&mut self.trackers).for_each(|(state, tracker)| *state = tracker.latch(pass));
        self.presses.apply(states, pass.pace());
    }
}

/// One action over time.
#[derive(Clone, Default)]
struct ActionTracker {
    /// The sum of its bindings, not yet clamped.
    held: Vec2,
    pulses: InputLatch<Vec2>,
    button: Buttons<bool>,
}

impl ActionTracker {
    fn set(&mut self, held: Vec2, cause: Cause) {
        self.held = held;
        let down = held != Vec2::ZERO;
        self.button.down |= down && cause == Cause::Map;
        self.button.set(down);
    }

    fn pulse(&mut self, change: Vec2, is_press: bool) {
        self.pulses.record(|pulses| *pulses += change);
        if is_press && change != Vec2::ZERO {
            self.button.set(true);
        }
    }

    /// Releases it, and withdraws the presses that have not been seen yet.
    fn reset(&mut self) {
        self.set(Vec2::ZERO, Cause::Map);
        self.pulses = InputLatch::default();
        self.button.forget(Pace::Fixed);
        self.button.forget(Pace::Frame);
    }

    fn latch(&mut self, pass: InputPass) -> ActionState {
        self.pulses.latch(pass);
        self.button.latch(pass);
        ActionState::new(self.held + self.pulses.current, self.button.presses.current, self.button.releases.current)
    }
}
