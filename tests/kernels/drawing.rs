//! Layers whose fields are on the GPU, against the same layers when they are on the CPU.

use std::time::Duration;

use stoa::prelude::*;
use stoa::{BLOCK_ROWS, KernelTarget, Kernels, Layer, Profiler, RenderError, Screenshot};

const SIZE: [u32; 2] = [96, 64];
/// A tick and a bit, so that frames fall between ticks.
const FRAME: Duration = Duration::from_millis(21);

#[derive(Component, Clone, Copy)]
#[component(soa)]
struct Ball {
    at: Vec2,
    size: f32,
}

/// Not split, and with fields that are not words.
#[derive(Component, Clone, Copy)]
struct Spark {
    is_lit: bool,
    at: Vec2,
    color: Color,
}

/// No kernel touches it.
#[derive(Component, Clone, Copy)]
#[component(soa)]
struct Hue(f32);

#[derive(Component, Clone, Copy)]
struct Slow;

#[kernel]
fn drift(ball: &mut Ball, _: Without<Slow>) {
    ball.at += Vec2::new(2.5, ball.size);
}

#[kernel]
fn flicker(spark: &mut Spark) {
    spark.at.x += 3.0;
    spark.is_lit = !spark.is_lit;
}

fn balls() -> Circles {
    Circles::at(field!(Ball, at)).radius(field!(Ball, size)).hue(field!(Hue, 0))
}

fn sparks() -> Circles {
    Circles::at(field!(Spark, at)).color(field!(Spark, color))
}

/// Spawns into two tables, of which `drift` runs on one.
fn scatter(world: &mut World, count: usize) {
    let mut rng = Random::new(world.len() as u64).rng();
    for _ in 0..count {
        let mut point = || Vec2::new(rng.range(-20.0..96.0), rng.range(-10.0..64.0));
        let (at, beside) = (point(), point());
        let color = Color::rgba(rng.range(0..255), 200, rng.range(0..255), 180);
        let spark = Spark { is_lit: rng.chance(0.5), at: beside, color };
        let parts = (Ball { at, size: rng.range(0.2..1.5) }, Hue(rng.range(0.0..360.0)), spark);
        _ = if rng.chance(0.2) { world.spawn((parts, Slow)) } else { world.spawn(parts) };
    }
}

/// Two apps that differ only in that the first runs its kernels on the GPU.
struct Twins {
    apps: [App; 2],
    /// The bytes that the first has sent and fetched in its latest frame.
    traffic: [u64; 2],
}

impl Twins {
    fn new(count: usize, add_layers: impl Fn(&mut App)) -> Self {
        Self::on(|| RenderPlugin::offscreen(SIZE), count, add_layers)
    }

    fn on(device: impl Fn() -> Result<RenderPlugin, RenderError>, count: usize, add_layers: impl Fn(&mut App)) -> Self {
        let apps = [KernelTarget::Gpu, KernelTarget::Cpu].map(|target| {
            let mut app = App::new();
            app.add_plugin(device().unwrap()).run_kernels_on(target).add_systems(FixedUpdate, (drift, flicker));
            add_layers(&mut app);
            scatter(app.world_mut(), count);
            app
        });
        Self { apps, traffic: [0; 2] }
    }

    fn both(&mut self, mut change: impl FnMut(&mut World)) -> &mut Self {
        self.apps.iter_mut().for_each(|app| change(app.world_mut()));
        self
    }

    /// Draws a frame of each, which must be the same.
    #[track_caller]
    fn frame(&mut self, duration: Duration) -> &mut Self {
        let before = self.kernels().stats();
        let [on_gpu, on_cpu]: [Screenshot; 2] = self.apps.each_mut().map(|app| {
            app.step(duration);
            app.world().resource::<Renderer>().capture().unwrap()
        });
        assert!(on_cpu.pixels().iter().any(|pixel| *pixel != on_cpu.pixels()[0]), "the picture is blank");
        let differing = on_gpu.pixels().iter().zip(on_cpu.pixels()).filter(|(a, b)| a != b).count();
        assert_eq!(differing, 0, "pixels differ");
        let (now, drawn) = (self.kernels().stats(), self.renderer().stats());
        self.traffic =
            [now.upload_bytes - before.upload_bytes + drawn.upload_bytes, now.download_bytes - before.download_bytes];
        self
    }

