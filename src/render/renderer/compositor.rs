//! The views of a frame, and the passes that put them together.
//!
//! Each view fills a picture, so no shader need know where it ends up. A camera that fills the screen draws straight
//! on it unless there are post effects, and the screen is the window unless it has a virtual resolution. A plain frame is
//! therefore one pass.

use std::sync::OnceLock;

use glam::Vec2;
use wgpu::{BlendState, FilterMode, LoadOp};

use super::painters::{Painters, Step};
use crate::app::Time;
use crate::gpu::Uploader;
use crate::render::layers::Textures;
use crate::render::post::ChainPainter;
use crate::render::target::{Canvas, Picture, begin_pass};
use crate::render::view::{
    Blit, Camera, CameraBinding, GpuMinimap, Minimap, Pipelines, Projection, Screen, Views, cameras, settle_cameras,
};
use crate::values::{Color, Rect};
use crate::world::World;

pub struct Compositor {
    pipelines: Pipelines,
    /// Those that draw, in order.
    cameras: Vec<GpuCamera>,
    screen: CameraBinding,
    letterbox: Option<Letterbox>,
    pub effects: ChainPainter,
    pub minimap: GpuMinimap,
    blits: Blits,
    /// The colour where there is no camera.
    gaps: Color,
}

struct GpuCamera {
    view: CameraBinding,
    scale: ViewScale,
    background: Color,
    output: Output,
}

enum Output {
    /// All of it, under any other camera.
    Screen,
    /// `backdrop` is that part of the screen as a view.
    Area { picture: Picture, place: Rect, backdrop: CameraBinding },
    /// It goes by way of a picture, so that the camera may see the image.
    Image { picture: Picture, texture: wgpu::Texture },
}

/// What there is while the screen is not the window.
struct Letterbox {
    picture: Picture,
    place: Rect,
    bars: Color,
    window: CameraBinding,
}

/// Each is built when it is first needed.
#[derive(Default)]
struct Blits {
    area: OnceLock<Blit>,
    image: OnceLock<Blit>,
    screen: OnceLock<Blit>,
}

/// How large things are in a view.
#[derive(Clone, Copy)]
pub struct ViewScale {
    /// Pixels to a logical pixel.
    pub scale_factor: f32,
    pub zoom: f32,
}

impl Compositor {
    pub fn new(pipelines: &Pipelines) -> Self {
        Self {
            pipelines: pipelines.clone(),
            cameras: Vec::new(),
            screen: CameraBinding::new(pipelines),
            letterbox: None,
            effects: ChainPainter::new(pipelines),
            minimap: GpuMinimap::new(pipelines),
            blits: Blits::default(),
            gaps: Camera::default().background,
        }
    }

    pub fn update(&mut self, world: &mut World, screen: &Screen, textures: &mut Textures, uploader: &mut Uploader<'_>) {
        let (cameras, time, gpu) = (cameras(world), world.resource::<Time>(), &self.pipelines.gpu.clone());
        let window = screen.window;
        let whole = |canvas: Canvas| Projection::upright(Vec2::ZERO, canvas.size, canvas.scale_factor);
        self.gaps = screen.bars.unwrap_or(Color::BLACK);
        self.screen.write(whole(screen.canvas), Some(time), uploader);

        let (picture, view) = self.letterbox.take().map(|old| (old.picture, old.window)).unzip();
        self.letterbox = screen.bars.map(|bars| {
            let mut view = view.unwrap_or_else(|| CameraBinding::new(&self.pipelines));
            view.write(whole(window), Some(time), uploader);
            let picture = Picture::reuse(picture, gpu, screen.canvas.size, window.format);
            Letterbox { picture, place: screen.place, bars, window: view }
        });

        let targets = cameras.iter().filter_map(|camera| camera.target.as_ref());
        textures.set_drawn_on(targets.filter(|image| image.is_loaded()), gpu, uploader);
        let mut old = std::mem::take(&mut self.cameras).into_iter();
        for camera in cameras.iter().filter(|camera| camera.is_active) {
            let Some((canvas, texture)) = canvas_of(camera, screen, textures) else { continue };
            let (view, output) = old.next().map(|old| (old.view, old.output)).unzip();
            let (picture, backdrop) = output.map_or((None, None), Output::into_parts);
            let output = if let Some(texture) = texture {
                Output::Image { picture: Picture::reuse(picture, gpu, canvas.size, canvas.format), texture }
            } else if canvas.size == screen.canvas.size && self.on_screen().next().is_none() {
                Output::Screen
            } else {
                let place = screen.pixels_of(camera.usable_area());
                let mut backdrop = backdrop.unwrap_or_else(|| CameraBinding::new(&self.pipelines));
                let part = Projection::upright(place.min / canvas.scale_factor, canvas.size, canvas.scale_factor);
                backdrop.write(part, Some(time), uploader);
                Output::Area { picture: Picture::reuse(picture, gpu, canvas.size, canvas.format), place, backdrop }
            };
            let projection = Projection::of(camera, canvas, time);
            let mut view = view.unwrap_or_else(|| CameraBinding::new(&self.pipelines));
            view.write(if screen.whole_pixels { projection.snapped() } else { projection }, Some(time), uploader);
            let scale = ViewScale { scale_factor: canvas.scale_factor, zoom: camera.usable_zoom() };
            self.cameras.push(GpuCamera { view, scale, background: camera.background, output });
        }
        self.minimap.update(world, &cameras, screen.canvas, gpu, uploader);
        settle_cameras(world);
    }

