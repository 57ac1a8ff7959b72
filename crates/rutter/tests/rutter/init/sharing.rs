//! A project's file that a team commits holds no path of one machine.

use std::path::Path;

use serde_json::json;

use super::{PROGRAM, parsed, project};
use crate::support::finish;

#[test]
fn a_program_on_the_path_is_named_by_its_name_in_a_project_only() {
    let project = project();
    for scope in ["project", "user"] {
        let mut command = project.command(&["init", "cursor", "--scope", scope]);
        let done = finish(command.env("PATH", Path::new(PROGRAM).parent().unwrap()), "");
        assert!(done.stdout.contains("The server starts"), "{done:?}");
    }
    assert_eq!(parsed(&project, ".cursor/mcp.json")["mcpServers"]["rutter"]["command"], "rutter");
    assert_eq!(parsed(&project, "../home/.cursor/mcp.json")["mcpServers"]["rutter"]["command"], PROGRAM);
}

#[test]
fn a_committed_file_never_gets_a_path() {
    let project = project();
    assert!(project.run(&["init", "claude"]).contains("It holds a path of this machine."));
    project.commit_all();
    assert!(project.run(&["init", "claude"]).contains("Put this program on your PATH"));
    let entry = json!({"type": "stdio", "command": "rutter", "args": ["mcp"]});
    assert_eq!(parsed(&project, ".mcp.json")["mcpServers"]["rutter"], entry);
}

#[test]
fn a_folder_of_workflows_is_no_sign_of_a_host() {
    let project = project();
    project.write(".github/workflows/ci.yml", "");
    assert!(project.try_run(&["init", "--yes"]).stderr.contains("no host was found"));
}
