//! Kotlin.

use super::LanguageRules;
use super::java;
use crate::check::fragment::{IN_CLASS, UNWRAPPED};
use crate::check::sinks::{Sink, setting};
use crate::rules::tls;

pub(super) static RULES: LanguageRules = LanguageRules {
    sinks: &[java::SINKS, SINKS],
    propagating_methods: &["trimIndent", "trimMargin"],
    list_constructors: &["listOf", "arrayOf", "asList", "of"],
    wrappers: |_| &[UNWRAPPED, IN_CLASS, ("fun Fragment__() {\n", "\n}"), ("val x = when (x) {\n", "\n}")],
    ..LanguageRules::DEFAULT
};

static SINKS: &[Sink] = &[setting(&tls::RULE, &[".hostnameVerifier"], tls::accepts_all)];
