//! The project, those who work on it, and what they have been promised.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{Client, Project, column};

pub(super) const FILES: usize = 12;
pub(super) const SERVERS: usize = 3;

pub(super) struct Trial {
    pub(super) project: Project,
    pub(super) servers: Vec<Client>,
    pub(super) random: Rng,
    pub(super) step: usize,
    /// For each file, its path and the number in the name of the function that it now defines.
    files: Vec<(String, usize)>,
    /// The last number given to a function or a note.
    serial: usize,
    /// The ids of notes.
    pub(super) acknowledged: Vec<String>,
}

/// Every version of a file has the same length.
fn source(file: usize, version: usize) -> String {
    format!("import shared\n\ndef job_{file:02}_{version:06}():\n    return shared.work()\n")
}

fn serve(project: &Project) -> Client {
    project.serve(&["--structured", "--toolsets", "code,memory,edit"])
}

impl Trial {
    pub(super) fn new(seed: u64) -> Self {
        let project = Project::new(&[("shared.py", "def work(): pass\n")]);
        project.git("init -q");
        let files: Vec<_> = (0..FILES).map(|file| (format!("first/part{file}.py"), 0)).collect();
        files.iter().enumerate().for_each(|(file, (path, _))| project.write(path, source(file, 0)));
        let servers = (0..SERVERS).map(|_| serve(&project)).collect();
        Self { project, servers, random: Rng::with_seed(seed), step: 0, files, serial: 0, acknowledged: Vec::new() }
    }

    pub(super) fn cache(&self) -> PathBuf {
        self.project.root().join(".rutter")
    }

    pub(super) fn any_server(&mut self) -> usize {
        self.random.usize(..SERVERS)
    }

    /// Kills a server and starts another.
    pub(super) fn restart(&mut self, server: usize) {
        drop(self.servers.remove(server));
        self.servers.insert(server, serve(&self.project));
    }

    /// Ends each server, kindly or not.
    pub(super) fn stop_all(&mut self) {
        let is_kind = self.random.bool();
        self.servers.drain(..).filter(|_| is_kind).for_each(Client::close);
    }

    pub(super) fn start_all(&mut self) {
        self.servers = (0..SERVERS).map(|_| serve(&self.project)).collect();
    }

    pub(super) fn pause(&mut self) {
        // Most are short, since a quick call is over in a millisecond or two.
        let longest = 100 << self.random.u8(..11);
        std::thread::sleep(Duration::from_micros(self.random.u64(..longest)));
    }

    fn next_version(&mut self) -> (usize, usize) {
        self.serial += 1;
        (self.random.usize(..FILES), self.serial)
    }

    /// Without `truncates` it needs no room on the disk.
    pub(super) fn edit(&mut self, truncates: bool) -> File {
        let (file, version) = self.next_version();
        let path = self.project.root().join(&self.files[file].0);
        let mut opened = File::options().write(true).truncate(truncates).open(path).unwrap();
        opened.write_all(source(file, version).as_bytes()).unwrap();
        self.files[file].1 = version;
        opened
    }

    /// Moves a file to a new folder, which needs a new watch.
    pub(super) fn move_file(&mut self) {
        let (file, number) = self.next_version();
        let new = format!("folder{number}/part{file}.py");
        let [from, to] = [&self.files[file].0, &new].map(|path| self.project.root().join(path));
        fs::create_dir(to.parent().unwrap()).and_then(|()| fs::rename(&from, to)).unwrap();
        let _ = fs::remove_dir(from.parent().unwrap());
        self.files[file].0 = new;
    }

    pub(super) fn note(&mut self) -> Value {
        self.serial += 1;
        json!({"content": format!("The trial wrote this note on `work` with the marker m{}x and nothing else.", self.serial)})
    }

    /// Through any server, or a command.
    fn ask(&mut self, tool: &str, arguments: Value) -> Result<Value, String> {
        let asked = self.random.usize(..=SERVERS);
        self.ask_one(asked, tool, arguments)
    }

