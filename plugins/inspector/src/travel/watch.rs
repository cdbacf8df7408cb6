//! Fields that are read after every tick, to plot them and to stop on them.

use std::collections::BTreeMap;

use stoa::prelude::*;
use stoa::{DynamicQuery, Value};

use super::history::{History, Walk};
use super::playback::{begin, judge, play};
use crate::field::{Field, Owner};
use crate::script::{is_new_tick, now};
use crate::values::{differ, number};

/// How many ticks a plot shows.
const PLOTTED_TICKS: u64 = 1800;

/// When to pause the game.
#[derive(Clone, Copy, PartialEq)]
pub enum Stop {
    Never,
    Changes,
    Above,
    Below,
    NaN,
}

pub struct Watch {
    pub field: Field,
    pub stop: Stop,
    pub limit: f64,
    /// Whether a limit or a NaN counts in any entity that has the component.
    pub of_any_entity: bool,
    /// By tick.
    pub samples: BTreeMap<u64, f64>,
    /// Through the stretches that are yet to be replayed for the plot.
    past: Walk,
    /// After the last tick: its value, and the fields for which the condition held.
    value: Option<Value>,
    holding: Vec<Field>,
}

impl Watch {
    pub fn new(field: Field) -> Self {
        Self {
            field,
            stop: Stop::Never,
            limit: 0.0,
            of_any_entity: false,
            samples: BTreeMap::new(),
            past: Walk::START,
            value: None,
            holding: Vec::new(),
        }
    }

    /// Reads the world, and returns a field that newly meets the condition.
    fn observe(&mut self, world: &World, tick: u64) -> Option<Field> {
        let before = std::mem::replace(&mut self.value, self.field.read(world));
        self.samples.split_off(&tick);
        self.samples.extend(self.value.as_ref().and_then(number).map(|number| (tick, number)));
        while self.samples.first_key_value().is_some_and(|(&first, _)| first + PLOTTED_TICKS < tick) {
            self.samples.pop_first();
        }
        if self.stop == Stop::Changes {
            return differ(before.as_ref(), self.value.as_ref()).then(|| self.field.clone());
        }
        let holding = self.find_holding(world);
        let held = std::mem::replace(&mut self.holding, holding);
        self.holding.iter().find(|field| held.binary_search_by_key(&field.entity(), Field::entity).is_err()).cloned()
    }

    /// Sorted by entity.
    fn find_holding(&self, world: &World) -> Vec<Field> {
        let holds = |value: &Value| match self.stop {
            Stop::Above => number(value).is_some_and(|number| number > self.limit),
            Stop::Below => number(value).is_some_and(|number| number < self.limit),
            Stop::NaN => has_nan(value),
            Stop::Never | Stop::Changes => false,
        };
        let (mut field, mut holding) = (self.field.clone(), Vec::new());
        let mut test = |owner| {
            field.owner = owner;
            holding.extend(field.read(world).filter(holds).map(|_| field.clone()));
        };
        match self.field.owner {
            Owner::Component(_, ty) if self.of_any_entity && self.stop != Stop::Never => {
                DynamicQuery::new().with(ty).iter(world).for_each(|entity| test(Owner::Component(entity, ty)));
            }
            owner => test(owner),
        }
        holding.sort_by_key(Field::entity);
        holding
    }

    /// Plots one more stretch of the past, and leaves the world anywhere.
    fn plot_stretch(&mut self, app: &mut App, history: &mut History) {
        let (last, travels) =
            (history.present.span().map_or(0, |(_, last)| last), self.field.is_simulated(app.world()));
        let Some(position) = self.past.next(history, |it| travels && it.script.end() + PLOTTED_TICKS > last) else {
            return;
        };
        let stretch = &history.present.stretches[position];
        begin(app, stretch);
        let mut samples = Vec::new();
        for tick in stretch.script.start..=stretch.script.end() {
            play(app, &stretch.script, tick);
            samples.push(self.field.read(app.world()).as_ref().and_then(number).map(|number| (tick, number)));
        }
        if !judge(history, position, app.world()) {
            samples.truncate(1);
        }
        samples.into_iter().flatten().for_each(|(tick, number)| _ = self.samples.entry(tick).or_insert(number));
    }
}

fn has_nan(value: &Value) -> bool {
    match value {
        Value::List(items) => items.iter().any(has_nan),
        Value::Struct(fields) | Value::Variant(_, fields) => fields.iter().any(|(_, field)| has_nan(field)),
        _ => number(value).is_some_and(f64::is_nan),
    }
}

#[derive(Resource, Default)]
#[resource(transient)]
pub struct Watches {
    pub list: Vec<Watch>,
    /// The first field to have met its condition, with the tick that it did so in.
    pub hit: Option<(u64, Field)>,
    /// The last tick that they have read, unless the world or they have changed otherwise since.
    observed: Option<u64>,
}

impl Watches {
    pub fn plugin(app: &mut App) {
        // A frame may run several ticks.
        app.init_resource::<Self>().on_pass(|world, pace| {
            if is_new_tick(world, pace) {
                Self::observe(world, now(world) - 1);
            }
        });
    }

    /// Reads the world, which is at the end of a tick. What has changed other than by one tick stops nothing.
    pub fn observe(world: &mut World, tick: u64) {
        let Self { list, observed, .. } = world.resource();
        if list.is_empty() || *observed == Some(tick) {
            return;
        }
        world.resource_scope(|world, Self { list, hit, observed }| {
            let follows = observed.replace(tick).is_some_and(|last| last + 1 == tick);
            for field in list.iter_mut().filter_map(|watch| watch.observe(world, tick)).filter(|_| follows) {
                hit.get_or_insert((tick, field));
            }
        });
    }

    /// Has the next reading be the one that later ticks are compared with.
    pub fn start_afresh(&mut self) {
        self.observed = None;
    }

    /// For another branch.
    pub fn forget_plots(&mut self) {
        for watch in &mut self.list {
            (watch.samples, watch.past) = (BTreeMap::new(), Walk::START);
        }
    }

    pub fn have_past_to_plot(&self) -> bool {
        self.list.iter().any(|watch| !watch.past.is_over())
    }

    /// Plots one more stretch of one of them, and leaves the world anywhere.
    pub fn plot_past(app: &mut App, history: &mut History) {
        let mut list = std::mem::take(&mut app.world_mut().resource_mut::<Self>().list);
        if let Some(watch) = list.iter_mut().find(|watch| !watch.past.is_over()) {
            watch.plot_stretch(app, history);
        }
        app.world_mut().resource_mut::<Self>().list = list;
    }
}
