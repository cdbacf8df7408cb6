//! Measuring the work that a workload marks.

use std::hint::black_box;
use std::process::Command;
use std::time::{Duration, Instant};

/// Dropping the result is not part of it.
pub fn time<R>(work: impl FnOnce() -> R) -> Duration {
    let (mut work, mut result) = (Some(work), None);
    let start = Instant::now();
    counted_work(&mut || result = work.take().map(|work| black_box(work())));
    start.elapsed()
}

#[inline(never)]
fn counted_work(work: &mut dyn FnMut()) {
    black_box(work)();
    // Keeps this function on the stack, which a tail call would not.
    black_box(());
}

/// Runs this program again under callgrind, and returns the instructions that it spent within [`time`].
pub fn count_instructions(arguments: [&str; 2]) -> u64 {
    let profile = tempfile::NamedTempFile::new().unwrap();
    let output = Command::new("valgrind")
        .args(["--tool=callgrind", "--toggle-collect=*counted_work*"])
        .arg(format!("--callgrind-out-file={}", profile.path().display()))
        .arg(std::env::current_exe().unwrap())
        .args(arguments)
        // For some sizes glibc copies with `rep`, which valgrind counts once for each byte.
        .env(
            "GLIBC_TUNABLES",
            "glibc.cpu.x86_rep_movsb_threshold=0xffffffff:glibc.cpu.x86_rep_stosb_threshold=0xffffffff",
        )
        .output()
        .expect("valgrind must be installed");
    let log = String::from_utf8_lossy(&output.stderr);
    let count = log.lines().find_map(|line| line.split_once("Collected : ")?.1.parse().ok());
    count.filter(|&count| count > 0 && output.status.success()).unwrap_or_else(|| panic!("no count came of:\n{log}"))
}
