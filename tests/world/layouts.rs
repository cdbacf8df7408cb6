//! Components of awkward sizes, alignments and names, on every route that stores or moves one.

use std::fmt::Debug;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use stoa::prelude::*;
use stoa::{BLOCK_ROWS, Field};

use crate::support::{Ledger, Marker, Number, Receipt, run_commands};

/// Puts values of `T` through it all. Each entity's value is `make` of its [`Number`].
fn exercise<T: Component + Clone + PartialEq + Debug>(make: fn(u32) -> T) {
    let row = move |number| (Number(number), make(number));
    let check = |world: &mut World, count: usize| {
        let verify = |number: &Number, value: &T| {
            assert!(std::ptr::from_ref(value).is_aligned());
            assert_eq!(*value, make(number.0));
        };
        let mut query = world.query::<(&Number, &mut T)>();
        query.iter().for_each(|(number, value)| verify(number, &value));
        query.iter_mut().for_each(|(number, value)| verify(number, &value));
        query.for_each(|(number, value)| verify(number, &value));
        let mut in_lanes = 0;
        query.for_each_lanes(|(numbers, _)| in_lanes += numbers.len());
        assert_eq!((query.count(), in_lanes), (count, count));
        world.check_invariants();
    };

    let world = &mut World::new();
    world.reserve::<(Number, T)>(0);
    check(world, 0);

    let first = world.spawn(row(0));
    let batch = world.spawn_batch((1..=BLOCK_ROWS as u32).map(row)).to_vec();
    world.insert(batch[0], Marker).unwrap();
    world.insert(batch[1], row(5000)).unwrap();
    assert_eq!(world.remove::<T>(batch[2]), Ok(make(3)));
    world.despawn(batch[3]).unwrap();
    world.clone_entity(first).unwrap();
    check(world, BLOCK_ROWS);

    run_commands(world, move |commands| {
        // A byte in front leaves the payloads that follow unaligned.
        let byte = 1_u8;
        commands.queue(move |_| assert_eq!(byte, 1));
        commands.spawn(row(6000));
        commands.insert(batch[2], make(3));
        commands.insert(batch[3], make(4));
        commands.insert(first, row(7000));
        commands.insert(first, (Marker, row(8000)));
    });
    check(world, BLOCK_ROWS + 2);

    world.insert_all::<()>(Marker).unwrap();
    world.sort_by_key::<&Number, _>(|number| !number.0);
    world.despawn_where::<&Number, ()>(|number| number.0 < 5000);
    world.shrink_to_fit();
    check(world, 3);

    world.remove_all::<T, ()>();
    world.shrink_to_fit();
    check(world, 0);
    world.insert_all::<()>(row(9000)).unwrap();
    check(world, 3);
}

