//! The hurricanes as they are drawn. The spin is the shader's, so a look changes only with the radius.

use stoa::CameIntoView;
use stoa::prelude::*;

use crate::rules::hurricanes::{self, Hurricane};

/// A radius that differs by no more than this from the one that is shown is not worth a new look.
const UNNOTICED: f32 = 0.0001;

#[derive(Component, Clone, Copy)]
#[component(soa)]
pub struct Storm {
    pub hurricane: Entity,
    pub at: Vec2,
    pub radius: f32,
}

#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(soa)]
pub struct Look {
    pub radius: f32,
    pub tint: Color,
}

impl Look {
    /// The larger, the denser.
    pub fn of(radius: f32) -> Self {
        let density = 190.0 + 65.0 * radius / hurricanes::RADIUS.end;
        Self { radius, tint: Color { alpha: density as u8, ..Color::WHITE } }
    }
}

pub fn cast(hurricanes: Query<(Entity, &Hurricane)>, mut commands: Commands) {
    for (hurricane, &Hurricane { at, radius, .. }) in &hurricanes {
        commands.spawn((Cosmetic, Storm { hurricane, at, radius }, Look::of(radius)));
    }
}

pub fn receive(mut storms: Query<&mut Storm>, hurricanes: Query<&Hurricane>) {
    storms.for_each(|mut storm| {
        if let Ok(hurricane) = hurricanes.get(storm.hurricane) {
            (storm.at, storm.radius) = (hurricane.at, hurricane.radius);
        }
    });
}

pub fn refresh(mut storms: Query<(&Storm, &mut Look), InView>, mut arrivals: EventReader<CameIntoView>) {
    for &CameIntoView { entity: arrival, .. } in arrivals.read() {
        if let Ok((storm, mut look)) = storms.get_mut(arrival) {
            *look = Look::of(storm.radius);
        }
    }
    storms.for_each(|(storm, mut look)| {
        if (storm.radius - look.radius).abs() > UNNOTICED {
            *look = Look::of(storm.radius);
        }
    });
}
