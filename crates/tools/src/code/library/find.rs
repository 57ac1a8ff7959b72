//! From a name as it is typed to a library's symbols.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use rutter_libraries::Package;
use rutter_model::{DefId, DefRef, FileId, LanguageId};
use rutter_resolve::{Installed, paths};
use rutter_workspace::text::some;

use super::{HOW_TO_ALLOW, Installation};

/// A longer text is no name.
const LONGEST_NAME: usize = 400;
const MOST_VIEWPOINTS: usize = 64;

pub(in crate::code) enum Found {
    /// The overloads of each.
    Symbols(Vec<Vec<DefRef>>),
    Area(Area),
}

/// A package, or one module or file of it.
pub(in crate::code) struct Area {
    pub(in crate::code) name: String,
    pub(in crate::code) package: Package,
    /// If it is not named as an import would.
    pub(super) file: Option<FileId>,
    /// A file of the project's that sees it.
    pub(super) from: FileId,
}

/// `a.b#C::d` as `a`, `b`, `C` and `d`.
fn segments(text: &str) -> Vec<&str> {
    text.split(['.', '#', ':']).filter(|part| !part.is_empty()).collect()
}

/// The module that a qualified path starts with. One that has a slash may have dots too.
pub(super) fn root_module(path: &str) -> &str {
    let last = path.rfind('/').unwrap_or(0);
    let mut dots = path[last..].match_indices('.').map(|(at, _)| last + at);
    let is_version = |at: &usize| last > 0 && is_major(path[at + 1..].split('.').next().unwrap_or_default());
    &path[..dots.find(|at| !is_version(at)).unwrap_or(path.len())]
}

fn is_major(part: &str) -> bool {
    part.strip_prefix('v').is_some_and(|number| number.parse::<u8>().is_ok())
}

/// `gin` for `github.com/gin-gonic/gin`, and `yaml` for `gopkg.in/yaml.v3`.
fn short_name(module: &str) -> &str {
    let last = module.rsplit('/').find(|part| !is_major(part)).unwrap_or(module);
    last.trim_start_matches("go-").split('.').next().unwrap_or(last)
}

impl Installation<'_, '_> {
    /// `typed` starts with its module. If `may_be_bare`, it may also be a name or `Owner.member` alone.
    pub(in crate::code) fn find(&self, typed: &str, may_be_bare: bool) -> Option<Found> {
        self.installed(typed, may_be_bare).filter(|found| self.live_root(found).is_none())
    }

    fn installed(&self, typed: &str, may_be_bare: bool) -> Option<Found> {
        let typed = typed.trim().trim_matches('`').trim_end_matches("()");
        if typed.len() > LONGEST_NAME || segments(typed).is_empty() || self.served().is_empty() {
            return None;
        }
        let by_other_name = || {
            let first = segments(typed)[0];
            self.imports().into_iter().find_map(|(module, (from, family))| {
                let package = self.libraries.package_imported(family, self.view.path(from), module)?;
                let is_package = package.name.eq_ignore_ascii_case(typed);
                let rest = if is_package {
                    ""
                } else {
                    typed.strip_prefix(first).filter(|_| short_name(module).eq_ignore_ascii_case(first))?
                };
                self.by_module(&format!("{module}{rest}"))
            })
        };
        let found = self.by_module(typed).or_else(|| self.by_file(typed)).or_else(by_other_name);
        found.or_else(|| self.grouped(if may_be_bare { self.by_bare_name(&segments(typed)) } else { Vec::new() }))
    }

    /// Each module that the project names, with the first file that does.
    pub(super) fn imports(&self) -> BTreeMap<&str, (FileId, LanguageId)> {
        let mut modules = BTreeMap::new();
        for &(file, family) in self.served() {
            for path in self.view.external_paths(file) {
                modules.entry(root_module(path)).or_insert((file, family));
            }
        }
        modules
    }

