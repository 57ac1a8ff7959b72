//! Which root takes what from which.

use std::path::Path;

use rustc_hash::FxHashMap;
use rutter_graph::View;
use rutter_model::roots::{JoinedRoot, LivePackage, Roots, below};
use rutter_repo::RepoPath;
use rutter_search::Area;

use crate::Reach;
use crate::manifest::{Manifest, Requirement};
use crate::member::Member;

pub(crate) struct Dependencies<'a> {
    members: &'a [Member],
    needs: Vec<Need>,
}

/// Roots go by their places in the list of members.
struct Need {
    user: usize,
    provider: usize,
    /// In the provider.
    target: RepoPath,
    by: By,
}

enum By {
    Package(String),
    Link(RepoPath),
}

/// A root's packages by ecosystem and name, each with its manifest and whether that is a former one.
type Packages<'a> = FxHashMap<(&'static [&'static str], &'a str), (&'a Manifest, bool)>;

impl<'a> Dependencies<'a> {
    pub(crate) fn among(members: &'a [Member]) -> Self {
        let mut all = Self { members, needs: Vec::new() };
        let packages = Vec::from_iter((0..members.len()).map(|member| all.packages(member)));
        for (user, member) in members.iter().enumerate() {
            let mut needs = Vec::new();
            for (manifest, _) in all.manifests(user) {
                let need = |requirement| all.need(user, manifest, requirement, &packages);
                needs.extend(manifest.declared.requires.iter().filter_map(need));
            }
            for (link, place) in &member.links {
                let need = |(provider, target)| Need { user, provider, target, by: By::Link(link.clone()) };
                needs.extend(all.holder(place).map(need));
            }
            for (provider, provided) in packages.iter().enumerate() {
                let foreign = provided.iter().filter(|(key, _)| !packages[user].contains_key(*key));
                for (&(_, name), (manifest, _)) in foreign {
                    if needs.iter().all(|it| it.provider != provider)
                        && (manifest.ecosystem.is_imported)(&member.view, name)
                    {
                        needs.push(Need {
                            user,
                            provider,
                            target: manifest.folder.clone(),
                            by: By::Package(String::new()),
                        });
                    }
                }
            }
            all.needs.extend(needs.into_iter().filter(|need| need.provider != user));
        }
        all
    }

    /// The innermost root that holds a place, and the place's path in it.
    fn holder(&self, place: &Path) -> Option<(usize, RepoPath)> {
        let holding = self.members.iter().enumerate().filter(|(_, member)| place.starts_with(member.place()));
        let (index, member) = holding.max_by_key(|(_, member)| member.place().as_os_str().len())?;
        Some((index, member.project.root().relative(place.to_str()?).ok()?))
    }

    /// Each with whether it is a former one. Those of a root that lies in this one are that root's.
    fn manifests(&self, index: usize) -> Vec<(&'a Manifest, bool)> {
        let member = &self.members[index];
        let inner = self.members.iter().filter_map(|other| other.place().strip_prefix(member.place()).ok());
        let inner = Vec::from_iter(inner.filter(|folder| !folder.as_os_str().is_empty()));
        let all = member.former.iter().map(|it| (&**it, true)).chain(member.manifests.iter().map(|it| (&**it, false)));
        all.filter(|(it, _)| !inner.iter().any(|folder| Path::new(it.folder.as_str()).starts_with(folder))).collect()
    }

    fn packages(&self, member: usize) -> Packages<'a> {
        let mut packages = Packages::default();
        for (manifest, is_former) in self.manifests(member) {
            // A fixture, an example or a vendored copy is nobody's dependency. A package called `testing` may be.
            let around = manifest.folder.parent().unwrap_or_default();
            if Area::of(&below(around.as_str(), "any")) == Area::Source {
                let names = manifest.declared.provides.iter();
                packages.extend(names.map(|name| ((manifest.ecosystem.names, name.as_str()), (manifest, is_former))));
            }
        }
        packages
    }

    /// A path to another root decides. Failing that the name does: the user's own package first, then the call's root's.
    fn need(&self, user: usize, from: &Manifest, wanted: &Requirement, packages: &[Packages<'_>]) -> Option<Need> {
        let name = wanted.alias.as_ref().unwrap_or(&wanted.name);
        let place = self.members[user].destination(from, wanted);
        if let Some((provider, target)) = place.and_then(|place| self.holder(&place)) {
            return Some(Need { user, provider, target, by: By::Package(name.clone()) });
        }
        let publishes = |member: usize, group: &String| {
            self.manifests(member).iter().any(|(manifest, _)| manifest.declared.groups.contains(group))
        };
        [user].into_iter().chain(0..self.members.len()).find_map(|provider| {
            let &(manifest, is_former) = packages[provider].get(&(from.ecosystem.names, wanted.name.as_str()))?;
            // A name that the change takes away must lead nowhere after it.
            let by = By::Package(if is_former { String::new() } else { name.clone() });
            let is_it = wanted.group.as_ref().is_none_or(|group| publishes(provider, group));
            is_it.then(|| Need { user, provider, target: manifest.folder.clone(), by })
        })
    }

    pub(crate) fn taken_by_first(&self) -> Vec<(String, String)> {
        let taken = self.needs.iter().filter(|need| need.user == 0).filter_map(|need| match &need.by {
            By::Package(name) => Some((name.clone(), self.members[need.provider].project.name())),
            By::Link(_) => None,
        });
        taken.collect()
    }

    /// The roots that a chain of needs leads to from `start`, which comes first. `step` takes one.
    fn reached(&self, start: usize, step: impl Fn(&Need, usize) -> Option<usize>) -> Vec<usize> {
        let (mut found, mut next) = (vec![start], 0);
        while let Some(&from) = found.get(next) {
            for to in self.needs.iter().filter_map(|need| step(need, from)) {
                if !found.contains(&to) {
                    found.push(to);
                }
            }
            next += 1;
        }
        found
    }

    /// The roots in `reach` of the first, and a view of each. None if that is the only one.
    pub(crate) fn within(&self, reach: Reach) -> Option<(Roots, Vec<View>)> {
        let down = |need: &Need, from: usize| (need.user == from).then_some(need.provider);
        let up = |need: &Need, from: usize| (need.provider == from).then_some(need.user);
        let users = self.reached(0, up);
        let mut chosen = match reach {
            Reach::Users if users.len() == 1 => return None,
            Reach::Users | Reach::Neighbours => [users, self.reached(0, down)].concat(),
            Reach::All => self.reached(0, |need, from| down(need, from).or(up(need, from))),
        };
        chosen.sort_unstable();
        chosen.dedup();
        if chosen.len() == 1 {
            return None;
        }

        let own = self.members[0].project.name();
        let all = Vec::from_iter(self.members.iter().map(|member| JoinedRoot::new(&own, &member.project.name())));
        let with_dependencies = |&member: &usize| {
            let dependencies = self.reached(member, down).into_iter().skip(1).filter(|it| chosen.contains(it));
            JoinedRoot { dependencies: dependencies.map(|it| all[it].top.clone()).collect(), ..all[member].clone() }
        };
        let mut roots = Roots { members: chosen.iter().map(with_dependencies).collect(), ..Roots::default() };
        for need in self.needs.iter().filter(|need| chosen.contains(&need.user) && chosen.contains(&need.provider)) {
            let (user, folder) = (all[need.user].top.clone(), below(&all[need.provider].top, need.target.as_str()));
            match &need.by {
                By::Package(name) => roots.packages.push(LivePackage { user, name: name.clone(), folder }),
                By::Link(link) => roots.links.push((below(&user, link.as_str()), folder)),
            }
        }
        roots.packages.sort_unstable();
        roots.packages.dedup();
        Some((roots, chosen.iter().map(|&member| self.members[member].view.clone()).collect()))
    }
}
