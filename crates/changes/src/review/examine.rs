//! The checks on one changed file, which end in one of two ways.

use rutter_review::{Checked, Finding, ReviewedFile};
use rutter_syntax::errors::is_lfs_pointer;
use rutter_workspace::Call;

use super::subject;
use crate::unchecked::old_version_is;
use crate::{ChangedFile, Content, NotChecked};

/// How the review of a file ends.
pub enum Outcome {
    /// Every rule that bears on such a file has read all that is new in it.
    Checked,
    NotChecked(NotChecked),
}

pub struct Examined {
    /// Of the file's new text.
    pub checked: Checked,
    /// The findings that are on no line of that text: of its name, and in what is staged.
    pub others: Vec<Finding>,
    pub outcome: Outcome,
}

impl Outcome {
    pub fn not_checked(&self) -> Option<&NotChecked> {
        if let Self::NotChecked(file) = self { Some(file) } else { None }
    }
}

pub fn examine<'a>(call: &Call<'_>, file: &'a ChangedFile, is_in_use: bool) -> Examined {
    let subject_of = |path: &'a str, text: &str| subject(call, path, text).used_by_application(is_in_use);
    let versions = [(file.old_path(), &file.old)].into_iter().chain(file.merged.iter().map(|it| (&file.path, it)));
    let earlier: Vec<(ReviewedFile<'_>, &str)> =
        versions.filter_map(|(path, old)| Some((subject_of(path.as_str(), old.text()?), old.text()?))).collect();
    let mut outcome = Outcome::Checked;
    let mut doubt = |file: NotChecked| {
        if outcome.not_checked().is_none_or(|first| file.why.is_source && !first.why.is_source) {
            outcome = Outcome::NotChecked(file);
        }
    };
    let mut check = |content: &Content, place: &str| {
        content
            .why_unread()
            .into_iter()
            .for_each(|why| doubt(NotChecked::new(call, file, format!("{place} is {why}"))));
        let read = content.text().map(|text| subject_of(file.path.as_str(), text).check_since(&earlier, text));
        let mut checked = read.unwrap_or_default();
        checked.unchecked.take().into_iter().for_each(|why| doubt(NotChecked { file: file.path.to_string(), why }));
        checked
    };
    let mut checked = check(&file.new, "it");
    let mut others = file.staged.as_ref().map(|staged| check(staged, "what is staged").findings).unwrap_or_default();
    let old = file
        .old
        .why_unread()
        .filter(|_| !file.is_from_merge() && !file.new.text().is_some_and(is_lfs_pointer))
        .map(|why| NotChecked::new(call, file, old_version_is(why)));
    old.filter(|old| old.why.is_source).into_iter().for_each(doubt);

    let shown: rustc_hash::FxHashSet<_> =
        checked.findings.iter().map(|it| (it.rule.id, it.evidence.as_str(), it.severity)).collect();
    others.retain(|it| !shown.contains(&(it.rule.id, it.evidence.as_str(), it.severity)));
    for finding in &mut others {
        finding.message = format!("Only in what is staged: {} Then `git add` the file again.", finding.message);
        finding.patch = None;
    }
    others.extend(credential_file(call, file));
    for finding in checked.findings.iter_mut().chain(&mut others).filter(|_| file.hidden.is_some()) {
        (finding.evidence, finding.patch) = (String::new(), None);
    }
    Examined { checked, others, outcome }
}

/// Such a file is never read, so no comment in it can waive the rule. The setting that shows its secrets does.
fn credential_file(call: &Call<'_>, file: &ChangedFile) -> Option<Finding> {
    let path = file.path.as_str();
    let is_brought = file.path.holds_credentials() && (file.new != Content::Absent || file.staged.is_some());
    let is_new = [&file.old].into_iter().chain(&file.merged).all(|old| *old == Content::Absent);
    (is_brought && !call.project().settings().secrets.allowed_paths()(path))
        .then(|| ReviewedFile::new(path, "").as_credential_file(is_new))
}
