//! Each kind of change is seen by the very next call, at the least cost.

use std::fs;

use rutter_index::{Freshness, Index, Options, Wait};
use rutter_repo::RepoPath;

use crate::project::{Project, SHOP, assert_same, dump, homes, users, view};

/// Runs `test` with a watcher and without, and then compares its index with a fresh one.
fn both_ways(test: impl Fn(&Project, &Index)) {
    for watch in [true, false] {
        let project = Project::new(SHOP);
        let index = project.index(watch);
        assert_eq!(users(&view(&index), "total"), ["shop/pay.py"]);
        test(&project, &index);
        assert_same(&dump(&view(&index)), &project.fresh(), &format!("watch: {watch}"));
        assert_eq!(index.status().freshness == Freshness::Watching, watch);
    }
}

/// How many files were parsed and resolved to take in what `change` did.
fn cost(index: &Index, change: impl FnOnce()) -> (u64, u64) {
    let before = index.status();
    change();
    view(index);
    let after = index.status();
    (after.files_parsed - before.files_parsed, after.files_resolved - before.files_resolved)
}

#[test]
fn only_what_an_edit_can_affect_is_done_again() {
    both_ways(|project, index| {
        let cart = SHOP[0].1;
        assert_eq!(cost(index, || {}), (0, 0));
        assert_eq!(cost(index, || project.write("shop/cart.py", cart)), (0, 0));
        assert_eq!(cost(index, || project.write("NOTES.txt", "# Ours\n")), (0, 0));
        assert_eq!(cost(index, || project.write("shop/cart.py", format!("def first(): pass\n{cart}"))), (1, 1));
        assert_eq!(users(&view(index), "total"), ["shop/pay.py"]);
        assert_eq!(cost(index, || project.write("shop/cart.py", cart.replace("return Cart()", "return 5"))), (1, 2));
        assert!(users(&view(index), "total").is_empty());
    });
}

#[test]
fn a_moved_folder_is_not_parsed_again_and_is_still_watched() {
    both_ways(|project, index| {
        assert_eq!(cost(index, || fs::rename(project.path("tools"), project.path("shop/lib")).unwrap()).0, 0);
        assert_eq!(homes(index, "now"), ["shop/lib/clock.py"]);
        project.write("shop/lib/clock.py", "def later(): pass\n");
        assert_eq!((homes(index, "now").len(), homes(index, "later").len()), (0, 1));
    });
}

#[test]
fn edits_of_one_size_within_one_clock_tick_are_seen() {
    both_ways(|project, index| {
        let time = project.path("tools/clock.py").metadata().unwrap().modified().unwrap();
        for number in 10..60 {
            project.write("tools/clock.py", format!("def f{number}(): pass\n"));
            fs::File::options().write(true).open(project.path("tools/clock.py")).unwrap().set_modified(time).unwrap();
            assert_eq!(homes(index, &format!("f{number}")), ["tools/clock.py"]);
        }
    });
}

#[test]
fn ignore_rules_take_effect_at_once() {
    both_ways(|project, index| {
        project.write(".gitignore", "tools/\n");
        assert!(homes(index, "now").is_empty());
        project.write("tools/clock.py", "def later(): pass\n");
        assert!(homes(index, "later").is_empty());
        project.write(".gitignore", "");
        assert_eq!(homes(index, "later"), ["tools/clock.py"]);
        project.write("tools/.rutterignore", "clock.py\n");
        assert!(homes(index, "later").is_empty());
    });
}

#[test]
fn rules_in_the_git_folder_take_effect_though_it_is_not_watched() {
    both_ways(|project, index| {
        project.git("init -q");
        assert_eq!(homes(index, "now").len(), 1);
        project.write(".git/info/exclude", "clock.py\n");
        assert!(homes(index, "now").is_empty());
    });
}

#[test]
fn a_branch_switch_is_seen() {
    both_ways(|project, index| {
        project.git("init -q");
        project.commit("before");
        project.write("new/deep/refund.py", "def refund(): pass\n");
        fs::remove_file(project.path("shop/pay.py")).unwrap();
        project.commit("after");
        for (tag, expected) in [("before", (1, 0)), ("after", (0, 1)), ("before", (1, 0))] {
            project.git(&format!("checkout -q {tag}"));
            assert_eq!((homes(index, "pay").len(), homes(index, "refund").len()), expected);
        }
    });
}

#[test]
fn a_change_behind_a_flood_of_events_is_seen() {
    both_ways(|project, index| {
        // Two files in turn, since the system merges repeats of one event.
        let files = ["a.txt", "b.txt"].map(|name| fs::File::create(project.path(name)).unwrap());
        (0..20_000).for_each(|turn| files[turn % 2].set_len(0).unwrap());
        project.write("tools/clock.py", "def later(): pass\n");
        assert_eq!(homes(index, "later"), ["tools/clock.py"]);
    });
}

