//! Components of every make on the GPU, and worlds that go from one target to another.

use std::time::Duration;

use stoa::prelude::*;
use stoa::{Field, KernelTarget, Kernels, Rng};

use crate::rig::*;

#[derive(Field, Clone, Copy, Debug, PartialEq)]
enum Mood {
    Calm,
    Wary = 7,
    Angry = 300,
}

#[derive(Field, Clone, Copy, Debug, PartialEq)]
struct Gait {
    is_lame: bool,
    mood: Mood,
    stride: Vec2,
}

#[kernel]
fn next_mood(mood: Mood) -> Mood {
    match mood {
        Mood::Calm => Mood::Wary,
        Mood::Wary => Mood::Angry,
        Mood::Angry => Mood::Calm,
    }
}

#[test]
fn enums_tuples_arrays_and_nested_structs_come_back_beside_what_never_left() {
    #[derive(Component, Clone, Debug, PartialEq)]
    struct Wolf {
        name: &'static str,
        coat: u8,
        gait: Gait,
        meals: [(u32, bool); 3],
        leader: Entity,
        dice: Rng,
    }
    #[derive(Component, Clone, Copy, Debug, PartialEq)]
    #[component(soa)]
    struct Cub {
        coat: u8,
        mood: Mood,
        gait: Gait,
    }

    #[kernel]
    fn roam(entity: Entity, wolf: &mut Wolf, cub: &mut Cub) {
        wolf.gait.mood = next_mood(wolf.gait.mood);
        wolf.gait.stride.x += wolf.dice.fraction();
        wolf.meals[1] = (wolf.meals[1].0 + 2, !wolf.meals[2].1);
        wolf.leader = entity;
        cub.mood = next_mood(cub.gait.mood);
        cub.gait = wolf.gait;
    }

    let mut twins = Twins::new(|app| {
        let leader = app.world_mut().spawn(());
        app.add_systems(FixedUpdate, roam).world_mut().spawn_batch((0..1100_u32).map(|number| {
            let mood = [Mood::Calm, Mood::Wary, Mood::Angry][number as usize % 3];
            let (gait, coat) = (Gait { is_lame: number % 2 == 0, mood, stride: Vec2::ONE }, number as u8);
            let (meals, dice) = ([(number, number % 5 == 0); 3], Random::new(number.into()).rng());
            (Wolf { name: "grey", coat, gait, meals, leader, dice }, Cub { coat, mood, gait })
        }));
    });
    twins.tick(4);
    let [expected, found] = twins
        .each(|app| Vec::from_iter(app.world_mut().query::<(&Wolf, &Cub)>().iter().map(|it| (it.0.clone(), *it.1))));
    assert!(found == expected);
    twins.assert_agree(1);
}

#[test]
fn a_component_that_a_gpu_cannot_hold_is_refused_by_name() {
    #[derive(Component, Clone)]
    struct Named(u32, String);
    #[kernel]
    #[derive(Clone, Copy)]
    #[repr(align(4))]
    enum Padded {
        Only,
        Other,
    }
    #[derive(Component, Clone)]
    struct Holder(Padded);

    #[kernel]
    fn number(named: &mut Named) {
        named.0 += 1;
    }
    #[kernel]
    fn reset(holder: &mut Holder) {
        holder.0 = Padded::Only;
    }

    let refusal =
        |systems| panic_of(|| App::new().run_kernels_on(KernelTarget::Gpu).add_systems(FixedUpdate, systems).tick());
    let message = refusal(number.into_systems());
    assert!(message.contains("::number`") && message.contains("Named` has a destructor"), "{message}");
    let message = refusal(reset.into_systems());
    assert!(message.contains("::reset`") && message.contains("a field of `Holder`"), "{message}");
}

#[test]
fn systems_that_only_count_or_touch_no_row_copy_nothing() {
    #[derive(Component, Clone)]
    struct Fuse;

    fn count(bodies: Query<&Body>, mut motions: Query<&mut Move>) {
        assert!(!bodies.is_empty() && bodies.count() == motions.iter_mut().count());
    }
    fn burn(fuses: Query<&Fuse>, mut balls: Query<(&Body, &mut Move)>) {
        for _ in &fuses {
            balls.for_each(|(body, mut motion)| motion.vx += body.x);
        }
    }
    fn defuse(motion: &mut Move, _: With<Fuse>) {
        motion.vx = 0.0;
    }

    let mut twins = Twins::new(|app| balls(app.add_systems(FixedUpdate, (count, burn, defuse)), 1500));
    twins.tick(5);
    let stats = stats(&twins.gpu);
    assert_eq!((stats.upload_bytes, stats.download_bytes, stats.dispatches), (3000 * 16, 0, 2 * 5));
    twins.each(|app| app.world_mut().spawn((ball(3), Fuse)));
    twins.tick(2);
    twins.assert_agree(3);
}

