//! Scala.

use super::LanguageRules;
use super::java;
use crate::check::fragment::{IN_CLASS, UNWRAPPED};
use crate::check::sinks::{Sink, call, read};
use crate::rules::shell;

pub(super) static RULES: LanguageRules = LanguageRules {
    sinks: &[java::SINKS, SINKS],
    propagating_methods: &["stripMargin"],
    list_constructors: &["Seq", "List", "Array", "asList", "of"],
    wrappers: |_| &[UNWRAPPED, IN_CLASS, ("x match {\n", "\n}")],
    ..LanguageRules::DEFAULT
};

static SINKS: &[Sink] = &[
    read(&shell::RULE, &[".!", ".!!"], shell::receiver_line_or_list),
    call(&shell::RULE, &[".!", ".!!"], shell::receiver_line_or_list),
];
