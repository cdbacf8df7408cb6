use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use stoa_derive::{Checksum, Component, Event};

use super::{Clip, Sprite, SpriteSheet, SpriteSource};
use crate::app::Time;
use crate::assets::{Handle, WeakHandle};
use crate::query::{PerBlock, Query, QueryFilter};
use crate::schedule::{EventWriter, Res, Scratch};
use crate::storage::{Entity, HashMap};
use crate::warning::report;
use crate::world::Commands;

/// Plays a [`Clip`] of the sheet of the entity's [`Sprite`], by setting its frame.
///
/// The [`SpritePlugin`](crate::SpritePlugin) advances it in each tick, after `FixedUpdate`, or for a
/// [`Cosmetic`](crate::Cosmetic) entity in each frame. It is plain data, so it rolls back and is saved. A tick waits for
/// a sheet that is still loading, so that the speed of the disk changes no result.
///
/// A clip that the sheet lacks is reported once, and the sprite keeps its frame.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::Animation;
/// # #[derive(Component)] struct Velocity(Vec2);
/// fn choose_clips(mut walkers: Query<(&Velocity, &mut Animation)>) {
///     walkers.for_each(|(velocity, mut animation)| {
///         animation.play(if velocity.0 == Vec2::ZERO { "stand" } else { "walk" });
///     });
/// }
/// ```
#[derive(Checksum, Component, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Animation {
    clip: Cow<'static, str>,
    /// How far it is into the clip, counting every pass.
    pub elapsed: Duration,
    /// How fast it plays, where 1 is as the clip says. Unless it is above 0, it stands still.
    pub speed: f32,
    is_finished: bool,
    despawns: bool,
}

/// Sent once when an [`Animation`] comes to the end of a clip that has one.
///
/// None is sent for a [`Cosmetic`](crate::Cosmetic) entity, since the simulation must not hear of those.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{Animation, AnimationFinished};
/// fn stand_again(mut finished: EventReader<AnimationFinished>, mut animations: Query<&mut Animation>) {
///     for event in finished.read() {
///         if let Ok(mut animation) = animations.get_mut(event.entity) {
///             animation.play("stand");
///         }
///     }
/// }
/// ```
#[derive(Checksum, Event, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct AnimationFinished {
    /// The entity that has the animation.
    pub entity: Entity,
    /// The name of the clip.
    pub clip: Cow<'static, str>,
}

impl Animation {
    /// Plays the clip of this name from its start.
    pub fn new(clip: impl Into<Cow<'static, str>>) -> Self {
        Self { clip: clip.into(), elapsed: Duration::ZERO, speed: 1.0, is_finished: false, despawns: false }
    }

    /// Sets the [`speed`](field@Self::speed).
    #[must_use]
    pub fn speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Despawns the entity when a clip ends, as an explosion wants.
    #[must_use]
    pub fn despawn_when_finished(self) -> Self {
        Self { despawns: true, ..self }
    }

    /// Starts the clip of this name, unless it is the current one. So it can be called in every tick.
    pub fn play(&mut self, clip: impl Into<Cow<'static, str>>) {
        let clip = clip.into();
        if clip != self.clip {
            self.clip = clip;
            self.restart();
        }
    }

    /// Goes back to the start of the current clip.
    pub fn restart(&mut self) {
        (self.elapsed, self.is_finished) = (Duration::ZERO, false);
    }

    /// The name of the current clip.
    pub fn clip(&self) -> &str {
        &self.clip
    }

    /// Whether the clip has ended.
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    /// Returns whether the clip has ended just now.
    #[inline]
    fn advance(&mut self, clip: &Clip, delta_nanos: f64) -> bool {
        let step = Duration::from_nanos((delta_nanos * f64::from(self.speed)) as u64);
        let end = clip.duration().unwrap_or(Duration::MAX);
        self.elapsed = self.elapsed.saturating_add(step).min(end);
        let was_finished = std::mem::replace(&mut self.is_finished, self.elapsed == end);
        self.is_finished && !was_finished
    }
}

