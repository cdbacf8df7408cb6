//! Getting a picture from a window each frame, and carrying on when there is none to be had.

use crate::render::error::RenderError;

/// What a swapchain is set up for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SwapchainConfig {
    pub size: [u32; 2],
    pub vsync: bool,
}

pub enum Acquired<P> {
    Fine(P),
    /// It can be shown, but the swapchain no longer suits the window.
    Suboptimal(P),
    /// The request timed out, or the window is hidden.
    NotNow,
    Outdated,
    Lost,
}

/// The pictures of one window.
pub trait Swapchain {
    type Picture;

    fn configure(&mut self, config: SwapchainConfig) -> Result<(), RenderError>;

    fn acquire(&mut self) -> Acquired<Self::Picture>;

    fn recreate(&mut self) -> Result<(), RenderError>;
}

pub struct Presenter<S> {
    swapchain: S,
    configured: Option<SwapchainConfig>,
}

impl<S: Swapchain> Presenter<S> {
    pub fn new(swapchain: S) -> Self {
        Self { swapchain, configured: None }
    }

    /// The picture to draw, or `None` if this frame must be skipped.
    pub fn next_picture(&mut self, config: SwapchainConfig) -> Result<Option<S::Picture>, RenderError> {
        if config.size.contains(&0) {
            return Ok(None);
        }
        if self.configured.take() != Some(config) {
            // To acquire from a surface that has never been configured would panic.
            self.swapchain.configure(config)?;
        }
        let acquired = self.swapchain.acquire();
        if matches!(acquired, Acquired::Fine(_) | Acquired::NotNow) {
            self.configured = Some(config);
        }
        match acquired {
            Acquired::Fine(picture) | Acquired::Suboptimal(picture) => Ok(Some(picture)),
            Acquired::NotNow | Acquired::Outdated => Ok(None),
            Acquired::Lost => self.swapchain.recreate().map(|()| None),
        }
    }
}

/// The pixels to draw for a window of `size`, and how much fewer they are along each side.
///
/// A window that is larger than the device's textures gets a smaller picture of the same shape, stretched.
pub fn fit_to_device(size: [u32; 2], longest_side: u32) -> ([u32; 2], f32) {
    let shrink = (longest_side as f32 / size[0].max(size[1]) as f32).min(1.0);
    (size.map(|side| ((side as f32 * shrink).round() as u32).clamp(1, longest_side)), shrink)
}

#[cfg(test)]
mod tests {
    use super::*;

    const CONFIG: SwapchainConfig = SwapchainConfig { size: [640, 360], vsync: true };

    /// Gives one bad answer if it is told to, and logs what it is asked.
    #[derive(Default)]
    struct Scripted {
        fault: Option<Acquired<()>>,
        refusal: Option<RenderError>,
        log: Vec<&'static str>,
    }

    impl Swapchain for Scripted {
        type Picture = ();

        fn configure(&mut self, _: SwapchainConfig) -> Result<(), RenderError> {
            self.log.push("configure");
            self.refusal.take().map_or(Ok(()), Err)
        }

        fn acquire(&mut self) -> Acquired<()> {
            self.fault.take().unwrap_or(Acquired::Fine(()))
        }

        fn recreate(&mut self) -> Result<(), RenderError> {
            self.log.push("recreate");
            Ok(())
        }
    }

    /// What follows a first good frame, in a frame with `fault` and `config` and then an ordinary one.
    fn calls_after(fault: Option<Acquired<()>>, config: SwapchainConfig) -> Vec<&'static str> {
        let mut presenter = Presenter::new(Scripted::default());
        presenter.next_picture(CONFIG).unwrap().unwrap();
        presenter.swapchain = Scripted { fault, ..Scripted::default() };
        for config in [config, CONFIG] {
            let picture = presenter.next_picture(config).unwrap();
            presenter.swapchain.log.push(picture.map_or("skip", |()| "draw"));
        }
        presenter.swapchain.log
    }

    #[test]
    fn every_fault_of_a_surface_is_got_over_by_the_next_frame() {
        assert_eq!(calls_after(None, CONFIG), ["draw", "draw"]);
        assert_eq!(calls_after(Some(Acquired::NotNow), CONFIG), ["skip", "draw"]);
        assert_eq!(calls_after(Some(Acquired::Suboptimal(())), CONFIG), ["draw", "configure", "draw"]);
        assert_eq!(calls_after(Some(Acquired::Outdated), CONFIG), ["skip", "configure", "draw"]);
        assert_eq!(calls_after(Some(Acquired::Lost), CONFIG), ["recreate", "skip", "configure", "draw"]);
    }

    #[test]
    fn a_surface_that_cannot_be_configured_gives_the_cause_and_is_tried_again() {
        let (fault, refusal) = (Some(Acquired::NotNow), Some(RenderError::device("the window is in use")));
        let mut presenter = Presenter::new(Scripted { fault, refusal, log: Vec::new() });
        assert!(presenter.next_picture(CONFIG).unwrap_err().to_string().contains("in use"));
        assert!(presenter.swapchain.fault.take().is_some(), "nothing was acquired");
        assert_eq!(presenter.next_picture(CONFIG).unwrap(), Some(()));
        assert_eq!(presenter.swapchain.log, ["configure"; 2]);
    }

    #[test]
    fn a_window_without_area_is_skipped_and_never_configured() {
        for size in [[0, 0], [640, 0], [0, 360]] {
            assert_eq!(calls_after(None, SwapchainConfig { size, ..CONFIG }), ["skip", "draw"]);
        }
    }

    #[test]
    fn a_new_size_or_vsync_is_configured_before_it_is_drawn() {
        for config in [SwapchainConfig { size: [1, 1], ..CONFIG }, SwapchainConfig { vsync: false, ..CONFIG }] {
            assert_eq!(calls_after(None, config), ["configure", "draw", "configure", "draw"]);
        }
    }

    #[test]
    fn a_window_too_large_for_the_device_keeps_its_shape() {
        assert_eq!(fit_to_device([640, 360], 2048), ([640, 360], 1.0));
        assert_eq!(fit_to_device([4096, 1000], 2048), ([2048, 500], 0.5));
        assert_eq!(fit_to_device([1, 16_384], 2048), ([1, 2048], 0.125));
    }
}
