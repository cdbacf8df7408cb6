//! What systems get from their parameters.

use std::cell::Cell;

use stoa::prelude::*;

use crate::support::{Log, TICK, app, assert_panics, log_of, log_of_ticks};

#[derive(Component)]
#[component(track)]
struct Health(u32);

#[derive(Resource, PartialEq)]
struct Score(u32);

fn hurt(mut everyone: Query<&mut Health>) {
    everyone.for_each(|mut health| health.0 -= 1);
}

fn count_changed(changed: Query<(), Changed<Health>>, mut log: ResMut<Log>) {
    log.0 += &changed.count().to_string();
}

fn on_tick(tick: u64) -> impl FnMut(Res<Time>) -> bool {
    move |time| time.fixed().steps() == tick
}

#[test]
fn each_use_of_a_system_has_its_own_values() {
    fn count(mut runs: Local<u32>, mut doubled: Scratch<Cell<u32>>, mut log: ResMut<Log>) {
        *runs += 1;
        *doubled.get_mut() += 2;
        log.0 += &format!("({}{})", *runs, doubled.get());
    }
    let mut app = app(4);
    assert_eq!(log_of_ticks(app.add_systems(FixedUpdate, count), 2), "(12) (24)");
    assert_eq!(log_of_ticks(app.add_systems(FixedUpdate, count), 1), "(36)(12)");
}

#[test]
fn an_optional_resource_comes_and_goes() {
    let bump = |score: Option<ResMut<Score>>| score.into_iter().for_each(|mut score| score.0 += 1);
    let show = |score: Option<Res<Score>>, mut log: ResMut<Log>| log.0 += &format!("{:?}", score.map(|score| score.0));
    let mut app = app(4);
    assert_eq!(log_of_ticks(app.add_systems(FixedUpdate, (bump, show)), 1), "None");
    assert_eq!(log_of_ticks(app.insert_resource(Score(0)), 2), "Some(1) Some(2)");
    app.world_mut().remove_resource::<Score>();
    assert_eq!(log_of_ticks(&mut app, 1), "None");
}

#[test]
fn a_missing_resource_is_named_with_its_system() {
    fn needy(_: Res<Score>) {}
    assert_panics(|| log_of(|| needy), &["needy", "Score", "insert_resource"]);
}

#[test]
fn a_resource_changes_only_when_it_is_written() {
    fn set(time: Res<Time>, mut score: ResMut<Score>) {
        score.set_if_neq(Score(time.fixed().steps() as u32 / 3));
    }
    fn watch(score: Res<Score>, mut log: ResMut<Log>) {
        log.0.extend([if score.is_added() { 'a' } else { '-' }, if score.is_changed() { 'c' } else { '-' }]);
    }
    let mut app = app(4);
    app.insert_resource(Score(0)).add_systems(FixedUpdate, (set, watch));
    assert_eq!(log_of_ticks(&mut app, 4), "ac -- -c --");
}

#[test]
fn each_reader_sees_a_change_once_wherever_it_stands() {
    for threads in [1, 4] {
        let mut app = app(threads);
        app.world_mut().spawn(Health(9));
        let sleeper = count_changed.run_if(every(TICK * 5));
        app.add_systems(FixedUpdate, (count_changed, hurt.run_if(on_tick(3)), count_changed, sleeper));
        assert_eq!(log_of_ticks(&mut app, 5), "11 00 01 10 001");
        assert_eq!(log_of_ticks(&mut app, 5), "00 00 00 00 000");
    }
}

#[test]
fn an_exclusive_system_sees_the_changes_of_others_but_not_its_own() {
    fn watch_and_hurt(world: &mut World) {
        let changed = world.query_filtered::<(), Changed<Health>>().count();
        world.resource_mut::<Log>().0 += &format!("x{changed}");
        world.query::<&mut Health>().for_each(|mut health| health.0 -= 1);
    }
    let mut app = app(4);
    app.world_mut().spawn(Health(9));
    app.add_systems(FixedUpdate, (watch_and_hurt, count_changed, hurt.run_if(on_tick(2))));
    assert_eq!(log_of_ticks(&mut app, 4), "x11 x01 x11 x01");
}

#[test]
fn the_members_of_a_derived_set_see_each_others_writes() {
    #[derive(SystemParam)]
    struct Ward<'w> {
        turns: ParamSet<'w, (Query<'w, &'static mut Health>, Patients<'w>)>,
        log: ResMut<'w, Log>,
    }
    type Patients<'w> = Query<'w, &'static Health>;

    fn treat(mut ward: Ward) -> Result<(), QueryError> {
        ward.turns.p0().single_mut()?.0 += 1;
        ward.log.0 += &ward.turns.p1().single()?.0.to_string();
        Ok(())
    }
    let mut app = app(1);
    app.add_systems(FixedUpdate, treat).world_mut().spawn(Health(1));
    assert_eq!(log_of_ticks(&mut app, 2), "2 3");
}

#[test]
fn a_removal_is_read_once_whether_by_remove_or_by_despawn() {
    let report = |mut lost: RemovedComponents<Health>, mut log: ResMut<Log>| {
        log.0 += &format!("{:?}", lost.read().collect::<Vec<_>>());
    };
    let mut app = app(1);
    let [stripped, despawned, _] = [1, 2, 3].map(|points| app.world_mut().spawn(Health(points)));
    app.add_systems(FixedUpdate, report).tick();
    app.world_mut().remove::<Health>(stripped).unwrap();
    app.world_mut().despawn(despawned).unwrap();
    assert_eq!(log_of_ticks(&mut app, 2), format!("[][{stripped}, {despawned}] []"));
}
