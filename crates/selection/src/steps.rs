//! One step of the walk: what may run a symbol, or load a file.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_analysis::{
    Accounts, Use, Wanted, ancestors, descendants, is_likely, is_test, members, possible_users, possible_users_by_name,
    user_of, users,
};
use rutter_graph::{FileKind, View};
use rutter_model::{BindingFlags, DefFlags, DefId, DefRef, Expr, FileId, Kind, Role};
use rutter_search::Area;

use crate::Fate;
use crate::languages::{LoadedWith, configured_by, habits};
use crate::paths::{file_name, folder_of, folders_above, join};
use crate::reason::Basis;
use crate::suite::{Suite, is_test_case};
use crate::survey::Survey;
use crate::values::{Values, references_in};

/// So many sites that only share a method's name are always followed one by one.
const FEW_SITES: usize = 8;
/// Up to so many seeds are followed as values too, which ranks their tests better and takes long.
const FEW_SEEDS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    /// A function that runs, a value that is read, a type whose objects are about, or a file that is loaded.
    Code(DefRef),
    /// The project, as a process of its own.
    Program,
    /// Any route.
    Server,
    /// The routes that one file of tests spells a part of, by its index in [`Requests`](crate::requests::Requests).
    Spelled(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Link {
    Use,
    /// Between a definition and the one that it is in, of which neither runs without the other.
    Owner,
    Dispatch,
    /// An unproven site with more than its name to go by.
    Likely,
    Possible,
    /// From a member to its type: whoever has an object may run it.
    Object,
    /// From a decorated function to what the decorator hands it to.
    Registry,
    /// From a route to the requests that spell a part of it.
    Spelled,
    /// From a member that nothing is seen to use, to its type.
    Unseen,
    /// From a symbol that something may use unseen, to its file.
    Lost,
    Import,
    Loader,
    Spawn,
    Request,
    /// By where the two files lie, or by a name in a string.
    Folder,
}

impl Link {
    /// What losing the trail costs, once.
    pub(crate) const LOSS: u32 = 100;

    pub(crate) fn basis(self) -> Basis {
        match self {
            Self::Use | Self::Owner | Self::Dispatch => Basis::Proven,
            Self::Likely | Self::Possible | Self::Object | Self::Registry | Self::Spelled => Basis::Possible,
            Self::Unseen | Self::Lost | Self::Import | Self::Loader | Self::Spawn | Self::Request | Self::Folder => {
                Basis::Widened
            }
        }
    }

    pub(crate) fn cost(self) -> u32 {
        match self {
            Self::Owner | Self::Spelled | Self::Unseen | Self::Lost => 1,
            Self::Use | Self::Import => 2,
            Self::Likely => 3,
            Self::Dispatch | Self::Possible | Self::Object | Self::Registry => 4,
            Self::Loader | Self::Spawn | Self::Request | Self::Folder => 6,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub(crate) to: Node,
    pub(crate) link: Link,
}

fn to(symbol: DefRef, link: Link) -> Step {
    Step { to: Node::Code(symbol), link }
}

pub(crate) fn file_node(file: FileId) -> Node {
    Node::Code(DefRef { file, def: DefId::NONE })
}

pub(crate) struct Steps<'a> {
    view: &'a View,
    pub(crate) accounts: &'a Accounts<'a>,
    pub(crate) suite: Suite,
    pub(crate) survey: Survey<'a>,
    values: Values<'a>,
    pub(crate) seeds: FxHashMap<DefRef, Fate>,
    /// The files of data that some code names.
    pub(crate) named_data: FxHashSet<FileId>,
    holders: RefCell<FxHashMap<DefRef, bool>>,
    heirs: RefCell<FxHashMap<DefRef, Vec<Step>>>,
}

impl<'a> Steps<'a> {
    pub(crate) fn new(view: &'a View, accounts: &'a Accounts<'a>) -> Self {
        let (seeds, named_data, holders, heirs) = Default::default();
        Self {
            view,
            suite: Suite::of(view),
            survey: Survey::new(view),
            values: Values::new(view, accounts),
            accounts,
            seeds,
            named_data,
            holders,
            heirs,
        }
    }

    pub(crate) fn from(&self, node: Node, out: &mut Vec<Step>) {
        match node {
            Node::Code(DefRef { file, def: DefId::NONE }) => self.file(file, out),
            Node::Code(symbol) if is_test(self.view, symbol) => self.test_code(symbol, out),
            Node::Code(symbol) => self.source(symbol, out),
            Node::Program => out.extend(self.survey.spawners().into_iter().map(|it| to(it, Link::Spawn))),
            Node::Server => out.extend(self.survey.requests().blind.iter().map(|&it| to(it, Link::Request))),
            Node::Spelled(at) => {
                out.extend(self.survey.requests().spelled[at].askers.iter().map(|&it| to(it, Link::Use)))
            }
        }
    }

    /// Whether it is a class or a module with tests, of its own or inherited.
    pub(crate) fn holds_tests(&self, symbol: DefRef) -> bool {
        let view = self.view;
        let may_hold = |kind: Kind| kind.is_type() || kind == Kind::Module;
        if symbol.def == DefId::NONE || !may_hold(view.def(symbol).kind()) || !is_test(view, symbol) {
            return false;
        }
        let has_own = |owner| members(view, owner).into_iter().any(|member| is_test_case(view, member));
        let inherits = || ancestors(view, symbol).iter().any(|base| is_test(view, base.symbol) && has_own(base.symbol));
        *self.holders.borrow_mut().entry(symbol).or_insert_with(|| has_own(symbol) || inherits())
    }

    fn source(&self, symbol: DefRef, out: &mut Vec<Step>) {
        let (view, def) = (self.view, self.view.def(symbol));
        let uses = self.proven(symbol, out);
        let owners = self.values.owners(symbol);
        let is_member = owners.iter().any(|&owner| !view.def(owner).kind().is_executable());
        let has_source_use = uses.iter().any(|it| !is_test(view, it.user) && !self.is_own(symbol, it));
        let is_routed = uses.iter().any(|it| kind_of(view, it.user) == Some(Kind::Route));

        // Of two sets that each hold every test that runs it, the smaller: who calls its name, and who has its object.
        let is_constructor = def.kind() == Kind::Constructor;
        let is_common = is_member && self.is_commoner_than_its_objects(symbol, &owners);
        // `x.f()` runs a function of a module only if `x` is that module, and the uses of this one are resolved.
        let is_plain = owners.is_empty()
            && def.kind() == Kind::Function
            && has_source_use
            && !def.flags.contains(DefFlags::EXTENSION);
        let counts = |it: &Use| !is_plain || !is_on_object(view, it) || is_likely(view, it.site, symbol);
        let possible = if is_common || is_constructor && is_member { 0 } else { self.possible(symbol, out, counts) };
        let is_unused = possible == 0 && uses.iter().all(|it| self.is_own(symbol, it));

        if def.flags.contains(DefFlags::DECORATED) && !uses.iter().any(|it| is_by_framework(view, it)) {
            out.extend(self.values.registries(symbol).into_iter().map(|it| to(it, Link::Registry)));
        }
        if def.kind() == Kind::Route {
            let spelling = self.survey.requests().spelling(view.name(symbol));
            out.extend(spelling.map(|at| Step { to: Node::Spelled(at), link: Link::Spelled }));
            return out.push(Step { to: Node::Server, link: Link::Request });
        }
        if def.kind() == Kind::Property {
            // A write is a reference to the getter.
            let twins = view.facts(symbol.file).defs_named(view.name(symbol)).map(|def| DefRef { def, ..symbol });
            out.extend(twins.filter(|&it| view.def(it).parent == def.parent).map(|it| to(it, Link::Owner)));
        }
        for &owner in &owners {
            if is_constructor || view.def(owner).kind().is_executable() {
                out.push(to(owner, Link::Owner));
            } else if is_common || !is_routed && self.values.may_run_unnamed(symbol, owner, has_source_use) {
                out.push(to(owner, Link::Object));
            } else if is_unused && self.may_be_used_unseen(symbol) {
                out.push(to(owner, Link::Unseen));
            }
        }
        if owners.is_empty() && view.kind(symbol.file) == FileKind::Source {
            self.top_level(symbol, is_unused, has_source_use, out);
        }
    }

    fn may_be_used_unseen(&self, member: DefRef) -> bool {
        !self.view.def(member).kind().is_callable()
            || self.survey.may_hide_uses(member.file)
            || self.accounts.unnamed(member).is_some()
    }

    /// What else may lead to a definition that is in no type or function.
    fn top_level(&self, symbol: DefRef, is_unused: bool, has_source_use: bool, out: &mut Vec<Step>) {
        let (view, def) = (self.view, self.view.def(symbol));
        out.extend(self.values.lookups(symbol.file).iter().map(|&it| to(it, Link::Possible)));
        if !has_source_use {
            out.extend(self.survey.loaders_of(symbol.file).iter().map(|&it| to(it, Link::Loader)));
        }
        if view.name(symbol) == "main" {
            return out.push(Step { to: Node::Program, link: Link::Spawn });
        }
        if !is_unused {
            return;
        }
        let inner = || references_in(view, symbol).map(|site| view.reference(site));
        if def.kind().is_data() && inner().any(|it| it.framework.get().is_some()) && !view.is_test(symbol.file) {
            // A framework's setting, which names code for it to run on any occasion.
            return out.extend(self.tests_around(symbol.file));
        }
        let has_base = || def.scope.get().is_some_and(|scope| view.facts(symbol.file).scope(scope).supers.len > 0);
        let runs_on_load = || {
            def.kind().is_data()
                && self.seeds.get(&symbol) != Some(&Fate::Added)
                && inner().any(|it| it.role() == Role::Call)
        };
        if def.flags.contains(DefFlags::DECORATED) || def.kind().is_type() && has_base() || runs_on_load() {
            out.push(Step { to: file_node(symbol.file), link: Link::Lost });
        }
    }

    fn test_code(&self, symbol: DefRef, out: &mut Vec<Step>) {
        let (view, def) = (self.view, self.view.def(symbol));
        let owners = self.values.owners(symbol);
        if is_test_case(view, symbol) {
            // Each class that inherits it runs it.
            for &owner in &owners {
                let find = || descendants(view, owner).iter().map(|heir| to(heir.symbol, Link::Use)).collect();
                out.extend_from_slice(self.heirs.borrow_mut().entry(owner).or_insert_with(find));
            }
            if view.each_reference(symbol).next().is_some() {
                self.proven(symbol, out);
            }
            return;
        }
        if habits(view, symbol.file).benchmarks.iter().any(|start| view.name(symbol).starts_with(start)) {
            return;
        }
        if self.holds_tests(symbol) {
            let own = members(view, symbol).into_iter().filter(|&it| is_test_case(view, it));
            out.extend(own.map(|test| to(test, Link::Owner)));
            self.proven(symbol, out);
            return;
        }
        let start = out.len();
        let uses = self.proven(symbol, out);
        let is_used =
            out.len() > start && !uses.iter().all(|it| self.is_own(symbol, it) || is_override(view, symbol, it));
        // A double is called by the source, but only in the tests that make one.
        let may_be_named = def.kind() != Kind::Constructor && view.each_possible_reference(symbol).next().is_some();
        if owners.is_empty() && may_be_named {
            self.possible(symbol, out, |it| is_test(view, it.user));
        }
        for &owner in &owners {
            let is_set_up = !is_used || rutter_analysis::is_set_up(view.name(symbol));
            let is_double = || {
                !self.holds_tests(owner)
                    && (rutter_analysis::has_ancestors(view, symbol)
                        || self.values.may_run_unnamed(symbol, owner, false))
            };
            if view.def(owner).kind().is_executable() || def.kind() == Kind::Constructor || is_set_up {
                out.push(to(owner, Link::Owner));
            } else if may_be_named || is_double() {
                out.push(to(owner, Link::Object));
            }
        }
        if owners.is_empty() && (!is_used || rutter_analysis::is_set_up(view.name(symbol))) {
            out.push(to(DefRef { def: def.parent, ..symbol }, Link::Owner));
        }
    }

    /// Adds a step for each proven use that may run it, and gives all but the imports and exports.
    fn proven(&self, symbol: DefRef, out: &mut Vec<Step>) -> Vec<Use> {
        let view = self.view;
        let mut uses = users(view, symbol, Wanted::Everything);
        let is_double = is_test(view, symbol);
        uses.retain(|it| {
            it.role != Role::Import
                && !(it.user.def == DefId::NONE && self.values.is_export(it.site))
                && !(is_double && it.via.is_some() && !is_test(view, it.user))
        });
        let routes = uses.iter().filter(|it| kind_of(view, it.user) == Some(Kind::Route));
        let routing_files: FxHashSet<FileId> = routes.map(|it| it.site.file).collect();
        let is_route = view.def(symbol).kind() == Kind::Route && !self.seeds.contains_key(&symbol);
        for found in &uses {
            let kind = kind_of(view, found.user);
            // The table of routes only lists it, and the requests are followed.
            let is_listed = routing_files.contains(&found.site.file)
                && !kind.is_some_and(|kind| kind.is_executable() || kind == Kind::Route);
            // Code that links to a route does not ask for it, unless it sends its own client there.
            let is_link =
                is_route && found.role != Role::Call && !is_test(view, found.user) && !redirects(view, found.user);
            if is_listed || is_link || kind.is_none() && found.role == Role::Type && !view.is_test(found.site.file) {
                continue;
            }
            let is_dispatch = found.via.is_some_and(|via| view.def(via).kind() != Kind::Route);
            out.push(self.to_user(found, if is_dispatch { Link::Dispatch } else { Link::Use }));
        }
        uses
    }

    /// Adds a step for each possible use that `counts`, and gives their number.
    fn possible(&self, symbol: DefRef, out: &mut Vec<Step>, counts: impl Fn(&Use) -> bool) -> usize {
        let (view, start) = (self.view, out.len());
        // What a decorator gives back flows to the callers of all that it decorates.
        let is_decorated = view.def(symbol).flags.contains(DefFlags::DECORATED);
        let is_near = self.seeds.len() <= FEW_SEEDS && self.seeds.contains_key(&symbol) && !is_decorated;
        let find = if is_near { possible_users } else { possible_users_by_name };
        for found in find(view, symbol, Wanted::Everything).iter().filter(|it| counts(it)) {
            out.push(
                self.to_user(found, if is_likely(view, found.site, symbol) { Link::Likely } else { Link::Possible }),
            );
        }
        out.len() - start
    }

    fn to_user(&self, found: &Use, link: Link) -> Step {
        let is_in_script = found.user.def == DefId::NONE && self.values.is_in_script(found.site);
        if is_in_script { Step { to: Node::Program, link: Link::Spawn } } else { to(found.user, link) }
    }

    /// Whether a use lies in the symbol itself, or is only its name where its methods are defined.
    fn is_own(&self, symbol: DefRef, found: &Use) -> bool {
        found.site.file == symbol.file
            && (self.view.facts(symbol.file).def_chain(found.user.def).any(|def| def == symbol.def)
                || found.role == Role::Type && found.user.def == DefId::NONE)
    }

    fn is_commoner_than_its_objects(&self, member: DefRef, owners: &[DefRef]) -> bool {
        let view = self.view;
        let has_more_sites = |than: usize| view.each_possible_reference(member).nth(than).is_some();
        // An object that no source makes comes from somewhere unseen.
        has_more_sites(FEW_SITES) && owners.iter().all(|&owner| self.values.makers(owner).is_some_and(has_more_sites))
    }

    /// Whatever loads a file runs its top level.
    fn file(&self, file: FileId, out: &mut Vec<Step>) {
        let (view, start) = (self.view, out.len());
        let (path, is_support) = (view.path(file), view.is_test(file) && !self.suite.contains(file));
        let mut whole = file;
        for (site, target) in view.references_into(file) {
            let user = user_of(view, site);
            if target.def == DefId::NONE && view.reference(site).framework.get().is_some() {
                out.push(to(user, Link::Use));
            } else if site.file != file && site.file != whole {
                whole = if user.def == DefId::NONE { site.file } else { whole };
                out.push(to(user, Link::Import));
            }
        }
        let is_imported = out.len() > start;

        let (folder, own) = (folder_of(path), habits(view, file));
        let loaded_with = (own.loaded_with)(path);
        let is_loader = |&other: &FileId| {
            std::ptr::eq(habits(view, other), own)
                && (loaded_with == LoadedWith::AllBelowItsFolder || folder_of(view.path(other)) == folder)
                && (!view.is_test(file) || view.is_test(other))
        };
        if loaded_with != LoadedWith::Nothing {
            let loaders = view.files_with_prefix(&join(folder, "")).filter(is_loader);
            out.extend(loaders.map(|other| Step { to: file_node(other), link: Link::Import }));
        } else if is_support && !is_imported && !self.named_data.contains(&file) {
            out.extend(self.tests_around(file));
        }
        if let Some(configured) = configured_by(file_name(path)) {
            let tests = self.suite.below(view, folder).filter(|&test| std::ptr::eq(habits(view, test), configured));
            out.extend(tests.map(|test| Step { to: file_node(test), link: Link::Folder }));
        }
        if view.kind(file) == FileKind::Source && Area::of_file(view.info(file)) == Area::Source {
            out.extend(self.survey.loaders_of(file).iter().map(|&it| to(it, Link::Loader)));
        }
    }

    /// The test files in the nearest folder that has any in its language.
    fn tests_around(&self, file: FileId) -> Vec<Step> {
        let (view, family) = (self.view, self.view.facts(file).family());
        let is_kin = |&test: &FileId| view.kind(file) != FileKind::Source || view.facts(test).family() == family;
        let step = |test| Step { to: file_node(test), link: Link::Folder };
        let below = |folder| Vec::from_iter(self.suite.below(view, folder).filter(is_kin).map(step));
        folders_above(view.path(file)).map(below).find(|tests| !tests.is_empty()).unwrap_or_default()
    }
}

fn kind_of(view: &View, symbol: DefRef) -> Option<Kind> {
    symbol.def.get().map(|_| view.def(symbol).kind())
}

/// Whether a use is of a member of something that is no import.
fn is_on_object(view: &View, found: &Use) -> bool {
    let facts = view.facts(found.site.file);
    let mut expr = facts.expr(view.reference(found.site).expr);
    if let Expr::Call { callee, .. } = expr {
        expr = facts.expr(callee);
    }
    let is_member = matches!(expr, Expr::Member { .. });
    while let Expr::Member { base, .. } = expr {
        expr = facts.expr(base);
    }
    let is_import = matches!(expr, Expr::Name { name, .. }
        if facts.bindings_named(name).iter().any(|it| it.flags.contains(BindingFlags::ALIAS)));
    is_member && !is_import && facts.str(view.reference(found.site).name) == view.name(found.used)
}

fn redirects(view: &View, function: DefRef) -> bool {
    let name = |site| view.facts(function.file).str(view.reference(site).name);
    function.def != DefId::NONE && references_in(view, function).any(|site| name(site).contains("edirect"))
}

fn is_by_framework(view: &View, found: &Use) -> bool {
    view.reference(found.site).framework.get().is_some()
}

/// An override that calls it is no sign of who runs either.
fn is_override(view: &View, symbol: DefRef, found: &Use) -> bool {
    found.user.def != DefId::NONE
        && view.name(found.user) == view.name(symbol)
        && !view.def(symbol).kind().is_type()
        && view.def(symbol).parent != DefId::NONE
}
