//! Takes the requests of each pass, and turns them into voices as a frame ends.

use std::mem::take;
use std::time::Duration;

use stoa::Pace;
use stoa::prelude::{Resource, Time, World};

use crate::locators::Locators;
use crate::loudest::loudest;
use crate::output::Output;
use crate::requests::Inbox;
use crate::timeline::Timeline;
use crate::voices::{Origin, PATIENCE, Scene, VOICES_PER_SOUND, Voices, is_same_loop};
use crate::{Listener, Mixer, Playback, Recording};

/// How many times one pass may start one asset. More copies in step with each other would only be louder.
const STARTS_PER_SOUND: usize = 4;

#[derive(Resource)]
#[resource(transient)]
pub struct Player {
    output: Output,
    voices: Voices,
    locators: Locators,
    timeline: Timeline,
    /// That of the pass whose requests are in the inbox.
    pace: Pace,
    one_shots_of_frame: Vec<Playback>,
    kept_by_frame: Vec<Playback>,
    kept_by_tick: Vec<Playback>,
}

impl Player {
    pub fn new(output: Output, voices: Voices, locators: Locators) -> Self {
        Self {
            output,
            voices,
            locators,
            timeline: Timeline::default(),
            pace: Pace::Frame,
            one_shots_of_frame: Vec::new(),
            kept_by_frame: Vec::new(),
            kept_by_tick: Vec::new(),
        }
    }

    pub fn before_pass(world: &mut World, pace: Pace) {
        world.resource_scope(|world, player: &mut Self| {
            player.collect(world);
            player.pace = pace;
            if pace == Pace::Fixed {
                player.timeline.begin_tick(world.resource::<Time>().fixed().steps());
            }
        });
    }

    pub fn end_frame(&mut self, world: &mut World) {
        #[cfg(feature = "camera")]
        Listener::follow_camera(world);
        self.collect(world);
        let (time, listener) = (*world.resource::<Time>(), *world.resource::<Listener>());
        self.assign_voices(&time, &listener);

        // The game's clock also stands still for want of focus. A scale of 0 is a hit-stop, through which sounds go on.
        let has_stalled = time.scaled().delta().is_zero() && !time.real().delta().is_zero() && time.scale() > 0.0;
        self.update_voices(world, time.is_paused() || has_stalled, time.real().delta());
        if let Some(samples) = self.output.render(time.real().delta(), &self.voices) {
            world.init_resource::<Recording>().append(samples);
        }

        let status = (self.voices.playing(), self.output.engine().is_some());
        let mixer = world.resource::<Mixer>();
        if status != (mixer.voices, mixer.has_output) {
            let mixer = world.resource_mut::<Mixer>();
            (mixer.voices, mixer.has_output) = status;
        }
    }

    /// No frame will come to pause the buses.
    pub fn hibernate(&mut self, world: &World) {
        self.update_voices(world, true, Duration::ZERO);
    }

    /// Empties the inbox, and keeps no more one-shots than could be heard.
    fn collect(&mut self, world: &World) {
        let (mut requests, listener) = (world.resource::<Inbox>().lock(), world.resource::<Listener>());
        let requests = &mut *requests;
        for playback in requests.one_shots.iter_mut().chain(&mut requests.kept) {
            self.locators.update(playback, world);
        }
        let one_shots = loudest(requests.one_shots.drain(..), STARTS_PER_SOUND, listener, |_, _| false);
        match self.pace {
            Pace::Fixed => {
                one_shots.into_iter().for_each(|playback| self.timeline.record(playback));
                self.kept_by_tick.clear();
                self.kept_by_tick.append(&mut requests.kept);
            }
            Pace::Frame => {
                self.one_shots_of_frame.extend(one_shots);
                self.kept_by_frame.append(&mut requests.kept);
            }
        }
    }

    fn assign_voices(&mut self, time: &Time, listener: &Listener) {
        let now = time.fixed().steps();
        let changes = self.timeline.settle(now);
        let (one_shots, kept) = (take(&mut self.one_shots_of_frame), take(&mut self.kept_by_frame));
        if self.output.poll() {
            self.voices.clear();
        }
        if !self.output.is_expected() {
            return;
        }

        self.voices.correct(&changes);
        // A loop that has a voice keeps it until a clearly louder one takes it, even if it is not among the loudest.
        let kept = kept.into_iter().chain(self.kept_by_tick.iter().cloned());
        let (going_on, starting): (Vec<_>, _) = kept.partition(|playback| self.voices.is_looping(playback));
        let [going_on, starting] =
            [going_on, starting].map(|kept| loudest(kept.into_iter(), VOICES_PER_SOUND, listener, is_same_loop));
        self.voices.keep(&going_on);
        starting.into_iter().for_each(|playback| self.voices.admit(playback, Origin::Kept, listener));

        let patience = PATIENCE.div_duration_f64(time.fixed().delta()) as u64;
        let timely = changes.new.into_iter().filter(|(cue, _)| now - cue.tick <= patience);
        let of_ticks = timely.map(|(cue, playback)| (playback, Origin::Tick(cue)));
        for (playback, origin) in of_ticks.chain(one_shots.into_iter().map(|playback| (playback, Origin::Frame))) {
            self.voices.admit(playback, origin, listener);
        }
    }

    fn update_voices(&mut self, world: &World, is_game_paused: bool, delta: Duration) {
        self.voices.update(self.output.engine(), &Scene { world, locators: &self.locators, is_game_paused, delta });
    }
}
