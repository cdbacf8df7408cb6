//! Saved games and checkpoints of a world whose newest values are on the GPU.

use stoa::prelude::*;
use stoa::{Checkpoint, SavedGame};

use crate::rig::Twins;

#[derive(Component, Clone, Copy, serde::Serialize, serde::Deserialize)]
#[component(soa, track)]
struct Spring {
    stretch: f32,
    speed: f32,
}

#[derive(Component, Clone, serde::Serialize, serde::Deserialize)]
struct Swings {
    count: u32,
    is_stretched: bool,
}

#[kernel]
fn swing(spring: &mut Spring, swings: &mut Swings) {
    spring.speed -= spring.stretch * 0.3;
    spring.stretch += spring.speed;
    if swings.is_stretched != (spring.stretch > 0.0) {
        swings.is_stretched = !swings.is_stretched;
        swings.count += 1;
    }
}

fn spring(number: u32) -> (Spring, Swings) {
    (Spring { stretch: number as f32, speed: 0.0 }, Swings { count: 0, is_stretched: false })
}

fn springs(app: &mut App) {
    app.add_systems(FixedUpdate, swing).saved_types().component::<Spring>("Spring").component::<Swings>("Swings");
    app.world_mut().spawn_batch((0..1100).map(spring));
}

#[test]
fn each_target_resumes_the_checkpoint_of_the_other() {
    let mut ahead = Twins::new(springs);
    ahead.tick(7);
    let [from_cpu, from_gpu] = ahead.each(|app| app.checkpoint().unwrap());
    let mut resumed = Twins::new(springs);
    resumed.tick(2);
    resumed.cpu.resume(&from_gpu).unwrap();
    resumed.gpu.resume(&from_cpu).unwrap();
    [&mut ahead, &mut resumed].into_iter().for_each(|twins| twins.tick(5));
    resumed.assert_agree(1);
    assert_eq!(resumed.gpu.world().checksum(), ahead.cpu.world().checksum());
}

#[test]
fn random_saves_loads_checkpoints_and_resumes_give_the_cpus_bytes() {
    let mut twins = Twins::new(springs);
    let (mut rng, mut game, mut checkpoint) = (Random::new(17).rng(), None, None);
    for round in 0..60 {
        twins.tick(1);
        match (rng.range(0..6), &game, &checkpoint) {
            (0, Some(game), _) => _ = twins.each(|app| app.load(game).unwrap()),
            (1, _, Some(checkpoint)) => _ = twins.each(|app| app.resume(checkpoint).unwrap()),
            (0 | 2, ..) => {
                let [cpu, gpu] = twins.each(|app| SavedGame::binary(app.world()).unwrap());
                assert!(cpu.as_bytes() == gpu.as_bytes(), "the saved games differ in round {round}");
                game = Some(gpu);
            }
            (1 | 3, ..) => {
                let [cpu, gpu] = twins.each(|app| app.checkpoint().unwrap().into_bytes());
                assert!(cpu == gpu, "the checkpoints differ in round {round}");
                checkpoint = Some(Checkpoint::from_bytes(gpu));
            }
            (4, ..) => _ = twins.each(|app| app.world_mut().spawn(spring(round))),
            _ => {
                let is_doomed = |entity: Entity| entity.to_bits() % 97 == u64::from(round);
                twins.each(|app| app.world_mut().despawn_where::<Entity, ()>(is_doomed));
            }
        }
    }
    twins.tick(1);
    twins.assert_agree(1);
}