/// The sheets that are played, by their handles' ids. Asking a handle would take a lock for each row.
#[derive(Default)]
pub struct PlayedSheets {
    known: HashMap<usize, WeakHandle<SpriteSheet>>,
    /// During a run, those of them that have loaded, and the others that each block has met.
    loaded: HashMap<usize, Arc<SpriteSheet>>,
    met: PerBlock<HashMap<usize, MetSheet>>,
}

type MetSheet = (WeakHandle<SpriteSheet>, Option<Arc<SpriteSheet>>);

impl PlayedSheets {
    fn begin_run(&mut self) {
        self.known.retain(|&id, sheet| {
            sheet.upgrade().and_then(|sheet| sheet.get()).map(|sheet| self.loaded.insert(id, sheet)).is_some()
        });
    }

    /// Lets go of the sheets, so that they can be freed.
    fn end_run(&mut self) {
        self.loaded.clear();
        self.known.extend(self.met.iter_mut().flat_map(HashMap::drain).map(|(id, (sheet, _))| (id, sheet)));
    }
}

#[cold]
fn meet(sheet: &Handle<SpriteSheet>, entity: Entity) -> MetSheet {
    if !entity.is_cosmetic() {
        // The cache reports a failure.
        _ = sheet.wait();
    }
    (sheet.downgrade(), sheet.get())
}

pub fn animate<F: QueryFilter + 'static>(
    mut animated: Query<'_, (Entity, &mut Animation, &mut Sprite), F>,
    time: Res<'_, Time>,
    mut commands: Commands<'_>,
    mut finished: EventWriter<'_, AnimationFinished>,
    mut sheets: Scratch<'_, PlayedSheets>,
    missing: Scratch<'_, MissingClips>,
) {
    let (delta_nanos, missing) = (time.delta().as_nanos() as f64, &*missing);
    sheets.begin_run();
    let PlayedSheets { loaded, met, .. } = &mut *sheets;
    let (loaded, sink) = (&*loaded, (&mut commands, &mut finished, met));
    animated.par_for_each_with(sink, |(commands, finished, met), (entity, mut animation, mut sprite)| {
        let SpriteSource::Sheet(handle) = &sprite.source else { return missing.report(None, animation.clip()) };
        let sheet = match loaded.get(&handle.id()) {
            None => met.entry(handle.id()).or_insert_with(|| meet(handle, entity)).1.as_ref(),
            sheet => sheet,
        };
        let Some(sheet) = sheet else { return };
        let Some(clip) = sheet.find_clip(animation.clip()) else {
            return missing.report(Some((handle.path(), sheet)), animation.clip());
        };

        let has_ended = animation.advance(clip, delta_nanos);
        let frame = clip.frame_at(animation.elapsed);
        if sprite.frame != frame {
            sprite.frame = frame;
        }
        if has_ended && !entity.is_cosmetic() {
            finished.send(AnimationFinished { entity, clip: animation.clip.clone() });
        }
        if has_ended && animation.despawns {
            commands.despawn(entity);
        }
    });
    sheets.end_run();
}

/// The messages that have been logged, so that none is repeated.
#[derive(Default)]
pub struct MissingClips(Mutex<BTreeSet<String>>);

impl MissingClips {
    #[cold]
    fn report(&self, sheet: Option<(&std::path::Path, &SpriteSheet)>, clip: &str) {
        let message = match sheet {
            None => format!("the clip `{clip}` cannot be played on a sprite that has no sheet"),
            Some((path, sheet)) => {
                let names = Vec::from_iter(sheet.clips().map(|(name, _)| name));
                format!("the sprite sheet {} has no clip `{clip}`: its clips are {names:?}", path.display())
            }
        };
        if self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(message.clone()) {
            report!(Error, "{message}");
        }
    }
}
