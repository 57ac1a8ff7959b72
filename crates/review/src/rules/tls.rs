//! Connections that take any certificate.

use super::Rule;
use crate::Severity;
use crate::check::expression::Expression;
use crate::check::sinks::Site;
use crate::finding::Violation;

pub(crate) static RULE: Rule = Rule::security(
    "tls-disabled",
    "The server's certificate is not checked",
    "Keep the check, and add your own authority to those trusted.",
);

pub(crate) fn is_false(site: &Site<'_>) -> Option<Violation> {
    let value = *site.arguments.first()?;
    value.is_word(&["false", "0"]).then(|| flipped(site, site.start(), value))
}

pub(crate) fn is_true(site: &Site<'_>) -> Option<Violation> {
    let value = *site.arguments.first()?;
    value.is_word(&["true"]).then(|| flipped(site, site.start(), value))
}

/// With a fix that gives the opposite value to the setting that starts at `start`.
pub(crate) fn flipped(site: &Site<'_>, start: usize, value: Expression<'_>) -> Violation {
    let violation = Violation::new(Severity::High);
    let opposites = [("false", "true"), ("False", "True"), ("true", "false")];
    let Some((_, opposite)) = opposites.iter().find(|(written, _)| *written == value.text()) else { return violation };
    let before = site.code.text.get(start..value.bytes().start).unwrap_or_default();
    let before = before.rsplit('\n').next().unwrap_or(before).trim_start();
    let bytes = value.bytes().start - before.len()..value.bytes().end;
    violation.with_fix(bytes, format!("{before}{opposite}"), "This turns the check on.")
}

/// OpenSSL's mode that checks nothing, as its bindings name it.
pub(crate) fn is_verify_none(site: &Site<'_>) -> Option<Violation> {
    let is_none = |value: &Expression<'_>| {
        let written = value.word().to_ascii_lowercase();
        ["cert_none", "verify_none", "sslverifymode::none"].iter().any(|end| written.ends_with(end))
    };
    site.arguments.iter().any(is_none).then(|| Violation::new(Severity::High))
}

pub(crate) fn curl_option(site: &Site<'_>) -> Option<Violation> {
    let &[_, option, value] = &site.arguments[..] else { return None };
    let is_check = option.is_word(&["CURLOPT_SSL_VERIFYPEER", "CURLOPT_SSL_VERIFYHOST"]);
    (is_check && value.is_word(&["false", "0", "0L"])).then(|| Violation::new(Severity::High))
}

/// A verifier that does nothing but say yes.
pub(crate) fn accepts_all(site: &Site<'_>) -> Option<Violation> {
    const READY_MADE: &[&str] = &["NoopHostnameVerifier", "ALLOW_ALL_HOSTNAME_VERIFIER", "DangerousAcceptAnyServer"];
    let written = site.arguments.last()?.text();
    let body = written.split_once("=>").or(written.split_once("->")).map_or(written, |(_, body)| body);
    let words = body.split(|c: char| !c.is_alphanumeric()).filter(|word| !["", "return", "delegate"].contains(word));
    (words.eq(["true"]) || READY_MADE.iter().any(|name| written.contains(name))).then(|| Violation::new(Severity::High))
}
