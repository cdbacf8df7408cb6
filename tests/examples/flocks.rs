//! The examples whose kernels search for neighbours.

use stoa::Random;
use stoa::glam::DVec3;

use crate::example::{Example, succeed};

const WIDE_SKY: &str = "--boids 4000 --sky 1200x1200 --size 120x60 --frames 8";

#[test]
fn boids_fly_alike_on_the_gpu_where_a_frame_copies_nothing() {
    let example = Example::new("boids");
    let run = |arguments: &str| {
        let report = example.run(&format!("{WIDE_SKY} --headless --screenshot s.png --report r {arguments}")).json("r");
        (report, image::open(example.path("s.png")).unwrap().into_rgb8())
    };
    let ((on_cpu, picture), (on_gpu, picture_on_gpu)) = (run("--splat"), run("--splat --gpu"));
    assert_eq!(["gpu_systems", "splatted_layers"].map(|field| &on_cpu[field]), [0, 1]);
    assert_eq!(["gpu_systems", "upload_bytes", "download_bytes"].map(|field| &on_gpu[field]), [1, 0, 0]);
    assert!(on_gpu["checksum"] == on_cpu["checksum"] && picture_on_gpu == picture);

    // The whole sky is a square in the middle.
    let has_birds = |column| (0..60).any(|row| picture.get_pixel(column, row) != picture.get_pixel(0, 0));
    assert_eq!([28, 31, 60, 88, 91].map(has_birds), [false, true, true, true, false]);
}

#[test]
fn a_bad_sky_is_refused() {
    for sky in ["0x5", "1000001x5", "wide"] {
        let output = Example::new("boids").command(&format!("--no-render --sky {sky}")).output().unwrap();
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("from 1 to 1000000"));
    }
}

/// The mean drift in the last of some steps of Circles, by its definition: in `f64`, and with no grid.
fn drift_of_circles(side: u64, steps: usize) -> f64 {
    let start = |index| {
        let mut rng = Random::new(0).keyed(index);
        DVec3::from_array([(); 3].map(|()| rng.fraction().into())) * side as f64
    };
    let (mut agents, mut moves) = (Vec::from_iter((0..side.pow(3)).map(start)), Vec::new());
    for _ in 0..steps {
        moves = Vec::from_iter(agents.iter().map(|me| {
            let near = agents.iter().map(|other| other - me).filter(|way| *way != DVec3::ZERO && way.length() < 2.0);
            #[expect(clippy::approx_constant, reason = "the model's own value")]
            let forces = Vec::from_iter(near.map(|way| way.normalize() * 0.05 * (-3.141 * way.length()).sin()));
            forces.iter().sum::<DVec3>() / forces.len().max(1) as f64
        }));
        agents.iter_mut().zip(&moves).for_each(|(agent, step)| *agent += step);
    }
    moves.iter().map(|step| step.length()).sum::<f64>() / agents.len() as f64
}

#[test]
fn circles_follow_the_model_everywhere_and_have_the_cpus_bits_when_exact() {
    let (example, expected) = (Example::new("circles"), drift_of_circles(8, 5));
    let [on_cpu, exact, _] = [("", "Cpu"), ("--gpu", "Gpu"), ("--gpu --fast", "GpuFast")].map(|(flags, target)| {
        let output = succeed(&mut example.command(&format!("--agents 512 --steps 5 {flags}"))).stdout;
        let lines = String::from_utf8(output).unwrap();
        let value = |name| lines.lines().find_map(|line| line.strip_prefix(name)).unwrap();
        let drift: f64 = value("mean drift: ").parse().unwrap();
        assert_eq!(value("ran on: "), target);
        assert!((drift / expected - 1.0).abs() < 1e-3, "{drift} on the {target}, against {expected}");
        value("checksum: ").to_owned()
    });
    assert_eq!(exact, on_cpu);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Xvfb, xdotool, xwd and netpbm; scripts/test runs it"]
fn a_window_keeps_the_whole_sky_in_view() {
    use crate::xvfb::{Desktop, eventually};

    let example = Example::new("boids");
    let desktop = Desktop::launch(&mut example.command("--gpu --boids 4000 --sky 1200x1200 --size 400x200"), "Boids");
    let shows_birds_between = |left: u32, right: u32| {
        let picture = desktop.picture();
        let lit = picture.enumerate_pixels().filter(|(_, _, pixel)| pixel.0.iter().any(|&channel| channel > 60));
        let (least, most) = lit.fold((u32::MAX, 0), |(least, most), (x, ..)| (least.min(x), most.max(x)));
        (least.abs_diff(left) < 10 && most.abs_diff(right) < 10).then_some(picture)
    };
    let first = eventually("the sky is in the middle", || shows_birds_between(100, 300));
    eventually("the birds move", || (desktop.picture() != first).then_some(()));
    desktop.xdotool("windowsize --sync WINDOW 600 300");
    eventually("the sky grows with the window", || shows_birds_between(150, 450));
}
