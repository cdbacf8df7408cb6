//! Mapped input. The window shows the bindings; name a TOML file on the command line to load others.

use stoa::Modifier;
use stoa::prelude::*;

#[derive(Action, Clone, Copy)]
enum Play {
    Move,
    Dash,
    Recolor,
}

#[derive(Component)]
struct Player {
    at: Vec2,
    hue: f32,
}

fn steer(mut players: Query<&mut Player>, actions: Res<Actions<Play>>, time: Res<Time>) {
    let speed = if actions.pressed(Play::Dash) { 900.0 } else { 300.0 };
    players.for_each(|mut player| {
        player.at += actions.axis2(Play::Move).clamp_length_max(1.0) * speed * time.delta_secs();
        player.hue += if actions.just_pressed(Play::Recolor) { 70.0 } else { 0.0 };
    });
}

fn main() -> Result<AppExit, Box<dyn std::error::Error>> {
    let mut map = ActionMap::default();
    map.bind(Play::Move, Binding::WASD).bind(Play::Move, Binding::ARROWS).bind(Play::Move, Stick::Left);
    map.bind(Play::Dash, Modifier::Shift).bind(Play::Dash, GamepadButton::RightTrigger);
    map.bind(Play::Recolor, KeyCode::Space).bind(Play::Recolor, Binding::from(KeyCode::KeyC).with(Modifier::Ctrl));
    std::env::args_os().nth(1).map_or(Ok(()), |path| map.load(path))?;

    let mut app = App::new();
    app.world_mut().spawn(Player { at: Vec2::new(640.0, 360.0), hue: 190.0 });
    app.world_mut().spawn((Text::new(map.to_toml()), Transform::from_xy(24.0, 20.0)));
    app.add_plugin(WindowPlugin::new("Actions")).insert_resource(map).add_systems(FixedUpdate, steer);
    app.add_layer(Circles::at(field!(Player, at)).hue(field!(Player, hue)).fixed_radius(24.0).interpolate(100.0));
    Ok(app.add_layer(Texts::new()).run()?)
}
