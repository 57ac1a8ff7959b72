//! Swift.

use super::LanguageRules;
use crate::check::fragment::{IN_CLASS, UNWRAPPED};
use crate::check::sinks::{Sink, call};
use crate::rules::judges::first_argument;
use crate::rules::{deserialization, eval, shell, sql};

pub(super) static RULES: LanguageRules = LanguageRules {
    sinks: &[SINKS],
    propagating_methods: &["trimmingCharacters", "lowercased", "uppercased"],
    wrappers: |_| &[UNWRAPPED, IN_CLASS, ("func Fragment__() {\n", "\n}"), ("switch x {\n", "\n}")],
    ..LanguageRules::DEFAULT
};

static SINKS: &[Sink] = &[
    call(&eval::RULE, &[".evaluateJavaScript", ".evaluateScript", "NSExpression"], first_argument),
    call(&shell::RULE, &["system", "popen"], first_argument),
    call(&deserialization::RULE, &["NSKeyedUnarchiver.unarchiveObject"], first_argument),
    call(&deserialization::RULE, &["NSKeyedUnarchiver.unarchiveTopLevelObjectWithData"], first_argument),
    call(&sql::RULE, &[".executeStatements"], sql::statement),
];
