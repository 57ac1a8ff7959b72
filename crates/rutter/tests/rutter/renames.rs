//! The working tree and the history agree on which file became which.

use serde_json::json;

use crate::support::{Project, column};

const CART: &str = "def total(items):\n    return sum(items)\n";

#[test]
fn a_small_file_that_grows_as_it_moves_is_a_rename_before_and_after_its_commit() {
    let project = Project::new(&[("app/old/cart.py", CART), ("README.md", "A shop.\n")]);
    project.commit_all();
    project.git("rm -q app/old/cart.py");
    project.write("app/new/cart.py", format!("import os\nimport re\nimport sys\n{CART}"));
    // The root is a folder of the repository, and every path is from there.
    let call = |tool, mut arguments: serde_json::Value| {
        arguments["root"] = "app".into();
        project.call(tool, arguments)
    };
    assert_eq!(column(&call("code_changes", json!({"view": "status"}))["files"], "status"), ["renamed"]);

    project.git("add -A");
    project.git("commit -qm move");
    let history = call("code_trace", json!({"symbol": "new/cart.py", "view": "history"}));
    assert_eq!(column(&history["commits"], "subject"), ["move", "first"]);
    assert_eq!(history["commits"][0]["effect"], "+3, moved from old/cart.py");
}

#[test]
fn a_spec_is_followed_into_the_root_from_a_folder_outside_it() {
    let spec = "---\nid: SPEC-001\nstatus: accepted\n---\n# Totals\n\n`cart.py#total` adds the items.\n";
    let project = Project::new(&[("app/cart.py", CART), ("docs/totals.md", spec)]);
    project.commit_all();
    project.write("app/cart.py", CART.replace("sum", "max"));
    project.git("commit -qam change");
    project.git("mv docs/totals.md app/totals.md");
    project.git("commit -qm move");
    let drift = project.call("knowledge_query", json!({"view": "drift", "root": "app"}));
    assert!(column(&drift["results"], "kind").contains(&"changed_code".into()), "{drift}");
}
