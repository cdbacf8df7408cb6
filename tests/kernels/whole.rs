//! Whole kernels, fused, on each kind of number. `STOA_OP_ROWS` sets the number of rows here too.

#[path = "../../examples/web/kernels/motes.rs"]
mod motes;

use motes::{Charge, Digest, Numbers};
use stoa::prelude::*;

use crate::rig::{Twins, row_count};

fn assert_exact_on(numbers: Numbers) {
    let mut twins = Twins::new(|app| {
        motes::spawn(app.world_mut(), numbers, row_count());
        app.init_resource::<Charge>().add_systems(FixedUpdate, (motes::rules(), motes::total_charge).chain());
    });
    twins.tick(4);

    let [cpu, gpu] = twins.each(|app| Vec::from_iter(app.world_mut().query::<&Digest>().iter().map(|digest| *digest)));
    let differing = cpu.iter().zip(&gpu).filter(|(cpu, gpu)| cpu != gpu).count();
    assert!(differing == 0, "{differing} of {} rows differ", cpu.len());
    assert!(cpu.iter().filter(|digest| digest.nans < digest.results / 2).count() > cpu.len() / 2, "NaNs show little");
    let [cpu, gpu] = twins.each(|app| format!("{:?}", app.world().resource::<Charge>().0));
    assert_eq!(gpu, cpu);
    twins.assert_agree(9);
}

#[test]
fn on_every_kind_of_number_they_are_exact() {
    Numbers::ALL.into_iter().for_each(assert_exact_on);
}