    /// That of the sharpest view that a layer is seen in. The screen's cameras come before those with a target.
    pub fn scale_of(&self, views: Views, world: &World, screen: &Screen) -> ViewScale {
        let on_screen = ViewScale { scale_factor: screen.canvas.scale_factor, zoom: 1.0 };
        let rank =
            |camera: &GpuCamera| (camera.is_on_screen(), (camera.scale.zoom * camera.scale.scale_factor).to_bits());
        match views {
            Views::Screen => on_screen,
            Views::Window => ViewScale { scale_factor: screen.window.scale_factor, zoom: 1.0 },
            Views::Minimap => ViewScale { zoom: world.get_resource().map_or(1.0, Minimap::zoom), ..on_screen },
            _ => self.cameras.iter().max_by_key(|camera| rank(camera)).map_or(on_screen, |camera| camera.scale),
        }
    }

    /// The box round all that a layer's views show.
    pub fn visible_in(&self, views: Views) -> Rect {
        let cameras = self.cameras.iter().map(|camera| &camera.view).filter(|_| views.has_world());
        let others = [
            (views == Views::Screen).then_some(&self.screen),
            (views == Views::Window).then(|| self.window()),
            self.minimap.view().filter(|_| views.has_minimap()),
        ];
        let each = cameras.chain(others.into_iter().flatten()).map(|view| view.projection.visible());
        each.reduce(|a, b| Rect { min: a.min.min(b.min), max: a.max.max(b.max) }).unwrap_or_default()
    }

    /// The view that a layer may be splatted in: the first of the screen or window that it is drawn in.
    pub fn first_view(&self, step: Step) -> Option<&CameraBinding> {
        match step {
            Step::World => self.on_screen().next().map(|camera| &camera.view),
            Step::Backdrop => self.on_screen().next().and_then(|camera| self.backdrop(camera)),
            Step::Hud => Some(&self.screen),
            Step::Window => Some(self.window()),
        }
    }

    /// Where the HUD begins, given which layers are in the world. The screen's earlier layers are a backdrop.
    pub fn hud_start(&self, mut in_world: impl DoubleEndedIterator<Item = bool> + ExactSizeIterator) -> usize {
        let start = if self.on_screen().next().is_none() {
            None
        } else if self.effects.scene().is_none()
            && self.on_screen().all(|camera| matches!(camera.output, Output::Screen))
        {
            // In one pass, the world's layers and the screen's can take turns.
            in_world.rposition(|it| it)
        } else {
            in_world.position(|it| it)
        };
        start.unwrap_or(0)
    }

    /// Draws the cameras that have a target. Returns the number of draw calls.
    pub fn draw_images(&self, encoder: &mut wgpu::CommandEncoder, painters: &Painters) -> u32 {
        let mut calls = 0;
        for camera in &self.cameras {
            let Output::Image { picture, texture } = &camera.output else { continue };
            let clear = LoadOp::Clear(camera.background.to_premultiplied());
            calls += self.draw_camera(&mut begin_pass(encoder, &picture.view, clear), camera, painters);
            let blit = self.blits.image.get_or_init(|| {
                Blit::new(&self.pipelines.for_format(texture.format()), BlendState::REPLACE, FilterMode::Linear)
            });
            calls += blit.fill_levels(encoder, &camera.view, &picture.view, texture);
        }
        calls
    }