    /// Files that may each see other libraries: one for each language and upper folder.
    fn viewpoints(&self) -> impl Iterator<Item = (FileId, LanguageId)> {
        let mut seen = FxHashSet::default();
        let upper = |file| paths::folder(self.view.path(file)).split('/').take(2).collect::<Vec<_>>();
        self.served()
            .iter()
            .copied()
            .filter(move |&(file, family)| seen.insert((family, upper(file))))
            .take(MOST_VIEWPOINTS)
    }

    /// One file for each installed copy of a module.
    fn seeing(&self, module: &str) -> Vec<(FileId, LanguageId)> {
        let imports = |file| self.view.external_paths(file).any(|path| root_module(path) == module);
        let importers = self.served().iter().copied().filter(|&(file, _)| imports(file));
        let mut copies = FxHashSet::default();
        let is_new = |&(file, family): &(FileId, LanguageId)| {
            self.libraries.module(family, self.view.path(file), module).is_some_and(|path| copies.insert(path))
        };
        importers.chain(self.viewpoints()).filter(is_new).collect()
    }

    fn by_module(&self, typed: &str) -> Option<Found> {
        let ends = typed.match_indices(['.', '#', ':']).map(|(at, _)| at).filter(|&at| at > 0);
        let mut symbols = ends.map(|end| {
            let (module, members) = (&typed[..end], segments(&typed[end..]));
            let named = |(from, _)| self.resolver.consult(from, |it| it.named(module, &members)).unwrap_or_default();
            self.seeing(module).into_iter().flat_map(named).collect::<Vec<_>>()
        });
        let symbols = symbols.find(|found| !found.is_empty()).unwrap_or_default();
        let module = || {
            let &(from, family) = self.seeing(typed).first()?;
            let package = self.libraries.package_imported(family, self.view.path(from), typed)?;
            Some(Found::Area(Area { name: typed.into(), package, file: None, from }))
        };
        symbols.iter().all(|symbol| symbol.def == DefId::NONE).then(module).flatten().or_else(|| self.grouped(symbols))
    }

    /// `path`, `path#name` or `path:line`, as answers show them.
    fn by_file(&self, typed: &str) -> Option<Found> {
        let line = typed.rsplit_once(':').and_then(|(path, line)| Some((path, line.split('-').next()?.parse().ok()?)));
        let (path, name) = typed.split_once('#').unwrap_or((line.map_or(typed, |it| it.0), ""));
        let file = self.libraries.file_shown_as(path)?;
        let facts = self.libraries.facts(file);
        let defs: Vec<DefId> = match line {
            Some((_, line)) => facts.def_at_line(line).into_iter().collect(),
            None if name.is_empty() => vec![DefId::NONE],
            None => {
                facts.def_ids().filter(|&def| segments(&facts.qualified_name(def)).ends_with(&segments(name))).collect()
            }
        };
        self.grouped(defs.into_iter().map(|def| DefRef { file, def }).collect())
    }

    /// What the project's own code means by the name, or else what the modules that it imports offer.
    fn by_bare_name(&self, names: &[&str]) -> Vec<DefRef> {
        let meant = |names: &[&str]| {
            let mut found = self.meant_by(names[names.len() - 1]);
            found.retain(|&(_, symbol)| segments(&self.qualified_name(symbol)).ends_with(names));
            found
        };
        let mut found: Vec<DefRef> = meant(names).into_iter().map(|(_, symbol)| symbol).collect();
        if let ([], [owner, members @ ..]) = (&found[..], names) {
            let within =
                |(from, owner)| self.resolver.consult(from, |it| it.within(owner, members)).unwrap_or_default();
            found =
                if members.is_empty() { Vec::new() } else { meant(&[owner]).into_iter().flat_map(within).collect() };
        }
        if found.is_empty() {
            let offered =
                |(module, (from, _))| self.resolver.consult(from, |it| it.named(module, names)).unwrap_or_default();
            found = self.imports().into_iter().flat_map(offered).filter(|it| it.def != DefId::NONE).collect();
        }
        found
    }

