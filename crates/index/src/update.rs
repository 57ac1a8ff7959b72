//! Laying a few changed files over a view, and resolving again only what they can affect.

use std::sync::Arc;

use rayon::prelude::*;
use rutter_graph::{FileInfo, View};
use rutter_model::{FileId, Lookup};
use rutter_repo::RepoPath;

use crate::Result;
use crate::activity::{Activity, Phase};
use crate::parse::{Cache, Parsed, Parser, UNSETTLED};
use crate::resolve::with_resolver;
use crate::scan::Drift;

enum Change<'a> {
    /// With the file's text, if that is not the disk's.
    Put(Parsed<'a>, Option<Arc<str>>),
    Remove(FileId),
}

/// A path, and the text that stands in for it. With none, the file is taken to be absent.
pub(crate) type Source = (RepoPath, Option<Arc<str>>);

/// `view` brought up to date with the disk. None if that changes nothing.
pub(crate) fn catch_up(view: &View, drift: &Drift, parser: &Parser, activity: &Activity) -> Result<Option<View>> {
    activity.begin(Phase::Parsing, drift.suspects.len());
    let cache = Cache::of(Some(view.clone()));
    let changes = drift.suspects.par_iter().map(|found| {
        activity.step()?;
        let put = parser.file(found, &cache).map(|parsed| Change::Put(parsed, None));
        Ok(put.or_else(|| view.file(found.path.as_str()).map(Change::Remove)))
    });
    let changes = changes.collect::<Result<Vec<_>>>()?.into_iter().flatten();
    apply(view, changes.chain(drift.gone.iter().copied().map(Change::Remove)), activity)
}

/// `view` as it would be if the files held these texts.
pub(crate) fn lay_over(view: &View, sources: &[Source], parser: &Parser, activity: &Activity) -> Result<View> {
    let cache = Cache::of(Some(view.clone()));
    let changes = sources.par_iter().panic_fuse().filter_map(|(path, text)| match text {
        Some(text) => Some(Change::Put(parser.text(path.as_str(), text, UNSETTLED, &cache), Some(text.clone()))),
        None => view.file(path.as_str()).map(Change::Remove),
    });
    Ok(apply(view, changes.collect::<Vec<_>>().into_iter(), activity)?.unwrap_or_else(|| view.clone()))
}

fn apply<'a>(view: &View, changes: impl Iterator<Item = Change<'a>>, activity: &Activity) -> Result<Option<View>> {
    let facts_of = |file: FileId| view.kind(file).has_facts().then(|| view.facts(file));
    let mut edit = view.edit();
    let (mut replaced, mut questions, mut restamped) = (Vec::new(), Vec::<Lookup>::new(), false);
    for change in changes {
        match change {
            Change::Remove(file) => {
                questions.extend(rutter_resolve::changed(view.path(file), facts_of(file), None));
                edit.remove(file);
                replaced.push(file);
            }
            Change::Put(parsed, buffer) => {
                let info = parsed.info();
                let old = view.file(info.path);
                match old.filter(|_| buffer.is_none()).map(|file| (file, view.info(file))) {
                    Some((_, stored)) if stored == info => {}
                    Some((file, stored)) if FileInfo { stamp: info.stamp, ..stored } == info => {
                        edit.restamp(file, info.stamp);
                        restamped = true;
                    }
                    _ => {
                        questions.extend(rutter_resolve::changed(info.path, old.and_then(facts_of), parsed.facts()));
                        replaced.push(edit.put(info, parsed.content(), buffer));
                    }
                }
            }
        }
    }
    if replaced.is_empty() {
        return Ok(restamped.then(|| edit.finish()));
    }
    let questions = with_relayed(view, questions);
    // A compiler's edge rests on no question of the resolver's, so it is found by its target instead.
    replaced.extend(edit.files_left_dangling());
    resolve_again(&edit.finish(), replaced, &questions, activity).map(Some)
}

/// Adds those of the files that vouch for answers which many others use, as a barrel does for what it passes on.
pub(crate) fn with_relayed(view: &View, mut questions: Vec<Lookup>) -> Vec<Lookup> {
    let asked = view.dependents(&questions).into_iter();
    questions.extend(asked.filter_map(|file| rutter_resolve::relayed(view.path(file), view.facts(file))));
    questions.sort_unstable();
    questions.dedup();
    questions
}

/// Resolves the files whose edges are `void`, and those that asked any of `questions`.
fn resolve_again(staged: &View, mut void: Vec<FileId>, questions: &[Lookup], activity: &Activity) -> Result<View> {
    void.sort_unstable();
    let mut files = [staged.dependents(questions), void.clone()].concat();
    files.retain(|&file| staged.kind(file).has_facts());
    files.sort_unstable();
    files.dedup();
    activity.begin(Phase::Resolving, files.len());
    let resolutions = with_resolver(staged, activity, |resolve| {
        files
            .into_par_iter()
            .panic_fuse()
            .map(|file| {
                activity.step()?;
                // A compiler's edges go too: it spoke of the code as it was.
                let (resolution, before) = (resolve(file), staged.resolution(file));
                // Most dependents come out as they were, and stay out of the overlay.
                let is_new = void.binary_search(&file).is_ok() || resolution != before;
                Ok(is_new.then_some((file, resolution)))
            })
            .collect::<Result<Vec<_>>>()
    });
    let mut edit = staged.edit();
    for (file, resolution) in resolutions?.into_iter().flatten() {
        edit.resolve(file, &resolution);
    }
    Ok(edit.finish())
}
