//! What the library asks of the heap: nothing in a steady frame, and nothing for good.

#[cfg(feature = "serde")]
mod checkpoints;
mod meter;
mod observers;
mod reflection;
mod relations;
mod scheduling;
mod snapshots;
mod soak;
mod sparse;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use stoa::prelude::*;
use stoa::{BLOCK_ROWS, Hook, Lookup, PerBlock, Related};

use meter::Meter;

/// Enough for the events of two frames and the entities of a few to have come and gone many times.
const WARM_UP: usize = 60;
const FRAMES: usize = 126;

/// The queue by which work enters a rayon pool allocates a block for so many entries.
const ENTRIES_PER_BLOCK: usize = 63;

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// Takes long enough that the caller is found worth a thread.
fn dawdle() {
    std::thread::sleep(Duration::from_micros(300));
}

/// Checks a set-up whose fixed systems have no flush between them, and so enter the pool once a tick.
#[track_caller]
fn assert_steady(set_up: impl Fn(&mut App)) {
    #[derive(Resource, Default)]
    struct RunsOnWorkers(AtomicUsize);

    for threads in [1, 4] {
        let meter = Meter::start();
        let witness = move |runs: Res<RunsOnWorkers>| {
            dawdle();
            if rayon::current_thread_index().is_some() && runs.0.fetch_add(1, Relaxed) == 0 {
                rayon::broadcast(|_| meter.watch_this_thread());
            }
        };
        let mut app = App::new();
        app.threads(threads).insert_resource(RunsOnWorkers::default());
        app.add_systems(FixedUpdate, (witness, witness)).add_plugin(&set_up);

        (0..WARM_UP).for_each(|_| app.step(FRAME));
        assert!(meter.allocations.load(Relaxed) > 0);
        let allocations = meter.allocations_in(|| (0..FRAMES).for_each(|_| app.step(FRAME)));

        let (runs_on_workers, allowed) = match threads {
            1 => (0, 0),
            _ => (2 * (WARM_UP + FRAMES), FRAMES.div_ceil(ENTRIES_PER_BLOCK)),
        };
        assert_eq!(app.world().resource::<RunsOnWorkers>().0.load(Relaxed), runs_on_workers);
        assert!(allocations <= allowed, "{allocations} allocations in {FRAMES} frames on {threads} threads");
        assert_eq!(app.world().skipped_commands().count, 0);
    }
}

#[derive(Component, Clone, Copy, Default)]
#[component(soa, track)]
struct Position {
    x: f32,
    y: f32,
}

#[derive(Component, Clone, Default)]
struct Age(u32);

#[derive(Component, Clone)]
struct Tag;

#[derive(Event)]
struct Ping;

/// Despawns what has an [`Age`] after three ticks.
fn expire(mut mortals: Query<(Entity, &mut Age)>, mut commands: Commands) {
    mortals.for_each(|(entity, mut age)| {
        age.0 += 1;
        if age.0 == 3 {
            commands.despawn(entity);
        }
    });
}

/// Makes a system that spawns twenty mortals each time.
fn spawn_with<B: Bundle>(bundle: fn() -> B) -> impl FnMut(Commands) {
    move |mut commands| (0..20).for_each(|_| _ = commands.spawn((Age(0), bundle())))
}

#[test]
fn spawning_and_despawning() {
    let spawn_batch = |mut commands: Commands| commands.spawn_batch((0..50).map(|_| (Age(0), Tag)));
    assert_steady(|app| {
        app.add_systems(FixedUpdate, (spawn_with(Position::default), spawn_with(|| ()), spawn_batch, expire));
        app.add_systems(Update, spawn_with(|| Cosmetic));
    });
}

#[test]
fn bursts_that_pass_from_system_to_system() {
    let burst = |turn: u64| {
        move |time: Res<Time>, mut commands: Commands| {
            let count = if time.fixed().steps() % 6 == 2 * turn { 1500 } else { 1 };
            (0..count).for_each(|_| _ = commands.spawn(Age(2)));
        }
    };
    assert_steady(|app| _ = app.add_systems(FixedUpdate, (burst(0), burst(1), burst(2), expire)));
}

#[test]
fn several_commands_on_one_entity() {
    fn edit(mortals: Query<(Entity, Has<Tag>), With<Age>>, mut commands: Commands) {
        for (entity, tagged) in &mortals {
            commands.insert(entity, Position::default());
            if tagged { commands.remove::<Tag>(entity) } else { commands.insert(entity, Tag) }
        }
        let entity = commands.spawn(Age(0));
        commands.insert(entity, Tag);
    }
    assert_steady(|app| _ = app.add_systems(FixedUpdate, (edit, expire)));
}