    fn grouped(&self, symbols: Vec<DefRef>) -> Option<Found> {
        if let [DefRef { file, def: DefId::NONE }, ..] = symbols[..] {
            let (name, package) = (self.libraries.shown_path(file), self.libraries.package(file).clone());
            let family = self.libraries.facts(file).family_id();
            let from = self.served().iter().find(|it| it.1 == family)?.0;
            return Some(Found::Area(Area { name, package, file: Some(file), from }));
        }
        let mut groups = BTreeMap::<_, Vec<DefRef>>::new();
        for symbol in symbols {
            groups
                .entry((self.libraries.shown_path(symbol.file), self.qualified_name(symbol)))
                .or_insert_with(|| self.overloads(symbol));
        }
        (!groups.is_empty()).then(|| Found::Symbols(groups.into_values().collect()))
    }

    /// All of its file that have its name and owner.
    pub(super) fn overloads(&self, symbol: DefRef) -> Vec<DefRef> {
        let (facts, Some(def)) = (self.libraries.facts(symbol.file), symbol.def.get()) else { return vec![symbol] };
        let namesakes = facts
            .defs_named(facts.str(facts.def(def).name))
            .filter(|&it| facts.owner_name(it) == facts.owner_name(def));
        namesakes.map(|def| DefRef { def, ..symbol }).collect()
    }

    /// What to add to the error for a name that was not found, if the libraries have anything to say.
    pub(in crate::code) fn why_not(&self, typed: &str) -> Option<String> {
        let typed = typed.trim().trim_matches('`');
        if let Some((package, root)) = self.installed(typed, true).and_then(|found| self.live_root(&found)) {
            return Some(format!("The source of {package} is the root {root}; name that as `root`."));
        }
        let owner = typed.rfind(['.', '#', ':']).map(|end| (typed[..end].trim_end_matches(':'), &typed[end + 1..]));
        if let Some((owner, name)) = owner
            && let Some(found) = self.find(owner, false)
        {
            let (package, offered) = self.offered(&found);
            let nearest = rutter_workspace::nearest(name, offered.iter().map(|(name, _)| name.as_str()));
            let next =
                nearest.map_or(format!("code_outline path={owner:?} lists what it has"), |it| format!("nearest: {it}"));
            return Some(format!("No {name} was found in {owner}, as {package} declares it; {next}."));
        }
        let is_named = |it: &&rutter_libraries::Damage| typed.starts_with(&it.package.name);
        let damage = self.libraries.damage();
        let damage: Vec<String> =
            damage.iter().filter(is_named).map(|it| format!("{}: {}", it.package, it.problem)).collect();
        match damage.is_empty() {
            false => Some(format!("Damaged: {}.", some(damage, 3))),
            true => self.libraries.lacks_permission().then(|| format!("If it is a library's: {HOW_TO_ALLOW}.")),
        }
    }

    /// The members of what was found, each with the name that it has there.
    pub(in crate::code) fn offered(&self, found: &Found) -> (Package, Vec<(String, DefRef)>) {
        match found {
            Found::Area(area) => {
                let offered = self.resolver.consult(area.from, |it| match area.file {
                    Some(file) => {
                        let facts = self.libraries.facts(file);
                        let own = facts
                            .def_ids()
                            .filter(|&def| facts.def(def).flags.is_exposed() && facts.def_chain(def).count() <= 2);
                        let own = own.map(|def| (facts.str(facts.def(def).name).to_owned(), DefRef { file, def }));
                        own.chain(it.members(DefRef { file, def: DefId::NONE })).collect()
                    }
                    None => it.exports(&area.name).unwrap_or_default(),
                });
                (area.package.clone(), offered.unwrap_or_default())
            }
            Found::Symbols(groups) => (self.libraries.package(groups[0][0].file).clone(), self.members(&groups[0])),
        }
    }

    pub(super) fn members(&self, group: &[DefRef]) -> Vec<(String, DefRef)> {
        let family = self.libraries.facts(group[0].file).family_id();
        let from = self.served().iter().find(|it| it.1 == family);
        let members = from.and_then(|&(from, _)| {
            self.resolver.consult(from, |it| group.iter().flat_map(|&owner| it.members(owner)).collect::<Vec<_>>())
        });
        let mut seen = FxHashSet::default();
        members.into_iter().flatten().filter(|member| seen.insert(member.1)).collect()
    }
}
