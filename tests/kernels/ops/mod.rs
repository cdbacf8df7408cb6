//! Every operation on the device against Rust's, bit for bit.
//!
//! A software adapter neither fuses nor approximates, so run these on a real GPU too, with more rows:
//! `STOA_OP_ROWS=250000 cargo test --test kernels ops::`.

mod cases;
mod device;
pub mod words;

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{LazyLock, Once};

use rayon::prelude::*;
use stoa::__private::ops::{self, Fault, Precision, Scalar};

use crate::rig::row_count;
use cases::Case;
use device::{GROUP_SIZE, Report, Shader};
use words::{MOST_OPERANDS, Row, Value, Words, slot};

const CASES_IN_A_SHADER: usize = 6;
const ROWS_IN_A_RUN: usize = 1 << 16;

/// The operations on scalars get all of these, and those on vectors, which are built on them, an eighth.
static ROWS: LazyLock<Vec<Row>> =
    LazyLock::new(|| (0..row_count().next_multiple_of(8 * GROUP_SIZE)).into_par_iter().map(words::row).collect());

fn fewer_rows() -> &'static [Row] {
    &ROWS[..ROWS.len() / 8]
}

/// What Rust gives, or the fault that stands for its panic.
fn expected(case: &Case, operands: [Words; MOST_OPERANDS]) -> Result<Report, Fault> {
    thread_local!(static IS_SILENT: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| _ = (!IS_SILENT.get()).then(|| report(panic))));
    });
    IS_SILENT.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| (case.reference)(operands)));
    IS_SILENT.set(false);
    outcome.map_err(|panic| {
        let message = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
        match message.unwrap() {
            text if text.contains("zero") => Fault::DivisionByZero,
            text if text.contains("divide with") || text.contains("remainder with") => Fault::DivisionOverflow,
            text if text.contains("min") => Fault::ClampBounds,
            text => panic!("`{}` panicked: {text}", case.op.path),
        }
    })
}

/// Rust leaves open the bits of a NaN, and the sign of a zero from `min` or `max`.
fn is_same_float(case: &Case, got: f32, expected: f32) -> bool {
    got.is_nan() && expected.is_nan() || got == expected && matches!(&*case.op.path, "f32::min" | "f32::max")
}

fn difference(case: &Case, row: &Row, got: Report, is_same: fn(&Case, f32, f32) -> bool) -> Option<String> {
    let mut operands = [Words::default(); MOST_OPERANDS];
    for (position, &operand) in case.op.operands.iter().enumerate() {
        operands[position] = case.literals[position].unwrap_or(row[slot(operand, position)]);
    }
    let expected = expected(case, operands);
    let agrees = match expected {
        Ok(expected) if expected == got => true,
        Ok([result, rest]) => {
            let is_same = |(&a, b)| a == b || is_same(case, f32::from_bits(a), f32::from_bits(b));
            case.op.result.lane() == Scalar::F32 && got[0].iter().zip(result).all(is_same) && got[1] == rest
        }
        Err(fault) => Fault::from_code(got[1][3]) == Some(fault),
    };
    (!agrees).then(|| format!("{:x?} gave {got:x?}, not {expected:x?}", &operands[..case.op.operands.len()]))
}

/// Describes each case that has any difference.
fn differences(
    cases: &[Case],
    rows: &[Row],
    precision: Precision,
    is_same: fn(&Case, f32, f32) -> bool,
) -> Vec<String> {
    let in_shader = |cases: &[Case]| {
        let shader = Shader::new(cases, precision);
        let mut found = vec![(0, String::new()); cases.len()];
        for rows in rows.chunks(ROWS_IN_A_RUN) {
            let reports = shader.run(rows);
            found.par_iter_mut().zip(cases).enumerate().for_each(|(index, ((count, example), case))| {
                for (row, reports) in rows.iter().zip(reports.chunks(cases.len())) {
                    if let Some(difference) = difference(case, row, reports[index], is_same) {
                        (*count, *example) = (*count + 1, difference);
                    }
                }
            });
        }
        let describe = |(case, (count, example)): (&Case, _)| {
            format!("{} of {:?} differs in {count} of {} rows: {example}", case.op.path, case.op.operands, rows.len())
        };
        Vec::from_iter(cases.iter().zip(found).filter(|(_, (count, _))| *count > 0).map(describe))
    };
    cases.par_chunks(CASES_IN_A_SHADER).flat_map(in_shader).collect()
}

