//! The session that each client is in.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use rutter_memory::{Memory, Session};

use crate::frame::{Call, Result, Workspace, lock};

/// The session of every call of one client that names none.
pub(super) struct ActiveSession(pub(super) Mutex<Session>);

/// By client. The one client of a process that is not shared has the empty name.
type Sessions = Mutex<HashMap<String, Arc<ActiveSession>>>;

#[derive(Default)]
struct Shared(AtomicBool);

/// Whether the callers may be other people than the user.
pub(super) fn is_shared(call: &Call<'_>) -> bool {
    call.workspace().kept().get::<Shared>().0.load(Ordering::Relaxed)
}

pub(super) fn active_session(call: &Call<'_>) -> Arc<ActiveSession> {
    // Nothing says that two such calls come from one client.
    if call.client().is_none() && is_shared(call) {
        return Arc::new(ActiveSession(Mutex::new(Session::of_one_call())));
    }
    let first = if call.workspace().options().watch { Session::start } else { Session::of_commands };
    let sessions = call.workspace().kept().get::<Sessions>();
    let mut sessions = lock(&sessions);
    let active = sessions.entry(call.client().unwrap_or_default().into());
    active.or_insert_with(|| Arc::new(ActiveSession(Mutex::new(first())))).clone()
}

impl Workspace {
    /// Readies it for other people's calls, which neither see nor change the user's own notes. Call it first.
    pub fn share(&self) {
        self.kept().get::<Shared>().0.store(true, Ordering::Relaxed);
    }

    /// Opens the working memory of a client that has left to all, as the end of a process does.
    pub fn part_with(&self, client: &str) {
        if let Err(error) = self.archive_session_of(client) {
            log::warn!("cannot archive the working memory of a client that left: {error}");
        }
    }

    fn archive_session_of(&self, client: &str) -> Result<()> {
        let active = lock(&self.kept().get::<Sessions>()).remove(client);
        let (Some(active), Some(project)) = (active, self.open_projects().pop()) else { return Ok(()) };
        let session = lock(&active.0).clone();
        if !self.options().read_only {
            for memory in Call::new(self, &project, &()).databases::<Memory>() {
                lock(&memory).archive(&session)?;
            }
        }
        Ok(())
    }
}
