//! `rutter init`, and the hooks that it adds.

mod keeping;
mod sharing;

use std::fs;

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Project, finish};

const PROGRAM: &str = env!("CARGO_BIN_EXE_rutter");

fn project() -> Project {
    Project::new(&[("pyproject.toml", ""), ("cart.py", "def total_price():\n    return 0\n")])
}

fn read(project: &Project, path: &str) -> String {
    fs::read_to_string(project.root().join(path)).unwrap()
}

fn parsed(project: &Project, path: &str) -> Value {
    serde_json::from_str(&read(project, path)).unwrap()
}

/// Sets `host` up over `before`, checks that a second run changes nothing, and gives the text after each step.
fn add_and_remove(host: &str, path: &str, before: &str) -> (String, String) {
    let project = project();
    project.write(path, before);
    project.run(&["init", host]);
    let added = read(&project, path);
    assert!(project.run(&["init", host]).contains("already has the server"));
    assert_eq!(read(&project, path), added);
    project.run(&["init", host, "--remove"]);
    let removed = fs::read_to_string(project.root().join(path)).unwrap_or_default();
    (added.replace(&PROGRAM.replace('\\', r"\\"), "RUTTER").replace(PROGRAM, "RUTTER"), removed)
}

#[test]
fn each_host_gets_the_entry_that_it_documents() {
    let project = project();
    let report = project.run(&["init", "claude", "cursor", "vscode", "gemini", "opencode", "zed", "windsurf"]);
    project.run(&["init", "kiro", "cline", "roo", "copilot", "junie", "amp"]);
    let with_tools = json!({"rutter": {"type": "stdio", "command": PROGRAM, "args": ["mcp"], "tools": ["*"]}});
    assert!(report.contains("index_status says:\n  root: /project\n"), "{report}");
    let typed = json!({"rutter": {"type": "stdio", "command": PROGRAM, "args": ["mcp"]}});
    let plain = json!({"rutter": {"command": PROGRAM, "args": ["mcp"]}});
    let rooted = json!({"rutter": {"command": PROGRAM, "args": ["mcp", project.root()]}});
    for (path, expected) in [
        (".mcp.json", json!({"mcpServers": typed})),
        (".cursor/mcp.json", json!({"mcpServers": typed})),
        (".vscode/mcp.json", json!({"servers": typed})),
        (".gemini/settings.json", json!({"mcpServers": plain})),
        ("opencode.json", json!({"mcp": {"rutter": {"type": "local", "command": [PROGRAM, "mcp"]}}})),
        (".zed/settings.json", json!({"context_servers": plain})),
        ("../home/.codeium/windsurf/mcp_config.json", json!({"mcpServers": rooted})),
        (".kiro/settings/mcp.json", json!({"mcpServers": plain})),
        ("../home/.cline/data/settings/cline_mcp_settings.json", json!({"mcpServers": rooted})),
        (".roo/mcp.json", json!({"mcpServers": plain})),
        (".github/mcp.json", json!({"mcpServers": with_tools})),
        (".junie/mcp/mcp.json", json!({"mcpServers": plain})),
        (".amp/settings.json", json!({"amp.mcpServers": plain})),
    ] {
        assert_eq!(parsed(&project, path), expected, "{path}");
    }
    project.run(&["init", "--yes", "--remove"]);
    assert!(!project.root().join(".mcp.json").exists() && !project.root().join("opencode.json").exists());
}

#[test]
fn the_users_scope_needs_no_project() {
    let project = project();
    let done = finish(project.command(&["init", "claude", "--scope", "user"]).current_dir(project.home()), "");
    assert_eq!(done.code, 0, "{done:?}");
    assert_eq!(parsed(&project, "../home/.claude.json")["mcpServers"]["rutter"]["args"], json!(["mcp"]));
}

