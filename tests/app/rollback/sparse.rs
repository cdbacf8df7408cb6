//! The sparse components of the random games: one for each way into a snapshot.

use stoa::Difference;
use stoa::prelude::*;

use super::game::{Input, Trace, everyone, pick};
use super::{Health, go_back, new_app};

#[derive(Component, Clone, Copy, Debug)]
#[component(sparse, soa, track)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Stun {
    ticks: u32,
    is_deep: bool,
}

#[derive(Component, Clone, Debug)]
#[component(sparse, track)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Curse(Vec<u32>);

#[derive(Component, Clone)]
#[component(sparse)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Wet;

#[derive(Component, Clone, Copy)]
#[component(sparse, relation)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Hunts(Entity);

#[derive(Component, Clone, Default)]
#[component(sparse, transient)]
struct Shimmer(Box<u8>);

/// The game, with these added.
pub fn new_game(threads: usize) -> App {
    let mut app = super::game::new(threads);
    app.add_systems(FixedUpdate, (churn, watch));
    #[cfg(feature = "serde")]
    {
        let types = app.saved_types().component::<Stun>("Stun").component::<Curse>("Curse").component::<Wet>("Wet");
        types.component::<Hunts>("Hunts").transient::<Shimmer>("Shimmer");
    }
    app
}

/// It changes little, so that most blocks have nothing for a snapshot to copy.
fn churn(world: &mut World) {
    let (all, input) = (everyone(world), world.resource::<Input>().0);
    let rng = &mut world.resource::<Random>().keyed(!input);
    for _ in 0..3 {
        let Some((entity, other)) = pick(&all, rng).zip(pick(&all, rng)) else { return };
        let stun = Stun { ticks: rng.range(0..9), is_deep: rng.chance(0.5) };
        let stunned = pick(&Vec::from_iter(world.query_filtered::<Entity, With<Stun>>()), rng).unwrap_or(entity);
        match rng.range(0..12) {
            0 | 1 => world.insert(entity, stun).unwrap(),
            2 => world.insert(entity, (Curse(vec![stun.ticks]), Wet)).unwrap(),
            3 => world.insert(entity, (Hunts(other), Shimmer::default())).unwrap(),
            4 => all.iter().step_by(3).for_each(|&entity| world.insert(entity, (stun, Wet)).unwrap()),
            5 => _ = world.remove::<Stun>(stunned),
            6 => world.get_mut::<Stun>(stunned).into_iter().for_each(|mut stun| stun.ticks += 1),
            7 => world.query::<&mut Curse>().into_iter().take(2).for_each(|mut curse| curse.0.push(1)),
            8 => world.remove_all::<Stun, ()>(),
            9 => world.remove_all::<Curse, ()>(),
            10 => world.remove_all::<Shimmer, Without<Wet>>(),
            _ => world.remove_all::<Wet, ()>(),
        }
    }
}

fn watch(world: &mut World) {
    world.resource_scope(|world, trace: &mut Trace| {
        trace.note("stuns", world.query::<(Entity, &Stun)>().iter().map(|(id, it)| (id, it.ticks, it.is_deep)));
        trace.note("curses", world.query::<(Entity, &Curse, Has<Wet>)>().iter());
        trace.note("shimmers", world.query_filtered::<Entity, (With<Shimmer>, Without<Cosmetic>)>().iter());
        trace.note("new stuns", world.query_filtered::<Entity, Added<Stun>>().iter());
        trace.note("news", world.query_filtered::<Entity, Or<(Changed<Stun>, Changed<Curse>)>>().iter());
        let all = everyone(world);
        trace.note("hunters", all.iter().flat_map(|&prey| world.related::<Hunts>().sources(prey)));
    });
}

#[test]
fn a_restore_brings_back_a_column_that_has_been_freed() {
    let mut app = new_app();
    let entities = app.world_mut().spawn_batch((0..3000).map(Health)).to_vec();
    app.world_mut().insert(entities[0], Stun { ticks: 1, is_deep: true }).unwrap();
    let snapshot = app.snapshot().unwrap();

    app.world_mut().remove::<Stun>(entities[0]).unwrap();
    assert!(matches!(app.snapshot().unwrap().diff(&snapshot), Some(Difference::Component(id, _)) if id == entities[0]));
    app.world_mut().shrink_to_fit();
    app.world_mut().insert(entities[2999], Stun { ticks: 2, is_deep: true }).unwrap();
    go_back(&mut app, &snapshot);
    assert!(app.world_mut().query::<(Entity, &Stun)>().iter().map(|(id, it)| (id, it.ticks)).eq([(entities[0], 1)]));
}

#[test]
fn an_entity_keeps_its_transient_value_or_else_gets_the_default() {
    let mut app = new_app();
    let [keeper, loser, other] = [0; 3].map(|health| app.world_mut().spawn(Health(health)));
    [keeper, loser].into_iter().for_each(|entity| app.world_mut().insert(entity, Shimmer(5.into())).unwrap());
    let snapshot = app.snapshot().unwrap();

    app.world_mut().remove::<Health>(keeper).unwrap();
    app.world_mut().remove::<Shimmer>(loser).unwrap();
    app.world_mut().insert(other, Shimmer(7.into())).unwrap();
    go_back(&mut app, &snapshot);
    let values = [keeper, loser, other].map(|entity| app.world().get::<Shimmer>(entity).map(|it| *it.0));
    assert_eq!(values, [Some(5), Some(0), None]);
}

#[test]
fn one_that_is_not_clone_stops_a_snapshot_only_while_somebody_has_it() {
    #[derive(Component)]
    #[component(sparse)]
    struct Unique(String);

    let mut app = new_app();
    let entity = app.world_mut().spawn((Health(1), Unique("a".into())));
    assert!(app.snapshot().unwrap_err().to_string().contains("Unique"));
    app.world_mut().remove::<Unique>(entity).unwrap();
    let snapshot = app.snapshot().unwrap();

    app.world_mut().insert(entity, Unique("b".into())).unwrap();
    go_back(&mut app, &snapshot);
    assert!(!app.world().has::<Unique>(entity));
}
