//! The temporary files that a save leaves if its process is killed.

use std::fs::{self, File};
use std::path::Path;

use stoa::prelude::*;

fn names_in(folder: &Path) -> Vec<String> {
    let mut names = Vec::from_iter(folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name()));
    names.sort();
    names.into_iter().map(|name| name.into_string().unwrap()).collect()
}

#[test]
fn the_next_save_removes_abandoned_drafts_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let others = ["other.1-0.tmp", "slot.1-0.tmp.bak", "slot.2026-01.tmp", "slot.a-b.tmp", "slot.tmp", "slot2.1-0.tmp"];
    others.into_iter().for_each(|name| fs::write(path(name), "keep").unwrap());
    fs::create_dir(path("slot.5-5.tmp")).unwrap();
    let in_use = File::create(path("slot.7-0.tmp")).unwrap();
    in_use.lock().unwrap();
    fs::write(path("slot"), "old").unwrap();
    let before = names_in(folder.path());

    ["slot.1-0.tmp", "slot.4194304-17.tmp"].into_iter().for_each(|name| fs::write(path(name), "cut sh").unwrap());
    SavedGame::from_bytes("new").write(path("slot")).unwrap();
    assert_eq!(names_in(folder.path()), before);
    assert_eq!(fs::read(path("slot")).unwrap(), b"new");
}

#[test]
fn writers_of_one_file_leave_each_others_drafts_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("slot");
    std::thread::scope(|scope| {
        for writer in 0..4 {
            scope.spawn(move || (0..50).for_each(|_| SavedGame::from_bytes([writer; 4096]).write(path).unwrap()));
        }
    });
    assert_eq!(names_in(folder.path()), ["slot"]);
    let bytes = fs::read(path).unwrap();
    assert_eq!(bytes, [bytes[0]; 4096]);
}
