//! The changed files, with each of their versions as text or as the reason why it has none.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_repo::{Hunk, Reason, RepoPath, Stored, Touched, Unavailable, Unlisted, Version, Visitor};
use rutter_workspace::{Call, Result};
use schemars::JsonSchema;
use serde::Serialize;

/// Up to this many paths are each looked up in the rules. For more, one walk of the root is cheaper.
const MOST_LOOKED_UP: usize = 32;

pub struct Diff {
    /// The commit that is compared with. None before the first.
    pub since: Option<String>,
    pub files: Vec<ChangedFile>,
    /// What changed and cannot be listed as files.
    pub unlisted: Vec<Unlisted>,
    /// The root's path in its repository, with a final slash unless it is empty.
    pub prefix: String,
    /// Whether a sparse checkout keeps some of the root's files, and so their uses, off the disk.
    pub is_sparse: bool,
}

pub struct ChangedFile {
    pub path: RepoPath,
    pub status: FileStatus,
    pub renamed_from: Option<RepoPath>,
    /// Where the change is held: committed, staged, unstaged, untracked or conflicted.
    pub states: Vec<&'static str>,
    pub old: Content,
    pub new: Content,
    /// What is staged, if that is neither `old` nor `new`.
    pub staged: Option<Content>,
    /// What an unfinished merge brings.
    pub merged: Vec<Content>,
    /// Why the index leaves it out. Its text may then be checked, but not shown.
    pub hidden: Option<Reason>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Content {
    Absent,
    Text(Arc<str>),
    /// The reason reads as the end of "it is ...".
    Unread(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum FileStatus {
    Added,
    Modified,
    Deleted,
    Renamed,
}

impl Diff {
    pub fn read(call: &Call<'_>, base: Option<&str>) -> Result<Self> {
        Self::of(call, call.project().root().changes(base.map(str::trim))?)
    }

    pub fn of(call: &Call<'_>, changes: rutter_repo::Changes) -> Result<Self> {
        let changed: FxHashSet<&str> = changes.files.iter().map(|file| file.path.as_str()).collect();
        let reasons = exclusions(call, &changes.files, &changed);
        // What git would add is part of the change, unless a rule that is no part of it says otherwise.
        let is_apart = |touched: &Touched, reason: &Option<Reason>| match reason {
            _ if !touched.untracked || touched.staged => false,
            Some(Reason::Ignored(rule)) => {
                !changed.contains(if rule.source.starts_with("index.") { "rutter.toml" } else { &*rule.source })
            }
            Some(reason) => {
                matches!(reason, Reason::Cache(_) | Reason::Metadata | Reason::Credentials | Reason::OtherWorktree)
            }
            None => false,
        };
        let apart: Vec<bool> =
            changes.files.iter().zip(&reasons).map(|(touched, reason)| is_apart(touched, reason)).collect();
        let mut files = Vec::new();
        for ((touched, reason), is_apart) in changes.files.into_iter().zip(reasons).zip(apart) {
            call.check_cancelled()?;
            files.extend((!is_apart).then(|| ChangedFile::read(call, touched, reason)).flatten());
        }
        pair_renames(&mut files);
        let is_apart = |unlisted: &Unlisted| {
            let skipped =
                RepoPath::new(&unlisted.path).ok().and_then(|path| call.project().walker().check(&path).err());
            skipped.is_some_and(|it| matches!(it.reason, Reason::Cache(_) | Reason::OtherWorktree))
                && matches!(unlisted.reason, rutter_repo::UnlistedReason::NestedRepository)
        };
        let unlisted = changes.unlisted.into_iter().filter(|unlisted| !is_apart(unlisted)).collect();
        let (root, git) = (call.project().root(), call.project().root().git());
        let within = git.as_ref().and_then(|git| root.path().strip_prefix(git.work_dir()).ok());
        let prefix: String = within.into_iter().flatten().map(|part| format!("{}/", part.display())).collect();
        let is_sparse =
            git.and_then(|git| git.sparse()).is_some_and(|it| it.hides_any_of(prefix.trim_end_matches('/')));
        Ok(Self { since: changes.since, files, unlisted, prefix, is_sparse })
    }
}

struct Only<'a>(&'a FxHashSet<&'a str>);

impl Visitor for Only<'_> {
    fn wants(&self, path: &str) -> bool {
        self.0.contains(path)
    }
}

/// For each of `files`, why the index leaves it out, if it does.
fn exclusions(call: &Call<'_>, files: &[Touched], paths: &FxHashSet<&str>) -> Vec<Option<Reason>> {
    let walker = call.project().walker();
    let mut skipped = match files.len() <= MOST_LOOKED_UP {
        true => files.iter().flat_map(|file| walker.walk(&file.path, &Only(paths)).skipped).collect(),
        false => walker.walk(&RepoPath::root(), &Only(paths)).skipped,
    };
    // A walk meets only what is on the disk, and git still has the text of the rest.
    let is_gone = |path: &&RepoPath| call.project().root().stamp(path).is_none();
    skipped.extend(walker.ruled_out(files.iter().map(|file| &file.path).filter(is_gone)));
    let skipped: FxHashMap<RepoPath, Reason> = skipped.into_iter().map(|it| (it.path, it.reason)).collect();
    let reason = |file: &Touched| {
        let mut around = std::iter::successors(Some(file.path.clone()), RepoPath::parent);
        let by_rule =
            || around.find_map(|path| skipped.get(&path).cloned()).filter(|reason| *reason != Reason::Missing);
        file.path.holds_credentials().then_some(Reason::Credentials).or_else(by_rule)
    };
    files.iter().map(reason).collect()
}

impl ChangedFile {
    /// None if the file turns out to be as it was.
    fn read(call: &Call<'_>, touched: Touched, hidden: Option<Reason>) -> Option<Self> {
        let (path, old, mut index) = (touched.path, touched.old.read(), touched.index.as_ref().map(Stored::read));
        let new = match index.take_if(|_| touched.is_left_out) {
            Some(version) => Ok(version),
            None if hidden == Some(Reason::Symlink) => Ok(Version::Unavailable(Unavailable::Link)),
            None => match call.project().root().read_bytes(&path) {
                Ok((bytes, _)) => Ok(Version::Bytes(bytes)),
                Err(Reason::Special) if call.project().root().is_folder(&path) => Ok(Version::Absent),
                Err(Reason::Missing) => Ok(Version::Absent),
                Err(reason) => Err(reason),
            },
        };
        let is_same = |other: &Version| match (other, &new) {
            (Version::Bytes(other), Ok(Version::Bytes(new))) => other == new,
            (other, new) => matches!((other, new), (Version::Absent, Ok(Version::Absent))),
        };
        let index = index.filter(|version| touched.staged && !is_same(version) && !matches!(version, Version::Absent));
        if is_same(&old) && index.is_none() && !touched.conflicted {
            return None;
        }
        let status = match (&old, &new) {
            (Version::Absent, _) => FileStatus::Added,
            (_, Ok(Version::Absent)) => FileStatus::Deleted,
            _ => FileStatus::Modified,
        };
        let content = |version: Version| match version {
            Version::Absent => Content::Absent,
            Version::Unavailable(why) => Content::Unread(why.to_string()),
            Version::Bytes(_) if hidden == Some(Reason::Credentials) => {
                Content::Unread(Reason::Credentials.to_string())
            }
            Version::Bytes(bytes) => call
                .decode(&path, bytes)
                .map_or_else(|why| Content::Unread(why.to_string()), |text| Content::Text(text.into())),
        };
        let states = [
            (touched.committed, "committed"),
            (touched.staged && !touched.conflicted, "staged"),
            (touched.unstaged, "unstaged"),
            (touched.untracked, "untracked"),
            (touched.conflicted, "conflicted"),
        ];
        Some(Self {
            status,
            renamed_from: None,
            states: states.into_iter().filter_map(|(holds, name)| holds.then_some(name)).collect(),
            // A link held no code of its own.
            old: if matches!(old, Version::Unavailable(Unavailable::Link)) { Content::Absent } else { content(old) },
            new: new.map_or_else(|why| Content::Unread(why.to_string()), content),
            staged: index.map(content),
            merged: touched.merged.iter().map(Stored::read).map(content).collect(),
            path,
            hidden,
        })
    }

    /// Whether both its versions are known, and one of them is text.
    pub(crate) fn is_comparable(&self) -> bool {
        let versions = [&self.old, &self.new];
        versions.iter().all(|it| it.why_unread().is_none()) && versions.iter().any(|it| it.text().is_some())
    }

    /// Whether it is just as an unfinished merge brings it.
    pub fn is_from_merge(&self) -> bool {
        self.staged.is_none()
            && self.new.why_unread().is_none()
            && self.merged.contains(&self.new)
            && (self.new != Content::Absent || !self.states.contains(&"committed"))
    }

    /// Whether its lines may be shown.
    pub fn has_text(&self) -> bool {
        self.hidden.is_none() && self.is_comparable()
    }

    pub fn old_path(&self) -> &RepoPath {
        self.renamed_from.as_ref().unwrap_or(&self.path)
    }

    /// Empty unless it [has text](Self::has_text).
    pub fn hunks(&self, context: u32, quotable: impl Fn(String) -> String) -> Vec<Hunk> {
        let [old, new] = [&self.old, &self.new].map(|content| content.text().unwrap_or_default());
        if self.has_text() { rutter_workspace::text::hunks(old, new, context, quotable) } else { Vec::new() }
    }

    /// The lines of the new text that differ, and those that something was taken out after.
    pub fn changed_lines(&self) -> Vec<RangeInclusive<u32>> {
        let [old, new] = [&self.old, &self.new].map(|content| content.text().unwrap_or_default());
        let hunks = rutter_repo::hunks(old, new, 0).into_iter();
        hunks.map(|it| it.new_start..=it.new_start + it.new_lines.saturating_sub(1)).collect()
    }
}

impl Content {
    pub fn text(&self) -> Option<&str> {
        self.shared().map(|text| &**text)
    }

    pub fn shared(&self) -> Option<&Arc<str>> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub(crate) fn why_unread(&self) -> Option<&str> {
        if let Self::Unread(why) = self { Some(why) } else { None }
    }
}

fn pair_renames(files: &mut Vec<ChangedFile>) {
    let with = |status| -> (Vec<usize>, Vec<(&str, &str)>) {
        let candidates = files.iter().enumerate().filter(|(_, file)| file.status == status);
        // A deleted file of which something is still staged must stay to be checked.
        let candidates = candidates.filter(|(_, file)| status == FileStatus::Added || file.staged.is_none());
        candidates.filter_map(|(at, file)| Some((at, (file.path.name(), file.old.text().or(file.new.text())?)))).unzip()
    };
    let ((deleted, old), (added, new)) = (with(FileStatus::Deleted), with(FileStatus::Added));
    for (from, to) in rutter_repo::pair_renames(&old, &new) {
        let (from, to) = (deleted[from], added[to]);
        (files[from].status, files[to].status) = (FileStatus::Renamed, FileStatus::Renamed);
        files[to].renamed_from = Some(files[from].path.clone());
        files[to].old = std::mem::replace(&mut files[from].old, Content::Absent);
        files[to].hidden = files[to].hidden.take().or(files[from].hidden.take());
    }
    files.retain(|file| file.status != FileStatus::Renamed || file.renamed_from.is_some());
}
