//! Where each host keeps its servers, and in what form.

use std::env;
use std::path::{Path, PathBuf};

pub(crate) struct Host {
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    /// None if it has settings for the user only.
    pub(crate) project_file: Option<&'static str>,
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
    /// The entry must say which tools the model may see.
    pub(super) lists_tools: bool,
}

const PLAIN: Shape = Shape { servers: "mcpServers", kind: None, one_list: false, lists_tools: false };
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
        format: Format::Json(Shape { servers: "mcp", kind: Some("local"), one_list: true, ..PLAIN }),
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
    Host {
        name: "kiro",
        title: "Kiro",
        project_file: Some(".kiro/settings/mcp.json"),
        user_file: |home| home.join(".kiro").join("settings").join("mcp.json"),
        format: Format::Json(PLAIN),
        instructions: &[AGENTS],
        next: "look for the server among the MCP servers of its panel",
    },
    Host {
        name: "cline",
        title: "Cline",
        project_file: None,
        user_file: cline_file,
        format: Format::Json(PLAIN),
        instructions: &[AGENTS],
        next: "look for the server under MCP Servers, or start a new session",
    },
    Host {
        name: "roo",
        title: "Roo Code",
        project_file: Some(".roo/mcp.json"),
        user_file: |home| extension_settings(home, "rooveterinaryinc.roo-cline").join("mcp_settings.json"),
        format: Format::Json(PLAIN),
        instructions: &[AGENTS],
        next: "look for the server in its MCP settings",
    },
    Host {
        name: "copilot",
        title: "Copilot CLI",
        project_file: Some(".github/mcp.json"),
        user_file: |home| folder_in("COPILOT_HOME").unwrap_or(home.join(".copilot")).join("mcp-config.json"),
        format: Format::Json(Shape { lists_tools: true, ..TYPED }),
        instructions: &[AGENTS],
        next: "start a new session; it reads a project's file only once you trust the folder",
    },
    Host {
        name: "junie",
        title: "Junie",
        project_file: Some(".junie/mcp/mcp.json"),
        user_file: |home| home.join(".junie").join("mcp").join("mcp.json"),
        format: Format::Json(PLAIN),
        instructions: &[".junie/AGENTS.md", AGENTS, ".junie/guidelines.md"],
        next: "look for the server in its MCP settings",
    },
    Host {
        name: "amp",
        title: "Amp",
        project_file: Some(".amp/settings.json"),
        user_file: |home| home.join(".config").join("amp").join("settings.json"),
        format: Format::Json(Shape { servers: "amp.mcpServers", ..PLAIN }),
        instructions: &[AGENTS, "AGENT.md", "CLAUDE.md"],
        next: "start a new session; for a project's file, first run `amp mcp approve rutter`",
    },
];

impl Host {
    /// Whether it has left its folder or file in the home folder or the project.
    pub(crate) fn is_present(&self, home: &Path, root: Option<&Path>) -> bool {
        let is_marked = |file: PathBuf, top: &Path| {
            // Nearly every project has a `.github`.
            let is_own = |folder: &Path| folder != top && !folder.ends_with(".github");
            file.exists() || file.parent().is_some_and(|folder| is_own(folder) && folder.exists())
        };
        let in_project = root.zip(self.project_file).is_some_and(|(root, name)| is_marked(root.join(name), root));
        in_project || is_marked((self.user_file)(home), home) || (self.name == CLAUDE && claude_folder(home).exists())
    }
}

pub(super) fn claude_folder(home: &Path) -> PathBuf {
    folder_in("CLAUDE_CONFIG_DIR").unwrap_or(home.join(".claude"))
}

/// Its command line and its extensions share one file, but an older extension for VS Code has its own.
fn cline_file(home: &Path) -> PathBuf {
    let (shared, older) =
        (home.join(".cline").join("data").join("settings"), extension_settings(home, "saoudrizwan.claude-dev"));
    let folder = if !shared.exists() && older.exists() { older } else { shared };
    folder_in("CLINE_MCP_SETTINGS_PATH").unwrap_or(folder.join("cline_mcp_settings.json"))
}

fn extension_settings(home: &Path, extension: &str) -> PathBuf {
    application_folder(home).join("Code").join("User").join("globalStorage").join(extension).join("settings")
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
