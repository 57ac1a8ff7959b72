//! PHP.

use super::LanguageRules;
use crate::check::fragment::UNWRAPPED;
use crate::check::sinks::{Sink, Site, call, setting};
use crate::finding::Violation;
use crate::rules::judges::{all_arguments, always_medium, first_argument, last_argument};
use crate::rules::{debug, deserialization, eval, html, shell, sql, tls};

pub(super) static RULES: LanguageRules = LanguageRules {
    sinks: &[SINKS],
    is_source,
    sanitizers: &["intval", "h", "htmlspecialchars", "htmlentities", "esc_html", "esc_attr"],
    ignores_case: true,
    wrappers: |code| match code.contains("<?") {
        true => &[UNWRAPPED],
        false => &[("<?php\n", ""), ("<?php class Fragment__ {\n", "\n}")],
    },
    ..LanguageRules::DEFAULT
};

static SINKS: &[Sink] = &[
    call(&eval::RULE, &["eval", "create_function"], last_argument),
    call(&shell::RULE, &["system", "exec", "shell_exec", "passthru", "popen", "proc_open"], shell::line_or_list),
    call(&shell::RULE, &["`"], all_arguments),
    call(&deserialization::RULE, &["unserialize"], unserialize),
    call(&html::RULE, &["echo"], html::from_request),
    call(&tls::RULE, &["curl_setopt"], tls::curl_option),
    setting(&tls::RULE, &["CURLOPT_SSL_VERIFYPEER", "CURLOPT_SSL_VERIFYHOST"], tls::is_false),
    setting(&tls::RULE, &["verify_peer", "verify_peer_name"], tls::is_false),
    call(&sql::RULE, &["mysqli_query", "pg_query"], sql::statement),
    call(&debug::RULE, &["var_dump", "dd", "xdebug_break", "debug_zval_dump"], always_medium),
];

fn is_source(written: &str) -> bool {
    let mut words = written.trim_start_matches('$').split(|c: char| !c.is_alphanumeric() && c != '_');
    matches!(words.next(), Some("_GET" | "_POST" | "_REQUEST" | "_COOKIE"))
}

fn unserialize(site: &Site<'_>) -> Option<Violation> {
    let allows_all = site.option("allowed_classes").is_none_or(|classes| classes.is_word(&["true"]));
    if allows_all { first_argument(site) } else { None }
}
