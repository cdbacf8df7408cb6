//! Seeded random changes by reflection, to a world and to a map that stands for it, which must agree after each.
//!
//! Each type has one number, in a field `n`. The steps include restores, loads and resumes.

use std::collections::BTreeMap;

use stoa::prelude::*;
use stoa::{ComponentDescriptor, ComponentType, DynamicQuery, EntityBuilder, Reflect, Rng, Value};

use crate::{read, ty};

macro_rules! rust_types {
    ($($name:ident $options:tt),*) => {
        $(
            #[derive(Component, Reflect, Clone, Copy, PartialEq, Eq, Hash)]
            #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
            #[component $options]
            struct $name {
                n: u32,
            }
        )*

        fn rust_types(_app: &mut App) -> Vec<ComponentType> {
            $(#[cfg(feature = "serde")] _app.saved_types().component::<$name>(stringify!($name));)*
            vec![$(ty::<$name>()),*]
        }
    };
}
rust_types!(Split(soa, track), Sparse(sparse, track), Keyed(key, track));

/// Tells an entity from the others after a load.
#[derive(Component, Clone, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(key)]
struct Serial(u32);

#[derive(Clone, Copy)]
struct Cell {
    n: u32,
    is_added: bool,
    is_changed: bool,
}

/// By serial number, and then by position among the types.
type Model = BTreeMap<u32, BTreeMap<usize, Cell>>;

struct Trial {
    app: App,
    types: Vec<ComponentType>,
    model: Model,
    rng: Rng,
    serials: u32,
    /// Those for `Added` and `Changed` of each type.
    watchers: Vec<[DynamicQuery; 2]>,
    saved: Option<(Snapshot, Model, Vec<[DynamicQuery; 2]>)>,
}

fn new_app() -> (App, Vec<ComponentType>) {
    let mut app = App::new();
    let mut types = rust_types(&mut app);
    #[cfg(feature = "serde")]
    app.saved_types().component::<Serial>("Serial");
    let plain = |name| ComponentDescriptor::new(name).field("pad", 7_u8).field("n", 0_u32).track();
    let owning = |name| plain(name).field("text", String::from("on the heap"));
    let all = [plain("Plain"), owning("Owning"), plain("SparsePlain").sparse(), owning("SparseOwning").sparse()];
    types.extend(all.map(|descriptor| app.world_mut().define_component(descriptor).unwrap()));
    (app, types)
}

impl Trial {
    fn new(seed: u64) -> Self {
        let (app, types) = new_app();
        let watch = |&ty: &_| [DynamicQuery::new().added(ty).unwrap(), DynamicQuery::new().changed(ty).unwrap()];
        let watchers = types.iter().map(watch).collect();
        Self { app, types, model: Model::new(), rng: Random::new(seed).rng(), serials: 0, watchers, saved: None }
    }

    fn below(&mut self, count: usize) -> usize {
        (self.rng.bits() % count as u64) as usize
    }

    fn entity(&self, serial: u32) -> Entity {
        self.app.world().find(&Serial(serial)).unwrap()
    }

    fn put(&mut self, serial: u32, kind: usize, n: u32) {
        let cells = self.model.entry(serial).or_default();
        cells.insert(kind, Cell { n, is_added: cells.get(&kind).is_none_or(|old| old.is_added), is_changed: true });
    }

    /// A builder with some components, which the model is told that the entity gets.
    fn builder_for(&mut self, serial: u32) -> EntityBuilder {
        let mut builder = EntityBuilder::new();
        self.model.entry(serial).or_default();
        for _ in 0..self.below(5) {
            let (kind, n) = (self.below(self.types.len()), self.below(9) as u32);
            builder.add_value(self.types[kind], Value::from_fields([("n", n.into())])).unwrap();
            self.put(serial, kind, n);
        }
        builder
    }

    fn spawn(&mut self) {
        self.serials += 1;
        let mut builder = self.builder_for(self.serials);
        self.app.world_mut().spawn_built(builder.add(Serial(self.serials))).unwrap();
    }

    fn step(&mut self) {
        let pick = self.below(self.model.len().max(1));
        let Some(&serial) = self.model.keys().nth(pick) else { return self.spawn() };
        let (entity, kind, n) = (self.entity(serial), self.below(self.types.len()), self.below(9) as u32);
        let (ty, has) = (self.types[kind], self.model[&serial].contains_key(&kind));
        match self.below(24) {
            0..3 => self.spawn(),
            3..5 => {
                let mut builder = self.builder_for(serial);
                self.app.world_mut().insert_built(entity, &mut builder).unwrap();
            }
            5..8 => {
                self.app.world_mut().insert_value(entity, ty, &Value::from_fields([("n", n.into())])).unwrap();
                self.put(serial, kind, n);
            }
            8..13 => {
                assert_eq!(self.app.world_mut().set_field(entity, ty, "n", n).is_ok(), has);
                has.then(|| self.put(serial, kind, n));
            }
            13..15 => {
                assert_eq!(self.app.world_mut().remove_by_type(entity, ty).is_ok(), has);
                self.model.get_mut(&serial).unwrap().remove(&kind);
            }
            15..17 => {
                self.app.world_mut().despawn(entity).unwrap();
                self.model.remove(&serial);
            }
            17 => {
                self.serials += 1;
                let copy = self.app.world_mut().clone_entity(entity).unwrap();
                self.app.world_mut().insert(copy, Serial(self.serials)).unwrap();
                let cells = self.model[&serial]
                    .iter()
                    .map(|(&kind, &cell)| (kind, Cell { is_added: true, is_changed: true, ..cell }));
                self.model.insert(self.serials, cells.collect());
            }
            18 => {
                self.watchers.iter_mut().flatten().for_each(|query| query.for_each(self.app.world_mut(), |_, _| {}));
                self.mark_all(false);
            }
            19 => {
                // Into the old one, which copies only what has been stamped since.
                let snapshot = match self.saved.take() {
                    Some((mut old, ..)) => self.app.snapshot_into(&mut old).map(|()| old),
                    None => self.app.snapshot(),
                };
                self.saved = Some((snapshot.unwrap(), self.model.clone(), self.watchers.clone()));
            }
            20..22 => {
                let Some((snapshot, model, watchers)) = &self.saved else { return };
                self.app.restore(snapshot).unwrap();
                assert_eq!(self.app.world().checksum(), snapshot.checksum());
                (self.model, self.watchers) = (model.clone(), watchers.clone());
            }
            #[cfg(feature = "serde")]
            22 => self.go_through_a_file(),
            _ => self.app.world_mut().shrink_to_fit(),
        }
    }

    #[cfg(feature = "serde")]
    fn go_through_a_file(&mut self) {
        let checksum = self.app.world().checksum();
        let game = match self.below(3) {
            0 => SavedGame::binary(self.app.world()),
            1 => SavedGame::text(self.app.world()),
            _ => {
                let checkpoint = self.app.checkpoint().unwrap();
                (self.app, self.saved) = (new_app().0, None);
                self.app.resume(&checkpoint).unwrap();
                return assert_eq!(self.app.world().checksum(), checksum);
            }
        };
        self.app.load(&game.unwrap()).unwrap();
        self.mark_all(true);
    }

    fn mark_all(&mut self, is_new: bool) {
        let cells = self.model.values_mut().flat_map(BTreeMap::values_mut);
        cells.for_each(|cell| (cell.is_added, cell.is_changed) = (is_new, is_new));
    }

    fn compare(&mut self) {
        self.app.world_mut().check_invariants();
        let [a, b, c, d] = [(); 4].map(|()| self.below(self.types.len()));
        let (world, types) = (self.app.world(), &self.types);
        assert_eq!(world.len(), self.model.len());
        for (&serial, cells) in &self.model {
            assert_eq!(world.inspect_entity(self.entity(serial)).unwrap().count(), cells.len() + 1);
            for (&kind, cell) in cells {
                assert_eq!(read(world, self.entity(serial), types[kind], "n"), cell.n.into());
                let view = world.reflect(self.entity(serial), types[kind]).unwrap();
                assert!(view.get("pad").ok().is_none_or(|pad| pad.to_value() == 7.into()));
                assert!(view.get("text").ok().is_none_or(|text| text.to_value() == "on the heap".into()));
            }
        }

        let check = |query: &DynamicQuery, passes: &dyn Fn(&BTreeMap<usize, Cell>) -> bool| {
            let mut found = Vec::from_iter(query.iter(world).map(|entity| world.get::<Serial>(entity).unwrap().0));
            found.sort_unstable();
            let expected = self.model.iter().filter(|(_, cells)| passes(cells)).map(|(&serial, _)| serial);
            assert_eq!(found, Vec::from_iter(expected), "{query:?}");
        };
        check(&DynamicQuery::new().with(types[a]).without(types[b]), &|cells| {
            cells.contains_key(&a) && !cells.contains_key(&b)
        });
        check(&DynamicQuery::new().any_of([types[c], types[d]]), &|cells| {
            cells.contains_key(&c) || cells.contains_key(&d)
        });
        for (kind, [added, changed]) in self.watchers.iter().enumerate() {
            check(added, &|cells| cells.get(&kind).is_some_and(|cell| cell.is_added));
            check(changed, &|cells| cells.get(&kind).is_some_and(|cell| cell.is_changed));
        }
    }
}

#[test]
fn a_world_agrees_with_the_model() {
    for seed in 0..20 {
        let mut trial = Trial::new(seed);
        for _ in 0..200 {
            trial.step();
            trial.compare();
        }
    }
}
