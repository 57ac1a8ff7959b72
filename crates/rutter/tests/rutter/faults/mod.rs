//! Several servers, commands and an editor on one project, while things go wrong at random.
//!
//! `FAULTS=1000 SEED=2` makes a longer run, and `--nocapture` shows how often each fault came.

mod sandbox;
mod trial;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use self::sandbox::Sandbox;
use self::trial::Trial;

enum Fault {
    Anywhere(fn(&mut Trial)),
    Sandboxed(fn(&mut Trial, &Sandbox)),
}

const FAULTS: &[(&str, Fault)] = &[
    ("a server killed", Fault::Anywhere(kill_server)),
    ("a command killed", Fault::Anywhere(kill_command)),
    ("the index deleted", Fault::Anywhere(|trial| drop(fs::remove_dir_all(trial.cache())))),
    ("the index's folder blocked", Fault::Anywhere(block_folder)),
    ("the mapped file truncated", Fault::Anywhere(truncate_snapshot)),
    ("a timestamp set back", Fault::Anywhere(set_time_back)),
    ("files rewritten while they are read", Fault::Anywhere(rewrite_while_read)),
    ("the watcher's queue overflowed", Fault::Anywhere(overflow_queue)),
    ("a full disk", Fault::Sandboxed(fill_disk)),
    ("a read-only disk", Fault::Sandboxed(make_read_only)),
    ("the watch limit reached", Fault::Sandboxed(limit_watches)),
];

#[test]
fn no_fault_makes_an_answer_stale_or_loses_a_note() {
    sandbox::run("no_fault_makes_an_answer_stale", |sandbox| {
        let setting = |name, usual| std::env::var(name).map_or(usual, |value| value.parse().unwrap());
        let mut trial = Trial::new(setting("SEED", 1) as u64);
        let possible = FAULTS.iter().filter(|(_, fault)| sandbox.is_some() || matches!(fault, Fault::Anywhere(_)));
        let (mut deck, mut counts) = (Vec::new(), BTreeMap::<_, usize>::new());
        for step in 1..=setting("FAULTS", 44) {
            // Drawn without replacement, so that a short run has every kind.
            if deck.is_empty() {
                deck.extend(possible.clone());
            }
            let (name, fault) = deck.swap_remove(trial.random.usize(..deck.len()));
            trial.step = step;
            assert_eq!(trial.write(), [""; 0], "at step {step}");
            trial.edit(true);
            match fault {
                Fault::Anywhere(cause) => cause(&mut trial),
                Fault::Sandboxed(cause) => cause(&mut trial, sandbox.as_ref().unwrap()),
            }
            trial.check(name);
            *counts.entry(name).or_default() += 1;
        }
        println!("{} notes were acknowledged, amid {counts:#?}", trial.acknowledged.len());
        trial.finish();
    });
}

/// A call that reads, or that writes the index or a note.
fn any_call(trial: &mut Trial) -> (&'static str, Value) {
    match trial.random.u8(..4) {
        0 => ("index_update", json!({"action": "rebuild"})),
        1 => ("code_trace", json!({"symbol": "work"})),
        _ => ("memory_store", trial.note()),
    }
}

fn kill_server(trial: &mut Trial) {
    let (server, (tool, arguments)) = (trial.any_server(), any_call(trial));
    let id = trial.servers[server].send("tools/call", json!({"name": tool, "arguments": arguments}));
    trial.pause();
    let last_words = trial.servers[server].kill();
    let answer = last_words.iter().find(|message| message["id"] == id);
    answer.into_iter().for_each(|answer| heard(trial, &answer["result"]["structuredContent"]));
    trial.restart(server);
}

