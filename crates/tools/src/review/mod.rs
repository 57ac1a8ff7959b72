//! The review toolset: a ledger of steps and findings, and the checks that need no judgement.

mod chunk;
mod context;
mod diff;
mod end;
mod lenses;
mod row;
mod sarif;
mod start;
mod status;

pub(crate) use chunk::Chunk;
pub use diff::ReportFormat;
pub(crate) use end::End;
use rutter_graph::View;
use rutter_review::{BrokenUse, Ledger, Subject};
pub(crate) use start::Start;
pub(crate) use status::{Status, brief};

use crate::code::changes::{BrokenSite, Compared, Diff};
use crate::frame::{Access, Call, Error, Result, lock};

/// Gives `work` the ledger, and the name of this worktree in it.
fn with_ledger<T>(
    call: &Call<'_>,
    access: Access,
    work: impl FnOnce(&mut Ledger, &str) -> Result<T, rutter_review::Error>,
) -> Result<T> {
    let ledger = call.database(access, Ledger::new)?;
    work(&mut lock(&ledger), &call.project().name()).map_err(|error| match error {
        rutter_review::Error::Invalid(problem) => Error::usage(problem),
        error => error.into(),
    })
}

/// A file to check, in the language that the settings or else its name and `text` give it.
pub(crate) fn subject<'a>(call: &Call<'_>, path: &'a str, text: &str) -> Subject<'a> {
    let subject = Subject::new(path, text);
    let by_name = rutter_syntax::detect(path, "").map(|language| language.name);
    call.project().language_of(path).filter(|&mapped| Some(mapped) != by_name).map_or(subject, |it| subject.read_as(it))
}

/// All that a diff breaks.
fn broken_uses(call: &Call<'_>, after: &View, diff: &Diff) -> Result<Vec<BrokenUse>> {
    let before = diff.view_before(call, after)?;
    let pairs = diff.pairs(&before, after);
    let compared = Compared::new(&before, after, &pairs);
    let describe = |site: BrokenSite| {
        let change = site.cause.map(|cause| compared.changes[cause]);
        let old = change.and_then(|change| change.old).map(|old| before.path(old.file));
        let file = change.and_then(|change| change.new).map(|new| after.path(new.file)).or(old).unwrap_or(&site.symbol);
        let renamed = diff.files.iter().find(|changed| changed.old_path().as_str() == file);
        BrokenUse {
            cause: (renamed.map_or(file, |changed| changed.path.as_str()).to_owned(), site.symbol.clone()),
            message: format!("{} {}.", site.symbol, site.reason),
            evidence: rutter_secrets::mask(&site.text).into_owned(),
            file: site.file,
            line: site.line,
        }
    };
    Ok(compared.broken(call).into_iter().map(describe).collect())
}

fn verdict(passed: bool) -> Verdict {
    if passed { Verdict::Pass } else { Verdict::NeedsWork }
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
enum Verdict {
    Pass,
    NeedsWork,
}

impl Verdict {
    fn as_str(self) -> &'static str {
        if self == Self::Pass { "PASS" } else { "NEEDS_WORK" }
    }
}
