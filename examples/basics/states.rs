//! States divide a game into scenes. Each has its own systems, and what it spawns can be despawned as it ends.

use stoa::prelude::*;

#[derive(States, Clone, Copy, Debug, PartialEq, Eq)]
enum Scene {
    Race,
    Podium,
}

#[derive(Component)]
struct Laps(u32);

fn line_up(mut commands: Commands) {
    println!("on your marks");
    commands.spawn((Laps(0), DespawnOnExit(Scene::Race)));
}

fn race(mut laps: Single<&mut Laps>, mut next: ResMut<NextState<Scene>>) {
    laps.0 += 1;
    println!("lap {}", laps.0);
    if laps.0 == 3 {
        // This takes effect right after the tick.
        next.set(Scene::Podium);
    }
}

pub fn main() {
    let mut app = App::new();
    app.insert_state(Scene::Race)
        .add_systems(OnEnter(Scene::Race), line_up)
        .add_systems(FixedUpdate, race.run_if(in_state(Scene::Race)))
        .add_systems(OnExit(Scene::Race), || println!("the flag falls"));

    (0..2).for_each(|_| app.tick());
    assert_eq!((app.world().resource::<State<Scene>>().get(), app.world().len()), (Scene::Race, 1));

    app.tick();
    assert_eq!((app.world().resource::<State<Scene>>().get(), app.world().len()), (Scene::Podium, 0));
}
