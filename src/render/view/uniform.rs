//! A view's camera, as shaders read it.

use std::time::Duration;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::pipeline::Pipelines;
use crate::gpu::{Counted, Uploader};

/// The shader's `Camera`.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct CameraUniform {
    origin: Vec2,
    size: Vec2,
    pixels_per_unit: f32,
    overstep: f32,
    seconds: f32,
    padding: f32,
}

impl CameraUniform {
    /// Shows the world from `origin` on, in a picture of `pixels`.
    pub fn new(origin: Vec2, pixels: Vec2, pixels_per_unit: f32, overstep: f32) -> Self {
        Self { origin, size: pixels / pixels_per_unit, pixels_per_unit, overstep, seconds: 0.0, padding: 0.0 }
    }

    /// Sets the shader's clock. It wraps, since an `f32` of many hours is too coarse to animate by.
    pub fn at_time(self, elapsed: Duration) -> Self {
        Self { seconds: (elapsed.as_secs_f64() % 3600.0) as f32, ..self }
    }
}

/// One view's camera on the GPU.
pub struct CameraBinding {
    pub buffer: Counted<wgpu::Buffer>,
    pub group: wgpu::BindGroup,
    written: Option<CameraUniform>,
}

impl CameraBinding {
    pub fn new(pipelines: &Pipelines) -> Self {
        let buffer = pipelines.gpu.buffer("camera", size_of::<CameraUniform>() as u64, wgpu::BufferUsages::UNIFORM);
        let group = pipelines.gpu.group(&pipelines.camera_layout, [buffer.as_entire_binding()]);
        Self { buffer, group, written: None }
    }

    /// Returns whether it differs from the last.
    pub fn write(&mut self, camera: CameraUniform, uploader: &mut Uploader<'_>) -> bool {
        let differs = self.written.replace(camera) != Some(camera);
        if differs {
            uploader.copy(&self.buffer, 0, &[camera]);
        }
        differs
    }
}
