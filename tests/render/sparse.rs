//! Layers and culling that filter on a sparse component, or bind a field of one.

use std::time::Duration;

use stoa::prelude::*;

use crate::scene::*;

#[derive(Component, Clone, Copy)]
#[component(sparse)]
struct Halo {
    radius: f32,
}

#[test]
fn a_filter_follows_a_sparse_component_as_it_comes_and_goes() {
    let mut app = app_with(balls().fixed_color(RED).filter::<With<Halo>>());
    app.add_layer(balls().fixed_color(BLUE).filter::<Without<Halo>>());
    let [left, right] = [50.0, 150.0].map(|x| app.world_mut().spawn((ball(x, 50.0, 10.0, 0.0), Cosmetic)));
    Picture::of(&mut app).expect(50, 50, BLUE).expect(150, 50, BLUE);

    app.world_mut().insert(left, Halo { radius: 0.0 }).unwrap();
    Picture::of(&mut app).expect(50, 50, RED).expect(150, 50, BLUE);

    app.world_mut().remove::<Halo>(left).unwrap();
    app.world_mut().insert(right, Halo { radius: 0.0 }).unwrap();
    Picture::of(&mut app).expect(50, 50, BLUE).expect(150, 50, RED);
}

#[test]
fn a_layer_that_binds_a_sparse_field_draws_the_entities_that_have_it() {
    let mut app = app_with(balls().fixed_color(RED).radius(field!(Halo, radius)));
    let [_, saint] = [50.0, 150.0].map(|x| app.world_mut().spawn(ball(x, 50.0, 10.0, 0.0)));
    Picture::of(&mut app).expect(50, 50, BLACK).expect(150, 50, BLACK);

    app.world_mut().insert(saint, Halo { radius: 5.0 }).unwrap();
    Picture::of(&mut app).expect(50, 50, BLACK).expect(150, 50, RED).expect(170, 50, BLACK);

    app.world_mut().insert(saint, Halo { radius: 30.0 }).unwrap();
    Picture::of(&mut app).expect(170, 50, RED);

    app.world_mut().get_mut::<Halo>(saint).unwrap().radius = 5.0;
    Picture::of(&mut app).expect(150, 50, RED).expect(170, 50, BLACK);

    app.world_mut().remove::<Halo>(saint).unwrap();
    app.world_mut().shrink_to_fit();
    Picture::of(&mut app).expect(150, 50, BLACK);
}

#[test]
fn culling_leaves_alone_the_rows_that_a_sparse_component_rules_out() {
    let at = || Culling::at_xy(field!(Ball, x), field!(Ball, y));
    for culling in [at().fixed_radius(1e4).filter::<With<Halo>>(), at().radius(field!(Halo, radius)).margin(1e4)] {
        let mut app = App::new();
        app.add_systems(Update, culling.system());
        let [_, saint] = [50.0, 150.0].map(|x| app.world_mut().spawn(ball(x, 50.0, 10.0, 0.0)));
        app.world_mut().insert(saint, Halo { radius: 1.0 }).unwrap();
        app.step(Duration::ZERO);
        assert_eq!(app.world_mut().query_filtered::<Entity, InView>().single(), Ok(saint));
    }
}
