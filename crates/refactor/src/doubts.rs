//! The places that a refactoring cannot judge, and what the caller says of them.

use std::ops::Range;

use rutter_graph::View;
use rutter_model::{DefRef, FileId};
use rutter_workspace::guard::masking;
use rutter_workspace::{Error, Result};

use crate::patch::Patch;
use crate::words::LineStarts;
use crate::{Context, Outcome, Refactoring};

/// Each entry is `file:line`, `file:line:column`, a file, a folder or `all`. The narrowest that fits a place decides.
#[derive(Default)]
pub struct Decisions {
    pub include: Vec<String>,
    pub leave: Vec<String>,
}

#[derive(Clone)]
pub struct Place {
    pub file: String,
    pub line: u32,
    /// From 1, in bytes.
    pub column: u32,
    pub reason: String,
    pub text: String,
}

impl Place {
    /// Whether an entry of [`Decisions`] covers it.
    pub fn is_named_by(&self, entry: &str) -> bool {
        fit(entry, &self.file, self.line, self.column).is_some()
    }
}

/// A place, with the text that it gets if the caller includes it.
struct Open {
    file: FileId,
    span: Range<usize>,
    new: Option<String>,
    reason: String,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// It changes, unless the patch has that text already.
    Certain,
    Doubt,
    /// A doubt about the definition there, and not about that text.
    Symbol,
    /// It stays, unless its file or its line is named.
    Mention,
}

#[derive(Default)]
pub(crate) struct Doubts(Vec<Open>);

/// What is left once the caller's decisions are in the patch.
pub(crate) struct Settled {
    undecided: Vec<Place>,
    left: Vec<Place>,
    /// The sites that the caller chose to leave, whose edges may so be lost.
    pub(crate) given_up: Vec<(FileId, u32)>,
}

impl Doubts {
    pub(crate) fn ask(&mut self, file: FileId, span: Range<usize>, new: Option<String>, reason: impl Into<String>) {
        self.0.push(Open { file, span, new, reason: reason.into(), kind: Kind::Doubt });
    }

    pub(crate) fn ask_of_symbol(&mut self, file: FileId, at: usize, reason: String) {
        self.0.push(Open { file, span: at..at, new: None, reason, kind: Kind::Symbol });
    }

    pub(crate) fn change(&mut self, file: FileId, span: Range<usize>, new: String) {
        self.0.push(Open { file, span, new: Some(new), reason: String::new(), kind: Kind::Certain });
    }

    pub(crate) fn mention(&mut self, file: FileId, span: Range<usize>, new: Option<String>, kind: &str) {
        self.0.push(Open { file, span, new, reason: kind.into(), kind: Kind::Mention });
    }

    pub(crate) fn settle(&self, cx: &Context<'_>, patch: &mut Patch) -> Result<Settled> {
        let mut settled = Settled { undecided: Vec::new(), left: Vec::new(), given_up: Vec::new() };
        let Decisions { include, leave } = cx.decisions;
        let mut quotable: Option<(FileId, LineStarts, String)> = None;
        let mut is_unused = vec![true; include.len()];
        for open in &self.0 {
            if open.kind != Kind::Symbol && patch.touches(open.file, &open.span) {
                continue;
            }
            let is_doubt = open.kind != Kind::Mention;
            let (path, (line, column)) =
                (cx.view.path(open.file), cx.source(open.file).lines.position(open.span.start));
            let narrowest = |entries: &[String]| {
                let fits = entries.iter().map(|entry| fit(entry, path, line, column + 1));
                let needed = if is_doubt { 0 } else { path.len() };
                fits.enumerate().filter_map(|(at, fit)| Some((fit.filter(|&fit| fit >= needed)?, at))).max()
            };
            let (included, left) = (narrowest(include), narrowest(leave));
            included.iter().for_each(|&(_, at)| is_unused[at] = false);
            let is_included = open.kind == Kind::Certain || included.map(|it| it.0) > left.map(|it| it.0);
            if let (true, Some(new)) = (is_included, &open.new) {
                patch.respell(open.file, open.span.clone(), new);
                continue;
            }
            if quotable.as_ref().is_none_or(|(file, ..)| *file != open.file) {
                let text = masking::quotable(cx.call, path, cx.source(open.file).text.clone());
                quotable = Some((open.file, LineStarts::of(&text), text));
            }
            let text =
                quotable.as_ref().map_or("", |(_, lines, text)| crate::words::line_at(text, lines.offset(line, 0)));
            let (file, reason, text) = (path.into(), open.reason.clone(), text.trim().into());
            let place = Place { file, line, column: column + 1, reason, text };
            if is_doubt && left.is_none() {
                settled.undecided.push(place);
            } else {
                settled.given_up.extend((open.kind == Kind::Doubt).then_some((open.file, line)));
                settled.left.push(place);
            }
        }
        match include.iter().zip(is_unused).find(|(entry, is_unused)| *is_unused && *entry != "all") {
            Some((entry, _)) => Err(Error::failed(format!(
                "`include` names {entry:?}, where nothing is in doubt or mentioned; call again without it for the list"
            ))),
            None => Ok(settled),
        }
    }
}

/// How narrowly `entry` names a place, if it does.
fn fit(entry: &str, path: &str, line: u32, column: u32) -> Option<usize> {
    let entry = entry.trim().trim_start_matches("./").trim_end_matches('/');
    let place = format!("{path}:{line}:{column}");
    let is_named = place.strip_prefix(entry).is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', ':']));
    if is_named { Some(entry.len()) } else { (entry == "all").then_some(0) }
}

impl Settled {
    pub(crate) fn questions(&mut self) -> Option<Outcome> {
        (!self.undecided.is_empty()).then(|| Outcome::InDoubt(std::mem::take(&mut self.undecided)))
    }

    pub(crate) fn ready(self, cx: &Context<'_>, patch: &Patch, after: View, changed: Vec<DefRef>) -> Result<Outcome> {
        let count = |view: &View, file| view.parsed_facts(file).defs().len();
        let pairs =
            patch.files(cx.view).into_iter().filter_map(|old| Some((old, after.file(patch.path(cx.view, old))?)));
        let kept = pairs.filter(|&(old, new)| count(cx.view, old) == count(&after, new)).collect();
        Ok(Outcome::Ready(Refactoring { files: patch.rewrites(cx)?, left: self.left, after, changed, kept }))
    }
}
