use super::{ALONE, Game};
use crate::rules::Rules;
use crate::rules::arena::CELL;
use crate::rules::bots::Bot;
use crate::rules::players::{Body, Crowd, Intent};
use crate::rules::scene::Scene;

fn bots(game: &mut Game) -> Vec<(Bot, Intent, Body)> {
    game.world().query::<(&Bot, &Intent, &Body)>().iter().map(|(bot, intent, body)| (*bot, *intent, *body)).collect()
}

#[test]
fn each_makes_one_dry_run_in_the_countdown_which_changes_nothing() {
    let mut game = Game::new(Rules { bots: 100, first_scene: Scene::Countdown, ..ALONE });
    let mut expected = bots(game.play(1));
    let ready_halfway = bots(game.play(149)).iter().filter(|(bot, ..)| bot.dry_runs > 0).count();
    assert!((30..70).contains(&ready_halfway), "they are spread over it");

    expected.iter_mut().for_each(|(bot, ..)| bot.dry_runs = 1);
    assert_eq!((bots(game.play(150)), game.scene()), (expected, Scene::Match));
}

#[test]
fn the_seed_decides_where_they_go() {
    let [first, again, other] = [3, 3, 4].map(|seed| {
        let mut game = Game::new(Rules { bots: 20, ..ALONE });
        game.0.insert_resource(stoa::Random::new(seed));
        Vec::from_iter(bots(game.play(30)).iter().map(|(.., body)| body.at))
    });
    assert_eq!(first, again);
    assert!(first.iter().zip(&other).all(|(first, other)| first != other));
}

#[test]
fn first_routes_of_one_to_four_targets_run_out_at_different_times() {
    let mut game = Game::new(Rules { bots: 200, ..ALONE }).calm();
    let queued = |game: &mut Game| Vec::from_iter(bots(game).iter().map(|(bot, ..)| bot.queued));
    let mut before = queued(&mut game);
    assert!(before.iter().enumerate().all(|(index, &queued)| queued == index % 4 + 1));

    // How many plan a new route, in each second. Were all first routes as long, one of these would have most of them.
    let mut plans = [0; 6];
    for tick in 0..360 {
        let now = queued(game.play(1));
        plans[tick / 60] += now.iter().zip(&before).filter(|(now, before)| now > before).count();
        before = now;
    }
    assert!(plans.iter().sum::<usize>() > 120 && plans.iter().all(|&plans| plans <= 60), "{plans:?}");
}

#[test]
fn ten_times_the_bots_have_ten_times_the_map_and_each_as_many_neighbours() {
    let [(cells, neighbours), (more_cells, as_many)] = [400, 4000].map(|count| {
        let mut game = Game::new(Rules { bots: count, ..ALONE });
        let (bots, crowd) = (bots(game.play(1)), game.world().resource::<Crowd>());
        let found: usize = bots.iter().map(|(.., body)| crowd.within_radius(body.at, 8.0 * CELL).count()).sum();
        (game.map().cells().len() as f32, found as f32 / count as f32)
    });
    assert!((9.5..10.5).contains(&(more_cells / cells)), "{cells} and {more_cells} cells");
    assert!(neighbours > 3.0 && (0.85..1.15).contains(&(as_many / neighbours)), "{neighbours} and {as_many}");
}
