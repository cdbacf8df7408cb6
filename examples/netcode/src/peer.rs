//! One side of a match over UDP. It takes over the ticks, and leaves the frames to `App::run`.

use std::net::{SocketAddr, SocketAddrV4};
use std::time::{Duration, Instant};

use ggrs::{
    DesyncDetection, Frame, GgrsEvent, Message, NonBlockingSocket, P2PSession, PlayerType, SessionBuilder,
    SessionState, UdpNonBlockingSocket,
};
use stoa::prelude::*;

use crate::game;
use crate::local_input::LocalInput;
use crate::rollback::{Duel, MAX_PREDICTION, Rollback, encode};
use crate::{Outcome, Summary};

/// How long the other side may take to appear, or stay silent.
const PATIENCE: Duration = Duration::from_secs(30);

/// How long to stay after the end, in case the last inputs must be sent again.
const LINGER: Duration = Duration::from_millis(500);

const REST: Duration = Duration::from_millis(1);

#[derive(clap::Args)]
pub struct Options {
    /// Which ship is ours
    #[arg(long, value_name = "0|1", value_parser = clap::value_parser!(u8).range(0..=1))]
    player: u8,

    /// The UDP port to listen on
    #[arg(long)]
    port: u16,

    /// Where the other player listens
    #[arg(long, value_name = "IP:PORT", value_parser = parse_ipv4)]
    remote: SocketAddrV4,

    /// Leave the other player's packets unread for this many ticks at a time, which forces wrong predictions
    #[arg(long, value_name = "TICKS", default_value_t = 0)]
    lag: u8,

    /// Show the game and steer with WASD and Space [default: a bot plays, as fast as it can]
    #[cfg(feature = "window")]
    #[arg(long)]
    window: bool,
}

/// ggrs's socket is IPv4, and only logs that it cannot send to any other address.
fn parse_ipv4(address: &str) -> Outcome<SocketAddrV4> {
    match address.parse()? {
        SocketAddr::V4(address) => Ok(address),
        SocketAddr::V6(_) => Err("IPv6 is not supported, so give an IPv4 address".into()),
    }
}

struct Peer {
    session: P2PSession<Duel>,
    rollback: Rollback,
    input: LocalInput,
    player: usize,
    end: Frame,
    began: Instant,
    /// Real time that no tick has used yet.
    unspent: Duration,
    /// Ticks to sit out, so that the other side can catch up.
    waits: u32,
}

pub fn play(app: &mut App, options: &Options, ticks: Frame) -> Outcome<()> {
    let socket = UdpNonBlockingSocket::bind_to_port(options.port)
        .map_err(|error| format!("cannot listen on port {}: {error}", options.port))?;
    let socket = Laggy { socket, lag: options.lag, unread_for: 0 };
    let mut peer = Peer::new(socket, options.player.into(), options.remote.into(), ticks)?;

    app.configure(|settings| settings.manual_ticks = true);
    app.add_plugin(HeadlessPlugin::default()).between_frames(move |app| peer.catch_up(app));
    #[cfg(feature = "window")]
    if options.window {
        app.add_plugin(crate::window::show);
    }
    app.run()?;
    Ok(())
}

impl Peer {
    fn new(
        socket: impl NonBlockingSocket<SocketAddr> + 'static,
        player: usize,
        remote: SocketAddr,
        end: Frame,
    ) -> Outcome<Self> {
        let session = SessionBuilder::new()
            .with_max_prediction_window(MAX_PREDICTION)
            .with_desync_detection_mode(DesyncDetection::On { interval: 10 })
            .with_disconnect_timeout(PATIENCE)
            .add_player(PlayerType::Local, player)?
            .add_player(PlayerType::Remote(remote), 1 - player)?
            .start_p2p_session(socket)?;
        let (rollback, input, unspent, waits) = Default::default();
        Ok(Self { session, rollback, input, player, end, began: Instant::now(), unspent, waits })
    }

    /// Runs the ticks that have come due since the last frame.
    fn catch_up(&mut self, app: &mut App) -> Outcome<()> {
        let time = app.world().resource::<Time>();
        let tick = time.fixed().delta();
        self.unspent = (self.unspent + time.real().delta()).min(tick * MAX_PREDICTION as u32);
        while let Some(left) = self.unspent.checked_sub(tick) {
            self.unspent = left;
            let before = self.session.current_frame();
            self.advance(app)?;
            self.heed_events()?;
            if self.session.current_frame() == before {
                std::thread::sleep(REST);
            }
        }
        Ok(())
    }

