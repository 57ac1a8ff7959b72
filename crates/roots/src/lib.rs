//! Which roots depend on which, by their manifests and links, and one view of those that do.
//!
//! Such a view is read like any other, so no analysis knows of roots. This crate must know no tool. What differs between
//! package managers is in `languages`.

mod allowed;
mod dependencies;
mod languages;
mod manifest;
mod member;

use std::sync::Mutex;

use rutter_graph::{Stop, View};
use rutter_index::Joined;
use rutter_model::roots::Roots;
use rutter_repo::lock;
use rutter_workspace::{Call, Result};

use crate::dependencies::Dependencies;

/// A root's neighbours, and all that is connected with it.
const MOST_KEPT: usize = 2;

/// Which of the other roots a question needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Those that depend on this one, and those that it depends on.
    Neighbours,
    /// The same, but none unless some root depends on this one.
    Users,
    /// Also the neighbours of those, for a question about a symbol of theirs.
    All,
}

/// `view` with the files of the other roots in `reach`, as they are now. It is incomplete while one of their indexes is.
pub fn joined(call: &Call<'_>, view: &View, reach: Reach) -> Result<View> {
    joined_for_change(call, view, reach, &[])
}

/// The same for a change, which may itself end a dependency. `former` has its files' paths and texts as they were.
pub fn joined_for_change(call: &Call<'_>, view: &View, reach: Reach, former: &[(&str, &str)]) -> Result<View> {
    if !view.is_complete() {
        return Ok(view.clone());
    }
    let members = member::gather(call, view, former);
    call.check_cancelled()?;
    let joined = if members.iter().any(|member| !member.view.is_complete()) {
        view.outdated()
    } else if let Some((roots, views)) = Dependencies::among(&members).within(reach) {
        join(call, &roots, &views)?
    } else {
        return Ok(view.clone());
    };
    call.rests_on(&joined);
    Ok(joined)
}

/// The packages that the call's root takes from others by name, each with that root.
pub fn live_packages(call: &Call<'_>, view: &View) -> Vec<(String, String)> {
    Dependencies::among(&member::gather(call, view, &[])).taken_by_first()
}

#[derive(Default)]
struct Kept(Mutex<Vec<Joined>>);

fn join(call: &Call<'_>, roots: &Roots, views: &[View]) -> Result<View> {
    let (index, kept) = (call.project().index()?, call.project().state().get::<Kept>());
    // It is indexing, which does not count against a query's time.
    call.waiting(|_| {
        let (mut kept, open) = (lock(&kept.0), call.workspace().open_projects());
        let others = Vec::from_iter(open.iter().filter_map(|project| project.index().ok()));
        let mut joined = index.join(roots, views, &others, kept.iter().find(|it| it.view.roots() == roots))?;
        let view = joined.view.clone();
        joined.view = view.until(Stop::default());
        kept.retain(|it| it.view.roots() != roots);
        kept.truncate(MOST_KEPT - 1);
        kept.insert(0, joined);
        Ok(view)
    })
}
