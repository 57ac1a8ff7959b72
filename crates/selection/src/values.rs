//! Where functions, objects and modules go as values, so that code which never names them may run them.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_analysis::{Accounts, Wanted, ancestors, has_ancestors, is_implicit, is_test, user_of, users};
use rutter_graph::{Site, View};
use rutter_model::{
    DefFlags, DefId, DefRef, Expr, ExprId, Facts, FileId, Kind, Outcome, RefId, Role, ScopeId, ScopeKind, Value,
};

use crate::languages::habits;
use crate::paths::folder_of;
use crate::suite::last_name;
use crate::survey::{is_reflective, names_by_value, sites_named};

/// The methods by which a collection takes something in.
const STORES: &[&str] = &["add", "append", "insert", "push", "put", "set", "setdefault"];

type Memo<K, V> = RefCell<FxHashMap<K, V>>;

pub(crate) struct Values<'a> {
    view: &'a View,
    arguments: Memo<FileId, Rc<Arguments>>,
    searched: Memo<DefRef, bool>,
    given_away: Memo<DefRef, bool>,
    accounts: &'a Accounts<'a>,
    keys: Memo<FileId, Rc<Keys>>,
    makers: Memo<DefRef, Option<usize>>,
    lookups: Memo<FileId, Rc<[DefRef]>>,
    readers: Memo<DefRef, Vec<DefRef>>,
    script_starts: Memo<FileId, Option<u32>>,
}

/// What a file's calls are given, at any depth of a literal.
#[derive(Default)]
struct Arguments {
    all: FxHashSet<ExprId>,
    /// Those of a call that leaves the project.
    outgoing: FxHashSet<ExprId>,
}

/// Where a file looks up a member by a name that it computes.
struct Keys {
    reflective: Vec<Site>,
    /// What it looks in.
    searched: FxHashSet<ExprId>,
    /// `this[name]`
    indexes_itself: bool,
}

fn remembered<K: std::hash::Hash + Eq, V: Clone>(memo: &Memo<K, V>, key: K, make: impl FnOnce() -> V) -> V {
    if let Some(known) = memo.borrow().get(&key) {
        return known.clone();
    }
    let made = make();
    memo.borrow_mut().insert(key, made.clone());
    made
}

impl<'a> Values<'a> {
    pub(crate) fn new(view: &'a View, accounts: &'a Accounts<'a>) -> Self {
        let (arguments, searched, given_away, keys, makers, lookups, readers, script_starts) = Default::default();
        Self { view, accounts, arguments, searched, given_away, keys, makers, lookups, readers, script_starts }
    }

    /// The function, type or object that a definition is in, or the types that it may be added to.
    pub(crate) fn owners(&self, symbol: DefRef) -> Vec<DefRef> {
        let (view, def) = (self.view, self.view.def(symbol));
        let Some(qualifier) = def.qualifier.get() else {
            let parent = def.parent.get().map(|def| DefRef { def, ..symbol });
            return parent.filter(|&it| view.def(it).kind() != Kind::Module).into_iter().collect();
        };
        let mut types = view.definitions(view.facts(symbol.file).str(qualifier));
        types.retain(|&it| {
            view.def(it).kind().is_type() && view.facts(it.file).family() == view.facts(symbol.file).family()
        });
        let distance =
            |it: &DefRef| (it.file != symbol.file, folder_of(view.path(it.file)) != folder_of(view.path(symbol.file)));
        let nearest = types.iter().map(distance).min();
        types.retain(|it| Some(distance(it)) == nearest);
        types
    }

    /// How many places use a type, if the source is among them.
    pub(crate) fn makers(&self, ty: DefRef) -> Option<usize> {
        remembered(&self.makers, ty, || {
            let mut uses = users(self.view, ty, Wanted::Everything);
            uses.retain(|it| it.role != Role::Import);
            uses.iter().any(|it| !is_test(self.view, it.user)).then_some(uses.len())
        })
    }

