//! What a caller gets who cannot wait for a build: a draft whose tables were made while it waited.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rutter_graph::{SnapshotWriter, View};

use crate::{Result, lock};

/// A build is left alone for this long. Most end sooner, and a draft of so little is quickly sorted.
const BEGIN_AFTER: Duration = Duration::from_secs(8);

/// The next draft waits this many times as long as the last one took, which bounds what drafts take from the build.
const PAUSE: u32 = 4;

pub(crate) struct Drafts {
    writer: Arc<SnapshotWriter>,
    state: Mutex<State>,
}

struct State {
    /// When the next may be begun. None while one is being made.
    due: Option<Instant>,
    /// The last that has all its tables or, until there is one, the one that is getting them.
    best: Option<View>,
}

impl Drafts {
    pub(crate) fn of(writer: Arc<SnapshotWriter>) -> Arc<Self> {
        Arc::new(Self { writer, state: State { due: Some(Instant::now() + BEGIN_AFTER), best: None }.into() })
    }

    pub(crate) fn best(&self) -> Result<View> {
        let best = lock(&self.state).best.clone();
        Ok(best.map_or_else(|| self.writer.draft(), Ok)?)
    }

    /// Begins a newer draft in the background, if one is due.
    pub(crate) fn renew(self: &Arc<Self>) -> Result<()> {
        let started = Instant::now();
        if lock(&self.state).due.take_if(|due| *due <= started).is_none() {
            return Ok(());
        }
        let (draft, drafts) = (self.writer.draft()?, Arc::downgrade(self));
        lock(&self.state).best.get_or_insert_with(|| draft.clone());
        std::thread::Builder::new().name("draft".into()).spawn(move || {
            draft.make_tables(|| drafts.strong_count() > 0);
            if let Some(drafts) = drafts.upgrade() {
                *lock(&drafts.state) =
                    State { due: Some(Instant::now() + started.elapsed() * PAUSE), best: Some(draft) };
            }
        })?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use rutter_graph::{Content, FileInfo, FileKind};

    use super::*;

    #[test]
    fn callers_share_one_draft_until_the_next_is_due() {
        let writer = Arc::new(SnapshotWriter::new(None, crate::build::postings));
        let add = |path| {
            let (kind, is_test, is_vendored) = (FileKind::Text, false, false);
            let info = FileInfo { path, kind, label: "", is_test, is_vendored, size: 0, lines: 0, hash: 0, stamp: 0 };
            writer.add(info, Content::default()).unwrap();
        };
        let drafts = Drafts::of(writer.clone());
        let files = || drafts.best().unwrap().files().count();
        let renew = |due| {
            lock(&drafts.state).due = Some(due);
            drafts.renew().unwrap();
            while lock(&drafts.state).due.is_none() {
                std::thread::yield_now();
            }
        };
        add("a.txt");
        assert_eq!(files(), 1);
        renew(Instant::now());
        add("b.txt");
        renew(Instant::now() + Duration::from_secs(3600));
        assert_eq!(files(), 1);
        renew(Instant::now());
        assert_eq!(files(), 2);
    }
}