    /// Draws some frames, of which all but the first copy nothing.
    #[track_caller]
    fn settles(&mut self) -> &mut Self {
        self.frame(FRAME);
        for duration in [FRAME, Duration::from_millis(3), 2 * FRAME] {
            assert_eq!(self.frame(duration).traffic, [0, 0]);
        }
        assert_eq!((self.kernels().target(), self.kernels().stats().gpu_systems), (KernelTarget::Gpu, 2));
        self
    }

    fn kernels(&self) -> &Kernels {
        self.apps[0].world().resource()
    }

    fn renderer(&self) -> &Renderer {
        self.apps[0].world().resource()
    }
}

/// Moves some rows within a table, some to the other table and some out of the world, and adds new ones.
fn shuffle(world: &mut World) {
    let entities = Vec::from_iter(world.query_filtered::<Entity, (With<Ball>, Without<Slow>)>().iter());
    entities.iter().step_by(97).for_each(|&entity| _ = world.despawn(entity));
    entities.iter().skip(1).step_by(97).for_each(|&entity| _ = world.insert(entity, Slow));
    scatter(world, 40);
}

#[test]
fn quads_and_splats_copy_nothing_in_a_steady_frame() {
    for splat in [false, true] {
        let mut twins = Twins::new(3000, |app| {
            app.add_layer(balls().splat(splat)).add_layer(sparks().splat(splat));
            app.add_layer(balls().fixed_radius(0.5).interpolate(50.0).splat(splat));
        });
        assert_eq!(twins.settles().renderer().stats().splatted_layers, 3 * u32::from(splat));
    }
}

#[test]
fn a_shader_of_ones_own_reads_parts_of_lanes_and_bools() {
    const LAMPS: &str = "
        struct Varyings { @builtin(position) position: vec4f }
        fn vertex(instance: Instance, corner: vec2f) -> Varyings {
            return Varyings(world_to_clip(vec2f(instance.x, instance.y) + corner * f32(1u + instance.is_lit)));
        }
        fn fragment(in: Varyings) -> vec4f { return vec4f(1.0); }";
    let lamps = Layer::new("lamps", LAMPS).bind("x", field!(Spark, at.x)).bind("y", field!(Ball, at.y));
    Twins::new(100, |app| _ = app.add_layer(lamps.clone().bind("is_lit", field!(Spark, is_lit)))).settles();
}

#[test]
fn interpolation_follows_rows_that_move_within_a_tick_and_between_frames() {
    // The small device cuts the larger table into several chunks.
    for (buffer_bytes, chunks) in [(1 << 26, 2), (1 << 16, 3)] {
        let mut twins = Twins::on(
            || RenderPlugin::offscreen_within(SIZE, buffer_bytes, 16, 256),
            4000,
            |app| {
                app.add_layer(balls().interpolate(50.0)).add_layer(sparks().interpolate(50.0));
                app.add_systems(
                    FixedUpdate,
                    shuffle.after(drift).after(flicker).run_if(|time: Res<Time>| time.fixed().steps() == 8),
                );
            },
        );
        twins.settles().frame(FRAME).frame(FRAME).frame(FRAME);
        twins.both(shuffle).frame(Duration::ZERO).both(shuffle).frame(Duration::ZERO);
        assert_eq!(twins.frame(Duration::ZERO).traffic, [0, 0]);
        assert_eq!(twins.settles().renderer().stats().draw_calls, 2 * chunks);
    }
}

