//! Rust.

use super::LanguageRules;
use crate::Severity;
use crate::check::fragment::UNWRAPPED;
use crate::check::sinks::{Sink, Site, call};
use crate::finding::Violation;
use crate::rules::judges::first_argument;
use crate::rules::{debug, html, shell, sql, tls};

pub(super) static RULES: LanguageRules = LanguageRules {
    sinks: &[SINKS],
    propagating_methods: &["as_str", "to_string", "to_owned"],
    propagating_functions: &["from"],
    list_constructors: &["vec"],
    wrappers: |_| {
        &[
            UNWRAPPED,
            ("fn Fragment__() {\n", "\n}"),
            ("fn Fragment__() { match x {\n", "\n}}"),
            ("struct Fragment__ {\n", "\n}"),
        ]
    },
    ..LanguageRules::DEFAULT
};

static SINKS: &[Sink] = &[
    call(&shell::RULE, &[".arg", ".args"], shell::argument_list),
    call(&html::RULE, &[".set_inner_html", "*.PreEscaped"], first_argument),
    call(&tls::RULE, &[".danger_accept_invalid_certs", ".danger_accept_invalid_hostnames"], tls::is_true),
    call(&tls::RULE, &[".set_verify"], tls::is_verify_none),
    call(&sql::RULE, &["*.execute_batch", "*.query!", "*.query_as", "*.query_row", "*.sql_query"], sql::statement),
    call(&debug::RULE, &["dbg!", "std.dbg!"], dbg),
];

fn dbg(site: &Site<'_>) -> Option<Violation> {
    let (start, violation) = (site.expression.bytes().start, Violation::new(Severity::Medium));
    let is_plain = site.expression.text().starts_with("dbg!(") && site.arguments.len() == 1;
    Some(if is_plain { violation.with_fix(start..start + 5, "(", "The value passes through.") } else { violation })
}
