//! Runs the program as its players would.

use std::net::UdpSocket;
use std::process::{Child, Command, Stdio};

fn start(arguments: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_netcode"));
    command.args(arguments.split(' ')).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// How the match ended, and the number of rollbacks.
fn summary(game: Child) -> (String, u64) {
    let output = game.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8(output.stdout).unwrap();
    let (ending, rollbacks) = text.trim().split_once(", rollbacks ").unwrap();
    (ending.to_owned(), rollbacks.parse().unwrap())
}

fn free_port() -> UdpSocket {
    UdpSocket::bind("127.0.0.1:0").unwrap()
}

#[test]
fn two_processes_that_mispredict_end_as_the_sync_test_does() {
    let (expected, rollbacks) = summary(start("sync-test --ticks 1000"));
    assert!(expected.starts_with("ticks 1000,") && !expected.contains("score 0:0") && rollbacks > 900, "{expected}");

    let [a, b] = [free_port(), free_port()].map(|socket| socket.local_addr().unwrap().port());
    // A lag of more than twice the prediction window makes each side guess, whichever of them is the faster.
    let peers = [(0, a, b), (1, b, a)].map(|(player, port, remote)| {
        start(&format!("play --ticks 1000 --lag 17 --player {player} --port {port} --remote 127.0.0.1:{remote}"))
    });
    for (ending, rollbacks) in peers.map(summary) {
        assert_eq!(ending, expected);
        assert!(rollbacks >= 30, "only {rollbacks} rollbacks");
    }
}

#[test]
fn a_port_that_is_taken_is_named() {
    let taken = free_port();
    let address = taken.local_addr().unwrap();
    let output = start(&format!("play --player 0 --port {} --remote {address}", address.port())).wait_with_output();
    let message = String::from_utf8(output.unwrap().stderr).unwrap();
    assert!(message.contains(&format!("cannot listen on port {}", address.port())), "{message}");
}

#[test]
fn an_ipv6_address_is_refused() {
    let output = start("play --player 0 --port 0 --remote [::1]:7001").wait_with_output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && message.contains("IPv6 is not supported"), "{message}");
}
