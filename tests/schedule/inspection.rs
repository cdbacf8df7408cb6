//! The schedule's graph, and the figures for each system.

use std::time::Duration;

use stoa::prelude::*;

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
        let stats: Vec<_> = profiled_app(threads).system_stats().collect();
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
    let figures = |app: &App| app.system_stats().map(|system| (system.rows, system.duration)).collect::<Vec<_>>();
    let mut app = profiled_app(4);
    let before = figures(&app);
    app.set_profiling(false).step(TICK);
    assert_eq!(figures(&app), before);
}
