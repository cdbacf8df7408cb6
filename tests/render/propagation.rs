//! The warning for a game that lacks `propagate_transforms`.

use std::time::Duration;

use stoa::prelude::*;

use crate::scene::{app_with, draw};
use crate::stderr::stderr_of;

fn play(app: &mut App) {
    draw(app);
    (0..3).for_each(|_| app.step(Duration::from_millis(17)));
}

fn warnings_of(program: impl FnOnce()) -> usize {
    stderr_of(program).matches("add the system `propagate_transforms`").count()
}

#[test]
fn shapes_at_transforms_that_nothing_propagates_get_one_warning() {
    let warnings = warnings_of(|| {
        let mut app = app_with(Rectangles::at_transform());
        play(&mut app);
        app.add_layer(Circles::at_transform()).world_mut().spawn(Transform::from_xy(50.0, 50.0));
        play(&mut app);
    });
    assert_eq!(warnings, 1);
}

#[test]
fn so_does_a_text_that_has_a_parent() {
    let warnings = warnings_of(|| {
        let mut app = app_with(Texts::new());
        let parent = app.world_mut().spawn(Transform::from_xy(50.0, 50.0));
        app.world_mut().spawn((Text::new("name"), ChildOf(parent)));
        play(&mut app);
    });
    assert_eq!(warnings, 1);
}

#[test]
fn a_game_that_propagates_at_either_pace_or_has_no_need_to_gets_none() {
    let warnings = warnings_of(|| {
        let mut apps = [app_with(Circles::at_transform()), app_with(Circles::at_transform()), app_with(Texts::new())];
        apps[0].add_systems(FixedUpdate, propagate_transforms);
        apps[1].add_systems(Update, propagate_transforms);
        for app in &mut apps {
            app.world_mut().spawn((Text::new("title"), Transform::from_xy(50.0, 50.0)));
            play(app);
        }
    });
    assert_eq!(warnings, 0);
}
