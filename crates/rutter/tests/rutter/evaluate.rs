//! `rutter evaluate`.

use serde_json::{Value, json};

use crate::support::Project;

#[test]
fn it_asks_known_questions_of_a_copy_and_leaves_the_project_alone() {
    let cart = "class Cart:\n    def total(self):\n        \"\"\"Adds up the prices of all the items.\"\"\"\n";
    let project = Project::new(&[("shop/cart.py", cart), ("main.py", "def run(): pass\n")]);
    let result: Value = serde_json::from_str(&project.run(&["evaluate", "--json"])).unwrap();
    let score = |name: &str| json!([result[name]["right"], result[name]["asked"]]);
    assert_eq!(
        ["byName", "callers", "byDescription", "afterEdit"].map(score),
        [[3, 3], [3, 3], [1, 1], [6, 6]].map(|it| json!(it))
    );
    assert_eq!(std::fs::read_to_string(project.root().join("shop/cart.py")).unwrap(), cart);
    assert!(!project.root().join(".rutter").exists());
}

#[test]
fn a_project_with_no_code_says_so() {
    let done = Project::new(&[("notes.txt", "hello\n")]).try_run(&["evaluate", "."]);
    assert!(done.code == 1 && done.stderr.contains("no function or type"), "{done:?}");
}
