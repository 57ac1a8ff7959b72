//! Each test starts itself again, to have a process in which a grammar can fail.

use std::path::Path;
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::{env, fs, thread};

use rutter_graph::View;
use rutter_repo::Root;
use rutter_syntax::{Language, Level, Query};

use crate::{Index, Options, Wait};

const ROOT: &str = "RUTTER_TEST_FAIL_IN";

static CRASHING: Language =
    Language::queried("crashing", Level::Syntax, Query::new(|| std::process::abort(), "")).extensions(&[".crash"]);
static HANGING: Language =
    Language::queried("hanging", Level::Syntax, Query::new(|| hang(), "")).extensions(&[".hang"]);

fn hang() -> ! {
    loop {
        thread::park();
    }
}

fn build(root: &Path) -> View {
    rutter_syntax::register([&CRASHING, &HANGING]);
    Index::new(Arc::new(Root::open(root).unwrap()), Options::default()).view(&Wait::FOREVER).unwrap()
}

/// How the first start ended. The second must skip `file`, and no other.
fn first_of_two_starts(test: &str, file: &str) -> ExitStatus {
    if let Some(root) = env::var_os(ROOT) {
        let view = build(Path::new(&root));
        let skipped = view.files().filter(|&it| view.info(it).skip_reason().is_some()).map(|it| view.path(it));
        assert_eq!((Vec::from_iter(skipped), view.definitions("sound").len()), (vec![file], 1));
        std::process::exit(0);
    }
    let root = tempfile::tempdir().unwrap();
    fs::write(root.path().join("a.py"), "def sound(): pass\n").unwrap();
    fs::write(root.path().join(file), "text\n").unwrap();
    let mut again = Command::new(env::current_exe().unwrap());
    again.arg(test).env(ROOT, root.path()).current_dir(env::temp_dir());
    let (first, second) = (again.output().unwrap(), again.output().unwrap());
    assert!(second.status.success(), "{second:?}");
    first.status
}

#[cfg(unix)]
#[test]
fn a_grammar_crashes_only_the_first_start() {
    assert_eq!(first_of_two_starts("a_grammar_crashes", "b.crash").code(), None);
}

#[test]
fn a_grammar_hangs_only_the_first_start() {
    assert_eq!(first_of_two_starts("a_grammar_hangs", "b.hang").code(), Some(1));
}

#[test]
fn another_build_tries_a_noted_text_again() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(super::FILE), (2u64 ^ 7).to_le_bytes()).unwrap();
    let is_tried = |salt| super::Quarantine::open(Some(folder.path()), salt).attempt("", 2, || ()).is_some();
    assert_eq!((is_tried(7), is_tried(64)), (false, true));
}
