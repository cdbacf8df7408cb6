//! One run: a world of its own, from its boot to its last tick.

use std::any::Any;
use std::io::BufWriter;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::Duration;

use stoa::{App, Random};

use super::Sweep;
use super::grid::Point;
use super::journal::Record;
use crate::dataset::tick_of;
use crate::error::{AtPath, Result, invalid};

/// Beyond this, the rows of a dataset wait on disk for their run to end.
const ROWS_IN_MEMORY: usize = 1 << 20;

impl Sweep {
    /// A panic is this run's own failure. An error would recur in the others, and so ends the sweep.
    pub(super) fn attempt(&self, run: u64, scratch: &Path) -> Result<Record> {
        let point = self.grid.point(run)?;
        catch_unwind(AssertUnwindSafe(|| self.play(point, scratch)))
            .unwrap_or_else(|panic| Ok(Record { run, last_tick: 0, failure: message(&*panic), datasets: Vec::new() }))
    }

    fn play(&self, point: Point<'_>, scratch: &Path) -> Result<Record> {
        let (run, varied) = (point.run, point.varied_columns()?);
        let mut outputs = Vec::from_iter(self.datasets.iter().map(|(_, dataset)| {
            (
                dataset,
                varied.clone(),
                Vec::new(),
                BufWriter::new(tempfile::spooled_tempfile_in(ROWS_IN_MEMORY, scratch)),
            )
        }));
        let mut app = boot(point)?;
        let mut ticks = 0;
        let last_tick = loop {
            let world = app.world_mut();
            let (tick, is_last) = (tick_of(world)?, ticks == self.ticks || self.ends.iter().any(|end| end(world)));
            for (dataset, row, header, rows) in outputs.iter_mut().filter(|output| is_last || output.0.is_due(tick)) {
                dataset.sample(world, row, &mut |row| {
                    header.extend(row.take_header()?.into_iter().flatten());
                    row.write(rows).at(scratch)
                })?;
            }
            if is_last {
                break tick;
            }
            app.tick();
            ticks += 1;
        };
        let datasets = (outputs.into_iter())
            .map(|(.., header, rows)| Ok((header, rows.into_inner().map_err(|error| error.into_error()).at(scratch)?)));
        Ok(Record { run, last_tick, failure: String::new(), datasets: datasets.collect::<Result<_>>()? })
    }
}

fn boot(Point { seed, model, .. }: Point<'_>) -> Result<App> {
    let mut app = App::new();
    app.threads(1).insert_resource(Random::new(seed));
    model.add_to(&mut app);
    // A frame in which no time passes runs `Startup` and no tick, so that tick 0 can be recorded.
    app.step(Duration::ZERO);
    let first_draw = |random: &Random| random.rng().bits();
    if app.world().get_resource().map(first_draw) != Some(first_draw(&Random::new(seed))) {
        return Err(invalid!("the model inserts a `Random` of its own, which would undo the seeds: leave that out"));
    }
    Ok(app)
}

/// Never empty.
fn message(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
    text.filter(|text| !text.is_empty()).unwrap_or("a panic with no message").into()
}
