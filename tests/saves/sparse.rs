//! Sparse components in saved games and checkpoints.

use serde::{Deserialize, Serialize};
use stoa::Hook;
use stoa::prelude::*;

use crate::checkpoints::assert_survives_damage;
use crate::{both_formats, text_of};

#[derive(Component, Clone, Serialize, Deserialize)]
struct Place(u32);

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(sparse, track)]
struct Curse(String);

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
#[component(sparse, relation)]
struct Hunts(Entity);

/// The same as [`Curse`] in a file.
#[derive(Component, Clone, Serialize, Deserialize)]
struct DenseCurse(String);

fn empty_app() -> App {
    let mut app = App::new();
    app.threads(1).saved_types().component::<Place>("Place").component::<Hunts>("Hunts");
    app
}

fn new_app() -> App {
    let mut app = empty_app();
    app.saved_types().component::<Curse>("Curse");
    app
}

fn in_progress() -> App {
    let mut app = new_app();
    let world = app.world_mut();
    let entities = world.spawn_batch((0..8).map(Place)).to_vec();
    [1, 2, 7].into_iter().for_each(|row| world.insert(entities[row], Curse(format!("curse {row}"))).unwrap());
    [5, 2].into_iter().for_each(|row| world.insert(entities[row], Hunts(entities[0])).unwrap());
    app.tick();
    app
}

fn curses(world: &mut World) -> Vec<(u32, Option<String>)> {
    world.query::<(&Place, Option<&Curse>)>().iter().map(|(place, it)| (place.0, it.map(|it| it.0.clone()))).collect()
}

#[test]
fn a_load_keeps_the_values_and_every_order() {
    let mut original = in_progress();
    for game in both_formats(original.world()) {
        let mut app = new_app();
        app.load(&game).unwrap();
        app.world_mut().check_invariants();
        assert_eq!(curses(app.world_mut()), curses(original.world_mut()));
        assert_eq!(text_of(app.world()), text_of(original.world()));
    }
}

#[test]
fn a_type_needs_a_name_only_while_somebody_has_it() {
    let mut app = empty_app();
    let entity = app.world_mut().spawn((Place(0), Curse("unnamed".into())));
    assert!(SavedGame::binary(app.world()).unwrap_err().to_string().contains("Curse"));
    assert!(app.checkpoint().unwrap_err().to_string().contains("Curse"));
    app.world_mut().remove::<Curse>(entity).unwrap();
    assert!(SavedGame::binary(app.world()).is_ok() && app.checkpoint().is_ok());
}

#[test]
fn what_a_hook_adds_during_a_load_is_taken_back() {
    #[derive(Component, Serialize, Deserialize)]
    #[component(on_add = curse)]
    struct Mummy;

    fn curse(mut hook: Hook) {
        let entity = hook.entity();
        hook.commands().insert(entity, Curse("fresh".into()));
    }

    let mut app = new_app();
    app.saved_types().component::<Mummy>("Mummy");
    let [cured, _] = [0, 1].map(|place| app.world_mut().spawn((Place(place), Mummy)));
    app.world_mut().remove::<Curse>(cured).unwrap();
    app.load(&SavedGame::binary(app.world()).unwrap()).unwrap();
    assert_eq!(curses(app.world_mut()), [(0, None), (1, Some("fresh".into()))]);
}

#[test]
fn a_save_loads_into_the_other_kind_of_storage_but_a_checkpoint_does_not() {
    let (mut sparse, mut dense) = (in_progress(), empty_app());
    dense.saved_types().component::<DenseCurse>("Curse");
    dense.load(&SavedGame::binary(sparse.world()).unwrap()).unwrap();
    assert_eq!(dense.world_mut().query::<&DenseCurse>().count(), 3);

    let [of_sparse, of_dense] = [&mut sparse, &mut dense].map(|app| app.checkpoint().unwrap());
    for error in [dense.resume(&of_sparse), sparse.resume(&of_dense)].map(Result::unwrap_err) {
        assert!(error.to_string().contains("is sparse in only one"), "{error}");
    }
}

#[test]
fn looking_for_who_has_it_leaves_no_trace_in_a_checkpoint() {
    let [mut watched, mut unwatched] = [in_progress(), in_progress()];
    assert_eq!(watched.world_mut().query_filtered::<&Place, With<Curse>>().count(), 3);
    assert!(watched.checkpoint().unwrap().as_bytes() == unwatched.checkpoint().unwrap().as_bytes());
}

#[test]
fn no_change_to_one_byte_of_a_checkpoint_breaks_the_world() {
    let mut app = in_progress();
    let whole = app.checkpoint().unwrap().as_bytes().to_vec();
    let changes = (16..whole.len() - 4).flat_map(|position| [1, 0x7F, 0xFF].map(|step| (position, step)));
    assert_survives_damage(&mut app, &whole, changes);
}
