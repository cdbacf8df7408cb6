//! Two ships shoot at each other. Nothing here knows about the network or about rollback.

use stoa::prelude::*;

pub const PLAYERS: usize = 2;
pub const ARENA: Vec2 = Vec2::new(800.0, 600.0);
const RELOAD_TICKS: u32 = 12;

#[derive(Action, Clone, Copy)]
pub enum Play {
    Move,
    Fire,
}

#[derive(Component, Clone, Copy)]
#[component(soa)]
pub struct Disc {
    pub at: Vec2,
    pub radius: f32,
    pub hue: f32,
}

#[derive(Component, Clone, Copy)]
pub struct Ship {
    pub player: usize,
    reload: u32,
}

#[derive(Component, Clone, Copy)]
struct Shot {
    velocity: Vec2,
    target: Entity,
}

#[derive(Event, Clone, Copy)]
struct Hit(Entity);

#[derive(Resource, Clone, Copy, Default)]
pub struct Score(pub [u32; PLAYERS]);

pub fn new() -> App {
    let mut app = App::new();
    for (player, x, hue) in [(0, 0.25, 200.0), (1, 0.75, 20.0)] {
        let disc = Disc { at: ARENA * Vec2::new(x, 0.5), radius: 20.0, hue };
        app.world_mut().spawn((Ship { player, reload: 0 }, disc, Actions::<Play>::default()));
    }
    app.insert_resource(Score::default()).add_systems(FixedUpdate, (steer, fire, fly, respawn).chain());
    app
}

/// What a restless player would do in a tick. It changes its mind often, so it is hard to predict.
pub fn bot(player: usize, tick: u64) -> Actions<Play> {
    let mut rng = Random::new(player as u64).keyed(tick / 5);
    let mut actions = Actions::default();
    actions.set(Play::Move, rng.direction());
    actions.set(Play::Fire, if rng.chance(0.5) { Vec2::X } else { Vec2::ZERO });
    actions
}

fn steer(disc: &mut Disc, actions: &Actions<Play>, time: Res<Time>) {
    let velocity = actions.axis2(Play::Move).clamp_length_max(1.0) * 300.0;
    disc.at = (disc.at + velocity * time.delta_secs()).clamp(Vec2::ZERO, ARENA);
}

/// Shots are aimed at where the other ship is now, so the game is in the dodging.
fn fire(
    mut guns: Query<(Entity, &mut Ship, &Disc, &Actions<Play>)>,
    ships: Query<(Entity, &Disc), With<Ship>>,
    mut commands: Commands,
) {
    for (shooter, mut ship, disc, actions) in &mut guns {
        ship.reload = ship.reload.saturating_sub(1);
        let wants_to_fire = actions.pressed(Play::Fire) || actions.just_pressed(Play::Fire);
        if wants_to_fire && ship.reload == 0 {
            ship.reload = RELOAD_TICKS;
            for (target, other) in ships.iter().filter(|&(target, _)| target != shooter) {
                let velocity = (other.at - disc.at).normalize_or(Vec2::X) * 500.0;
                commands.spawn((Shot { velocity, target }, Disc { radius: 4.0, ..*disc }));
            }
        }
    }
}

fn fly(
    mut shots: Query<(Entity, &Shot, &mut Disc)>,
    ships: Query<&Disc, Without<Shot>>,
    time: Res<Time>,
    mut hits: EventWriter<Hit>,
    mut commands: Commands,
) {
    shots.for_each(|(entity, shot, mut disc)| {
        disc.at += shot.velocity * time.delta_secs();
        let strikes = ships.get(shot.target).is_ok_and(|ship| ship.at.distance(disc.at) < ship.radius + disc.radius);
        if strikes {
            hits.send(Hit(shot.target));
        }
        if strikes || disc.at != disc.at.clamp(Vec2::ZERO, ARENA) {
            commands.despawn(entity);
        }
    });
}

fn respawn(
    mut hits: EventReader<Hit>,
    mut ships: Query<(&Ship, &mut Disc)>,
    random: Res<Random>,
    mut score: ResMut<Score>,
) -> Result<(), QueryError> {
    for &Hit(victim) in hits.read() {
        let ((ship, mut disc), mut rng) = (ships.get_mut(victim)?, random.of(victim));
        disc.at = ARENA * Vec2::new(rng.fraction(), rng.fraction());
        score.0[1 - ship.player] += 1;
    }
    Ok(())
}
