//! Counts, sums, minima and maxima.

use stoa::glam::Vec3;
use stoa::prelude::*;
use stoa::{Fold, KernelTarget, Kernels, Reduce, Reduction};

use crate::rig::{Body, Gravity, Move, Twins, advance, ball, balls, panic_of, stats, target};

macro_rules! reductions {
    ($($name:ident($value:ty): $fold:ident;)*) => {
        $(
            #[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
            struct $name($value);

            impl Reduction for $name {
                type Value = $value;
                const FOLD: Fold = Fold::$fold;

                fn set(&mut self, result: $value) {
                    self.0 = result;
                }
            }
        )*

        fn insert_all(app: &mut App) {
            $(app.insert_resource($name::default());)*
        }

        /// A float's text has all of its bits.
        fn results(app: &App) -> Vec<String> {
            vec![$(format!("{:?}", app.world().resource::<$name>())),*]
        }
    };
}

reductions! {
    Count(u32): Sum;
    Energy(f32): Sum;
    Momentum(Vec3): Sum;
    Balance(i32): Sum;
    Digest(u64): Sum;
    Least(f32): Min;
    Greatest(f32): Max;
    Corner(Vec2): Min;
    FarCorner(Vec2): Max;
    First(u64): Min;
    Highest(i32): Max;
}

#[kernel]
fn sums(motion: &Move, mut count: Reduce<Count>, mut energy: Reduce<Energy>, mut momentum: Reduce<Momentum>) {
    energy.include(motion.vx * motion.vx + motion.vy);
    if motion.vy < 2.0 {
        return;
    }
    count.include(1);
    for step in 1..4 {
        push(&mut momentum, motion, step as f32);
    }
}

#[kernel]
fn push(momentum: &mut Reduce<Momentum>, motion: &Move, share: f32) {
    momentum.include(Vec3::new(motion.vx, -motion.vy, motion.vx * 1e-38) / share);
}

#[kernel]
fn integers(
    entity: Entity,
    body: &Body,
    mut balance: Reduce<Balance>,
    mut digest: Reduce<Digest>,
    mut first: Reduce<First>,
    mut highest: Reduce<Highest>,
) {
    balance.include(body.x.to_bits() as i32);
    digest.include(entity.to_bits());
    first.include(entity.to_bits());
    highest.include(-(body.x as i32) - 1);
}

#[kernel]
fn extremes(
    body: &Body,
    mut least: Reduce<Least>,
    mut greatest: Reduce<Greatest>,
    mut corner: Reduce<Corner>,
    mut far_corner: Reduce<FarCorner>,
) {
    least.include(body.x);
    greatest.include(body.y);
    corner.include(Vec2::new(body.x, body.y));
    far_corner.include(Vec2::new(body.x, body.y));
}

fn twins(populate: impl Fn(&mut App)) -> Twins {
    Twins::new(|app| {
        insert_all(app);
        populate(app);
        app.add_systems(FixedUpdate, (sums, integers, extremes).chain());
    })
}

#[test]
fn the_gpu_gives_the_bits_of_the_cpu_as_tables_grow_and_empty() {
    // Neither table fills its last block, and the number of blocks is not a power of two.
    let mut twins = twins(|app| balls(app, 2500));
    for more in [0, 3000] {
        twins.each(|app| _ = app.world_mut().spawn_batch((0..more).map(ball)));
        twins.tick(3);
        assert_eq!(stats(&twins.gpu).download_bytes > 0, more > 0, "only the comparison below fetches a column");
        assert_eq!(results(&twins.gpu), results(&twins.cpu));
        twins.assert_agree(6);
    }
    assert!(twins.gpu.world().resource::<Count>().0 > 1000);

    twins.each(|app| {
        let all = Vec::from_iter(app.world_mut().query_filtered::<Entity, With<Body>>().iter());
        all.into_iter().for_each(|entity| app.world_mut().despawn(entity).unwrap());
    });
    twins.tick(1);
    assert_eq!(results(&twins.gpu), results(&twins.cpu));
    let world = twins.gpu.world();
    assert_eq!((world.resource(), world.resource()), (&Count(0), &Least(f32::INFINITY)));
    assert_eq!((world.resource(), world.resource()), (&Highest(i32::MIN), &First(u64::MAX)));
}

#[test]
fn extremes_pass_over_nans_and_tell_subnormals_apart() {
    let bodies = [[f32::NAN, -3e-45], [2e-44, f32::NAN], [1e-44, -1e-45], [f32::INFINITY, -1.0], [f32::NAN, f32::NAN]];
    let mut twins = twins(|app| _ = app.world_mut().spawn_batch(bodies.map(|[x, y]| Body { x, y })));
    twins.tick(1);
    assert_eq!(results(&twins.gpu), results(&twins.cpu));
    let world = twins.gpu.world();
    assert_eq!((world.resource(), world.resource()), (&Least(1e-44), &Greatest(-1e-45)));
    assert_eq!(world.resource::<Corner>().0, Vec2::new(1e-44, -1.0));
    assert_eq!(stats(&twins.gpu).gpu_systems, 3);
}

#[test]
fn a_sum_is_that_of_par_reduce_at_any_thread_count() {
    for threads in [1, 3] {
        let mut app = App::new();
        insert_all(app.threads(threads));
        app.world_mut().spawn_batch((0..7000).map(ball));
        app.world_mut().spawn_batch((0..4100).map(|number| (ball(number), Gravity)));
        app.add_systems(FixedUpdate, sums).tick();
        let energy = |motion: &Move| motion.vx * motion.vx + motion.vy;
        let mut rows = app.world_mut().query::<&Move>();
        let expected = rows.par_reduce(|| 0.0, |sum, motion| *sum += energy(&motion), |a, b| a + b);
        assert_ne!(expected, rows.iter().map(|motion| energy(&motion)).sum::<f32>(), "the order should matter");
        assert_eq!(app.world().resource::<Energy>().0, expected);
    }
}

#[test]
fn a_kernel_that_includes_nothing_gives_the_identity() {
    #[kernel]
    fn idle(_: &Body, _least: Reduce<Least>) {}

    let mut twins = twins(|app| {
        app.world_mut().spawn(ball(3));
        app.add_systems(FixedUpdate, idle.after(extremes));
    });
    twins.tick(1);
    assert_eq!(twins.gpu.world().resource::<Least>().0, f32::INFINITY);
    twins.assert_agree(4);
}

#[test]
fn where_nothing_may_wait_all_kernels_run_on_the_cpu() {
    let mut twins = Twins::new(|app| {
        insert_all(app);
        app.world_mut().spawn_batch((0..100).map(ball));
        app.add_systems(FixedUpdate, (advance, extremes).chain());
    });
    twins.tick(1);
    twins.assert_agree(2);
    twins.gpu.world().resource::<Kernels>().refuse_to_wait();
    twins.tick(2);
    assert_eq!(target(&twins.gpu), KernelTarget::Cpu);
    assert_eq!(results(&twins.gpu), results(&twins.cpu));
    twins.assert_agree(0);
}

#[test]
fn a_lost_device_gives_no_result() {
    let mut twins = twins(|app| balls(app, 10));
    twins.tick(1);
    twins.gpu.world().resource::<Kernels>().lose_device();
    let message = panic_of(|| twins.gpu.tick());
    assert!(message.contains("lost"), "{message}");
}
