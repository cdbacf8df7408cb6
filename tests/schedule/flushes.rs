//! When commands take effect.

use stoa::Draw;
use stoa::prelude::*;

use crate::support::{Late, Log, TICK, app, log_of, log_of_ticks, take_log};

#[derive(Component)]
struct Letter(char);

fn spawn<const LETTER: char>(mut commands: Commands) {
    commands.spawn(Letter(LETTER));
}

/// Logs the letters that exist, in brackets.
fn look(letters: Query<&Letter>, mut log: ResMut<Log>) {
    log.0 += &format!("[{}]", letters.iter().map(|letter| letter.0).collect::<String>());
}

fn look_exclusively(world: &mut World) {
    let count = world.query::<&Letter>().count();
    world.resource_mut::<Log>().0 += &count.to_string();
}

#[test]
fn commands_wait_for_the_end_of_their_stage() {
    let mut app = app(4);
    app.add_systems(FixedUpdate, (spawn::<'a'>, look)).add_systems(Late, (look, spawn::<'b'>, look));
    assert_eq!(log_of_ticks(&mut app, 2), "[][a][a] [ab][aba][aba]");
}

#[test]
fn each_part_of_a_frame_sees_what_the_one_before_spawned() {
    let mut app = app(4);
    app.add_systems(Startup, spawn::<'s'>).add_systems(FixedUpdate, (look, spawn::<'f'>));
    app.add_systems(Update, (look, spawn::<'u'>)).add_systems(Draw, look).step(TICK);
    assert_eq!(take_log(&mut app), "[s][sf][sfu]");
}

#[test]
fn explicit_order_brings_the_flush_forward() {
    assert_eq!(log_of(|| (spawn::<'a'>, look).chain()), "[a]");
    assert_eq!(log_of(|| (look.after(spawn::<'a'>), spawn::<'a'>)), "[a]");
    assert_eq!(log_of(|| (look, spawn::<'a'>.before(look))), "[a]");
}

#[test]
fn a_flush_applies_all_earlier_commands_in_system_order() {
    let systems = || (spawn::<'a'>.after(look_exclusively), spawn::<'b'>, look_exclusively, look.after(spawn::<'a'>));
    assert_eq!(log_of(systems), "0[ba]");
}

#[test]
fn order_after_a_system_without_commands_is_no_flush() {
    assert_eq!(log_of(|| (spawn::<'a'>, (|| (), look).chain())), "[]");
}

#[test]
fn an_exclusive_system_gets_a_flush_only_by_explicit_order() {
    assert_eq!(log_of(|| (spawn::<'a'>, look_exclusively, look)), "0[]");
    assert_eq!(log_of(|| (spawn::<'a'>, look_exclusively).chain()), "1");
}

#[test]
fn a_flush_keeps_its_place_when_the_system_that_caused_it_is_skipped() {
    assert_eq!(log_of(|| (spawn::<'a'>, (spawn::<'b'>.run_if(|| false), look).chain())), "[a]");
}

#[test]
fn a_run_condition_sees_the_flush_before_its_system() {
    let any = |letters: Query<&Letter>| !letters.is_empty();
    assert_eq!(log_of(|| (spawn::<'a'>, look.run_if(any)).chain()), "[a]");
}

#[test]
fn commands_inside_a_set_are_flushed_too() {
    let spawn_in_set = |mut set: ParamSet<(Res<Time>, Commands)>| _ = set.p1().spawn(Letter('a'));
    assert_eq!(log_of(|| (spawn_in_set, look).chain()), "[a]");
}

#[test]
fn an_id_stays_reserved_across_an_exclusive_system() {
    fn meddle(world: &mut World) {
        world.shrink_to_fit();
        world.spawn(Letter('x'));
    }
    let mut app = app(4);
    app.add_systems(FixedUpdate, (spawn::<'a'>, meddle, spawn::<'b'>)).add_systems(Late, look);
    assert_eq!(log_of_ticks(&mut app, 2), "[xab] [xabxab]");
    app.world_mut().check_invariants();
}

#[test]
fn a_command_on_an_entity_that_an_earlier_system_despawned_is_counted() {
    let mut app = app(4);
    let victim = app.world_mut().spawn(());
    let despawn = move |mut commands: Commands| commands.despawn(victim);
    let insert = move |mut commands: Commands| commands.insert(victim, Letter('a'));
    app.add_systems(FixedUpdate, (despawn, insert)).tick();

    let skipped = app.world().skipped_commands();
    assert_eq!((skipped.count, skipped.latest), (1, Some(EntityError::Dead(victim))));
}
