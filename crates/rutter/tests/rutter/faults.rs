//! Several servers, commands and an editor on one project, while things go wrong at random.
//!
//! `FAULTS=1000 SEED=2` makes a longer run.

use std::fs::{self, File};
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use fastrand::Rng;
use serde_json::json;

use crate::support::{Client, Project, column};

const FILES: usize = 12;
const SERVERS: usize = 3;

struct Trial {
    project: Project,
    servers: Vec<Client>,
    random: Rng,
    /// For each file, the number in the name of the function that it now defines.
    versions: [usize; FILES],
    acknowledged: Vec<String>,
}

/// Every version of a file has the same length.
fn source(file: usize, version: usize) -> String {
    format!("import shared\n\ndef job_{file:02}_{version:05}():\n    return shared.work()\n")
}

impl Trial {
    fn new(seed: u64) -> Self {
        let project = Project::new(&[("shared.py", "def work(): pass\n")]);
        project.git("init -q");
        (0..FILES).for_each(|file| project.write(&format!("part{file}.py"), source(file, 0)));
        let servers = (0..SERVERS).map(|_| project.serve(&["--structured"])).collect();
        Self { project, servers, random: Rng::with_seed(seed), versions: [0; FILES], acknowledged: Vec::new() }
    }

    fn edit(&mut self, version: usize) -> std::path::PathBuf {
        let file = self.random.usize(..FILES);
        self.versions[file] = version;
        self.project.write(&format!("part{file}.py"), source(file, version));
        self.project.root().join(format!("part{file}.py"))
    }

    /// Makes one thing go wrong, and names it.
    fn fault(&mut self, step: usize) -> &'static str {
        let (server, cache) = (self.random.usize(..SERVERS), self.project.root().join(".rutter"));
        let edited = self.edit(step);
        match self.random.u8(..8) {
            0 => {
                self.servers[server]
                    .send("tools/call", json!({"name": "index_update", "arguments": {"action": "rebuild"}}));
                self.pause();
                // Dropping a client kills its server.
                self.servers[server] = self.project.serve(&["--structured"]);
                "a server killed while it builds"
            }
            1 => {
                let mut command = self.project.command(&["index", "--rebuild"]);
                let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
                self.pause();
                child.kill().and_then(|()| child.wait()).unwrap();
                "a command killed while it builds"
            }
            2 => {
                let _ = fs::remove_dir_all(cache);
                "the index deleted"
            }
            3 => {
                let length = self.random.u64(..4096);
                let _ = File::options().write(true).open(cache.join("snapshot")).and_then(|file| file.set_len(length));
                "the mapped file truncated"
            }
            4 => {
                let past = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
                File::options().write(true).open(edited).unwrap().set_modified(past).unwrap();
                "a timestamp set back"
            }
            5 => {
                for server in &mut self.servers {
                    server.send("tools/call", json!({"name": "index_status", "arguments": {}}));
                }
                (0..40).for_each(|_| drop(self.edit(step)));
                "files rewritten while they are read"
            }
            6 => {
                // More events than the kernel's queue holds by default. It merges those that repeat.
                let files =
                    ["noise_a.txt", "noise_b.txt"].map(|name| File::create(self.project.root().join(name)).unwrap());
                (0..20_000).for_each(|count| files[count % 2].set_len(count as u64 % 7).unwrap());
                self.edit(step);
                "the watcher's queue overflowed"
            }
            _ => {
                let _ = fs::remove_dir_all(&cache);
                let _ = fs::write(&cache, "in the way");
                self.edit(step);
                self.check("nowhere to write the index");
                let _ = fs::remove_file(cache);
                "the index's folder writable again"
            }
        }
    }

    fn pause(&mut self) {
        std::thread::sleep(Duration::from_micros(self.random.u64(..20_000)));
    }

    fn check(&mut self, after: &str) {
        let mut wanted: Vec<String> =
            (0..FILES).map(|file| format!("job_{file:02}_{:05}", self.versions[file])).collect();
        wanted.sort();
        let question = json!({"symbol": "work"});
        let asked = self.random.usize(..=SERVERS);
        let answer = match self.servers.get_mut(asked) {
            Some(server) => server.json("code_trace", question),
            None => self.project.call("code_trace", question),
        };
        let mut callers = column(&answer["results"], "name");
        callers.sort();
        assert_eq!(callers, wanted, "after {after}");
    }

    fn store_note(&mut self, step: usize) {
        let content = format!("Step {step} of the trial wrote this note with the marker m{step}x and nothing else.");
        let stored = self.servers[self.random.usize(..SERVERS)].json("memory_store", json!({"content": content}));
        self.acknowledged.push(stored["memoryId"].as_str().unwrap().to_owned());
    }
}

#[test]
fn no_fault_makes_an_answer_stale_or_loses_a_note() {
    let setting = |name, usual| std::env::var(name).map_or(usual, |value| value.parse().unwrap());
    let mut trial = Trial::new(setting("SEED", 1) as u64);
    for step in 1..=setting("FAULTS", 40) {
        trial.store_note(step);
        let fault = trial.fault(step);
        trial.check(&format!("{fault}, at step {step}"));
    }
    let Trial { project, servers, acknowledged, .. } = trial;
    servers.into_iter().for_each(Client::close);
    let notes = project.run(&["memory", "export"]);
    assert_eq!(acknowledged.iter().find(|id| !notes.contains(id.as_str())), None);
    let graph = project.run(&["export", "references"]);
    fs::remove_dir_all(project.root().join(".rutter")).unwrap();
    assert_eq!(graph, project.run(&["export", "references"]));
}
