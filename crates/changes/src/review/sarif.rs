//! Findings as SARIF 2.1.0, which code hosts show beside a change.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashMap;
use rutter_review::{Finding, RULES, Rule, Severity};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::report::Report;
use crate::NotChecked;

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub(super) fn log(report: &Report) -> Value {
    let rules: Value = RULES.iter().copied().map(descriptor).collect();
    // Hosts show results beside the change, and notifications only on a page of their own.
    let doubts = report.not_checked().filter(|it| it.why.is_source).map(|it| (it.file.clone(), it.why.as_finding()));
    let mut seen: FxHashMap<(String, u64), u32> = FxHashMap::default();
    let results = report.findings.iter().cloned().chain(doubts).map(|(file, finding)| {
        // Made of the masked line alone, it tells no secret and outlasts every edit around the finding.
        let code: String = finding.evidence.split_whitespace().collect();
        let hash = xxh3_64(format!("{} {code}", finding.rule.id).as_bytes());
        let artifact = artifact(&report.prefix, &file);
        let count = seen.entry((file, hash)).and_modify(|count| *count += 1).or_insert(1);
        result(&artifact, &finding, &format!("{hash:016x}:{count}"))
    });
    let notifications = report.not_checked().map(|file| notification(&report.prefix, file));
    json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "rutter", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "columnKind": "utf16CodeUnits",
            "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": notifications.collect::<Value>()}],
            "results": results.collect::<Value>(),
        }],
    })
}

fn descriptor(rule: &Rule) -> Value {
    let mut descriptor = json!({
        "id": rule.id,
        "shortDescription": {"text": format!("{}.", rule.summary)},
        "fullDescription": {"text": format!("{}. {}", rule.summary, rule.advice)},
        "help": {"text": rule.advice},
        "properties": {"tags": [rule.category]},
    });
    add_score(&mut descriptor, rule, rule.usual_severity());
    descriptor
}

/// GitHub reads over 9 as critical, from 7 as high, from 4 as medium, and less as low.
fn add_score(object: &mut Value, rule: &Rule, severity: Severity) {
    if rule.category == "security" {
        object["properties"]["security-severity"] = json!(match severity {
            Severity::Critical => "9.5",
            Severity::High => "8.0",
            Severity::Medium => "5.5",
            Severity::Low | Severity::Info => "2.0",
        });
    }
}

fn artifact(prefix: &str, file: &str) -> Value {
    json!({"uri": utf8_percent_encode(&[prefix, file].concat(), ESCAPED_IN_PATH).to_string(), "uriBaseId": "%SRCROOT%"})
}

/// Single braces would be taken for placeholders.
fn message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

fn notification(prefix: &str, file: &NotChecked) -> Value {
    json!({
        "level": if file.why.is_source { "error" } else { "note" },
        "message": message(&format!("Not checked: {file}.")),
        "locations": [{"physicalLocation": {"artifactLocation": artifact(prefix, &file.file)}}],
    })
}

fn result(artifact: &Value, finding: &Finding, fingerprint: &str) -> Value {
    let region = json!({
        "startLine": finding.line, "startColumn": finding.columns.start,
        "endLine": finding.line, "endColumn": finding.columns.end.max(finding.columns.start + 1),
        "snippet": {"text": finding.evidence},
    });
    let level = match finding.severity {
        Severity::Critical | Severity::High => "error",
        Severity::Medium => "warning",
        Severity::Low | Severity::Info => "note",
    };
    let mut result = json!({
        "ruleId": finding.rule.id,
        "ruleIndex": RULES.iter().position(|&rule| rule == finding.rule),
        "level": level,
        "message": message(&finding.message),
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},
        "properties": {"severity": finding.severity},
    });
    add_score(&mut result, finding.rule, finding.severity);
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