#[track_caller]
fn assert_exact(cases: &[Case], rows: &[Row]) {
    let differences = differences(cases, rows, Precision::Exact, is_same_float);
    assert!(
        differences.is_empty(),
        "{} of {} cases differ:\n{}",
        differences.len(),
        cases.len(),
        differences.join("\n")
    );
}

fn all_cases() -> Vec<Case> {
    [cases::floats(), cases::integers(), cases::random(), cases::float_vectors(), cases::integer_vectors()].concat()
}

#[test]
fn every_operation_has_a_case() {
    let cases = all_cases();
    let untested = Vec::from_iter(ops::all().iter().filter(|op| !cases.iter().any(|case| std::ptr::eq(case.op, *op))));
    assert!(untested.is_empty(), "{untested:#?}");
    assert_eq!(cases.len(), ops::all().len());
    println!("{} operations", cases.len());
}

#[test]
fn floats_are_exact() {
    assert_exact(&cases::floats(), &ROWS);
}

#[test]
fn integers_are_exact() {
    assert_exact(&cases::integers(), &ROWS);
}

#[test]
fn random_numbers_are_exact() {
    assert_exact(&cases::random(), &ROWS);
}

#[test]
fn float_vectors_are_exact() {
    let mut cases = cases::float_vectors();
    let has_vec4 = |case: &Case| case.op.operands.iter().any(|operand| operand.name() == "Vec4");
    // The library follows glam's `Vec4` as it is on x86.
    cases.retain(|case| cfg!(target_arch = "x86_64") || case.op.path.starts_with("math::") || !has_vec4(case));
    assert_exact(&cases, fewer_rows());
}

#[test]
fn integer_vectors_are_exact() {
    assert_exact(&cases::integer_vectors(), fewer_rows());
}

/// A compiler that sees an operand may fold the operation, or find fault with it.
#[test]
fn literals_change_nothing() {
    let floats = [0.0, -0.0, 1.0, -1.0, 3.0, 0.5, 1e-40, f32::MIN_POSITIVE, f32::MAX, f32::INFINITY, f32::NAN];
    let (floats, integers) = (floats.map(f32::to_words), [0, -1, 7, 32, i32::MIN].map(i32::to_words));
    let mut folded = Vec::new();
    for case in [cases::floats(), cases::integers()].concat() {
        let values: &[Words] = match &*case.op.path {
            "f32::add" | "f32::sub" | "f32::mul" | "f32::div" | "f32::lt" | "f32::le" | "f32::eq" | "f32::max" => {
                &floats
            }
            "i32::mul" | "i32::div" | "i32::rem" | "i32::shl" => &integers,
            _ => continue,
        };
        for (&a, &b) in values.iter().zip(values.iter().rev()) {
            let with = |[a, b]: [_; 2]| Case { literals: [a, b, None, None, None], ..case.clone() };
            folded.extend([[Some(a), None], [None, Some(a)], [Some(a), Some(b)]].map(with));
        }
    }
    assert_exact(&folded, fewer_rows());
}

#[test]
#[ignore = "it takes a minute; run it when `on_unit_circle` or libm changes"]
fn every_direction_that_can_be_drawn_is_exact() {
    let direction = Vec::from_iter(cases::random().into_iter().filter(|case| case.op.path == "Rng::direction"));
    for high in 0..16 {
        let row = |low: u64| [words::unmix((high << 20 | low) << 40).to_words(); _];
        assert_exact(&direction, &Vec::from_par_iter((0..1 << 20).into_par_iter().map(row)));
    }
}

#[test]
fn fast_operations_compile_and_are_close_on_ordinary_numbers() {
    device::module(&all_cases(), Precision::Fast);

    let mut cases = [cases::floats(), cases::random(), cases::float_vectors()].concat();
    cases.retain(|case| ["f32::", "simd::", "Rng::"].iter().any(|owner| case.op.path.starts_with(owner)));
    // Its result overflows.
    cases.retain(|case| case.op.path != "f32::powi");
    let mut rng = stoa::Random::new(2).rng();
    let mut rows = ROWS[..GROUP_SIZE].to_vec();
    for row in &mut rows {
        row[..MOST_OPERANDS].as_flattened_mut().fill_with(|| rng.range(0.5..3.0_f32).to_bits());
    }
    let is_close = |_: &Case, a: f32, b: f32| (a - b).abs() < 1e-3 * b.abs().max(1.0) || a.is_nan() && b.is_nan();
    assert_eq!(differences(&cases, &rows, Precision::Fast, is_close), [""; 0]);
}
