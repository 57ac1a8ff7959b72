//! The session that each client is in.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use rutter_memory::{Memory, Session};
use rutter_repo::lock;
use rutter_workspace::{Call, Result, Workspace};

/// The session of every call of one client that names none.
pub(super) struct ActiveSession(pub(super) Mutex<Session>);

/// By client. The one client of a process that is not shared has the empty name.
type Sessions = Mutex<HashMap<String, Arc<ActiveSession>>>;

pub(super) fn active_session(call: &Call<'_>) -> Arc<ActiveSession> {
    // Nothing says that two such calls come from one client.
    if call.client().is_none() && call.workspace().options().shared {
        return Arc::new(ActiveSession(Mutex::new(Session::of_one_call())));
    }
    let first = if call.workspace().options().watch { Session::start } else { Session::of_commands };
    let sessions = call.workspace().state().get::<Sessions>();
    let mut sessions = lock(&sessions);
    let active = sessions.entry(call.client().unwrap_or_default().into());
    active.or_insert_with(|| Arc::new(ActiveSession(Mutex::new(first())))).clone()
}

/// Opens the working memory of a client that has left to all, as the end of a process does.
pub fn end_client_session(workspace: &Workspace, client: &str) {
    if let Err(error) = archive_session_of(workspace, client) {
        log::warn!("cannot archive the working memory of a client that left: {error}");
    }
}

fn archive_session_of(workspace: &Workspace, client: &str) -> Result<()> {
    let active = lock(&workspace.state().get::<Sessions>()).remove(client);
    let (Some(active), Some(project)) = (active, workspace.open_projects().pop()) else { return Ok(()) };
    let session = lock(&active.0).clone();
    if !workspace.options().read_only {
        for memory in Call::new(workspace, &project, &()).databases::<Memory>() {
            lock(&memory).archive(&session)?;
        }
    }
    Ok(())
}
