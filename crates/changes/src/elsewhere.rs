//! What a change that is yet to be made would do to the roots that depend on this one.

use std::sync::Arc;

use rutter_analysis::FilePair;
use rutter_graph::View;
use rutter_model::roots::top_of;
use rutter_repo::RepoPath;
use rutter_roots::Reach;
use rutter_workspace::{Call, Result};

use crate::{Compared, Problem, require_complete};

/// A file's old path unless it is new, its new path, and its new text unless that stays.
pub type Planned<'a> = (Option<&'a RepoPath>, &'a RepoPath, Option<&'a str>);

pub fn problems_elsewhere(call: &Call<'_>, view: &View, files: &[Planned<'_>]) -> Result<Vec<Problem>> {
    let before = rutter_roots::joined(call, view, Reach::Users)?;
    require_complete(&before)?;
    if !before.roots().are_several() {
        return Ok(Vec::new());
    }
    let old = |from: Option<&RepoPath>| before.file(from?.as_str());
    let mut sources = Vec::new();
    for &(from, to, text) in files {
        let text = text.map(Arc::from).or_else(|| Some(call.text(&before, old(from)?)?.into()));
        sources.extend(from.filter(|&from| from != to).map(|from| (from.clone(), None)));
        sources.push((to.clone(), Some(text.unwrap_or_default())));
    }
    let after = call.project().index()?.with_sources(&before, &sources)?;
    let pairs =
        Vec::from_iter(files.iter().map(|&(from, to, _)| FilePair { old: old(from), new: after.file(to.as_str()) }));
    let mut problems = Compared::new(&before, &after, &pairs).problems(call);
    problems.retain(|problem| !top_of(&problem.file).is_empty());
    Ok(problems)
}
