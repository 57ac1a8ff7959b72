//! The changed files are those that git would list, whatever the form of the repository.

use std::collections::BTreeSet;

use rutter_repo::{Touched, Unavailable, UnlistedReason, Version, hunks};

use crate::*;

fn repository(init: &str, files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    folder.git(init);
    commit(&folder);
    folder
}

fn commit(folder: &Folder) {
    folder.git("add --sparse -A");
    folder.git("commit -q --allow-empty -m step");
}

fn touched(folder: &Folder, base: Option<&str>) -> Vec<Touched> {
    folder.root("").changes(base).unwrap().files
}

fn bytes(text: &str) -> Version {
    Version::Bytes(text.into())
}

#[test]
fn random_work_gives_the_lists_that_git_gives() {
    const NAMES: &[&str] = &["a.py", "a/x.py", "a/b/y.py", "a-b/x.py", "a.b/z.py", "c/x.py", "c/d/e.py", "c/out.log"];
    let forms = [
        ("init -q", "update-index --index-version 4"),
        ("init -q --object-format=sha256", "status"),
        ("init -q", "update-index --split-index"),
        ("init -q", "sparse-checkout set a"),
        ("init -q", "sparse-checkout set --sparse-index a"),
    ];
    for (seed, (init, convert)) in (0..).zip(forms) {
        let mut random = fastrand::Rng::with_seed(seed);
        let folder =
            repository(init, &[(".gitignore", "*.log\n"), ("a/x.py", "0"), ("c/x.py", "0"), ("c/d/e.py", "0")]);
        folder.git("tag start");
        folder.git(convert);
        for step in 0..40 {
            let name = *random.choice(NAMES).unwrap();
            match random.u8(..8) {
                0 => commit(&folder),
                1 => drop(folder.git("add --sparse -A")),
                2 => drop(fs::remove_file(folder.path(name))),
                3 => drop(folder.git(&format!("rm -qf --sparse --cached --ignore-unmatch {name}"))),
                4 if convert.starts_with("sparse") => drop(folder.git("sparse-checkout reapply")),
                _ => folder.write(name, random.u8(..3).to_string()),
            }
            for inner in ["", "a"].into_iter().filter(|inner| folder.path(inner).exists()) {
                let files = folder.root(inner).changes(Some("start")).unwrap().files;
                let ours = |holds: fn(&Touched) -> bool| -> BTreeSet<String> {
                    files.iter().filter(|file| holds(file)).map(|file| file.path.to_string()).collect()
                };
                let theirs = |words: &str| -> BTreeSet<String> {
                    folder.git(&format!("-C ./{inner} {words}")).lines().map(Into::into).collect()
                };
                let (at, diff) =
                    (format!("{convert}, step {step}, in {inner:?}"), "diff --relative --name-only --no-renames");
                assert_eq!(ours(|file| file.untracked), theirs("ls-files --others --exclude-standard"), "{at}");
                assert_eq!(ours(|file| file.unstaged), theirs(diff), "{at}");
                let differing = theirs(&format!("{diff} --cached start"));
                assert!(ours(|file| file.staged || file.committed).is_superset(&differing), "{at}");
                assert!(ours(|file| file.staged).is_subset(&theirs(&format!("{diff} --cached"))), "{at}");
            }
        }
    }
}

#[test]
fn what_a_commit_would_hold_is_given_where_the_disk_differs() {
    let folder = repository("init -q", &[("pay.py", "old"), ("far/away.py", "old")]);
    folder.git("tag start");
    folder.write("far/away.py", "new");
    commit(&folder);
    folder.git("sparse-checkout set --sparse-index near");
    folder.write("pay.py", "staged");
    folder.git("add pay.py");
    folder.write("pay.py", "old");
    let files = touched(&folder, Some("start"));
    let seen: Vec<_> = files
        .iter()
        .map(|it| (it.path.as_str(), it.old.read(), it.index.as_ref().map(|it| it.read()), it.is_left_out))
        .collect();
    let old = || bytes("old");
    assert_eq!(
        seen,
        [("far/away.py", old(), Some(bytes("new")), true), ("pay.py", old(), Some(bytes("staged")), false)]
    );
    let tracked = folder.root("").git().unwrap().tracked();
    assert!(tracked.is_left_out("far") && tracked.is_left_out("far/away.py") && !tracked.is_left_out("pay.py"));
}

