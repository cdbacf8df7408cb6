//! Stoa against itself: two ways to do the same work.

use race::glam::Vec3;
use race::{Contender, Library, Pace, Phases, THREADS, duration, race, verdict};
use stoa::prelude::{App, Entity, FixedUpdate, IntoSystems, Query, With};

use crate::on_stoa::{
    Body, ColorChange, Gravity, Move, Position, Render, Stoa, Velocity, advance, ball_ticks, balls, change_colour,
    fall, fused_balls,
};

type Section = fn() -> Result<(), String>;

pub const SECTIONS: [(&str, Section); 3] =
    [("threads", threads), ("row_systems", row_systems), ("iter_many", iter_many)];

fn pace(rows: usize) -> Pace {
    Pace { rounds: if rows > 1_000_000 { 11 } else { 31 }, steps: 2_000_000 / (rows + 500) + 1 }
}

/// Prints how long the second takes beside the first.
fn compare(name: &str, mut twins: [Contender; 2], pace: Pace, allowed: f64) -> Result<(), String> {
    let medians = race(&mut twins, pace)?;
    let (ratio, [first, second]) = (medians[1] / medians[0], [medians[0], medians[1]].map(duration));
    println!("| {name} | {first} | {second} | {ratio:.2} | {allowed} | {} |", verdict(ratio <= allowed));
    Ok(())
}

/// Checks that having threads on never costs much, however little there is to share.
fn threads() -> Result<(), String> {
    let threads = std::thread::available_parallelism().map_or(THREADS, usize::from).max(THREADS);
    println!("\n| Balls | 1 thread | {threads} threads | Ratio | At most | |\n|--:|--:|--:|--:|--:|---|");
    for count in [10, 100, 1_000, 3_000, 10_000, 30_000, 100_000, 200_000, 300_000, 500_000, 1_000_000] {
        compare(&count.to_string(), [1, threads].map(|threads| fused_balls(count, threads)), pace(count), 1.1)?;
    }
    Ok(())
}

/// Checks that a row system is never much slower than the same `for_each`. Threads are on only where there are too few
/// rows to use them, since they would flatter the row system.
fn row_systems() -> Result<(), String> {
    const ALLOWED: f64 = 1.05;
    println!("\n| Work | `for_each` | Row systems | Ratio | At most | |\n|---|--:|--:|--:|--:|---|");
    for count in [1, 100, 10_000, 100_000, 1_000_000, 3_000_000, 10_000_000] {
        let threads = if count <= 10_000 { THREADS } else { 1 };
        let each = |mut balls: Query<(&mut Body, &Move)>| balls.for_each(|(mut body, by)| advance(&mut body, &by));
        let one = [ball_ticks(count, threads, each).by("for_each"), ball_ticks(count, threads, advance).by("row")];
        compare(&format!("one rule, {count} balls"), one, pace(count), ALLOWED)?;
        let each = (
            |mut balls: Query<&mut Move, With<Gravity>>| balls.for_each(|mut motion| fall(&mut motion)),
            each,
            |mut balls: Query<&mut Render, With<ColorChange>>| balls.for_each(|mut render| change_colour(&mut render)),
        );
        let rows = (
            |motion: &mut Move, _: With<Gravity>| fall(motion),
            advance,
            |render: &mut Render, _: With<ColorChange>| change_colour(render),
        );
        let three =
            [ball_ticks(count, threads, each.chain()).by("for_each"), ball_ticks(count, threads, rows).by("rows")];
        compare(&format!("three rules, {count} balls"), three, pace(count), ALLOWED)?;
        // The fourth reads the field through a `Single`.
        let four = [balls(count, threads), fused_balls(count, threads)];
        compare(&format!("four rules, {count} balls"), four, pace(count), ALLOWED)?;
    }
    for (tables, rows) in [(26, 20), (1024, 100)] {
        let each = |mut movers: Query<(&mut Position, &Velocity)>| movers.for_each(|(mut at, by)| at.0 += by.0);
        let row = |at: &mut Position, by: &Velocity| at.0 += by.0;
        let twins = [fragmented(tables, rows, (each, each)), fragmented(tables, rows, (row, row))];
        compare(&format!("two rules, {tables} tables of {rows}"), twins, pace(tables * rows), ALLOWED)?;
    }
    Ok(())
}

fn fragmented<M>(tables: usize, rows: usize, systems: impl IntoSystems<M>) -> Contender {
    let mut app = App::from(race::fragmented::<Stoa>(tables, rows));
    app.threads(1).add_systems(FixedUpdate, systems);
    Phases::new(app, |app| Stoa::checksum(app.world_mut())).timed(App::tick).by("systems")
}

/// Shows what prefetching gains on ids in a random order, with next to no work for each and with some.
fn iter_many() -> Result<(), String> {
    fn light(position: &Position) -> u64 {
        position.0.x.to_bits().into()
    }
    fn heavier(position: &Position) -> u64 {
        let turned = (0..4).fold(position.0, |at, _| (at + Vec3::ONE).cross(Vec3::new(0.3, 0.5, 0.7)));
        turned.x.to_bits().into()
    }
    fn twins(count: usize, work: impl Fn(&Position) -> u64 + Copy + 'static) -> [Contender; 2] {
        let get = move |world: &mut stoa::World, ids: &[Entity]| {
            let positions = world.query::<&Position>();
            ids.iter().map(|&id| work(positions.get(id).unwrap())).sum()
        };
        let iter_many = move |world: &mut stoa::World, ids: &[Entity]| {
            world.query::<&Position>().iter_many(ids).map(|position| work(position.unwrap())).sum()
        };
        let world = || race::populated::<Stoa>(count);
        [race::random_get::<Stoa>(world(), get).by("get"), race::random_get::<Stoa>(world(), iter_many).by("iter_many")]
    }

    println!("\n| Ids | Work | `get` | `iter_many` | Times as fast |\n|--:|---|--:|--:|--:|");
    for count in [10_000, 1_000_000] {
        for (work, mut twins) in [("one addition", twins(count, light)), ("four cross products", twins(count, heavier))]
        {
            let medians = race(&mut twins, Pace { rounds: 11, steps: 1 + 200_000 / count })?;
            let [get, iter_many] = [medians[0], medians[1]].map(duration);
            println!("| {count} | {work} | {get} | {iter_many} | {:.2} |", medians[0] / medians[1]);
        }
    }
    Ok(())
}
