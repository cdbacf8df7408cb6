//! Sets, combined conditions, pipes, row systems that produce things, sorting and combinations.

use std::rc::Rc;

use stoa::prelude::*;
use stoa::{BlockCommands, BlockEvents};

use crate::{Age, FRAME, Ping, Position, assert_steady, spawn_with};

#[test]
fn sets_conditions_pipes_and_values_that_are_not_send() {
    #[derive(SystemSet)]
    enum Step {
        First,
        Second,
    }
    let count = |all: Query<()>| all.count();
    assert_steady(|app| {
        let condition = every(FRAME * 2).or(not(on_event::<Ping>).and(count.pipe(|In(count)| count == 0)));
        app.insert_non_send(Rc::new(0)).configure_sets(Update, (Step::First, Step::Second.run_if(condition)).chain());
        app.add_systems(Update, (|_: NonSend<Rc<i32>>| ()).in_set(Step::First));
        app.add_systems(Update, count.pipe(|In(count): In<usize>, _: NonSend<Rc<i32>>| _ = count).in_set(Step::Second));
    });
}

#[test]
fn a_row_system_with_commands_and_events() {
    fn expire(entity: Entity, age: &mut Age, mut commands: BlockCommands, mut pings: BlockEvents<Ping>) {
        age.0 += 1;
        if age.0 == 3 {
            commands.despawn(entity);
            pings.send(Ping);
        }
    }
    assert_steady(|app| _ = app.add_systems(FixedUpdate, (spawn_with(|| ()), expire)));
}

#[test]
fn sorting_and_combinations() {
    fn shuffle(mut rows: Query<&mut Position>) {
        rows.iter_mut().sort_by(|a, b| b.x.total_cmp(&a.x)).zip(0_u8..).for_each(|(mut row, rank)| row.x = rank.into());
        assert!(rows.iter().sort_by_key(|row| row.x as u8).is_sorted_by_key(|row| row.x));
        rows.for_each_combination(|[mut a, mut b]| std::mem::swap(&mut a.y, &mut b.y));
        assert_eq!(rows.iter_combinations::<2>().count(), 30 * 29 / 2);
    }
    assert_steady(|app| {
        app.add_systems(FixedUpdate, shuffle).world_mut().spawn_batch((0..30).map(|_| Position::default()));
    });
}
