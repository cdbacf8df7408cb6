//! Carries out what the user has asked for. That takes the whole app, so it waits for the gap between two frames.

use std::time::Duration;

use stoa::prelude::*;
use stoa::{Settings, Value};
use web_time::Instant;

use super::deaths::{Deaths, EntityFilter};
use super::inquiry::Inquiry;
use super::moment::Moment;
use super::recheck::{Constructor, Recheck};
use super::timeline::Timeline;
use super::watch::Watches;
use super::why::{Subject, Why};
use crate::field::Field;
use crate::script::{Edit, now};

/// How long a frame searches the past, apart from the stretch that it has begun.
const SLICE: Duration = Duration::from_millis(12);

pub enum Request {
    Pause,
    /// Goes on live from the moment that is shown.
    Resume,
    /// Plays the recording from there, at the game's speed.
    Play,
    Seek(Moment),
    NextTick,
    NextStep,
    Edit(Field, Value),
    Ask(Subject),
    ListDeaths(EntityFilter),
    Check,
    Record(bool),
    SwitchBranch(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Live,
    Paused,
    /// With the time that has passed and is not yet a tick.
    Playing(Duration),
}

pub struct Debugger {
    pub timeline: Timeline,
    pub mode: Mode,
    pub requests: Vec<Request>,
    pub inquiry: Option<Inquiry>,
    /// What came of the last request, if that needs saying.
    pub notice: Option<String>,
    constructor: Option<Constructor>,
}

impl Debugger {
    pub fn new(budget: usize, is_recording: bool, constructor: Option<Constructor>) -> Self {
        let timeline = Timeline::new(budget, is_recording);
        Self { timeline, mode: Mode::Live, requests: Vec::new(), inquiry: None, notice: None, constructor }
    }

    /// Returns whether a watch has just stopped the game.
    pub fn between_frames(&mut self, app: &mut App) -> bool {
        let has_stopped = self.follow_ticks(app);
        for request in std::mem::take(&mut self.requests) {
            self.notice = None;
            self.carry_out(app, request);
        }
        match self.mode {
            Mode::Live => {}
            Mode::Paused => self.search(app),
            Mode::Playing(spare) => self.play(app, spare),
        }
        has_stopped
    }

    /// Takes in the ticks that have run for the first time. Returns whether one of them met a watch's condition.
    fn follow_ticks(&mut self, app: &mut App) -> bool {
        self.timeline.record(app);
        self.observe(app.world_mut());
        let Some((tick, field)) = app.world_mut().resource_mut::<Watches>().hit.take() else { return false };
        self.notice = Some(format!("Stopped by the watch on {field}, in tick {tick}."));
        if self.pause(app) && self.timeline.is_recording {
            if tick != now(app.world()) {
                self.timeline.seek(app, Moment::after(tick));
            }
            let (subject, moment) = (Subject::Field(field), self.timeline.moment(app.world()));
            self.inquiry = subject.is_simulated(app.world()).then(|| Inquiry::Why(Why::search_for(subject, moment)));
        }
        true
    }

    fn observe(&self, world: &mut World) {
        match self.timeline.past {
            Some(_) => world.resource_mut::<Watches>().start_afresh(),
            None => Watches::observe(world, now(world)),
        }
    }

