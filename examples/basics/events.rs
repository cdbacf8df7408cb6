//! Events let one system tell others what happened, without knowing who they are. Each reader sees each event once.

use stoa::prelude::*;

#[derive(Event)]
struct Goal {
    scorer: &'static str,
    points: u32,
}

#[derive(Resource, Default)]
struct Score(u32);

fn play(mut goals: EventWriter<Goal>) {
    goals.send(Goal { scorer: "Ada", points: 3 });
}

fn keep_score(mut goals: EventReader<Goal>, mut score: ResMut<Score>) {
    score.0 += goals.read().map(|goal| goal.points).sum::<u32>();
}

fn commentate(mut goals: EventReader<Goal>) {
    for goal in goals.read() {
        println!("{} scores {}", goal.scorer, goal.points);
    }
}

pub fn main() {
    let mut app = App::new();
    app.init_resource::<Score>().add_systems(FixedUpdate, (play, keep_score, commentate)).tick();
    assert_eq!(app.world().resource::<Score>().0, 3);

    // Events can come from outside a system too.
    app.world_mut().send_event(Goal { scorer: "Bo", points: 1 });
    app.tick();
    assert_eq!(app.world().resource::<Score>().0, 7);
}
