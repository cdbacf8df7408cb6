//! Systems read actions, and bindings say which keys those are. A test sends the same events that a window would.

use stoa::InputEvent;
use stoa::prelude::*;

#[derive(Action, Clone, Copy)]
enum Play {
    Move,
    Jump,
}

#[derive(Resource, Default)]
struct Hero {
    position: Vec2,
    jumps: u32,
}

fn control(actions: Res<Actions<Play>>, mut hero: ResMut<Hero>) {
    hero.position += actions.axis2(Play::Move);
    if actions.just_pressed(Play::Jump) {
        hero.jumps += 1;
    }
    println!("position {}, jumps {}", hero.position, hero.jumps);
}

pub fn main() {
    let mut app = App::new();
    app.bind(Play::Move, Binding::WASD).bind(Play::Move, Stick::Left).bind(Play::Jump, KeyCode::Space);
    app.init_resource::<Hero>().add_systems(FixedUpdate, control);

    // Both keys are held for three ticks, but only the first tick sees them as just pressed.
    app.send_input(InputEvent::KeyPressed(KeyCode::KeyD)).send_input(InputEvent::KeyPressed(KeyCode::Space));
    (0..3).for_each(|_| app.tick());
    app.send_input(InputEvent::KeyReleased(KeyCode::KeyD)).tick();

    let hero = app.world().resource::<Hero>();
    assert_eq!((hero.position, hero.jumps), (Vec2::new(3.0, 0.0), 1));
}
