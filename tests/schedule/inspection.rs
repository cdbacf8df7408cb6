//! The schedule's graph, and the figures for each system.

use std::time::Duration;

use stoa::prelude::*;
use stoa::{Draw, Profiler};

use crate::support::{Late, TICK, app, dawdle};

#[derive(Component)]
struct Heat<T>(T);

fn warm(mut stoves: Query<&mut Heat<u8>>) {
    stoves.par_for_each(|mut heat| heat.0 += 1);
}

fn is_lit() -> bool {
    true
}

#[test]
fn the_graph_says_why_each_system_waits() {
    fn feel(_: Query<&Heat<u8>>) {}
    fn light(_: Commands) {}
    fn sweep(_: &mut World) {}
    fn idle() {}

    let mut app = app(1);
    app.add_systems(FixedUpdate, (warm, feel, warm, light.after(feel))).add_systems(Late, idle.run_if(is_lit));
    let expected = r#"flowchart TD
  subgraph tick
    tick0["FixedUpdate: warm"]
    tick1["FixedUpdate: feel"]
    tick0 -->|"Heat#lt;u8#gt;"| tick1
    tick2["FixedUpdate: warm"]
    tick1 -->|"Heat#lt;u8#gt;"| tick2
    tick3["FixedUpdate: light"]
    tick1 -.->|order| tick3
    tick_barrier0(["flush"])
    tick2 --> tick_barrier0
    tick3 --> tick_barrier0
    tick_barrier0 --> tick5
    tick5{{"Late: is_lit"}}
    tick4["Late: idle"]
    tick5 -.->|if| tick4
  end
  subgraph frame
    frame0["Update: sweep"]
    frame_barrier0(["&mut World"])
    frame0 --> frame_barrier0
    frame_barrier0 --> frame1
    frame1["Draw: idle"]
  end
"#;
    assert_eq!(app.add_systems(Update, sweep).add_systems(Draw, idle).schedule_graph(), expected);
}

fn profiled_app(threads: usize) -> App {
    fn sweep(world: &mut World) {
        world.query::<Entity>().for_each(|_| ());
    }
    let mut app = app(threads);
    app.world_mut().spawn_batch((0..3000).map(|_| Heat(0_u8)));
    app.world_mut().spawn(());
    app.add_systems(FixedUpdate, (warm, dawdle, dawdle.run_unless(is_lit))).add_systems(Update, sweep);
    app.set_profiling(true).step(TICK);
    app
}

#[test]
fn stats_list_each_system_with_its_rows_and_duration() {
    for threads in [1, 4] {
        let stats = profiled_app(threads).world().resource::<Profiler>().systems().to_vec();
        let [warm, slow, skipped, sweep] = stats[..] else { panic!("{stats:?}") };
        assert_eq!([warm.rows, slow.rows, skipped.rows, sweep.rows], [3000, 0, 0, 3001]);
        assert!(slow.duration >= Duration::from_micros(300));
        assert_eq!((skipped.duration, skipped.rows_per_ms()), (Duration::ZERO, 0.0));
        assert!(warm.rows_per_ms() > 0.0);
        assert!(sweep.to_string().starts_with("Update/sweep: "), "{sweep}");
    }
}

#[test]
fn stats_stay_as_they_were_once_profiling_is_off() {
    let figures = |app: &App| {
        let systems = app.world().resource::<Profiler>().systems();
        systems.iter().map(|system| (system.rows, system.duration)).collect::<Vec<_>>()
    };
    let mut app = profiled_app(4);
    let before = figures(&app);
    app.set_profiling(false).step(TICK);
    assert_eq!(figures(&app), before);
}

/// The graph's arrows of one kind, from step to step.
fn arrows(systems: impl IntoIterator<Item = stoa::Systems>, kind: &str) -> Vec<(usize, usize)> {
    let mut app = app(1);
    systems.into_iter().for_each(|system| _ = app.add_systems(FixedUpdate, system));
    let step = |word: Option<&str>| word?.strip_prefix("tick")?.parse().ok();
    let graph = app.schedule_graph();
    let lines = graph.lines().filter(|line| line.contains(kind)).map(str::split_whitespace);
    lines.filter_map(|mut words| step(words.next()).zip(step(words.last()))).collect()
}

#[test]
fn in_a_long_schedule_each_system_waits_for_all_that_it_conflicts_with() {
    type A = Heat<u8>;
    type B = Heat<u16>;
    type C = Heat<u32>;
    let kinds: [fn() -> stoa::Systems; 12] = [
        || (|_: Query<&A>| ()).into_systems(),
        || (|_: Query<&A, With<B>>, _: Res<Random>| ()).into_systems(),
        || (|_: Query<&mut A, With<B>>| ()).into_systems(),
        || (|_: Query<(&mut A, &C), Without<B>>| ()).into_systems(),
        || (|_: Query<&mut A, (With<C>, Without<C>)>| ()).into_systems(),
        || (|_: ParamSet<(Query<&B>, Query<&mut B>)>| ()).into_systems(),
        || (|_: Query<(&B, Option<&C>)>| ()).into_systems(),
        || (|_: ResMut<Random>| ()).into_systems(),
        || (|_: Res<Random>| ()).into_systems(),
        || (|| ()).into_systems(),
        || (|_: &mut C, _: Res<Random>| ()).into_systems(),
        || (|_: &A, _: &mut B| ()).into_systems(),
    ];
    let conflicts = kinds.map(|a| kinds.map(|b| !arrows([a(), kinds[9](), b()], "-->").is_empty()));
    assert_eq!(conflicts[0], [0, 0, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0].map(|bit| bit == 1));

    // The last is longer than the stretch within which the planner knows who waits for whom.
    for (seed, len) in (0..20).map(|seed| (seed, 128)).chain([(20, 4200)]) {
        let mut rng = Random::new(seed).stream("kinds").rng();
        let picks = Vec::from_iter((0..len).map(|_| rng.range(0..kinds.len())));
        // A bit for each of the last 256 steps.
        let (first, mut waits_for) = (len.max(256) - 256, vec![[false; 256]; len]);
        for (earlier, later) in arrows(picks.iter().map(|&pick| kinds[pick]()), ">|") {
            waits_for[later] =
                std::array::from_fn(|bit| waits_for[later][bit] || waits_for[earlier][bit] || first + bit == earlier);
        }
        for (later, earlier) in (first..len).flat_map(|later| (first..later).map(move |earlier| (later, earlier))) {
            let waits = waits_for[later][earlier - first];
            assert!(waits || !conflicts[picks[earlier]][picks[later]], "seed {seed}: {later} may overtake {earlier}");
        }
    }
}
