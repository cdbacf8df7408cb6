//! Which parameters one system may take together.

#![allow(clippy::type_complexity, reason = "the types are the subject")]

use stoa::prelude::*;

use crate::support::{app, assert_panics};

#[derive(Component)]
#[component(track)]
struct A;

#[derive(Component)]
struct B;

#[derive(Component)]
struct C;

#[derive(Resource)]
struct R;

#[derive(Event)]
struct E;

#[derive(SystemParam)]
#[expect(dead_code, reason = "only its claims matter")]
struct WritesA<'w>(Query<'w, &'static mut A>, Res<'w, R>);

#[derive(SystemParam)]
#[expect(dead_code, reason = "only its claims matter")]
struct AtOddsWithItself<'w>(Query<'w, &'static A>, WritesA<'w>);

#[derive(SystemParam)]
#[expect(dead_code, reason = "only its claims matter")]
struct TakesTurns<'w>(ParamSet<'w, (Query<'w, &'static A>, WritesA<'w>)>);

const ACCEPTED: &[&str] = &[];
const TWICE: &[&str] = &["conflicts::A`", "twice", "keep only the `&mut`"];
const QUERIES: &[&str] = &["conflicts::A`", "`With` and `Without`", "`ParamSet`"];
const RESOURCE: &[&str] = &["conflicts::R`", "keep only the one that writes", "`ParamSet`"];
const EVENTS: &[&str] = &["conflicts::E>", "`ParamSet`"];

#[track_caller]
fn check<M>(system: impl IntoSystems<M>, name: &str, refusal: &[&str]) {
    let mut app = app(1);
    app.insert_resource(R).add_systems(FixedUpdate, system).world_mut().spawn((A, B));
    if refusal == ACCEPTED {
        app.tick();
    } else {
        assert_panics(|| app.tick(), &[&[name], refusal].concat());
    }
}

macro_rules! cases {
    ($($name:ident($($parameter:ty),*) => $verdict:ident;)*) => {$(
        #[test]
        fn $name() {
            fn system($(_: $parameter),*) {}
            check(system, concat!(stringify!($name), "::system"), $verdict);
        }
    )*};
}

cases! {
    one_query_reads_twice(Query<(&A, &A)>) => ACCEPTED;
    one_query_reads_and_writes(Query<(&A, &mut A)>) => TWICE;
    one_query_writes_twice(Query<(&mut A, (&B, &mut A))>) => TWICE;
    one_query_writes_and_may_read(Query<(&mut A, Option<&A>)>) => TWICE;
    one_query_writes_and_asks(Query<(&mut A, Has<A>)>) => ACCEPTED;
    one_query_writes_and_watches(Query<&mut A, Changed<A>>) => ACCEPTED;

    two_readers(Query<&A>, Query<&A>) => ACCEPTED;
    writers_of_different_components(Query<&mut A>, Query<&mut B>) => ACCEPTED;
    reader_then_writer(Query<&A>, Query<&mut A>) => QUERIES;
    writer_then_reader(Query<&mut A>, Query<&B>, Query<&A>) => QUERIES;
    two_writers(Query<&mut A>, Query<&mut A>) => QUERIES;

    with_and_without(Query<&mut A, With<B>>, Query<&mut A, Without<B>>) => ACCEPTED;
    data_and_without(Query<&mut A, Without<B>>, Query<(&mut A, &B)>) => ACCEPTED;
    different_withs(Query<&mut A, With<B>>, Query<&mut A, With<C>>) => QUERIES;
    unrelated_without(Query<&mut A, With<B>>, Query<&mut A, Without<C>>) => QUERIES;
    without_alone(Query<&mut A>, Query<&mut A, Without<B>>) => QUERIES;
    with_borrows_nothing(Query<&mut A>, Query<Entity, With<A>>) => ACCEPTED;

    or_all_ruled_out(Query<&mut A, Or<(With<B>, With<C>)>>, Query<&A, (Without<B>, Without<C>)>) => ACCEPTED;
    or_half_ruled_out(Query<&mut A, Or<(With<B>, With<C>)>>, Query<&A, Without<B>>) => QUERIES;
    or_of_withouts(Query<&mut A, Or<(Without<B>, Without<C>)>>, Query<(&A, &B, &C)>) => ACCEPTED;
    or_of_withouts_half_met(Query<&mut A, Or<(Without<B>, Without<C>)>>, Query<(&A, &B)>) => QUERIES;

    option_borrows(Query<Option<&mut A>>, Query<&A>) => QUERIES;
    option_proves_nothing(Query<(&mut A, Option<&B>)>, Query<&A, Without<B>>) => QUERIES;
    option_in_disjoint_queries(Query<Option<&mut A>, With<B>>, Query<&A, Without<B>>) => ACCEPTED;
    has_borrows_nothing(Query<Has<A>>, Query<&mut A>) => ACCEPTED;
    has_proves_nothing(Query<(&mut A, Has<B>)>, Query<&A, Without<B>>) => QUERIES;

    changed_and_reader(Query<(), Changed<A>>, Query<&A>) => ACCEPTED;
    changed_and_writer(Query<(), Changed<A>>, Query<&mut A>) => QUERIES;
    writer_and_added(Query<&mut A>, Query<(), Added<A>>) => QUERIES;
    changed_inside_or(Query<(), Or<(Changed<A>, With<B>)>>, Query<&mut A>) => QUERIES;
    changed_in_disjoint_queries(Query<(), (Changed<A>, With<B>)>, Query<&mut A, Without<B>>) => ACCEPTED;

    resource_read_twice(Res<R>, Option<Res<R>>) => ACCEPTED;
    resource_read_and_written(Res<R>, ResMut<R>) => RESOURCE;
    resource_written_twice(ResMut<R>, ResMut<R>) => RESOURCE;
    optional_resources(Option<ResMut<R>>, Option<Res<R>>) => RESOURCE;
    resource_in_a_tuple(Res<R>, (Commands, ResMut<R>)) => RESOURCE;

    events_read_twice(EventReader<E>, EventReader<E>) => ACCEPTED;
    events_read_and_sent(EventReader<E>, EventWriter<E>) => EVENTS;
    events_sent_twice(EventWriter<E>, EventWriter<E>) => EVENTS;
    own_state_twice(Commands, Commands, Local<u8>, Local<u8>) => ACCEPTED;
    removals_and_writer(RemovedComponents<A>, Query<&mut A>) => ACCEPTED;

    set_of_queries(ParamSet<(Query<&A>, Query<&mut A>)>) => ACCEPTED;
    set_of_resources_and_events(ParamSet<(Res<R>, ResMut<R>, EventReader<E>, EventWriter<E>)>) => ACCEPTED;
    set_then_reader(ParamSet<(Query<&mut A>, Query<&B>)>, Query<&A>) => QUERIES;
    reader_then_set(Query<&A>, ParamSet<(Query<&B>, Query<&mut A>)>) => QUERIES;
    two_sets(ParamSet<(Query<&B>, Res<R>)>, ParamSet<(Query<&B>, ResMut<R>)>) => RESOURCE;
    set_member_at_odds_with_itself(ParamSet<((Query<&A>, Query<&mut A>), Res<R>)>) => QUERIES;

    derived_and_unrelated(WritesA, Query<&mut B>, Res<R>) => ACCEPTED;
    derived_and_reader(WritesA, Query<&A>) => QUERIES;
    derived_and_resource_writer(ResMut<R>, WritesA) => RESOURCE;
    derived_at_odds_with_itself(AtOddsWithItself) => QUERIES;
    derived_with_a_set(TakesTurns) => ACCEPTED;
    derived_set_and_reader(TakesTurns, Query<&A>) => QUERIES;
}

#[test]
fn a_run_condition_is_checked_by_itself() {
    fn writes(_: ResMut<R>) {}
    fn at_odds(_: Res<R>, _: ResMut<R>) -> bool {
        true
    }
    check(writes.run_if(resource_exists::<R>), "", ACCEPTED);
    check(writes.run_if(at_odds), "at_odds", RESOURCE);
}

#[test]
fn every_stage_is_checked_before_any_system_runs_and_at_each_attempt() {
    fn at_odds(_: Query<&A>, _: Query<&mut A>) {}
    let mut app = app(1);
    app.add_systems(Startup, |world: &mut World| _ = world.spawn(A)).add_systems(Update, at_odds);
    for _ in 0..2 {
        assert_panics(|| app.tick(), &["at_odds"]);
    }
    assert!(app.world().is_empty());
}
