//! The tests that could run some code, and the commands that run them.
//!
//! One walk goes from the code to whatever may use it, at any distance. Where the graph loses the trail it widens, and
//! the tests found that way say so. This crate must know nothing of git, transport or the file system. What differs
//! between languages and their runners is in `languages`.

mod languages;
mod mentions;
mod paths;
mod reason;
mod requests;
mod runner;
mod steps;
mod suite;
mod survey;
mod values;
mod walk;

use rustc_hash::FxHashMap;
use rutter_analysis::{Accounts, Reader};
use rutter_graph::View;
use rutter_model::{DefId, DefRef, FileId};

pub use reason::{Basis, Reason};
pub use runner::{Command, Commands};
pub use suite::tests_in;

use crate::suite::Suite;
use crate::walk::Walk;

/// A smaller suite is listed file by file, however much of it is needed.
const LEAST_SUITE: usize = 20;

/// The tests that could run any of `seeds`, within `most_hops`. `read` gives the text of a file.
pub fn select(view: &View, read: Reader<'_>, seeds: &[Seed], most_hops: u32) -> Selection {
    let accounts = Accounts::new(view, read);
    Walk::new(view, read, &accounts, most_hops).run(seeds)
}

/// A symbol with its members, or a whole file, which need not be code.
#[derive(Clone, Copy, Debug)]
pub struct Seed {
    pub symbol: DefRef,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Edited,
    /// No code was written to find it, so that it has no use is no sign of a lost trail.
    Added,
    /// It is about to be removed, renamed or moved, which also breaks the files that only import it.
    Gone,
}

pub struct Selection {
    /// The nearest first.
    pub files: Vec<TestFile>,
    /// More than half of the suite is needed. Beyond the nearest files, tests are then not told apart.
    pub is_most: bool,
    reach: FxHashMap<DefRef, Reach>,
    suite: Suite,
}

pub struct TestFile {
    pub file: FileId,
    /// Functions, and classes of which every test is needed. The nearest first.
    pub tests: Vec<Test>,
    /// Why all of the file is needed, if it is.
    pub whole: Option<Reason>,
}

pub struct Test {
    pub def: DefId,
    pub reason: Reason,
}

/// Whether any test could run a seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// By uses, proven or possible.
    Tested,
    /// The trail is lost on the way, or was not followed to its end.
    InDoubt,
    Untested,
}

impl Selection {
    /// How many files hold tests.
    pub fn suite_size(&self) -> usize {
        self.suite.len()
    }

    pub fn reach(&self, seed: DefRef) -> Reach {
        self.reach.get(&seed).copied().unwrap_or(Reach::InDoubt)
    }

    /// Adds the tests that were selected in `before` and are still there, under their paths and names.
    pub fn absorb(&mut self, view: &View, earlier: Self, before: &View) {
        let mut places: FxHashMap<FileId, usize> = self.files.iter().map(|it| it.file).zip(0..).collect();
        for TestFile { file: old, tests, whole } in earlier.files {
            let Some(file) = view.file(before.path(old)).filter(|&file| self.suite.contains(file)) else { continue };
            let (facts, old_facts) = (view.facts(file), before.facts(old));
            let at = *places.entry(file).or_insert(self.files.len());
            if at == self.files.len() {
                self.files.push(TestFile { file, tests: Vec::new(), whole: None });
            }
            let own = &mut self.files[at];
            own.whole = own.whole.take().or(whole);
            let mut known: FxHashMap<DefId, usize> = own.tests.iter().map(|test| test.def).zip(0..).collect();
            let is_same = view.info(file).hash == before.info(old).hash;
            for Test { def: old, reason } in tests {
                let name = old_facts.qualified_name(old);
                let namesakes = facts.defs_named(old_facts.str(old_facts.def(old).name));
                let namesakes = namesakes.filter(|&def| facts.qualified_name(def) == name);
                for def in if is_same && !old_facts.def(old).is_derived() { vec![old] } else { namesakes.collect() } {
                    let at = *known.entry(def).or_insert(own.tests.len());
                    match own.tests.get_mut(at) {
                        None => own.tests.push(Test { def, reason: reason.clone() }),
                        Some(test) if reason.cost < test.reason.cost => test.reason = reason.clone(),
                        Some(_) => {}
                    }
                }
            }
            own.tests.sort_by_key(|test| test.reason.cost);
        }
        self.files.retain(|file| file.nearest().is_some());
        self.files.sort_by_key(|file| file.nearest().map(|reason| reason.cost));
        self.is_most = is_most(self.files.len(), self.suite.len());
    }
}

impl TestFile {
    pub fn is_whole(&self) -> bool {
        self.whole.is_some()
    }

    /// The best reason to run anything in it.
    pub fn nearest(&self) -> Option<&Reason> {
        self.tests.first().map(|test| &test.reason).into_iter().chain(&self.whole).min_by_key(|reason| reason.cost)
    }
}

fn is_most(selected: usize, suite: usize) -> bool {
    suite >= LEAST_SUITE && 2 * selected > suite
}
