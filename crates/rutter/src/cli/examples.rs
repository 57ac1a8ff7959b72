//! The examples at the end of `--help`.

use clap::Command;

/// Each is shown by the command that it starts with, and by that command's group.
const EXAMPLES: &[&str] = &[
    "explore where is the session cookie set",
    "explore Cart.total checkout --path src --token-budget 3000",
    "search retry --mode symbol --kinds function",
    "search 'TODO|FIXME' --mode regex --path src",
    "outline src/cart.py",
    "tree src --depth 2",
    "skeleton src/cart.py",
    "trace Cart.total --view impact",
    "trace checkout --view path --to Store.save",
    "callers Cart.total --depth 2",
    "callers src/cart.py:42 --json",
    "callees checkout",
    "history Cart.total",
    "history shop/cart.py:10-20",
    "rename Cart.total amount --dry-run",
    "rename src/cart.py:42 amount --include src/admin.py:7 --leave all",
    "move src/cart.py src/shop/",
    "delete Cart.legacy_total",
    "changes",
    "changes --base main",
    "review --base main --format sarif",
    "review start 'the cart' 'the checkout'",
    "review status",
    "query",
    "query 'MATCH (c:Class)-[:INHERITS]->(base) RETURN base.name, count(c)'",
    "status --view blindspots",
    "doctor",
    "memory store 'Totals are in cents, never floats' --anchors Cart.total",
    "memory retrieve how are totals rounded",
    "memory export > notes.jsonl",
    "memory import notes.jsonl",
    "knowledge specs Cart.total",
    "knowledge drift",
    "knowledge export docs/decisions",
    "index",
    "index ../shop --validate",
    "export calls > calls.jsonl",
    "export references --possible",
    "model install",
    "restore 12 --dry-run",
    "lint src",
    "allow ../shared-library",
    "allow rutter.toml",
    "allow --libraries",
    "log -n 20 --tool checkpoint",
    "snapshot export",
    "snapshot import",
    "call code_trace '{\"symbol\": \"Cart.total\"}'",
    "languages --json",
    "init",
    "init claude --instructions --hooks",
    "init cursor --scope user --dry-run",
    "mcp ../shop --read-only --toolsets code",
    "serve --port 7878",
    "ui",
    "ui ../shop --port 7879",
    "completions bash > ~/.local/share/bash-completion/completions/rutter",
    "man ~/.local/share/man/man1",
];

pub(super) const OVERVIEW: &str = "\
Examples:
  rutter init
  rutter explore where is the session cookie set
  rutter callers Cart.total

With no command, rutter serves MCP over standard input and output.";

/// Adds the examples to each command under `parent`, whose words are `prefix`.
pub(super) fn add(parent: Command, prefix: &str) -> Command {
    parent.mut_subcommands(|command| {
        let words = format!("{prefix}{} ", command.get_name());
        let own = EXAMPLES.iter().filter(|example| format!("{example} ").starts_with(&words));
        let lines: String = own.map(|example| format!("\n  rutter {example}")).collect();
        let is_wanted = !lines.is_empty() && command.get_after_help().is_none();
        add(if is_wanted { command.after_help(format!("Examples:{lines}")) } else { command }, &words)
    })
}
