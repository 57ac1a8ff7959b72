//! The roots that may have to do with a call's own, and what each declares.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashSet;
use rutter_graph::{PerFile, View};
use rutter_model::FileId;
use rutter_repo::{RepoPath, Root, lock};
use rutter_workspace::{Call, Project};

use crate::manifest::{Declared, Manifest, Requirement};
use crate::{allowed, languages};

pub(crate) struct Member {
    pub(crate) project: Arc<Project>,
    pub(crate) view: View,
    pub(crate) manifests: Vec<Arc<Manifest>>,
    /// The own root's, as they were before a change.
    pub(crate) former: Vec<Arc<Manifest>>,
    /// Its symbolic links that lead out of it, with where to.
    pub(crate) links: Vec<(RepoPath, PathBuf)>,
}

/// The call's own root, those that are served with it, and the allowed ones that are tied to them.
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
        // Only the own root's allowed neighbours are sought by name, or one common library would bring in all.
        let untried = allowed.iter().filter(|place| next == 0 && !tried.contains(*place));
        let tied = untried.filter(|place| allowed::may_be_tied(workspace, place, member)).cloned();
        pending = unheld.chain(tied).filter_map(|place| workspace.allowed_project_around(&place, &allowed)).collect();
    }
    members
}

fn is_indexed_with(other: &Project, root: &Root, view: &View) -> bool {
    root.relative(&other.name()).is_ok_and(|inner| view.files_with_prefix(&format!("{inner}/")).next().is_some())
}

impl Member {
    fn of(call: &Call<'_>, project: &Arc<Project>, view: &View) -> Self {
        let root = project.root();
        let read = |file: FileId| {
            Manifest::ecosystem_of(view.path(file))?;
            Manifest::read(root, view.path(file), &call.text(view, file)?).map(Arc::new)
        };
        let kept = project.state().get::<Mutex<PerFile<Arc<Manifest>>>>();
        let mut manifests = Vec::from_iter(lock(&kept).get(view, || view.files().collect(), read).values().cloned());
        let links = call.outward_links(view);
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