#[test]
fn fusion_ends_only_at_a_read_or_a_full_shader() {
    fn look(bodies: Query<&Body>) {
        assert!(bodies.iter().all(|body| body.x.is_finite()));
    }
    fn count(bodies: Query<&Body>) {
        assert_eq!(bodies.count(), 1);
    }

    let dispatches_in_a_tick = |add: &dyn Fn(&mut App), kernels| {
        let mut twins = Twins::new(|app| {
            app.world_mut().spawn((ball(1), Gravity));
            add(app);
        });
        twins.tick(1);
        let dispatches = stats(&twins.gpu).dispatches;
        twins.assert_agree(kernels);
        dispatches
    };
    assert_eq!(dispatches_in_a_tick(&|app| _ = app.add_systems(FixedUpdate, (advance, count, fall).chain()), 2), 1);
    assert_eq!(dispatches_in_a_tick(&|app| _ = app.add_systems(FixedUpdate, (advance, look, fall).chain()), 2), 2);
    assert_eq!(dispatches_in_a_tick(&|app| (0..17).for_each(|_| _ = app.add_systems(FixedUpdate, fall)), 17), 2);
}

#[test]
fn a_kernel_that_is_added_late_finds_the_rows_where_they_are() {
    #[derive(Component, Clone, Copy)]
    struct Furthest(f32);

    #[kernel]
    fn measure(furthest: &mut Furthest, body: &Body) {
        furthest.0 = furthest.0.max(body.y);
    }

    let mut twins = Twins::new(|app| {
        balls(app, 10);
        app.world_mut().spawn_batch((0..1500).map(|number| (ball(number), Furthest(0.0))));
    });
    twins.tick(3);
    twins.each(|app| _ = app.add_systems(FixedUpdate, measure));
    twins.tick(3);
    assert_eq!(stats(&twins.gpu).download_bytes, 0);
    twins.assert_agree(4);
}

#[test]
fn kernels_in_any_stage_move_a_hierarchy_of_transforms() {
    #[derive(States, Clone, Copy, Debug, PartialEq, Eq, Hash)]
    enum Season {
        Summer,
        Winter,
    }

    #[kernel]
    fn spread(transform: &mut Transform) {
        transform.translation *= 1.5;
    }
    #[kernel]
    fn spin(transform: &mut Transform, time: Res<Time>) {
        transform.rotation += time.delta_secs();
    }

    let mut twins = Twins::new(|app| {
        let world = app.world_mut();
        let sun = world.spawn(Transform::from_xy(5.0, 0.0));
        world.spawn_batch((0..1100).map(|number| (Transform::from_xy(number as f32, 1.0), ChildOf(sun))));
        app.insert_state(Season::Summer).add_systems(Startup, spread).add_systems(OnEnter(Season::Winter), spread);
        app.add_systems(FixedUpdate, (spin, propagate_transforms).chain());
    });
    twins.tick(2);
    twins.each(|app| app.world_mut().resource_mut::<NextState<Season>>().set(Season::Winter));
    twins.each(|app| app.step(Duration::from_millis(60)));
    twins.assert_agree(3);
}

#[test]
fn a_snapshot_from_one_target_is_restored_on_the_other() {
    let mut twins = Twins::new(|app| balls(app, 1100));
    for (saved_on, restored_on) in [(KernelTarget::Gpu, KernelTarget::Cpu), (KernelTarget::Cpu, KernelTarget::Gpu)] {
        twins.gpu.run_kernels_on(saved_on);
        twins.tick(2);
        let snapshot = twins.gpu.snapshot().unwrap();
        twins.gpu.run_kernels_on(restored_on);
        (0..3).for_each(|_| twins.gpu.tick());
        twins.gpu.restore(&snapshot).unwrap();
        twins.tick(2);
        twins.assert_agree(if restored_on == KernelTarget::Gpu { 3 } else { 0 });
    }
}

#[test]
fn a_snapshot_brings_back_a_game_whose_device_was_lost() {
    let mut twins = Twins::new(|app| balls(app, 1100));
    twins.tick(2);
    let snapshot = twins.gpu.snapshot().unwrap();
    twins.gpu.tick();
    twins.gpu.world().resource::<Kernels>().lose_device();
    assert!(panic_of(|| twins.gpu.tick()).contains("lost"));
    twins.gpu.restore(&snapshot).unwrap();
    twins.tick(2);
    twins.assert_agree(0);
}

#[test]
fn a_column_is_longer_than_one_dispatch_can_be() {
    const MOST_IN_A_DISPATCH: usize = 65_535 * 256;

    #[derive(Component, Clone, Copy)]
    struct Count(u32);

    #[kernel]
    fn triple(count: &mut Count) {
        count.0 *= 3;
    }

    let mut app = App::new();
    let entities = app.world_mut().spawn_batch((0..MOST_IN_A_DISPATCH as u32 + 2000).map(Count));
    let rows = [0, MOST_IN_A_DISPATCH - 769, MOST_IN_A_DISPATCH - 768, MOST_IN_A_DISPATCH, entities.len() - 1];
    let sampled = rows.map(|row| entities[row]);
    app.run_kernels_on(KernelTarget::Gpu).add_systems(FixedUpdate, triple).tick();
    assert_eq!(sampled.map(|entity| app.world().get::<Count>(entity).unwrap().0), rows.map(|row| 3 * row as u32));
    assert_eq!((stats(&app).gpu_systems, stats(&app).dispatches), (1, 2));
}
