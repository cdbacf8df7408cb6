//! Where a click was, and how the wheel's steps add up.

use stoa::{Control, Devices, Direction};

use crate::*;

fn move_to(app: &mut App, place: f32) -> &mut App {
    app.send(InputEvent::MouseMoved(Some(Vec2::splat(place))))
}

fn position(app: &App) -> f32 {
    app.world().resource::<Mouse>().position().unwrap().x
}

#[test]
fn the_tick_and_the_frame_that_see_a_click_see_where_it_was() {
    #[derive(Resource, Default)]
    struct Places(Vec<(f32, bool)>);

    fn note(mouse: Res<Mouse>, mut places: ResMut<Places>) {
        places.0.push((mouse.position().unwrap().x, mouse.just_pressed(MouseButton::Left)));
    }
    let mut app = watched();
    app.insert_resource(Places::default()).add_systems(FixedUpdate, note).add_systems(Update, note);
    move_to(&mut app, 10.0).send(InputEvent::MousePressed(MouseButton::Left));
    move_to(&mut app, 20.0).send(InputEvent::MouseReleased(MouseButton::Left));
    move_to(&mut app, 300.0).step(Duration::ZERO);
    move_to(&mut app, 400.0).step(FRAME * 2);
    assert_eq!(app.world().resource::<Places>().0, [(10.0, true), (10.0, true), (400.0, false), (400.0, false)]);
}

#[test]
fn a_drag_ends_where_the_button_came_up() {
    let mut app = watched();
    move_to(&mut app, 10.0).send(InputEvent::MousePressed(MouseButton::Left)).play();
    assert_eq!(position(move_to(&mut app, 20.0)), 20.0, "between frames it is the pointer's");
    app.send(InputEvent::MouseReleased(MouseButton::Left));
    move_to(&mut app, 300.0).play();
    assert_eq!(position(&app), 20.0);
    app.play();
    assert_eq!(position(&app), 300.0);
}

/// What each tick reads, with one step of the wheel before it.
fn scroll(steps: impl IntoIterator<Item = f32>, binding: impl Into<Binding>) -> Vec<(Actions<Play>, Option<Control>)> {
    let mut app = watched();
    app.bind(Play::Steer, binding.into());
    let turn =
        |step| (app.send(InputEvent::Wheel(Vec2::Y * step)).play(), app.world().resource::<Devices>().just_pressed());
    steps.into_iter().map(turn).collect()
}

#[test]
fn each_whole_notch_is_one_press_whatever_the_size_of_the_steps() {
    let up = Control::Wheel(Direction::Up);
    for steps_to_a_notch in [1_u8, 3, 40, 120] {
        let steps = usize::from(steps_to_a_notch);
        let seen = scroll(vec![1.0 / f32::from(steps_to_a_notch); 3 * steps], up);
        for (tick, (actions, control)) in seen.into_iter().enumerate() {
            let is_notch = (tick + 1) % steps == 0;
            let expected = if is_notch { ([true; 3], Some(up)) } else { (IDLE, None) };
            assert_eq!((button(actions, Play::Steer), control), expected, "in tick {tick}, with {steps} steps");
        }
    }
}

#[test]
fn turning_back_starts_a_new_notch() {
    let seen = scroll([0.75, -0.5, -0.5], Control::Wheel(Direction::Down));
    assert!(seen.iter().map(|(actions, _)| actions.just_pressed(Play::Steer)).eq([false, false, true]));
}

#[test]
fn an_axis_follows_steps_of_any_size() {
    let steps = [0.025, 0.5, -0.05];
    let seen = scroll(steps, Binding::axis(Control::Wheel(Direction::Down), Control::Wheel(Direction::Up)));
    assert!(seen.iter().map(|(actions, _)| actions.axis(Play::Steer)).eq(steps));
    assert!(seen.iter().all(|(actions, _)| !actions.just_pressed(Play::Steer)));
}
