//! Ruby.

use super::LanguageRules;
use crate::check::fragment::UNWRAPPED;
use crate::check::sinks::{Sink, Site, call, setting};
use crate::finding::Violation;
use crate::rules::judges::{all_arguments, always_medium, first_argument};
use crate::rules::{debug, deserialization, eval, html, shell, sql, tls};

pub(super) static RULES: LanguageRules = LanguageRules {
    sinks: &[SINKS],
    is_source: |written| written.starts_with("params["),
    sanitizers: &["to_i", "h", "render_to_string"],
    propagating_methods: &["squish", "freeze"],
    has_commands: true,
    wrappers: |_| &[UNWRAPPED, ("case x\n", "\nend"), ("begin\n", "\nend")],
    ..LanguageRules::DEFAULT
};

static SINKS: &[Sink] = &[
    call(&eval::RULE, &["eval", "Kernel.eval", "binding.eval"], unless_block),
    call(&eval::RULE, &["*.instance_eval", "*.class_eval", "*.module_eval"], unless_block),
    call(&shell::RULE, &["system", "exec", "spawn"], shell::line_or_arguments),
    call(&shell::RULE, &["Kernel.system", "Kernel.exec", "Process.spawn"], shell::line_or_arguments),
    call(&shell::RULE, &["Open3.capture2", "Open3.capture2e", "Open3.capture3"], shell::line_or_arguments),
    call(&shell::RULE, &["Open3.popen2", "Open3.popen3"], shell::line_or_arguments),
    call(&shell::RULE, &["IO.popen"], shell::line_or_list),
    call(&shell::RULE, &["`"], all_arguments),
    call(&deserialization::RULE, &["Marshal.load", "Marshal.restore"], deserialization::unless_round_trip),
    call(&deserialization::RULE, &["YAML.unsafe_load", "Psych.unsafe_load"], deserialization::yaml),
    call(&html::RULE, &[".html_safe"], |site| html::marked_safe(site, |body, _| body.contains("html_safe?"))),
    call(&html::RULE, &["raw"], first_argument),
    setting(&tls::RULE, &["*.verify_mode"], tls::is_verify_none),
    call(&sql::RULE, &["*.exec_query", "*.find_by_sql"], sql::statement),
    call(&sql::RULE, &["*.where", "*.having"], sql::condition),
    call(&debug::RULE, &["binding.pry", "binding.irb", "binding.break", "byebug", "debugger"], always_medium),
];

fn unless_block(site: &Site<'_>) -> Option<Violation> {
    if site.arguments.first()?.text().starts_with(['&', '{']) { None } else { first_argument(site) }
}