    fn ask_one(&mut self, asked: usize, tool: &str, arguments: Value) -> Result<Value, String> {
        let Some(server) = self.servers.get_mut(asked) else {
            let done = self.project.try_run(&["call", tool, &arguments.to_string(), "--json"]);
            return if done.code == 0 { Ok(serde_json::from_str(&done.stdout).unwrap()) } else { Err(done.stderr) };
        };
        let mut result = server.request("tools/call", json!({"name": tool, "arguments": arguments}));
        if result["isError"] == true { Err(result.to_string()) } else { Ok(result["structuredContent"].take()) }
    }

    /// Stores a note, and has Rutter edit a file. Gives the refusals, each of which must have changed nothing.
    pub(super) fn write(&mut self) -> Vec<String> {
        let note = self.note();
        let stored = self.ask("memory_store", note);
        let stored = stored.map(|stored| self.acknowledged.push(stored["memoryId"].as_str().unwrap().into()));
        let (file, version) = self.next_version();
        let edited =
            self.ask("checkpoint", json!({"edits": [{"path": self.files[file].0, "content": source(file, version)}]}));
        let edited = edited.map(|_| self.files[file].1 = version);
        [stored, edited].into_iter().filter_map(Result::err).collect()
    }

    /// Each server and a command must see the files as they are. One of them is asked for a note.
    pub(super) fn check(&mut self, after: &str) {
        let context = format!("after {after}, at step {}", self.step);
        let wanted = self.files.iter().enumerate().map(|(file, (path, it))| format!("job_{file:02}_{it:06} {path}"));
        let wanted: Vec<String> = wanted.collect();
        // Not all each time, so that some have several faults to catch up with.
        let surely = self.random.usize(..=SERVERS);
        for asked in 0..=SERVERS {
            if asked == surely || self.random.bool() {
                let found = self.ask_one(asked, "code_trace", json!({"symbol": "work"})).expect(&context);
                let [names, paths] = ["name", "file"].map(|field| column(&found["results"], field));
                let mut callers = Vec::from_iter(names.iter().zip(paths).map(|(name, path)| format!("{name} {path}")));
                callers.sort();
                assert_eq!(callers, wanted, "{context}");
            }
        }
        let id = self.acknowledged.last().unwrap().clone();
        let found = self.ask("memory_retrieve", json!({"memory_id": id})).expect(&context);
        assert_eq!(column(&found["memories"], "id"), [id], "{context}");
    }

    pub(super) fn finish(mut self) {
        let edges = json!({"query": "MATCH (a)-[e]->(b) RETURN a, type(e), b ORDER BY a.file, a.name, b.file, b.name", "token_budget": 20000});
        let graphs: Vec<Value> = (0..=SERVERS)
            .map(|asked| self.ask_one(asked, "graph_query", edges.clone()).unwrap()["rows"].take())
            .collect();
        assert!(graphs[0].as_array().unwrap().len() > 2 * FILES);

        #[cfg(target_os = "linux")]
        assert_eq!(self.processes(), SERVERS);
        self.servers.drain(..).for_each(Client::close);
        #[cfg(target_os = "linux")]
        assert_eq!(self.processes(), 0, "left behind");

        let notes = self.project.try_run(&["memory", "export"]).stdout;
        assert_eq!(self.acknowledged.iter().find(|id| !notes.contains(id.as_str())), None);
        let references = self.project.run(&["export", "references"]);
        fs::remove_dir_all(self.cache()).unwrap();
        assert_eq!(references, self.project.run(&["export", "references"]));
        let fresh = self.project.call("graph_query", edges)["rows"].take();
        graphs.iter().for_each(|graph| assert_eq!(*graph, fresh));
    }

    /// How many are at work in the project's folder.
    #[cfg(target_os = "linux")]
    fn processes(&self) -> usize {
        let folders = fs::read_dir("/proc").unwrap().flatten().flat_map(|it| fs::read_link(it.path().join("cwd")));
        folders.filter(|folder| folder.starts_with(self.project.root())).count()
    }
}
