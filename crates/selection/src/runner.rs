//! From selected tests to the commands that run them.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_analysis::Reader;
use rutter_graph::View;
use rutter_model::{DefId, DefRef, FileId};

use crate::languages::habits;
use crate::paths::{file_name, folder_of, folders_above, join, relative};
use crate::suite::{Suite, tests_in};
use crate::{Selection, TestFile};

/// With more names than this, a runner is given whole files: such a line is too long to read.
const MOST_NAMES: usize = 40;
/// Windows takes no command of more than 8,191 characters.
const MOST_FILES: usize = 80;

/// A line for a POSIX shell.
pub struct Command {
    pub runner: &'static str,
    /// Where it runs, from the root. Empty for the root itself.
    pub folder: String,
    pub line: String,
}

#[derive(Default)]
pub struct Commands {
    pub lines: Vec<Command>,
    /// The selected files whose runner is not known.
    pub left_out: Vec<FileId>,
}

/// A program that runs tests.
pub(crate) struct Runner {
    pub(crate) name: &'static str,
    /// The folder from which it runs a test file, if that is one of its own.
    pub(crate) folder: for<'a> fn(&Project<'a>, FileId) -> Option<&'a str>,
    /// The words of each command.
    pub(crate) commands: fn(&Batch<'_>) -> Vec<Words>,
}

pub(crate) type Words = Vec<String>;

#[derive(Clone, Copy)]
pub(crate) struct Project<'a> {
    pub(crate) view: &'a View,
    manifests: &'a Manifests<'a>,
}

/// What one runner is to run in one folder.
pub(crate) struct Batch<'a> {
    pub(crate) project: Project<'a>,
    pub(crate) folder: &'a str,
    /// Empty for all that it finds there.
    pub(crate) targets: &'a [Target<'a>],
}

pub(crate) struct Target<'a> {
    pub(crate) file: FileId,
    /// From the batch's folder.
    pub(crate) path: &'a str,
    /// Tests and classes of tests, none inside another. Empty for the whole file.
    pub(crate) tests: Vec<DefRef>,
}

/// Each test file asks about the same few.
struct Manifests<'a> {
    read: Reader<'a>,
    texts: RefCell<FxHashMap<FileId, Rc<str>>>,
}

