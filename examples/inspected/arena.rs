//! The bomb arena with the inspector, which F2 opens.

#[path = "../bomb_arena/rules/mod.rs"]
mod rules;
#[path = "../bomb_arena/session.rs"]
mod session;
#[path = "../bomb_arena/view/mod.rs"]
mod view;

use stoa::prelude::*;
use stoa_inspector::InspectorPlugin;

fn game() -> App {
    let mut app = App::new();
    app.add_plugin(rules::Rules {
        bots: 100,
        match_seconds: 60,
        autopilot: false,
        first_scene: rules::scene::Scene::Title,
    });
    app
}

fn main() -> Result<AppExit, RunError> {
    let mut app = game();
    app.add_plugin(WindowPlugin::new(view::TITLE)).add_plugin(view::plugin).add_plugin(session::plugin);
    app.add_plugin(InspectorPlugin::default().constructor(game)).run()
}
