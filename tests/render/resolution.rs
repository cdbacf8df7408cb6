//! A virtual resolution, and the view that ignores it.

use stoa::prelude::*;
use stoa::{InputEvent, Joystick, TouchPhase, VirtualResolution};

use crate::cameras::{add_every_kind, expect_copy};
use crate::scene::*;

fn app_at(size: [u32; 2], scale_factor: f32) -> App {
    app_on(RenderPlugin::offscreen(size).map(|plugin| plugin.scale_factor(scale_factor)))
}

fn every_kind(size: [u32; 2], scale_factor: f32) -> App {
    let mut app = app_at(size, scale_factor);
    add_every_kind(&mut app, Vec2::ZERO);
    let place = Rect::from_min_size([70.0, 70.0], [20.0, 20.0]);
    app.insert_resource(Minimap::new(place, Rect::from_min_size([-50.0, -50.0], [200.0, 200.0])).outline(WHITE))
        .add_layer(balls().fixed_radius(3.0).fixed_color(WHITE).views(Views::Screen));
    app
}

#[test]
fn whole_pixels_enlarge_every_kind_of_layer_exactly() {
    let plain = Picture::of(&mut every_kind([100, 100], 1.0));
    let mut app = every_kind([290, 231], 1.5);
    let mut resolution = VirtualResolution::whole_pixels([100, 100]);
    resolution.bars = BLUE;
    camera(app.insert_resource(resolution)).origin = Vec2::new(0.3, -0.4);
    let picture = Picture::of(&mut app);
    expect_copy(&picture, &plain, |x, y| [45 + 2 * x, 15 + 2 * y]);
    expect_copy(&picture, &plain, |x, y| [46 + 2 * x, 16 + 2 * y]);
    picture.expect(44, 100, BLUE).expect(245, 100, BLUE).expect(100, 14, BLUE).expect(100, 215, BLUE);
    assert_eq!(draw(&mut app).upload_bytes, 0);
}

#[test]
fn a_letterbox_draws_every_kind_of_layer_at_the_windows_resolution() {
    let plain = Picture::of(&mut every_kind([150, 150], 1.5));
    let mut app = every_kind([250, 150], 2.0);
    let picture = Picture::of(app.insert_resource(VirtualResolution::letterbox([100, 100])));
    expect_copy(&picture, &plain, |x, y| [50 + x, y]);
    picture.expect(49, 75, BLACK).expect(200, 75, BLACK);
}

#[test]
fn whole_pixels_shrink_to_fit_a_smaller_window() {
    let mut app = app_with(balls());
    app.insert_resource(VirtualResolution::whole_pixels([u32::MAX, 1]));
    draw(&mut app);
    app.insert_resource(VirtualResolution::whole_pixels([400, 400])).world_mut().spawn(ball(400.0, 400.0, 40.0, 0.0));
    Picture::of(&mut app).expect(149, 99, RED).expect(150, 99, BLACK).expect(138, 99, BLACK);
}

#[test]
fn the_pointer_is_over_what_it_seems_to_be_over() {
    let mut app = app_at([290, 231], 2.0);
    app.add_layer(balls()).send_input(InputEvent::MouseMoved(Some(Vec2::new(100.0, 50.0))));
    draw(app.insert_resource(VirtualResolution::whole_pixels([100, 100])));
    let pointer = app.world().resource::<Mouse>().position().unwrap();
    assert_eq!(pointer, Vec2::new(77.5, 42.5));
    assert_eq!(app.world().resource::<Renderer>().screen_to_window(pointer), Vec2::new(100.0, 50.0));

    app.send_input(InputEvent::Touch(1, TouchPhase::Started, Vec2::new(100.0, 50.0)));
    assert_eq!(app.world().resource::<Touches>().get(1).unwrap().position, pointer);

    (camera(&mut app).zoom, camera(&mut app).rotation) = (2.0, 1.0);
    let at = camera(&mut app).screen_to_world(pointer);
    app.world_mut().spawn(ball(at.x, at.y, 1.0, 0.0));
    Picture::of(&mut app).expect(200, 100, RED).expect(208, 100, BLACK);
}

#[test]
fn the_window_view_is_sharp_on_top_and_covers_the_bars() {
    let mut app = app_at(SIZE, 1.0);
    app.add_layer(balls().views(Views::Window))
        .add_layer(balls().fixed_radius(999.0).fixed_color(GREEN).views(Views::Screen))
        .world_mut()
        .spawn(ball(50.0, 50.5, 21.0, 0.0));
    Picture::of(&mut app).expect(70, 50, RED).expect(10, 50, GREEN);
    let picture = Picture::of(app.insert_resource(VirtualResolution::whole_pixels([10, 10])));
    picture.expect(28, 50, BLACK).expect(29, 50, RED).expect(70, 50, RED).expect(71, 50, GREEN);
}

#[test]
fn the_joystick_keeps_its_size_and_its_corner_of_the_window() {
    let [plain, enlarged] = [None, Some(VirtualResolution::whole_pixels([40, 40]))].map(|resolution| {
        let mut app = app_at([400, 240], 1.0);
        resolution.into_iter().for_each(|resolution| _ = app.insert_resource(resolution));
        draw(app.add_plugin(JoystickPlugin::at(Anchor::BOTTOM_LEFT)));
        app.send_input(InputEvent::Touch(0, TouchPhase::Started, Vec2::new(128.0, 144.0)));
        assert!(app.world().resource::<Joystick>().value().abs_diff_eq(Vec2::new(0.5, 0.0), 1e-4));
        Picture::of(&mut app)
    });
    expect_copy(&enlarged, &plain, |x, y| [x, y]);
}
