//! What a kernel may not do, and devices that it cannot run on.

use std::process::Command;

use stoa::prelude::*;
use stoa::{KernelTarget, Kernels, RunError};

use crate::rig::*;

#[derive(Component, Clone, Copy)]
struct Share(i32);

#[kernel]
fn count_down(share: &mut Share) {
    share.0 -= 1;
}

#[kernel]
fn divide(share: &Share, body: &mut Body) {
    body.x = (100 / share.0) as f32;
}

/// Its third tick divides by zero.
fn dividing() -> (App, Entity) {
    let mut app = App::new();
    let entity = app.world_mut().spawn((Share(3), ball(0)));
    app.run_kernels_on(KernelTarget::Gpu).add_systems(FixedUpdate, (count_down, divide, advance));
    (app, entity)
}

#[test]
fn dividing_by_zero_is_an_error_that_names_the_kernel() {
    let Err(RunError::System(error)) = dividing().0.add_plugin(HeadlessPlugin::frames(20)).run() else { panic!() };
    assert!(error.system.ends_with("::divide") && error.error.to_string().contains("zero"), "{error}");
}

#[test]
fn a_fault_is_reported_once_and_before_its_rows_are_read() {
    let (mut app, entity) = dividing();
    (0..2).for_each(|_| app.tick());
    assert!(app.world().get::<Body>(entity).unwrap().x >= 100.0);
    // The tick reports it if the device is quick enough, and otherwise the read does.
    let message = panic_of(|| (app.tick(), app.world().get::<Body>(entity).map(drop)));
    assert!(message.contains("::divide`") && message.contains("zero"), "{message}");
    app.tick();
    assert!(app.world().get::<Body>(entity).unwrap().x < -99.0);
}

#[test]
fn what_needs_the_cpu_is_refused_by_name() {
    #[derive(Component, Clone, Copy)]
    #[component(sparse)]
    struct Stunned(u32);

    #[kernel]
    fn halt(motion: &mut Move, _: With<Stunned>) {
        motion.vx = 0.0;
    }
    #[kernel]
    fn recover(stunned: &mut Stunned) {
        stunned.0 -= 1;
    }

    let refusal =
        |systems| panic_of(|| App::new().run_kernels_on(KernelTarget::Gpu).add_systems(FixedUpdate, systems).tick());
    let message = refusal(halt.into_systems());
    assert!(message.contains("::halt`") && message.contains("cannot take `With<Stunned>`"), "{message}");
    let message = refusal(recover.into_systems());
    assert!(message.contains("::recover`") && message.contains("Stunned` is sparse"), "{message}");
    App::new().run_kernels_on(KernelTarget::Cpu).add_systems(FixedUpdate, (halt, recover)).tick();
}

#[test]
fn a_read_from_a_lost_device_panics_with_the_cause() {
    let mut app = App::new();
    balls(app.run_kernels_on(KernelTarget::Gpu), 10);
    app.tick();
    app.world().resource::<Kernels>().lose_device();
    for message in [panic_of(|| app.world().checksum()), panic_of(|| app.tick()), panic_of(|| app.world().checksum())] {
        assert!(message.contains("is on the GPU") && message.contains("lost"), "{message}");
    }
}

/// Runs a test again in a process of its own, and returns the warnings that it prints. `None` means that this is it.
fn warnings_of(test: &str, variables: &[(&str, &str)]) -> Option<Vec<String>> {
    const IS_CHILD: &str = "STOA_TEST_CHILD";
    if std::env::var_os(IS_CHILD).is_some() {
        return None;
    }
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", &format!("failures::{test}")]).env(IS_CHILD, "1").envs(variables.iter().copied());
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    let printed = String::from_utf8_lossy(&output.stderr);
    Some(printed.lines().filter(|line| line.starts_with("warning: kernels")).map(String::from).collect())
}

fn assert_falls_back(test: &str, variables: &[(&str, &str)], cause: &str, spoil: impl FnOnce(&mut Twins)) {
    if let Some(warnings) = warnings_of(test, variables) {
        return assert!(matches!(&warnings[..], [only] if only.contains(cause)), "{warnings:?}");
    }
    let mut twins = Twins::new(|app| balls(app, 100));
    spoil(&mut twins);
    twins.tick(3);
    assert_eq!(target(&twins.gpu), KernelTarget::Cpu);
    twins.assert_agree(0);
}

#[test]
fn without_an_adapter() {
    assert_falls_back("without_an_adapter", &[("WGPU_BACKEND", "noop")], "no graphics adapter", |_| {});
}

#[test]
fn without_compute_shaders() {
    assert_falls_back("without_compute_shaders", &[], "no compute shaders", |twins| {
        twins.gpu.add_plugin(RenderPlugin::offscreen_as_webgl2([8, 8]).unwrap());
    });
}

#[test]
fn without_a_passed_probe() {
    // No adapter that a test can count on is inexact, but this one is too small for the probe.
    assert_falls_back("without_a_passed_probe", &[], "the CPU's bits", |twins| {
        twins.gpu.add_plugin(RenderPlugin::offscreen_within([8, 8], 20_000, 8, 64).unwrap());
    });
}

#[test]
fn without_memory_from_the_start() {
    assert_falls_back("without_memory_from_the_start", &[], "no memory", |twins| {
        twins.gpu.world_mut().resource_mut::<Kernels>().set_memory_limit(1000);
    });
}

#[test]
fn without_memory_as_the_world_grows() {
    assert_falls_back("without_memory_as_the_world_grows", &[], "no memory", |twins| {
        twins.gpu.world_mut().resource_mut::<Kernels>().set_memory_limit(200_000);
        twins.tick(3);
        assert_eq!(stats(&twins.gpu).gpu_systems, 3);
        // `fall` does not visit this table, and so is waiting for the device when `advance` finds no room.
        twins.each(|app| _ = app.world_mut().spawn_batch((0..20_000).map(ball)));
    });
}

#[test]
fn with_a_lost_device_that_had_nothing_new() {
    assert_falls_back("with_a_lost_device_that_had_nothing_new", &[], "lost", |twins| {
        twins.tick(3);
        twins.assert_agree(3);
        twins.gpu.world().resource::<Kernels>().lose_device();
    });
}

#[test]
fn a_page_reads_only_what_it_has_fetched() {
    #[derive(Resource, Clone, Default)]
    struct Sums(Vec<f32>);

    fn send_for(kernels: Option<Res<Kernels>>) {
        kernels.iter().for_each(|kernels| kernels.fetch::<Body>());
    }
    fn add_up(bodies: Query<&Body>, mut sums: ResMut<Sums>) {
        sums.0.push(bodies.iter().map(|body| body.y).sum());
    }
    fn play(app: &mut App, frames: usize) {
        while app.world().resource::<Sums>().0.len() < frames {
            app.step(std::time::Duration::from_millis(40));
        }
    }

    let mut twins = Twins::new(|app| {
        balls(app.init_resource::<Sums>().add_systems(FixedUpdate, send_for).add_systems(Update, add_up), 100);
        app.tick();
    });
    twins.gpu.world().resource::<Kernels>().refuse_to_wait();
    twins.each(|app| play(app, 3));
    let message = panic_of(|| twins.gpu.world().checksum());
    assert!(message.contains("Move` is on the GPU") && message.contains("Kernels::fetch"), "{message}");

    // Going back to the CPU fetches the rest.
    twins.gpu.run_kernels_on(KernelTarget::Cpu);
    twins.each(|app| play(app, 5));
    twins.assert_agree(0);
}
