//! Cosmetic entities that follow the simulation's through spawns, rollbacks and loads.

use std::marker::PhantomData;

use stoa_derive::Component;

use crate::query::{Has, Query, With, Without};
use crate::schedule::{IntoSystems, Systems};
use crate::storage::Entity;
use crate::world::{Bundle, ChildOf, Commands, Component, Cosmetic, Disabled, Related};

/// Marks the entities that one call of [`companions`] has made, which the type of its function tells apart.
#[derive(Component)]
struct Companion<Make: 'static>(PhantomData<fn() -> Make>);

/// Makes a system that keeps one [`Cosmetic`] child on each simulation entity that has a `T`, such as a name tag.
///
/// It calls `make` for each that lacks the child, whether the entity has just been spawned, brought back by a
/// [restore](crate::App::restore) or loaded. The child goes when its parent does, or loses the `T`. Add the system to a
/// per-frame stage. `make` is not called again when the `T` changes, so update such things in a system of your own.
///
/// ```
/// # use stoa::prelude::*;
/// # use std::time::Duration;
/// #[derive(Component, Clone)]
/// struct Player { name: &'static str }
///
/// #[derive(Component)]
/// struct NameTag(&'static str);
///
/// let mut app = App::new();
/// app.add_systems(Update, stoa::companions(|player: &Player| NameTag(player.name)));
/// let hero = app.world_mut().spawn(Player { name: "Hero" });
/// let alive = app.snapshot()?;
/// app.world_mut().despawn(hero)?;
///
/// app.restore(&alive)?;
/// app.step(Duration::ZERO);
/// let tag = app.world().children(hero).next().unwrap();
/// assert_eq!(app.world().get::<NameTag>(tag).unwrap().0, "Hero");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn companions<T: Component, B: Bundle, Make: FnMut(&T) -> B + Send + 'static>(mut make: Make) -> Systems {
    // A disabled entity keeps its companion.
    type Owners<'w, T> = Query<'w, (Entity, &'static T, Has<Disabled>), Without<Cosmetic>>;
    type Made<'w, Make> = Query<'w, (Entity, Option<&'static ChildOf>, Has<Disabled>), With<Companion<Make>>>;

    let system = move |owners: Owners<T>, made: Made<Make>, tree: Related<ChildOf>, mut commands: Commands| {
        for (companion, parent, _) in &made {
            if !parent.is_some_and(|parent| owners.contains(parent.0)) {
                commands.despawn(companion);
            }
        }
        for (owner, value, is_disabled) in &owners {
            if !is_disabled && !tree.sources(owner).any(|child| made.contains(child)) {
                commands.spawn((make(&value), Cosmetic, ChildOf(owner), Companion::<Make>(PhantomData)));
            }
        }
    };
    system.into_systems()
}
