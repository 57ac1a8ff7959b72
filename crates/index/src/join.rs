//! One view of several roots: the others' stored facts are laid over the own root's, and resolved there.
//!
//! Each root's files see that root and those that it depends on. Frameworks see one root at a time, so they add what they
//! add in that root's own index.

use std::sync::Arc;

use rutter_graph::{FileInfo, Identity, View};
use rutter_model::FileId;
use rutter_model::roots::{Roots, below, top_of, within_root};
use xxhash_rust::xxh3::xxh3_64;

use crate::activity::Activity;
use crate::engine::MAX_OVERLAY_FILES;
use crate::parse::{Parsed, Parser};
use crate::update::{self, Change};
use crate::{Result, build};

/// A joined view, and what it was made from.
#[derive(Clone)]
pub struct Joined {
    pub view: View,
    /// Of each root's view.
    generations: Vec<u64>,
    /// Of what each has seen of its installed libraries.
    libraries: Vec<u64>,
    /// Of the own root's, which may hold a compiler's edges that no file's text shows.
    snapshot: u64,
}

/// `views` and `parsers` have one for each of `roots`. The work of an `earlier` join of the same roots is not done again.
pub(crate) fn join(
    roots: &Roots,
    views: &[View],
    parsers: &[Arc<Parser>],
    earlier: Option<&Joined>,
    identity: Identity,
) -> Result<Joined> {
    let (own, generations) = (&views[0], Vec::from_iter(views.iter().map(View::generation)));
    let libraries: Vec<u64> = views.iter().map(|view| xxh3_64(view.consulted())).collect();
    let earlier = earlier
        .filter(|it| it.libraries == libraries)
        .filter(|it| it.view.roots() == roots && it.snapshot == own.snapshot_generation() && !it.view.is_damaged());
    let mut view = match earlier {
        Some(earlier) => {
            let has_changed = |root: usize| earlier.generations[root] != generations[root];
            catch_up(&earlier.view.until(own.stop().clone()), views, parsers, has_changed, Vec::new())?
        }
        None => {
            let has_dependencies = !roots.members[0].dependencies.is_empty();
            let unsettled = if has_dependencies { own.files().collect() } else { Vec::new() };
            catch_up(&own.with_roots(roots.clone()), views, parsers, |root| root > 0, unsettled)?
        }
    };
    // Each edit and many lookups cost as much as the overlay holds.
    if view.overlay_len() > MAX_OVERLAY_FILES.max(view.file_bound() / 32) {
        let folded = build::compact(&view, None, identity)?.until(own.stop().clone());
        // A snapshot holds no buffers.
        view = catch_up(&folded.with_roots(roots.clone()), views, parsers, |_| true, Vec::new())?;
    }
    Ok(Joined { view, generations, libraries, snapshot: own.snapshot_generation() })
}

fn catch_up(
    joined: &View,
    views: &[View],
    parsers: &[Arc<Parser>],
    has_changed: impl Fn(usize) -> bool,
    unsettled: Vec<FileId>,
) -> Result<View> {
    let (roots, mut fresh, mut changes) = (joined.roots(), Vec::new(), Vec::new());
    let bare =
        |view, file| (FileInfo { path: "", stamp: 0, ..View::info(view, file) }, View::buffer(view, file).is_some());
    for (_, (root, view)) in roots.members.iter().zip(views).enumerate().filter(|(index, _)| has_changed(*index)) {
        for file in view.files() {
            let path = below(&root.top, view.path(file));
            let is_new = joined.file(&path).is_none_or(|known| bare(joined, known) != bare(view, file));
            // One root may lie in another, and then has its files to itself.
            if is_new && roots.locate(&path).is_some_and(|located| located == path) {
                fresh.push((view, file, path));
            }
        }
        let held = joined.files_with_prefix(&root.top).filter(|&file| top_of(joined.path(file)) == root.top);
        changes.extend(held.filter(|&file| view.file(within_root(joined.path(file))).is_none()).map(Change::Remove));
    }
    for (view, file, path) in &fresh {
        changes.push(Change::Put(Parsed::moved(view, *file, path), view.buffer(*file).cloned()));
    }
    Ok(update::apply(joined, changes.into_iter(), unsettled, parsers, &Activity::default())?
        .unwrap_or_else(|| joined.clone()))
}

/// Those of `files` that lie in the root of the view's standpoint.
pub(crate) fn at_home(view: &View, mut files: Vec<FileId>) -> Vec<FileId> {
    files.retain(|&file| view.is_home(file));
    files
}

/// Those that its code can name. A dependency's tests give way to a namesake of its own.
pub(crate) fn in_sight(view: &View, mut files: Vec<FileId>) -> Vec<FileId> {
    if view.roots().are_several() {
        let has_own = files.iter().any(|&file| view.is_home(file));
        let is_seen = |file| view.roots().sees(view.standpoint(), view.path(file)) && !(has_own && view.is_test(file));
        files.retain(|&file| view.is_home(file) || is_seen(file));
    }
    files
}
