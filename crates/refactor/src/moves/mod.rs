//! Moving a file or a folder, and mending what names it.

mod mentions;
pub(crate) mod packages;
pub(crate) mod specifiers;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use rutter_graph::FileKind;
use rutter_model::FileId;
use rutter_repo::RepoPath;
use rutter_resolve::paths::{file_name, join};
use rutter_workspace::{Error, Result};

use crate::doubts::Doubts;
use crate::languages::Dialect;
use crate::patch::Patch;
use crate::verify::{Trial, refusal};
use crate::{Context, Outcome};

const MOST_FILES: usize = 10_000;

pub(crate) struct Move<'a> {
    pub(crate) cx: &'a Context<'a>,
    /// The files and folders that move, each with its new path.
    pub(crate) paths: Vec<(String, String)>,
    /// Every file in those.
    pub(crate) files: BTreeMap<FileId, String>,
}

/// The imports that an alias no longer reaches, by file and line.
pub(crate) type OutOfReach = FxHashSet<(FileId, u32)>;

/// With `into`, or if `to` is a folder, `from` keeps its name within that.
pub fn move_path(cx: &Context<'_>, from: &RepoPath, to: &RepoPath, into: bool) -> Result<Outcome> {
    let root = cx.call.project().root();
    let to = if into || to != from && root.is_folder(to) { to.join(from.name())? } else { to.clone() };
    if from.is_root() || from.holds(to.as_str()) {
        return Err(Error::failed(format!(
            "{to} is {} itself, or within it",
            if from.is_root() { "the root" } else { from.as_str() }
        )));
    }
    let mut paths = vec![(from.to_string(), to.to_string())];
    let files = Move::of(cx, paths.clone())?;
    if files.files.is_empty() {
        return Err(cx.call.not_indexed(from).unwrap_or_else(|| Error::failed(format!("there is no file at {from}"))));
    }
    for dialect in files.dialects(files.files.keys().copied()) {
        paths.extend((dialect.companion)(cx.view, from.as_str(), to.as_str()));
    }
    let files = Move::of(cx, paths)?;
    files.dialects(files.files.keys().copied()).iter().try_for_each(|dialect| (dialect.check_move)(&files))?;

    let (mut out_of_reach, mut first_faults, renamed) = (OutOfReach::default(), Vec::new(), FxHashSet::default());
    loop {
        let (mut patch, mut doubts) = (files.patch(&out_of_reach)?, Doubts::default());
        files.find_mentions(&patch, &mut doubts);
        let mut settled = doubts.settle(cx, &mut patch)?;
        let trial = Trial::new(cx, &patch, &renamed)?;
        let faults = trial.faults(files.users(), &settled.given_up);
        if faults.is_empty() {
            let changed = trial.whole_files(files.files.keys().copied());
            return settled.questions().map_or_else(|| settled.ready(cx, &patch, trial.after, changed), Ok);
        } else if !first_faults.is_empty() {
            return Err(refusal(cx, &first_faults));
        }
        out_of_reach.extend(faults.iter().map(|fault| (fault.site.file, cx.view.reference(fault.site).line)));
        first_faults = faults;
    }
}

impl<'a> Move<'a> {
    pub(crate) fn of(cx: &'a Context<'a>, paths: Vec<(String, String)>) -> Result<Self> {
        let (view, mut files) = (cx.view, BTreeMap::new());
        for (from, to) in &paths {
            for file in view.file(from).into_iter().chain(view.files_with_prefix(&format!("{from}/"))) {
                let path = RepoPath::new(view.path(file))?;
                // The index lists a folder that it does not enter.
                if view.kind(file) != FileKind::Skipped || !cx.call.project().root().is_folder(&path) {
                    files.insert(file, format!("{to}{}", &path.as_str()[from.len()..]));
                }
            }
        }
        if files.len() > MOST_FILES {
            return Err(Error::failed(format!("that is more than {MOST_FILES} files; move the folders within it")));
        }
        match files.values().find(|to| view.file(to).is_some()) {
            Some(taken) => Err(Error::failed(format!("{taken} exists already"))),
            None => Ok(Self { cx, paths, files }),
        }
    }

