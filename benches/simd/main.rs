//! Counts the instructions that loops of many shapes take for each row, and fails if one takes too many.
//!
//! Whether a loop is on SIMD is up to the compiler, and no result shows it. `scripts/check-simd` runs this under each
//! release profile. It runs itself under callgrind, which counts exactly and hides AVX-512.

mod loops;

use std::error::Error;
use std::hint::black_box;
use std::process::{Command, ExitCode};
use std::{env, fs};

use loops::{LOOPS, ROWS, SCALAR_CONTROL};
use stoa::{App, SimdLevel};

/// One way to write a loop.
struct Loop {
    name: &'static str,
    /// The most instructions that it may take for each row.
    limit: f64,
    /// Adds the loop as a system.
    add: fn(&mut App),
}

fn all_loops() -> impl Iterator<Item = &'static Loop> {
    LOOPS.iter().chain([&SCALAR_CONTROL])
}

fn main() -> ExitCode {
    let result = match env::args().nth(1).as_deref() {
        Some("--under-callgrind") => run_each(),
        Some(other) => Err(format!("`{other}` is not an argument: this takes none").into()),
        None => count_each().and_then(|counts| check(&counts)),
    };
    result.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run_each() -> Result<(), Box<dyn Error>> {
    if SimdLevel::current() != SimdLevel::Avx2 {
        return Err(format!("the limits are for avx2, but loops run on {}", SimdLevel::current()).into());
    }
    for each in all_loops() {
        let mut app = loops::app();
        (each.add)(&mut app);
        // The first tick builds the schedule.
        app.tick();
        counted_tick(&mut app);
    }
    Ok(())
}

#[inline(never)]
#[unsafe(no_mangle)]
fn counted_tick(app: &mut App) {
    app.tick();
    // Callgrind would take a tail call for the end of this function.
    black_box(());
}

/// The instructions for each row, of each of [`all_loops`].
fn count_each() -> Result<Vec<f64>, Box<dyn Error>> {
    let program = env::current_exe()?;
    let counts = program.with_extension("callgrind");
    let status = Command::new("valgrind")
        .args(["--quiet", "--tool=callgrind", "--toggle-collect=counted_tick", "--dump-after=counted_tick"])
        .arg(format!("--callgrind-out-file={}", counts.display()))
        .arg(&program)
        .arg("--under-callgrind")
        .status()
        .map_err(|error| format!("cannot run valgrind: {error}"))?;
    if !status.success() {
        return Err(format!("the run under callgrind failed with {status}").into());
    }

    let read_dump = |number| {
        let path = format!("{}.{number}", counts.display());
        let dump = fs::read_to_string(&path).map_err(|error| format!("cannot read {path}: {error}"))?;
        fs::remove_file(&path)?;
        let total = dump.lines().find_map(|line| line.strip_prefix("summary: ")).ok_or("a dump has no summary")?;
        Ok(total.trim().parse::<f64>()? / ROWS as f64)
    };
    (1..=all_loops().count()).map(read_dump).collect()
}

fn check(counts: &[f64]) -> Result<(), Box<dyn Error>> {
    let mut too_slow = Vec::new();
    for (Loop { name, limit, .. }, &count) in LOOPS.iter().zip(counts) {
        println!("{name:<32}{count:>7.2} instructions a row, of at most {limit}");
        if count > *limit {
            too_slow.push(*name);
        }
    }
    if counts[LOOPS.len()] <= SCALAR_CONTROL.limit {
        return Err("a loop that cannot be on SIMD was within its limit, so the counts mean nothing".into());
    }
    if !too_slow.is_empty() {
        let names = too_slow.join(", ");
        return Err(format!("over the limit: {names}. See The SIMD loop in docs/architecture.md").into());
    }
    Ok(())
}
