//! Branches, loops, jumps and the order of evaluation.

use stoa::prelude::*;

use super::{Input, Output, compare};

#[test]
fn branches_have_values_and_may_return_early() {
    #[kernel]
    fn kernel(input: &Input, out: &mut Output) {
        out.x = if input.x < 0.0 {
            -input.x
        } else if input.x > input.y {
            input.y
        } else {
            out.trace(1);
            0.5
        };
        let half = if input.u > 9 { return } else { input.u / 2 };
        out.trace(half);
        let sign;
        if input.i < 0 {
            sign = -1;
        } else {
            sign = 1;
            out.trace(2);
        }
        out.i = sign;
    }
    compare(kernel);
}

#[test]
fn a_match_takes_the_first_arm_that_fits() {
    const LUCKY: i32 = 7;

    #[kernel]
    fn kernel(input: &Input, out: &mut Output) {
        out.i = match input.i {
            0 => 10,
            -1 | 1 | LUCKY => 20,
            n @ 2..5 if input.x > 0.0 => n * 100,
            i32::MIN..=-6 => 30,
            n if n % 2 == 0 => -n,
            9.. => return,
            _ => 40,
        };
        match (input.u % 3, input.x < input.y) {
            (0, true) => out.trace(1),
            (0 | 1, false) => out.trace(2),
            (n, true) => out.trace(10 + n),
            (..) => out.trace(3),
        }
        out.x = match input.x {
            0.0 => 1.0,
            ..-1.5 => 2.0,
            -1.5..=4.0 => 3.0,
            other => other,
        };
        // An arm that changes the subject must not wake a later one.
        let mut state = input.u % 2;
        match state {
            0 => state = 1,
            _ => state = 5,
        }
        out.trace(state + u32::from(matches!(*input, Input { i: 1..=3, u, .. } if u > 2)));
    }
    compare(kernel);
}

#[test]
fn ranges_give_what_they_give_in_rust() {
    #[kernel]
    #[allow(clippy::mut_range_bound, reason = "a range must not see it")]
    fn kernel(input: &Input, out: &mut Output) {
        let mut end = input.i;
        for step in -3..end {
            end += 1;
            out.trace((step + end + 20) as u32);
        }
        for step in (2..=input.u).rev() {
            out.trace(step);
        }
        for step in u32::MAX - 2..=u32::MAX {
            out.trace(step % 7);
        }
        for step in (i32::MIN..=i32::MAX).step_by(1 << 30) {
            out.i ^= step;
        }
        for (position, step) in (0..input.u).skip(1).step_by(3).enumerate().rev().take(2) {
            out.trace(position as u32 * 100 + step);
        }
        for step in (0..input.u).filter(|step| step % 3 != 0).filter(|&step| step != 4) {
            out.x += input.x * step as f32;
        }
        out.trace(u32::from((-1.0..1.0).contains(&input.x)) + 2 * u32::from((..=3).contains(&input.i)));
    }
    compare(kernel);
}

#[test]
fn jumps_leave_any_number_of_loops() {
    #[kernel]
    fn kernel(input: &Input, out: &mut Output) {
        'rows: for row in 0..input.u {
            let mut column = 0;
            while column < 6 {
                column += 1;
                for depth in 0..3 {
                    match (row * 5 + column * 3 + depth + input.u) % 17 {
                        0 => continue 'rows,
                        1 if input.i > 4 => break 'rows,
                        2 if input.i < -6 => return,
                        3 => break,
                        4 => continue,
                        _ => out.trace(depth),
                    }
                    out.trace(column);
                }
                if column == row {
                    continue;
                }
                out.trace(50);
            }
            out.trace(60);
        }
        out.trace(70);
    }
    compare(kernel);
}

#[test]
fn loops_and_blocks_break_with_values() {
    #[kernel]
    fn kernel(input: &Input, out: &mut Output) {
        let (mut n, mut steps) = (input.u + 1, 0);
        (out.i, out.x) = 'outer: loop {
            let next = 'pick: {
                if n == 1 {
                    break 'outer (steps, input.x);
                }
                steps += 1;
                if n % 2 == 0 {
                    break 'pick n / 2;
                }
                if steps % 5 == 4 {
                    continue 'outer;
                }
                3 * n + 1
            };
            if next > 40 {
                break (-steps, input.y);
            }
            n = next;
        };
    }
    compare(kernel);
}

#[kernel]
fn bump(counter: &mut u32) -> u32 {
    *counter += 1;
    *counter
}

#[test]
fn the_right_of_a_lazy_operator_runs_only_if_it_must() {
    #[kernel]
    fn kernel(input: &Input, out: &mut Output) {
        let mut calls = 0;
        let a = input.i != 0 && 100 / input.i > 20 && bump(&mut calls) > 0;
        let b = input.x > 0.0 || bump(&mut calls) > 1;
        let c = (input.y > 0.0) | (bump(&mut calls) > 2);
        out.u = calls * 8 + a as u32 * 4 + b as u32 * 2 + c as u32;
    }
    compare(kernel);
}

#[test]
fn operands_are_evaluated_in_the_order_of_rust() {
    #[kernel]
    fn kernel(input: &Input, out: &mut Output) {
        let mut n = input.u;
        out.trace(n + bump(&mut n) * 10 + n * 100);
        n += bump(&mut n) * 2;
        let pair = (n, bump(&mut n), n);
        out.trace(pair.0 + 10 * pair.1 + 100 * pair.2);
        let made = Output { u: bump(&mut n), i: bump(&mut n) as i32, ..*out };
        out.trace(made.u * 10 + made.i as u32);
        out.trace(n.min(bump(&mut n)));

        // The right side comes first for scalars, and the left for vectors.
        let (mut scalars, mut vectors, mut at) = ([0; 4], [Vec2::ZERO; 4], 0);
        scalars[bump(&mut at) as usize] += bump(&mut at);
        scalars[bump(&mut at) as usize % 4] = bump(&mut at);
        vectors[bump(&mut at) as usize % 4] += Vec2::splat(bump(&mut at) as f32);
        for slot in 0..4 {
            out.trace(scalars[slot] + 10 * vectors[slot].y as u32);
        }

        (out.x, out.y) = (input.x, input.y);
        (out.x, out.y, _) = (out.y, out.x, bump(&mut n));
        out.trace(n);
    }
    compare(kernel);
}

#[test]
fn a_name_means_its_innermost_binding() {
    macro_rules! with_hidden_local {
        ($name:ident, $sum:expr, $wide:expr) => {
            #[kernel]
            fn kernel(input: &Input, out: &mut Output) {
                let $name = input.u;
                let value = 5;
                out.trace($name * 10 + value);
                let value = value as f32 * input.x;
                {
                    const SCALE: f32 = 3.0;
                    let mut value = value;
                    value *= SCALE;
                    out.x = value;
                }
                const SCALE: f32 = 7.0;
                out.y = value * SCALE + $sum as f32 * input.y;
                out.i = (($wide as u64 + u64::from(input.u)) >> 20) as i32;
            }
        };
    }
    with_hidden_local!(value, 1 + 2, 5_000_000_000);
    compare(kernel);
}