fn kill_command(trial: &mut Trial) {
    let (tool, arguments) = any_call(trial);
    let mut command = trial.project.command(&["call", tool, &arguments.to_string(), "--json"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    trial.pause();
    child.kill().unwrap();
    heard(trial, &serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap_or_default());
}

/// An answer that got out just before the kill is a promise too.
fn heard(trial: &mut Trial, answer: &Value) {
    trial.acknowledged.extend(answer["memoryId"].as_str().map(Into::into));
}

fn block_folder(trial: &mut Trial) {
    let _ = fs::remove_dir_all(trial.cache());
    let _ = fs::write(trial.cache(), "in the way");
    trial.edit(true);
    trial.check("a file was put in the place of the index");
    let _ = fs::remove_file(trial.cache());
}

fn truncate_snapshot(trial: &mut Trial) {
    // Between calls: the system kills a process that is reading the lost part at that moment.
    trial.servers.iter_mut().for_each(|server| drop(server.json("index_status", json!({}))));
    let length = trial.random.u64(..4096);
    let _ = File::options().write(true).open(trial.cache().join("snapshot")).and_then(|file| file.set_len(length));
}

fn set_time_back(trial: &mut Trial) {
    trial.edit(true).set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000)).unwrap();
}

fn rewrite_while_read(trial: &mut Trial) {
    let ask = json!({"name": "index_status", "arguments": {}});
    let ids: Vec<u64> = trial.servers.iter_mut().map(|server| server.send("tools/call", ask.clone())).collect();
    (0..40).for_each(|_| drop(trial.edit(true)));
    for (server, id) in trial.servers.iter_mut().zip(ids) {
        assert_eq!(server.response(id)["result"]["isError"], false);
    }
}

/// More events than the kernel's queue holds by default. It merges those that repeat.
fn overflow_queue(trial: &mut Trial) {
    let files = ["noise_a.txt", "noise_b.txt"].map(|name| File::create(trial.project.root().join(name)).unwrap());
    (0..20_000).for_each(|count| files[count % 2].set_len(count as u64 % 7).unwrap());
    trial.edit(true);
}

fn fill_disk(trial: &mut Trial, sandbox: &Sandbox) {
    let is_cold = trial.random.bool();
    if is_cold {
        trial.stop_all();
    }
    if trial.random.bool() {
        let _ = fs::remove_dir_all(trial.cache());
    }
    // With a little room, a write fails half way.
    let _ballast = sandbox.fill_disk(if trial.random.bool() { 0 } else { trial.random.u64(..200_000) });
    if is_cold {
        trial.start_all();
    }
    for _ in 0..2 {
        trial.edit(false);
        for refusal in trial.write() {
            assert!(refusal.contains("space"), "at step {}: {refusal}", trial.step);
        }
        trial.check("the disk filled up");
    }
}

fn make_read_only(trial: &mut Trial, sandbox: &Sandbox) {
    trial.stop_all();
    sandbox.set_read_only(true);
    trial.start_all();
    let refusals = trial.write();
    let names_cause = |refusal: &str| refusal.contains("Read-only") || refusal.contains("permissions");
    assert!(refusals.len() == 2 && refusals.iter().all(|it| names_cause(it)), "{refusals:?}");
    trial.check("the disk became read-only");
    sandbox.set_read_only(false);
    trial.edit(true);
}

fn limit_watches(trial: &mut Trial, sandbox: &Sandbox) {
    let (server, what) = (trial.any_server(), if trial.random.bool() { "watches" } else { "instances" });
    sandbox.limit_inotify(what, 0);
    if what == "instances" {
        trial.restart(server);
    }
    trial.move_file();
    // The call that meets the limit reads the folder all the same. The next one gives the watcher up.
    trial.servers[server].json("index_status", json!({}));
    let status = trial.servers[server].json("index_status", json!({}));
    assert!(status["freshness"].as_str().unwrap().contains("raise fs.inotify"), "{status}");
    trial.check("a folder could not be watched");
    sandbox.limit_inotify(what, 1000);
    trial.edit(true);
    trial.check("the watch limit was raised");
    // The other faults are for servers that watch.
    (0..trial::SERVERS).for_each(|server| trial.restart(server));
}