#[test]
fn json_keeps_its_comments_order_and_line_ends() {
    let before =
        "// Mine\n{\n\t\"context_servers\": {\n\t\t\"é\": {\"command\": \"x\"}, // keep\n\t},\n\t\"a\": 1.50,\n}\n";
    let (added, removed) = add_and_remove("zed", ".zed/settings.json", before);
    expect![[r#"
        // Mine
        {
        	"context_servers": {
        		"é": {"command": "x"}, // keep
        		"rutter": {
        			"command": "RUTTER",
        			"args": ["mcp"]
        		},
        	},
        	"a": 1.50,
        }
    "#]]
    .assert_eq(&added);
    assert_eq!(removed, before);

    let as_on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let results = add_and_remove("zed", ".zed/settings.json", &as_on_windows(before));
    assert_eq!(results, (as_on_windows(&added), as_on_windows(before)));
}

#[test]
fn toml_keeps_its_comments_and_order() {
    let before =
        "# Mine\nmodel = 'x' # keep\n\n[mcp_servers.docs]\ncommand = \"docs\"\n\n[tui]\nnotifications = true\n";
    let (added, removed) = add_and_remove("codex", ".codex/config.toml", before);
    expect![[r##"
        # Mine
        model = 'x' # keep

        [mcp_servers.docs]
        command = "docs"

        [mcp_servers.rutter]
        command = "RUTTER"
        args = ["mcp"]

        [tui]
        notifications = true
    "##]]
    .assert_eq(&added);
    assert_eq!(removed, before);
    for before in ["", "# Nothing yet\n", "mcp_servers = { docs = { command = \"docs\" } }\n"] {
        let (added, removed) = add_and_remove("codex", ".codex/config.toml", before);
        assert!(added.contains("RUTTER"), "{added}");
        assert_eq!(removed.replace(' ', ""), before.replace(' ', ""));
    }
}

#[test]
fn an_earlier_entry_keeps_its_flags_and_environment() {
    let project = project();
    let entry = json!({"command": "npx", "args": ["-y", "rutter", "--read-only"], "env": {"A": "b"}});
    project.write(".gemini/settings.json", json!({"mcpServers": {"rutter": entry}}).to_string());
    project.run(&["init", "gemini", "--command", PROGRAM]);
    let expected = json!({"command": PROGRAM, "args": ["mcp", "--read-only"], "env": {"A": "b"}});
    assert_eq!(parsed(&project, ".gemini/settings.json")["mcpServers"]["rutter"], expected);
}

#[test]
fn a_file_that_cannot_be_understood_is_left_untouched() {
    let utf16: Vec<u8> = "{}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (host, path, content, cause) in [
        ("claude", ".mcp.json", &br#"{"a": 1 "b": 2}"#[..], "not valid JSON"),
        ("claude", ".mcp.json", b"[]", "not a JSON object"),
        ("claude", ".mcp.json", br#"{"mcpServers": []}"#, "not an object"),
        ("claude", ".mcp.json", br#"{"mcpServers": {}, "mcpServers": {}}"#, "twice"),
        ("claude", ".mcp.json", br#"{"mcpServers": {"rutter": {"url": "u"}}}"#, "running server"),
        ("claude", ".mcp.json", &utf16, "not UTF-8"),
        ("codex", ".codex/config.toml", b"a = 1\nb = ", "on line 2"),
    ] {
        let project = project();
        project.write(path, content);
        let done = project.try_run(&["init", host]);
        assert!(done.code == 1 && done.stderr.contains(cause), "{done:?}");
        assert_eq!(fs::read(project.root().join(path)).unwrap(), content);
    }
}

#[test]
fn a_dry_run_shows_only_its_own_lines_and_writes_nothing() {
    let project = project();
    let before = "{\n  \"key\": \"private\",\n  \"mcpServers\": {}\n}\n";
    project.write(".mcp.json", before);
    let report = project.run(&["init", "--dry-run", "--instructions", "--hooks"]);
    assert!(report.contains("+    \"rutter\": {") && !report.contains("private"), "{report}");
    assert_eq!(read(&project, ".mcp.json"), before);
    assert_eq!(fs::read_dir(project.root()).unwrap().count(), 3);
    let unasked = project.try_run(&["init"]);
    assert!(unasked.code == 2 && unasked.stderr.contains("found claude;"), "{unasked:?}");
}

#[test]
fn a_command_that_does_not_start_is_reported() {
    let project = project();
    let done = project.try_run(&["init", "claude", "--command", project.beside("missing").to_str().unwrap()]);
    assert!(done.code == 1 && done.stderr.contains("missing mcp` fails"), "{done:?}");
}

#[test]
fn instructions_are_one_block_among_the_users_own() {
    let project = project();
    project.write("AGENTS.md", "# Ours\n");
    project.run(&["init", "codex", "zed", "--instructions"]);
    project.write("AGENTS.md", read(&project, "AGENTS.md").replace("code_explore", "outdated") + "\nMore.\n");
    project.run(&["init", "codex", "--instructions"]);
    assert_eq!(read(&project, "AGENTS.md").matches("code_explore").count(), 1);
    project.run(&["init", "codex", "--instructions", "--remove"]);
    assert_eq!(read(&project, "AGENTS.md"), "# Ours\n\nMore.\n");
}

#[cfg(unix)]
#[test]
fn links_and_modes_are_kept_and_no_link_leads_out_of_the_project() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = project();
    project.write("../dotfiles/claude.json", "{}");
    let kept = project.beside("dotfiles/claude.json");
    fs::set_permissions(&kept, fs::Permissions::from_mode(0o640)).unwrap();
    for link in [project.root().join(".mcp.json"), project.home().join(".claude.json")] {
        symlink(&kept, link).unwrap();
    }
    assert!(project.try_run(&["init", "claude"]).stderr.contains("outside the project"));
    assert_eq!(fs::read_to_string(&kept).unwrap(), "{}");
    project.run(&["init", "claude", "--scope", "user"]);
    assert!(fs::read_to_string(&kept).unwrap().contains("rutter"));
    assert_eq!(kept.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn hooks_stand_beside_the_users_own() {
    let (project, path) = (project(), ".claude/settings.local.json");
    let before =
        json!({"hooks": {"PostToolUse": [{"matcher": "Edit", "hooks": [{"type": "command", "command": "fmt"}]}]}});
    project.write(path, format!("{before:#}"));
    project.run(&["init", "claude", "--hooks"]);
    assert!(project.run(&["init", "claude", "--hooks"]).contains("already has the hooks"));
    let hooks = parsed(&project, path)["hooks"].take();
    assert_eq!(hooks["SessionStart"][0]["matcher"], "startup|clear|compact");
    assert_eq!(hooks["PostToolUse"][1]["hooks"][0]["command"], format!("'{PROGRAM}' hook grep || true # rutter"));
    project.run(&["init", "claude", "--remove"]);
    assert_eq!(read(&project, path), format!("{before:#}"));
}

#[test]
fn a_hook_adds_context_or_says_nothing() {
    let project = project();
    project.run(&[
        "memory",
        "store",
        "Prices in the cart are in whole cents, and never floats.",
        "--memory-type",
        "core",
    ]);
    project.run(&["index"]);
    let hook = |word, input: &str| {
        let done = finish(&mut project.command(&["hook", word]), input);
        assert_eq!((done.code, done.stderr.as_str()), (0, ""));
        done.stdout
    };
    assert!(hook("session", "{}").contains("Prices in the cart are in whole cents, and never floats."));
    let grep = |input: Value| hook("grep", &json!({"cwd": project.root(), "tool_input": input}).to_string());
    for input in [json!({"pattern": r"\btotal_price\("}), json!({"command": "rg -t python -n 'def total_price' ."})] {
        let output: Value = serde_json::from_str(&grep(input)).unwrap();
        let context = output["hookSpecificOutput"]["additionalContext"].as_str().unwrap();
        assert!(context.ends_with("\ncart.py:1 function total_price"), "{context}");
    }
    assert_eq!(grep(json!({"pattern": "total_prize"})), "");
    assert_eq!(grep(json!({"command": "cat log | grep total_price"})), "");
    assert_eq!(hook("grep", "not JSON"), "");
    assert_eq!(hook("session", &json!({"cwd": project.home()}).to_string()), "");
}