    /// Draws all that the window shows. Returns the number of draw calls.
    pub fn draw(&self, encoder: &mut wgpu::CommandEncoder, painters: &Painters, window: &wgpu::TextureView) -> u32 {
        let mut calls = 0;
        for camera in &self.cameras {
            let Output::Area { picture, .. } = &camera.output else { continue };
            let clear = LoadOp::Clear(camera.background.to_premultiplied());
            calls += self.draw_camera(&mut begin_pass(encoder, &picture.view, clear), camera, painters);
        }

        let screen = self.letterbox.as_ref().map_or(window, |letterbox| &letterbox.picture.view);
        let lowest = self.on_screen().next().filter(|camera| matches!(camera.output, Output::Screen));
        let background = lowest.map_or(self.gaps, |camera| camera.background);
        let mut pass =
            begin_pass(encoder, self.effects.scene().unwrap_or(screen), LoadOp::Clear(background.to_linear()));
        calls += self.draw_cameras(&mut pass, painters);
        if self.effects.scene().is_some() {
            drop(pass);
            calls += self.effects.draw(encoder, &self.screen, screen);
            pass = begin_pass(encoder, screen, LoadOp::Load);
        }
        calls += self.minimap.draw(&mut pass, &self.screen);
        calls += painters.draw(&mut pass, self, |step| (step == Step::Hud).then_some(&self.screen));

        if let Some(Letterbox { picture, place, bars, window: view }) = &self.letterbox {
            drop(pass);
            pass = begin_pass(encoder, window, LoadOp::Clear(bars.to_linear()));
            let blit = || Blit::new(&self.pipelines, BlendState::REPLACE, FilterMode::Nearest);
            self.blits.screen.get_or_init(blit).draw(&mut pass, view, &picture.view, *place);
            calls += 1;
        }
        calls + painters.draw(&mut pass, self, |step| (step == Step::Window).then(|| self.window()))
    }

    /// Puts each camera of the screen in its place.
    fn draw_cameras(&self, pass: &mut wgpu::RenderPass<'_>, painters: &Painters) -> u32 {
        let blit = || Blit::new(&self.pipelines, BlendState::PREMULTIPLIED_ALPHA_BLENDING, FilterMode::Nearest);
        let draw = |camera: &GpuCamera| match &camera.output {
            Output::Screen => self.draw_camera(pass, camera, painters),
            Output::Area { picture, place, .. } => {
                self.blits.area.get_or_init(blit).draw(pass, &self.screen, &picture.view, *place);
                1
            }
            Output::Image { .. } => 0,
        };
        self.cameras.iter().map(draw).sum()
    }

    fn draw_camera(&self, pass: &mut wgpu::RenderPass<'_>, camera: &GpuCamera, painters: &Painters) -> u32 {
        painters.draw(pass, self, |step| match step {
            Step::World => Some(&camera.view),
            Step::Backdrop => self.backdrop(camera),
            Step::Hud | Step::Window => None,
        })
    }

    fn on_screen(&self) -> impl Iterator<Item = &GpuCamera> {
        self.cameras.iter().filter(|camera| camera.is_on_screen())
    }

    fn backdrop<'a>(&'a self, camera: &'a GpuCamera) -> Option<&'a CameraBinding> {
        match &camera.output {
            Output::Screen => Some(&self.screen),
            Output::Area { backdrop, .. } => Some(backdrop),
            Output::Image { .. } => None,
        }
    }

    fn window(&self) -> &CameraBinding {
        self.letterbox.as_ref().map_or(&self.screen, |letterbox| &letterbox.window)
    }
}

impl GpuCamera {
    fn is_on_screen(&self) -> bool {
        !matches!(self.output, Output::Image { .. })
    }
}

impl Output {
    /// What another output may use again.
    fn into_parts(self) -> (Option<Picture>, Option<CameraBinding>) {
        match self {
            Self::Screen => (None, None),
            Self::Area { picture, backdrop, .. } => (Some(picture), Some(backdrop)),
            Self::Image { picture, .. } => (Some(picture), None),
        }
    }
}

/// What a camera draws on, and its target's texture. `None` if it has no area, or its target has not loaded.
fn canvas_of(camera: &Camera, screen: &Screen, textures: &Textures) -> Option<(Canvas, Option<wgpu::Texture>)> {
    let Some(image) = &camera.target else {
        let size = screen.pixels_of(camera.usable_area()).size().as_uvec2();
        return (size.min_element() > 0).then_some((Canvas { size: size.into(), ..screen.canvas }, None));
    };
    let texture = textures.drawn_on(image)?;
    let (size, scale_factor) =
        ([texture.pixels.width(), texture.pixels.height()], 0.5f32.powi(texture.halvings as i32));
    Some((Canvas { size, scale_factor, ..screen.canvas }, Some(texture.pixels.clone())))
}
