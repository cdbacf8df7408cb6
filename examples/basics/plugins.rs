//! A plugin is a reusable piece of set-up: a function, or a type that carries settings.

use stoa::prelude::*;

#[derive(Resource, Default)]
struct Ticks(u32);

fn counting(app: &mut App) {
    app.init_resource::<Ticks>().add_systems(FixedUpdate, |mut ticks: ResMut<Ticks>| ticks.0 += 1);
}

struct TimeLimit {
    ticks: u32,
}

impl Plugin for TimeLimit {
    fn build(&self, app: &mut App) {
        let limit = self.ticks;
        let stop = move |ticks: Res<Ticks>, mut exit: EventWriter<AppExit>| {
            if ticks.0 == limit {
                println!("time is up after {limit} ticks");
                exit.send(AppExit::SUCCESS);
            }
        };
        // A plugin is built once however often it is added, so each adds those that it needs.
        app.add_plugin(counting).add_systems(FixedUpdate, stop);
    }
}

pub fn main() -> Result<(), RunError> {
    let mut app = App::new();
    app.add_plugin(counting).add_plugin(TimeLimit { ticks: 90 });

    // This one makes `run` go as fast as it can, with no window.
    app.add_plugin(HeadlessPlugin::default()).run()?;
    assert_eq!(app.world().resource::<Time>().fixed().steps(), 90);
    Ok(())
}
