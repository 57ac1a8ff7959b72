//! Lua.

use super::LanguageRules;
use crate::Severity;
use crate::check::sinks::{Sink, Site, call, setting};
use crate::finding::Violation;
use crate::rules::judges::{always_medium, first_argument};
use crate::rules::{debug, eval, shell, tls};

pub(super) static RULES: LanguageRules = LanguageRules {
    sinks: &[SINKS],
    is_source: |written| written.starts_with("params["),
    sanitizers: &["tonumber"],
    ..LanguageRules::DEFAULT
};

static SINKS: &[Sink] = &[
    call(&eval::RULE, &["load", "loadstring"], first_argument),
    call(&shell::RULE, &["os.execute", "io.popen"], first_argument),
    setting(&tls::RULE, &["verify"], verifies_none),
    setting(&tls::RULE, &["ssl_verify"], tls::is_false),
    call(&debug::RULE, &["debug.debug"], always_medium),
];

fn verifies_none(site: &Site<'_>) -> Option<Violation> {
    site.expression.is_word(&["none"]).then(|| Violation::new(Severity::High))
}
