//! Without `Cells`: each agent's cell is a key, and one that moves tries cells until it finds an empty one.
//! They take turns in a random order. By hand, the same algorithm has an array of agents by cell.

use stoa::Rng;
use stoa::prelude::*;

use super::model::Unhappy;
use super::{Outcome, Schelling, play, play_app};

#[derive(Component, Clone, Copy)]
struct Agent {
    group: bool,
    happy: bool,
}

#[derive(Component, Clone, Copy, PartialEq, Eq, Hash)]
#[component(key)]
struct Cell(i32, i32);

impl Cell {
    #[inline]
    fn count_around(self, model: Schelling, mut is_alike: impl FnMut(Self) -> bool) -> usize {
        let (radius, last, mut count) = (model.radius as i32, model.side as i32 - 1, 0);
        for y in (self.1 - radius).max(0)..(self.1 + radius).min(last) + 1 {
            for x in (self.0 - radius).max(0)..(self.0 + radius).min(last) + 1 {
                count += usize::from(Self(x, y) != self && is_alike(Self(x, y)));
            }
        }
        count
    }

    #[inline]
    fn random(model: Schelling, rng: &mut Rng, is_empty: impl Fn(Self) -> bool) -> Self {
        loop {
            let cell = Self(rng.range(0..model.side as i32), rng.range(0..model.side as i32));
            if is_empty(cell) {
                return cell;
            }
        }
    }
}

fn agents(model: Schelling) -> impl Iterator<Item = Agent> {
    [true, false].into_iter().cycle().take(model.agents).map(|group| Agent { group, happy: false })
}

pub fn ours(model: Schelling, seed: u64) -> Outcome {
    let (mut app, mut rng) = (crate::one_thread(), Random::new(seed).rng());
    let world = app.world_mut();
    let everyone = Vec::from_iter(agents(model).map(|agent| {
        let home = Cell::random(model, &mut rng, |cell| world.find(&cell).is_none());
        world.spawn((agent, home))
    }));
    let step = move |world: &mut World| {
        world.resource_scope(|world, Unhappy(unhappy)| {
            rng.shuffle(unhappy);
            unhappy.retain(|&entity| {
                let (home, group) = (*world.get::<Cell>(entity).unwrap(), world.get::<Agent>(entity).unwrap().group);
                let is_alike =
                    |cell| world.find(&cell).is_some_and(|other| world.get::<Agent>(other).unwrap().group == group);
                let happy = home.count_around(model, is_alike) >= model.minimum_to_be_happy;
                world.get_mut::<Agent>(entity).unwrap().happy = happy;
                if !happy {
                    let new_home = Cell::random(model, &mut rng, |cell| world.find(&cell).is_none());
                    world.insert(entity, new_home).unwrap();
                }
                !happy
            });
        });
    };
    play_app(app.insert_resource(Unhappy(everyone)).add_systems(FixedUpdate, step))
}

pub fn by_hand(model: Schelling, seed: u64) -> Outcome {
    let index = |Cell(x, y)| (y * model.side as i32 + x) as usize;
    let (mut rng, mut town) = (Random::new(seed).rng(), vec![None::<u32>; model.side.pow(2) as usize]);
    let mut agents = Vec::from_iter(agents(model).zip(0..).map(|(agent, id)| {
        let home = Cell::random(model, &mut rng, |cell| town[index(cell)].is_none());
        town[index(home)] = Some(id);
        (agent, home)
    }));
    let mut unhappy = Vec::from_iter(0..agents.len());
    play(|| {
        rng.shuffle(&mut unhappy);
        unhappy.retain(|&id| {
            let (Agent { group, .. }, home) = agents[id];
            let is_alike = |cell| town[index(cell)].is_some_and(|other| agents[other as usize].0.group == group);
            let happy = home.count_around(model, is_alike) >= model.minimum_to_be_happy;
            agents[id].0.happy = happy;
            if !happy {
                let new_home = Cell::random(model, &mut rng, |cell| town[index(cell)].is_none());
                town.swap(index(home), index(new_home));
                agents[id].1 = new_home;
            }
            !happy
        });
        unhappy.len()
    })
}
