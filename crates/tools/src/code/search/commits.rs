//! `mode=commits`: commits by their messages.

use std::sync::{Arc, Mutex};

use rutter_repo::{History, lock};
use rutter_search::{CommitIndex, Question};
use rutter_workspace::text::{counted, say, some};
use rutter_workspace::{Call, Result};

use super::{Mode, Output, Search};
use crate::code::history::CommitRow;

/// More than all but a few projects have. The answer says so where there are more.
const MOST_COMMITS: usize = 200_000;
const MOST_FILES_NAMED: usize = 3;

/// The messages behind one head.
#[derive(Default)]
struct Messages {
    head: Option<String>,
    index: CommitIndex,
}

impl Messages {
    fn of(call: &Call<'_>, history: &History) -> Result<Arc<Self>> {
        let kept = call.project().state().get::<Mutex<Arc<Self>>>();
        let (mut kept, head) = (lock(&kept), history.head());
        if kept.head != head {
            let mut messages = Self { head, ..Self::default() };
            let read = history.for_each_message(|id, subject, body| {
                messages.index.add(id, subject, body);
                messages.index.count() < MOST_COMMITS && !call.is_cancelled()
            });
            read?;
            call.check_cancelled()?;
            *kept = Arc::new(messages);
        }
        Ok(kept.clone())
    }
}

impl Search<'_> {
    pub(super) fn commits(&self) -> Result<Output> {
        let Self { call, view, filter, args } = self;
        call.needs_no_source();
        let (history, query) = (call.project().root().history()?, args.query.trim());
        let messages = Messages::of(call, &history)?;
        let is_hash = query.len() >= 7 && query.bytes().all(|byte| byte.is_ascii_hexdigit());
        let named = is_hash.then(|| history.commit(query)).flatten();
        let mut found =
            named.as_ref().map_or_else(|| messages.index.search(&Question::new(view, query)), |it| vec![&it.id]);

        let is_whole_repository =
            call.project().root().git().is_some_and(|git| git.work_dir() == call.project().root().path());
        if filter.has_paths() || !is_whole_repository {
            let touches =
                |id: &str| history.paths_changed(id).is_none_or(|paths| paths.iter().any(|it| filter.admits_path(it)));
            found.retain(|id| !call.is_cancelled() && touches(id));
            call.check_cancelled()?;
        }

        let among = match messages.index.count() {
            MOST_COMMITS => format!(" among the newest {MOST_COMMITS}"),
            count if history.is_shallow() => format!(" among the {count} of this shallow clone"),
            _ => String::new(),
        };
        let summary = match found.len() {
            0 => format!("No commit{among} has those words in its message."),
            count => format!("{}{among}, best first; code_changes base=HASH^! shows one", counted(count, "commit")),
        };
        let row = |index: usize| {
            let paths = history.paths_changed(found[index]).unwrap_or_default();
            let names = paths.iter().map(|path| path.rsplit('/').next().unwrap_or(path));
            let effect = if paths.len() <= MOST_FILES_NAMED {
                some(names, MOST_FILES_NAMED)
            } else {
                counted(paths.len(), "file")
            };
            history.commit(found[index]).map(|commit| CommitRow::new(&commit, effect))
        };
        let mut budget = call.budget();
        budget.spend(|text| say!(text, "{summary}"));
        let render = |text: &mut _, row: &Option<CommitRow>, _: Option<&_>| row.iter().for_each(|row| row.render(text));
        let (commits, page) = call.page(&mut budget, found.len(), args.limit.unwrap_or(10), row, render);
        Ok(Output {
            mode: Mode::Commits,
            summary,
            commits: commits.into_iter().flatten().collect(),
            page,
            ..Output::default()
        })
    }
}
