//! Trying a command as a host would.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use rutter_workspace::{Error, Result};
use serde_json::{Value, json};

use super::Launch;

/// More than a call waits for an unfinished index.
const TIMEOUT: Duration = Duration::from_secs(60);
const EXIT_TIMEOUT: Duration = Duration::from_secs(5);

/// Starts the server, lists its tools and, if there is a project, calls one. Says what it found.
pub(crate) fn check(launch: &Launch, root: Option<&Path>) -> Result<String> {
    let checked = Session::start(launch, root).and_then(|mut session| session.check(root.is_some()));
    checked
        .map_err(|error| Error::failed(format!("`{} {}` fails: {error}", launch.program, launch.arguments.join(" "))))
}

struct Session {
    server: Child,
    lines: Receiver<String>,
    last_id: u64,
}

impl Session {
    fn start(launch: &Launch, root: Option<&Path>) -> Result<Self> {
        let folder = root.unwrap_or(Path::new("."));
        let expanded = |word: &String| word.replace("${workspaceFolder}", &folder.to_string_lossy());
        let mut command = Command::new(&launch.program);
        command.args(launch.arguments.iter().map(expanded)).current_dir(folder);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(server.stdout.take().expect("it is piped"));
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || output.lines().map_while(|line| line.ok()).try_for_each(|line| sender.send(line)));
        Ok(Self { server, lines, last_id: 0 })
    }

    fn check(&mut self, has_project: bool) -> Result<String> {
        let client = json!({"name": "rutter init", "version": env!("CARGO_PKG_VERSION")});
        self.request("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}))?;
        self.send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))?;
        let listed = self.request("tools/list", json!({}))?;
        let tools = listed["tools"].as_array().map_or(&[][..], Vec::as_slice);
        let summary = format!("The server starts and offers {} tools", tools.len());
        let is_offered = |name: &&str| has_project && tools.iter().any(|tool| tool["name"] == *name);
        let Some(tool) = ["index_status", "memory_status"].into_iter().find(is_offered) else {
            return Ok(format!("{summary}."));
        };
        let result = self.request("tools/call", json!({"name": tool, "arguments": {}}))?;
        let text = result["content"][0]["text"].as_str().unwrap_or_default();
        if result["isError"] == true {
            return Err(Error::failed(text));
        }
        Ok(text.lines().take(2).fold(format!("{summary}. {tool} says:"), |all, line| format!("{all}\n  {line}")))
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        self.last_id += 1;
        self.send(&json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}))?;
        loop {
            let line = self.lines.recv_timeout(TIMEOUT).map_err(|_| Error::failed(format!("no answer to {method}")))?;
            let mut message: Value = serde_json::from_str(&line).map_err(|_| Error::failed("it does not speak MCP"))?;
            if message["id"] == self.last_id {
                let result = message.get_mut("result").map(Value::take);
                return result.ok_or_else(|| Error::failed(message["error"]["message"].to_string()));
            }
        }
    }

    fn send(&mut self, message: &Value) -> Result<()> {
        Ok(writeln!(self.server.stdin.as_ref().expect("it is piped"), "{message}")?)
    }
}

/// The end of its input lets the server save what it has indexed.
impl Drop for Session {
    fn drop(&mut self) {
        self.server.stdin = None;
        while self.lines.recv_timeout(EXIT_TIMEOUT).is_ok() {}
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