#[test]
fn a_large_change_makes_a_new_snapshot_from_the_old_facts() {
    both_ways(|project, index| {
        let add = || (0..300).for_each(|n| project.write(&format!("many/m{n}.py"), format!("def f{n}(): pass\n")));
        assert_eq!(cost(index, add).0, 300);
        assert_eq!(view(index).edited_files(), []);
    });
}

#[test]
fn a_restart_parses_nothing_that_was_parsed_before() {
    let project = Project::new(SHOP);
    let index = project.index(false);
    view(&index);
    project.write("tools/clock.py", "def later(): pass\n");
    view(&index);
    drop(index);
    project.write("tools/timer.py", "def tick(): pass\n");
    let index = project.index(false);
    assert_eq!((homes(&index, "later").len(), homes(&index, "tick").len()), (1, 1));
    assert_eq!(index.status().files_parsed, 1);
}

#[test]
fn a_buffer_hides_its_file_until_that_is_saved_and_is_never_stored() {
    both_ways(|project, index| {
        let buffer =
            (RepoPath::new("tools/clock.py").unwrap(), "from shop.pay import pay\ndef draft(): pay()\n".into());
        let buffered = index.set_buffers(vec![buffer], &Wait::FOREVER).unwrap();
        assert_eq!(users(&buffered, "pay"), ["tools/clock.py"; 2]);
        project.write("NOTES.txt", "# Ours\n");
        assert_eq!((homes(index, "draft").len(), homes(&project.index(false), "draft").len()), (1, 0));
        project.write("tools/clock.py", "def saved(): pass\n");
        assert_eq!((homes(index, "draft").len(), homes(index, "saved").len()), (0, 1));
    });
}

#[test]
fn another_revision_is_a_view_of_its_own() {
    both_ways(|_, index| {
        let now = view(index);
        let then = index.with_sources(&now, &[(RepoPath::new("shop/cart.py").unwrap(), None)]).unwrap();
        assert_same(&dump(&then), &Project::new(&SHOP[1..]).fresh(), "without cart.py");
        assert_eq!(users(&now, "total"), ["shop/pay.py"]);
    });
}

#[test]
fn what_cannot_be_read_is_listed_with_its_reason() {
    let project = Project::new(SHOP);
    project.write("logo.png", [0u8; 64]);
    project.write("huge.py", vec![b'x'; 5 << 20]);
    let view = view(&project.index(false));
    let reason = |path| view.info(view.file(path).unwrap()).skip_reason();
    assert_eq!((reason("logo.png"), reason("NOTES.txt")), (Some("binary"), None));
    assert!(reason("huge.py").unwrap().starts_with("too large"));
}

#[test]
fn a_mapped_extension_is_read_as_its_language() {
    let project = Project::new(&[("rules.bzl", "def rule(): pass\n")]);
    assert!(homes(&project.index(false), "rule").is_empty());
    let index = project.index_with(Options { extensions: vec![("bzl".into(), "python".into())], ..Options::default() });
    assert_eq!(homes(&index, "rule"), ["rules.bzl"]);
}

#[test]
fn the_longest_mapped_extension_wins() {
    let project = Project::new(&[("a.py.tpl", "def one(): pass\n"), ("b.tpl", "function two() {}\n")]);
    let extensions = vec![("tpl".into(), "javascript".into()), (".py.tpl".into(), "Python".into())];
    let index = project.index_with(Options { extensions, ..Options::default() });
    assert_eq!((homes(&index, "one"), homes(&index, "two")), (vec!["a.py.tpl".into()], vec!["b.tpl".into()]));
}

#[test]
fn gitattributes_are_heeded_however_they_were_saved_and_whenever_they_change() {
    for is_watching in [false, true] {
        let project = Project::new(&[("lib/rules.in", "int rule() { return 1; }\n"), ("lib/own.c", "")]);
        let index = project.index(is_watching);
        let state = |path| {
            let view = view(&index);
            let info = view.info(view.file(path).unwrap());
            (info.label.to_owned(), info.is_vendored)
        };
        assert_eq!(state("lib/rules.in"), (String::new(), false));
        project.write(".gitattributes", "\u{feff}*.in\tlinguist-language=C++\r\n# note\r\nlib/** linguist-vendored");
        project.write("lib/.gitattributes", "own.c -linguist-vendored\n");
        assert_eq!(state("lib/rules.in"), ("cpp".into(), true));
        assert_eq!(state("lib/own.c"), ("c".into(), false));
        project.write(".gitattributes", "*.c linguist-generated=true\n");
        assert_eq!(state("lib/rules.in"), (String::new(), false));
        assert_eq!(state("lib/own.c"), ("c".into(), true));
    }
}