    /// Whether whoever has an object of `owner` may run a member without naming it.
    pub(crate) fn may_run_unnamed(&self, member: DefRef, owner: DefRef, has_source_use: bool) -> bool {
        let (view, def, name) = (self.view, self.view.def(member), self.view.name(member));
        let (facts, hooks) = (view.facts(member.file), rutter_syntax::hooks(view.facts(member.file).family()));
        let around = def.scope.get().and_then(|scope| facts.scope(scope).parent.get()).map(|scope| facts.scope(scope));
        let implements = around.is_some_and(|scope| scope.kind() == ScopeKind::Extension && scope.supers.len > 0);
        let is_implicit = is_implicit(view, member)
            || def.kind().is_executable() && hooks.protocols.has(name)
            || (implements || def.flags.contains(DefFlags::OVERRIDE)) && !has_ancestors(view, member);
        if is_implicit || !view.def(owner).kind().is_type() {
            return is_implicit || !has_source_use;
        }
        let inner = || references_in(view, member);
        let is_hook = || match def.kind().is_executable() {
            true => inner()
                .any(|site| is_foreign(view, site) && view.facts(site.file).str(view.reference(site).name) == name),
            false => inner().any(|site| !is_foreign(view, site)),
        };
        let is_open = def.kind().is_executable() && !def.flags.contains(DefFlags::PRIVATE) && !name.starts_with('_');
        // The cheapest first: a walk asks this of thousands of members.
        let is_foreign_hook = (!has_source_use || is_hook()) && self.accounts.extends_library(owner);
        is_foreign_hook
            || !has_source_use && remembered(&self.searched, owner, || self.looks_up_members(owner))
            || is_open && remembered(&self.given_away, owner, || self.is_given_away(owner))
            || !has_source_use && is_open && self.accounts.is_mixed_into_library(owner)
    }

    fn looks_up_members(&self, ty: DefRef) -> bool {
        let view = self.view;
        [ty].into_iter().chain(ancestors(view, ty).into_iter().map(|base| base.symbol)).any(|ty| {
            let (def, keys) = (view.def(ty), self.keys(ty.file));
            let is_inside = |&site: &Site| (def.start_line..=def.end_line).contains(&view.reference(site).line);
            keys.indexes_itself || keys.reflective.iter().any(is_inside)
        })
    }

    /// Whether the source hands a type or one of its objects to a library, at once or from a variable.
    fn is_given_away(&self, ty: DefRef) -> bool {
        let view = self.view;
        let (mut pending, mut seen) = (vec![ty], FxHashSet::from_iter([ty]));
        while let Some(holder) = pending.pop() {
            let uses = users(view, holder, Wanted::Calls).into_iter().filter(|it| !is_test(view, it.user));
            for found in uses {
                let (facts, expr) = (view.facts(found.site.file), view.reference(found.site).expr);
                if self.arguments(found.site.file).outgoing.contains(&expr) {
                    return true;
                }
                let is_variable = found.user.def.get().is_some_and(|def| facts.def(def).kind().is_data());
                let holds_it = || facts.bindings().iter().any(|it| it.def == found.user.def && it.value == expr);
                if is_variable && holds_it() && seen.insert(found.user) {
                    pending.push(found.user);
                }
            }
        }
        false
    }

    /// Whether a name at the top level is only offered to other files, whose uses lead to it by themselves.
    pub(crate) fn is_export(&self, site: Site) -> bool {
        let (facts, reference) = (self.view.facts(site.file), self.view.reference(site));
        reference.role() == Role::Value
            && !self.view.is_test(site.file)
            && facts.bindings().iter().any(|binding| binding.value == reference.expr)
            && !self.arguments(site.file).all.contains(&reference.expr)
    }

