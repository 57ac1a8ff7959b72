//! No command writes its output over a file of another kind.

use std::fs;

use crate::support::Project;

const PAY: &str = "def pay(): pass\n";

fn assert_refused(project: &Project, words: &[&str], why: &str) {
    let done = project.try_run(words);
    assert!(done.code == 1 && done.stderr.contains(why), "{done:?}");
    assert_eq!(fs::read_to_string(project.root().join("pay.py")).unwrap(), PAY);
}

#[test]
fn a_snapshot_replaces_only_a_snapshot_or_an_empty_file() {
    let project = Project::new(&[("pay.py", PAY), ("empty", ""), ("docs/a.md", "")]);
    // `printf a | gzip`
    let archive = b"\x1f\x8b\x08\0\0\0\0\0\0\x03\x4b\x04\0\x43\xbe\xb7\xe8\x01\0\0\0";
    project.write("backup.gz", archive);
    assert_refused(&project, &["snapshot", "export", "pay.py"], "is not a snapshot");
    assert_refused(&project, &["snapshot", "export", "backup.gz"], "is not a snapshot");
    assert_refused(&project, &["snapshot", "export", "docs"], "no ordinary file");
    assert_eq!(fs::read(project.root().join("backup.gz")).unwrap(), archive);
    for command in ["export", "export", "import"] {
        project.run(&["snapshot", command, "empty"]);
    }
}

#[test]
fn a_man_page_replaces_only_a_man_page() {
    let project = Project::new(&[("pay.py", PAY), ("logs/rutter.1", "An old log.\n")]);
    assert_refused(&project, &["man", "logs"], "is not a man page");
    assert_eq!(fs::read_to_string(project.root().join("logs/rutter.1")).unwrap(), "An old log.\n");
    project.run(&["man", "pages"]);
    project.run(&["man", "pages"]);
}

#[cfg(unix)]
#[test]
fn no_output_goes_through_a_link() {
    use serde_json::json;

    let project = Project::new(&[("pay.py", PAY)]);
    project.call("knowledge_update", json!({"action": "decision", "content": "# Use cents\n\nAlways."}));
    project.run(&["knowledge", "export", "adr"]);
    let record = fs::read_dir(project.root().join("adr")).unwrap().next().unwrap().unwrap().path();
    fs::remove_file(&record).unwrap();
    for link in [record, project.root().join("adr/rutter.1"), project.root().join("adr/team.gz")] {
        std::os::unix::fs::symlink("../pay.py", link).unwrap();
    }
    for words in
        [&["knowledge", "export", "adr", "--force"][..], &["man", "adr"], &["snapshot", "export", "adr/team.gz"]]
    {
        assert_refused(&project, words, "symbolic link");
    }
}
