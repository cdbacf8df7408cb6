//! What an observer is told: [`On`], and the five moments in the life of a component.

use std::any::TypeId;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use super::ObserverId;
use crate::storage::{ComponentId, Entity};
use crate::world::{Bundle, EntityEvent, Event, Moment, World};

/// The first argument of an [observer](World::add_observer). It says what the observer hears of, and dereferences to
/// that event.
///
/// A change to the event is seen by the later observers, and by the caller of [`World::trigger_ref`].
///
/// ```
/// # use stoa::prelude::*;
/// #[derive(Event)]
/// struct Quote { price: u32 }
///
/// let mut world = World::new();
/// world.add_observer(|mut quote: On<Quote>| quote.price -= 10);
/// world.add_observer(|mut quote: On<Quote>| quote.price *= 2);
///
/// let mut quote = Quote { price: 100 };
/// world.trigger_ref(&mut quote);
/// assert_eq!(quote.price, 180);
/// ```
pub struct On<'w, E: EventPattern> {
    pub(super) event: &'w mut E,
    pub(super) trigger: &'w mut Trigger,
}

/// What is known of one triggering, besides the event.
pub struct Trigger {
    pub(super) observer: ObserverId,
    pub(super) original_target: Option<Entity>,
    pub(super) propagates: bool,
}

impl<E: EventPattern> On<'_, E> {
    /// The event.
    pub fn event(&self) -> &E {
        self.event
    }

    /// The event, for changing.
    pub fn event_mut(&mut self) -> &mut E {
        self.event
    }

    /// The observer that is running, which can [remove](crate::Commands::remove_observer) itself with this.
    pub fn observer(&self) -> ObserverId {
        self.trigger.observer
    }
}

impl<E: EntityEvent> On<'_, E> {
    /// The entity that the event was aimed at, before it propagated.
    pub fn original_event_target(&self) -> Entity {
        self.trigger.original_target.unwrap_or_else(|| self.event.event_target())
    }

    /// Says whether the event goes on to the next entity, once all the observers of this one have run. That holds for
    /// the later entities too, until an observer says otherwise.
    ///
    /// It does not compile unless the event has `#[entity_event(propagate)]` or `auto_propagate`.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// #[derive(EntityEvent)]
    /// #[entity_event(auto_propagate)]
    /// struct Click(Entity);
    ///
    /// let mut world = World::new();
    /// let window = world.spawn(());
    /// let dialog = world.spawn(ChildOf(window));
    /// let label = world.spawn(ChildOf(dialog));
    /// world.observe(dialog, |mut click: On<Click>| click.propagate(false))?;
    ///
    /// let mut click = Click(label);
    /// world.trigger_ref(&mut click);
    /// assert_eq!(click.0, dialog);
    /// # Ok::<(), EntityError>(())
    /// ```
    pub fn propagate(&mut self, propagates: bool) {
        const {
            let can = matches!(E::EVENT_TARGETING, Some(targeting) if targeting.next.is_some());
            assert!(can, "this event has nowhere to go: give it `#[entity_event(propagate)]`");
        }
        self.trigger.propagates = propagates;
    }

    /// Whether the event is to go on to the next entity.
    pub fn get_propagate(&self) -> bool {
        self.trigger.propagates
    }
}

impl<E: EventPattern> Deref for On<'_, E> {
    type Target = E;

    #[inline]
    fn deref(&self) -> &E {
        self.event
    }
}

impl<E: EventPattern> DerefMut for On<'_, E> {
    #[inline]
    fn deref_mut(&mut self) -> &mut E {
        self.event
    }
}

impl<E: EventPattern + fmt::Debug> fmt::Debug for On<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.event.fmt(f)
    }
}

/// What an observer can hear of: an [`Event`], or one of [`Add`], [`Insert`], [`Discard`], [`Remove`] and [`Despawn`].
///
/// This trait cannot be implemented outside of Stoa.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be observed",
    note = "add `#[derive(Event)]` or `#[derive(EntityEvent)]` to `{Self}`; for a component, use `On<Add<{Self}>>` and the like"
)]
pub trait EventPattern: Sealed + Sized + 'static {
    #[doc(hidden)]
    const HAS_TARGET: bool;

    #[doc(hidden)]
    fn subject(world: &mut World) -> Subject;

    /// What the observer is handed: the event for a [`Subject::Event`], and otherwise the entity.
    #[doc(hidden)]
    type Payload;

    #[doc(hidden)]
    fn lend<R>(payload: &mut Self::Payload, observer: impl FnOnce(&mut Self) -> R) -> R;
}