#[test]
fn a_spawn_a_despawn_or_a_write_moves_only_its_blocks() {
    type Change<'a> = &'a dyn Fn(&mut World);
    let mut twins = Twins::new(12 * BLOCK_ROWS, |app| _ = app.add_layer(balls().splat(true)));
    let row_bytes = size_of::<(Ball, Spark, Hue)>() as u64;
    let moving =
        |world: &mut World| world.query_filtered::<Entity, (With<Ball>, Without<Slow>)>().iter().nth(5).unwrap();
    let changes: [(u64, Change<'_>); 3] = [
        (1, &|world| scatter(world, 1)),
        (2, &|world| {
            let entity = moving(world);
            _ = world.despawn(entity);
        }),
        (1, &|world| {
            let entity = moving(world);
            world.get_mut::<Hue>(entity).unwrap().0 += 90.0;
        }),
    ];
    twins.settles();
    for (blocks, change) in changes {
        let fetched_before = twins.kernels().stats().download_bytes;
        let [sent, _] = twins.both(change).frame(FRAME).traffic;
        let (fetched, most) =
            (twins.kernels().stats().download_bytes - fetched_before, blocks * BLOCK_ROWS as u64 * row_bytes);
        assert!((1..=most).contains(&sent) && fetched <= most, "{sent} bytes went up and {fetched} came down");
        assert_eq!(twins.frame(FRAME).traffic, [0, 0]);
    }
}

#[test]
fn the_minimap_is_drawn_again_only_when_a_kernel_has_run() {
    let mut twins = Twins::new(200, |app| {
        let minimap =
            Minimap::new(Rect::from_min_size([0.0; 2], [48.0, 32.0]), Rect::from_min_size([0.0; 2], [96.0, 64.0]));
        app.add_layer(balls().views(Views::Minimap)).insert_resource(minimap);
    });
    assert!(twins.settles().renderer().stats().minimap_redrawn);
    twins.frame(Duration::ZERO);
    assert!(!twins.frame(Duration::ZERO).renderer().stats().minimap_redrawn);
}

#[test]
fn sorted_and_culled_layers_fetch_what_they_need_and_the_profiler_names_them() {
    let mut twins = Twins::new(500, |app| {
        app.set_profiling(true).add_layer(balls()).add_layer(balls().sort_by(field!(Ball, at.y)));
        app.add_systems(Update, Culling::at(field!(Spark, at)).system()).add_layer(sparks().filter::<InView>());
    });
    twins.frame(FRAME).frame(FRAME).frame(FRAME);
    let moving = twins.apps[1].world_mut().query_filtered::<Entity, (With<Ball>, Without<Slow>)>().count();
    let systems = twins.apps[0].world().resource::<Profiler>().systems();
    let layers = systems.iter().filter(|system| system.name.starts_with("layer"));
    let expected = [("layer 2 (circles)", (moving * size_of::<Vec2>()) as u64)];
    assert_eq!(Vec::from_iter(layers.map(|layer| (layer.name, layer.download_bytes))), expected);
}

#[test]
fn text_follows_a_transform_that_a_kernel_moves() {
    #[kernel]
    fn slide(transform: &mut Transform) {
        transform.translation.x += 4.0;
    }

    let mut twins = Twins::new(0, |app| {
        app.add_systems(FixedUpdate, (slide, propagate_transforms).chain()).add_layer(Texts::new());
        app.world_mut().spawn((Text::new("Hi"), Transform::from_xy(10.0, 20.0)));
    });
    assert!(twins.frame(FRAME).frame(FRAME).traffic[1] > 0);
}

#[test]
fn layers_follow_kernels_to_the_cpu_and_back_and_through_a_restore() {
    let mut twins =
        Twins::new(1500, |app| _ = app.add_layer(balls().splat(true)).add_layer(sparks().interpolate(50.0)));
    twins.settles();
    let snapshots = twins.apps.each_mut().map(|app| app.snapshot().unwrap());
    twins.both(shuffle).settles();
    twins.apps.iter_mut().zip(&snapshots).for_each(|(app, snapshot)| app.restore(snapshot).unwrap());
    twins.frame(Duration::ZERO).settles();

    // The tick in which they move is not interpolated.
    for target in [KernelTarget::Cpu, KernelTarget::Gpu] {
        twins.apps[0].run_kernels_on(target);
        twins.apps.iter_mut().for_each(|app| app.step(FRAME));
        assert_eq!(twins.frame(FRAME).kernels().target(), target);
    }
    twins.settles();
}

#[test]
fn a_layer_with_no_memory_for_its_copies_is_drawn_from_the_cpu() {
    let mut twins = Twins::new(3000, |_| ());
    twins.apps.iter_mut().for_each(|app| app.step(FRAME));
    let in_use = twins.renderer().memory().bytes;
    twins.apps[0].world_mut().resource_mut::<Kernels>().set_memory_limit(in_use);
    twins.apps.iter_mut().for_each(|app| _ = app.add_layer(sparks()));
    assert_eq!(twins.frame(FRAME).frame(FRAME).kernels().target(), KernelTarget::Cpu);
}