    /// Whether a site at the top level runs only if its file is the program.
    pub(crate) fn is_in_script(&self, site: Site) -> bool {
        let find = || (habits(self.view, site.file).script_start)(self.view.facts(site.file));
        remembered(&self.script_starts, site.file, find).is_some_and(|line| self.view.reference(site).line >= line)
    }

    /// The code that may look up any definition of a file by a name that it computes.
    pub(crate) fn lookups(&self, file: FileId) -> Rc<[DefRef]> {
        let (view, whole) = (self.view, DefRef { file, def: DefId::NONE });
        remembered(&self.lookups, file, || {
            let is_looked_into = |&site: &Site| {
                let reference = view.reference(site);
                reference.role() == Role::Value && self.keys(site.file).searched.contains(&reference.expr)
            };
            let names = habits(view, file).own_names;
            let own = sites_named(view, file, |name| names.contains(&name)).filter(|&site| names_by_value(view, site));
            let sites = view.references(whole).into_iter().filter(is_looked_into).chain(own);
            sites.map(|site| user_of(view, site)).collect()
        })
    }

    /// What a definition's decorators hand it to: the object whose method one is, or those who read what one keeps.
    pub(crate) fn registries(&self, symbol: DefRef) -> Vec<DefRef> {
        let (view, facts, def) = (self.view, self.view.facts(symbol.file), self.view.def(symbol));
        let mut found = Vec::new();
        for decorator in facts.decorators_of(symbol.def).iter() {
            let callee =
                if let Expr::Call { callee, .. } = facts.expr(decorator.expr) { callee } else { decorator.expr };
            let receiver = if let Expr::Member { base, .. } = facts.expr(callee) { Some(base) } else { None };
            for site in references_on(view, symbol.file, decorator.line, def.line) {
                let (Outcome::Resolved(target, _), reference) = (view.outcome(site), view.reference(site)) else {
                    continue;
                };
                if target.def == DefId::NONE {
                    continue;
                }
                if Some(reference.expr) == receiver {
                    found.push(target);
                } else if facts.str(reference.name) == last_name(facts, callee)
                    && view.def(target).kind() == Kind::Function
                {
                    found.extend(remembered(&self.readers, target, || self.readers(target)));
                }
            }
        }
        found
    }

    /// Those who use a variable in which a function, or one inside it, keeps an argument.
    fn readers(&self, function: DefRef) -> Vec<DefRef> {
        let (view, facts) = (self.view, self.view.facts(function.file));
        let is_inside = |def: DefId| facts.def_chain(def).any(|outer| outer == function.def);
        let mut stores = Vec::new();
        for assignment in facts.assignments().iter().filter(|it| is_inside(it.within)) {
            if let Expr::Index { base, .. } = facts.expr(assignment.target) {
                stores.push(base);
            }
        }
        for site in references_in(view, function) {
            if let Expr::Call { callee, .. } = facts.expr(view.reference(site).expr)
                && let Expr::Member { base, name } = facts.expr(callee)
                && STORES.contains(&facts.str(name))
            {
                stores.push(if let Expr::Index { base, .. } = facts.expr(base) { base } else { base });
            }
        }
        let variable = |site: Site| match view.outcome(site) {
            Outcome::Resolved(target, _) if stores.contains(&view.reference(site).expr) => {
                target.def.get().map(|_| target)
            }
            _ => None,
        };
        let variables = references_in(view, function).filter_map(variable).filter(|&it| view.def(it).kind().is_data());
        let uses = variables.flat_map(|variable| users(view, variable, Wanted::Calls));
        uses.map(|it| it.user).filter(|user| user.file != function.file || !is_inside(user.def)).collect()
    }

