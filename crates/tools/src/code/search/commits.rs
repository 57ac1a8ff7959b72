//! `mode=commits`: commits by their messages.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use rutter_repo::{History, lock};
use rutter_search::{Question, Term, for_each_term};
use rutter_workspace::text::{counted, say, some};
use rutter_workspace::{Call, Result};

use super::{Mode, Output, Search};
use crate::code::history::CommitRow;

/// More than all but a few projects have. The answer says so where there are more.
const MOST_COMMITS: usize = 200_000;
/// A body may hold a whole log or a list of other commits.
const BODY_BYTES: usize = 2000;
const BODY_WEIGHT: f32 = 0.4;
/// A commit that fits less than this share as well as the best is noise.
const FLOOR: f32 = 0.6;
const MOST_FILES_NAMED: usize = 3;

/// The messages behind one head, newest first.
#[derive(Default)]
struct Messages {
    head: Option<String>,
    /// Each hash, with the number of terms in its subject.
    commits: Vec<(Box<str>, u16)>,
    /// The commits that have a term, each with whether its subject does.
    postings: FxHashMap<Term, Vec<(u32, bool)>>,
}

impl Messages {
    fn of(call: &Call<'_>, history: &History) -> Result<Arc<Self>> {
        let kept = call.project().state().get::<Mutex<Arc<Self>>>();
        let (mut kept, head) = (lock(&kept), history.head());
        if kept.head != head {
            let mut messages = Self { head, ..Self::default() };
            let read = history.for_each_message(|id, subject, body| {
                messages.add(id, subject, &body[..body.floor_char_boundary(BODY_BYTES)]);
                messages.commits.len() < MOST_COMMITS && !call.is_cancelled()
            });
            read?;
            call.check_cancelled()?;
            *kept = Arc::new(messages);
        }
        Ok(kept.clone())
    }

    fn add(&mut self, id: &str, subject: &str, body: &str) {
        let (index, mut length) = (self.commits.len() as u32, 0u16);
        for (text, is_subject) in [(subject, true), (body, false)] {
            for_each_term(text, |_, term| {
                let postings = self.postings.entry(term).or_default();
                if postings.last().is_none_or(|last| last.0 != index) {
                    postings.push((index, is_subject));
                    length = length.saturating_add(is_subject.into());
                }
            });
        }
        self.commits.push((id.into(), length));
    }

    /// Best first. Of those that fit alike, the newer is the better guide to today's code.
    fn search(&self, terms: &[(Term, f32)]) -> Vec<&str> {
        let (count, mut scores) = (self.commits.len() as f32, FxHashMap::<u32, f32>::default());
        for (term, weight) in terms {
            let postings = self.postings.get(term).map_or(&[][..], Vec::as_slice);
            let weight = weight * rutter_search::idf(postings.len() as f32, count);
            for &(index, in_subject) in postings {
                *scores.entry(index).or_default() += weight * if in_subject { 1.0 } else { BODY_WEIGHT };
            }
        }
        let floor = scores.values().copied().fold(0.0, f32::max) * FLOOR;
        let standing = |(index, score): (u32, f32)| {
            let (length, age) = (f32::from(self.commits[index as usize].1), index as f32 / count);
            (score * (1.0 - 0.2 * age) / (1.0 + 0.005 * length), index)
        };
        let mut found: Vec<_> = scores.into_iter().filter(|&(_, score)| score >= floor).map(standing).collect();
        found.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        found.into_iter().map(|(_, index)| &*self.commits[index as usize].0).collect()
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
            named.as_ref().map_or_else(|| messages.search(Question::new(view, query).terms()), |it| vec![&it.id]);

        let is_whole_repository =
            call.project().root().git().is_some_and(|git| git.work_dir() == call.project().root().path());
        if filter.has_paths() || !is_whole_repository {
            let touches =
                |id: &str| history.paths_changed(id).is_none_or(|paths| paths.iter().any(|it| filter.admits_path(it)));
            found.retain(|id| !call.is_cancelled() && touches(id));
            call.check_cancelled()?;
        }

        let among = match messages.commits.len() {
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
