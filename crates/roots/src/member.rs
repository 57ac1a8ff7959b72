//! The roots that may have to do with a call's own, and what each declares.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashSet;
use rutter_graph::{PerFile, View};
use rutter_model::FileId;
use rutter_repo::{Reason, RepoPath, Root, lock};
use rutter_workspace::{Call, Project};

use crate::languages;
use crate::manifest::{Declared, Manifest, Requirement};

pub(crate) struct Member {
    pub(crate) project: Arc<Project>,
    pub(crate) view: View,
    pub(crate) manifests: Vec<Arc<Manifest>>,
    /// The own root's, as they were before a change.
    pub(crate) former: Vec<Arc<Manifest>>,
    /// Its symbolic links that lead out of it, with where to.
    pub(crate) links: Vec<(RepoPath, PathBuf)>,
}

/// A file that may tie its root to another.
#[derive(Clone)]
enum Tie {
    Manifest(Arc<Manifest>),
    Link(RepoPath),
}

/// The call's own root, those that are served with it, and the allowed ones that any of these names by a path or a link.
///
/// Empty if there can be no other.
pub(crate) fn gather(call: &Call<'_>, view: &View, former: &[(&str, &str)]) -> Vec<Member> {
    let (workspace, root) = (call.workspace(), call.project().root());
    let is_own = |project: &Arc<Project>| std::ptr::eq(&**project, call.project());
    let mut pending = workspace.projects(None).unwrap_or_default();
    // A worktree or a folder that the call named takes the place of its root.
    let is_served = pending.iter().any(is_own);
    pending.retain(|other| !is_own(other) && (is_served || !other.root().admits(root)));
    let mut allowed = workspace.other_allowed_roots();
    allowed.retain(|place| !place.starts_with(root.path()));
    let Some(own) = workspace.open_projects().into_iter().find(is_own) else { return Vec::new() };
    if pending.is_empty() && allowed.is_empty() {
        return Vec::new();
    }

    let former = former.iter().filter_map(|(path, text)| Manifest::read(root, path, text).map(Arc::new)).collect();
    let mut members = vec![Member { former, ..Member::of(call, &own, view) }];
    let mut tried: FxHashSet<PathBuf> = FxHashSet::from_iter([root.path().into()]);
    for next in 0.. {
        for project in std::mem::take(&mut pending) {
            if !tried.insert(project.root().path().into()) || is_indexed_with(&project, root, view) {
                continue;
            }
            let other = call.on(&project);
            match other.read(|view| Ok(Member::of(&other, &project, view))) {
                Ok(member) => members.push(member),
                Err(error) => call.note(format!("Uses in {} are not known: {error}", project.name())),
            }
        }
        let Some(member) = members.get(next) else { break };
        let unheld = member.destinations().filter(|place| members.iter().all(|it| !place.starts_with(it.place())));
        let places = unheld.filter_map(|place| root_around(&place, &allowed));
        pending = places.flat_map(|place| workspace.projects(place.to_str()).unwrap_or_default()).collect();
    }
    members
}

fn is_indexed_with(other: &Project, root: &Root, view: &View) -> bool {
    root.relative(&other.name()).is_ok_and(|inner| view.files_with_prefix(&format!("{inner}/")).next().is_some())
}

/// The project that holds a place, as far as it is allowed.
fn root_around(place: &Path, allowed: &[PathBuf]) -> Option<PathBuf> {
    let allowed = allowed.iter().find(|allowed| place.starts_with(allowed))?;
    let around = Root::around(if place.is_dir() { place } else { place.parent()? }).ok()?;
    Some(if around.path().starts_with(allowed) { around.path().into() } else { allowed.clone() })
}

impl Member {
    fn of(call: &Call<'_>, project: &Arc<Project>, view: &View) -> Self {
        let (root, unfollowed) = (project.root(), Reason::Symlink.to_string());
        let tie = |file: FileId| match view.info(file) {
            info if info.skip_reason() == Some(unfollowed.as_str()) => RepoPath::new(info.path).ok().map(Tie::Link),
            info => {
                Manifest::ecosystem_of(info.path)?;
                Some(Tie::Manifest(Manifest::read(root, info.path, &call.text(view, file)?)?.into()))
            }
        };
        let (mut manifests, mut links) = (Vec::new(), Vec::new());
        let kept = project.state().get::<Mutex<PerFile<Tie>>>();
        for tie in lock(&kept).get(view, || view.files().collect(), tie).values() {
            match tie {
                Tie::Manifest(manifest) => manifests.push(manifest.clone()),
                Tie::Link(link) => links.extend(root.destination(link, "").map(|place| (link.clone(), place))),
            }
        }
        manifests.extend(installed(root, &manifests));
        Self { project: project.clone(), view: view.clone(), manifests, former: Vec::new(), links }
    }

    pub(crate) fn place(&self) -> &Path {
        self.project.root().path()
    }

    /// Where a requirement's way leads, if that is out of this root.
    pub(crate) fn destination(&self, manifest: &Manifest, requirement: &Requirement) -> Option<PathBuf> {
        let way = requirement.way.as_deref()?;
        self.project.root().destination(&manifest.folder, way).filter(|place| !place.starts_with(self.place()))
    }

    fn destinations(&self) -> impl Iterator<Item = PathBuf> {
        let required = self.manifests.iter().flat_map(move |manifest| {
            manifest.declared.requires.iter().filter_map(move |requirement| self.destination(manifest, requirement))
        });
        required.chain(self.links.iter().map(|(_, place)| place.clone()))
    }
}

/// No index follows what is installed, so it is read for each call: in the root, and beside each manifest.
fn installed(root: &Root, manifests: &[Arc<Manifest>]) -> Vec<Arc<Manifest>> {
    let mut found = Vec::new();
    for &ecosystem in languages::ALL {
        let own = manifests.iter().filter(|it| std::ptr::eq(it.ecosystem, ecosystem));
        let mut folders = Vec::from_iter(own.map(|it| it.folder.clone()).chain([RepoPath::root()]));
        folders.sort_unstable();
        folders.dedup();
        for folder in folders {
            let declared = Declared::from_iter((ecosystem.installed)(root, &folder));
            found.extend((!declared.requires.is_empty()).then(|| Arc::new(Manifest { ecosystem, folder, declared })));
        }
    }
    found
}