impl Selection {
    /// `read` gives the text of a file, for the manifests that say which runner a project has.
    pub fn commands(&self, view: &View, read: Reader<'_>) -> Commands {
        let manifests = Manifests { read, texts: Default::default() };
        let project = Project { view, manifests: &manifests };
        let (mut batches, mut all) = (Vec::<(&Runner, &str, Vec<Target<'_>>)>::new(), Commands::default());
        for selected in &self.files {
            let mut runners = habits(view, selected.file).runners.iter();
            let Some((runner, folder)) = runners.find_map(|&it| Some((it, (it.folder)(&project, selected.file)?)))
            else {
                all.left_out.push(selected.file);
                continue;
            };
            // A runner that finds no manifest starts in the root.
            let folder = if folder.is_empty() { rutter_model::roots::top_of(view.path(selected.file)) } else { folder };
            let target = Target::of(view, selected, folder);
            match batches.iter_mut().find(|batch| batch.0.name == runner.name && batch.1 == folder) {
                Some((.., targets)) => targets.push(target),
                None => batches.push((runner, folder, vec![target])),
            }
        }
        for (runner, folder, mut targets) in batches {
            if targets.iter().map(|target| target.tests.len()).sum::<usize>() > MOST_NAMES {
                targets.iter_mut().for_each(|target| target.tests.clear());
            }
            // No line that a person can read holds such a name.
            let is_unprintable = targets.iter().any(|target| target.path.contains(char::is_control));
            let is_all = is_unprintable || self.is_most && is_most_of(&self.suite, view, folder, &targets);
            for targets in if is_all { vec![&[][..]] } else { targets.chunks(MOST_FILES).collect() } {
                let commands = (runner.commands)(&Batch { project, folder, targets });
                let lines = commands.iter().map(|words| quoted(words));
                all.lines.extend(lines.map(|line| Command { runner: runner.name, folder: folder.into(), line }));
            }
        }
        all
    }
}

fn is_most_of(suite: &Suite, view: &View, folder: &str, targets: &[Target<'_>]) -> bool {
    let family = view.facts(targets[0].file).family();
    2 * targets.len() > suite.below(view, folder).filter(|&file| view.facts(file).family() == family).count()
}

/// Each word as it is, or else in single quotes. shlex spells one pattern in three kinds of quotes, which nobody can read.
fn quoted(words: &[String]) -> String {
    let is_plain =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:,=@+".contains(c));
    let quote =
        |word: &String| if is_plain(word) { word.clone() } else { format!("'{}'", word.replace('\'', r"'\''")) };
    words.iter().map(quote).collect::<Vec<_>>().join(" ")
}

impl<'a> Target<'a> {
    fn of(view: &'a View, selected: &TestFile, folder: &str) -> Self {
        let (file, facts) = (selected.file, view.facts(selected.file));
        let chosen: FxHashSet<DefId> = selected.tests.iter().map(|test| test.def).collect();
        let is_outermost = |def: &DefId| !facts.def_chain(*def).skip(1).any(|outer| chosen.contains(&outer));
        let outermost = selected.tests.iter().map(|test| test.def).filter(is_outermost);
        let mut tests: Vec<DefRef> = outermost.map(|def| DefRef { file, def }).collect();
        tests.sort_unstable();
        if selected.is_whole() || tests.iter().any(|&test| view.name(test).contains(char::is_control)) {
            tests.clear();
        }
        Self { file, path: relative(view.path(file), folder), tests }
    }

    /// Its path, such that no program takes it for an option or a file of options.
    pub(crate) fn argument(&self) -> String {
        as_argument(self.path)
    }

    /// Each test function, for a runner that takes no file.
    pub(crate) fn functions(&self, view: &View) -> Vec<DefRef> {
        let facts = view.facts(self.file);
        let is_chosen = |test: &DefRef| {
            self.tests.is_empty() || facts.def_chain(test.def).any(|def| self.tests.iter().any(|it| it.def == def))
        };
        tests_in(view, self.file).filter(is_chosen).collect()
    }
}

pub(crate) fn as_argument(path: &str) -> String {
    if path.starts_with(['-', '@', '+']) { format!("./{path}") } else { path.into() }
}

/// The words of `start`, and then the others.
pub(crate) fn words(start: &str, rest: impl IntoIterator<Item = String>) -> Words {
    start.split(' ').map(str::to_owned).chain(rest).collect()
}

/// A regular expression for any of these names as they are written, in the syntax that the runners' engines share.
pub(crate) fn any_of<'n>(names: impl IntoIterator<Item = &'n str>) -> String {
    let mut seen = FxHashSet::default();
    let escaped: Vec<String> = names.into_iter().filter(|name| seen.insert(*name)).map(regex_syntax::escape).collect();
    format!("({})", escaped.join("|"))
}

impl<'a> Project<'a> {
    pub(crate) fn has(&self, folder: &str, name: &str) -> bool {
        self.view.file(&join(folder, name)).is_some()
    }

    /// Whether a file is there, and has a word.
    pub(crate) fn says(&self, folder: &str, name: &str, word: &str) -> bool {
        self.view.file(&join(folder, name)).is_some_and(|file| self.text(file).contains(word))
    }

    pub(crate) fn text(&self, file: FileId) -> Rc<str> {
        let Manifests { read, texts } = self.manifests;
        texts.borrow_mut().entry(file).or_insert_with(|| read(file).unwrap_or_default().into()).clone()
    }

    /// The folders that hold a file, the nearest first.
    pub(crate) fn folders(&self, file: FileId) -> impl Iterator<Item = &'a str> + use<'a> {
        folders_above(self.view.path(file))
    }

    /// The nearest of those that has a file of one of these names.
    pub(crate) fn nearest(&self, file: FileId, names: &[&str]) -> Option<&'a str> {
        self.folders(file).find(|folder| names.iter().any(|name| self.has(folder, name)))
    }

    /// The names of the files that lie in a folder itself.
    pub(crate) fn names_in(&self, folder: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        let view = self.view;
        let paths = view.files_with_prefix(&join(folder, "")).map(move |file| view.path(file));
        paths.filter(move |path| folder_of(path) == folder).map(file_name)
    }
}
