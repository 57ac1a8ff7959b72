//! What macOS and Windows do otherwise, as far as it can be shown on any system.

use serde_json::json;

use crate::support::{Project, column};

#[test]
fn a_file_is_named_as_its_folder_lists_it() {
    let (composed, decomposed) = ("caf\u{e9}.py", "cafe\u{301}.py");
    let project = Project::new(&[(decomposed, "def brew():\n    return 1\n")]);
    project.commit_all();
    project.write(decomposed, "def brew():\n    return 2\n");
    assert_eq!(column(&project.call("code_changes", json!({}))["files"], "file"), [decomposed]);
    for name in [decomposed, composed, "CAFE\u{301}.PY"] {
        let path = project.root().join(name);
        let answer = project.try_run(&["callers", &format!("{}:1", path.display())]).stdout;
        assert_eq!(answer.contains(&format!("brew ({decomposed}:1)")), path.exists(), "{name}: {answer}");
    }
}

#[test]
fn a_rename_to_another_case_is_a_change() {
    let project = Project::new(&[("Cart.py", "def total():\n    return 1\n"), ("shop.py", "from Cart import total\n")]);
    project.commit_all();
    project.git("mv Cart.py cart.py");
    let answer = project.run(&["changes"]);
    assert!(answer.contains("renamed cart.py") && answer.contains("shop.py:1"), "{answer}");
}

/// A terminal on macOS allows 256.
#[cfg(unix)]
#[test]
fn deletions_in_more_folders_than_may_be_open_are_judged_by_their_rules() {
    let paths: Vec<String> = (0..300).map(|n| format!("f{n:03}/old.py")).collect();
    let kept = paths.iter().map(|path| path.replace("old.py", ".rutterignore")).collect::<Vec<_>>();
    let sources = paths.iter().map(|path| (path.as_str(), "def gone():\n    return 1\n"));
    let project = Project::new(&sources.chain(kept.iter().map(|path| (path.as_str(), "old.py\n"))).collect::<Vec<_>>());
    project.commit_all();
    paths.iter().for_each(|path| std::fs::remove_file(project.root().join(path)).unwrap());

    let mut limited = project.program("sh");
    limited.args(["-c", "ulimit -n 256 && exec \"$0\" changes", env!("CARGO_BIN_EXE_rutter")]);
    let answer = crate::support::finish(&mut limited, "").stdout;
    assert!(answer.contains(" 0 symbols") && answer.contains("300 files not checked"), "{answer}");
}
