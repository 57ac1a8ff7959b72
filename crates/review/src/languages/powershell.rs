//! PowerShell.

use super::LanguageRules;
use crate::Severity;
use crate::check::fragment::{IN_CLASS, UNWRAPPED};
use crate::check::sinks::{Sink, Site, call, setting};
use crate::finding::Violation;
use crate::rules::judges::{always_medium, first_argument};
use crate::rules::{debug, eval, shell, sql, tls};

pub(super) static RULES: LanguageRules = LanguageRules {
    sinks: &[SINKS],
    sanitizers: &["HtmlEncode"],
    ignores_case: true,
    has_constants: false,
    has_commands: true,
    wrappers: |_| &[UNWRAPPED, IN_CLASS],
    ..LanguageRules::DEFAULT
};

static SINKS: &[Sink] = &[
    call(&eval::RULE, &["Invoke-Expression", "iex"], invoked_expression),
    call(&eval::RULE, &["*.ScriptBlock.Create", ".InvokeScript"], first_argument),
    call(&shell::RULE, shell::SHELLS, shell::shell_arguments),
    setting(&tls::RULE, &["*.ServerCertificateValidationCallback"], tls::accepts_all),
    call(&tls::RULE, &["Invoke-WebRequest", "Invoke-RestMethod", "iwr", "irm"], skips_check),
    call(&sql::RULE, &["Invoke-Sqlcmd", "*.SqlCommand", "psql", "mysql", "sqlite3"], sql::statement),
    call(&debug::RULE, &["Wait-Debugger", "Set-PSBreakpoint"], always_medium),
];

fn invoked_expression(site: &Site<'_>) -> Option<Violation> {
    Some(site.arguments.iter().find(|word| !word.is_word(&["-Command"]))?.input().violation())
}

fn skips_check(site: &Site<'_>) -> Option<Violation> {
    site.arguments.iter().any(|word| word.is_word(&["-SkipCertificateCheck"])).then(|| Violation::new(Severity::High))
}
