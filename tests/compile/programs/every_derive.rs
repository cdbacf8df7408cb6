// Every derive, in a program that imports all of these names from another crate.

#[derive(Field, Clone, Copy)]
struct Metres(f32);

#[derive(Component, Clone, Copy)]
#[component(soa, track)]
struct Height(Metres);

#[derive(Component, Clone, Copy)]
#[component(relation)]
struct Owner(Entity);

#[derive(Bundle)]
struct Kite(Height, Owner);

#[derive(Resource, Checksum, Clone)]
struct Wind(f32);

#[derive(Event, Clone)]
struct Gust;

#[derive(Stage)]
struct Flight;

#[derive(Action, Clone, Copy)]
enum Play {
    Pull,
}

#[derive(States, Clone, Copy, Debug, PartialEq, Eq)]
enum Weather {
    Windy,
}

#[derive(SystemParam)]
struct Air<'a>(Res<'a, Wind>, EventReader<'a, Gust>);

fn rise(mut air: Air, mut heights: Query<&mut Height>) {
    let lift = air.0.0 * air.1.read().count() as f32;
    heights.for_each(|mut height| height.0.0 += lift);
}

fn main() {
    let mut app = App::new();
    app.insert_resource(Wind(2.0)).add_fixed_stage(Flight).add_systems(Flight, rise);
    let owner = app.world_mut().spawn(());
    let kite = app.world_mut().spawn(Kite(Height(Metres(1.0)), Owner(owner)));
    app.world_mut().send_event(Gust);
    app.tick();
    assert_eq!(app.world().get::<Height>(kite).unwrap().0.0, 3.0);
    assert_eq!(format!("{} {:?}", Play::Pull.name(), Weather::Windy), "Pull Windy");
}
