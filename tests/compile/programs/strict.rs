//! Every derive, in a crate with strict lints and awkward names, on awkward types.

#![forbid(unsafe_code, missing_docs)]
#![deny(warnings, unused_qualifications, unreachable_pub, trivial_casts)]

use odd::*;
use stoa::{App, Changed, Entity, FixedUpdate, IntoSystems, Name, Query, World};

/// A module with no prelude, in which the usual names mean something else.
#[no_implicit_prelude]
pub mod odd {
    use ::std::marker::PhantomData;
    use ::stoa::{MapEntities, Reflect};
    use ::stoa::{Bundle, Component, Entity, Event, Field, QueryData, Resource, Stage, SystemParam, SystemSet};

    macro_rules! impostors {
        ($($name:ident)*) => {$(
            #[allow(dead_code, non_camel_case_types)]
            struct $name;
        )*};
    }
    impostors!(Option Some None Result Ok Err Default Send Sync Sized Copy Clone Fields usize u32 bool str);

    #[derive(Field, Clone, Copy)]
    enum Hidden {
        Only,
    }

    #[derive(Field, Clone, Copy)]
    #[repr(C, packed)]
    struct Packed<T>(u8, T);

    /// Generic, split, tracked, and with fields of private types.
    #[derive(Component, Clone, Copy)]
    #[component(soa, track)]
    pub struct Samples<T: ::core::marker::Copy = f32, const N: ::core::primitive::usize = 2>
    where
        Self: ::core::marker::Send,
    {
        /// Public.
        pub values: [T; N],
        r#type: Hidden,
        packed: Packed<T>,
        owner: PhantomData<Self>,
    }

    impl Samples {
        /// Both values alike.
        pub fn new(value: f32) -> Self {
            Self { values: [value; 2], r#type: Hidden::Only, packed: Packed(0, value), owner: PhantomData }
        }
    }

    /// A tuple struct that names itself.
    #[derive(Component, Clone, Copy)]
    #[component(soa)]
    pub struct Bytes(pub [u8; Self::LEN], Hidden);

    impl Bytes {
        const LEN: ::core::primitive::usize = 3;
        /// All ones.
        pub const ONES: Self = Self([1; 3], Hidden::Only);
    }

    /// Split, with nothing to split.
    #[derive(Component, Clone, Copy)]
    #[component(soa)]
    #[require(Bytes = Bytes::ONES)]
    pub struct Empty;

    /// A generic key.
    #[derive(Component, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
    #[component(key(ordered), track, clone)]
    pub struct Id<T>(pub T);

    /// Generic, reflected and with entities to map.
    #[derive(Component, Reflect, MapEntities)]
    pub enum Aim<T: Reflect> {
        /// No fields.
        Nowhere,
        /// One of each sort.
        At(#[entities] T, #[reflect(read_only)] u8, PhantomData<Self>),
    }

    /// Reflected, with no values.
    #[derive(Component, Reflect, Clone, Copy)]
    pub enum Never {}

    /// Reflected, and not to be written.
    #[derive(Resource, Reflect, Clone, Copy)]
    #[reflect(read_only)]
    pub struct Sealed(Hidden);

    /// A relation.
    #[derive(Component, Clone, Copy)]
    #[component(relation(cascade))]
    pub struct Owner(pub Entity);

    /// A generic bundle whose fields are not aligned.
    #[derive(Bundle)]
    #[repr(C, packed)]
    pub struct Kit<B>(pub Id<u8>, pub B, pub Empty);

    /// A generic resource.
    #[derive(Resource)]
    pub struct Total<T>(pub T);

    /// A generic event.
    #[derive(Event)]
    pub struct Sent<T>(pub T);

    /// A generic stage.
    #[derive(Stage)]
    pub struct Phase<const N: u8>;

    /// A generic set.
    #[derive(SystemSet)]
    pub struct Group<const N: u8>;

    /// Generic query data, with a field that nothing reads.
    #[derive(QueryData)]
    #[query_data(mutable)]
    pub struct Sampler<T: Component, const N: ::core::primitive::usize = 2>
    where
        T: ::core::clone::Clone,
    {
        /// Public.
        pub samples: &'static mut Samples<f32, N>,
        r#type: Tagged<T>,
    }

    /// Query data that only read.
    #[derive(QueryData)]
    pub struct Tagged<T: Component>(Entity, ::stoa::Has<T>);

    #[derive(SystemParam)]
    struct Inbox<'a, E: Event>(::stoa::EventReader<'a, E>);

    /// A generic parameter with a field of a private type.
    #[derive(SystemParam)]
    pub struct Tally<'a, T>
    where
        Sent<T>: Event,
    {
        inbox: Inbox<'a, Sent<T>>,
        total: ::stoa::ResMut<'a, Total<::core::primitive::usize>>,
    }

    /// Counts events.
    pub fn tally(mut tally: Tally<u8>) {
        tally.total.0 += ::core::iter::Iterator::count(tally.inbox.0.read());
    }
}

fn double(mut samples: Query<&mut Samples, Changed<Samples>>) {
    samples.for_each_lanes(|lanes| lanes.values.as_flattened_mut().iter_mut().for_each(|value| *value *= 2.0));
}

fn negate(mut sampler: SamplerItem<'_, Name>) {
    sampler.samples.values[1] *= -1.0;
}

fn populate(world: &mut World) -> Entity {
    let kit = world.spawn(Kit(Id(7), (Samples::new(1.5), Name::new(String::from("kit"))), Empty));
    world.spawn(Owner(kit));
    world.send_event(Sent(0_u8));
    world.insert_resource(Total(0_usize));
    kit
}

fn main() {
    let mut app = App::new();
    let kit = populate(app.world_mut());
    app.add_fixed_stage(Phase::<0>).add_fixed_stage(Phase::<1>);
    app.configure_sets(FixedUpdate, Group::<0>.after(Group::<1>)).add_systems(FixedUpdate, negate.in_set(Group::<0>));
    app.add_systems(FixedUpdate, double).add_systems(Phase::<1>, tally).tick();

    let world = app.world_mut();
    assert_eq!(world.get::<Samples>(kit).unwrap().values, [3.0, -3.0]);
    assert_eq!(world.get::<Bytes>(kit).unwrap().0, [1; 3]);
    assert_eq!([world.find(&Id(7_u8)), world.find(&Name::new("kit"))], [Some(kit); 2]);
    assert_eq!(world.resource::<Total<usize>>().0, 1);

    let copy = world.clone_entity(kit).unwrap();
    world.despawn(kit).unwrap();
    assert!(world.query::<Entity>().iter().eq([copy]));
}
