//! Sets name groups of systems, so that parts of a program that don't know each other can agree on an order.

use stoa::prelude::*;

#[derive(SystemSet)]
enum Step {
    Input,
    /// It holds the next two.
    Simulation,
    Movement,
    Combat,
}

#[derive(Resource, Default)]
struct Diary(Vec<&'static str>);

#[derive(Resource)]
struct Paused;

#[derive(Resource)]
struct SingleStep;

fn note(entry: &'static str) -> impl FnMut(ResMut<Diary>) {
    move |mut diary| diary.0.push(entry)
}

fn combat_plugin(app: &mut App) {
    app.add_systems(FixedUpdate, (note("aim"), note("fire")).chain().in_set(Step::Combat));
    app.add_systems(FixedUpdate, note("score").after(Step::Simulation));
}

fn player_plugin(app: &mut App) {
    app.add_systems(FixedUpdate, (note("walk").in_set(Step::Movement), note("read keys").in_set(Step::Input)));
}

fn play_tick(app: &mut App) -> String {
    app.tick();
    let diary = std::mem::take(&mut app.world_mut().resource_mut::<Diary>().0).join(", ");
    println!("{diary}");
    diary
}

pub fn main() {
    let mut app = App::new();
    app.init_resource::<Diary>().add_plugin(combat_plugin).add_plugin(player_plugin);

    let is_running = not(resource_exists::<Paused>).or(resource_exists::<SingleStep>);
    app.configure_sets(FixedUpdate, (Step::Input, Step::Simulation.run_if(is_running)).chain());
    app.configure_sets(FixedUpdate, (Step::Movement, Step::Combat).chain().in_set(Step::Simulation));

    assert_eq!(play_tick(&mut app), "read keys, walk, aim, fire, score");
    assert_eq!(play_tick(app.insert_resource(Paused)), "read keys, score");
    assert_eq!(play_tick(app.insert_resource(SingleStep)), "read keys, walk, aim, fire, score");
}
