//! What the tests of several topics need.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use stoa::prelude::*;

#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Number(pub u32);

#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Marker;

/// The message that `action` panics with, if it does.
pub fn panic_of<R>(action: impl FnOnce() -> R) -> Option<String> {
    let payload = catch_unwind(AssertUnwindSafe(action)).err()?;
    let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    Some(text.expect("the panic has a message").to_owned())
}

#[track_caller]
pub fn assert_panics<R>(expected: &str, action: impl FnOnce() -> R) {
    let message = panic_of(action).expect("it should have panicked");
    assert!(message.contains(expected), "`{message}` should contain `{expected}`");
}

pub fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    items
}

/// Every entity, disabled ones too, by table and then by row.
pub fn rows(world: &mut World) -> Vec<Entity> {
    world.query::<(Entity, Has<Disabled>)>().iter().map(|(entity, _)| entity).collect()
}

/// Every [`Number`], by table and then by row.
pub fn numbers(world: &mut World) -> Vec<u32> {
    world.query::<&Number>().iter().map(|number| number.0).collect()
}

/// Queues commands from a system, and flushes them.
pub fn run_commands<R: Send + 'static>(
    world: &mut World,
    queue: impl FnOnce(&mut Commands) -> R + Send + Sync + 'static,
) -> R {
    let (sender, receiver) = std::sync::mpsc::channel();
    let mut queue = Some(queue);
    let mut app = App::from(std::mem::take(world));
    app.threads(1).add_systems(FixedUpdate, move |mut commands: Commands| {
        sender.send(queue.take().expect("there is one tick")(&mut commands)).unwrap();
    });
    let outcome = catch_unwind(AssertUnwindSafe(|| app.tick()));
    std::mem::swap(app.world_mut(), world);
    outcome.unwrap_or_else(|payload| std::panic::resume_unwind(payload));
    receiver.recv().unwrap()
}

/// Recursion of a few thousand levels would overflow this stack.
pub fn on_a_small_stack(test: fn()) {
    std::thread::Builder::new().stack_size(128 << 10).spawn(test).unwrap().join().unwrap();
}

/// Counts how often each value that it issued has been dropped.
#[derive(Clone, Default)]
pub struct Ledger(Arc<Mutex<Vec<u32>>>);

impl Ledger {
    pub fn issue(&self) -> Receipt {
        let mut drops = self.0.lock().unwrap();
        drops.push(0);
        Receipt { ledger: self.clone(), number: drops.len() - 1 }
    }

    /// How many values have not been dropped.
    ///
    /// # Panics
    /// If one has been dropped twice.
    #[track_caller]
    pub fn alive(&self) -> usize {
        let drops = self.0.lock().unwrap().clone();
        assert!(drops.iter().all(|&count| count <= 1), "a value was dropped twice: {drops:?}");
        drops.iter().filter(|&&count| count == 0).count()
    }
}

/// A value whose drop is entered in a [`Ledger`].
#[derive(Component)]
pub struct Receipt {
    ledger: Ledger,
    number: usize,
}

impl Clone for Receipt {
    fn clone(&self) -> Self {
        self.ledger.issue()
    }
}

impl Drop for Receipt {
    fn drop(&mut self) {
        self.ledger.0.lock().unwrap()[self.number] += 1;
    }
}
