//! Dart.

use super::LanguageRules;
use crate::check::fragment::{IN_CLASS, UNWRAPPED};
use crate::check::sinks::{Sink, call, setting};
use crate::rules::judges::{always_medium, first_argument};
use crate::rules::{debug, eval, html, shell, sql, tls};

pub(super) static RULES: LanguageRules = LanguageRules {
    sinks: &[SINKS],
    wrappers: |_| &[UNWRAPPED, IN_CLASS, ("void Fragment__() {\n", "\n}"), ("final x = Fragment__(\n", "\n);")],
    ..LanguageRules::DEFAULT
};

static SINKS: &[Sink] = &[
    call(&eval::RULE, &[".runJavaScript", ".runJavaScriptReturningResult", ".evaluateJavascript"], first_argument),
    call(&shell::RULE, &["*.Process.run", "*.Process.runSync", "*.Process.start"], shell::argument_list),
    call(&html::RULE, &[".setInnerHtml", ".appendHtml"], first_argument),
    setting(&tls::RULE, &["*.badCertificateCallback"], tls::accepts_all),
    call(&sql::RULE, &[".rawQuery", ".rawInsert", ".rawUpdate", ".rawDelete"], sql::statement),
    call(&sql::RULE, &[".customSelect", ".customStatement"], sql::statement),
    call(&debug::RULE, &["debugger", "dart:developer.debugger"], always_medium),
];