/// Were the few taken out of the linker's map one by one, their tombstones would fill it after some 200 ticks.
#[test]
fn a_few_merged_commands_among_many() {
    fn edit(sparks: Query<Entity, With<Age>>, tagged: Query<Entity, With<Tag>>, mut commands: Commands) {
        sparks.iter().for_each(|spark| commands.despawn(spark));
        tagged.iter().for_each(|entity| commands.insert(entity, Tag));
        for _ in 0..96 {
            let spark = commands.spawn(());
            commands.insert(spark, Age(0));
        }
    }
    let (meter, mut app) = (Meter::start(), App::new());
    app.threads(1).add_systems(FixedUpdate, edit).world_mut().spawn_batch((0..13_700).map(|_| Tag));
    (0..WARM_UP).for_each(|_| app.tick());
    assert_eq!(meter.allocations_in(|| (0..300).for_each(|_| app.tick())), 0);
}

#[test]
fn events_conditions_and_profiling() {
    let send = |mut pings: EventWriter<Ping>| (0..30).for_each(|_| pings.send(Ping));
    let read = |mut pings: EventReader<Ping>| assert!(pings.read().len() > 0);
    assert_steady(|app| {
        app.set_profiling(true).add_systems(FixedUpdate, (send, read.run_if(every(FRAME * 3))));
        app.add_systems(Update, (read.run_if(on_event::<Ping>), send));
    });
}

#[test]
fn hooks() {
    #[derive(Component)]
    #[component(on_add = arm, on_remove = explode)]
    struct Mine;

    fn arm(mut hook: Hook) {
        let mine = hook.entity();
        hook.commands().insert(mine, Tag);
    }
    fn explode(mut hook: Hook) {
        hook.send_event(Ping);
        hook.commands().spawn(Age(0));
    }
    assert_steady(|app| _ = app.add_systems(FixedUpdate, (spawn_with(|| Mine), expire)));
}

#[test]
fn hierarchy_and_keys() {
    #[derive(Component, Clone, PartialEq, Eq, Hash)]
    #[component(key)]
    struct Serial(u64);

    fn grow(mut commands: Commands) {
        for _ in 0..10 {
            let root = commands.spawn(Age(0));
            let [left, right] = [(); 2].map(|()| commands.spawn(ChildOf(root)));
            let leaf = commands.spawn((ChildOf(left), Serial(root.to_bits())));
            commands.set_parent(leaf, right);
            commands.set_enabled(right, false);
        }
    }
    fn walk(roots: Query<Entity, With<Age>>, tree: Related<ChildOf>, serials: Lookup<Serial>) {
        roots.iter().for_each(|root| assert_eq!(tree.descendants(root).last(), serials.find(&Serial(root.to_bits()))));
    }
    assert_steady(|app| _ = app.add_systems(FixedUpdate, (grow, walk, expire)));
}

#[test]
fn change_tracking() {
    fn push(mut newcomers: Query<&mut Position, Added<Position>>) {
        newcomers.for_each(|mut position| position.x += position.y + 1.0);
    }
    fn watch(moved: Query<&Position, Changed<Position>>, mut gone: RemovedComponents<Position>) {
        assert!(moved.count() <= 20 && gone.read().len() <= 20);
    }
    assert_steady(|app| _ = app.add_systems(FixedUpdate, (spawn_with(Position::default), push, watch, expire)));
}

#[test]
fn required_components() {
    #[derive(Component)]
    #[require(Position, Tag = Tag)]
    struct Ship;

    assert_steady(|app| _ = app.add_systems(FixedUpdate, (spawn_with(|| Ship), expire)));
}

#[test]
fn cloning_a_tree() {
    assert_steady(|app| {
        let world = app.world_mut();
        let prefab = world.spawn((Age(0), Disabled));
        world.spawn_batch((0..5).map(|_| (ChildOf(prefab), Position::default(), Disabled)));
        app.add_systems(FixedUpdate, (move |mut commands: Commands| _ = commands.clone_tree(prefab), expire));
    });
}

