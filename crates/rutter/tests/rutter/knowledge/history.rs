//! Drift where files have moved, or git has only part of the past.

use serde_json::json;

use super::{SHOP, TOTALS, ask, serve, table};
use crate::support::Project;

fn commit(project: &Project) {
    project.git("add -A");
    project.git("commit -q -m change");
}

fn committed_shop() -> Project {
    let project = Project::new(&SHOP);
    project.commit_all();
    project
}

fn drift(project: &Project) -> Vec<String> {
    table(&ask(&mut serve(project), "drift", ""), &["kind", "file", "name"])
}

#[test]
fn a_change_is_found_through_moves_of_the_code_and_of_its_document() {
    for is_changed_first in [true, false] {
        let project = committed_shop();
        let change = |path| project.write(path, TOTALS.replace("floor", "trunc"));
        if is_changed_first {
            change("shop/totals.py");
            commit(&project);
        }
        let expected: &[&str] = if is_changed_first { &["changed_code shop/sums.py round_total"] } else { &[] };
        for words in ["mv shop/totals.py shop/sums.py", "mv docs/specs/totals.md docs/specs/sums.md"] {
            project.git(words);
            assert_eq!(drift(&project), expected, "{words}");
            commit(&project);
            assert_eq!(drift(&project), expected, "{words}, committed");
        }
        change("shop/sums.py");
        assert_eq!(drift(&project), ["changed_code shop/sums.py round_total"]);
    }
}

#[test]
fn a_function_that_is_changed_on_its_way_to_another_file_has_drifted() {
    let project = committed_shop();
    project.write("shop/totals.py", "import math\n");
    project
        .write("shop/new.py", "import math\n# implements SPEC-001\ndef round_total(order):\n    return order.total\n");
    assert_eq!(drift(&project), ["changed_code shop/new.py round_total"]);
    commit(&project);
    assert_eq!(drift(&project), ["changed_code shop/new.py round_total"]);
}

#[test]
fn a_clone_with_part_of_the_past_or_of_the_files_says_what_it_did_not_check() {
    let project = committed_shop();
    project.write("shop/totals.py", TOTALS.replace("floor", "trunc"));
    commit(&project);
    project.git("config uploadpack.allowFilter true");
    let summary = |folder: &str| {
        let root = format!("../{folder}");
        project.serve(&[&root]).text("knowledge_query", json!({"view": "drift"}))
    };
    for (folder, flag, reason) in [("shallow", "--depth=1", "is shallow"), ("partial", "--filter=blob:none", "partial")]
    {
        project.git(&format!("clone -q {flag} file://{} ../{folder}", project.root().display()));
        let text = summary(folder);
        assert!(text.contains("Not checked for changed code: SPEC-001") && text.contains(reason), "{text}");
        assert!(!text.contains("0 problems"), "{text}");
    }
    project.git("-C ../shallow fetch -q --unshallow");
    project.git("-C ../partial fetch -q --refetch --no-filter");
    for folder in ["shallow", "partial"] {
        assert!(summary(folder).contains("1 problem") && !summary(folder).contains("Not checked"), "{folder}");
    }
    project.git("sparse-checkout set docs");
    assert!(summary("project").contains("this checkout is sparse") && drift(&project).is_empty());
}