/// Declares a component, and a test that exercises it.
macro_rules! cases {
    ($($test:ident: $(#[$attribute:meta])* struct $name:ident $body:tt = $make:expr;)*) => {$(
        #[test]
        fn $test() {
            cases!(@declare $(#[$attribute])* $name $body);
            exercise::<$name>($make);
        }
    )*};
    (@declare $(#[$attribute:meta])* $name:ident ($($body:tt)*)) => {
        #[derive(Component, Clone, Copy, Debug, PartialEq)]
        $(#[$attribute])*
        struct $name($($body)*);
    };
    (@declare $(#[$attribute:meta])* $name:ident {$($body:tt)*}) => {
        #[derive(Component, Clone, Copy, Debug, PartialEq)]
        $(#[$attribute])*
        struct $name { $($body)* }
    };
}

cases! {
    tag: struct Tag() = |_| Tag();
    tracked_tag: #[component(track)] struct Tag() = |_| Tag();
    split_tag: #[component(soa)] struct Tag {} = |_| Tag {};
    aligned_tag: #[repr(align(4096))] struct Tag() = |_| Tag();
    three_bytes: struct Odd([u8; 3]) = |n| Odd([n as u8, (n >> 8) as u8, 7]);
    aligned_to_a_line: #[repr(align(64))] struct Line(u32) = Line;
    aligned_to_a_page: #[repr(align(4096))] struct Page(u32) = Page;
    aligned_split: #[component(soa)] #[repr(align(128))] struct Wide(u8, u32) = |n| Wide(n as u8, n);
    packed: #[repr(C, packed)] struct Tight(u8, u64) = |n| Tight(n as u8, n.into());
    packed_split: #[component(soa, track)] #[repr(C, packed)] struct Tight(u8, u64) = |n| Tight(n as u8, n.into());
    padded_split: #[component(soa)] #[repr(C)] struct Gaps(u8, u64, u16) = |n| Gaps(n as u8, n.into(), !n as u16);
    empty_fields: #[component(soa)] struct Hollow([u64; 0], u32, PhantomData<str>) = |n| Hollow([], n, PhantomData);
    raw_name: #[expect(non_camel_case_types, reason = "a keyword")] struct r#match(u32) = r#match;
    raw_fields: #[component(soa)] struct r#Move { r#type: u32, r#fn: bool } = |n| r#Move { r#type: n, r#fn: n > 9 };
    names_that_the_library_uses:
        #[component(soa)] struct Lanes { len: u32, value: u32, cut: u32, marker: u32, größe: u32 }
        = |n| Lanes { len: n, value: n + 1, cut: n + 2, marker: n + 3, größe: n + 4 };
}

#[test]
fn generic() {
    #[derive(Component, Clone, Copy, Debug, PartialEq)]
    #[component(soa, clone)]
    struct Pair<A, const N: usize>(A, [A; N]);

    #[derive(Component, Clone, Debug, PartialEq)]
    #[component(clone)]
    struct Boxed<T>(Box<T>);

    exercise(|n| Pair(n as f32, [1.0, -(n as f32)]));
    exercise(|n| Pair(n as u16, [n as u16; 5]));
    exercise(|n| Boxed(Box::new(n.to_string())));
}

#[test]
fn private_fields() {
    mod secret {
        #[derive(stoa::Component, Clone, Copy, Debug, PartialEq)]
        #[component(soa)]
        pub struct Sealed(u32, pub u32);

        pub fn seal(number: u32) -> Sealed {
            Sealed(number, !number)
        }
    }
    exercise(secret::seal);
}

#[test]
fn an_aligned_field_of_a_split_component() {
    #[derive(Field, Clone, Copy, Debug, PartialEq)]
    #[repr(align(256))]
    struct Wide(u32);

    #[derive(Component, Clone, Copy, Debug, PartialEq)]
    #[component(soa)]
    struct Holder(u8, Wide);

    exercise(|n| Holder(n as u8, Wide(n)));
}

#[test]
fn an_aligned_tag_with_a_destructor() {
    static ALIVE: AtomicUsize = AtomicUsize::new(0);

    #[derive(Component, Debug, PartialEq)]
    #[repr(align(256))]
    struct Guard;

    fn guard(_: u32) -> Guard {
        ALIVE.fetch_add(1, Relaxed);
        Guard
    }

    impl Clone for Guard {
        fn clone(&self) -> Self {
            guard(0)
        }
    }

    impl Drop for Guard {
        fn drop(&mut self) {
            assert!(std::ptr::from_mut(self).is_aligned());
            ALIVE.fetch_sub(1, Relaxed);
        }
    }

    exercise(guard);
    assert_eq!(ALIVE.load(Relaxed), 0);
}

#[test]
fn a_packed_bundle() {
    #[derive(Component, Debug, PartialEq)]
    struct Byte(u8);

    #[derive(Component, Debug, PartialEq)]
    struct Text(String);

    #[derive(Bundle)]
    #[repr(C, packed)]
    struct Tight(Byte, Text);

    let tight = || Tight(Byte(1), Text("text".into()));
    let mut world = World::new();
    let direct = world.spawn(tight());
    world.insert(direct, tight()).unwrap();
    let deferred = run_commands(&mut world, move |commands| commands.spawn(tight()));
    for entity in [direct, deferred] {
        assert_eq!(world.query::<(&Byte, &Text)>().get(entity), Ok((&Byte(1), &Text("text".into()))));
    }
}

#[test]
fn a_checksum_does_not_duplicate_what_a_packed_struct_owns() {
    /// Fed through a copy, it would drop what the original still holds.
    struct Outbox(std::sync::Mutex<Option<Receipt>>);

    impl Checksum for Outbox {
        fn feed(&self, _: &mut stoa::Digest) {
            self.0.lock().unwrap().take();
        }
    }

    #[derive(Component)]
    #[repr(C, packed)]
    struct Tight(u8, u64, Outbox);

    let ledger = Ledger::default();
    let [one, two] = [1, 2].map(|number| {
        let mut world = World::new();
        world.spawn(Tight(0, number, Outbox(Some(ledger.issue()).into())));
        assert!(matches!(&world.uncovered_by_checksum()[..], [field] if field.ends_with("Tight.2")));
        world.checksum()
    });
    assert_ne!(one, two);
    assert_eq!(ledger.alive(), 0);
}
