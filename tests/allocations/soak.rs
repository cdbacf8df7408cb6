//! A long run with every kind of churn holds no more memory at its end than soon after its start.
//!
//! Set `STOA_SOAK_TICKS` for a longer one, as `scripts/sanitize soak` does.

use std::sync::atomic::Ordering::Relaxed;

use stoa::Hook;
use stoa::prelude::*;

use crate::{Age, FRAME, Meter, Position, Tag};

const SETTLING_TICKS: u64 = 1000;

#[derive(Component, Clone)]
#[component(on_remove = scatter)]
#[require(Position, Age)]
struct Crate(Vec<u8>);

#[derive(Component, Clone, Copy)]
#[component(relation)]
struct Follows(Entity);

#[derive(Event, Clone)]
struct Report(String);

fn scatter(mut hook: Hook) {
    let size = hook.world().get::<Crate>(hook.entity()).unwrap().0.len();
    hook.send_event(Report(format!("{size:4}")));
    hook.commands().spawn((Age(0), Tag));
}

fn deliver(mut commands: Commands, time: Res<Time>) {
    let tick = time.fixed().steps();
    for _ in 0..if tick.is_multiple_of(50) { 20 } else { tick % 2 } {
        // No name and no parent ever comes again, so an index that forgot nothing would grow.
        let root = commands.spawn((Crate(vec![0; 16]), Name::new(format!("{tick:10}"))));
        let child = commands.spawn(ChildOf(root));
        commands.spawn((ChildOf(child), Position::default()));
        commands.spawn((Follows(root), Age(0)));
        if tick.is_multiple_of(5) {
            commands.clone_tree(root);
        }
    }
}

fn grow_old(mut mortals: Query<(Entity, &mut Age, Option<&mut Position>)>, mut commands: Commands) {
    mortals.for_each(|(entity, mut age, position)| {
        age.0 += 1;
        position.into_iter().for_each(|mut position| position.x += 1.0);
        match age.0 {
            1 => commands.insert(entity, Tag),
            2 => commands.remove::<Tag>(entity),
            // Twice, so that commands are skipped too.
            4 => (0..2).for_each(|_| commands.despawn(entity)),
            _ => {}
        }
    });
}

fn watch(moved: Query<(), Changed<Position>>, mut gone: RemovedComponents<Position>, mut out: EventWriter<Report>) {
    out.send(Report(format!("{:4}", moved.count() + gone.read().len())));
}

fn show(mut reports: EventReader<Report>, mut commands: Commands, old: Query<Entity, With<Cosmetic>>) {
    old.iter().for_each(|label| commands.despawn(label));
    reports.read().take(3).for_each(|report| _ = commands.spawn((Cosmetic, Name::new(report.0.clone()))));
}

#[test]
fn memory_stays_flat() {
    let ticks = std::env::var("STOA_SOAK_TICKS").map_or(2000, |ticks| ticks.parse().expect("a number of ticks"));
    let meter = Meter::start();
    let mut app = App::new();
    app.threads(1).add_systems(FixedUpdate, (deliver, grow_old, watch)).add_systems(Update, show);
    app.add_systems(FixedUpdate, (|_: EventReader<Report>, _: RemovedComponents<Age>| ()).run_if(|| false));

    let mut snapshots = [(); 3].map(|()| Snapshot::default());
    let mut peak_until = |last_tick| {
        let mut peak = 0;
        for frame in 0_usize.. {
            app.step(FRAME * (frame % 3) as u32);
            let oldest = &mut snapshots[frame % 3];
            match frame % 20 {
                19 => app.restore(oldest).unwrap(),
                _ => app.snapshot_into(oldest).unwrap(),
            }
            peak = peak.max(meter.bytes_in_use.load(Relaxed));
            if app.world().resource::<Time>().fixed().steps() >= last_tick {
                break;
            }
        }
        peak
    };
    let [settled, later] = [SETTLING_TICKS, SETTLING_TICKS + ticks].map(&mut peak_until);
    assert!(app.world().skipped_commands().count > ticks, "too little has happened");
    app.world_mut().check_invariants();

    drop((app, snapshots));
    assert_eq!(meter.bytes_in_use.load(Relaxed), 0);
    println!("{settled} bytes at most in the first {SETTLING_TICKS} ticks, and {later} in the next {ticks}");
    assert!(later <= settled + settled / 100);
}
