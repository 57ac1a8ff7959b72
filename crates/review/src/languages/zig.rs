//! Zig.

use super::LanguageRules;
use crate::check::fragment::UNWRAPPED;
use crate::check::sinks::{Sink, call};
use crate::rules::judges::always_medium;
use crate::rules::{debug, shell};

pub(super) static RULES: LanguageRules = LanguageRules {
    sinks: &[SINKS],
    formatters: &[("allocPrint", 1), ("allocPrintZ", 1), ("bufPrint", 1)],
    wrappers: |_| &[UNWRAPPED, ("fn Fragment__() void {\n", "\n}")],
    ..LanguageRules::DEFAULT
};

static SINKS: &[Sink] = &[
    call(&shell::RULE, &["*.Child.run", "*.Child.init", "*.process.run"], shell::argument_list),
    call(&shell::RULE, &["*.ChildProcess.run", "*.ChildProcess.init"], shell::argument_list),
    call(&debug::RULE, &["@breakpoint", "@compileLog"], always_medium),
];
