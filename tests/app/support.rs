use std::sync::{Arc, Mutex};
use std::time::Duration;

use stoa::prelude::*;

pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

#[derive(States, Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Scene {
    Title,
    Match,
    Result,
}

#[derive(States, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    Off,
    On,
}

/// Words that can be written from anywhere, even while the app is dropped.
#[derive(Resource, Clone, Default)]
pub struct Diary(Arc<Mutex<Vec<String>>>);

impl Diary {
    pub fn write(&self, word: impl ToString) {
        self.0.lock().unwrap().push(word.to_string());
    }

    /// What has been written since the last call.
    pub fn take(&self) -> String {
        std::mem::take(&mut *self.0.lock().unwrap()).join(" ")
    }
}

pub fn app() -> (App, Diary) {
    let (mut app, diary) = (App::new(), Diary::default());
    app.threads(1).insert_resource(diary.clone());
    (app, diary)
}

/// Makes a system that writes a word in the diary.
pub fn say(word: impl ToString) -> impl FnMut(ResMut<Diary>) {
    let word = word.to_string();
    move |diary| diary.write(&word)
}

/// Makes a system that asks for a state.
pub fn go_to<S: States>(state: S) -> impl FnMut(ResMut<NextState<S>>) {
    move |mut next| next.set(state)
}

pub fn request<S: States>(app: &mut App, state: S) -> &mut App {
    app.world_mut().resource_mut::<NextState<S>>().set(state);
    app
}

pub fn state<S: States>(app: &App) -> S {
    app.world().resource::<State<S>>().get()
}

pub fn time(app: &mut App) -> &mut Time {
    app.world_mut().resource_mut()
}

pub fn fail() -> Result<(), &'static str> {
    Err("no such level")
}
