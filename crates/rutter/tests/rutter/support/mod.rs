//! Projects to work on, and the two ways of talking to the binary.

mod client;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

pub(crate) use client::Client;
use serde_json::Value;

/// A project in a temporary folder, beside a home folder of its own.
pub(crate) struct Project {
    _folder: tempfile::TempDir,
    top: PathBuf,
}

/// What a command left behind.
#[derive(Debug)]
pub(crate) struct Finished {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Project {
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let top = dunce::canonicalize(folder.path()).unwrap();
        let project = Self { _folder: folder, top };
        fs::create_dir(project.root()).unwrap();
        fs::create_dir(project.home()).unwrap();
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub(crate) fn root(&self) -> PathBuf {
        self.beside("project")
    }

    pub(crate) fn home(&self) -> PathBuf {
        self.beside("home")
    }

    /// A path outside the root. [`Project::write`] reaches it as `../name`.
    pub(crate) fn beside(&self, name: &str) -> PathBuf {
        self.top.join(name)
    }

    pub(crate) fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Runs git in the root, with words split at spaces.
    pub(crate) fn git(&self, words: &str) -> String {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
        let done = finish(self.program("git").args(identity).args(words.split(' ')), "");
        assert_eq!(done.code, 0, "git {words}: {}", done.stderr);
        done.stdout
    }

    /// Makes the root a repository, with its files in the first commit.
    pub(crate) fn commit_all(&self) {
        for words in ["init -q", "add .", "commit -qm first"] {
            self.git(words);
        }
    }

    /// The binary, started in the root, and blind to the settings of whoever runs the tests.
    pub(crate) fn command(&self, words: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_rutter"));
        command.args(words);
        command
    }

    pub(crate) fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let kept = ["PATH", "SystemRoot", "TMPDIR", "TEMP"]
            .into_iter()
            .filter_map(|name| Some((name, std::env::var_os(name)?)));
        command.env_clear().envs(kept).envs(["HOME", "USERPROFILE"].map(|name| (name, self.home())));
        command.current_dir(self.root());
        command
    }

    pub(crate) fn try_run(&self, words: &[&str]) -> Finished {
        finish(&mut self.command(words), "")
    }

    /// The output of a command that must succeed, with the temporary folder's path taken out.
    pub(crate) fn run(&self, words: &[&str]) -> String {
        let done = self.try_run(words);
        assert_eq!((done.code, done.stderr.as_str()), (0, ""), "rutter {words:?}");
        self.tidy(&done.stdout)
    }

    /// The JSON result of one call, in a process of its own.
    pub(crate) fn call(&self, tool: &str, arguments: Value) -> Value {
        let done = self.try_run(&["call", tool, &arguments.to_string(), "--json"]);
        assert_eq!(done.code, 0, "{tool} {arguments}: {}", done.stderr);
        serde_json::from_str(&done.stdout).unwrap()
    }

    /// A server that has finished its handshake.
    pub(crate) fn serve(&self, flags: &[&str]) -> Client {
        Client::connect(self.command(&["mcp"]).args(flags))
    }

    /// Makes a text the same in every run: the root reads as `/project`.
    pub(crate) fn tidy(&self, text: &str) -> String {
        text.replace(&format!("{}{}", self.top.display(), std::path::MAIN_SEPARATOR), "/")
    }
}

pub(crate) fn finish(command: &mut Command, input: &str) -> Finished {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A command may exit without reading.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).expect("output is valid UTF-8");
    Finished {
        code: output.status.code().expect("no signal ended it"),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

/// One field of each row of a list, as text.
pub(crate) fn column(rows: &Value, field: &str) -> Vec<String> {
    let rows = rows.as_array().unwrap_or_else(|| panic!("not a list: {rows}"));
    rows.iter().map(|row| row[field].as_str().map_or_else(|| row[field].to_string(), Into::into)).collect()
}
