//! Run conditions that most games need.

use crate::schedule::param::{EventReader, Res};
use crate::world::{Event, Resource};

/// A run condition: the resource exists.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Resource)] struct Runs(u32);
/// # fn count(mut runs: ResMut<Runs>) { runs.0 += 1 }
/// # let mut app = App::new();
/// # app.insert_resource(Runs(0));
/// # #[derive(Resource)] struct Boss;
/// app.add_systems(FixedUpdate, count.run_if(resource_exists::<Boss>)).tick();
/// assert_eq!(app.world().resource::<Runs>().0, 0);
/// app.insert_resource(Boss).tick();
/// assert_eq!(app.world().resource::<Runs>().0, 1);
/// ```
pub fn resource_exists<R: Resource>(resource: Option<Res<'_, R>>) -> bool {
    resource.is_some()
}

/// A run condition: the resource exists, and has changed since this condition last ran.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Resource)] struct Runs(u32);
/// # fn count(mut runs: ResMut<Runs>) { runs.0 += 1 }
/// # let mut app = App::new();
/// # app.insert_resource(Runs(0));
/// # #[derive(Resource)] struct Volume(u8);
/// app.insert_resource(Volume(5)).add_systems(FixedUpdate, count.run_if(resource_changed::<Volume>));
/// app.tick(); // Being inserted counts as a change.
/// app.tick();
/// assert_eq!(app.world().resource::<Runs>().0, 1);
/// app.world_mut().resource_mut::<Volume>().0 = 6;
/// app.tick();
/// assert_eq!(app.world().resource::<Runs>().0, 2);
/// ```
pub fn resource_changed<R: Resource>(resource: Option<Res<'_, R>>) -> bool {
    resource.is_some_and(|resource| resource.is_changed())
}

/// Makes a run condition: the resource exists and equals `value`.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Resource)] struct Runs(u32);
/// # fn count(mut runs: ResMut<Runs>) { runs.0 += 1 }
/// # let mut app = App::new();
/// # app.insert_resource(Runs(0));
/// #[derive(Resource, PartialEq)]
/// enum Weather { Sun, Rain }
///
/// app.add_systems(FixedUpdate, count.run_if(resource_equals(Weather::Rain)));
/// app.insert_resource(Weather::Sun).tick();
/// assert_eq!(app.world().resource::<Runs>().0, 0);
/// app.insert_resource(Weather::Rain).tick();
/// assert_eq!(app.world().resource::<Runs>().0, 1);
/// ```
pub fn resource_equals<R: Resource + PartialEq>(value: R) -> impl FnMut(Option<Res<'_, R>>) -> bool {
    move |resource| resource.is_some_and(|resource| *resource == value)
}

/// A run condition: an event has been sent since this condition last ran.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Resource)] struct Runs(u32);
/// # fn count(mut runs: ResMut<Runs>) { runs.0 += 1 }
/// # let mut app = App::new();
/// # app.insert_resource(Runs(0));
/// # #[derive(Event)] struct Alarm;
/// app.add_systems(FixedUpdate, count.run_if(on_event::<Alarm>)).tick();
/// assert_eq!(app.world().resource::<Runs>().0, 0);
/// app.world_mut().send_event(Alarm);
/// app.tick();
/// assert_eq!(app.world().resource::<Runs>().0, 1);
/// ```
pub fn on_event<E: Event>(mut events: EventReader<'_, E>) -> bool {
    events.read().len() > 0
}
