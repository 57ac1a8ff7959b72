//! What `init` finds stays in force: a team's command, other projects, and the project's instructions.

use serde_json::json;

use super::{PROGRAM, parsed, project, read};
use crate::support::{Client, Project};

#[test]
fn a_command_that_somebody_chose_is_kept_and_not_run() {
    for (host, path, before) in [
        ("claude", ".mcp.json", r#"{"mcpServers": {"rutter": {"command": "rutter", "args": ["mcp"]}}}"#),
        ("cursor", ".cursor/mcp.json", r#"{"mcpServers": {"rutter": {"command": "npx", "args": ["-y", "rutter"]}}}"#),
        ("opencode", "opencode.json", r#"{"mcp": {"rutter": {"command": ["git", "init", "-q", "was-run"]}}}"#),
        ("codex", ".codex/config.toml", "[mcp_servers.rutter]\ncommand = './tools/rutter'\n"),
    ] {
        let project = project();
        project.write(path, before);
        assert!(project.run(&["init", host]).contains("was kept and not tried; --command replaces it"));
        assert_eq!(read(&project, path), before);
        assert!(!project.root().join("was-run").exists());
    }
}

#[test]
fn the_path_of_another_copy_is_brought_up_to_date() {
    let project = project();
    let entry = json!({"command": project.beside("old/rutter"), "args": ["mcp", "--read-only"]});
    project.write(".mcp.json", json!({"mcpServers": {"rutter": entry}}).to_string());
    project.run(&["init", "claude"]);
    let expected = json!({"type": "stdio", "command": PROGRAM, "args": ["mcp", "--read-only"]});
    assert_eq!(parsed(&project, ".mcp.json")["mcpServers"]["rutter"], expected);
}

#[test]
fn removing_one_project_leaves_the_others() {
    let windsurf = "../home/.codeium/windsurf/mcp_config.json";
    let project = project();
    project.write("../other/a.py", "");
    project.write("../third/a.py", "");
    let (other, arguments) =
        (project.beside("other"), || parsed(&project, windsurf)["mcpServers"]["rutter"]["args"].take());
    let init = |words: &[&str]| project.run(&[&["init", "windsurf", "claude-desktop"], words].concat());
    init(&[]);
    init(&["--root", "../other"]);
    assert_eq!(init(&["--remove", "--root", "../third"]).matches("nothing to remove").count(), 2);
    init(&["--remove"]);
    assert_eq!(arguments(), json!(["mcp", other]));
    assert_eq!(init(&["--remove", "--root", "../other"]).matches("removed the server").count(), 2);
    assert!(!project.root().join(windsurf).exists());

    init(&["--root", "../other"]);
    init(&["--remove", "--scope", "user"]);
    assert!(!project.root().join(windsurf).exists());
}

#[test]
fn a_folder_in_a_repository_is_served_alone() {
    let project = Project::new(&[("shop/cart.py", "def total(): pass\n"), ("blog/post.py", "def total(): pass\n")]);
    project.commit_all();
    for _ in 0..2 {
        project.run(&["init", "claude", "--root", "shop"]);
    }
    let shop = project.root().join("shop");
    assert_eq!(parsed(&project, "shop/.mcp.json")["mcpServers"]["rutter"]["args"], json!(["mcp", shop]));

    project.write("shop/.mcp.json", r#"{"mcpServers": {"rutter": {"command": "rutter", "args": ["mcp"]}}}"#);
    project.run(&["init", "claude", "--root", "shop"]);
    assert_eq!(parsed(&project, "shop/.mcp.json")["mcpServers"]["rutter"]["args"], json!(["mcp", "."]));
    let found = Client::connect(project.command(&["mcp", "."]).current_dir(shop))
        .text("code_search", json!({"query": "total"}));
    assert!(found.contains("cart.py") && !found.contains("post.py"), "{found}");
}

#[test]
fn the_block_goes_in_the_file_that_the_host_reads_now() {
    for (host, own, would_hide) in [
        ("claude", "AGENTS.md", "CLAUDE.md"),
        ("claude", ".claude/CLAUDE.md", "CLAUDE.md"),
        ("opencode", "CLAUDE.md", "AGENTS.md"),
        ("zed", "CLAUDE.md", "AGENTS.md"),
        ("zed", ".rules", "AGENTS.md"),
    ] {
        let project = project();
        project.write(own, "# Ours\n");
        project.run(&["init", host, "--instructions"]);
        assert!(read(&project, own).contains("code_explore") && !project.root().join(would_hide).exists(), "{host}");
        project.run(&["init", host, "--instructions", "--remove"]);
        assert_eq!(read(&project, own), "# Ours\n");
    }
    let project = Project::new(&[("AGENTS.md", "# Ours\n"), ("shop/a.py", "")]);
    project.run(&["init", "claude", "--instructions", "--root", "shop"]);
    assert!(
        read(&project, "shop/AGENTS.md").contains("code_explore") && !project.root().join("shop/CLAUDE.md").exists()
    );
}

#[test]
fn a_file_that_a_host_needs_leads_on_to_the_one_that_it_hides_from_others() {
    let project = project();
    project.write("CLAUDE.md", "# Ours\n");
    project.run(&["init", "codex", "--instructions"]);
    let first = read(&project, "AGENTS.md");
    assert!(first.contains("own instructions, in @CLAUDE.md\n"), "{first}");
    project.write("AGENTS.md", format!("{first}\nMore.\n"));
    assert!(project.run(&["init", "codex", "--instructions"]).contains("already has the instructions"));
}
