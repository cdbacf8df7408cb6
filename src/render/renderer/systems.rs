//! How an app comes to draw: its list of layers, and the systems that hand them to the renderer.

use stoa_derive::Resource;

use super::Renderer;
use crate::app::{App, Draw, Startup, WarmUp, WarmUpStatus};
use crate::assets::{AssetPlugin, Assets};
use crate::render::error::RenderError;
use crate::render::layers::{AnyLayer, GizmoQueue, IntoLayer, ParticlePool, PropagationCheck};
use crate::render::post::{PostEffect, PostEffects};
use crate::render::view::{Camera, Screen, fit_cameras};
use crate::world::{Pace, World};

/// The layers, in the order that they are drawn.
#[derive(Resource, Default)]
#[resource(transient)]
struct Layers(Vec<AnyLayer>);

impl App {
    /// Adds a layer, which is drawn over the earlier ones, and the [`Camera`] and [`Assets`] if there are none.
    ///
    /// Without a window or a [`RenderPlugin`](crate::RenderPlugin), nothing is drawn and no GPU is touched.
    /// A mistake in the layer comes back once, as a [`RenderError`] from the warm-up or the render system.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// #[derive(Component)]
    /// struct Ship { at: Vec2 }
    ///
    /// let at = field!(Ship, at);
    /// let shadows = Circles::at(at).fixed_radius(14.0).fixed_color(Color::BLACK);
    /// App::new().add_layer(shadows).add_layer(Circles::at(at).fixed_radius(12.0));
    /// ```
    pub fn add_layer(&mut self, layer: impl IntoLayer) -> &mut Self {
        self.prepare_to_render();
        let layer = layer.into_layer(self);
        self.world_mut().resource_mut::<Layers>().0.push(layer);
        self
    }

    /// Adds an effect at the end of the [`PostEffects`], which is applied to what the cameras draw.
    ///
    /// A mistake in it comes back once, as for a [layer](Self::add_layer).
    pub fn add_post_effect(&mut self, effect: PostEffect) -> &mut Self {
        self.prepare_to_render();
        self.world_mut().resource_mut::<PostEffects>().push(effect);
        self
    }

    /// Adds a layer in `Startup`, and so over those that the game adds before then.
    pub(crate) fn add_layer_on_top(&mut self, layer: impl IntoLayer) -> &mut Self {
        self.prepare_to_render();
        let mut layer = Some(layer.into_layer(self));
        self.add_systems(Startup, move |world: &mut World| world.resource_mut::<Layers>().0.extend(layer.take()))
    }

    pub(crate) fn prepare_to_render(&mut self) {
        self.add_plugin(AssetPlugin).world_mut().init_resource::<Camera>();
        self.init_resource::<PostEffects>();
        if self.world().get_resource::<Layers>().is_none() {
            self.insert_resource(Layers::default()).add_systems(Draw, render).on_pass(before_pass);
            // Or the next frame would blend the restored state with the abandoned one.
            self.on_restore(|world| before_pass(world, Pace::Fixed));
        }
    }

    pub(crate) fn install_renderer(&mut self, renderer: Renderer) {
        self.prepare_to_render();
        #[cfg(feature = "kernels")]
        self.insert_resource(crate::kernel::RendererGpu(renderer.gpu.clone()));
        fit_camera(self.insert_resource(renderer).add_systems(WarmUp, warm_up).world_mut());
        self.on_pass(PropagationCheck::before_pass);
        GizmoQueue::of(self);
        ParticlePool::of(self);
        note_renderer(self.world_mut());
    }
}

/// The system that uploads what has changed and draws the frame, in the [`Draw`] stage.
///
/// It is public so that other systems can be ordered around it.
///
/// ```
/// # use stoa::prelude::*;
/// fn log_cost(renderer: Res<Renderer>) {
///     println!("{:?}", renderer.stats().draw_time);
/// }
///
/// App::new().add_plugin(RenderPlugin::offscreen([64, 64])?).add_systems(stoa::Draw, log_cost.after(stoa::render));
/// # Ok::<(), stoa::RenderError>(())
/// ```
///
/// # Errors
/// If a layer cannot be drawn, or the GPU fails.
pub fn render(world: &mut World) -> Result<(), RenderError> {
    with_renderer(world, |renderer, world, layers| {
        PropagationCheck::before_drawing(world);
        renderer.render(world, layers)
    })
}

/// Waits for the images that are loading, and then builds the pipelines and uploads all that there is.
fn warm_up(world: &mut World) -> Result<(), RenderError> {
    if world.get_resource::<Assets>().is_some_and(|assets| !assets.progress().is_done()) {
        world.resource_mut::<WarmUpStatus>().set_pending();
        return Ok(());
    }
    with_renderer(world, Renderer::warm_up)
}

/// The target may have been resized, or the game may have inserted another camera or resolution.
pub(crate) fn fit_camera(world: &mut World) {
    let Some(renderer) = world.get_resource::<Renderer>() else { return };
    let screen = Screen::new(renderer.target.canvas(), world.get_resource());
    world.resource_mut::<Renderer>().screen = screen;
    screen.mapping().install(world);
    fit_cameras(world, screen.size);
}

/// Gizmos and particles are recorded only while there is a renderer, which a game may move from app to app.
fn note_renderer(world: &mut World) {
    let has_renderer = world.get_resource::<Renderer>().is_some();
    if let Some(queue) = world.get_resource_mut::<GizmoQueue>() {
        queue.has_renderer = has_renderer;
    }
    if let Some(pool) = world.get_resource_mut::<ParticlePool>() {
        pool.has_renderer = has_renderer;
    }
}

fn before_pass(world: &mut World, pace: Pace) {
    fit_camera(world);
    note_renderer(world);
    if pace == Pace::Fixed && world.get_resource::<Renderer>().is_some() {
        world.resource_scope(|world, renderer: &mut Renderer| renderer.scene.before_tick(world));
    }
}

fn with_renderer(
    world: &mut World,
    work: fn(&mut Renderer, &mut World, &[AnyLayer]) -> Result<(), RenderError>,
) -> Result<(), RenderError> {
    if world.get_resource::<Renderer>().is_none() {
        return Ok(());
    }
    fit_camera(world);
    world.resource_scope(|world, renderer: &mut Renderer| {
        world.resource_scope(|world, layers: &mut Layers| work(renderer, world, &layers.0))
    })
}
