//! The roots that are allowed and not served. There may be many, so only the manifests at their tops are looked at.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use rutter_repo::{RepoPath, Root, Stamp, lock};
use rutter_workspace::Workspace;

use crate::manifest::Manifest;
use crate::member::Member;

/// By absolute path, each with the stamp that it was read at.
#[derive(Default)]
struct Peeked(Mutex<FxHashMap<PathBuf, (Stamp, Arc<Manifest>)>>);

/// Whether the root at `place` may depend on `member`, or that on it. If so, its index tells.
pub(crate) fn may_be_tied(workspace: &Workspace, place: &Path, member: &Member) -> bool {
    let Ok(root) = Root::open(place) else { return false };
    let takes = |user: &Manifest, provider: &Manifest| {
        user.ecosystem.names == provider.ecosystem.names
            && user.declared.requires.iter().any(|it| provider.declared.provides.contains(&it.name))
    };
    manifests(workspace, &root).iter().any(|other| {
        let ways = other.declared.requires.iter().filter_map(|it| it.way.as_deref());
        ways.filter_map(|way| root.destination(&other.folder, way)).any(|it| it.starts_with(member.place()))
            || member.manifests.iter().chain(&member.former).any(|own| takes(own, other) || takes(other, own))
    })
}

fn manifests(workspace: &Workspace, root: &Root) -> Vec<Arc<Manifest>> {
    let peeked = workspace.state().get::<Peeked>();
    let read = |name: &str| {
        Manifest::ecosystem_of(name)?;
        let (path, now) = (RepoPath::new(name).ok()?, std::time::SystemTime::now());
        let (place, stamp) = (root.absolute(&path), root.stamp(&path)?);
        if let Some((_, known)) = lock(&peeked.0).get(&place).filter(|(then, _)| *then == stamp) {
            return Some(known.clone());
        }
        let manifest = Arc::new(Manifest::read(root, name, &root.read(&path).ok()?.text)?);
        lock(&peeked.0).extend(stamp.is_settled(now).then(|| (place, (stamp, manifest.clone()))));
        Some(manifest)
    };
    root.entries(&RepoPath::root()).iter().filter_map(|(name, _)| read(name)).collect()
}