    fn keys(&self, file: FileId) -> Rc<Keys> {
        let (view, facts) = (self.view, self.view.facts(file));
        remembered(&self.keys, file, || {
            let own = habits(view, file);
            let sites = sites_named(view, file, |name| own.reflection.iter().any(|it| it.0 == name));
            let reflective: Vec<Site> = sites.filter(|&site| is_reflective(view, site)).collect();
            let first_argument = |&site: &Site| match facts.expr(view.reference(site).expr) {
                Expr::Call { args, .. } => facts.list(args).first(),
                _ => None,
            };
            let exprs = facts.exprs().take_while(|_| own.has_members_by_index);
            let indexed = exprs.filter_map(|expr| if let Expr::Index { base, .. } = expr { Some(base) } else { None });
            let mut searched: FxHashSet<ExprId> = indexed.collect();
            let indexes_itself = searched.iter().any(|&base| matches!(facts.expr(base), Expr::This(_)));
            searched.extend(reflective.iter().filter_map(first_argument));
            Rc::new(Keys { reflective, searched, indexes_itself })
        })
    }

    fn arguments(&self, file: FileId) -> Rc<Arguments> {
        let (view, facts) = (self.view, self.view.facts(file));
        remembered(&self.arguments, file, || {
            let mut found = Arguments::default();
            let mut records: FxHashMap<ScopeId, Vec<ExprId>> = FxHashMap::default();
            for binding in facts.bindings().iter() {
                let scope = facts.scope(binding.scope);
                if scope.kind() == ScopeKind::Type && scope.def == DefId::NONE {
                    records.entry(binding.scope).or_default().push(binding.value);
                }
            }
            for site in references_in(view, DefRef { file, def: DefId::NONE }) {
                let (Expr::Call { args, .. } | Expr::New { args, .. }) = facts.expr(view.reference(site).expr) else {
                    continue;
                };
                gather(facts, &records, facts.list(args).iter().collect(), &mut found.all);
                // The language's own functions have no path, or one of one part, and call no methods of ours by name.
                if view.external_path(site).is_some_and(|path| path.contains('.') && !path.starts_with("builtins.")) {
                    gather(facts, &records, facts.list(args).iter().collect(), &mut found.outgoing);
                }
            }
            Rc::new(found)
        })
    }
}

/// Adds some values, with their parts and with what the local variables among them were given.
fn gather(
    facts: Facts<'_>,
    records: &FxHashMap<ScopeId, Vec<ExprId>>,
    mut pending: Vec<ExprId>,
    into: &mut FxHashSet<ExprId>,
) {
    while let Some(id) = pending.pop() {
        if id == ExprId::NONE || !into.insert(id) {
            continue;
        }
        if let Some(Value::Compound(_, parts)) = facts.value(id) {
            pending.extend(facts.list(parts).iter());
        }
        match facts.expr(id) {
            Expr::Named { value, .. } | Expr::Spread(value) => pending.push(value),
            Expr::Record(scope) => pending.extend(records.get(&scope).into_iter().flatten()),
            Expr::Name { name, scope, .. } if scope != ScopeId::FILE => {
                let locals = facts.bindings_named(name).iter().filter(|it| it.scope == scope && it.def == DefId::NONE);
                pending.extend(locals.map(|binding| binding.value));
            }
            _ => {}
        }
    }
}

fn is_foreign(view: &View, site: Site) -> bool {
    matches!(view.outcome(site), Outcome::External(_) | Outcome::Unknown)
}

/// The references on the lines of a definition, or in a whole file.
pub(crate) fn references_in(view: &View, symbol: DefRef) -> impl Iterator<Item = Site> {
    let (first, last) =
        symbol.def.get().map_or((0, u32::MAX), |_| (view.def(symbol).start_line, view.def(symbol).end_line));
    references_on(view, symbol.file, first, last)
}

pub(crate) fn references_on(view: &View, file: FileId, first: u32, last: u32) -> impl Iterator<Item = Site> + use<> {
    let references = view.facts(file).refs();
    let (start, end) =
        (references.partition_point(|it| it.line < first), references.partition_point(|it| it.line <= last));
    (start as u32..end as u32).map(move |index| Site { file, reference: RefId(index) })
}
