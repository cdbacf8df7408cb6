//! The parameters and the seed of each run.

use std::ops::Range;

use stoa::{App, Plugin, Reflect, ReflectError, Reflected, Value};

use crate::error::{Result, invalid};
use crate::row::{Row, plain_type_name};

/// A journal's index takes 9 bytes for each.
const MAX_RUNS: u64 = 10_000_000;

/// The user's type of model.
pub trait Model {
    fn parameters(&self) -> Reflected<'_>;
    fn add_to(self: Box<Self>, app: &mut App);
}

impl<M: Plugin + Reflect> Model for M {
    fn parameters(&self) -> Reflected<'_> {
        Reflected::of(self)
    }

    fn add_to(self: Box<Self>, app: &mut App) {
        app.add_plugin(*self);
    }
}

/// Runs are numbered as by nested loops: the first axis is the outermost, and the seed the innermost.
pub struct Grid {
    name: &'static str,
    base: Value,
    build: fn(&Value) -> Result<Box<dyn Model>, ReflectError>,
    pub axes: Vec<Axis>,
    pub seeds: Range<u64>,
}

pub struct Axis {
    pub path: String,
    pub values: Vec<Value>,
}

impl Axis {
    pub fn new(path: &str, values: impl IntoIterator<Item: Reflect>) -> Self {
        let values = values.into_iter().take(MAX_RUNS as usize + 1);
        Self { path: path.into(), values: values.map(|value| Value::of(&value)).collect() }
    }
}

/// One run.
pub struct Point<'a> {
    grid: &'a Grid,
    pub run: u64,
    pub seed: u64,
    pub model: Box<dyn Model>,
}

impl Grid {
    pub fn new<M: Plugin + Reflect>(model: &M) -> Self {
        let build = |value: &Value| Ok(Box::new(value.to::<M>()?) as Box<dyn Model>);
        Self { name: plain_type_name::<M>(), base: Value::of(model), build, axes: Vec::new(), seeds: 0..1 }
    }

    pub fn runs(&self) -> u64 {
        let seeds = self.seeds.end.saturating_sub(self.seeds.start);
        self.axes.iter().fold(seeds, |runs, axis| runs.saturating_mul(axis.values.len() as u64))
    }

    /// Describes the grid in lines. It tries each value, so that a bad one is found before any run.
    pub fn describe(&self) -> Result<Vec<String>> {
        if self.seeds.is_empty() {
            return Err(invalid!("there are no seeds in {:?}", self.seeds));
        }
        if self.runs() > MAX_RUNS {
            return Err(invalid!("a sweep can have at most {MAX_RUNS} runs: split this one by a parameter"));
        }
        let base = self.model([])?;
        let mut lines = vec![format!("model {}", self.name)];
        let fixed = base.parameters().fields().filter(|(name, _)| self.axes.iter().all(|axis| axis.path != *name));
        lines.extend(fixed.map(|(name, value)| format!("{name} = {value:?}")));
        for (position, Axis { path, values }) in self.axes.iter().enumerate() {
            if self.axes[..position].iter().any(|earlier| earlier.path.split('.').zip(path.split('.')).all(is_same)) {
                return Err(invalid!("`{path}` is varied twice"));
            }
            if values.is_empty() {
                return Err(invalid!("`{path}` is varied over no values"));
            }
            // As the field holds them, so that 1 and 1.0 are the same grid.
            let held = values.iter().map(|value| Ok(format!("{:?}", part(&*self.model([(&**path, value)])?, path))));
            lines.push(format!("{path} in [{}]", held.collect::<Result<Vec<_>>>()?.join(", ")));
        }
        lines.push(format!("seeds {:?}", self.seeds));
        Ok(lines)
    }

    pub fn point(&self, run: u64) -> Result<Point<'_>> {
        let seeds = self.seeds.end - self.seeds.start;
        let mut rest = (run / seeds) as usize;
        let model = self.model(self.axes.iter().rev().map(|Axis { path, values }| {
            let value = &values[rest % values.len()];
            rest /= values.len();
            (&**path, value)
        }))?;
        Ok(Point { grid: self, run, seed: self.seeds.start + run % seeds, model })
    }

    fn model<'a>(&self, changes: impl IntoIterator<Item = (&'a str, &'a Value)>) -> Result<Box<dyn Model>> {
        let (mut whole, mut changed) = (self.base.clone(), self.name);
        for (path, value) in changes {
            *path.split('.').try_fold(&mut whole, |whole, name| field_mut(whole, name, path))? = value.clone();
            changed = path;
        }
        (self.build)(&whole).map_err(|error| invalid!("cannot set `{changed}`: {error}"))
    }
}

impl Point<'_> {
    /// What each row of a dataset begins with.
    pub fn varied_columns(&self) -> Result<Row> {
        let mut row = self.identity()?;
        self.grid.axes.iter().try_for_each(|axis| row.push(&axis.path, part(&*self.model, &axis.path)))?;
        Ok(row)
    }

    /// Its row in `runs.csv`, given its last tick or its failure.
    pub fn summary(&self, outcome: Result<u64, &String>) -> Result<Row> {
        let mut row = self.identity()?;
        row.push("", self.model.parameters())?;
        row.push("last_tick", Reflected::of(&outcome.ok()))?;
        row.push("error", Reflected::of(&outcome.err().cloned()))?;
        Ok(row)
    }

    /// As in `run 7 (density = 0.5, seed = 3)`.
    pub fn label(&self) -> String {
        let varied =
            self.grid.axes.iter().map(|axis| format!("{} = {:?}, ", axis.path, part(&*self.model, &axis.path)));
        format!("run {} ({}seed = {})", self.run, String::from_iter(varied), self.seed)
    }

    fn identity(&self) -> Result<Row> {
        let mut row = Row::default();
        row.push("run", Reflected::of(&self.run))?;
        row.push("seed", Reflected::of(&self.seed))?;
        Ok(row)
    }
}

fn is_same((a, b): (&str, &str)) -> bool {
    a == b
}

fn part<'a>(model: &'a dyn Model, path: &str) -> Reflected<'a> {
    model.parameters().get(path).expect("the model was built by setting this field")
}

fn field_mut<'a>(whole: &'a mut Value, name: &str, path: &str) -> Result<&'a mut Value> {
    let Value::Struct(fields) = whole else {
        return Err(invalid!("cannot vary `{path}`: only a struct has fields to vary"));
    };
    let Some(position) = fields.iter().position(|(field, _)| field == name) else {
        let known = Vec::from_iter(fields.iter().map(|(field, _)| &**field)).join(", ");
        return Err(invalid!("cannot vary `{path}`: there is no field `{name}` among: {known}"));
    };
    Ok(&mut fields[position].1)
}
