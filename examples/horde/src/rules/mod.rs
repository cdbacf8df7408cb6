//! The simulation. It runs on the fixed tick, hears the player only through actions, and tells the view through
//! [`Effect`]s. Distances are in pixels, and times in ticks.

mod monsters;
mod pickups;
mod upgrades;
mod waves;
mod weapons;
mod witch;

use std::f32::consts::TAU;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use stoa::prelude::*;
use stoa::{Animation, BlockCommands, Flash, NeighborGrid, Reflect, Rng, Sprite, SpritePlugin, SpriteSheet};
use stoa_levels::{AsepritePlugin, Body, Level, LevelError, LevelPlugin};

pub use self::monsters::{Boss, Crowd, Curse, Kind, Monster};
pub use self::pickups::Pickup;
pub use self::upgrades::Upgrade;
pub use self::weapons::Bolt;
pub use self::witch::Witch;

pub const SECOND: u32 = 60;
/// Where the witch can walk: the map, less its forest.
pub const FIELD: Rect = Rect { min: Vec2::splat(328.0), max: Vec2::splat(1720.0) };

#[derive(Action, Clone, Copy)]
pub enum Play {
    Move,
    Dash,
    Pause,
}

/// What the menus press.
#[derive(Action, Clone, Copy)]
pub enum Flow {
    Start,
    Leave,
}

#[derive(States, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scene {
    Title,
    Graveyard,
}

/// What a run is doing. The world stands still unless it is `Fight`.
#[derive(States, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Turn {
    Idle,
    Fight,
    Choose,
    Over,
}

/// The present run, or else the last.
#[derive(Resource, Reflect, Clone, Default, Serialize, Deserialize)]
pub struct Run {
    pub witch: Witch,
    pub ticks: u32,
    pub kills: u32,
    pub level: u32,
    pub experience: u32,
    pub ranks: [u32; 8],
    pub offer: Vec<Upgrade>,
    /// Ticks until the offer can be taken, so that a key which was meant as a dash chooses nothing.
    offer_wait: u32,
    pub is_won: bool,
}

impl Run {
    pub fn score(&self) -> u32 {
        self.kills + 10 * (self.ticks / SECOND).min(300) + 50 * self.level + 5000 * u32::from(self.is_won)
    }

    pub fn clock(&self) -> String {
        format!("{}:{:02}", self.ticks / SECOND / 60, self.ticks / SECOND % 60)
    }
}

/// Something to be seen and heard, and where.
#[derive(Event, Clone, Copy)]
#[event(transient)]
pub struct Effect(pub Cue, pub Vec2);

#[derive(Clone, Copy)]
pub enum Cue {
    Bolt,
    Hit(f32),
    Kill,
    Thunder,
    Dash,
    Hurt,
    Gem,
    Treat,
    Level,
    Curse,
    Roar,
    Won,
    Lost,
}

/// The class of the map's fires.
#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Brazier {}

#[derive(Resource)]
#[resource(transient)]
pub struct Sheets {
    witch: Handle<SpriteSheet>,
    pub items: Handle<SpriteSheet>,
    monsters: [Handle<SpriteSheet>; 6],
}

/// What nearly every rule needs.
#[derive(SystemParam)]
struct Battle<'w> {
    run: ResMut<'w, Run>,
    turn: ResMut<'w, NextState<Turn>>,
    sheets: Res<'w, Sheets>,
    random: Res<'w, Random>,
    commands: Commands<'w>,
    effects: EventWriter<'w, Effect>,
}

impl Battle<'_> {
    fn show(&mut self, cue: Cue, at: Vec2) {
        self.effects.send(Effect(cue, at));
    }

    fn spawn_item(&mut self, item: impl Component, clip: &'static str, at: Vec2) {
        self.commands.spawn((item, actor(&self.sheets.items, clip, at)));
    }
}

/// Directions that are evenly spread, from the angle `first` on.
pub fn around(count: u32, first: f32) -> impl Iterator<Item = Vec2> {
    (0..count).map(move |index| Vec2::from_angle(first + TAU * index as f32 / count as f32))
}

/// An animated sprite that lasts no longer than the run.
fn actor(sheet: &Handle<SpriteSheet>, clip: &'static str, at: Vec2) -> impl Bundle + use<> {
    let sprite = Sprite::new(sheet.clone());
    (sprite, Animation::new(clip), Transform::from_translation(at), DespawnOnExit(Scene::Graveyard))
}

pub fn plugin(app: &mut App) {
    app.add_plugin(SpritePlugin).add_plugin(AsepritePlugin).add_plugin(LevelPlugin::new().class::<Brazier>("Brazier"));
    let assets = app.world().resource::<Assets>();
    let sheet = |name: &str| assets.load_as(format!("sprites/{name}.json"));
    let monsters = monsters::STATS.map(|stats| sheet(stats.sheet));
    let sheets = Sheets { witch: sheet("witch"), items: sheet("items"), monsters };
    app.insert_resource(sheets).init_resource::<Run>().init_resource::<Crowd>();
    app.insert_state(Scene::Title).insert_state(Turn::Idle).add_event::<Effect>().add_event::<weapons::Hit>();

    app.bind(Play::Move, Binding::WASD).bind(Play::Move, Binding::ARROWS).bind(Play::Move, Stick::Left);
    app.bind(Play::Dash, KeyCode::Space).bind(Play::Dash, GamepadButton::South);
    app.bind(Play::Pause, KeyCode::Escape).bind(Play::Pause, GamepadButton::Start);
    app.add_actions::<Flow>().add_actions::<Upgrade>();

    let fight = (
        (|mut run: ResMut<Run>| run.ticks += 1, witch::walk),
        (waves::summon, monsters::jostle, monsters::chase, monsters::cast_curses, monsters::fly_curse),
        (weapons::cast_bolts, weapons::fly_bolts, weapons::turn_moons, weapons::call_storm),
        (pickups::collect, upgrades::level_up, witch::suffer, weapons::wound),
    );
    app.add_systems(Startup, enter_graveyard).add_systems(OnEnter(Scene::Graveyard), witch::begin);
    app.add_systems(FixedUpdate, fight.run_if(in_state(Turn::Fight)));
    app.add_systems(FixedUpdate, (upgrades::choose.run_if(in_state(Turn::Choose)), follow_menus));

    let types = app.saved_types();
    types.state::<Scene>("Scene").state::<Turn>("Turn").resource::<Run>("Run").component::<Brazier>("Brazier");
    types.component::<witch::Figure>("Figure").component::<Monster>("Monster").component::<Boss>("Boss");
    types.component::<Curse>("Curse").component::<Pickup>("Pickup");
    types.component::<Bolt>("Bolt").component::<weapons::Moon>("Moon");
}

fn enter_graveyard(world: &mut World) -> Result<(), LevelError> {
    let map = world.resource::<Assets>().load_as("level/graveyard.tmx");
    Level::new(map).sorted("Props").spawn(world).map(drop)
}

fn follow_menus(actions: Res<Actions<Flow>>, mut scene: ResMut<NextState<Scene>>, mut turn: ResMut<NextState<Turn>>) {
    if actions.just_pressed(Flow::Start) {
        scene.set(Scene::Graveyard);
        turn.set(Turn::Fight);
    } else if actions.just_pressed(Flow::Leave) {
        scene.set(Scene::Title);
        turn.set(Turn::Idle);
    }
}
