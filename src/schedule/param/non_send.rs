//! Resources that cannot leave their thread.
//!
//! Each is stored as a transient resource that remembers its thread, and that no other thread can open. So the world
//! stays `Send + Sync`, and soundness does not rest on where the scheduler runs a system.

use std::any::type_name;
use std::fmt;
use std::mem::{ManuallyDrop, needs_drop};
use std::ops::{Deref, DerefMut};
use std::thread::{self, ThreadId};

use super::{Registrar, Res, ResMut, SystemParam};
use crate::storage::fail_system;
use crate::world::{Resource, ResourceId, SnapshotInfo, World, WorldCell};

/// A value with the thread that it belongs to.
struct ThreadBound<T> {
    /// `None` only once it has been taken out.
    value: ManuallyDrop<Option<T>>,
    thread: ThreadId,
}

// SAFETY: the value is reached, taken and dropped only on the thread that it came from, whose id is never reused.
unsafe impl<T> Send for ThreadBound<T> {}
// SAFETY: through `&self` any other thread can read only the id.
unsafe impl<T> Sync for ThreadBound<T> {}

impl<T: 'static> Resource for ThreadBound<T> {
    const SNAPSHOT_INFO: SnapshotInfo<Self> = SnapshotInfo::TRANSIENT;
}

const IS_THERE: &str = "a stored value has not been taken out";

impl<T> ThreadBound<T> {
    #[track_caller]
    fn check_thread(&self) {
        assert!(
            self.thread == thread::current().id(),
            "`{}` is not `Send`, and belongs to another thread: insert it on the thread that runs the app",
            type_name::<T>()
        );
    }

    #[track_caller]
    fn get(&self) -> &T {
        self.check_thread();
        self.value.as_ref().expect(IS_THERE)
    }

    #[track_caller]
    fn get_mut(&mut self) -> &mut T {
        self.check_thread();
        self.value.as_mut().expect(IS_THERE)
    }

    #[track_caller]
    fn take(&mut self) -> Option<T> {
        self.check_thread();
        self.value.take()
    }
}

impl<T> Drop for ThreadBound<T> {
    fn drop(&mut self) {
        if self.thread == thread::current().id() {
            drop(self.value.take());
        } else if needs_drop::<T>() && !thread::panicking() {
            panic!(
                "`{}` is not `Send`, and was leaked because its world was dropped on another thread: \
                 call `remove_non_send` before the world moves",
                type_name::<T>()
            );
        }
    }
}

impl World {
    /// Stores a value that need not be `Send` or `Sync`, replacing the one of its type. Systems take it as [`NonSend`]
    /// or [`NonSendMut`].
    ///
    /// It belongs to the calling thread. It is transient: snapshots, checksums and saves leave it out. If the world is
    /// dropped on another thread, a value that has a destructor is leaked, with a panic.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # use std::rc::Rc;
    /// let mut world = World::new();
    /// world.insert_non_send(Rc::new(7));
    /// assert_eq!(**world.non_send::<Rc<i32>>(), 7);
    /// ```
    ///
    /// # Panics
    /// If there is one already, which belongs to another thread.
    #[track_caller]
    pub fn insert_non_send<T: 'static>(&mut self, value: T) {
        match self.get_non_send_mut() {
            Some(old) => *old = value,
            None => {
                self.insert_resource(ThreadBound {
                    value: ManuallyDrop::new(Some(value)),
                    thread: thread::current().id(),
                });
            }
        }
    }

    /// Takes out what [`insert_non_send`](Self::insert_non_send) stored.
    ///
    /// # Panics
    /// If it belongs to another thread. It then stays where it is.
    #[track_caller]
    pub fn remove_non_send<T: 'static>(&mut self) -> Option<T> {
        let value = self.get_resource_mut::<ThreadBound<T>>()?.take();
        self.remove_resource::<ThreadBound<T>>();
        value
    }

    /// What [`insert_non_send`](Self::insert_non_send) stored, if anything.
    ///
    /// # Panics
    /// If it belongs to another thread.
    #[track_caller]
    pub fn get_non_send<T: 'static>(&self) -> Option<&T> {
        Some(self.get_resource::<ThreadBound<T>>()?.get())
    }

    /// [`get_non_send`](Self::get_non_send), for writing.
    ///
    /// # Panics
    /// If it belongs to another thread.
    #[track_caller]
    pub fn get_non_send_mut<T: 'static>(&mut self) -> Option<&mut T> {
        Some(self.get_resource_mut::<ThreadBound<T>>()?.get_mut())
    }

    /// What [`insert_non_send`](Self::insert_non_send) stored.
    ///
    /// # Panics
    /// If there is none, or it belongs to another thread.
    #[track_caller]
    pub fn non_send<T: 'static>(&self) -> &T {
        let Some(value) = self.get_non_send() else { panic!("{}", absent::<T>()) };
        value
    }

    /// [`non_send`](Self::non_send), for writing.
    ///
    /// # Panics
    /// If there is none, or it belongs to another thread.
    #[track_caller]
    pub fn non_send_mut<T: 'static>(&mut self) -> &mut T {
        let Some(value) = self.get_non_send_mut() else { panic!("{}", absent::<T>()) };
        value
    }
}

