use std::f32::consts::TAU;
use std::time::Duration;

use stoa::prelude::*;

use crate::scene::*;

const TICK: Duration = Duration::from_millis(100);

#[derive(Component)]
struct Marked;

/// Each tick moves every ball 20 to the right. The app is half way into its first tick.
fn app_of(layer: impl stoa::IntoLayer) -> App {
    let mut app = app_with(layer);
    app.configure(|settings| settings.tick_rate = 10);
    app.add_systems(FixedUpdate, |mut balls: Query<&mut Ball>| balls.for_each(|mut ball| ball.x += 20.0));
    app.step(TICK / 2);
    app
}

/// Both ways that a layer's instances can be arranged.
fn layers() -> [Circles; 2] {
    [balls().interpolate(30.0), balls().interpolate(30.0).sort_by(field!(Ball, y))]
}

/// The middle of the red in one row of pixels.
fn middle(picture: &Picture, y: u32) -> Option<f32> {
    let lit = Vec::from_iter((0..SIZE[0]).filter(|&x| picture.at(x, y).red > 187));
    Some((lit.first()? + lit.last()? + 1) as f32 / 2.0)
}

#[test]
fn movement_is_even_between_ticks_and_costs_no_upload_there() {
    for layer in layers() {
        let mut app = app_of(layer);
        app.world_mut().spawn(ball(20.0, 50.0, 5.0, 0.0));
        app.step(TICK / 2);
        for frame in 1..12 {
            app.step(TICK / 4);
            assert_eq!(app.world().resource::<Renderer>().stats().upload_bytes > 0, frame % 4 == 0);
            assert_eq!(middle(&Picture::of(&mut app), 50), Some(20.0 + 5.0 * frame as f32));
        }
        app.step(TICK * 2);
        assert_eq!(middle(&Picture::of(&mut app), 50), Some(115.0), "only the last of several ticks is blended");
    }
}

#[test]
fn spawns_removals_row_moves_and_teleports_do_not_streak() {
    for layer in layers() {
        let mut app = app_of(layer);
        let [removed, teleported, moved, _] = [(20.0, 10.0), (22.0, 20.0), (24.0, 30.0), (26.0, 40.0)]
            .map(|(x, y)| app.world_mut().spawn(ball(x, y, 4.0, 0.0)));
        let mut pending = true;
        app.add_systems(FixedUpdate, move |world: &mut World| {
            if std::mem::take(&mut pending) {
                world.despawn(removed).unwrap();
                world.insert(moved, Marked).unwrap();
                world.get_mut::<Ball>(teleported).unwrap().x = 120.0;
                // Near enough to the removed ball, whose slot it may take, to slide from there.
                world.spawn(ball(36.0, 10.0, 4.0, 0.0));
                world.spawn(ball(30.0, 50.0, 4.0, 0.0));
            }
        });
        for expected in [[36.0, 120.0, 34.0, 36.0, 30.0], [46.0, 130.0, 54.0, 56.0, 40.0]] {
            app.step(TICK);
            let picture = Picture::of(&mut app);
            assert_eq!([10, 20, 30, 40, 50].map(|y| middle(&picture, y)), expected.map(Some));
        }
    }
}

#[test]
fn what_has_stopped_comes_to_rest_and_uploads_nothing() {
    #[derive(Component)]
    struct Spot(Vec2);

    let mut app = app_of(Circles::at(field!(Spot, 0)).fixed_radius(5.0).interpolate(f32::INFINITY));
    let spot = app.world_mut().spawn(Spot(Vec2::new(20.0, 50.0)));
    app.step(TICK);
    app.world_mut().get_mut::<Spot>(spot).unwrap().0.x = 120.0;
    assert_eq!(middle(&Picture::of(&mut app), 50), Some(70.0));
    app.step(TICK);
    assert_eq!(middle(&Picture::of(&mut app), 50), Some(120.0));
    app.step(TICK);
    assert_eq!(app.world().resource::<Renderer>().stats().upload_bytes, 0);
}

#[test]
fn what_returns_to_a_layer_does_not_slide_from_where_it_left() {
    let mut app = app_of(balls().interpolate(1000.0).filter::<Without<Marked>>());
    let ball = app.world_mut().spawn(ball(20.0, 50.0, 5.0, 0.0));
    app.step(TICK);
    app.world_mut().insert(ball, Marked).unwrap();
    app.step(TICK * 2);
    app.world_mut().remove::<Marked>(ball).unwrap();
    assert_eq!(middle(&Picture::of(&mut app), 50), Some(80.0));
}

#[test]
fn rotation_goes_the_short_way_and_scale_is_blended() {
    let mut app = app_of(Rectangles::at_transform().fixed_size([40.0, 6.0]).pivot([0.0, 0.5]).interpolate(9.0));
    let before = Transform { rotation: TAU - 0.5, ..Transform::from_xy(100.0, 50.0) };
    let needle = app.world_mut().spawn(GlobalTransform::from(before));
    app.step(TICK);
    *app.world_mut().get_mut(needle).unwrap() =
        GlobalTransform::from(Transform { rotation: 0.5, scale: Vec2::new(2.0, -1.0), ..before });
    Picture::of(&mut app).expect(158, 48, WHITE).expect(161, 50, BLACK).expect(80, 50, BLACK);
}
