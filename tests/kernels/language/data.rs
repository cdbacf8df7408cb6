//! Literals, constants, structs, enums, arrays and the parameters of a row.

use std::f32::consts::PI;

use stoa::glam::{IVec2, UVec3, Vec3, Vec3Swizzles, vec2};
use stoa::prelude::*;

use super::{Input, Output, compare, compare_with};

#[test]
fn a_literal_has_the_type_that_rust_infers() {
    #[kernel]
    #[allow(clippy::unnecessary_cast, reason = "a cast gives a literal its type")]
    fn kernel(input: &Input, out: &mut Output) {
        let (big, signed, tenth) = (4_000_000_000, -7, 0.1);
        let mut seen = 0;
        seen += 1;
        out.u = (big >> 3) + input.u + (3_000_000_000 as u32 >> 30);
        out.i = (signed >> 1) + seen.max(input.i) + (-2147483648 + input.u as i32) / 4;
        out.x = tenth * input.x + 1e-40 + 2f32;
        out.y = (1.0 / 3.0) as f32 * input.y + 16_777_217 as f32;
    }
    compare(kernel);
}

#[kernel]
#[derive(Clone, Copy, Default)]
struct Spring {
    rest: Vec2,
    stiffness: Stiffness,
    limits: (f32, f32),
}

#[kernel]
#[derive(Clone, Copy, Default)]
struct Stiffness(f32, u32);

impl Spring {
    const SOFT: Self =
        Self { rest: Vec2::new(1.0, -2.0), stiffness: Stiffness(0.25, 3), limits: (-4.0, f32::INFINITY) };
}

#[test]
fn constants_are_evaluated_by_the_compiler() {
    const COUNT: usize = 12;
    const WIDE: f64 = 0.1;
    static WEIGHTS: [f32; 3] = [0.5, f32::MIN_POSITIVE / 4.0, -0.0];

    #[kernel]
    fn kernel(input: &Input, out: &mut Output) {
        let spring = Spring::SOFT;
        out.x = (input.x * PI).clamp(spring.limits.0, Spring::SOFT.limits.1) + Vec2::NEG_Y.y * WIDE as f32;
        out.y = WEIGHTS[input.u as usize % WEIGHTS.len()] * 3.0 + Spring::default().rest.x;
        out.u = COUNT as u32 + spring.stiffness.1 + u32::from(cfg!(unix));
    }
    compare(kernel);
}

#[test]
fn structs_and_tuples_are_built_copied_and_taken_apart() {
    #[kernel]
    fn kernel(input: &Input, out: &mut Output) {
        let Input { x, y: height, u, .. } = *input;
        let rest = Vec2 { x, y: height };
        let mut spring = Spring { rest, stiffness: Stiffness(x, u), ..Spring::SOFT };
        let before = spring;
        let Spring { rest: Vec2 { y, .. }, stiffness: Stiffness(_, count), .. } = &mut spring;
        *y *= 2.0;
        *count += 1;
        let (ref mut low, _) = spring.limits;
        *low -= 1.0;
        let (first, .., (_, last)) = (spring.limits.0, 2, 3, (4, before.stiffness.1));
        *out = Output { x: spring.rest.y - before.rest.y, y: first, i: last as i32, u: spring.stiffness.1 };
        out.trace(u32::from((input.u, input.i) != (3, 1)));
    }
    compare(kernel);
}

#[test]
fn vectors_have_lanes_swizzles_and_conversions() {
    #[kernel]
    fn kernel(input: &Input, out: &mut Output) {
        let mut v = Vec3::from((input.x, input.y, 2.0));
        v.z -= v.x;
        v[input.u as usize % 3] *= 0.5;
        v += 2.0 * v.zxy();
        let [a, b] = (v.xz() / vec2(3.0, 7.0)).to_array();
        let w: Vec2 = [b, a].into();
        (out.x, out.y) = w.max(Vec2::from_array([-1.0, -2.0])).into();
        out.i = (IVec2::new(input.i, 3) * 5).dot(IVec2::ONE);
        out.u = UVec3::splat(input.u).element_sum() + u32::from(w.cmplt(Vec2::ZERO).any());
    }
    compare(kernel);
}

#[test]
fn arrays_are_indexed_and_iterated() {
    #[kernel]
    fn kernel(input: &Input, out: &mut Output) {
        let mut counts = [[0_u32; 3]; 2];
        for step in 0..input.u as usize {
            counts[step % 2][step * step % 3] += 1;
        }
        for (row, counts) in counts.iter_mut().enumerate() {
            for count in counts {
                *count += row as u32;
            }
        }
        for &count in counts[1].iter().rev() {
            out.trace(count);
        }
        for count in counts[0] {
            counts[0][2] = 99;
            out.trace(count);
        }
        for count in counts[1].iter().copied().skip(1) {
            out.trace(count);
        }
        let [first, .., last] = counts[0];
        out.trace(first + last + u32::from(counts[0] == counts[1]));
    }
    compare(kernel);
}

#[kernel]
#[derive(Clone, Copy, PartialEq)]
enum Slope {
    Down = -3,
    Flat,
    Up = 100,
}

#[test]
fn enums_are_matched_compared_and_cast() {
    #[kernel]
    fn kernel(input: &Input, out: &mut Output) {
        use Slope::Up;
        let slope = match input.i {
            ..0 => Slope::Down,
            0 => Slope::Flat,
            _ => Up,
        };
        out.i = slope as i32;
        out.u = match slope {
            Up => 1,
            Slope::Down | Slope::Flat => 2 + u32::from(slope != Slope::Flat),
        };
    }
    compare(kernel);
}

