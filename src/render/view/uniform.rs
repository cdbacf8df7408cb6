//! A view's camera, as shaders read it.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, UVec2, Vec2};

use super::camera::{Camera, rotated_size};
use super::pipeline::Pipelines;
use crate::app::Time;
use crate::gpu::{Counted, Uploader};
use crate::render::target::Canvas;
use crate::values::Rect;

/// How the world lies in a picture.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Projection {
    /// The top left before it is rotated. Far from (0, 0), an `f32` would lose a shake.
    corner: DVec2,
    rotation: f32,
    pixels_per_unit: f32,
    pub pixels: [u32; 2],
}

impl Projection {
    pub fn upright(corner: Vec2, pixels: [u32; 2], pixels_per_unit: f32) -> Self {
        Self { corner: corner.as_dvec2(), rotation: 0.0, pixels_per_unit, pixels }
    }

    pub fn of(camera: &Camera, canvas: Canvas, time: &Time) -> Self {
        let shake = camera.shake.offset(time.real()) / camera.usable_zoom();
        Self {
            corner: camera.bounded_origin().as_dvec2() + shake.as_dvec2(),
            rotation: camera.usable_rotation(),
            pixels_per_unit: camera.usable_zoom() * canvas.scale_factor,
            pixels: canvas.size,
        }
    }

    /// Moved to the nearest whole pixel.
    pub fn snapped(self) -> Self {
        let pixels_per_unit = f64::from(self.pixels_per_unit);
        Self { corner: (self.corner * pixels_per_unit).round() / pixels_per_unit, ..self }
    }

    /// An upright box with the same middle, round all that is in the picture.
    pub fn visible(&self) -> Rect {
        let (origin, size) = self.outer_box();
        Rect::from_min_size(origin, size.as_vec2())
    }

    fn extent(&self) -> Vec2 {
        UVec2::from(self.pixels).as_vec2() / self.pixels_per_unit
    }

    fn outer_box(&self) -> (Vec2, DVec2) {
        let size = rotated_size(self.extent(), self.rotation).as_dvec2();
        let exact = self.corner - (size - self.extent().as_dvec2()) / 2.0;
        let round_down = |exact: f64| match exact as f32 {
            nearest if f64::from(nearest) > exact => nearest.next_down(),
            nearest => nearest,
        };
        let origin = Vec2::from(exact.to_array().map(round_down));
        (origin, size + 2.0 * (exact - origin.as_dvec2()))
    }
}

/// The shader's `stoa_Camera`.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct CameraUniform {
    origin: Vec2,
    size: Vec2,
    pixels_per_unit: f32,
    overstep: f32,
    seconds: f32,
    rotation: f32,
    center: Vec2,
    extent: Vec2,
    axis: Vec2,
    shift: Vec2,
}

impl CameraUniform {
    fn new(projection: &Projection, time: Option<&Time>) -> Self {
        let &Projection { corner, rotation, pixels_per_unit, .. } = projection;
        let ((origin, size), extent) = (projection.outer_box(), projection.extent());
        let axis = Vec2::from_angle(-rotation);
        Self {
            origin,
            size: size.as_vec2(),
            pixels_per_unit,
            overstep: time.map_or(1.0, Time::overstep),
            // It wraps, since an `f32` of many hours is too coarse to animate by.
            seconds: time.map_or(0.0, |time| (time.elapsed().as_secs_f64() % 3600.0) as f32),
            rotation,
            center: (corner + extent.as_dvec2() / 2.0).as_vec2(),
            extent,
            axis,
            shift: ((extent.as_dvec2() - axis.as_dvec2().rotate(size)) / 2.0).as_vec2(),
        }
    }
}

/// One view's camera on the GPU.
pub struct CameraBinding {
    pub buffer: Counted<wgpu::Buffer>,
    pub group: wgpu::BindGroup,
    pub projection: Projection,
    written: Option<CameraUniform>,
}

impl CameraBinding {
    pub fn new(pipelines: &Pipelines) -> Self {
        let buffer = pipelines.gpu.buffer("camera", size_of::<CameraUniform>() as u64, wgpu::BufferUsages::UNIFORM);
        let group = pipelines.gpu.group(&pipelines.camera_layout, [buffer.as_entire_binding()]);
        Self { buffer, group, projection: Projection::default(), written: None }
    }

    /// With no `time`, it shows the latest tick as it is. Returns whether it differs from the last.
    pub fn write(&mut self, projection: Projection, time: Option<&Time>, uploader: &mut Uploader<'_>) -> bool {
        self.projection = projection;
        let camera = CameraUniform::new(&projection, time);
        let differs = self.written.replace(camera) != Some(camera);
        if differs {
            uploader.copy(&self.buffer, 0, &[camera]);
        }
        differs
    }
}
