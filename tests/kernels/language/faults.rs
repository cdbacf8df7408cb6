//! What would panic in a release build is an error that names the kernel and the place.

use stoa::prelude::*;

use super::{Choice, Input, Output, compare, failure};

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
        6 => out.i = i32::MIN / (input.u as i32 - 1),
        7 => out.x = input.x.clamp(1.5, input.u as f32),
        8 => assert_ne!(input.u, 0),
        _ if input.u == 2 => {}
        9 => panic!("no room for {}", input.u),
        10 => todo!(),
        11 => unimplemented!(),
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
        (0, "overflow"),
        (0, "clamp"),
        (0, "`assert_ne!(input.u, 0)` failed"),
        (0, "no room for {}"),
        (0, "`todo!` was reached"),
        (0, "`unimplemented!` was reached"),
        (0, "`unreachable!` was reached"),
    ];
    for (case, (bad, cause)) in (0..).zip(cases) {
        assert_eq!(failure(risky, case, 2), None);
        let message = failure(risky, case, bad).expect(cause).replace('\\', "/");
        assert!(message.contains("::risky`") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_shared_index_is_out_of_range_only_where_it_is_used() {
    #[kernel]
    fn pick(input: &Input, out: &mut Output, choice: Res<Choice>) {
        if input.i > 0 {
            out.u = [1, 2, 3][choice.0 as usize];
        }
    }

    assert_eq!(failure(pick, 0, 0), None);
    assert!(failure(pick, 1, 0).is_some_and(|message| message.contains("a `usize` in a kernel must stay")));
}

#[test]
fn a_long_loop_runs_to_its_end_or_says_that_the_adapter_cut_it_short() {
    #[kernel]
    fn churn(input: &Input, out: &mut Output) {
        for turn in 0..if (input.i, input.u) == (3, 2) { 100_000 } else { 9 } {
            out.trace(turn);
        }
    }

    assert_eq!(failure(churn, 0, 0), None);
    match failure(churn, 3, 2) {
        None => compare(churn),
        Some(message) => assert!(message.contains("::churn`") && message.contains("software adapter"), "{message}"),
    }
}
