//! The memory toolset: notes that outlive a context window.

mod admin;
mod anchors;
mod beside;
mod clients;
mod compress;
mod forget;
mod prompts;
mod resources;
mod retrieve;
mod row;
mod start;
mod status;
mod store;

use std::sync::{Arc, Mutex};

use rutter_memory::{Memory, Session};
use rutter_repo::lock;
use rutter_workspace::text::{Text, say};
use rutter_workspace::{Access, Call, Error, Result};

use self::clients::active_session;

pub use admin::{adopt_notes, export_notes, import_notes, purge_notes};
pub(crate) use anchors::code_in;
pub(crate) use beside::NotesBeside;
pub use clients::end_client_session;
pub(crate) use compress::Compress;
pub(crate) use forget::Forget;
pub(crate) use prompts::PROMPTS;
pub(crate) use resources::RESOURCES;
pub(crate) use retrieve::Retrieve;
pub(crate) use start::Start;
pub(crate) use status::Status;
pub(crate) use store::Store;

const USER_DATABASE: &str = "user.db";

/// One call's way to the notes, and the session that it speaks for.
struct Notebook {
    memory: Arc<Mutex<Memory>>,
    session: Session,
    /// What went wrong without stopping the call.
    warnings: Vec<String>,
}

impl Notebook {
    fn open(call: &Call<'_>, access: Access, session_id: Option<&str>) -> Result<Self> {
        let memory = call.database(access, |path| {
            let user = rutter_repo::user_data_dir()
                .filter(|_| !call.workspace().options().shared)
                .map(|it| it.join(USER_DATABASE));
            let mut memory = Memory::new(path, user, rutter_vectors::embedder(call));
            if call.workspace().options().read_only {
                memory.keep_unchanged();
            }
            memory
        })?;
        let active = lock(&active_session(call).0).clone();
        let session = session_id.map_or_else(|| active.clone(), |id| active.named(id));
        Ok(Self { memory, session, warnings: Vec::new() })
    }

    /// For the tools that show what there is, and so must say what is missing.
    fn open_to_show(call: &Call<'_>, access: Access, session_id: Option<&str>) -> Result<Self> {
        let warnings = call.gather_data(Access::Read)?;
        Ok(Self { warnings, ..Self::open(call, access, session_id)? })
    }

    fn with<T>(&mut self, work: impl FnOnce(&mut Memory, &Session) -> rutter_memory::Result<T>) -> Result<T> {
        let mut memory = lock(&self.memory);
        let result = work(&mut memory, &self.session);
        for warning in memory.take_warnings() {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
        result.map_err(|error| match error {
            rutter_memory::Error::Invalid(problem) => Error::usage(problem),
            error => error.into(),
        })
    }
}

fn render_warnings(text: &mut Text, warnings: &[String]) {
    warnings.iter().for_each(|warning| say!(text, "Warning: {warning}"));
}

/// A note on one line of about `most` bytes.
fn one_line(content: &str, most: usize) -> String {
    let words = content.split_whitespace().take(most).collect::<Vec<_>>().join(" ");
    rutter_workspace::text::shorten(&words, most).into_owned()
}
