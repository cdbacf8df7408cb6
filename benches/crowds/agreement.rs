//! Checks that two versions of a model behave alike, though their random numbers differ.

const SEEDS: u64 = 30;

/// Panics unless the mean of each statistic over many seeds is the same, to within four standard errors.
pub fn assert_agree<const N: usize>(names: [&str; N], plain: impl Fn(u64) -> [f64; N], ours: impl Fn(u64) -> [f64; N]) {
    let runs = [Vec::from_iter((0..SEEDS).map(plain)), Vec::from_iter((0..SEEDS).map(ours))];
    for (statistic, name) in names.into_iter().enumerate() {
        let [(plain, plain_variance), (ours, our_variance)] = runs.each_ref().map(|runs| {
            let mean = runs.iter().map(|run| run[statistic]).sum::<f64>() / SEEDS as f64;
            (mean, runs.iter().map(|run| (run[statistic] - mean).powi(2)).sum::<f64>() / (SEEDS - 1) as f64)
        });
        let error = ((plain_variance + our_variance) / SEEDS as f64).sqrt();
        println!("    {name}: {plain:.1} by hand, {ours:.1} ours, with an error of {error:.1}");
        assert!((plain - ours).abs() <= 4.0 * error, "the versions disagree on {name}");
    }
}
