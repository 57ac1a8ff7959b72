//! Where each host keeps its servers, and in what form.

use std::env;
use std::path::{Path, PathBuf};

pub(crate) struct Host {
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    /// None if it has settings for the user only.
    pub(super) project_file: Option<&'static str>,
    /// Given the home folder.
    pub(super) user_file: fn(&Path) -> PathBuf,
    pub(super) format: Format,
    /// The files in a project from which it takes instructions. The first that exists hides the others.
    pub(super) instructions: &'static [&'static str],
    /// What the user still has to do.
    pub(crate) next: &'static str,
}

#[derive(Clone, Copy)]
pub(super) enum Format {
    Json(Shape),
    Toml,
}

#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// The key of the object of servers.
    pub(super) servers: &'static str,
    /// The entry's `type`, if it has one.
    pub(super) kind: Option<&'static str>,
    /// `command` lists the program and its arguments, and there is no `args`.
    pub(super) one_list: bool,
}

const PLAIN: Shape = Shape { servers: "mcpServers", kind: None, one_list: false };
const TYPED: Shape = Shape { kind: Some("stdio"), ..PLAIN };

pub(super) const AGENTS: &str = "AGENTS.md";

pub(crate) const CLAUDE: &str = "claude";

pub(crate) const HOSTS: &[Host] = &[
    Host {
        name: CLAUDE,
        title: "Claude Code",
        project_file: Some(".mcp.json"),
        user_file: |home| folder_in("CLAUDE_CONFIG_DIR").unwrap_or(home.into()).join(".claude.json"),
        format: Format::Json(TYPED),
        instructions: &["CLAUDE.md", ".claude/CLAUDE.md", AGENTS],
        next: "start a new session, and approve the server if asked",
    },
    Host {
        name: "claude-desktop",
        title: "Claude Desktop",
        project_file: None,
        user_file: |home| application_folder(home).join("Claude").join("claude_desktop_config.json"),
        format: Format::Json(PLAIN),
        instructions: &[AGENTS],
        next: "quit it and start it again",
    },
    Host {
        name: "cursor",
        title: "Cursor",
        project_file: Some(".cursor/mcp.json"),
        user_file: |home| home.join(".cursor").join("mcp.json"),
        format: Format::Json(TYPED),
        instructions: &[AGENTS],
        next: "switch the server on in its MCP settings",
    },
    Host {
        name: "vscode",
        title: "VS Code",
        project_file: Some(".vscode/mcp.json"),
        user_file: |home| application_folder(home).join("Code").join("User").join("mcp.json"),
        format: Format::Json(Shape { servers: "servers", ..TYPED }),
        instructions: &[AGENTS],
        next: "start the server from \"MCP: List Servers\"",
    },
    Host {
        name: "windsurf",
        title: "Windsurf",
        project_file: None,
        user_file: |home| home.join(".codeium").join("windsurf").join("mcp_config.json"),
        format: Format::Json(PLAIN),
        instructions: &[AGENTS],
        next: "refresh its list of MCP servers",
    },
    Host {
        name: "codex",
        title: "Codex",
        project_file: Some(".codex/config.toml"),
        user_file: |home| folder_in("CODEX_HOME").unwrap_or(home.join(".codex")).join("config.toml"),
        format: Format::Toml,
        instructions: &[AGENTS],
        next: "start a new session; it reads a project's file only once you trust the folder",
    },
    Host {
        name: "gemini",
        title: "Gemini CLI",
        project_file: Some(".gemini/settings.json"),
        user_file: |home| folder_in("GEMINI_CLI_HOME").unwrap_or(home.into()).join(".gemini").join("settings.json"),
        format: Format::Json(PLAIN),
        instructions: &["GEMINI.md"],
        next: "start a new session; it starts servers only in a folder that you trust",
    },
    Host {
        name: "opencode",
        title: "OpenCode",
        project_file: Some("opencode.json"),
        user_file: |home| config_folder(home).join("opencode").join("opencode.json"),
        format: Format::Json(Shape { servers: "mcp", kind: Some("local"), one_list: true }),
        instructions: &[AGENTS, "CLAUDE.md"],
        next: "start a new session",
    },
    Host {
        name: "zed",
        title: "Zed",
        project_file: Some(".zed/settings.json"),
        user_file: |home| zed_folder(home).join("settings.json"),
        format: Format::Json(Shape { servers: "context_servers", ..PLAIN }),
        instructions: &[
            ".rules",
            ".cursorrules",
            ".windsurfrules",
            ".clinerules",
            ".github/copilot-instructions.md",
            "AGENT.md",
            AGENTS,
            "CLAUDE.md",
            "GEMINI.md",
        ],
        next: "look for the server in the settings of its Agent Panel",
    },
];

impl Host {
    /// Whether it has left its folder or file in the home folder or the project.
    pub(crate) fn is_present(&self, home: &Path, root: Option<&Path>) -> bool {
        let is_marked = |file: PathBuf, top: &Path| {
            file.exists() || file.parent().is_some_and(|folder| folder != top && folder.exists())
        };
        let in_project = root.zip(self.project_file).is_some_and(|(root, name)| is_marked(root.join(name), root));
        in_project || is_marked((self.user_file)(home), home) || (self.name == CLAUDE && claude_folder(home).exists())
    }
}

pub(super) fn claude_folder(home: &Path) -> PathBuf {
    folder_in("CLAUDE_CONFIG_DIR").unwrap_or(home.join(".claude"))
}

fn zed_folder(home: &Path) -> PathBuf {
    match env::consts::OS {
        "windows" => application_folder(home).join("Zed"),
        "macos" => home.join(".config/zed"),
        _ => config_folder(home).join("zed"),
    }
}

/// Where desktop applications keep their settings.
fn application_folder(home: &Path) -> PathBuf {
    match env::consts::OS {
        "windows" => folder_in("APPDATA").unwrap_or(home.join("AppData").join("Roaming")),
        "macos" => home.join("Library/Application Support"),
        _ => config_folder(home),
    }
}

fn config_folder(home: &Path) -> PathBuf {
    folder_in("XDG_CONFIG_HOME").unwrap_or(home.join(".config"))
}

fn folder_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute())
}
