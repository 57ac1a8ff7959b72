//! Java, whose libraries Kotlin and Scala use too.

use super::LanguageRules;
use crate::check::fragment::{IN_CLASS, UNWRAPPED, Wrapper};
use crate::check::sinks::{Sink, Site, call};
use crate::finding::Violation;
use crate::rules::judges::{always_high, always_medium, first_argument};
use crate::rules::{debug, deserialization, eval, html, shell, sql, tls};

pub(super) static RULES: LanguageRules = LanguageRules {
    sinks: &[SINKS],
    list_constructors: &["asList", "of"],
    wrappers: |_| WRAPPERS,
    ..LanguageRules::DEFAULT
};

/// For a whole file, members, statements, and the cases of a switch.
pub(super) const WRAPPERS: &[Wrapper] = &[
    UNWRAPPED,
    IN_CLASS,
    ("class Fragment__ { void Fragment__() {\n", "\n}}"),
    ("class Fragment__ { void Fragment__() { switch (x) {\n", "\n}}}"),
];

pub(super) static SINKS: &[Sink] = &[
    call(&eval::RULE, &[".eval"], script_engine),
    call(&eval::RULE, &["*.GroovyShell.evaluate", "*.SpelExpressionParser.parseExpression"], first_argument),
    call(&shell::RULE, &["*.Runtime.getRuntime.exec", "*.Runtime.exec"], shell::line_or_list),
    call(&shell::RULE, &["*.ProcessBuilder", "*.ProcessBuilder.command"], shell::argument_list),
    call(&deserialization::RULE, &["*.ObjectInputStream.readObject", "*.XMLDecoder.readObject"], always_high),
    call(&deserialization::RULE, &["*.XStream.fromXML", "*.SerializationUtils.deserialize"], first_argument),
    call(&html::RULE, &[".getWriter.write", ".getWriter.print", ".getWriter.println"], html::from_request),
    call(&tls::RULE, &["*.setHostnameVerifier", "*.setDefaultHostnameVerifier"], tls::accepts_all),
    call(&tls::RULE, &["*.hostnameVerifier", "*.setSSLHostnameVerifier"], tls::accepts_all),
    call(&sql::RULE, &["*.prepareStatement", "*.createNativeQuery"], sql::statement),
    call(&sql::RULE, &["*.queryForObject", "*.queryForList", "*.execSQL"], sql::statement),
    call(&debug::RULE, &["*.Thread.dumpStack", "*.Debug.waitForDebugger"], always_medium),
];

fn script_engine(site: &Site<'_>) -> Option<Violation> {
    let mut names = site.code.paths(site.expression.id).into_iter().chain([site.receiver?.text().to_owned()]);
    if names.any(|name| name.to_lowercase().contains("engine")) { first_argument(site) } else { None }
}