    pub(crate) fn patch(&self, out_of_reach: &OutOfReach) -> Result<Patch> {
        let mut patch = Patch { moves: self.files.clone(), ..Patch::default() };
        let concerned = self.concerned();
        for dialect in self.dialects(concerned.iter().copied()) {
            let own: Vec<FileId> =
                concerned.iter().copied().filter(|&it| std::ptr::eq(self.cx.dialect(it), dialect)).collect();
            (dialect.mend_move)(self, &own, &mut patch)?;
            if let Some(is_relative) = dialect.is_relative_import {
                own.iter().for_each(|&file| specifiers::mend(self, file, is_relative, out_of_reach, &mut patch));
            }
        }
        Ok(patch)
    }

    /// The files with a proven reference to what moves.
    pub(crate) fn users(&self) -> BTreeSet<FileId> {
        self.files.keys().flat_map(|&file| self.cx.view.references_into(file)).map(|(site, _)| site.file).collect()
    }

    /// The code that moves, that uses what does, or that may name it.
    fn concerned(&self) -> BTreeSet<FileId> {
        let named = self.paths.iter().flat_map(|(from, _)| rutter_search::files_with_word(self.cx.view, stem(from)));
        let all = self.files.keys().copied().chain(self.users()).chain(named);
        all.filter(|&file| self.cx.view.kind(file) == FileKind::Source).collect()
    }

    fn dialects(&self, files: impl Iterator<Item = FileId>) -> Vec<&'static Dialect> {
        let mut dialects: Vec<&Dialect> = Vec::new();
        for dialect in files.map(|file| self.cx.dialect(file)) {
            if !dialects.iter().any(|&known| std::ptr::eq(known, dialect)) {
                dialects.push(dialect);
            }
        }
        dialects
    }

    pub(crate) fn new_path(&self, file: FileId) -> &str {
        self.files.get(&file).map_or_else(|| self.cx.view.path(file), String::as_str)
    }

    /// Where any path ends up.
    pub(crate) fn map(&self, path: &str) -> String {
        let moved = self.paths.iter().find_map(|(from, to)| Some(join(to, within(path, from)?).unwrap_or_default()));
        moved.unwrap_or_else(|| path.into())
    }

    /// Whether a file will be at `path`.
    pub(crate) fn will_have(&self, path: &str) -> bool {
        let stays = self.cx.view.file(path).is_some_and(|file| !self.files.contains_key(&file));
        stays || self.files.values().any(|to| to == path)
    }
}

/// The rest of `path`, if it is `folder` or lies in that.
pub(crate) fn within<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    let rest = path.strip_prefix(folder)?;
    if folder.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// A file's name up to its first dot but a leading one.
fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.split('.').find(|part| !part.is_empty()).unwrap_or(name)
}

/// `path` as seen from `folder`, with no leading `./`.
pub(crate) fn relative(folder: &str, path: &str) -> String {
    let [from, to] = [folder, path].map(|it| it.split('/').filter(|part| !part.is_empty()).collect::<Vec<_>>());
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let parts: Vec<&str> = std::iter::repeat_n("..", from.len() - shared).chain(to[shared..].iter().copied()).collect();
    if parts.is_empty() { ".".into() } else { parts.join("/") }
}

/// `written` names `old` from some base, with `separator` between its parts. This names `new` from the same base.
pub(crate) fn rebased(written: &str, separator: &str, old: &str, new: &str) -> Option<String> {
    let parts = |text: &str, separator: &str| text.split(separator).map(str::to_owned).collect::<Vec<_>>();
    let (mut head, mut base) = (parts(written, separator), parts(old, "/"));
    let shared = head.iter().rev().zip(base.iter().rev()).take_while(|(a, b)| a == b).count();
    head.truncate(head.len() - shared);
    base.truncate(base.len() - shared);
    let rest = within(new, &base.join("/")).filter(|_| shared > 0)?;
    head.extend(rest.split('/').filter(|part| !part.is_empty()).map(str::to_owned));
    Some(head.join(separator)).filter(|name| !name.is_empty())
}