#[test]
fn bulk_changes() {
    fn turn_over(world: &mut World) -> Result<(), EntityError> {
        world.spawn_batch((0..100).map(|n| (Age(n), Position::default())));
        world.insert_all::<With<Age>>(Tag)?;
        world.sort_by_key::<&Age, _>(|age| age.0 % 7);
        world.despawn_where::<&Age, ()>(|age| age.0.is_multiple_of(3));
        world.remove_all::<Tag, Added<Position>>();
        world.remove_all::<Position, ()>();
        assert_eq!(world.despawn_all::<With<Age>>(), 66);
        Ok(())
    }
    assert_steady(|app| _ = app.add_systems(FixedUpdate, turn_over));
}

/// Adds three blocks of entities. A loop that calls [`dawdle_once`] on each is always shared out.
fn add_crowd(app: &mut App) -> &mut App {
    app.world_mut().spawn_batch((0..3 * BLOCK_ROWS).map(|n| Position { x: n as f32, y: 0.0 }));
    app
}

fn dawdle_once(position: &Position) {
    if position.x == 0.0 {
        dawdle();
    }
}

#[test]
fn parallel_loops_with_commands_events_and_scratch() {
    type Picks = PerBlock<Vec<Entity>>;

    fn emit(mut crowd: Query<(Entity, &Position)>, mut out: (Commands, EventWriter<Ping>, Scratch<Picks>)) {
        let (commands, pings, picks) = &mut out;
        crowd.par_for_each_with((commands, pings, &mut **picks), |(commands, pings, picks), (entity, position)| {
            dawdle_once(&position);
            if position.x % 100.0 == 0.0 {
                commands.spawn(Age(0));
                pings.send(Ping);
                picks.push(entity);
            }
        });
        assert_eq!(picks.iter_mut().flat_map(|block| block.drain(..)).count(), 31);
    }
    assert_steady(|app| _ = add_crowd(app).add_systems(FixedUpdate, (emit, expire)));
}

#[test]
fn parallel_loops_reductions_and_staggered_turns() {
    fn drift(mut crowd: Query<&mut Position>, time: Res<Time>, random: Res<Random>) {
        crowd.par_for_each(|position| dawdle_once(&position));
        let visit = |count: &mut usize, position: Mut<Position>| {
            dawdle_once(&position);
            *count += 1;
        };
        assert_eq!(crowd.par_reduce(|| 0, visit, |a, b| a + b), 3 * BLOCK_ROWS);
        let step = random.stream("drift").rng().fraction();
        crowd.iter_staggered(time.stagger(4)).for_each(|mut position| position.y += step);
    }
    assert_steady(|app| _ = add_crowd(app).add_systems(FixedUpdate, drift));
}

#[test]
fn fused_row_systems() {
    fn drift(position: &mut Position, time: Res<Time>) {
        position.y += time.delta_secs();
    }
    assert_steady(|app| _ = add_crowd(app).add_systems(FixedUpdate, (drift, dawdle_once)));
}

#[test]
fn shrinking_returns_what_a_mass_despawn_freed() {
    fn swarm(mut commands: Commands) {
        for _ in 0..20_000 {
            let parent = commands.spawn((Age(0), Name::new("drone")));
            commands.insert(parent, Position::default());
            commands.spawn(ChildOf(parent));
        }
    }
    let meter = Meter::start();
    let mut app = App::new();
    app.threads(1).add_systems(FixedUpdate, (expire, |_: RemovedComponents<Age>| ())).step(FRAME);
    let at_rest = meter.bytes_in_use.load(Relaxed);

    app.add_systems(Startup, swarm);
    (0..6).for_each(|_| app.step(FRAME));
    assert!(app.world().is_empty());
    let held = meter.bytes_in_use.load(Relaxed) - at_rest;
    app.world_mut().shrink_to_fit();
    let kept = meter.bytes_in_use.load(Relaxed) - at_rest;
    assert!(kept < held / 200, "{kept} of {held} bytes were kept");
}

#[derive(States, Clone, Copy, Debug, PartialEq, Eq)]
enum Scene {
    Title,
    Match,
}

#[test]
fn restarting_a_state_each_tick() {
    let restart = |mut next: ResMut<NextState<Scene>>| next.set(Scene::Title);
    assert_steady(|app| {
        app.insert_state(Scene::Title).add_systems(FixedUpdate, restart.run_if(in_state(Scene::Title)));
        app.add_systems(OnEnter(Scene::Title), spawn_with(|| DespawnOnExit(Scene::Title)));
    });
}

