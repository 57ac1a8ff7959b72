//! `rutter review`: the checks on a whole diff, with no ledger.

use rayon::prelude::*;
use rutter_locate::PathFilter;
use rutter_repo::Reason;
use rutter_review::{BrokenUse, Finding, Patch, TO_CHECK, Unchecked};
use rutter_workspace::text::{Text, counted, say, some};
use rutter_workspace::{Call, Caller, Result, Workspace};
use serde_json::{Value, json};

use super::examine::{Examined, Outcome, examine};
use super::{Verdict, broken_uses, sarif, usage};
use crate::{Diff, NotChecked};

/// The JSON has them all.
const MOST_NAMED: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReportFormat {
    Text,
    Json,
    Sarif,
}

pub(super) struct Report {
    /// The root's path in its repository, with a final slash unless it is empty.
    pub(super) prefix: String,
    /// One for each changed file.
    outcomes: Vec<Outcome>,
    /// By file, and then by line.
    pub(super) findings: Vec<(String, Finding)>,
    checked_callers: bool,
    /// Whether callers may be missing from the disk.
    is_sparse: bool,
}

/// Checks what the first root has changed since `base`, or else has not committed, less what `exclude` matches.
pub fn review_diff(
    workspace: &Workspace,
    base: Option<&str>,
    exclude: &[&str],
    format: ReportFormat,
    caller: &dyn Caller,
) -> Result<(String, Verdict)> {
    let (report, notice) = workspace.command("review", json!({"base": base, "exclude": exclude}), caller, |call| {
        let exclude = exclude.iter().map(|glob| PathFilter::glob(call, glob));
        let exclude = exclude.collect::<Result<Vec<_>>>()?;
        let report =
            Report::of(call, &Diff::read(call, base)?, &|path| exclude.iter().any(|filter| filter.matches(path)))?;
        let notice = call.encoding_notice(&report.text());
        Ok((report, notice))
    })?;
    let written = match format {
        // The verdict stays last.
        ReportFormat::Text => Vec::from_iter(notice.into_iter().chain([report.text()])).join("\n"),
        ReportFormat::Json => report.json().to_string(),
        ReportFormat::Sarif => format!("{:#}", sarif::log(&report)),
    };
    Ok((written, report.verdict()))
}

impl Report {
    fn of(call: &Call<'_>, diff: &Diff, is_excluded: &dyn Fn(&str) -> bool) -> Result<Self> {
        let excluded = |path: &str| {
            let why = Unchecked { reason: "it is excluded".to_owned(), line: None, is_source: false };
            Outcome::NotChecked(NotChecked { file: path.to_owned(), why })
        };
        let (left_out, files): (Vec<_>, Vec<_>) = diff.files.iter().partition(|file| is_excluded(file.path.as_str()));
        let in_use = usage::in_use(call, files.iter().map(|file| file.path.as_str()))?;
        let examined = files
            .par_iter()
            .map(|file| call.check_cancelled().map(|()| examine(call, file, in_use.contains(file.path.as_str()))));
        let examined = examined.collect::<Result<Vec<_>>>()?;
        let (mut findings, mut outcomes) = (Vec::new(), Vec::new());
        for (file, Examined { checked, others, outcome }) in files.iter().zip(examined) {
            findings.extend(checked.findings.into_iter().chain(others).map(|finding| (file.path.to_string(), finding)));
            outcomes.push(outcome);
        }
        outcomes.extend(left_out.iter().map(|file| excluded(file.path.as_str())));
        outcomes.extend(diff.unlisted.iter().map(|it| match is_excluded(&it.path) {
            true => excluded(&it.path),
            false => Outcome::NotChecked(NotChecked::unlisted(call, it)),
        }));
        let checked_callers = call.project().index().is_ok();
        let may_break = diff.files.iter().any(|file| file.old.text().is_some());
        let has_code = diff.files.iter().any(|file| file.new.text().is_some());
        if checked_callers && (may_break || has_code) {
            let finding = |used: BrokenUse| {
                let ((rule, severity), BrokenUse { file, line, columns, message, evidence, .. }) = (used.rule(), used);
                (file, Finding { rule, severity, line, columns, message, evidence, patch: None })
            };
            let mut uses = call.read(|view| broken_uses(call, view, diff))?;
            uses.retain(|it| it.is_certain || !is_excluded(&it.file));
            findings.extend(uses.into_iter().map(finding));
        }
        findings.sort_by(|a, b| (&a.0, a.1.line).cmp(&(&b.0, b.1.line)));
        let is_sparse = diff.is_sparse && may_break;
        Ok(Self { prefix: diff.prefix.clone(), outcomes, findings, checked_callers, is_sparse })
    }

