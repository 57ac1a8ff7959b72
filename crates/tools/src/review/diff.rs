//! `rutter review`: the checks on a whole diff, with no ledger.

use rayon::prelude::*;
use rutter_review::{BROKEN_CALLER, BrokenUse, Finding, Severity, Subject};
use serde_json::{Value, json};

use super::row::render_patch;
use super::{broken_uses, sarif, subject, verdict};
use crate::code::changes::{ChangedFile, Diff, FileStatus};
use crate::frame::{Call, Caller, Result, Workspace};
use crate::text::{Text, counted, say};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReportFormat {
    Text,
    Json,
    Sarif,
}

struct Report {
    files: usize,
    /// By file, and then by line.
    findings: Vec<(String, Finding)>,
    checked_callers: bool,
}

impl Workspace {
    /// Checks what the first root has changed since `base`, or else has not committed.
    /// Gives the report, and the number of findings that block.
    pub fn review_diff(
        &self,
        base: Option<&str>,
        format: ReportFormat,
        caller: &dyn Caller,
    ) -> Result<(String, usize)> {
        let report =
            self.command("review", json!({"base": base}), caller, |call| Report::of(call, &Diff::read(call, base)?))?;
        let written = match format {
            ReportFormat::Text => report.text(),
            ReportFormat::Json => report.json().to_string(),
            ReportFormat::Sarif => format!("{:#}", sarif::log(&report.findings)),
        };
        Ok((written, report.blockers()))
    }
}

/// Such a file is never read, so no comment in it can waive the rule. The setting that shows its secrets does.
fn credential_files(call: &Call<'_>, diff: &Diff) -> Vec<(String, Finding)> {
    let is_allowed = call.project().settings().secrets.allowed_paths();
    let brought = diff.files.iter().filter(|file| file.status != FileStatus::Deleted && file.path.holds_credentials());
    let finding = |file: &ChangedFile| {
        let finding = Subject::new(file.path.as_str(), "").as_credential_file(file.status == FileStatus::Added);
        (file.path.to_string(), finding)
    };
    brought.filter(|file| !is_allowed(file.path.as_str())).map(finding).collect()
}

impl Report {
    fn of(call: &Call<'_>, diff: &Diff) -> Result<Self> {
        let texts =
            diff.files.iter().filter_map(|file| Some((file.path.as_str(), file.old.as_deref(), file.new.as_deref()?)));
        let texts: Vec<_> = texts.map(|(path, old, new)| (subject(call, path, new), old, new)).collect();
        let mut findings: Vec<(String, Finding)> = texts
            .par_iter()
            .flat_map_iter(|&(subject, old, new)| {
                subject.check(old, new).findings.into_iter().map(move |finding| (subject.path().to_owned(), finding))
            })
            .collect();
        findings.extend(credential_files(call, diff));
        let checked_callers = call.project().index().is_ok();
        // Only what was there before can have had callers.
        if checked_callers && diff.files.iter().any(|file| file.old.is_some()) {
            let finding = |BrokenUse { file, line, message, evidence, .. }| {
                (file, Finding { rule: &BROKEN_CALLER, severity: Severity::High, line, message, evidence, patch: None })
            };
            findings.extend(call.read(|view| broken_uses(call, view, diff))?.into_iter().map(finding));
        }
        findings.sort_by(|a, b| (&a.0, a.1.line).cmp(&(&b.0, b.1.line)));
        Ok(Self { files: diff.files.len(), findings, checked_callers })
    }

    fn blockers(&self) -> usize {
        self.findings.iter().filter(|(_, finding)| finding.severity.blocks()).count()
    }

    fn text(&self) -> String {
        let mut text = Text::within(usize::MAX);
        for (file, finding) in &self.findings {
            say!(
                text,
                "{file}:{}: {} {}: {}",
                finding.line,
                finding.severity.as_str(),
                finding.rule.id,
                finding.message
            );
            text.source(finding.line, &finding.evidence);
            finding.patch.iter().for_each(|patch| render_patch(patch, &mut text));
        }
        if !self.checked_callers {
            say!(text, "The index is off, so callers were not checked.");
        }
        let (findings, files) = (counted(self.findings.len(), "finding"), counted(self.files, "changed file"));
        say!(text, "{}: {findings} in {files}, {} blocking.", verdict(self.blockers() == 0).as_str(), self.blockers());
        text.finish()
    }

    fn json(&self) -> Value {
        let row = |(file, finding): &(String, Finding)| {
            let Finding { rule, severity, line, message, evidence, patch } = finding;
            let mut row = json!({
                "file": file, "line": line, "severity": severity, "rule": rule.id, "category": rule.category,
                "message": message, "evidence": evidence,
            });
            // A report ends up in logs.
            if let Some(patch) = patch.as_ref().filter(|patch| !patch.is_secret) {
                row["patch"] = json!(patch);
            }
            row
        };
        json!({
            "verdict": verdict(self.blockers() == 0),
            "changedFiles": self.files,
            "checkedCallers": self.checked_callers,
            "findings": self.findings.iter().map(row).collect::<Value>(),
        })
    }
}
