//! Resident columns, on a device that is a few lists. Each test holds a world that uses it against one that does not.

mod device;
mod routes;
mod transfers;

use std::mem::offset_of;
use std::sync::Arc;

use device::MockDevice;

use crate::prelude::*;
use crate::storage::{BLOCK_ROWS, FieldInfo, Plain};

#[derive(Component, crate::Reflect, Clone, Copy, Debug, PartialEq)]
#[component(soa, track)]
struct Body {
    x: u32,
    /// The device reads this and never writes it.
    size: u32,
}

/// It has padding and a `bool`, so it is not copied as it is.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[repr(C)]
struct Health {
    points: u32,
    is_odd: bool,
}

/// Snapshots clone it.
#[derive(Component, Clone, Debug, PartialEq)]
struct Age(u32);

#[derive(Component, Clone, Debug, Default, PartialEq)]
#[component(transient)]
struct Glow(u32);

#[derive(Component, Clone)]
struct Tag;

#[derive(Component, Clone)]
#[component(sparse)]
struct Picked;

const BLOCKS: usize = 5;
const ROWS: usize = (BLOCKS - 1) * BLOCK_ROWS + 100;

type Ball = (Body, Health, Age, Glow);

/// All that an entity has of a ball.
type Row = (Entity, Option<Body>, Option<Health>, Option<Age>, Option<Glow>);

fn ball(number: usize) -> Ball {
    let number = number as u32;
    (
        Body { x: number, size: 7 * number },
        Health { points: number, is_odd: number % 2 == 1 },
        Age(number),
        Glow(number),
    )
}

fn make_resident(world: &mut World, plain: &Plain) {
    let component = world.components().id_of(plain.described_type()).unwrap();
    world.make_resident(component, Some(plain)).unwrap();
}

/// A world of balls, with or without a device.
struct Side {
    app: App,
    device: Option<Arc<MockDevice>>,
    /// In the order of their rows at the start.
    balls: Vec<Entity>,
}

impl Side {
    fn new(rows: usize, has_device: bool) -> Self {
        let mut app = App::new();
        let world = app.world_mut();
        let balls = world.spawn_batch((0..rows).map(ball)).to_vec();
        let device = has_device.then(Arc::<MockDevice>::default);
        if let Some(device) = &device {
            world.attach_device(device.clone());
            let word = |offset| (FieldInfo::new::<u32>(offset), Plain::builtin::<u32>().unwrap());
            let flag = (FieldInfo::new::<bool>(offset_of!(Health, is_odd)), Plain::builtin::<bool>().unwrap());
            // SAFETY: these are fields of those structs.
            let types = unsafe {
                [
                    Plain::record::<Body>([word(offset_of!(Body, x)), word(offset_of!(Body, size))]),
                    Plain::record::<Health>([word(offset_of!(Health, points)), flag]),
                    Plain::record::<Age>([word(0)]),
                    Plain::record::<Glow>([word(0)]),
                ]
            };
            types.iter().for_each(|plain| make_resident(world, plain));
        }
        Self { app, device, balls }
    }

    fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    fn device(&self) -> &MockDevice {
        self.device.as_ref().unwrap()
    }

    /// Changes every component of every ball, on the device if there is one.
    fn step(&mut self) {
        let world = self.app.world_mut();
        let Some(device) = &self.device else {
            world.query::<&mut Body>().for_each(|mut body| body.x = body.x.wrapping_add(body.size | 1));
            world.query::<&mut Health>().for_each(|mut it| (it.points, it.is_odd) = (it.points + 1, !it.is_odd));
            world.query::<&mut Age>().for_each(|mut age| age.0 += 2);
            return world.query::<&mut Glow>().for_each(|mut glow| glow.0 += 3);
        };
        device.run::<Body>(world, |row| row[0] = row[0].wrapping_add(row[1] | 1));
        device.run::<Health>(world, |row| (row[0], row[1]) = (row[0] + 1, row[1] ^ 1));
        device.run::<Age>(world, |row| row[0] += 2);
        device.run::<Glow>(world, |row| row[0] += 3);
    }

    fn rows(&mut self) -> Vec<Row> {
        self.world().check_invariants();
        let query = self.world().query::<(Entity, Option<&Body>, Option<&Health>, Option<&Age>, Option<&Glow>)>();
        let rows = query.into_iter();
        rows.map(|(id, body, health, age, glow)| (id, body.map(|it| *it), health.copied(), age.cloned(), glow.cloned()))
            .collect()
    }
}

/// A side with a device and one without, after one step.
fn sides(rows: usize) -> [Side; 2] {
    [true, false].map(|has_device| {
        let mut side = Side::new(rows, has_device);
        side.step();
        side
    })
}
