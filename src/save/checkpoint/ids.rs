//! Lists of entity ids. Neighbours mostly have near slots and one generation, so each takes about a byte.

use std::num::NonZeroU32;

use super::Result;
use super::stream::{Input, Output};
use crate::storage::Entity;

pub fn write(ids: &[Entity], output: &mut Output) {
    output.count(ids.len());
    let (mut slot, mut generation) = (0, 1);
    for id in ids {
        let step = id.slot().wrapping_sub(slot).cast_signed();
        let zigzag = (step << 1 ^ step >> 31).cast_unsigned();
        output.number(u64::from(zigzag) << 1 | u64::from(id.generation() != generation));
        if id.generation() != generation {
            output.number(id.generation().into());
        }
        (slot, generation) = (id.slot(), id.generation());
    }
}

pub fn read(input: &mut Input<'_, '_>) -> Result<Vec<Entity>> {
    let count = input.count("entities")?;
    let (mut ids, mut slot, mut generation) = (Vec::with_capacity(count), 0_u32, NonZeroU32::MIN);
    for _ in 0..count {
        let number = input.number()?;
        let zigzag = (number >> 1) as u32;
        slot = slot.wrapping_add(zigzag >> 1 ^ (zigzag & 1).wrapping_neg());
        if number & 1 != 0 {
            let new = u32::try_from(input.number()?).ok().and_then(NonZeroU32::new);
            generation = new.ok_or_else(|| String::from("an entity's generation is out of range"))?;
        }
        ids.push(Entity::new(slot, generation));
    }
    Ok(ids)
}