#[test]
fn a_hundred_scene_changes_leak_nothing() {
    #[derive(Resource)]
    struct Level(Vec<u8>);

    fn build(scene: Res<State<Scene>>, mut commands: Commands) {
        for _ in 0..200 {
            let root = commands.spawn((DespawnOnExit(scene.get()), Name::new(String::from("root"))));
            commands.spawn((ChildOf(root), Position::default(), Disabled));
            commands.spawn((Cosmetic, DespawnOnExit(scene.get())));
        }
        let saved = vec![1_u8; 1000];
        commands.insert_scoped_resource(scene.get(), Level(saved.clone()));
        commands.add_scoped_cleanup(scene.get(), move |world| assert_eq!(world.resource::<Level>().0, saved));
    }
    fn flip(scene: Res<State<Scene>>, mut next: ResMut<NextState<Scene>>, _: RemovedComponents<Position>) {
        next.set(if scene.get() == Scene::Title { Scene::Match } else { Scene::Title });
    }

    // The first hash map of a process may allocate its seeds for good.
    World::new().spawn(Name::new("seeds"));
    let meter = Meter::start();
    let mut app = App::new();
    app.threads(1).insert_state(Scene::Title).add_systems(FixedUpdate, flip);
    app.add_systems(OnEnter(Scene::Title), build).add_systems(OnEnter(Scene::Match), build);
    let [settled, later] = [20, 100].map(|changes| {
        (0..changes).for_each(|_| app.step(FRAME));
        assert_eq!(app.world().len(), 600);
        meter.bytes_in_use.load(Relaxed)
    });
    assert_eq!(later, settled);
    drop(app);
    assert_eq!(meter.bytes_in_use.load(Relaxed), 0);
}

#[test]
fn the_first_frame_has_no_caches_to_build_and_no_threads_to_start() {
    #[derive(SystemParam)]
    struct Nested<'w>(ParamSet<'w, (Query<'w, &'static Age>, Query<'w, &'static mut Age>)>);

    let meter = Meter::start();
    let mut app = App::new();
    app.threads(4).add_systems(Startup, spawn_with(|| Tag)).add_plugin(HeadlessPlugin::frames(0));
    app.add_systems(FixedUpdate, (|mut ages: Nested| assert_eq!(ages.0.p1().count(), 20), dawdle));
    app.add_systems(Update, |tagged: Query<&Tag>| assert_eq!(tagged.count(), 20)).run().unwrap();
    meter.allocations.store(0, Relaxed);
    app.step(FRAME);
    assert_eq!(meter.allocations.load(Relaxed), 0);
}

#[test]
fn a_ring_of_snapshots_with_a_rollback_in_every_frame() {
    #[derive(Event, Clone)]
    struct Pong;

    fn drift(position: &mut Position) {
        position.x += 1.0;
    }
    fn adopt(mut parent: Local<Option<Entity>>, mut commands: Commands) {
        let parent = *parent.get_or_insert_with(|| commands.spawn(Name::new("parent")));
        commands.spawn((Age(0), ChildOf(parent)));
    }
    fn index(mut all: Query<(Entity, &Position)>, mut grid: ResMut<SpatialGrid<Entity>>) {
        grid.rebuild(&mut all, |(entity, position)| ([position.x, position.y], entity));
    }
    fn echo(mut removed: RemovedComponents<Age>, mut pongs: EventWriter<Pong>) {
        removed.read().for_each(|_| pongs.send(Pong));
    }

    let meter = Meter::start();
    let mut app = App::new();
    app.threads(1).insert_resource(SpatialGrid::<Entity>::new(8.0));
    app.add_systems(FixedUpdate, (drift, spawn_with(Position::default), adopt, expire, index, echo));
    app.world_mut().spawn_batch((0..2 * BLOCK_ROWS).map(|_| Position::default()));

    let mut ring = <[Snapshot; 8]>::default();
    for frame in 0..WARM_UP + FRAMES {
        if frame == WARM_UP {
            assert!(meter.allocations.swap(0, Relaxed) > 0);
        }
        app.snapshot_into(&mut ring[frame % 8]).unwrap();
        let first = frame - frame % 5;
        app.restore(&ring[first % 8]).unwrap();
        for tick in first..frame {
            app.tick();
            app.snapshot_into(&mut ring[(tick + 1) % 8]).unwrap();
        }
        assert_eq!(app.world().checksum(), ring[frame % 8].checksum());
        app.step(FRAME);
    }
    assert_eq!(meter.allocations.load(Relaxed), 0);
    assert_eq!(app.world().resource::<Time>().fixed().steps(), (WARM_UP + FRAMES) as u64);
}
