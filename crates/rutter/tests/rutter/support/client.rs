//! A small MCP client over stdio.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use serde_json::{Value, json};

/// Only turns a hang into a failure.
const TIMEOUT: Duration = Duration::from_secs(120);

pub(crate) struct Client {
    child: Child,
    input: Option<ChildStdin>,
    lines: Receiver<String>,
    last_id: u64,
    /// The result of `initialize`.
    pub(crate) server: Value,
    /// The notifications so far.
    pub(crate) heard: Vec<Value>,
    /// The URIs with which it answers `roots/list`.
    pub(crate) roots: Vec<String>,
}

impl Client {
    /// Starts a server and says nothing to it.
    pub(crate) fn spawn(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let output = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self {
            input: child.stdin.take(),
            child,
            lines,
            last_id: 0,
            server: Value::Null,
            heard: Vec::new(),
            roots: Vec::new(),
        }
    }

    pub(crate) fn connect(command: &mut Command) -> Self {
        let mut client = Self::spawn(command);
        client.initialize("2025-06-18", json!({}));
        client
    }

    pub(crate) fn initialize(&mut self, revision: &str, capabilities: Value) {
        let params = json!({"protocolVersion": revision, "capabilities": capabilities, "clientInfo": {"name": "test", "version": "1"}});
        self.server = self.request("initialize", params);
        self.notify("notifications/initialized", json!({}));
    }

    pub(crate) fn tools(&mut self) -> Value {
        self.request("tools/list", json!({}))["tools"].take()
    }

    /// The text of a call that must succeed.
    pub(crate) fn text(&mut self, tool: &str, arguments: Value) -> String {
        self.call(tool, arguments, false)["content"][0]["text"].as_str().unwrap().into()
    }

    /// The structured result of a call that must succeed. Tools that quote need `--structured`.
    pub(crate) fn json(&mut self, tool: &str, arguments: Value) -> Value {
        let result = self.call(tool, arguments, false)["structuredContent"].take();
        assert!(result.is_object(), "{tool} sent no structured content");
        result
    }

    /// The message of a call that must fail.
    pub(crate) fn error(&mut self, tool: &str, arguments: Value) -> String {
        self.call(tool, arguments, true)["content"][0]["text"].as_str().unwrap().into()
    }

    fn call(&mut self, tool: &str, arguments: Value, must_fail: bool) -> Value {
        let result = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        assert_eq!(result["isError"] == true, must_fail, "{tool} {arguments}: {result}");
        result
    }

    /// The result of a request that must have one.
    pub(crate) fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        let mut response = self.response(id);
        assert!(response["error"].is_null(), "{method}: {response}");
        response["result"].take()
    }

    /// Sends a request without waiting, and returns its id.
    pub(crate) fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.write(&json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}).to_string());
        self.last_id
    }

    pub(crate) fn notify(&mut self, method: &str, params: Value) {
        self.write(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    pub(crate) fn write(&mut self, line: &str) {
        self.input.as_mut().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    pub(crate) fn response(&mut self, id: u64) -> Value {
        self.wait_for(|message| message["id"] == id && message["method"].is_null())
    }

    /// The first such message, among those heard and those to come.
    pub(crate) fn wait_for(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(at) = self.heard.iter().position(&wanted) {
                return self.heard.remove(at);
            }
            let message = frame(&self.lines.recv_timeout(TIMEOUT).expect("the server answers"));
            if message["method"] == "roots/list" {
                let roots: Vec<Value> = self.roots.iter().map(|uri| json!({"uri": uri})).collect();
                self.write(&json!({"jsonrpc": "2.0", "id": message["id"], "result": {"roots": roots}}).to_string());
            }
            self.heard.push(message);
        }
    }

    #[cfg(unix)]
    pub(crate) fn process_id(&self) -> u32 {
        self.child.id()
    }

    /// Kills the server, and gives the messages that it had sent and that were not read yet.
    pub(crate) fn kill(&mut self) -> Vec<Value> {
        self.child.kill().unwrap();
        self.lines.iter().filter_map(|line| serde_json::from_str(&line).ok()).collect()
    }

    pub(crate) fn end_input(&mut self) {
        self.input = None;
    }

    /// Ends the server's input, as a host does when it is done.
    pub(crate) fn close(mut self) {
        self.end_input();
        self.expect_clean_exit();
    }

    pub(crate) fn expect_clean_exit(&mut self) {
        loop {
            match self.lines.recv_timeout(TIMEOUT) {
                Ok(line) => self.heard.push(frame(&line)),
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => panic!("the server did not exit"),
            }
        }
        assert_eq!(std::io::read_to_string(self.child.stderr.take().unwrap()).unwrap(), "", "standard error");
        assert_eq!(self.child.wait().unwrap().code(), Some(0));
    }
}

fn frame(line: &str) -> Value {
    let message: Value = serde_json::from_str(line).unwrap_or_else(|_| panic!("not JSON on standard output: {line}"));
    assert_eq!(message["jsonrpc"], "2.0", "{line}");
    message
}

/// Dropping a client kills its server with no warning.
impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
