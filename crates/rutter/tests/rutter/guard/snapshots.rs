use std::fs;
use std::io::Read;

use flate2::read::GzDecoder;
use serde_json::json;

use super::token;
use crate::support::{Project, column};

const FILES: &[(&str, &str)] =
    &[("cart.py", "def total(): pass\n"), ("pay.py", "from cart import total\ndef pay(): total()\n")];

fn exported() -> Vec<u8> {
    let project = Project::new(FILES);
    project.write("gone.py", "from cart import total\ndef gone(): total()\n");
    project.run(&["snapshot", "export", "../team.gz"]);
    fs::read(project.beside("team.gz")).unwrap()
}

#[test]
fn only_facts_of_unchanged_files_are_used_and_the_index_says_that_it_is_imported() {
    let project = Project::new(FILES);
    let is_imported = || project.call("index_status", json!({}))["imported"] == true;
    project.write("pay.py", "from cart import total\ndef refund(): total()\n");
    project.write("rutter-snapshot.gz", exported());
    assert!(!is_imported());

    let report = project.run(&["snapshot", "import"]);
    assert!(report.starts_with("Indexed 2 source files; 1 file had to be parsed"), "{report}");
    assert_eq!(column(&project.call("code_trace", json!({"symbol": "total"}))["results"], "name"), ["refund"]);
    project.write("new.py", "");
    assert!(is_imported());
    project.run(&["index", "--rebuild"]);
    assert!(!is_imported());
}

#[test]
fn a_damaged_or_foreign_file_is_refused_and_changes_nothing() {
    let (project, sound) = (Project::new(FILES), exported());
    let mut flipped = sound.clone();
    // One bit may only point to another copy of the same bytes.
    flipped[sound.len() / 2..][..8].iter_mut().for_each(|byte| *byte = !*byte);
    for bytes in [&flipped[..], &sound[..sound.len() - 20], b"def total(): pass\n", b""] {
        project.write("../team.gz", bytes);
        let done = project.try_run(&["snapshot", "import", "../team.gz"]);
        assert!(done.code == 1 && done.stderr.contains("not a sound snapshot"), "{done:?}");
    }
    project.write("../team.gz", sound);
    project.write("rutter.toml", "index.extensions = { star = 'python' }");
    assert!(project.try_run(&["snapshot", "import", "../team.gz"]).stderr.contains("with other settings"));
    assert_eq!(project.call("index_status", json!({}))["imported"], false);
}

#[test]
fn a_snapshot_holds_nothing_that_is_not_committed_and_no_secret() {
    let project =
        Project::new(&[("shop/cart.py", "SHARED = 'marigold'\n"), ("shop/pay.py", ""), (".gitignore", "mine.py\n")]);
    project.write("shop/keys.py", format!("KEY = '{}'\n", token()));
    project.write("shop/rutter.toml", "index.include = ['mine.py']");
    project.commit_all();
    for path in ["shop/local_settings.py", "shop/mine.py", "shop/pay.py"] {
        project.write(path, "PRIVATE = 'aubergine'\n");
    }
    let report = project.run(&["snapshot", "export", "../team.gz", "--root", "shop"]);
    assert!(report.contains(": 1 source file, ") && report.contains("in it: 4 source files."), "{report}");
    let mut plain = Vec::new();
    GzDecoder::new(fs::File::open(project.beside("team.gz")).unwrap()).read_to_end(&mut plain).unwrap();
    let plain = String::from_utf8_lossy(&plain);
    assert!(plain.contains("marigold"));
    assert!(["aubergine", "local_settings", &token()].iter().all(|private| !plain.contains(private)));
    let report = project.run(&["snapshot", "import", "../team.gz", "--root", "shop"]);
    assert!(report.starts_with("Indexed 5 source files"), "{report}");
}
