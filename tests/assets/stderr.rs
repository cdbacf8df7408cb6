//! Reads what a program prints when it has no logger.

use std::process::Command;

const CHILD: &str = "STOA_TEST_CHILD";

/// Whether this process was started to have its standard error read.
pub fn is_child() -> bool {
    std::env::var_os(CHILD).is_some()
}

/// Runs the calling test again in a process of its own, as far as the end of `program`, and returns its standard error.
pub fn stderr_of(program: impl FnOnce()) -> String {
    stderr_with(|_| (), program)
}

/// As [`stderr_of`], in a process that `set_up` has a say in.
pub fn stderr_with(set_up: impl FnOnce(&mut Command), program: impl FnOnce()) -> String {
    if is_child() {
        program();
        std::process::exit(0);
    }
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", "--nocapture", std::thread::current().name().unwrap()]).env(CHILD, "1");
    set_up(&mut command);
    let output = command.output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{stderr}");
    stderr
}
