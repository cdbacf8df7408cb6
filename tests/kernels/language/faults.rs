//! What would panic in a release build is an error that names the kernel and the place.

use stoa::prelude::*;

use super::{Input, Output, failure};

#[kernel]
fn halve(number: u32) -> u32 {
    assert!(number.is_multiple_of(2), "only an even number has a half");
    number / 2
}

#[kernel]
fn risky(input: &Input, out: &mut Output) {
    debug_assert!(input.i < 0);
    match input.i {
        0 => out.u = [1, 2, 3][input.u as usize],
        1 => out.u = halve(input.u),
        2 => assert_eq!(input.u, 2),
        3 => out.u = (input.u as usize - 2) as u32,
        4 => {
            for step in (0..9).step_by(input.u as usize) {
                out.u += step;
            }
        }
        5 => out.u = 7 % input.u,
        _ if input.u == 2 => {}
        _ => unreachable!(),
    }
}

#[test]
fn each_fault_has_its_cause_and_spares_the_rows_that_avoid_it() {
    let cases = [
        (3, "index out of bounds: the len is 3, at tests/kernels/language/faults.rs:17:"),
        (3, "only an even number has a half, at tests/kernels/language/faults.rs:9:5"),
        (3, "`assert_eq!(input.u, 2)` failed"),
        (1, "a `usize` in a kernel must stay from 0 to under 2^32"),
        (0, "the step of `step_by` is zero"),
        (0, "zero"),
        (0, "`unreachable!` was reached"),
    ];
    for (case, (bad, cause)) in (0..).zip(cases) {
        assert_eq!(failure(risky, case, 2), None);
        let message = failure(risky, case, bad).expect(cause).replace('\\', "/");
        assert!(message.contains("::risky`") && message.contains(cause), "{message}");
    }
}
