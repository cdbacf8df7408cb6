use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use stoa::prelude::*;
use stoa::{Field, Hook};

#[derive(Component, Clone)]
pub struct Whole(f32);

#[derive(Component, Clone, Copy)]
#[component(soa)]
pub struct Split(f32);

#[derive(Resource)]
pub struct Score(u32);

#[derive(Event)]
pub struct Ping;

fn add<M>(systems: impl IntoSystems<M>) {
    App::new().add_systems(Update, systems);
}
