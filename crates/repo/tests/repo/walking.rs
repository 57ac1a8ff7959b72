//! What the walk adds to git's rules.

use crate::*;

#[test]
fn caches_are_skipped_but_not_source_in_folders_named_like_them() {
    let kept = ["Cargo.toml", "build/gen.py", "deploy/run.sh", "src/target/x86.rs", "vendor/ours.js"];
    let dropped = ["env/pyvenv.cfg", "env/lib/a.py", "target/debug/b.rs", "web/.next/c.js", "web/node_modules/d/e.js"];
    let folder = Folder::with(&kept.map(|name| (name, "")));
    dropped.iter().for_each(|name| folder.write(name, ""));
    assert_eq!(files(&folder.walker()), kept);
    assert_eq!(why_not(&folder.walker(), "env/lib/a.py"), "env is a folder of installed dependencies");
}

#[test]
fn ignore_files_apply_without_git_and_name_their_line() {
    let names = ["a.py", "docs/b.py", "gen/c.py", "d.pb.py"];
    let folder = Folder::with(&names.map(|name| (name, "")));
    folder.write(".gitignore", "# output\n/gen/\n*.pb.py\n");
    folder.write(".rutterignore", "docs\n!d.pb.py\n");
    let walker = folder.walker();
    assert_eq!(files(&walker), [".gitignore", ".rutterignore", "a.py", "d.pb.py"]);
    assert_eq!(why_not(&walker, "gen/c.py"), "gen is excluded by `/gen/` (.gitignore:2)");
    assert_eq!(why_not(&walker, "docs/b.py"), "docs is excluded by `docs` (.rutterignore:1)");
    assert_eq!(why_not(&walker, "none/x.py"), "none/x.py is missing");
}

#[test]
fn settings_skip_paths_and_bring_ignored_ones_back() {
    let names = [
        "a.py",
        "old/a.py",
        "out/api/b.py",
        "out/c.py",
        "out/d.pb.go",
        "node_modules/ours/e.js",
        "node_modules/f.pb.go",
    ];
    let folder = Folder::with(&names.map(|name| (name, "")));
    folder.write(".gitignore", "out\n.gitignore");
    let include = ["out/api", "*.pb.go"].map(String::from).to_vec();
    let mut patterns = Patterns { ignore: vec!["old/".into()], include };
    assert_eq!(files(&walker(&folder.path(""), patterns.clone())), ["a.py", "out/api/b.py", "out/d.pb.go"]);
    patterns.include = vec!["node_modules/ours".into()];
    assert_eq!(files(&walker(&folder.path(""), patterns)), ["a.py", "node_modules/ours/e.js"]);
}

#[test]
fn a_walk_from_a_folder_obeys_the_rules_above_and_names_its_inputs() {
    let folder = Folder::with(&[(".gitignore", "*.log"), ("a/b/c.py", ""), ("a/b/c.log", ""), ("a/d.py", "")]);
    let walk = folder.walker().walk(&path("a/b"), &());
    assert_eq!(paths(&walk), ["a/b/c.py"]);
    assert_eq!(walk.folders.iter().map(RepoPath::as_str).collect::<Vec<_>>(), ["a/b"]);
    assert_eq!(Some(walk.files[0].stamp), folder.root("").stamp(&path("a/b/c.py")));
    assert!(walk.inputs.iter().all(|input| input.is_current()));
    folder.write(".gitignore", "");
    assert!(!walk.inputs.iter().all(|input| input.is_current()));
}
