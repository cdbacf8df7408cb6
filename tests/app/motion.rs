//! Tweens and following.

use std::time::Duration;

use stoa::Follow;
use stoa::prelude::*;

use crate::support::TICK;

const SECOND: Duration = Duration::from_secs(1);
const EASES: [Ease; 6] = [Ease::Linear, Ease::In, Ease::Out, Ease::InOut, Ease::Back, Ease::Elastic];

#[test]
fn every_ease_goes_from_zero_to_one_without_a_jump() {
    for ease in EASES {
        assert_eq!([-1.0, 0.0, f32::NAN, 1.0, 9.0].map(|fraction| ease.at(fraction)), [0.0, 0.0, 0.0, 1.0, 1.0]);
        let curve: Vec<_> = (0..=1000).map(|step| ease.at(step as f32 / 1000.0)).collect();
        assert!(curve.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.02), "{ease:?}");
        assert_eq!(curve.is_sorted(), !matches!(ease, Ease::Back | Ease::Elastic), "{ease:?}");
    }
}

#[test]
fn the_eases_have_their_shapes() {
    assert_eq!(EASES.map(|ease| (ease.at(0.25) * 1000.0).round()), [250.0, 16.0, 578.0, 156.0, 817.0, 912.0]);
}

#[test]
fn a_tween_ends_exactly_on_its_end_and_on_time() {
    let (from, to) = (Vec2::new(1e8, 0.3), Vec2::new(0.1, -0.7));
    for ease in EASES {
        let mut tween = Tween::new(from, to, SECOND).ease(ease);
        assert_eq!(tween.value(), from);
        (0..59).for_each(|_| _ = tween.tick(TICK));
        assert!(!tween.is_finished());
        assert_eq!((tween.tick(TICK), tween.is_finished()), (to, true));
    }
    assert_eq!(Tween::new(from, to, Duration::ZERO).value(), to);
}

#[test]
fn following_takes_the_same_path_at_any_frame_rate() {
    let target = Vec2::new(100.0, -50.0);
    for frames in [1, 10, 60, 144, 1000] {
        let end = (0..frames).fold(Vec2::ZERO, |at, _| Follow::new(2.0).step(at, target, 1.0 / frames as f32));
        assert!(end.distance(target * 0.864_664_7) < 0.001, "{end} after {frames} frames");
    }
}

#[test]
fn following_never_overshoots() {
    for seconds in [0.001, 0.1, 0.5, 3.0, 1e30, f32::INFINITY] {
        for (from, to) in [(1e8, 0.1), (-3.3, 7.7), (0.1, 0.100_000_01)] {
            let at: f32 = Follow::new(30.0).step(from, to, seconds);
            assert!((from.min(to)..=from.max(to)).contains(&at), "{at} from {from} to {to} in {seconds} s");
        }
    }
}

#[test]
fn following_snaps_once_within_the_distance() {
    let halve = Follow::new(std::f32::consts::LN_2).snap_within(1.5);
    let path = std::iter::successors(Some(0.0), |&at| Some(halve.step(at, 8.0, 1.0)));
    assert_eq!(path.take(5).collect::<Vec<f32>>(), [0.0, 4.0, 6.0, 8.0, 8.0]);
}

#[test]
fn following_stays_put_without_time_or_a_rate() {
    for (rate, seconds) in
        [(5.0, 0.0), (0.0, 1.0), (-5.0, -1.0), (f32::NAN, 1.0), (5.0, f32::NAN), (f32::INFINITY, 0.0)]
    {
        assert_eq!(Follow::new(rate).snap_within(10.0).step(1.0, 2.0, seconds), 1.0);
    }
}

#[test]
fn a_follow_with_a_snap_distance_arrives_far_from_the_origin_and_in_short_steps() {
    let follow = Follow::new(2.0).snap_within(0.01);
    for (start, delta) in [(Vec2::new(1e5, 0.0), 1.0 / 60.0), (Vec2::splat(5000.0), 1e-4), (Vec2::splat(-3e6), 0.001)] {
        let (target, mut at) = (start + Vec2::new(40.0, -7.0), start);
        // The gap takes a little over 4 seconds to close.
        for _ in 0..(5.0 / delta) as u32 {
            let next = follow.step(at, target, delta);
            assert!(next == target || next.distance(target) < at.distance(target), "it is stuck at {at}");
            at = next;
        }
        assert_eq!(at, target);
    }
}
