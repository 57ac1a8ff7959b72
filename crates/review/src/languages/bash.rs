//! Bash and its kin.

use super::LanguageRules;
use crate::Severity;
use crate::check::expression::Expression;
use crate::check::sinks::{Sink, Site, call, setting};
use crate::finding::Violation;
use crate::rules::judges::all_arguments;
use crate::rules::{debug, eval, shell, sql, tls};

pub(super) static RULES: LanguageRules = LanguageRules {
    sinks: &[SINKS],
    has_constants: false,
    has_commands: true,
    has_bare_strings: true,
    ..LanguageRules::DEFAULT
};

static SINKS: &[Sink] = &[
    call(&eval::RULE, &["eval"], evaluated_words),
    call(&shell::RULE, shell::SHELLS, shell::shell_arguments),
    setting(&tls::RULE, &["NODE_TLS_REJECT_UNAUTHORIZED"], tls::is_false),
    call(&tls::RULE, &["curl", "wget"], insecure_flag),
    call(&sql::RULE, &["psql", "mysql", "sqlite3"], sql::statement),
    call(&debug::RULE, &["set"], tracing),
];

/// Some programs, such as `ssh-agent` and `getopt`, print what is meant to be evaluated.
fn evaluated_words(site: &Site<'_>) -> Option<Violation> {
    let first = site.arguments.first()?.text();
    let command = first.trim_matches('"').strip_prefix("$(").filter(|_| site.arguments.len() == 1);
    let is_fixed = command.is_some_and(|command| ["$", "`", "curl", "wget"].iter().all(|it| !command.contains(it)));
    if is_fixed || first == "set" {
        Some(Violation::new(Severity::Medium).with_detail("it is a program's output"))
    } else {
        all_arguments(site)
    }
}

fn insecure_flag(site: &Site<'_>) -> Option<Violation> {
    let is_insecure = |word: &Expression<'_>| {
        // Of curl's short flags, only those that take no value may stand before another.
        let short = word.text().strip_prefix('-').unwrap_or_default();
        let rest = short.trim_start_matches(['s', 'S', 'L', 'f', 'v', 'O', 'I', 'i']);
        word.is_word(&["--insecure", "--no-check-certificate"]) || site.name == "curl" && rest.starts_with('k')
    };
    site.arguments.iter().any(is_insecure).then(|| Violation::new(Severity::High))
}

fn tracing(site: &Site<'_>) -> Option<Violation> {
    site.arguments.iter().any(|flag| flag.is_word(&["-x"])).then(|| Violation::new(Severity::Medium))
}
