//! Laying a few changed files over a view, and resolving again only what they can affect.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use rutter_frameworks::Derivation;
use rutter_graph::{Content, Derived, Edit, FileInfo, View};
use rutter_libraries::Libraries;
use rutter_model::{Facts, FileId, LanguageId, Lookup, Resolution};
use rutter_repo::RepoPath;

use crate::activity::{Activity, Phase};
use crate::derive::{self, Asked, has_facts};
use crate::parse::{Cache, Parsed, Parser, UNSETTLED};
use crate::resolve::with_resolver;
use crate::scan::Drift;
use crate::{Result, libraries};

pub(crate) enum Change<'a> {
    /// With the file's text, if that is not the disk's.
    Put(Parsed<'a>, Option<Arc<str>>),
    Remove(FileId),
}

/// A path, and the text that stands in for it. With none, the file is taken to be absent.
pub(crate) type Source = (RepoPath, Option<Arc<str>>);

/// `view` brought up to date with the disk. None if that changes nothing.
pub(crate) fn catch_up(view: &View, drift: &Drift, parser: &Arc<Parser>, activity: &Activity) -> Result<Option<View>> {
    activity.begin(Phase::Parsing, drift.suspects.len());
    let cache = Cache::of(Some(view.clone()));
    let changes = drift.suspects.par_iter().map(|found| {
        activity.step()?;
        let put = parser.file(found, &cache).map(|parsed| Change::Put(parsed, None));
        Ok(put.or_else(|| view.file(found.path.as_str()).map(Change::Remove)))
    });
    let changes = changes.collect::<Result<Vec<_>>>()?.into_iter().flatten();
    apply(
        view,
        changes.chain(drift.gone.iter().copied().map(Change::Remove)),
        Vec::new(),
        std::slice::from_ref(parser),
        activity,
    )
}

/// `view` as it would be if the files held these texts.
pub(crate) fn lay_over(view: &View, sources: &[Source], parsers: &[Arc<Parser>], activity: &Activity) -> Result<View> {
    let (cache, parser) = (Cache::of(Some(view.clone())), &parsers[0]);
    let changes = sources.par_iter().panic_fuse().filter_map(|(path, text)| match text {
        Some(text) => Some(Change::Put(parser.text(path.as_str(), text, UNSETTLED, &cache), Some(text.clone()))),
        None => view.file(path.as_str()).map(Change::Remove),
    });
    Ok(apply(view, changes.collect::<Vec<_>>().into_iter(), Vec::new(), parsers, activity)?
        .unwrap_or_else(|| view.clone()))
}

/// The `unsettled` files are resolved again, whatever they have looked up. `parsers` are those of its roots.
pub(crate) fn apply<'a>(
    view: &View,
    changes: impl Iterator<Item = Change<'a>>,
    unsettled: Vec<FileId>,
    parsers: &[Arc<Parser>],
    activity: &Activity,
) -> Result<Option<View>> {
    let (mut touches, mut real, mut is_restamped) = (view.edit(), Vec::new(), false);
    for change in changes {
        let stored = match &change {
            Change::Put(parsed, None) => {
                view.file(parsed.info().path).map(|file| (file, parsed.info(), view.info(file)))
            }
            _ => None,
        };
        match stored {
            Some((_, info, stored)) if stored == info => {}
            Some((file, info, stored)) if FileInfo { stamp: info.stamp, ..stored } == info => {
                touches.restamp(file, info.stamp);
                is_restamped = true;
            }
            _ => real.push(change),
        }
    }
    let view = &if is_restamped { touches.finish() } else { view.clone() };
    if real.is_empty() {
        return Ok(is_restamped.then(|| view.clone()));
    }

    let mut edit = view.edit();
    let mut edited = Vec::new();
    for change in real {
        edited.push(match change {
            Change::Put(parsed, buffer) => edit.put(parsed.info(), parsed.content(), buffer),
            Change::Remove(file) => {
                edit.remove(file);
                file
            }
        });
    }
    let mut staged = Staged::new(edit, edited);
    let questions = questions(view, &staged.view, &staged.edited, View::parsed_facts);
    let mut dependents = view.dependents(&questions);
    dependents.extend(crate::links::unsettled(view, &staged.view, &staged.edited));
    let derivations = derive::after_edit(view, &staged.view, &staged.edited, &dependents);
    let had_additions = |&file: &FileId| has_facts(view, file) && view.content(file).derived != Derived::default();
    if !derivations.is_empty() || staged.edited.iter().any(had_additions) {
        staged = staged.with_additions(view, &derivations);
        dependents.extend(view.dependents(&self::questions(view, &staged.view, &staged.edited, View::facts)));
    }
    dependents.extend(unsettled);
    let asked = derivations.into_iter().map(|(file, derivation)| (file, derivation.lookups)).collect();
    let staged_view = staged.view.clone();
    let libraries = libraries::of_each_root(&staged_view, parsers);
    for path in staged.edited.iter().map(|&file| staged_view.path(file)).filter(|path| view.file(path).is_none()) {
        libraries[0].notice(path);
    }
    resolve_again(staged, dependents, &asked, &libraries, &[], activity).map(Some)
}