    fn advance(&mut self, app: &mut App) -> Outcome<()> {
        if self.session.current_state() == SessionState::Synchronizing && self.began.elapsed() > PATIENCE {
            return Err("the other player does not answer".into());
        }
        if self.session.current_state() == SessionState::Synchronizing || self.waits > 0 {
            self.waits = self.waits.saturating_sub(1);
            self.session.poll_remote_clients();
            return Ok(());
        }
        let frame = self.session.current_frame();
        let actions = match app.world().get_resource::<Keyboard>() {
            Some(_) => self.input.for_frame(frame, app),
            None => game::bot(self.player, frame as u64),
        };
        self.session.add_local_input(self.player, encode(actions))?;
        self.rollback.carry_out(self.session.advance_frame()?, app)?;
        // The ticks past the end only serve to get the last one confirmed.
        if self.session.confirmed_frame() >= self.end { self.finish(app) } else { Ok(()) }
    }

    fn heed_events(&mut self) -> Outcome<()> {
        for event in self.session.events() {
            match event {
                GgrsEvent::WaitRecommendation { skip_frames } => self.waits = skip_frames,
                GgrsEvent::DesyncDetected { frame, .. } => {
                    return Err(format!("the peers differ at tick {frame}").into());
                }
                GgrsEvent::Disconnected { .. } => return Err("the other player has gone".into()),
                _ => {}
            }
        }
        Ok(())
    }

    fn finish(&mut self, app: &mut App) -> Outcome<()> {
        app.restore(self.rollback.at(self.end))?;
        println!("{}", Summary::of(app, &self.rollback));
        let ended = Instant::now();
        while ended.elapsed() < LINGER {
            self.session.poll_remote_clients();
            std::thread::sleep(REST);
        }
        self.unspent = Duration::ZERO;
        app.world_mut().send_event(AppExit::SUCCESS);
        Ok(())
    }
}

/// Reads its socket only once in every `lag + 1` times that it is asked to.
struct Laggy {
    socket: UdpNonBlockingSocket,
    lag: u8,
    unread_for: u8,
}

impl NonBlockingSocket<SocketAddr> for Laggy {
    fn send_to(&mut self, message: &Message, address: &SocketAddr) {
        self.socket.send_to(message, address);
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        self.unread_for = if self.unread_for < self.lag { self.unread_for + 1 } else { 0 };
        if self.unread_for == 0 { self.socket.receive_all_messages() } else { Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};

    use stoa::InputEvent;

    use super::*;
    use crate::game::{Disc, Play};

    /// Both players' address. It is never used, since the messages stay in memory.
    const ADDRESS: SocketAddr = SocketAddr::V4(SocketAddrV4::new(std::net::Ipv4Addr::LOCALHOST, 1));

    type Inbox = Vec<(SocketAddr, Message)>;

    struct Wire {
        inboxes: Arc<Mutex<[Inbox; 2]>>,
        player: usize,
    }

    impl NonBlockingSocket<SocketAddr> for Wire {
        fn send_to(&mut self, message: &Message, _: &SocketAddr) {
            self.inboxes.lock().unwrap()[1 - self.player].push((ADDRESS, message.clone()));
        }

        fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
            std::mem::take(&mut self.inboxes.lock().unwrap()[self.player])
        }
    }

    fn advance(sides: &mut [(Peer, App)], times: usize) {
        (0..times).for_each(|_| sides.iter_mut().for_each(|(peer, app)| peer.advance(app).unwrap()));
    }

    #[test]
    fn a_tap_during_a_stall_fires_one_shot_on_both_sides() {
        let inboxes = Arc::default();
        let mut sides = [0, 1].map(|player| {
            let mut app = game::new();
            app.bind(Play::Fire, KeyCode::Space);
            (Peer::new(Wire { inboxes: Arc::clone(&inboxes), player }, player, ADDRESS, 1000).unwrap(), app)
        });
        advance(&mut sides, 20);
        advance(&mut sides[..1], 2 * MAX_PREDICTION);
        let stalled_at = sides[0].0.session.current_frame();

        sides[0].1.send_input(InputEvent::KeyPressed(KeyCode::Space));
        sides[0].1.send_input(InputEvent::KeyReleased(KeyCode::Space));
        advance(&mut sides[..1], 3);
        assert!(stalled_at > 0 && sides[0].0.session.current_frame() == stalled_at);

        advance(&mut sides, 25);
        for (_, app) in &mut sides {
            assert_eq!(app.world_mut().query::<&Disc>().count(), 3, "two ships and a shot");
        }
    }
}
