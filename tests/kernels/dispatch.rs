//! Parameters, fusion and the scheduler's rules, on the GPU.

use std::time::Duration;

use glam::Vec3;
use stoa::prelude::*;
use stoa::{BLOCK_ROWS, InputEvent, KernelTarget, Kernels, Profiler, Up};

use crate::rig::*;

const TICK: Duration = Duration::from_micros(16_667);

#[test]
fn kernels_with_different_filters_share_one_dispatch_for_each_table() {
    let mut twins = Twins::new(|app| balls(app, 1500));
    twins.tick(1);
    let first = stats(&twins.gpu);
    assert_eq!((first.dispatches, first.submissions, first.upload_bytes), (2, 2, 3000 * 16));

    twins.tick(40);
    let steady = stats(&twins.gpu);
    assert_eq!((steady.dispatches, steady.submissions), (2 * 41, first.submissions + 40));
    assert_eq!((steady.upload_bytes, steady.download_bytes), (first.upload_bytes, 0));
    twins.assert_agree(3);
}

#[test]
fn only_the_blocks_that_are_touched_travel() {
    let mut twins = Twins::new(|app| balls(app, 4 * BLOCK_ROWS));
    let [_, entity] =
        twins.each(|app| app.world_mut().query_filtered::<Entity, With<Gravity>>().iter().nth(2000).unwrap());
    twins.tick(2);
    let before = stats(&twins.gpu);
    twins.each(|app| app.world_mut().get_mut::<Body>(entity).unwrap().y = -50.0);
    twins.tick(1);
    let after = stats(&twins.gpu);
    assert_eq!(after.download_bytes - before.download_bytes, 8 * BLOCK_ROWS as u64);
    assert!((1..=8 * BLOCK_ROWS as u64).contains(&(after.upload_bytes - before.upload_bytes)));
    twins.assert_agree(3);
}

#[test]
fn components_of_any_layout_entities_and_resources_are_bound() {
    #[derive(Component, Clone, Copy)]
    struct Whole {
        is_lit: bool,
        at: Vec3,
        is_wet: bool,
        count: i32,
    }
    #[derive(Component, Clone, Copy)]
    #[component(soa)]
    struct Split {
        at: Vec2,
        is_odd: bool,
        index: u32,
    }
    #[derive(Resource, Clone)]
    struct Wind(Vec3);

    #[kernel]
    fn drift(whole: &mut Whole, wind: Res<Wind>, _: Without<Gravity>) {
        whole.at += wind.0;
        whole.is_wet = whole.is_lit != whole.is_wet;
        whole.count -= 1;
    }
    #[kernel]
    fn label(entity: Entity, split: &mut Split, whole: &Whole) {
        split.index = entity.to_bits() as u32;
        split.is_odd = whole.is_wet;
        split.at.y += whole.at.z;
    }

    let mut twins = Twins::new(|app| {
        let row = |n: i32| {
            let whole = Whole { is_lit: n % 3 == 0, at: Vec3::splat(n as f32), is_wet: n % 2 == 0, count: n };
            (whole, Split { at: Vec2::ONE, is_odd: false, index: 0 })
        };
        app.world_mut().spawn_batch((0..1100).map(row));
        app.world_mut().spawn((row(7), Gravity));
        app.world_mut().spawn((row(8), stoa::Disabled));
        app.insert_resource(Wind(Vec3::new(0.1, 0.2, 0.3))).add_systems(FixedUpdate, (drift, label));
    });
    twins.tick(2);
    twins.each(|app| app.world_mut().resource_mut::<Wind>().0.z = -9.0);
    twins.tick(1);
    twins.assert_agree(2);
}

