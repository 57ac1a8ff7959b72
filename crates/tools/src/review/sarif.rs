//! Findings as SARIF 2.1.0, which code hosts show beside a change.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rutter_review::{Finding, RULES, Rule, Severity};
use serde_json::{Value, json};

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub(super) fn log(findings: &[(String, Finding)]) -> Value {
    let rules: Value = RULES.iter().copied().map(descriptor).collect();
    json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "rutter", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "columnKind": "utf16CodeUnits",
            "results": findings.iter().map(|(file, finding)| result(file, finding)).collect::<Value>(),
        }],
    })
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": {"text": format!("{}.", rule.summary)},
        "help": {"text": rule.advice},
        "properties": {"tags": [rule.category]},
    })
}

fn result(file: &str, finding: &Finding) -> Value {
    let artifact = json!({"uri": utf8_percent_encode(file, ESCAPED_IN_PATH).to_string(), "uriBaseId": "%SRCROOT%"});
    let region = json!({"startLine": finding.line, "snippet": {"text": finding.evidence}});
    let level = match finding.severity {
        Severity::Critical | Severity::High => "error",
        Severity::Medium => "warning",
        Severity::Low | Severity::Info => "note",
    };
    let mut result = json!({
        "ruleId": finding.rule.id,
        "ruleIndex": RULES.iter().position(|&rule| rule == finding.rule),
        "level": level,
        // Single braces would be taken for placeholders.
        "message": {"text": finding.message.replace('{', "{{").replace('}', "}}")},
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
        "properties": {"severity": finding.severity},
    });
    if let Some(patch) = &finding.patch {
        let deleted =
            json!({"startLine": patch.line, "startColumn": patch.columns.start, "endColumn": patch.columns.end});
        let replacement = json!({"deletedRegion": deleted, "insertedContent": {"text": patch.replace}});
        result["fixes"] = json!([{
            "description": {"text": patch.reason},
            "artifactChanges": [{"artifactLocation": artifact, "replacements": [replacement]}],
        }]);
    }
    result
}