    fn carry_out(&mut self, app: &mut App, request: Request) {
        let moment = self.timeline.moment(app.world());
        match request {
            Request::Resume => self.resume(app),
            Request::Record(is_on) => {
                self.inquiry = None;
                self.timeline.set_recording(app, is_on);
            }
            Request::Edit(field, value) => self.edit(app, field, value),
            _ if !self.pause(app) => {}
            Request::Pause => {}
            Request::NextTick if self.timeline.past.is_some() => self.timeline.advance(app),
            Request::NextTick => self.tick(app),
            _ if self.timeline.close(app).is_none() => self.notice = Some("That needs a recording.".to_owned()),
            Request::Play => self.mode = Mode::Playing(Duration::ZERO),
            Request::Seek(to) => self.timeline.seek(app, to),
            Request::NextStep => {
                if self.timeline.past.is_none() {
                    self.tick(app);
                }
                self.timeline.seek(app, Moment { steps: moment.steps + 1, ..moment });
            }
            Request::Ask(subject) if !subject.is_simulated(app.world()) => {
                self.notice = Some(format!("{subject} is cosmetic or transient, and so has no recording."));
            }
            Request::Ask(subject) => self.inquiry = Some(Inquiry::Why(Why::search_for(subject, moment))),
            Request::ListDeaths(filter) => {
                self.inquiry = Some(Inquiry::Deaths(Deaths::search_for(filter, moment.tick)))
            }
            Request::Check => {
                self.inquiry = Some(Inquiry::Recheck(Recheck::new(moment.tick, self.constructor.clone())))
            }
            Request::SwitchBranch(number) => {
                self.timeline.switch_branch(app, number);
                let watches = app.world_mut().resource_mut::<Watches>();
                watches.forget_plots();
                watches.start_afresh();
                self.inquiry = None;
            }
        }
        self.observe(app.world_mut());
    }

    /// Returns whether it could. Manual ticks leave the game's own pause alone, and let its effects play out.
    fn pause(&mut self, app: &mut App) -> bool {
        let settings = app.world_mut().resource_mut::<Settings>();
        if self.mode == Mode::Live && settings.manual_ticks {
            self.notice = Some("The game runs its own ticks, with `manual_ticks`, so it cannot be paused.".to_owned());
            return false;
        }
        (settings.manual_ticks, self.mode) = (true, Mode::Paused);
        true
    }

    fn resume(&mut self, app: &mut App) {
        if std::mem::replace(&mut self.mode, Mode::Live) != Mode::Live {
            self.timeline.branch(app);
            self.inquiry.take_if(|inquiry| inquiry.is_searching());
            app.world_mut().resource_mut::<Settings>().manual_ticks = false;
        }
    }

    fn tick(&mut self, app: &mut App) {
        app.tick();
        self.follow_ticks(app);
    }

    fn edit(&mut self, app: &mut App, field: Field, value: Value) {
        let is_simulated = field.is_simulated(app.world());
        if is_simulated && self.timeline.past.is_some_and(|past| past.steps > 0) {
            self.notice = Some("Finish the tick first: an edit cannot be made between two systems.".to_owned());
        } else if let Err(error) = field.write(app.world_mut(), value.clone()) {
            self.notice = Some(format!("{field}: {error}"));
        } else if is_simulated {
            if self.timeline.past.is_some() {
                self.inquiry = None;
            }
            self.timeline.add_edit(app, Edit { tick: now(app.world()), field, value });
            app.world_mut().resource_mut::<Watches>().start_afresh();
            self.mode = if self.mode == Mode::Live { Mode::Live } else { Mode::Paused };
        }
    }

    fn play(&mut self, app: &mut App, spare: Duration) {
        let time = app.world().resource::<Time>();
        // After a slow frame it falls behind, where catching up would make the next one slower.
        let (tick, mut spare) = (time.fixed().delta(), spare + time.real().delta().min(Duration::from_millis(50)));
        while spare >= tick && self.timeline.past.is_some() {
            spare -= tick;
            self.timeline.advance(app);
        }
        self.mode = if self.timeline.past.is_some() { Mode::Playing(spare) } else { Mode::Paused };
    }

    /// Goes on for a while with the question that is open, and then with the plots.
    fn search(&mut self, app: &mut App) {
        let Self { timeline, inquiry, .. } = self;
        let mut inquiry = inquiry.as_mut().filter(|inquiry| inquiry.is_searching());
        let has_plots = |app: &App| app.world().resource::<Watches>().have_past_to_plot();
        if inquiry.is_none() && !has_plots(app) || timeline.close(app).is_none() {
            return;
        }
        let start = Instant::now();
        timeline.excursion(app, |app, history| {
            loop {
                match inquiry.as_mut().filter(|inquiry| inquiry.is_searching()) {
                    Some(inquiry) => inquiry.search(app, history),
                    None if has_plots(app) => Watches::plot_past(app, history),
                    None => break,
                }
                if start.elapsed() > SLICE {
                    break;
                }
            }
        });
    }
}
