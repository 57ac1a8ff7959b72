//! Roots, confinement and Rutter's own folders.

use rutter_repo::{MAX_FILE_BYTES, PathError, Places, Reason};

use crate::*;

#[cfg(unix)]
#[test]
fn links_and_fifos_lead_nowhere() {
    use std::os::unix::fs::symlink;
    let folder = Folder::with(&[("outside.py", "x = 1"), ("root/a.py", "")]);
    symlink("../outside.py", folder.path("root/relative.py")).unwrap();
    symlink(folder.path(""), folder.path("root/up")).unwrap();
    symlink("loop", folder.path("root/loop")).unwrap();
    assert!(Command::new("mkfifo").arg(folder.path("root/pipe.py")).status().unwrap().success());
    let root = folder.root("root");
    for name in ["relative.py", "up/outside.py", "loop"] {
        assert!(matches!(root.read(&path(name)), Err(Reason::Unreadable(_))), "{name}");
    }
    assert_eq!(root.read(&path("pipe.py")).unwrap_err(), Reason::Special);
    let walker = walker(root.path(), Patterns::default());
    assert_eq!(files(&walker), ["a.py"]);
    assert_eq!(why_not(&walker, "up/outside.py"), "up is a symbolic link");
}

#[test]
fn an_oversized_file_is_refused_with_its_size() {
    let folder = Folder::with(&[]);
    fs::File::create(folder.path("big.py")).unwrap().set_len(MAX_FILE_BYTES + 5).unwrap();
    assert_eq!(folder.root("").read(&path("big.py")).unwrap_err(), Reason::Oversized(MAX_FILE_BYTES + 5));
}

#[test]
fn typed_paths_may_be_absolute_or_backslashed() {
    let folder = Folder::with(&[("root/a/b.py", "")]);
    let root = folder.root("root");
    assert_eq!(root.relative("a\\b.py"), Ok(path("a/b.py")));
    assert_eq!(root.relative(folder.path("root/a/b.py").to_str().unwrap()), Ok(path("a/b.py")));
    assert!(matches!(root.relative(folder.path("other.py").to_str().unwrap()), Err(PathError::Outside(_))));
}

#[test]
fn worktrees_are_projects_that_share_data_and_admit_each_other() {
    let folder = Folder::with(&[("main/src/package.json", "{}"), ("impostor/a.py", "")]);
    folder.git("-C main init -q");
    folder.git("-C main add .");
    folder.git("-C main commit -q -m first");
    folder.git("-C main worktree add -q ../next");
    fs::copy(folder.path("next/.git"), folder.path("impostor/.git")).unwrap();
    let (main, next, impostor) = (folder.root("main"), folder.root("next"), folder.root("impostor"));
    assert_eq!(Root::around(&folder.path("next/src")).unwrap().path(), next.path());
    assert!(main.admits(&next) && next.admits(&main) && main.admits(&folder.root("next/src")));
    assert!(!main.admits(&impostor) && !impostor.admits(&main) && !folder.root("main/src").admits(&next));
    assert_eq!(Places::new(&next, None).data_dir().unwrap(), folder.path("main/.git/rutter"));
}

#[test]
fn a_cache_that_came_from_elsewhere_is_emptied_and_our_own_is_kept() {
    let folder = Folder::with(&[(".rutter/snapshot", "planted"), (".rutter/identity", "1 2\n")]);
    let places = Places::new(&folder.root(""), None);
    assert_eq!(places.cache_dir().unwrap(), folder.path(".rutter"));
    assert!(!folder.path(".rutter/snapshot").exists());
    assert_eq!(fs::read_to_string(folder.path(".rutter/.gitignore")).unwrap(), "*\n");
    folder.write(".rutter/snapshot", "built here");
    assert!(places.cache_dir().unwrap().join("snapshot").exists());
}
