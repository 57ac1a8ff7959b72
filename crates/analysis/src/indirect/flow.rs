//! Follows a function from where it is used as a value to where that value is called.
//!
//! It goes forward through variables, fields, tables, arguments and results, in just the files that the value gets to.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::{Keepable, Site, View};
use rutter_model::{
    Binding, CompoundKind, DefFlags, DefId, DefRef, Expr, ExprId, FileId, Kind, List, Outcome, ParamFlags, RefId, Role,
    ScopeId, ScopeKind, Str, Value,
};

use super::structural::scope_of;
use super::surroundings::{Surroundings, Taker, binder};
use crate::candidates::can_mean;
use crate::family::{constructors, inner, kind_of, with_body, with_prototypes};
use crate::languages::calls::calls;
use crate::uses::{Wanted, users};

/// The nearest places are followed first. What lies beyond these says little of one function.
const MOST_STEPS: usize = 4096;
const MOST_FILES: usize = 128;
/// Of the uses that may or may not lead anywhere.
const MOST_STARTS: usize = 32;

/// The methods by which libraries' collections take a value in, and those by which they give it out.
const STORING: [&str; 17] = [
    "Add",
    "TryAdd",
    "add",
    "append",
    "appendleft",
    "emplace",
    "emplace_back",
    "extend",
    "insert",
    "push",
    "push_back",
    "put",
    "putIfAbsent",
    "set",
    "setdefault",
    "unshift",
    "update",
];
const FETCHING: [&str; 26] = [
    "ForEach",
    "GetValueOrDefault",
    "Values",
    "as_ref",
    "at",
    "clone",
    "copy",
    "each",
    "entries",
    "expect",
    "fetch",
    "filter",
    "find",
    "forEach",
    "for_each",
    "get",
    "getOrDefault",
    "items",
    "iter",
    "map",
    "pop",
    "popleft",
    "second",
    "shift",
    "unwrap",
    "values",
];
/// Those by which a function, or an object that stands for one, is run.
const RUNNING: [&str; 8] = ["Invoke", "accept", "apply", "call", "handle", "invoke", "run", "test"];

/// How a value has the function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Held<'v> {
    Itself,
    /// It came out of a call that was given the function, and so may be a function that calls it, or anything else.
    Wrapped,
    /// As an element, at any depth, or under this key.
    Inside(Option<&'v str>),
}

#[derive(Clone, Copy)]
struct Carrier<'v> {
    file: FileId,
    expr: ExprId,
    held: Held<'v>,
    /// The last reference that the value passed, if that is in the same statement.
    site: Option<Site>,
    /// The last variable, field or function that handed it on.
    via: Option<DefRef>,
    /// It came in through a parameter, so other callers of this function do not get it back.
    is_argument: bool,
    /// It was taken out of a collection, and so may be the function as well as another collection.
    is_element: bool,
}

impl Carrier<'_> {
    fn new(file: FileId, expr: ExprId) -> Self {
        Self { file, expr, held: Held::Itself, site: None, via: None, is_argument: false, is_element: false }
    }

    fn may_be_called(self) -> bool {
        self.is_element || !matches!(self.held, Held::Inside(_))
    }
}

