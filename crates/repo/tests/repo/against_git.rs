//! The walk finds exactly the files that git would list.

use crate::*;

fn listed_by_git(folder: &Folder, inner: &str) -> Vec<String> {
    let listed = folder.git(&format!("-C {inner} ls-files -z --cached --others --exclude-standard"));
    let mut paths: Vec<String> = listed.split_terminator('\0').map(Into::into).collect();
    paths.sort();
    paths
}

#[test]
fn random_rules_select_the_same_files() {
    const FOLDERS: &[&str] = &["", "a/", "a/b/", "a/b/gen/", "gen/", "gen/a/", "with space/", "é/"];
    const NAMES: &[&str] = &["x.py", "y.log", "Z.PY", "#h", "!n", "{x,y}", "b.c", "1"];
    #[rustfmt::skip]
    const PATTERNS: &[&str] = &[
        "*", "*.log", "*.py", "/x.py", "a", "a/", "/a", "b/", "gen", "gen/", "gen/*", "gen/**", "**/gen", "a/**/x.py",
        "*/", "**/b/*.c", "a/*", "?.c", "[x-y].*", "[!x]*.py", "[[:digit:]]", "\\#h", "#h", "\\!n", "{x,y}", "{x,y}.py",
        "x.py  ", "with\\ space", "é", "a/b", "**", "b*", "*.p[y", "/*", "a**", "x.py/",
    ];
    let folder = Folder::with(&[]);
    let all: Vec<String> = FOLDERS.iter().flat_map(|at| NAMES.iter().map(move |name| format!("{at}{name}"))).collect();
    all.iter().for_each(|file| folder.write(file, ""));
    folder.git("init -q");
    folder.git("add gen/a/x.py a/y.log");
    for seed in 0..120 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut written = String::new();
        for file in [".gitignore", "a/.gitignore", "a/b/.gitignore", "gen/.gitignore", ".git/info/exclude"] {
            let end = if random.bool() { "\n" } else { "\r\n" };
            let lines = (0..random.usize(..4)).map(|_| {
                format!("{}{}{end}", if random.u8(..3) == 0 { "!" } else { "" }, random.choice(PATTERNS).unwrap())
            });
            let text: String = lines.collect();
            written += &format!("{file}: {text:?}\n");
            folder.write(file, text);
        }
        let (expected, walker) = (listed_by_git(&folder, "."), folder.walker());
        assert_eq!(files(&walker), expected, "{written}");
        let one = random.choice(&all).unwrap();
        assert_eq!(walker.check(&path(one)).is_ok(), expected.contains(one), "{one}\n{written}");
    }
}

#[test]
fn tracked_files_count_in_every_form_of_index() {
    for (init, convert) in [
        ("init -q", "update-index --index-version 2"),
        ("init -q", "update-index --index-version 4"),
        ("init -q", "update-index --skip-worktree out/deep/kept.js"),
        ("init -q", "update-index --split-index"),
        ("init -q --object-format=sha256", "update-index --index-version 4"),
    ] {
        let names = ["out/deep/kept.js", "out/deep/kept_too.js", "out/dropped.js", "out/late.js", "out/new.js"];
        let folder = Folder::with(&names.map(|name| (name, "")));
        folder.write(".gitignore", "out/\n");
        folder.git(init);
        folder.git("config splitIndex.maxPercentChange 100");
        folder.git("add -f out/deep out/dropped.js");
        folder.git(convert);
        folder.git("add -f out/late.js");
        folder.git("rm -q --cached out/dropped.js");
        let expected = [".gitignore", "out/deep/kept.js", "out/deep/kept_too.js", "out/late.js"];
        assert_eq!(listed_by_git(&folder, "."), expected);
        assert_eq!(files(&folder.walker()), expected, "{init}, {convert}");
    }
}

#[test]
fn git_settings_apply() {
    let folder =
        Folder::with(&[("mine", "*.tmp\n"), (".gitignore", "\u{feff}*.log"), ("a.tmp", ""), ("B.LOG", ""), ("c", "")]);
    folder.git("init -q");
    folder.git("config core.excludesFile mine");
    folder.git("config core.ignoreCase true");
    assert_eq!(listed_by_git(&folder, "."), [".gitignore", "c", "mine"]);
    assert_eq!(files(&folder.walker()), listed_by_git(&folder, "."));
}

#[test]
fn a_root_inside_a_repository_obeys_the_rules_above_it_unless_they_hide_it() {
    let rules = "*.log\n/app/src/gen\n/vendored\n";
    let names = ["app/src/a.py", "app/src/a.log", "app/src/kept.log", "app/src/gen/b.py", "vendored/c.py"];
    let folder = Folder::with(&names.map(|name| (name, "")));
    folder.write(".gitignore", rules);
    folder.git("init -q");
    folder.git("add -f app/src/kept.log");
    assert_eq!(files(&walker(&folder.path("app"), Patterns::default())), listed_by_git(&folder, "app"));
    assert_eq!(files(&walker(&folder.path("vendored"), Patterns::default())), ["c.py"]);
}

#[test]
fn a_nested_repository_has_its_own_rules_and_a_nested_worktree_is_skipped() {
    let folder = Folder::with(&[(".gitignore", "*.gen"), ("a.py", ""), ("lib/b.gen", ""), ("lib/c.tmp", "")]);
    folder.git("init -q");
    folder.git("init -q lib");
    folder.write("lib/.git/info/exclude", "*.tmp");
    folder.git("add a.py");
    folder.git("commit -q -m first");
    folder.git("worktree add -q trees/next");
    assert_eq!(files(&folder.walker()), [".gitignore", "a.py", "lib/b.gen"]);
    assert_eq!(why_not(&folder.walker(), "trees/next/a.py"), "trees/next is another worktree of this repository");
    assert_eq!(files(&walker(&folder.path("trees/next"), Patterns::default())), ["a.py"]);
}
