//! What is kept on disk. Each file is written as it changes, so that a kill loses little.

use std::time::Duration;

use stoa::{FileError, Phase, PlayerFiles};

use super::menus::Page;
use super::*;

pub const RUN: &str = "run.save";
pub const BINDINGS: &str = "bindings.toml";
const PROFILE: &str = "profile.ron";

#[derive(Resource, Default)]
#[resource(transient)]
pub struct Disk {
    /// A replay starts from nothing, so a game that is recorded cannot load.
    pub may_load: bool,
    pub must_load: bool,
    /// Where the last run is among the high scores.
    pub place: Option<usize>,
    /// The profile as its file has it.
    written: Profile,
    pub error: Option<String>,
}

impl Disk {
    /// A file that cannot be used does not stop the game: the player is told.
    pub fn report<T>(&mut self, result: Result<T, FileError>) -> Option<T> {
        result.inspect_err(|error| self.error = Some(error.to_string())).ok()
    }
}

pub fn plugin(app: &mut App) {
    let files = app.world().resource::<PlayerFiles>().clone();
    let mut disk = Disk { may_load: app.world().recording().is_none(), ..Disk::default() };
    if files.exists(PROFILE) {
        match disk.report(files.load(PROFILE)) {
            Some(profile) => disk.written = profile,
            // The next change overwrites it.
            None => _ = disk.report(files.read(PROFILE).and_then(|bytes| files.write("profile.old", bytes))),
        }
    }
    if files.exists(BINDINGS) {
        disk.report(files.path(BINDINGS).and_then(|path| app.world_mut().resource_mut::<ActionMap>().load(path)));
    }
    app.insert_resource(disk.written.clone()).insert_resource(disk);

    app.add_systems(Update, (profile::apply, keep_profile, show_error))
        .add_systems(OnEnter(Turn::Over), enter_score.run_unless(resource_exists::<stoa::Rerun>));
    app.add_systems(OnEnter(Page::Pause), save_run).add_systems(OnEnter(Phase::Terminating), save_run);
    app.add_systems(Update, save_run.run_if(every(Duration::from_secs(5))));
    app.between_frames(move |app| {
        if std::mem::take(&mut app.world_mut().resource_mut::<Disk>().must_load) {
            let loaded = files.path(RUN).and_then(SavedGame::read).and_then(|game| app.load(&game));
            if app.world_mut().resource_mut::<Disk>().report(loaded).is_some() {
                app.world_mut().resource_mut::<NextState<Page>>().set(Page::Pause);
                // Or the ticks of the next frame would run before the menu holds them.
                app.world_mut().resource_mut::<Time>().set_paused(true);
            }
        }
    });
}

fn save_run(world: &mut World) {
    if matches!(world.resource::<State<Turn>>().get(), Turn::Fight | Turn::Choose) {
        let path = world.resource::<PlayerFiles>().path(RUN);
        let saved = path.and_then(|path| SavedGame::binary(world)?.write(path));
        world.resource_mut::<Disk>().report(saved);
    }
}

fn enter_score(run: Res<Run>, files: Res<PlayerFiles>, mut profile: ResMut<Profile>, mut disk: ResMut<Disk>) {
    let (place, name) = (profile.scores.partition_point(|&(_, score)| score >= run.score()), profile.name.clone());
    profile.scores.insert(place, (name, run.score()));
    profile.scores.truncate(5);
    disk.place = Some(place);
    if files.exists(RUN) {
        disk.report(files.remove(RUN));
    }
}

fn keep_profile(profile: Res<Profile>, files: Res<PlayerFiles>, mut disk: ResMut<Disk>) {
    if *profile != disk.written {
        disk.written = profile.clone();
        disk.report(files.save(PROFILE, &*profile));
    }
}

fn show_error(gui: Gui, disk: Res<Disk>) {
    if let Some(error) = &disk.error {
        let area = egui::Area::new(egui::Id::unique("error")).anchor(egui::Align2::LEFT_BOTTOM, [6.0, -4.0]);
        area.interactable(false).show(&gui, |ui| ui.colored_label(egui::Color32::LIGHT_RED, error));
    }
}
