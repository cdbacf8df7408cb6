//! The systems of the example, with its bombs and its keys.

#[path = "../../examples/bouncing_balls/balls.rs"]
mod balls;
#[path = "../../examples/bouncing_balls/bombs.rs"]
mod bombs;
#[path = "../../examples/bouncing_balls/controls.rs"]
#[expect(dead_code, reason = "the rest is for a window")]
mod controls;
#[path = "../../examples/bouncing_balls/population.rs"]
#[expect(dead_code, reason = "the rest is for the command line")]
mod population;

use balls::{Field, Move};
use population::Radius;
use stoa::InputEvent;
use stoa::prelude::*;

use crate::rig::{Twins, stats};

const BALLS: usize = 3000;

#[derive(Stage)]
struct Bombs;

/// The twins after their first tick, which uploads the balls.
fn started() -> Twins {
    let mut twins = Twins::new(|app| {
        app.add_plugin(InputPlugin).insert_resource(Radius::Shrinking);
        app.world_mut().spawn(Field { width: 640.0, height: 480.0 });
        population::resize(app.world_mut(), BALLS);
        let rules = (balls::fall, balls::advance, balls::bounce, balls::change_color);
        app.add_systems(FixedUpdate, (controls::change_population, rules.chain()).chain());
        bombs::add_bombs(app.add_fixed_stage(Bombs), Bombs);
    });
    twins.tick(1);
    twins
}

#[test]
fn a_bomb_burns_and_goes_off_and_nothing_is_copied() {
    let mut twins = started();
    let uploaded = stats(&twins.gpu).upload_bytes;
    twins.each(|app| app.world_mut().spawn(bombs::Bomb::new(Vec2::new(320.0, 240.0))));
    twins.tick(59);
    assert_eq!(stats(&twins.gpu).gpu_systems, 4, "the blast has yet to run");
    twins.tick(3);
    assert_eq!((stats(&twins.gpu).upload_bytes, stats(&twins.gpu).download_bytes), (uploaded, 0));

    twins.assert_agree(5);
    let thrown = twins.gpu.world_mut().query::<&Move>().iter().filter(|motion| motion.vx.abs() > 5.0).count();
    assert!(thrown > BALLS / 10, "only {thrown} balls are faster sideways than they began");
}

#[test]
fn the_keys_double_and_halve_the_balls() {
    let mut twins = started();
    for (key, count) in [(KeyCode::Equal, 2 * BALLS), (KeyCode::Minus, BALLS), (KeyCode::Minus, BALLS / 2)] {
        twins.each(|app| _ = app.send_input(InputEvent::KeyPressed(key)).send_input(InputEvent::KeyReleased(key)));
        twins.tick(2);
        let settled = stats(&twins.gpu);
        twins.tick(2);
        assert_eq!(twins.each(|app| app.world_mut().query::<&Move>().count()), [count; 2]);
        let now = stats(&twins.gpu);
        assert_eq!((now.upload_bytes, now.download_bytes), (settled.upload_bytes, settled.download_bytes));
        twins.assert_agree(4);
    }
}
