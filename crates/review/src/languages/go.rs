//! Go. A package is named by its import path and, for where no import is in sight, by its name.

use super::LanguageRules;
use crate::check::fragment::UNWRAPPED;
use crate::check::sinks::{Sink, call, setting};
use crate::rules::judges::{always_medium, first_argument};
use crate::rules::{debug, html, shell, sql, tls};

pub(super) static RULES: LanguageRules = LanguageRules {
    sinks: &[SINKS],
    is_source: |written| {
        written.starts_with("params[") || written.contains(".FormValue(") || written.contains(".URL.Query(")
    },
    sanitizers: &["Itoa"],
    formatters: &[("Sprintf", 0)],
    wrappers: |_| {
        &[
            UNWRAPPED,
            ("func Fragment__() {\n", "\n}"),
            ("func Fragment__() { switch x {\n", "\n}}"),
            ("type Fragment__ struct {\n", "\n}"),
            ("type Fragment__ interface {\n", "\n}"),
        ]
    },
    ..LanguageRules::DEFAULT
};

static SINKS: &[Sink] = &[
    call(&shell::RULE, &["os/exec.Command", "os/exec.CommandContext"], shell::argument_list),
    call(&shell::RULE, &["exec.Command", "exec.CommandContext"], shell::argument_list),
    call(&html::RULE, &["html/template.HTML", "html/template.JS", "template.HTML", "template.JS"], first_argument),
    setting(&tls::RULE, &["*.InsecureSkipVerify"], tls::is_true),
    call(&sql::RULE, &["*.ExecContext", "*.QueryContext", "*.QueryRow", "*.QueryRowContext"], sql::statement),
    call(&debug::RULE, &["runtime.Breakpoint", "github.com/davecgh/go-spew/spew.Dump", "spew.Dump"], always_medium),
];
