//! What goes when a state ends or the app is dropped, and in which order.

use std::panic::{AssertUnwindSafe, catch_unwind};

use stoa::prelude::*;

use crate::support::{Diary, Pause, Scene, app, request, say};

/// A resource that writes its letter when it is dropped.
#[derive(Resource)]
struct Noisy<const LETTER: char>(Diary);

impl<const LETTER: char> Drop for Noisy<LETTER> {
    fn drop(&mut self) {
        self.0.write(LETTER);
    }
}

fn note(word: &'static str) -> impl Fn(&mut World) {
    move |world| world.resource::<Diary>().write(word)
}

fn app_in_match() -> (App, Diary) {
    let (mut app, diary) = app();
    app.insert_state(Scene::Match).insert_state(Pause::Off).tick();
    (app, diary)
}

#[test]
fn scoped_entities_go_with_their_descendants_and_others_stay() {
    let (mut app, _) = app_in_match();
    let world = app.world_mut();
    let parent = world.spawn(DespawnOnExit(Scene::Match));
    world.spawn(ChildOf(parent));
    world.spawn((DespawnOnExit(Scene::Match), Disabled));
    world.spawn((DespawnOnExit(Scene::Match), Cosmetic));
    let kept = [world.spawn(()), world.spawn(DespawnOnExit(Scene::Result)), world.spawn(DespawnOnExit(Pause::Off))];

    request(&mut app, Scene::Result).tick();
    assert_eq!((app.world().len(), kept.map(|entity| app.world().contains(entity))), (3, [true; 3]));
    app.world_mut().check_invariants();
}

#[test]
fn a_scene_ends_with_its_stage_then_its_entities_then_the_rest_in_reverse() {
    let (mut app, diary) = app_in_match();
    app.add_systems(OnExit(Scene::Match), say("exit")).add_systems(OnEnter(Scene::Result), say("enter"));
    #[derive(Component)]
    struct Prop(Noisy<'e'>);

    let world = app.world_mut();
    world.spawn((Prop(Noisy(diary.clone())), DespawnOnExit(Scene::Match)));
    world.insert_scoped_resource(Scene::Match, Noisy::<'a'>(diary.clone()));
    world.add_scoped_cleanup(Scene::Match, note("1"));
    world.insert_scoped_resource(Pause::Off, Noisy::<'x'>(diary.clone()));
    world.add_scoped_cleanup(Scene::Result, note("y"));
    world.insert_scoped_resource(Scene::Match, Noisy::<'b'>(diary.clone()));
    world.add_scoped_cleanup(Scene::Match, note("2"));

    request(&mut app, Scene::Result).tick();
    assert_eq!(diary.take(), "exit e 2 b 1 a enter");
    drop(app);
    assert_eq!(diary.take(), "y x");
}

#[test]
fn dropping_the_app_disposes_of_everything_in_reverse() {
    let (mut app, diary) = app_in_match();
    let world = app.world_mut();
    world.insert_resource(Noisy::<'a'>(diary.clone()));
    world.add_cleanup(note("1"));
    world.insert_scoped_resource(Scene::Match, Noisy::<'b'>(diary.clone()));
    world.insert_resource(Noisy::<'c'>(diary.clone()));
    world.add_scoped_cleanup(Scene::Match, note("2"));
    app.add_systems(Startup, |mut commands: Commands, diary: Res<Diary>| {
        commands.add_cleanup(note("3"));
        commands.insert_resource(Noisy::<'d'>(diary.clone()));
    });

    app.add_plugin(HeadlessPlugin::frames(1)).run().unwrap();
    assert_eq!(diary.take(), "", "the caller of `run` may still want the world");
    drop(app);
    assert_eq!(diary.take(), "d 3 2 c b 1 a");
}

#[test]
fn a_resource_belongs_to_the_last_scope_that_it_was_given() {
    let (mut app, diary) = app_in_match();
    app.world_mut().insert_scoped_resource(Scene::Match, Noisy::<'a'>(Diary::default()));
    app.world_mut().insert_scoped_resource(Scene::Result, Noisy::<'a'>(diary.clone()));
    request(&mut app, Scene::Result).tick();
    assert_eq!(diary.take(), "");
    request(&mut app, Scene::Title).tick();
    assert_eq!(diary.take(), "a");
}

#[test]
fn a_cleanup_can_add_another() {
    let (mut app, diary) = app_in_match();
    app.world_mut().add_scoped_cleanup(Scene::Match, |world| world.add_scoped_cleanup(Scene::Match, note("scene")));
    app.world_mut().add_cleanup(|world| world.add_cleanup(note("app")));
    request(&mut app, Scene::Result).tick();
    drop(app);
    assert_eq!(diary.take(), "scene app");
}

#[test]
fn a_cleanup_that_panics_does_not_stop_the_others() {
    let (mut app, diary) = app_in_match();
    let world = app.world_mut();
    world.add_cleanup(note("app"));
    world.add_cleanup(|_| panic!("at exit"));
    world.add_scoped_cleanup(Scene::Match, note("scene"));
    world.add_scoped_cleanup(Scene::Match, |_| panic!("at the scene's end"));

    assert!(catch_unwind(AssertUnwindSafe(|| request(&mut app, Scene::Result).tick())).is_err());
    assert_eq!(diary.take(), "scene");
    assert!(catch_unwind(AssertUnwindSafe(|| drop(app))).is_err());
    assert_eq!(diary.take(), "app");
}