/// `view` with the edges that the libraries give as they are installed now. None if it has those.
pub(crate) fn follow_libraries(view: &View, parser: &Parser, activity: &Activity) -> Result<Option<View>> {
    let families = libraries::outdated(view, parser);
    if families.is_empty() {
        return Ok(None);
    }
    let files = view.files().filter(|&file| has_facts(view, file) && families.contains(&view.facts(file).family_id()));
    let staged = Staged::new(view.edit(), Vec::new());
    resolve_again(staged, files.collect(), &Asked::default(), &[libraries::of(view, parser)], &families, activity)
        .map(Some)
}

/// A view whose files are in place, and not yet resolved.
struct Staged {
    view: View,
    /// The files that were put or removed.
    edited: Vec<FileId>,
    /// Those with an edge to something that is gone. A compiler's edge rests on no question, and is found only so.
    dangling: Vec<FileId>,
}

impl Staged {
    fn new(edit: Edit<'_>, edited: Vec<FileId>) -> Self {
        Self { dangling: edit.files_left_dangling(), view: edit.finish(), edited }
    }

    /// The same edit of `old` once more, with what frameworks add. So edges to what they still add stay as they are.
    fn with_additions(self, old: &View, derivations: &[(FileId, Derivation)]) -> Self {
        let additions: FxHashMap<FileId, Derived<'_>> =
            derivations.iter().map(|(file, derivation)| (*file, derive::as_stored(derivation))).collect();
        let (Self { view, mut edited, .. }, mut edit) = (self, old.edit());
        let own: FxHashSet<FileId> = edited.iter().copied().collect();
        let differs = |file: &FileId| !own.contains(file) && view.content(*file).derived != additions[file];
        edited.extend(derivations.iter().map(|(file, _)| *file).filter(differs));
        for &file in &edited {
            if view.contains(file) {
                let content =
                    Content { derived: additions.get(&file).copied().unwrap_or_default(), ..view.content(file) };
                edit.put(view.info(file), content, view.buffer(file).cloned());
            } else {
                edit.remove(file);
            }
        }
        Self::new(edit, edited)
    }
}

/// The questions that have a new answer since the `edited` files went from `old` to `new`.
fn questions(old: &View, new: &View, edited: &[FileId], facts: fn(&View, FileId) -> Facts<'_>) -> Vec<Lookup> {
    let changed = |&file: &FileId| {
        let [before, after] = [old, new].map(|view| has_facts(view, file).then(|| facts(view, file)));
        rutter_resolve::changed(new.path(file), before, after)
    };
    with_relayed(old, edited.iter().flat_map(changed).collect())
}

/// Adds those of the files that vouch for answers which many others use, as a barrel does for what it passes on.
pub(crate) fn with_relayed(view: &View, mut questions: Vec<Lookup>) -> Vec<Lookup> {
    let asked = view.dependents(&questions).into_iter();
    questions.extend(asked.filter_map(|file| rutter_resolve::relayed(view.path(file), view.facts(file))));
    questions.sort_unstable();
    questions.dedup();
    questions
}

/// Resolves the files whose edges are void, the `dependents`, and those that were derived again.
///
/// All files of the `renewed` families are among them.
fn resolve_again(
    staged: Staged,
    dependents: Vec<FileId>,
    asked: &Asked,
    libraries: &[Libraries<'_>],
    renewed: &[LanguageId],
    activity: &Activity,
) -> Result<View> {
    let (mut void, staged) = ([staged.edited, staged.dangling].concat(), &staged.view);
    void.sort_unstable();
    let mut files = [dependents, void.clone(), asked.keys().copied().collect()].concat();
    files.retain(|&file| staged.kind(file).has_facts());
    files.sort_unstable();
    files.dedup();
    activity.begin(Phase::Resolving, files.len());
    let resolutions = with_resolver(staged, libraries, activity, asked, |resolve| {
        files
            .into_par_iter()
            .panic_fuse()
            .map(|file| {
                activity.step()?;
                // A compiler's edges go too: it spoke of the code as it was.
                let (resolution, is_void) = (resolve(file), void.binary_search(&file).is_ok());
                let news =
                    if is_void { Some(News::Edges(resolution)) } else { news(resolution, staged.resolution(file)) };
                Ok(news.map(|news| (file, news)))
            })
            .collect::<Result<Vec<_>>>()
    });
    let mut edit = staged.edit();
    edit.set_consulted(&libraries[0].ledger(staged.consulted(), renewed));
    for (file, news) in resolutions?.into_iter().flatten() {
        match news {
            News::Edges(resolution) => edit.resolve(file, &resolution),
            News::Lookups(lookups) => edit.set_lookups(file, &lookups),
        }
    }
    Ok(edit.finish())
}

enum News {
    Edges(Resolution),
    Lookups(Vec<Lookup>),
}

/// Most dependents come out with the edges that they had, and those stay out of the overlay.
fn news(now: Resolution, before: Resolution) -> Option<News> {
    if (&now.outcomes, &now.paths, &now.relations) != (&before.outcomes, &before.paths, &before.relations) {
        return Some(News::Edges(now));
    }
    (now.lookups != before.lookups).then_some(News::Lookups(now.lookups))
}
