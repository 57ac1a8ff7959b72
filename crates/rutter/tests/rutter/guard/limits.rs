use serde_json::json;

use crate::support::Project;

fn with_limits(limits: &str) -> Project {
    Project::new(&[("a.py", "def pay(): pass\n"), ("b.py", ""), ("../home/.config/rutter/rutter.toml", limits)])
}

#[test]
fn each_limit_is_refused_by_name() {
    let error = with_limits("limits.files = 1").try_run(&["search", "pay"]).stderr;
    assert!(error.contains("has 2 files, over the file count limit of 1"), "{error}");
    let error = with_limits("limits.query_seconds = 1e-9").try_run(&["search", "pay"]).stderr;
    assert!(error.contains("time limit") && error.contains("limits.query_seconds"), "{error}");
    let error = with_limits("limits.query_seconds = -1").try_run(&["search", "pay"]).stderr;
    assert!(error.contains("`limits.query_seconds`: it must be a number of seconds above 0"), "{error}");

    let project = with_limits("");
    let mut client = project.serve(&[]);
    let call = json!({"name": "memory_store", "arguments": {"content": "x".repeat(13 << 20)}});
    assert!(client.request("tools/call", call).to_string().contains("request size limit of 12 MiB"));
    assert!(client.text("code_search", json!({"query": "pay"})).contains("def pay"));
}

#[test]
fn a_checkout_cannot_lift_a_limit() {
    let project = with_limits("limits.files = 1");
    project.write("rutter.toml", "limits.files = 100");
    project.run(&["allow", "rutter.toml"]);
    assert!(project.try_run(&["search", "pay"]).stderr.contains("file count limit of 1;"));
}