#[test]
fn no_name_clashes_with_those_of_the_shader() {
    #[kernel]
    #[derive(Clone, Copy)]
    struct Array {
        var: f32,
        r#loop: u32,
    }

    #[kernel]
    fn raise(base: f32, r#fn: Array) -> f32 {
        base * r#fn.var + r#fn.r#loop as f32
    }

    #[kernel]
    fn main(entity: &Input, output: &mut Output) {
        let (v1, jump, c0, größe) = (entity.x, entity.u, entity.y, 2.0);
        output.x = raise(v1, Array { var: c0 * größe, r#loop: jump });
    }
    compare(main);
}

#[test]
fn a_row_has_its_entity_the_time_and_random_numbers() {
    #[kernel]
    fn jitter(time: &Time, random: &Random, entity: Entity) -> f32 {
        random.stream("jitter").of(entity).range(-1.0..1.0) * time.delta_secs()
    }

    #[kernel]
    fn kernel(entity: Entity, out: &mut Output, _: With<Input>, time: Res<Time>, random: Res<Random>) {
        let mut rng = random.stream("walk").of(entity);
        out.x += rng.fraction() * time.delta_secs() + time.elapsed().as_secs_f32();
        out.y = jitter(&time, &random, entity) + random.of(entity).fraction();
        out.i = rng.clone().range(-5..5) + rng.range(0..100) + [1, 2, 3][rng.range(0..3)];
        out.u = time.fixed().steps() as u32 + u32::from(rng.chance(0.5)) + (entity.to_bits() >> 32) as u32;
    }
    compare(kernel);
}

#[test]
fn a_helper_may_be_lent_the_time_and_draw_in_every_way() {
    #[kernel]
    fn pace(time: &Time) -> f32 {
        if time.is_paused() { 0.0 } else { time.scale() * time.delta_secs() + time.overstep() }
    }

    #[kernel]
    fn kernel(input: &Input, out: &mut Output, time: Res<Time>, random: Res<Random>) {
        let mut rng = random.keyed(input.u.into());
        (out.x, out.y) = (rng.direction() * pace(&time)).into();
        out.u = (rng.bits() >> 20) as u32 ^ random.rng().range(0..input.u + 1);
    }
    compare_with(kernel, |app| app.world_mut().resource_mut::<Time>().set_scale(0.7));
}

#[test]
fn tags_choose_the_tables() {
    #[derive(Component, Clone, Copy)]
    struct Red;
    #[derive(Component, Clone, Copy)]
    struct Round;
    #[derive(Component, Clone, Copy)]
    struct Hidden;

    #[kernel]
    fn kernel(entity: Entity, out: &mut Output, _: Or<(With<Red>, With<Round>)>, _: Without<Hidden>) {
        out.trace(entity.to_bits() as u32);
    }
    compare_with(kernel, |app| {
        let (world, out) = (app.world_mut(), Output::default());
        world.spawn_batch([(out, Red); 3]);
        world.spawn_batch([(out, Round); 3]);
        world.spawn_batch([(out, Red, Hidden); 3]);
    });
}

#[test]
fn shared_values_may_have_fields_that_kernels_cannot_use() {
    #[derive(Resource)]
    struct Wind {
        _name: String,
        strength: f64,
        gusts: [Spring; 3],
        count: usize,
    }

    #[derive(Component, Clone, Copy)]
    #[component(soa)]
    struct Hill(Vec2, bool);

    #[kernel]
    impl Wind {
        fn gust(&self, which: u32) -> Vec2 {
            self.gusts[which as usize % self.count].rest
        }
    }

    #[kernel]
    fn kernel(input: &Input, mut out: Mut<Output>, hill: Single<&Hill>, wind: Res<Wind>) {
        out.x = wind.gust(input.u).dot(hill.0) * wind.strength as f32;
        let Hill(top, is_steep) = **hill;
        for gust in wind.gusts.iter().take(wind.count) {
            out.y += if is_steep { top.y * gust.stiffness.0 } else { input.y };
            out.trace(gust.stiffness.1);
        }
    }
    compare_with(kernel, |app| {
        let gust = |n: u32| Spring { rest: vec2(n as f32, 0.7), stiffness: Stiffness(0.1, n), ..Spring::SOFT };
        app.insert_resource(Wind { _name: "west".into(), strength: 0.3, gusts: [4, 5, 6].map(gust), count: 2 });
        app.world_mut().spawn(Hill(vec2(1.5, 9.0), true));
    });
}

#[test]
fn a_component_may_hold_plain_structs_arrays_enums_and_generators() {
    #[derive(Component)]
    struct Walker {
        is_tired: bool,
        slope: Slope,
        spring: Spring,
        steps: [i32; 3],
        rng: stoa::Rng,
    }

    #[kernel]
    fn kernel(walker: &mut Walker, out: &mut Output) {
        out.i = walker.steps[0] + 10 * walker.steps[1] + 100 * walker.steps[2] + 1000 * walker.slope as i32;
        (out.x, out.u) = (walker.spring.limits.1, walker.is_tired.into());
        walker.steps[walker.rng.range(0..3)] += 1;
        walker.is_tired = walker.rng.chance(0.5);
        walker.slope = if walker.is_tired { Slope::Down } else { Slope::Flat };
        walker.spring = Spring { limits: (0.0, walker.rng.fraction()), ..Spring::SOFT };
    }
    compare_with(kernel, |app| {
        let walker = |key| {
            let rng = Random::new(1).keyed(key);
            Walker { is_tired: false, slope: Slope::Up, spring: Spring::default(), steps: [0; 3], rng }
        };
        app.world_mut().spawn_batch((0..100).map(|key| (walker(key), Output::default())));
    });
}
