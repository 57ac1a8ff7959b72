//! Killing the server in the middle of a checkpoint. `KILLS=200` asks for more rounds.

use std::fs;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::Project;

const FILES: usize = 12;

fn path(index: usize) -> String {
    format!("folder{}/file{index}.txt", index % 3)
}

/// Rewrites every file, and replaces the last version's own file and folder by new ones.
fn edits(from: usize, to: usize) -> Value {
    let rewritten = (0..FILES).map(|index| json!({"path": path(index), "content": to.to_string()}));
    let moved = [
        json!({"path": format!("only{to}/it.txt"), "content": ""}),
        json!({"path": format!("only{from}/it.txt"), "delete": true}),
    ];
    json!({"name": "checkpoint", "arguments": {"edits": rewritten.chain(moved).collect::<Vec<_>>()}})
}

/// The version of all the files, unless they are mixed or a draft is left.
fn version(project: &Project) -> Option<usize> {
    let read = |index| fs::read_to_string(project.root().join(path(index))).unwrap();
    let folders = fs::read_dir(project.root()).unwrap().map(|entry| entry.unwrap().path());
    let folders = folders.filter(|folder| !folder.ends_with(".rutter"));
    let files: usize = folders.map(|folder| fs::read_dir(folder).unwrap().count()).sum();
    let is_whole = files == FILES + 1 && project.root().join(format!("only{}/it.txt", read(0))).exists();
    (is_whole && (1..FILES).all(|index| read(index) == read(0))).then(|| read(0).parse().unwrap())
}

#[test]
fn after_a_kill_and_the_next_start_the_files_are_all_old_or_all_new() {
    let kills: usize = std::env::var("KILLS").map_or(25, |kills| kills.parse().unwrap());
    let project =
        Project::new(&[("only0/it.txt", ""), ("../home/.config/rutter/rutter.toml", "index.enabled = false")]);
    (0..FILES).for_each(|index| project.write(&path(index), "0"));
    let (mut current, mut torn, mut old) = (0, 0, 0);
    for _ in 0..kills {
        let mut client = project.serve(&["--toolsets", "edit"]);
        // One edit is let through, to learn how long the next will take.
        let started = Instant::now();
        assert_eq!(client.request("tools/call", edits(current, current + 1))["isError"], false);
        let took = started.elapsed().as_micros() as u64;
        client.send("tools/call", edits(current + 1, current + 2));
        std::thread::sleep(Duration::from_micros(fastrand::u64(..took)));
        drop(client);

        torn += usize::from(version(&project).is_none());
        project.run(&["restore-points"]);
        let found = version(&project).expect("no file is of another version, and no draft is left");
        assert!(found == current + 1 || found == current + 2);
        old += usize::from(found == current + 1);
        current = found;
    }
    println!("{kills} kills: {torn} left the files half edited; after a start {old} were all old, the rest all new");
}
