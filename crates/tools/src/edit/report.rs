//! What `checkpoint` and `restore` answer: the diff, and what it breaks.

use std::sync::Arc;

use rutter_changes::{Problem, Sides};
use rutter_edit::Change;
use rutter_graph::View;
use rutter_repo::{Contents, Hunk, Reason, RepoPath};
use rutter_review::Severity;
use rutter_workspace::guard::masking;
use rutter_workspace::text::{Text, counted, hunks, say, shorten};
use rutter_workspace::{Call, Result, contain};
use schemars::JsonSchema;
use serde::Serialize;

/// Whoever edits knows the new text, and needs only enough to see that it landed where it should.
const MOST_DIFF_LINES: usize = 200;
const LONGEST_DIFF_LINE: usize = 300;
const CONTEXT_LINES: u32 = 2;
const MOST_SHOWN: usize = 30;

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Report {
    /// The restore point that undoes this. Absent for a dry run, and if no file changed.
    point_id: Option<String>,
    dry_run: bool,
    files: Vec<FileRow>,
    /// The definitions that lost a decorator, and which.
    dropped: Vec<String>,
    /// What the review rules find in the new text, and did not in the old.
    findings: Vec<Finding>,
    broken: Vec<Problem>,
    /// What depends on the edit, and cannot be judged.
    to_check: Vec<Problem>,
    /// Why the callers were not checked.
    unchecked: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct FileRow {
    file: String,
    /// added, modified or deleted.
    status: &'static str,
    /// The SHA-256 of the new bytes, for the next `expected_hash`.
    hash: Option<String>,
    added: usize,
    removed: usize,
    /// Empty for a file that is kept out of the index.
    diff: Vec<String>,
    /// The lines of the diff that did not fit.
    omitted: usize,
}

#[derive(Serialize, JsonSchema)]
struct Finding {
    file: String,
    line: u32,
    rule: &'static str,
    severity: Severity,
    message: String,
}

/// A change as text, to a file that may be shown.
struct Edited {
    path: RepoPath,
    old: Option<Arc<str>>,
    new: Option<Arc<str>>,
}

impl Report {
    /// The files may have changed by now, so nothing here may fail the call.
    pub(super) fn of(
        call: &Call<'_>,
        point: Option<i64>,
        dry_run: bool,
        changes: &[Change],
        dropped: Vec<String>,
    ) -> Self {
        let mut report = Self { point_id: point.map(|id| id.to_string()), dry_run, dropped, ..Self::default() };
        let (walker, mut shown, mut room) = (call.project().walker(), Vec::new(), MOST_DIFF_LINES);
        for change in changes {
            let text =
                |contents: &Option<Contents>| Some(call.decode(&change.path, contents.clone()?.bytes).ok()?.into());
            let edited = Edited { path: change.path.clone(), old: text(&change.before), new: text(&change.after) };
            let is_hidden = walker.check(&change.path).is_err_and(|skipped| skipped.reason != Reason::Missing);
            let row = FileRow::of(call, change, &edited, if is_hidden { 0 } else { room });
            room -= row.diff.len();
            report.files.push(row);
            shown.extend((!is_hidden).then_some(edited));
        }
        if !shown.is_empty() {
            let checked = contain("the check", || {
                report.findings = shown.iter().flat_map(|file| file.findings(call)).collect();
                call.read(|view| report.find_broken(call, view, &shown))
            });
            report.unchecked = checked.err().map(|error| error.to_string());
        }
        report
    }

    fn find_broken(&mut self, call: &Call<'_>, view: &View, files: &[Edited]) -> Result<()> {
        let texts: Vec<_> = files.iter().map(|file| (file.path.clone(), file.old.clone(), file.new.clone())).collect();
        let sides = Sides::of_texts(call, view, &texts)?;
        call.check_health(&sides.after, files.iter().filter_map(|file| sides.after.file(file.path.as_str())));
        let problems = sides.compare().problems(call);
        (self.broken, self.to_check) = problems.into_iter().partition(Problem::is_broken);
        Ok(())
    }

    pub(super) fn render(&self, text: &mut Text) {
        let files = counted(self.files.len(), "file");
        match &self.point_id {
            Some(id) => say!(text, "Changed {files}. To undo it, restore point {id}."),
            None if self.files.is_empty() => say!(text, "Nothing to change: the files are like that already."),
            None => say!(text, "Dry run: this would change {files}."),
        }
        self.dropped.iter().for_each(|sentence| say!(text, "{sentence}"));
        self.unchecked.iter().for_each(|why| say!(text, "Callers were not checked: {why}"));
        for (problems, state) in [(&self.broken, "broken"), (&self.to_check, "to check")] {
            if !problems.is_empty() {
                say!(text, "{} {state}:", counted(problems.len(), "use"));
            }
            problems.iter().take(MOST_SHOWN).for_each(|site| site.render(text));
            say_omitted(text, problems.len().saturating_sub(MOST_SHOWN), "use");
        }
        for Finding { file, line, rule, severity, message } in self.findings.iter().take(MOST_SHOWN) {
            say!(text, "{file}:{line} [{}] {rule}: {message}", severity.as_str());
        }
        say_omitted(text, self.findings.len().saturating_sub(MOST_SHOWN), "finding");
        for FileRow { file, status, hash, added, removed, diff, omitted } in &self.files {
            let hash = hash.as_ref().map(|hash| format!("; hash {hash:.12}")).unwrap_or_default();
            say!(text, "{status} {file} (+{added} -{removed}{hash})");
            text.diff(diff);
            say_omitted(text, *omitted, "line");
        }
    }
}

fn say_omitted(text: &mut Text, count: usize, noun: &str) {
    if count > 0 {
        say!(text, "[{} not shown]", counted(count, noun));
    }
}

impl Edited {
    fn findings(&self, call: &Call<'_>) -> Vec<Finding> {
        let (path, Some(new)) = (self.path.as_str(), &self.new) else { return Vec::new() };
        let row = |found: rutter_review::Finding| Finding {
            file: path.into(),
            line: found.line,
            rule: found.rule.id,
            severity: found.severity,
            message: found.message,
        };
        rutter_changes::subject(call, path, new).check(self.old.as_deref(), new).findings.into_iter().map(row).collect()
    }
}

impl FileRow {
    fn of(call: &Call<'_>, change: &Change, Edited { path, old, new }: &Edited, room: usize) -> Self {
        let [old, new] = [old, new].map(|text| text.as_deref().unwrap_or_default());
        let hunks = hunks(old, new, CONTEXT_LINES, |text| masking::quotable(call, path.as_str(), text));
        let count = |mark| hunks.iter().map(|hunk| hunk.count(mark)).sum();
        let lines = hunks.iter().flat_map(|Hunk { old_start, new_start, lines, .. }| {
            let lines = lines.iter().map(|line| shorten(line, LONGEST_DIFF_LINE).into_owned());
            std::iter::once(format!("@@ -{old_start} +{new_start} @@")).chain(lines)
        });
        let diff: Vec<String> = lines.take(room).collect();
        Self {
            file: change.path.to_string(),
            status: match (&change.before, &change.after) {
                (None, _) => "added",
                (_, None) => "deleted",
                _ => "modified",
            },
            hash: change.after.as_ref().map(|contents| rutter_edit::hash(&contents.bytes)),
            added: count('+'),
            removed: count('-'),
            omitted: hunks.iter().map(|hunk| hunk.lines.len() + 1).sum::<usize>() - diff.len(),
            diff,
        }
    }
}
