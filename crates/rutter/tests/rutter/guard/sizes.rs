//! An oversized argument is refused by name, and none comes back whole.

use serde_json::json;

use crate::support::Project;

#[test]
fn no_long_argument_is_quoted_whole_or_meets_a_bug() {
    let project = Project::new(&[("a.py", "def f(): pass\n")]);
    project.commit_all();
    let mut client = project.serve(&["--toolsets", "code,memory,review,knowledge,edit"]);
    for long in [
        "a".repeat(200_000),
        "*a".repeat(100_000),
        "../é\n".repeat(9000),
        "{a,b}*".repeat(680),
        "{".repeat(2000) + &"}".repeat(2000),
    ] {
        for (tool, arguments) in [
            ("code_search", json!({"query": "f", "path": long})),
            ("code_search", json!({"query": "f", "root": long})),
            ("code_outline", json!({"path": long})),
            ("code_trace", json!({"symbol": long})),
            ("code_changes", json!({"base": long})),
            ("checkpoint", json!({"edits": [{"path": long, "delete": true}]})),
            ("checkpoint", json!({"edits": [{"path": "a.py", "symbol": long, "content": "a = 1"}]})),
        ] {
            let error = client.error(tool, arguments);
            assert!(error.len() < 2500 && !error.contains("a bug"), "{tool}, {long:.9}: {error:.300}");
        }
    }
    let error = client.error("code_search", json!({"query": "f", "path": "a".repeat(200_000)}));
    assert!(error.contains("argument `path` has 200000 bytes"), "{error}");
}

#[test]
fn content_over_the_limit_is_refused_before_it_is_parsed() {
    let project = Project::new(&[("a.py", "def f(): pass\n")]);
    let mut client = project.serve(&["--toolsets", "edit"]);
    // Had it been parsed, the refusal would be for its syntax.
    let content = "x = (1,\n".repeat(1 << 20);
    for edit in [
        json!({"path": "b.py", "content": content}),
        json!({"path": "a.py", "symbol": "f", "content": content}),
        json!({"path": "a.py", "search": "pass", "replace": content}),
    ] {
        assert!(client.error("checkpoint", json!({"edits": [edit]})).contains("over the file size limit"));
    }
}
