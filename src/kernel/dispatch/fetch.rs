//! Fetches components without waiting, as a web page must. The app runs no pass while they are on their way.

use std::any::TypeId;

use super::engine::Engine;
use crate::kernel::device::{Download, Unavailable};
use crate::storage::FetchPlan;
use crate::world::World;

#[derive(Default)]
pub struct Fetches {
    components: Vec<TypeId>,
    wants_all: bool,
    under_way: Option<(FetchPlan, Vec<Download>)>,
}

impl Fetches {
    pub fn want(&mut self, component: TypeId) {
        if !self.components.contains(&component) {
            self.components.push(component);
        }
    }

    pub fn want_all(&mut self) {
        self.wants_all = true;
    }

    /// Stores what has arrived, and sends for what is wanted. Returns whether nothing is on its way.
    pub fn advance(&mut self, engine: &mut Engine, world: &World) -> Result<bool, Unavailable> {
        engine.recorder.poll()?;
        let has_arrived = |(_, downloads): &mut (_, Vec<Download>)| downloads.iter().all(Download::has_arrived);
        if let Some((plan, downloads)) = self.under_way.take_if(has_arrived) {
            let mut outcome = Ok(());
            for download in downloads {
                download
                    .open(&mut |rows, words| outcome = world.deliver(&plan, rows.into(), words).and(outcome.clone()))?;
            }
            outcome.map_err(Unavailable::Failed)?;
        }
        if self.under_way.is_none() && (self.wants_all || !self.components.is_empty()) {
            let ids = Vec::from_iter(self.components.drain(..).filter_map(|ty| world.components().id_of(ty)));
            let wants_all = std::mem::take(&mut self.wants_all);
            let plan = world.plan_fetch(|component| wants_all || ids.contains(&component));
            let downloads = engine.send_for(plan.wanted());
            self.under_way = (!downloads.is_empty()).then_some((plan, downloads));
        }
        Ok(self.under_way.is_none())
    }
}