struct Flow<'v> {
    view: &'v View,
    /// Whether a read counts as a call where the index has not kept what becomes of it.
    counts_reads: bool,
    files: FxHashMap<FileId, Arc<Surroundings>>,
    pending: VecDeque<Carrier<'v>>,
    seen: FxHashSet<(FileId, ExprId, Held<'v>)>,
    holders: FxHashSet<(DefRef, Held<'v>)>,
    calls: Vec<Call>,
}

/// A site, with the definition through which it gets the function, if any.
pub(super) type Call = (Site, Option<DefRef>);

/// The calls of a function that was used as a value, or that an object literal has.
pub(super) fn calls_of_value(view: &View, function: DefRef) -> Vec<Call> {
    let mut flow = Flow::new(view, true);
    flow.start(function);
    flow.run()
}

/// The calls of `method` on the objects of its `class` that code keeps in a field or a variable, whatever type that
/// seems to have. An object that is itself called is followed from wherever it is made.
pub(super) fn calls_on_objects(view: &View, class: DefRef, method: DefRef) -> Vec<Call> {
    let is_called = calls(view.facts(method.file).language_id()).call_method == view.name(method);
    let held = if is_called { Held::Wrapped } else { Held::Inside(Some(view.name(method))) };
    let mut flow = Flow::new(view, false);
    let makings = constructors(view, class).into_iter().chain([class]).flat_map(|it| view.each_reference(it));
    for site in makings.filter(|site| is_called || !view.is_test(site.file)).take(MOST_STARTS) {
        let reference = view.reference(site);
        let carrier = Carrier { held, ..Carrier::new(site.file, reference.expr) };
        match reference.role() {
            Role::Call if is_called => flow.first_use(site, carrier),
            Role::Call | Role::Value if !is_called => _ = flow.store_by_place(site, carrier),
            _ => {}
        }
    }
    flow.run()
}

impl<'v> Flow<'v> {
    fn new(view: &'v View, counts_reads: bool) -> Self {
        let (files, pending, seen, holders) = Default::default();
        Self { view, counts_reads, files, pending, seen, holders, calls: Vec::new() }
    }

    fn run(mut self) -> Vec<Call> {
        for _ in 0..MOST_STEPS {
            let Some(carrier) = self.pending.pop_front() else { break };
            self.step(carrier);
        }
        self.calls
    }

    fn start(&mut self, function: DefRef) {
        let (view, facts) = (self.view, self.view.facts(function.file));
        let is_value = |site: &Site| {
            let reference = view.reference(*site);
            reference.role() == Role::Value && !reference.is_write() && reference.framework.get().is_none()
        };
        let proven = with_prototypes(view, function).into_iter().flat_map(|part| view.each_reference(part));
        // A name that is read far and wide is that of some field.
        let possible: Vec<Site> = view.each_possible_reference(function).filter(is_value).take(MOST_STARTS).collect();
        let possible = if possible.len() < MOST_STARTS { possible } else { Vec::new() };
        for site in proven.filter(is_value).chain(possible) {
            self.first_use(site, Carrier::new(site.file, view.reference(site).expr));
        }
        let is_object =
            |scope: &ScopeId| facts.defs().get(facts.scope(*scope).def.index()).is_none_or(|it| it.kind().is_data());
        if let Some(object) = scope_of(view, function).filter(is_object)
            && let Some(maker) = self.surroundings(function.file).and_then(|it| it.maker(object))
        {
            self.push(Carrier { held: Held::Inside(Some(view.name(function))), ..Carrier::new(function.file, maker) });
        }
        for decorator in facts.decorators_of(function.def) {
            self.decorate(decorator.expr, decorator.line, Carrier::new(function.file, ExprId::NONE));
        }
    }

    /// Where the index has not kept what takes a use, its place tells.
    fn first_use(&mut self, site: Site, carrier: Carrier<'v>) {
        let Some(around) = self.surroundings(site.file) else { return };
        let facts = self.view.facts(site.file);
        if !around.takers(carrier.expr).is_empty() {
            self.push(carrier);
        } else if !self.store_by_place(site, carrier)
            && let Expr::Name { scope, .. } = facts.expr(carrier.expr)
            // A function's written type stands for what it returns.
            && matches!(facts.expr(facts.scope(scope).result), Expr::Of(_))
        {
            self.give_back(scope, Carrier { held: Held::Wrapped, ..carrier });
        }
    }

    /// Stores a use that stands after a key or an assignment's target, or in a variable's value. False for any other.
    fn store_by_place(&mut self, site: Site, carrier: Carrier<'v>) -> bool {
        const NEAREST: usize = 16;
        let (facts, reference) = (self.view.facts(site.file), self.view.reference(site));
        let before = facts.refs().slice(..site.reference.index()).iter().enumerate().rev();
        let target = before.take(NEAREST).take_while(|(_, it)| it.line == reference.line).find(|(_, it)| it.is_write());
        let owner = Some(DefRef { file: site.file, def: reference.within });
        match (self.key_before(site), target) {
            (None, Some((index, _))) => self.store_at(Site { reference: RefId(index as u32), ..site }, carrier),
            (field, _) => match field.or(owner.filter(|&it| kind_of(self.view, it).is_some_and(Kind::is_data))) {
                Some(holder) => self.hold(holder, carrier),
                None => return false,
            },
        }
        true
    }

    /// A decorator is given the function, or makes a function that is.
    fn decorate(&mut self, expr: ExprId, line: u32, carrier: Carrier<'v>) {
        let (view, facts) = (self.view, self.view.facts(carrier.file));
        let refs = facts.refs().slice(facts.refs().partition_point(|it| it.line < line)..);
        let applies = |call| call == expr || matches!(facts.expr(call), Expr::Call { callee, .. } if callee == expr);
        let mut on_line = refs.indexes().zip(refs).take_while(|(_, it)| it.line == line);
        let Some((index, _)) = on_line.find(|(_, it)| applies(it.expr)) else { return };
        let Some(decorator) = self.target(Site { file: carrier.file, reference: RefId(index) }) else { return };
        let takers: Vec<DefRef> = match facts.expr(expr) {
            Expr::Call { .. } => {
                let made = inner(view, decorator).map(|def| DefRef { def, ..decorator });
                made.filter(|&it| view.def(it).parent == decorator.def).collect()
            }
            _ => vec![decorator],
        };
        takers.into_iter().for_each(|taker| self.pass(taker, Slot::Place(0), carrier));
    }

    fn surroundings(&mut self, file: FileId) -> Option<Arc<Surroundings>> {
        if !self.files.contains_key(&file) && self.files.len() < MOST_FILES {
            self.files.insert(file, self.view.kept_for_file(file, || Surroundings::of(self.view.facts(file))));
        }
        self.files.get(&file).cloned()
    }

    fn push(&mut self, carrier: Carrier<'v>) {
        if self.seen.insert((carrier.file, carrier.expr, carrier.held)) {
            self.pending.push_back(carrier);
        }
    }

    fn site_of(&mut self, file: FileId, expr: ExprId) -> Option<Site> {
        Some(Site { file, reference: self.surroundings(file)?.reference(expr)? })
    }

    fn target(&self, site: Site) -> Option<DefRef> {
        let Outcome::Resolved(target, _) = self.view.outcome(site) else { return None };
        target.def.get().map(|_| with_body(self.view, target))
    }

    fn step(&mut self, carrier: Carrier<'v>) {
        let Some(around) = self.surroundings(carrier.file) else { return };
        let site = self.site_of(carrier.file, carrier.expr).or(carrier.site);
        let (carrier, facts) = (Carrier { site, ..carrier }, self.view.facts(carrier.file));
        let takers = around.takers(carrier.expr);
        // `table[key]()` and `make()()` leave only the reference to the table or the maker.
        if self.counts_reads && takers.is_empty() && carrier.via.is_some() && carrier.held != Held::Wrapped {
            let is_run = |site: &Site| {
                let reference = self.view.reference(*site);
                !reference.is_write()
                    && !is_key(self.view, *site)
                    && facts.caller(reference).is_none_or(|it| facts.def(it).kind().is_executable())
            };
            self.calls.extend(site.filter(is_run).map(|site| (site, carrier.via)));
        }
        for &taker in takers {
            match taker {
                Taker::Expr(outer) => self.enter(outer, carrier),
                Taker::Target(target) => self.store(target, carrier),
                Taker::Binding(index) => match facts.bindings().at(index as usize) {
                    Binding { def: DefId::NONE, name, scope, .. } => self.bind(name, scope, carrier),
                    Binding { def, .. } => self.hold(DefRef { file: carrier.file, def }, carrier),
                },
                Taker::Result(scope) => self.give_back(scope, carrier),
            }
        }
    }

    /// The expression `outer` has the carrier for an operand.
    fn enter(&mut self, outer: ExprId, carrier: Carrier<'v>) {
        let (facts, held) = (self.view.facts(carrier.file), carrier.held);
        let contained = if let Held::Inside(_) = held { held } else { Held::Inside(None) };
        let held = match (facts.value(outer), facts.expr(outer)) {
            (Some(Value::Compound(CompoundKind::Entry, parts)), _) => {
                let key = facts.list(parts).first().and_then(|key| facts.string(key));
                let field = carrier.site.and_then(|site| self.key_before(site));
                if let Some(field) = field.filter(|&it| Some(self.view.name(it)) == key) {
                    return self.hold(field, carrier);
                }
                if let Held::Inside(_) = held { held } else { Held::Inside(key) }
            }
            (Some(Value::Compound(CompoundKind::List | CompoundKind::Map, parts)), _) => {
                match self.field_by_place(outer, parts, carrier) {
                    Some(field) => return self.hold(field, carrier),
                    None => contained,
                }
            }
            (Some(Value::Compound(CompoundKind::Either | CompoundKind::Cast, _)), _) => held,
            (Some(_), _) => return,
            (_, Expr::Call { callee, .. } | Expr::New { ty: callee, .. }) if callee == carrier.expr => {
                // A class has the methods of the objects that it makes.
                if !self.counts_reads && matches!(held, Held::Inside(_)) {
                    return self.push(Carrier { expr: outer, ..carrier });
                }
                let site = self.site_of(carrier.file, outer).or(carrier.site).filter(|_| carrier.may_be_called());
                return self.calls.extend(site.map(|site| (site, carrier.via)));
            }
            (_, Expr::Call { callee, args } | Expr::New { ty: callee, args }) => {
                return self.give(outer, callee, args, carrier);
            }
            (_, Expr::Member { name, .. }) => return self.reach(outer, facts.str(name), carrier),
            (_, Expr::Tuple(_)) => contained,
            (_, Expr::TypeOf(_)) if self.counts_reads => return,
            (_, Expr::Item { .. }) if held == Held::Wrapped => held,
            (_, Expr::Index { .. } | Expr::Element(_) | Expr::Item { .. }) => match held {
                Held::Inside(_) => return self.push(Carrier { expr: outer, is_element: true, ..carrier }),
                Held::Itself | Held::Wrapped => return,
            },
            _ => held,
        };
        self.push(Carrier { expr: outer, held, ..carrier });
    }

    /// `member` is the member `name` of the carrier.
    fn reach(&mut self, member: ExprId, name: &str, carrier: Carrier<'v>) {
        let facts = self.view.facts(carrier.file);
        let Some(around) = self.surroundings(carrier.file) else { return };
        if carrier.held == Held::Inside(Some(name)) {
            return self.push(Carrier { expr: member, held: Held::Itself, ..carrier });
        }
        for taker in around.takers(member) {
            let &Taker::Expr(call) = taker else { continue };
            let Expr::Call { callee, args } = facts.expr(call) else { continue };
            let site = self.site_of(carrier.file, call);
            if callee != member {
                continue;
            }
            match carrier.held {
                Held::Inside(_) if FETCHING.contains(&name) => {
                    let carrier = Carrier { is_element: true, ..carrier };
                    self.push(Carrier { expr: call, ..carrier });
                    for argument in facts.list(args) {
                        let Expr::Function(closure) = facts.expr(argument) else { continue };
                        facts.params(facts.scope(closure)).iter().for_each(|it| self.bind(it.name, closure, carrier));
                    }
                }
                Held::Itself if matches!(name, "as_ref" | "bind" | "clone" | "expect" | "unwrap") => {
                    self.push(Carrier { expr: call, ..carrier });
                }
                // A function is run by whatever method its interface has: `call`, `apply`, `run`, `Invoke`.
                Held::Itself => self.calls.extend(site.map(|site| (site, carrier.via))),
                // So is one that has just come out of a collection.
                Held::Inside(_) if RUNNING.contains(&name) => self.calls.extend(site.map(|site| (site, carrier.via))),
                Held::Inside(_) | Held::Wrapped => {}
            }
        }
    }

    /// The carrier is one of the `args` of `call`.
    fn give(&mut self, call: ExprId, callee: ExprId, args: List, carrier: Carrier<'v>) {
        let facts = self.view.facts(carrier.file);
        let site = self.site_of(carrier.file, call).or_else(|| self.site_of(carrier.file, callee));
        let is_named = |it: &ExprId| matches!(facts.expr(*it), Expr::Named { .. });
        let slot = match facts.expr(carrier.expr) {
            // The attributes of a tag are the members of its one argument.
            Expr::Named { name, .. }
                if facts.list(args).first().is_some_and(|it| facts.expr(it) == Expr::Spread(ExprId::NONE)) =>
            {
                let props = Carrier { held: Held::Inside(Some(facts.str(name))), ..carrier };
                return site
                    .and_then(|site| self.target(site))
                    .into_iter()
                    .for_each(|it| self.pass(it, Slot::Place(0), props));
            }
            Expr::Named { name, .. } => Slot::Name(facts.str(name)),
            _ => Slot::Place(
                facts.list(args).iter().filter(|it| !is_named(it)).take_while(|&it| it != carrier.expr).count(),
            ),
        };
        match (site.and_then(|site| self.target(site)), facts.expr(callee)) {
            (Some(target), _) => self.pass(target, slot, carrier),
            (None, Expr::Member { base, name }) if STORING.contains(&facts.str(name)) => {
                return self.store_inside(base, carrier);
            }
            _ => {}
        }
        let held = if let Held::Inside(_) = carrier.held { carrier.held } else { Held::Wrapped };
        // Whatever is done with a table, a result that nothing takes is no call of its functions.
        let is_taken = self.surroundings(carrier.file).is_some_and(|it| !it.takers(call).is_empty());
        if is_taken {
            self.push(Carrier { expr: call, held, ..carrier });
        }
    }

    /// Into a parameter of a function, or of what makes a type, or else into a field of that type.
    fn pass(&mut self, callee: DefRef, slot: Slot<'_>, carrier: Carrier<'v>) {
        let view = self.view;
        let made = constructors(view, callee);
        if !made.is_empty() {
            return made.into_iter().for_each(|constructor| self.pass(constructor, slot, carrier));
        }
        let (facts, def) = (view.facts(callee.file), view.def(callee));
        let Some(scope) = def.scope.get() else { return };
        let mut params = facts.params(facts.scope(scope)).iter().filter(|it| !it.flags.contains(ParamFlags::RECEIVER));
        let param = match slot {
            Slot::Name(name) => params.find(|it| facts.str(it.name) == name),
            Slot::Place(place) => params
                .enumerate()
                .find(|(at, it)| *at == place || it.flags.contains(ParamFlags::VARIADIC))
                .map(|it| it.1),
        };
        let carrier = Carrier { file: callee.file, is_argument: true, ..carrier };
        if let Some(param) = param {
            let held = if param.flags.contains(ParamFlags::VARIADIC) { Held::Inside(None) } else { carrier.held };
            // Its variable may have a mark before the name.
            let is_marked = |row: &Binding| {
                row.scope == scope && facts.str(row.name).strip_prefix('$') == Some(facts.str(param.name))
            };
            let is_bound = binder(facts, param.name, scope) == Some(scope);
            let marked =
                if is_bound || param.name == Str::NONE { None } else { facts.bindings().iter().find(is_marked) };
            self.bind(marked.map_or(param.name, |row| row.name), scope, Carrier { held, ..carrier });
        }
        // A constructor's parameter may declare a field, and a record has no constructor that is written out.
        let owner = if def.kind() == Kind::Constructor { DefRef { def: def.parent, ..callee } } else { callee };
        let slot = param.map_or(slot, |param| Slot::Name(facts.str(param.name)));
        if let Some(field) = self.field(owner, slot) {
            self.hold(field, carrier);
        }
    }

    fn field(&self, ty: DefRef, slot: Slot<'_>) -> Option<DefRef> {
        let view = self.view;
        kind_of(view, ty).filter(|kind| kind.is_type())?;
        let is_field = |it: &DefRef| {
            let def = view.def(*it);
            def.parent == ty.def
                && matches!(def.kind(), Kind::Field | Kind::Property)
                && !def.flags.contains(DefFlags::STATIC)
        };
        let mut fields = inner(view, ty).map(|def| DefRef { def, ..ty }).filter(is_field);
        match slot {
            Slot::Name(name) => fields.find(|&it| view.name(it) == name),
            Slot::Place(place) => fields.nth(place),
        }
    }

    /// The field that a part of `list` fills by its place, if the list is written for a struct or an array of them.
    fn field_by_place(&mut self, list: ExprId, parts: List, carrier: Carrier<'v>) -> Option<DefRef> {
        let (facts, around) = (self.view.facts(carrier.file), self.surroundings(carrier.file)?);
        let outer = |inner: &ExprId| match around.takers(*inner).first()? {
            &Taker::Expr(outer) => facts.value(outer).map(|_| outer),
            _ => None,
        };
        let typed =
            std::iter::successors(Some(list), outer).map(|it| facts.expr(it)).find(|it| *it != Expr::Unknown)?;
        let mut ty = match typed {
            Expr::Named { value, .. } => value,
            Expr::Of(ty) => ty,
            _ => return None,
        };
        loop {
            ty = match facts.expr(ty) {
                Expr::Of(inner) | Expr::Named { value: inner, .. } => inner,
                Expr::Apply { args, .. } => facts.list(args).last()?,
                _ => break,
            };
        }
        let named = self.site_of(carrier.file, ty).and_then(|site| self.target(site))?;
        let place = facts.list(parts).iter().position(|part| part == carrier.expr)?;
        let is_entry = facts.parts(carrier.expr, CompoundKind::Entry).is_some();
        self.field(named, Slot::Place(place)).filter(|_| !is_entry && self.view.def(named).kind() == Kind::Struct)
    }

    /// The field that the reference before `site` names as a key: `.key = value`.
    fn key_before(&self, site: Site) -> Option<DefRef> {
        let before = Site { reference: RefId(site.reference.0.checked_sub(1)?), ..site };
        self.target(before).filter(|&it| is_key(self.view, before) && self.view.def(it).kind() == Kind::Field)
    }

    fn store(&mut self, target: ExprId, carrier: Carrier<'v>) {
        match (self.view.facts(carrier.file).expr(target), self.site_of(carrier.file, target)) {
            (Expr::Index { base, .. }, _) => self.store_inside(base, carrier),
            (_, Some(site)) => self.store_at(site, carrier),
            (Expr::Name { name, scope, .. }, _) => {
                let binder = binder(self.view.facts(carrier.file), name, scope);
                binder.into_iter().for_each(|scope| self.bind(name, scope, carrier));
            }
            _ => {}
        }
    }

    fn store_inside(&mut self, container: ExprId, carrier: Carrier<'v>) {
        let held = if let Held::Inside(_) = carrier.held { carrier.held } else { Held::Inside(None) };
        // `table.setdefault(key, []).append(value)`
        match self.view.facts(carrier.file).expr(container) {
            Expr::Call { callee, .. } if let Expr::Member { base, .. } = self.view.facts(carrier.file).expr(callee) => {
                self.store_inside(base, carrier);
            }
            _ => self.store(container, Carrier { held, ..carrier }),
        }
    }

    fn store_at(&mut self, site: Site, carrier: Carrier<'v>) {
        let view = self.view;
        match view.outcome(site) {
            Outcome::Resolved(holder, _) if kind_of(view, holder).is_some_and(Kind::is_data) => {
                self.hold(holder, carrier)
            }
            Outcome::Unknown if carrier.held == Held::Itself => {
                let facts = view.facts(site.file);
                let mut namesakes = view.unresolved(facts.str(view.reference(site).name));
                namesakes.retain(|&it| {
                    view.reference(it).role() == Role::Call && view.facts(it.file).family() == facts.family()
                });
                self.calls.extend(namesakes.into_iter().map(|call| (call, carrier.via)));
            }
            _ => {}
        }
    }

    /// Into a variable or a field, and on to wherever that is used.
    fn hold(&mut self, holder: DefRef, carrier: Carrier<'v>) {
        let view = self.view;
        if !self.holders.insert((holder, carrier.held)) {
            return;
        }

        for site in self.sites_of(holder, carrier.held == Held::Itself) {
            let (reference, via) = (view.reference(site), Some(holder));
            match reference.role() {
                Role::Call if carrier.may_be_called() => self.calls.push((site, via)),
                Role::Call if self.counts_reads => {}
                Role::Call | Role::Value if !reference.is_write() => {
                    let (file, expr) = (site.file, reference.expr);
                    self.push(Carrier { file, expr, site: None, via, is_argument: false, ..carrier });
                }
                _ => {}
            }
        }
    }

    /// The proven uses of a definition. Of those that only share its name, the calls say enough.
    fn sites_of(&self, symbol: DefRef, with_possible: bool) -> Vec<Site> {
        let view = self.view;
        let proven = users(view, symbol, Wanted::Everything).into_iter().map(|it| it.site);
        let is_call = |&site: &Site| view.reference(site).role() == Role::Call && can_mean(view, site, symbol);
        let calls = || PossibleCalls(view.each_possible_reference(symbol).filter(is_call).collect());
        let possible = with_possible.then(|| view.kept_for_symbol(symbol, calls));
        proven.chain(possible.iter().flat_map(|calls| calls.0.iter().copied())).collect()
    }

    /// Into a local variable or a parameter.
    fn bind(&mut self, name: Str, scope: ScopeId, carrier: Carrier<'v>) {
        let Some(around) = self.surroundings(carrier.file) else { return };
        let facts = self.view.facts(carrier.file);
        // A pattern in the place of a parameter has no name, and takes its parts from the parameter itself.
        let declared = facts.params(facts.scope(scope)).iter().filter(|it| it.name == name).map(|it| it.value);
        let uses = match facts.str(name) {
            "" => around.parameters(scope).iter().copied().chain(declared.filter_map(ExprId::get)).collect(),
            _ if facts.scope(scope).kind() == ScopeKind::Type => return,
            _ => around.uses_of_local(facts, name, scope),
        };
        uses.into_iter().for_each(|expr| self.push(Carrier { expr, site: None, ..carrier }));
    }

    /// Out of a function, to its callers. A closure that gives it back is taken for it.
    fn give_back(&mut self, function: ScopeId, carrier: Carrier<'v>) {
        let view = self.view;
        let Some(def) = view.facts(carrier.file).scope(function).def.get() else {
            let closure = self.surroundings(carrier.file).and_then(|it| it.maker(function));
            return closure.into_iter().for_each(|expr| self.push(Carrier { expr, ..carrier }));
        };
        let maker = DefRef { file: carrier.file, def };
        if view.def(maker).kind() == Kind::Property {
            return self.hold(maker, carrier);
        }
        if carrier.is_argument || !self.holders.insert((maker, carrier.held)) {
            return;
        }
        for call in self.sites_of(maker, true).into_iter().filter(|&it| view.reference(it).role() == Role::Call) {
            let (file, reference) = (call.file, view.reference(call));
            let decorated = DefRef { file, def: reference.within };
            // What a decorator gives back takes the place of the function below it.
            if reference.within != DefId::NONE && reference.line < view.def(decorated).line {
                self.hold(decorated, carrier);
            } else {
                self.push(Carrier { file, expr: reference.expr, site: None, via: Some(maker), ..carrier });
            }
        }
    }
}

/// The unproven calls that may mean a symbol. Many values pass through the same few, such as a `get`.
struct PossibleCalls(Vec<Site>);

impl Keepable for PossibleCalls {
    fn bytes(&self) -> usize {
        size_of_val(&*self.0)
    }
}

/// Which parameter or field an argument is for.
#[derive(Clone, Copy)]
enum Slot<'n> {
    Place(usize),
    Name(&'n str),
}

/// Whether a member is named on a type's value that no code computes, as the keys of a struct's literal are.
fn is_key(view: &View, site: Site) -> bool {
    let facts = view.facts(site.file);
    let is_made_up = |base| {
        let operand = |id: &ExprId| match facts.expr(*id) {
            Expr::Unwrap { base, .. } | Expr::Index { base, .. } | Expr::Element(base) => Some(base),
            _ => None,
        };
        std::iter::successors(Some(base), operand)
            .last()
            .is_some_and(|it| matches!(facts.expr(it), Expr::Of(_) | Expr::Named { .. }) && facts.value(it).is_none())
    };
    matches!(facts.expr(view.reference(site).expr), Expr::Member { base, .. } if is_made_up(base))
}
