use stoa::prelude::*;
use stoa::{InputEvent, Joystick, TouchPhase};

use crate::scene::{BLUE, Picture, app_on, camera, draw};

#[test]
fn it_sits_in_its_corner_over_every_layer_and_its_knob_follows_the_finger() {
    let mut app = app_on(RenderPlugin::offscreen([400, 300]));
    app.add_plugin(JoystickPlugin::at(Anchor::BOTTOM_RIGHT));
    app.insert_resource(TileMap::new([1, 1], 900.0)).add_layer(Tiles::new().background(BLUE));
    camera(&mut app).origin = Vec2::splat(50.0);

    let at_rest = Picture::of(&mut app);
    assert_eq!(app.world().resource::<Joystick>().center, Vec2::new(304.0, 204.0));
    let (knob, disc, rim) = (at_rest.at(304, 204), at_rest.at(254, 204), at_rest.at(241, 204));
    assert!(knob.red > 100 && rim.red > 100 && disc.red == 0 && disc.blue < 230, "{knob:?}, {disc:?}, {rim:?}");
    at_rest.expect(236, 204, BLUE);
    assert_eq!(draw(&mut app).upload_bytes, 0);

    app.send_input(InputEvent::Touch(0, TouchPhase::Started, Vec2::new(220.0, 204.0)));
    let pushed = Picture::of(&mut app);
    assert!(pushed.expect(304, 204, disc).at(220, 204).red > knob.red);
}

#[test]
fn it_goes_with_its_resource() {
    let mut app = app_on(RenderPlugin::offscreen([200, 200]));
    assert!(Picture::of(app.add_plugin(JoystickPlugin::at(Anchor::CENTER))).red_area() > 0.0);
    app.world_mut().remove_resource::<Joystick>();
    assert_eq!(Picture::of(&mut app).red_area(), 0.0);
    assert!(app.world().is_empty());
}

#[test]
fn it_can_stay_hidden_until_the_screen_is_touched() {
    let mut app = app_on(RenderPlugin::offscreen([200, 200]));
    app.add_plugin(JoystickPlugin::at(Anchor::CENTER).only_for_touch());
    assert_eq!(Picture::of(&mut app).red_area(), 0.0);
    app.send_input(InputEvent::Touch(0, TouchPhase::Started, Vec2::ZERO));
    assert!(Picture::of(&mut app).red_area() > 0.0);
    app.send_input(InputEvent::KeyPressed(KeyCode::Space));
    assert_eq!(Picture::of(&mut app).red_area(), 0.0);
}