    pub(super) fn not_checked(&self) -> impl Iterator<Item = &NotChecked> {
        self.outcomes.iter().filter_map(Outcome::not_checked)
    }

    fn verdict(&self) -> Verdict {
        let on_files = self.outcomes.iter().map(|outcome| match outcome {
            Outcome::NotChecked(file) if file.why.is_source => Verdict::Incomplete,
            Outcome::NotChecked(_) | Outcome::Checked => Verdict::Pass,
        });
        let on_findings = [(self.to_check(), Verdict::Incomplete), (self.blockers(), Verdict::NeedsWork)];
        let on_findings = on_findings.into_iter().filter_map(|(count, verdict)| (count > 0).then_some(verdict));
        on_files.chain(on_findings).max().unwrap_or_default()
    }

    fn to_check(&self) -> usize {
        self.findings.iter().filter(|(_, finding)| *finding.rule == TO_CHECK).count()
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
        let (source, mut others): (Vec<_>, Vec<_>) = self.not_checked().partition(|file| file.why.is_source);
        source.iter().for_each(|file| say!(text, "Not checked: {file}"));
        // Nobody expects an image to be read, and a key file has its finding.
        others.retain(|file| {
            [Reason::Binary, Reason::Credentials].iter().all(|it| !file.why.reason.ends_with(&it.to_string()))
        });
        if !others.is_empty() {
            say!(
                text,
                "Passed over: {}",
                some(others.iter().map(|it| format!("{} ({})", it.file, it.why.reason)), MOST_NAMED)
            );
        }
        if !self.checked_callers {
            say!(text, "The index is off, so callers were not checked.");
        } else if self.is_sparse {
            say!(text, "Callers outside the sparse checkout were not checked.");
        }
        let (findings, files) = (counted(self.findings.len(), "finding"), counted(self.outcomes.len(), "changed file"));
        let doubt =
            if source.is_empty() { String::new() } else { format!("; {} not checked", counted(source.len(), "file")) };
        let to_check = if self.to_check() == 0 { String::new() } else { format!(", {} to check", self.to_check()) };
        say!(
            text,
            "{}: {findings} in {files}, {} blocking{to_check}{doubt}.",
            self.verdict().as_str(),
            self.blockers()
        );
        text.finish()
    }

    fn json(&self) -> Value {
        let row = |(file, finding): &(String, Finding)| {
            let Finding { rule, severity, line, message, evidence, patch, .. } = finding;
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
            "verdict": self.verdict(),
            "changedFiles": self.outcomes.len(),
            "checkedFiles": self.outcomes.len() - self.not_checked().count(),
            "notChecked": self.not_checked().collect::<Vec<_>>(),
            "checkedCallers": self.checked_callers && !self.is_sparse,
            "findings": self.findings.iter().map(row).collect::<Value>(),
        })
    }
}

pub fn render_patch(patch: &Patch, text: &mut Text) {
    let search = if patch.is_secret { "the secret's string".to_owned() } else { format!("`{}`", patch.search) };
    say!(text, "Patch for line {}: replace {search} with `{}`. {}", patch.line, patch.replace, patch.reason);
}