#[test]
fn line_ends_and_lfs_are_no_change_and_no_filter_runs() {
    let pointer = "version https://git-lfs.github.com/spec/v1\n\
                   oid sha256:2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824\nsize 5\n";
    let attributes = "*.bin filter=lfs\n*.py text eol=crlf filter=lfs\n";
    let folder = repository("init -q", &[(".gitattributes", attributes), ("model.bin", pointer), ("a.py", "x\n")]);
    let driver =
        format!("[filter \"lfs\"]\nclean = touch {0}\nprocess = touch {0}\n", folder.path(".git/ran").display());
    folder.write(".git/drivers", driver);
    folder.git("config include.path drivers");
    folder.write("model.bin", "hello");
    folder.write("a.py", "x\r\n");
    assert!(touched(&folder, None).is_empty());
    folder.write("model.bin", "world");
    assert_eq!(touched(&folder, None)[0].old.read(), Version::Unavailable(Unavailable::Lfs));
    assert!(!folder.path(".git/ran").exists());
}

#[test]
fn what_cannot_be_given_as_a_file_is_named() {
    let folder = repository("init -q", &[("a.py", ""), ("inner/b.py", "")]);
    folder.git("worktree add -q twin");
    folder.write("nested/c.py", "");
    folder.git("-C nested init -q");
    folder.git(&format!("update-index --add --cacheinfo 160000,{},module", "1".repeat(40)));
    let changes = folder.root("").changes(None).unwrap();
    let unlisted: Vec<_> = changes.unlisted.iter().map(|it| (it.path.as_str(), it.reason)).collect();
    let expected = [("nested", UnlistedReason::NestedRepository), ("module", UnlistedReason::SubmoduleNotCheckedOut)];
    assert_eq!((changes.files.len(), &unlisted[..]), (0, &expected[..]));
}

#[test]
fn a_conditional_include_names_the_ignore_file() {
    let folder = repository("init -q -b trunk", &[]);
    folder.write("a.tmp", "");
    folder.write(".git/extra", "[core]\nexcludesFile = .git/ignored\n");
    folder.write(".git/ignored", "*.tmp\n");
    for (condition, is_met) in [("gitdir:/elsewhere/", false), ("gitdir:**/.git", true), ("onbranch:trunk", true)] {
        folder.git(&format!("config includeIf.{condition}.path extra"));
        assert_eq!(
            (files(&folder.walker()).is_empty(), touched(&folder, None).is_empty()),
            (is_met, is_met),
            "{condition}"
        );
        folder.git(&format!("config --unset includeIf.{condition}.path"));
    }
}

#[test]
fn the_log_follows_a_file_through_moves() {
    let folder = repository("init -q", &[("a.md", "one\ntwo\nthree\n"), ("other.md", "else\n")]);
    folder.git("mv a.md b.md");
    folder.write("b.md", "one\ntwo\nthree\nfour\n");
    commit(&folder);
    folder.git("mv b.md c.md");
    commit(&folder);
    let history = folder.root("").git().unwrap().history().unwrap();
    let log: Vec<_> = history.log(&["c.md".into()]).map(|(commit, changed)| (commit.renames, changed.len())).collect();
    let moved = |from: &str, to: &str| vec![(from.to_owned(), to.to_owned())];
    assert_eq!(log, [(moved("b.md", "c.md"), 0), (moved("a.md", "b.md"), 1), (vec![], 1)]);
}

#[test]
fn hunks_are_numbered_as_git_numbers_them() {
    let heads = |old, new, context| -> Vec<_> {
        hunks(old, new, context).iter().map(|it| (it.old_start, it.old_lines, it.new_start, it.new_lines)).collect()
    };
    assert_eq!(heads("", "a\n", 3), [(0, 0, 1, 1)]);
    assert_eq!(heads("a\nb\nc\nd\n", "a\nc\nd\ne\n", 0), [(2, 1, 1, 0), (4, 0, 4, 1)]);
    assert_eq!(hunks("a\nb\nc\nd\n", "a\nc\nd\ne\n", 1)[0].lines, [" a", "-b", " c", " d", "+e"]);
}
