//! The user's code panics inside a snapshot or a restore.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use stoa::SnapshotError;
use stoa::prelude::*;

use super::{Health, go_back, new_app, rows};

/// Each clone or drop of a [`Fragile`] burns a little of it, and the one that burns the last panics.
/// Its reference count tells whether each value was dropped exactly once.
type Fuse = Arc<AtomicIsize>;

#[derive(Component, Resource, Event, Default)]
struct Fragile(Fuse);

impl Fragile {
    fn burn(&self) {
        assert!(self.0.fetch_sub(1, Relaxed) != 1, "the fuse is out");
    }
}

impl Clone for Fragile {
    fn clone(&self) -> Self {
        self.burn();
        Self(self.0.clone())
    }
}

impl Drop for Fragile {
    fn drop(&mut self) {
        self.burn();
    }
}

/// Has a [`Fragile`] in every place that a snapshot covers, and makes more with each tick.
fn fragile_app(fuse: &Fuse) -> App {
    let (mut app, fuse) = (new_app(), fuse.clone());
    app.insert_resource(Fragile(fuse.clone())).add_systems(
        FixedUpdate,
        move |mut kept: Local<Fragile>, mut events: EventWriter<Fragile>, mut commands: Commands| {
            *kept = Fragile(fuse.clone());
            events.send(Fragile(fuse.clone()));
            commands.spawn(Fragile(fuse.clone()));
            commands.spawn((Fragile(fuse.clone()), Health(1), Name::new("glass")));
        },
    );
    (0..2).for_each(|_| app.tick());
    app
}

/// Lets each clone and drop in `operation` panic in turn. Then `check` is given the app and a snapshot from a tick before.
fn at_every_point(operation: impl Fn(&mut App, &mut Snapshot), check: impl Fn(&mut App, &mut Snapshot)) {
    for length in 1.. {
        let fuse = Fuse::default();
        let mut app = fragile_app(&fuse);
        let mut snapshot = app.snapshot().unwrap();
        app.tick();
        fuse.store(length, Relaxed);
        if catch_unwind(AssertUnwindSafe(|| operation(&mut app, &mut snapshot))).is_ok() {
            assert!(fuse.swap(0, Relaxed) > 0, "a panic was swallowed");
            return assert!(length > 10);
        }
        app.world_mut().check_invariants();
        check(&mut app, &mut snapshot);
        app.tick();
        drop((app, snapshot));
        assert_eq!(Arc::strong_count(&fuse), 1, "at point {length}");
    }
}

#[test]
fn a_panic_in_a_snapshot_spoils_only_that_snapshot() {
    let save = |app: &mut App, snapshot: &mut Snapshot| app.snapshot_into(snapshot).unwrap();
    at_every_point(save, |app, snapshot| {
        assert_eq!(rows(app).len(), 6);
        assert!(matches!(app.restore(snapshot), Err(SnapshotError::Foreign)));
        snapshot.checksum();
        save(app, snapshot);
        app.tick();
        go_back(app, snapshot);
        assert_eq!(rows(app).len(), 6);
    });
}

#[test]
fn a_panic_in_a_restore_leaves_all_of_the_old_rows_or_all_of_the_new() {
    let restore = |app: &mut App, snapshot: &mut Snapshot| app.restore(snapshot).unwrap();
    at_every_point(restore, |app, snapshot| {
        assert!([4, 6].contains(&rows(app).len()));
        go_back(app, snapshot);
        assert_eq!(rows(app).len(), 4);
    });
}