pub trait Sealed {}

/// An [`EventPattern`] without its type.
pub enum Subject {
    Event(TypeId),
    /// Only a despawn may name no component, and then stands for all.
    Lifecycle(Moment, Vec<ComponentId>),
}

impl Subject {
    /// Whether a spawn, an insertion or a removal can cause it.
    pub(super) fn is_an_edit(&self) -> bool {
        matches!(self, Self::Lifecycle(moment, _) if *moment != Moment::Despawn)
    }

    pub(super) fn covers(&self, moment: Moment, components: &[ComponentId]) -> bool {
        let Self::Lifecycle(own, wanted) = self else { return false };
        *own == moment && (wanted.is_empty() || wanted.iter().any(|id| components.contains(id)))
    }
}

impl<E: Event> Sealed for E {}

#[diagnostic::do_not_recommend]
impl<E: Event> EventPattern for E {
    type Payload = E;

    const HAS_TARGET: bool = E::EVENT_TARGETING.is_some();

    fn subject(_: &mut World) -> Subject {
        Subject::Event(TypeId::of::<E>())
    }

    #[inline(always)]
    fn lend<R>(event: &mut E, observer: impl FnOnce(&mut Self) -> R) -> R {
        observer(event)
    }
}

macro_rules! moments {
    ($($(#[$docs:meta])* $moment:ident<B $(= $default:ty)?>;)*) => {$(
        $(#[$docs])*
        pub struct $moment<B: Bundle $(= $default)?> {
            /// The entity that this happens to.
            pub entity: Entity,
            components: PhantomData<B>,
        }

        impl<B: Bundle> fmt::Debug for $moment<B> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($moment)).field("entity", &self.entity).finish()
            }
        }

        impl<B: Bundle> Sealed for $moment<B> {}

        impl<B: Bundle> EventPattern for $moment<B> {
            type Payload = Entity;

            const HAS_TARGET: bool = true;

            fn subject(world: &mut World) -> Subject {
                Subject::Lifecycle(Moment::$moment, world.observable_components::<B>())
            }

            #[inline(always)]
            fn lend<R>(entity: &mut Entity, observer: impl FnOnce(&mut Self) -> R) -> R {
                observer(&mut Self { entity: *entity, components: PhantomData })
            }
        }
    )*};
}

moments! {
    /// For [`On`]: an entity has just been given a component of `B` that it lacked.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Enemy;
    /// # #[derive(Component)] struct HealthBar;
    /// use stoa::Add;
    ///
    /// let mut world = World::new();
    /// world.add_observer(|add: On<Add<Enemy>>, mut commands: Commands| {
    ///     commands.spawn((HealthBar, ChildOf(add.entity)));
    /// });
    /// let orc = world.spawn(Enemy);
    /// assert_eq!(world.related::<ChildOf>().sources(orc).count(), 1);
    /// ```
    Add<B>;

    /// For [`On`]: an entity has just been given a component of `B`, whether or not it had one. This follows [`Add`].
    Insert<B>;

    /// For [`On`]: an entity's value of a component of `B` is about to be replaced, removed or despawned. It can still
    /// be read.
    Discard<B>;

    /// For [`On`]: an entity is about to lose a component of `B`, by removal or by despawn. It can still be read. This
    /// follows [`Discard`].
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Purse(u32);
    /// # #[derive(Resource)] struct Loot(u32);
    /// use stoa::Remove;
    ///
    /// let mut world = World::new();
    /// world.insert_resource(Loot(0));
    /// world.add_observer(|lost: On<Remove<Purse>>, purses: Query<&Purse>, mut loot: ResMut<Loot>| {
    ///     loot.0 += purses.get(lost.entity).unwrap().0;
    /// });
    /// let bandit = world.spawn(Purse(12));
    /// world.despawn(bandit)?;
    /// assert_eq!(world.resource::<Loot>().0, 12);
    /// # Ok::<(), EntityError>(())
    /// ```
    Remove<B>;

    /// For [`On`]: an entity with a component of `B` is about to be despawned, or without a `B` any entity. It is still
    /// whole. This comes before [`Discard`] and [`Remove`].
    Despawn<B = ()>;
}
