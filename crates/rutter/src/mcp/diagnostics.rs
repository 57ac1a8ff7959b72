//! Log records and panics go to `server.log` and to the client, never to standard error.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use log::{Level, LevelFilter};
use rmcp::model::{LoggingLevel, LoggingMessageNotificationParam};
use rmcp::{Peer, RoleServer};
use rutter_workspace::Workspace;
use tokio::sync::Notify;

const FILE_NAME: &str = "server.log";
/// At this size the log becomes `server.log.1`, in the place of the one before.
const FILE_CAP: u64 = 512 << 10;
const FILE_LEVEL: Level = Level::Info;
const MOST_QUEUED: usize = 1000;
const LONGEST_MESSAGE: usize = 4000;

/// Records are queued and written later, since whoever logs may hold a lock that finding the file needs.
pub(super) struct Diagnostics {
    workspace: Arc<Workspace>,
    state: Mutex<State>,
    wake: Notify,
}

struct State {
    queue: Vec<(Level, String)>,
    folder: Option<PathBuf>,
    client: Option<Peer<RoleServer>>,
    client_level: LevelFilter,
}

impl Diagnostics {
    pub(super) fn install(workspace: Arc<Workspace>) -> Arc<Self> {
        let state = State { queue: Vec::new(), folder: None, client: None, client_level: LevelFilter::Warn };
        let diagnostics = Arc::new(Self { workspace, state: Mutex::new(state), wake: Notify::new() });
        if log::set_boxed_logger(Box::new(diagnostics.clone())).is_ok() {
            log::set_max_level(FILE_LEVEL.to_level_filter());
        }
        std::panic::set_hook(Box::new(|panic| log::error!("{panic}")));
        diagnostics
    }

    pub(super) fn send_to(&self, client: Peer<RoleServer>) {
        self.state().client = Some(client);
    }

    pub(super) fn set_level(&self, level: LoggingLevel) {
        let level = match level {
            LoggingLevel::Debug => LevelFilter::Debug,
            LoggingLevel::Info => LevelFilter::Info,
            LoggingLevel::Notice | LoggingLevel::Warning => LevelFilter::Warn,
            LoggingLevel::Error => LevelFilter::Error,
            LoggingLevel::Critical | LoggingLevel::Alert | LoggingLevel::Emergency => LevelFilter::Off,
        };
        self.state().client_level = level;
        log::set_max_level(level.max(FILE_LEVEL.to_level_filter()));
    }

    pub(super) async fn deliver(self: Arc<Self>) {
        loop {
            self.wake.notified().await;
            for (level, message) in self.flush() {
                let client = Some(self.state())
                    .filter(|state| level <= state.client_level)
                    .and_then(|state| state.client.clone());
                let Some(client) = client else { continue };
                let level = match level {
                    Level::Error => LoggingLevel::Error,
                    Level::Warn => LoggingLevel::Warning,
                    Level::Info => LoggingLevel::Info,
                    Level::Debug | Level::Trace => LoggingLevel::Debug,
                };
                let notice = LoggingMessageNotificationParam::new(level, message.into()).with_logger("rutter");
                let _ = client.notify_logging_message(notice).await;
            }
        }
    }

    /// Writes the queued records to the file, and returns them. A log that cannot be written stops nothing.
    pub(super) fn flush(&self) -> Vec<(Level, String)> {
        let records = std::mem::take(&mut self.state().queue);
        let (now, process) = (jiff::Timestamp::now(), std::process::id());
        let for_file = records.iter().filter(|(level, _)| *level <= FILE_LEVEL);
        let lines: String =
            for_file.map(|(level, message)| format!("{now:.3} [{process}] {level} {message}\n")).collect();
        if !lines.is_empty() {
            // Once the workspace is closed, it no longer knows the folder.
            let folder = self.workspace.log_folder().or_else(|| self.state().folder.clone());
            let _ = folder.as_deref().map(|folder| append(folder, &lines));
            self.state().folder = folder;
        }
        records
    }

    fn state(&self) -> MutexGuard<'_, State> {
        rutter_repo::lock(&self.state)
    }
}

fn append(folder: &Path, lines: &str) -> io::Result<()> {
    let path = folder.join(FILE_NAME);
    if path.metadata().is_ok_and(|metadata| metadata.len() + lines.len() as u64 > FILE_CAP) {
        fs::rename(&path, path.with_added_extension("1"))?;
    }
    OpenOptions::new().create(true).append(true).open(path)?.write_all(lines.as_bytes())
}

impl log::Log for Diagnostics {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.target().starts_with("rutter")
    }

    fn log(&self, record: &log::Record<'_>) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let mut message = rutter_workspace::text::sanitize(&record.args().to_string().replace(char::is_control, " "));
        message.truncate(message.floor_char_boundary(LONGEST_MESSAGE));
        let queue = &mut self.state().queue;
        if queue.len() < MOST_QUEUED {
            queue.push((record.level(), message));
        }
        self.wake.notify_one();
    }

    fn flush(&self) {}
}