#[test]
fn a_kernel_takes_more_components_than_webgpu_has_storage_buffers() {
    macro_rules! components {
        ($($name:ident)*) => { $(#[derive(Component, Clone, Copy)] struct $name(u32);)* };
    }
    components!(A B C D E F G H I J);

    #[kernel]
    #[allow(clippy::too_many_arguments)]
    fn add(a: &mut A, b: &B, c: &C, d: &D, e: &E, f: &F, g: &G, h: &H, i: &I, j: &J) {
        a.0 += b.0 + c.0 + d.0 + e.0 + f.0 + g.0 + h.0 + i.0 + j.0;
    }

    let mut app = App::new();
    let entity = app.world_mut().spawn((A(0), B(1), C(2), D(3), E(4), F(5), G(6), H(7), I(8), J(9)));
    app.run_kernels_on(KernelTarget::Gpu).add_systems(FixedUpdate, add).tick();
    assert_eq!((stats(&app).gpu_systems, app.world().get::<A>(entity).unwrap().0), (1, 45));
}

#[test]
fn a_tracked_component_changes_at_the_kernels_place_in_the_order() {
    #[derive(Component, Clone, Copy)]
    #[component(track)]
    struct Age(u32);
    #[derive(Resource, Clone, Default)]
    struct Seen(Vec<usize>);

    #[kernel]
    fn age(age: &mut Age, _: With<Gravity>) {
        age.0 += 1;
    }
    fn watch(changed: Query<(), Changed<Age>>, mut seen: ResMut<Seen>) {
        seen.0.push(changed.count());
    }

    let mut twins = Twins::new(|app| {
        app.world_mut().spawn_batch([(Age(0), Gravity); 3]);
        app.world_mut().spawn(Age(0));
        app.init_resource::<Seen>().add_systems(FixedUpdate, (watch, age.run_if(every(TICK * 2)), watch).chain());
    });
    twins.tick(5);
    let [expected, seen] = twins.each(|app| app.world().resource::<Seen>().0.clone());
    assert!(expected[2..].contains(&3) && expected[2..].contains(&0), "{expected:?}");
    assert_eq!((seen, stats(&twins.gpu).download_bytes), (expected, 0));
    twins.assert_agree(1);
}

#[test]
fn a_tracked_mut_changes_only_the_rows_that_are_written() {
    #[derive(Component, Clone, Copy)]
    #[component(soa, track)]
    struct Fuse {
        left: u32,
    }
    #[derive(Resource, Clone, Default)]
    struct Seen(Vec<Vec<Entity>>);

    #[kernel]
    fn burn(mut fuse: Mut<Fuse>, mut body: Mut<Body>) {
        if fuse.left > 0 {
            fuse.left -= 1;
            body.x += 1.0;
        }
    }
    fn watch(changed: Query<Entity, Changed<Fuse>>, mut seen: ResMut<Seen>) {
        seen.0.push(changed.iter().collect());
    }

    let mut twins = Twins::new(|app| {
        app.world_mut().spawn_batch((0..1200).map(|n| (Fuse { left: n as u32 / 3 % 4 }, ball(n))));
        app.init_resource::<Seen>().add_systems(FixedUpdate, (burn, watch).chain());
    });
    twins.tick(4);
    let [expected, seen] = twins.each(|app| app.world().resource::<Seen>().0.clone());
    assert_eq!(Vec::from_iter(seen.iter().map(Vec::len)), [1200, 600, 300, 0]);
    assert_eq!(seen, expected);
    twins.assert_agree(1);
}

/// Kernels with conditions, among CPU systems that read, write, spawn and despawn.
fn mixed(app: &mut App) {
    fn drag(motion: &mut Move, _: Without<Gravity>) {
        motion.vx *= 0.99;
    }
    fn turn_over(bodies: Query<(Entity, &Body)>, mut commands: Commands) {
        let (oldest, body) = bodies.iter().next().unwrap();
        commands.spawn((ball(body.x as usize), Gravity));
        commands.despawn(oldest);
    }
    fn lower(mut floor: Single<&mut Floor>, mut commands: Commands) {
        floor.0 += 0.01;
        commands.spawn(ball(1));
    }

    balls(app, 1100);
    let systems = (
        lower,
        advance.run_if(every(TICK * 3)),
        drag,
        fall,
        turn_over.run_if(every(TICK * 4)),
        bounce.run_if(every(TICK * 2)),
    );
    app.add_systems(FixedUpdate, systems).add_systems(Update, fall);
}

#[test]
fn kernels_among_other_systems_give_the_cpus_result_on_any_threads() {
    for threads in [1, 4] {
        let mut twins = Twins::new(mixed);
        twins.gpu.threads(threads);
        twins.tick(4);
        for _ in 0..4 {
            twins.each(|app| app.step(Duration::from_millis(55)));
            twins.assert_agree(7);
        }
    }
}

#[test]
fn a_rollback_on_the_gpu_ends_as_a_straight_run_on_the_cpu() {
    let mut twins = Twins::new(mixed);
    twins.tick(4);
    let snapshot = twins.gpu.snapshot().unwrap();
    twins.gpu.insert_resource(Random::new(5)).world_mut().spawn_batch((0..3000).map(ball));
    (0..5).for_each(|_| twins.gpu.tick());
    twins.gpu.restore(&snapshot).unwrap();
    twins.assert_agree(6);
    twins.tick(6);
    twins.assert_agree(6);
}

#[test]
fn a_game_that_was_recorded_on_one_target_replays_on_the_other() {
    #[derive(Action, Clone, Copy, PartialEq, Eq, Debug)]
    enum Play {
        Jump,
    }

    #[kernel]
    fn jump(entity: Entity, motion: &mut Move, random: Res<Random>) {
        motion.vy -= random.of(entity).fraction();
    }
    fn is_jumping(actions: Res<Actions<Play>>) -> bool {
        actions.pressed(Play::Jump)
    }

    for is_recorded_on_gpu in [false, true] {
        let mut twins = Twins::new(|app| {
            balls(app.bind(Play::Jump, KeyCode::Space), 200);
            app.add_systems(FixedUpdate, jump.run_if(is_jumping));
        });
        let Twins { cpu, gpu } = &mut twins;
        let (recorder, player) = if is_recorded_on_gpu { (gpu, cpu) } else { (cpu, gpu) };
        recorder.record();
        for tick in 0..12 {
            let event = if tick % 5 < 2 { InputEvent::KeyPressed } else { InputEvent::KeyReleased };
            recorder.send_input(event(KeyCode::Space)).tick();
        }
        player.replay(recorder.world().recording().unwrap()).unwrap();
        (0..12).for_each(|_| player.tick());
        twins.assert_agree(4);
    }
}

#[test]
fn a_table_keeps_its_rows_as_it_grows_and_shrinks_through_several_chunks() {
    let mut twins = Twins::new(|app| balls(app, 100));
    // A chunk has room for 3,072 balls.
    twins.gpu.add_plugin(RenderPlugin::offscreen_within([8, 8], 50_000, 8, 64).unwrap());
    for more in [0, 1500, 3000, 30_000] {
        twins.each(|app| _ = app.world_mut().spawn_batch((0..more).map(ball)));
        twins.tick(1);
    }
    let grown = stats(&twins.gpu);
    assert_eq!((grown.upload_bytes, grown.download_bytes), (34_700 * 16, 0));
    assert_eq!(grown.dispatches, 4 + 1 + 1 + 2 + 12);
    twins.assert_agree(3);

    let held = |twins: &Twins| twins.gpu.world().resource::<Renderer>().memory().bytes;
    let most = held(&twins);
    for kept in [50, 0] {
        twins.each(|app| {
            let world = app.world_mut();
            let doomed =
                Vec::from_iter(world.query_filtered::<Entity, (With<Body>, Without<Gravity>)>().iter().skip(kept));
            doomed.into_iter().rev().for_each(|entity| _ = world.despawn(entity));
        });
        twins.tick(2);
        twins.assert_agree(3);
        assert!(held(&twins) < most / 8);
    }
}

#[test]
fn kernels_move_between_the_cpu_and_devices_in_mid_run() {
    let mut twins = Twins::new(|app| balls(app, 300));
    for wanted in [KernelTarget::Gpu, KernelTarget::Cpu, KernelTarget::Gpu] {
        twins.gpu.world_mut().resource_mut::<Kernels>().set_target(wanted);
        twins.tick(3);
        assert_eq!(target(&twins.gpu), wanted);
    }
    twins.gpu.add_plugin(RenderPlugin::offscreen([8, 8]).unwrap());
    let unused = twins.gpu.world().resource::<Renderer>().memory().bytes;
    twins.tick(3);
    assert!(twins.gpu.world().resource::<Renderer>().memory().bytes >= unused + 600 * 16);
    twins.assert_agree(3);
}

#[test]
fn the_fast_mode_stays_close() {
    let mut twins = Twins::new(|app| balls(app, 300));
    twins.gpu.run_kernels_on(KernelTarget::GpuFast);
    twins.tick(3);
    assert_eq!((target(&twins.gpu), stats(&twins.gpu).gpu_systems), (KernelTarget::GpuFast, 3));
    let [exact, fast] = twins.each(|app| Vec::from_iter(app.world_mut().query::<&Body>().iter().map(|body| body.y)));
    assert!(exact.iter().zip(fast).all(|(exact, fast)| (exact - fast).abs() < 1e-4));
}

#[test]
fn the_profiler_names_the_system_that_forces_a_copy() {
    fn count(bodies: Query<&Body>) {
        assert_eq!(bodies.count(), 20);
    }
    fn peek(bodies: Query<&Body, With<Gravity>>) {
        assert!(bodies.iter().all(|body| body.x.is_finite()));
    }

    let mut app = App::new();
    balls(app.run_kernels_on(KernelTarget::Gpu).set_profiling(true), 10);
    app.add_systems(FixedUpdate, (count, peek)).tick();
    let systems = app.world().resource::<Profiler>().systems();
    let figures = Vec::from_iter(systems.iter().map(|system| (system.rows, system.download_bytes)));
    assert_eq!((&figures[..3], figures[3].1, figures[4].1), (&[(10, 0), (20, 0), (21, 0)][..], 0, 80));
    assert!(systems[4].name.ends_with("peek"));
    assert_eq!(stats(&app).gpu_systems, 3);
}

#[test]
fn the_profiler_names_a_system_that_reads_an_ancestor() {
    #[derive(Component, Clone, Copy)]
    struct Heat(f32);

    #[kernel]
    fn cool(heat: &mut Heat) {
        heat.0 *= 0.5;
    }
    fn feel(children: Query<Up<Heat>>) {
        assert!(children.iter().map(|heat| heat.0).eq([45.0]));
    }

    let mut app = App::new();
    let parent = app.world_mut().spawn(Heat(90.0));
    app.world_mut().spawn(ChildOf(parent));
    app.run_kernels_on(KernelTarget::Gpu).set_profiling(true).add_systems(FixedUpdate, (cool, feel)).tick();
    let systems = app.world().resource::<Profiler>().systems();
    assert_eq!(Vec::from_iter(systems.iter().map(|system| system.download_bytes)), [0, 4]);
}
