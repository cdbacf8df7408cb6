use std::time::Duration;

use stoa::prelude::*;
use stoa::{InputEvent, Profiler, StatsOverlay};

use crate::scene::{BLUE, Picture, app_with, draw};

fn text(app: &App) -> &str {
    app.world().resource::<StatsOverlay>().text()
}

fn press_f3(app: &mut App) {
    app.send_input(InputEvent::KeyPressed(KeyCode::F3));
    app.send_input(InputEvent::KeyReleased(KeyCode::F3));
}

#[test]
fn it_tells_the_frame_rate_the_entities_and_the_systems() {
    fn think() {}

    let mut app = App::new();
    app.add_plugin(StatsOverlayPlugin).add_systems(FixedUpdate, think);
    app.world_mut().spawn_batch([(); 7]);
    app.world_mut().resource_mut::<StatsOverlay>().visible = true;
    (0..30).for_each(|_| app.step(Duration::from_millis(20)));
    assert!(text(&app).starts_with("50 fps, 20.0 ms\n7 entities\n"), "{}", text(&app));
    assert!(text(&app).lines().any(|line| line.ends_with(" ms  think")), "{}", text(&app));
}

#[test]
fn a_key_shows_it_over_every_layer_and_hides_it() {
    let mut app = app_with(Texts::new());
    app.add_plugin(InputPlugin).add_plugin(StatsOverlayPlugin);
    app.insert_resource(TileMap::new([1, 1], 500.0)).add_layer(Tiles::new().background(BLUE));
    let hidden = Picture::of(&mut app);
    hidden.expect(8, 8, BLUE);

    press_f3(&mut app);
    let shown = Picture::of(&mut app);
    assert!(shown.red_area() > 100.0 && shown.at(8, 8).blue < 100);
    assert!(app.world().resource::<Profiler>().is_enabled() && app.world().is_empty());
    assert_eq!(draw(&mut app).upload_bytes, 0);

    press_f3(&mut app);
    assert!(Picture::of(&mut app).0 == hidden.0);
    assert!(!app.world().resource::<Profiler>().is_enabled() && text(&app).is_empty());
}
