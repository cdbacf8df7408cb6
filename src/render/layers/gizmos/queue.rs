//! Holds each system's drawing for as long as it is to be seen.

use std::mem::replace;
use std::sync::{Mutex, PoisonError};

use stoa_derive::Resource;

use super::shape::Drawing;
use crate::app::App;
use crate::warning::report;
use crate::world::{Pace, World};

/// Systems only read this resource, so that they can run together. Each takes the lock once.
#[derive(Resource, Default)]
#[resource(transient)]
pub struct GizmoQueue {
    pub has_renderer: bool,
    /// For the world and for the screen: whether there is a layer, or the user has been told that there is none.
    is_accounted_for: [bool; 2],
    /// That of what is drawn now.
    expiry: Expiry,
    entries: Mutex<Vec<QueuedDrawing>>,
}

struct QueuedDrawing {
    rank: u64,
    expiry: Expiry,
    drawing: Drawing,
}

/// What ends a drawing, as it begins.
#[derive(Clone, Copy, Default, PartialEq)]
enum Expiry {
    NextTick,
    NextFrame,
    /// It came too late for the frame in which it was drawn.
    #[default]
    FrameAfterNext,
}

impl GizmoQueue {
    /// Adds it to the app, unless it is there.
    pub fn of(app: &mut App) -> &mut Self {
        if app.world().get_resource::<Self>().is_none() {
            app.insert_resource(Self::default()).on_pass(Self::before_pass);
            // What the abandoned tick drew.
            app.on_restore(|world| Self::before_pass(world, Pace::Fixed));
        }
        app.world_mut().resource_mut()
    }

    pub(super) fn expect_layer(&mut self, is_on_screen: bool) {
        self.is_accounted_for[usize::from(is_on_screen)] = true;
    }

    pub(super) fn push(&self, rank: u64, drawing: Drawing) {
        let entry = QueuedDrawing { rank, expiry: self.expiry, drawing };
        self.entries.lock().unwrap_or_else(PoisonError::into_inner).push(entry);
    }

    /// This frame's drawings, from the bottom up.
    pub(super) fn show(&mut self) -> impl Iterator<Item = &Drawing> {
        self.expiry = Expiry::FrameAfterNext;
        let entries = self.entries.get_mut().unwrap_or_else(PoisonError::into_inner);
        entries.sort_by_key(|entry| (entry.expiry != Expiry::NextTick, entry.rank));
        entries.iter().map(|entry| &entry.drawing)
    }

    fn before_pass(world: &mut World, pace: Pace) {
        let Some(queue) = world.get_resource_mut::<Self>() else { return };
        queue.warn_of_missing_layers();
        queue.expiry = if pace == Pace::Fixed { Expiry::NextTick } else { Expiry::NextFrame };
        let entries = queue.entries.get_mut().unwrap_or_else(PoisonError::into_inner);
        entries.retain(|entry| entry.expiry != queue.expiry);
        for entry in entries.iter_mut().filter(|entry| pace == Pace::Frame && entry.expiry == Expiry::FrameAfterNext) {
            entry.expiry = Expiry::NextFrame;
        }
    }

    fn warn_of_missing_layers(&mut self) {
        let entries = self.entries.get_mut().unwrap_or_else(PoisonError::into_inner);
        for shape in entries.iter().flat_map(|entry| &entry.drawing.shapes) {
            if !replace(&mut self.is_accounted_for[usize::from(shape.is_on_screen)], true) {
                let views = if shape.is_on_screen { ".views(Views::Screen)" } else { "" };
                report!(Warn, "a system draws gizmos that no layer shows: call `add_layer(GizmoLayer::new(){views})`");
            }
        }
    }
}