#[cold]
fn absent<T>() -> String {
    format!("there is no `{}`: add it with `insert_non_send`, or ask for it as an `Option`", type_name::<T>())
}

/// Read access to a value from [`World::insert_non_send`], such as a handle of the operating system or an interpreter.
///
/// The system runs on the thread that steps the app, and no other system runs beside it. It panics if the value
/// belongs to another thread, or if it is absent and the system does not take an `Option` of this.
///
/// ```
/// # use stoa::prelude::*;
/// # use std::cell::Cell;
/// # use std::rc::Rc;
/// struct Gauge(Rc<Cell<usize>>);
///
/// fn show_population(everyone: Query<()>, gauge: NonSend<Gauge>) {
///     gauge.0.set(everyone.count());
/// }
///
/// let (mut app, needle) = (App::new(), Rc::default());
/// app.world_mut().spawn_batch([(), ()]);
/// app.insert_non_send(Gauge(Rc::clone(&needle))).add_systems(FixedUpdate, show_population).tick();
/// assert_eq!(needle.get(), 2);
/// ```
pub struct NonSend<'w, T: 'static>(&'w T);

/// [`NonSend`], for writing.
///
/// ```
/// # use stoa::prelude::*;
/// # use std::rc::Rc;
/// struct Console(Vec<Rc<str>>);
///
/// fn greet(mut console: NonSendMut<Console>) {
///     console.0.push("hello".into());
/// }
///
/// let mut app = App::new();
/// app.insert_non_send(Console(Vec::new())).add_systems(Startup, greet).tick();
/// assert_eq!(app.world().non_send::<Console>().0.len(), 1);
/// ```
pub struct NonSendMut<'w, T: 'static>(&'w mut T);

impl<T> DerefMut for NonSendMut<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0
    }
}

macro_rules! non_send_param {
    ($parameter:ident, $resource:ident, writes: $writes:literal, |$stored:ident| $open:expr) => {
        impl<T> Deref for $parameter<'_, T> {
            type Target = T;

            fn deref(&self) -> &T {
                self.0
            }
        }

        impl<T: fmt::Debug> fmt::Debug for $parameter<'_, T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        // SAFETY: it declares and reaches the one resource that holds the value.
        unsafe impl<T> SystemParam for Option<$parameter<'_, T>> {
            type Item<'w> = Option<$parameter<'w, T>>;
            type State = ResourceId;

            fn register(registrar: &mut Registrar<'_>) -> ResourceId {
                registrar.declare_non_send::<Self, T>($writes)
            }

            unsafe fn fetch<'w>(id: &'w mut ResourceId, cell: WorldCell<'w>) -> Self::Item<'w> {
                // SAFETY: `register` got the id from this world, and declared what that parameter would have.
                let $stored = unsafe { Option::<$resource<'_, ThreadBound<T>>>::fetch(id, cell) }?;
                Some($parameter($open))
            }
        }

        // SAFETY: it declares and does what its `Option` does.
        unsafe impl<T> SystemParam for $parameter<'_, T> {
            type Item<'w> = $parameter<'w, T>;
            type State = ResourceId;

            fn register(registrar: &mut Registrar<'_>) -> ResourceId {
                registrar.declare_non_send::<Self, T>($writes)
            }

            unsafe fn fetch<'w>(id: &'w mut ResourceId, cell: WorldCell<'w>) -> Self::Item<'w> {
                // SAFETY: `register` made the same state and declared the same access as that of the `Option` does.
                unsafe { Option::<Self>::fetch(id, cell) }.unwrap_or_else(|| fail_system(absent::<T>()))
            }
        }
    };
}
non_send_param!(NonSend, Res, writes: false, |stored| stored.value.get());
non_send_param!(NonSendMut, ResMut, writes: true, |stored| stored.value.get_mut());

impl Registrar<'_> {
    fn declare_non_send<Parameter, T: 'static>(&mut self, writes: bool) -> ResourceId {
        self.access.non_send = true;
        self.declare_resource::<Parameter, ThreadBound<T>>(writes)
    }
}
