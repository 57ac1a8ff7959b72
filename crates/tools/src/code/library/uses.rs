//! The project's uses of what a library declares. The index keeps none of them, so the resolver is asked again.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use rutter_graph::Site;
use rutter_libraries::Package;
use rutter_model::{DefId, DefRef, Expr, Facts, FileId, Outcome, Ref, RefId};
use rutter_resolve::Installed;

use super::find::root_module;
use super::{Area, Installation};

#[derive(Default)]
pub(in crate::code) struct Uses {
    pub(in crate::code) proven: Vec<Site>,
    /// Those of its name that nothing explains.
    pub(in crate::code) possible: Vec<Site>,
}

/// Whether a qualified path is `module`, or lies within it.
fn is_within(path: &str, module: &str) -> bool {
    path.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/']))
}

fn is_to_member(facts: Facts<'_>, reference: Ref) -> bool {
    let named = if let Expr::Call { callee, .. } = facts.expr(reference.expr) { callee } else { reference.expr };
    matches!(facts.expr(named), Expr::Member { .. } | Expr::Path { .. } | Expr::Apply { .. })
}

impl Installation<'_, '_> {
    /// What each reference means that is not the project's and that `is_wanted`, given its name and its qualified path.
    fn consult_all(&self, is_wanted: impl Fn(&str, Option<&str>) -> bool + Sync) -> Vec<(Site, Vec<DefRef>)> {
        let (view, resolver) = (self.view, self.resolver);
        let in_file = |&(file, _): &(FileId, _)| {
            let facts = view.facts(file);
            let is_open = |(site, reference): &(Site, Ref)| {
                !reference.is_implicit()
                    && !matches!(view.outcome(*site), Outcome::Resolved(..) | Outcome::Local)
                    && is_wanted(facts.str(reference.name), view.external_path(*site))
            };
            let sites = (0..).map(|at| Site { file, reference: RefId(at) }).zip(facts.refs()).filter(is_open);
            let sites: Vec<Site> = sites.map(|(site, _)| site).collect();
            let consult = || {
                resolver.consult(file, |it| sites.iter().map(|&site| (site, it.declarations(site.reference))).collect())
            };
            (!sites.is_empty()).then(consult).flatten().unwrap_or_else(Vec::new)
        };
        self.served().par_iter().panic_fuse().flat_map_iter(in_file).collect()
    }

    /// The libraries' symbols that the project calls `name`, each with a file that does.
    pub(super) fn meant_by(&self, name: &str) -> Vec<(FileId, DefRef)> {
        let mut seen = FxHashSet::default();
        let found = self.consult_all(|written, _| written == name).into_iter();
        found
            .flat_map(|(site, symbols)| symbols.into_iter().map(move |it| (site.file, it)))
            .filter(|it| seen.insert(it.1))
            .collect()
    }

    /// Those of one symbol, which the caller `typed` perhaps under another name than it has.
    pub(in crate::code) fn uses(&self, group: &[DefRef], typed: &str) -> Uses {
        let (symbol, facts) = (group[0], self.libraries.facts(group[0].file));
        let (name, identity) = (facts.str(facts.def(symbol.def).name), self.identity(symbol));
        let module = self.libraries.module_name(symbol.file);
        let module = root_module(&module);
        // An import may give it any name, and a default export has none in its path.
        let may_be_it = |written: &str, path: Option<&str>| {
            let last = |path| Some(path).and_then(|it: &str| it.rsplit('.').next());
            written == name
                || typed.ends_with(written)
                || path.is_some_and(|it| is_within(it, module) || last(it) == Some(name))
        };
        let mut uses = Uses::default();
        for (site, symbols) in self.consult_all(may_be_it) {
            let (own, reference) = (self.view.facts(site.file), self.view.reference(site));
            let is_unexplained = symbols.is_empty()
                && own.str(reference.name) == name
                && own.family() == facts.family()
                && match self.view.outcome(site) {
                    Outcome::External(_) => {
                        self.view.external_path(site).is_none_or(|it| self.may_lie_in(it, site, module))
                    }
                    _ => is_to_member(own, reference) != facts.owner_name(symbol.def).is_empty(),
                };
            if symbols.iter().any(|&it| self.identity(it) == identity) {
                uses.proven.push(site);
            } else if is_unexplained {
                uses.possible.push(site);
            }
        }
        uses
    }

    /// Whether what the index knows by `path` alone may be something of `module`'s.
    fn may_lie_in(&self, path: &str, site: Site, module: &str) -> bool {
        let (family, from) = (self.view.facts(site.file).family_id(), self.view.path(site.file));
        is_within(path, module) || self.libraries.module(family, from, root_module(path)).is_some()
    }

    /// Each symbol of an area that the project uses, the most used first. What has no declaration has only its path.
    pub(in crate::code) fn used_in(&self, area: &Area) -> Vec<(Result<DefRef, String>, Vec<Site>)> {
        let mut used = BTreeMap::<(String, String), (Result<DefRef, String>, Vec<Site>)>::new();
        for (site, symbols) in self.consult_all(|_, _| true) {
            let path = self.view.external_path(site).filter(|path| is_within(path, &area.name));
            let is_inside = |symbol: &&DefRef| match area.file {
                Some(file) => symbol.file == file,
                None => is_within(&self.libraries.module_name(symbol.file), &area.name) || path.is_some(),
            };
            let (key, what) = match (symbols.iter().find(is_inside), path) {
                (Some(symbol), _) if symbol.def == DefId::NONE => continue,
                (Some(&symbol), _) => {
                    ((self.qualified_name(symbol), self.libraries.shown_path(symbol.file)), Ok(symbol))
                }
                (None, Some(path)) if path != area.name => ((path.to_owned(), String::new()), Err(path.to_owned())),
                (None, _) => continue,
            };
            used.entry(key).or_insert((what, Vec::new())).1.push(site);
        }
        let mut used: Vec<_> = used.into_values().collect();
        used.sort_by_key(|(_, sites)| std::cmp::Reverse(sites.len()));
        used
    }

    /// The packages that the project's imports lead into. It reads what they name, so that any damage to that is known.
    pub(in crate::code) fn packages(&self) -> Vec<Package> {
        let first_uses = std::sync::Mutex::new(FxHashSet::default());
        let is_first = |path: &str| rutter_repo::lock(&first_uses).insert(path.to_owned());
        let used = self.consult_all(|_, path| path.is_some_and(is_first)).into_iter().flat_map(|(_, symbols)| symbols);
        let imported = self.imports().into_iter().filter_map(|(module, (from, family))| {
            self.libraries.package_imported(family, self.view.path(from), module)
        });
        Vec::from_iter(BTreeSet::from_iter(used.map(|it| self.libraries.package(it.file).clone()).chain(imported)))
    }
}
