//! Elixir.

use super::LanguageRules;
use crate::check::fragment::UNWRAPPED;
use crate::check::sinks::{Sink, Site, call, setting};
use crate::finding::Violation;
use crate::rules::judges::{always_medium, first_argument};
use crate::rules::{debug, deserialization, eval, html, shell, sql, tls};

pub(super) static RULES: LanguageRules = LanguageRules {
    sinks: &[SINKS],
    is_source: |written| written.starts_with("params["),
    propagating_functions: &["to_charlist"],
    wrappers: |_| &[UNWRAPPED, ("case x do\n", "\nend")],
    ..LanguageRules::DEFAULT
};

static SINKS: &[Sink] = &[
    call(&eval::RULE, &["Code.eval_string", "Code.compile_string", "EEx.eval_string"], first_argument),
    call(&shell::RULE, &[":os.cmd", "System.shell"], first_argument),
    call(&shell::RULE, &["System.cmd"], shell::argument_list),
    call(&deserialization::RULE, &[":erlang.binary_to_term"], binary_to_term),
    call(&html::RULE, &["raw", "Phoenix.HTML.raw"], first_argument),
    setting(&tls::RULE, &["verify"], tls::is_verify_none),
    call(&sql::RULE, &["*.query!"], sql::statement),
    call(&debug::RULE, &["IEx.pry", "dbg", "IO.inspect"], always_medium),
];

fn binary_to_term(site: &Site<'_>) -> Option<Violation> {
    if site.arguments.get(1).is_some_and(|options| options.text().contains(":safe")) {
        None
    } else {
        first_argument(site)
    }
}
