//! The steps that go through a builder, a bundle's removal or reflection.

use stoa::prelude::*;
use stoa::{ComponentType, EntityBuilder};

use super::Trial;
use super::perform::{Outcome, act};
use super::samples::*;
use super::steps::{Action, Pick};

pub fn act_dynamically(world: &mut World, action: Action, token: &Token) -> Outcome {
    let built = |shape, value| {
        let mut builder = EntityBuilder::new();
        with_shape!(shape, |B| _ = builder.add(B::make(value, token)));
        builder
    };
    match action {
        Action::Spawn(shape, value) => world.spawn_built(&mut built(shape, value)).map(Some),
        Action::Insert(entity, shape, value) => world.insert_built(entity, &mut built(shape, value)).map(|()| None),
        Action::Remove(entity, kind) => {
            world.remove_by_type(entity, with_kind!(kind, |T| ComponentType::of::<T>())).map(|()| None)
        }
        _ => act(world, action, token),
    }
}

impl Trial {
    pub fn remove_bundle(&mut self, pick: Pick, shape: Shape, takes: bool) {
        let entity = self.cast().entity(pick);
        let expected = self.oracle.record(entity).and_then(|record| {
            if let Some(missing) = shape.kinds().iter().find(|&&kind| takes && !record.has(kind)) {
                return Err(EntityError::Missing(entity, missing.name()));
            }
            let changes_realm = shape.kinds().contains(&Kind::Cosmetic) && record.has(Kind::Cosmetic);
            if changes_realm { Err(EntityError::ChangesRealm(entity)) } else { Ok(()) }
        });
        let world = self.world();
        let outcome = with_shape!(shape, |B| if takes {
            world.take::<B>(entity).map(drop)
        } else {
            world.remove_bundle::<B>(entity)
        });
        assert_eq!(outcome, expected);
        shape.kinds().iter().filter(|_| outcome.is_ok()).for_each(|&kind| _ = self.oracle.remove(entity, kind));
    }

    pub fn set_field(&mut self, pick: Pick, low: u8) {
        let entity = self.cast().entity(pick);
        let has = self.oracle.record(entity).is_ok_and(|record| record.has(Kind::WatchedSplit));
        assert_eq!(self.world().set_field(entity, ComponentType::of::<WatchedSplit>(), "low", low).is_ok(), has);
        if has {
            let value = self.oracle.entities[&entity].value(Kind::WatchedSplit).unwrap();
            self.oracle.insert(entity, Shape::One(Kind::WatchedSplit), value & !0xFF | u64::from(low)).unwrap();
        }
    }
}
