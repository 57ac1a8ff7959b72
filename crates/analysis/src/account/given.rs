//! Whether a library is given a type or an object of it. It errs towards yes.

use rustc_hash::FxHashSet;
use rutter_graph::{Site, View};
use rutter_model::{DefFlags, DefRef, Expr, ExprId, Facts, FileId, Outcome, ParamFlags, RefId, Role, Value};
use rutter_syntax::Typing;

use super::hooks_of;
use crate::family::{ancestors, is_type};
use crate::uses::{receiver, user_of};

/// Through how many functions that make a value, and variables that keep it, it is followed.
const MOST_STEPS: usize = 3;
/// How far from where a value is made the calls that it may go into are looked at.
const FAR_LINES: u32 = 100;
const DEEPEST: u32 = 6;

/// With `to_any`, the plain functions of the standard library count too.
pub(super) fn is_given(view: &View, ty: DefRef, to_any: bool) -> bool {
    let search = Search { view, ty, to_any, typing: hooks_of(view, ty.file).typing };
    if ancestors(view, ty).iter().map(|base| base.symbol).chain([ty]).any(|it| search.gives_itself(it)) {
        return true;
    }
    let (mut carriers, mut seen) = (vec![ty], FxHashSet::from_iter([ty]));
    for _ in 0..MOST_STEPS {
        let sites = carriers.iter().flat_map(|&it| view.each_reference(it).map(move |site| (it, site)));
        let mut next = Vec::new();
        for (carrier, site) in sites.filter(|&(carrier, site)| search.has_value(carrier, site)) {
            if search.leaves_at(carrier, site) {
                return true;
            }
            next.extend(search.carrier_around(site).filter(|&it| seen.insert(it)));
        }
        carriers = next;
    }
    false
}

struct Search<'v> {
    view: &'v View,
    ty: DefRef,
    to_any: bool,
    typing: Typing,
}

impl Search<'_> {
    /// As in `register(this)`.
    fn gives_itself(&self, ty: DefRef) -> bool {
        let (view, def) = (self.view, self.view.def(ty));
        let flow = Flow { facts: view.facts(ty.file), source: None };
        sites_on(view, ty.file, def.start_line..=def.end_line).any(|call| {
            let reference = view.reference(call);
            reference.role() == Role::Call && flow.position_in(reference.expr).is_some() && self.is_library(call)
        })
    }

    fn has_value(&self, carrier: DefRef, site: Site) -> bool {
        // A framework that makes the objects of a decorated class calls what it declares, and no more.
        let is_managed =
            carrier == self.ty && !self.to_any && self.view.def(self.ty).flags.contains(DefFlags::DECORATED);
        match self.view.reference(site).role() {
            Role::Import | Role::Inherit => false,
            Role::Call => true,
            Role::Value | Role::Type => !is_managed,
        }
    }

    fn leaves_at(&self, carrier: DefRef, site: Site) -> bool {
        let (view, facts) = (self.view, self.view.facts(site.file));
        let (reference, user) = (view.reference(site), user_of(view, site));
        let flow = Flow { facts, source: Some(reference.expr) };
        let (first, last) =
            user.def.get().map_or((0, u32::MAX), |def| (facts.def(def).start_line, facts.def(def).end_line));
        let near =
            first.max(reference.line.saturating_sub(FAR_LINES))..=last.min(reference.line.saturating_add(FAR_LINES));
        let mut is_only_tested = false;
        for call in sites_on(view, site.file, near).filter(|&it| view.reference(it).role() == Role::Call) {
            let Some(position) = flow.position_in(view.reference(call).expr) else { continue };
            if self.is_library(call) || self.takes_library_type(call, position) {
                return true;
            }
            is_only_tested |= is_outside(view, call);
        }
        match self.typing {
            // A class in a list or a setting is there for whoever reads that.
            Typing::Duck => carrier == self.ty && !is_only_tested && is_passed_on(view, site),
            Typing::Structural => self.is_declared_as_library_type(site, user),
            Typing::Nominal => false,
        }
    }

    fn is_library(&self, site: Site) -> bool {
        is_outside(self.view, site) && (self.to_any || !is_plain(self.view, site))
    }

    /// Whether the value is returned as a library's type, or assigned to a variable of one.
    fn is_declared_as_library_type(&self, site: Site, user: DefRef) -> bool {
        let (view, facts, reference) = (self.view, self.view.facts(site.file), self.view.reference(site));
        let header = user.def.get().map(|def| facts.def(def)).filter(|def| def.kind().is_callable());
        let result = header.and_then(|def| def.scope.get()).map(|scope| facts.scope(scope).result);
        let is_in_header = reference.role() == Role::Type && header.is_some_and(|def| def.line == reference.line);
        // A hidden type has exported methods for some interface, and their parameters may show whose.
        let is_hint = !is_in_header || !view.def(self.ty).flags.is_exposed();
        is_hint && self.library_types_on(site.file, reference.line).next().is_some()
            || !is_in_header
                && header.zip(result).is_some_and(|(def, result)| self.names_library_type(site.file, def.line, result))
    }

    /// Whether a function of the project takes the argument at `position` as a library's interface.
    fn takes_library_type(&self, call: Site, position: usize) -> bool {
        let Outcome::Resolved(callee, _) = self.view.outcome(call) else { return false };
        let facts = self.view.facts(callee.file);
        let Some(def) = callee.def.get().map(|def| facts.def(def)).filter(|_| self.typing == Typing::Structural) else {
            return false;
        };
        let params = def.scope.get().map(|scope| facts.params(facts.scope(scope))).unwrap_or_default();
        let mut open = params.iter().filter(|it| !it.flags.contains(ParamFlags::RECEIVER));
        open.nth(position).is_some_and(|param| self.names_library_type(callee.file, def.line, param.value))
    }

    /// Whether `value`, which is declared on that line, has a library's type.
    fn names_library_type(&self, file: FileId, line: u32, value: ExprId) -> bool {
        let facts = self.view.facts(file);
        self.library_types_on(file, line)
            .any(|ty| Flow { facts, source: Some(self.view.reference(ty).expr) }.reaches(value, DEEPEST))
    }

    fn library_types_on(&self, file: FileId, line: u32) -> impl Iterator<Item = Site> {
        sites_on(self.view, file, line..=line)
            .filter(|&it| self.view.reference(it).role() == Role::Type && self.is_library(it))
    }

    /// The variable that keeps the value, or the function that returns it.
    fn carrier_around(&self, site: Site) -> Option<DefRef> {
        let (view, user) = (self.view, user_of(self.view, site));
        let facts = view.facts(site.file);
        let def = facts.def(user.def.get().filter(|_| !is_type(view, user))?);
        let flow = Flow { facts, source: Some(view.reference(site).expr) };
        (def.kind().is_data() || flow.reaches(facts.scope(def.scope.get()?).result, DEEPEST)).then_some(user)
    }
}

/// Of very many, as in generated code, only the first.
fn sites_on(view: &View, file: FileId, lines: std::ops::RangeInclusive<u32>) -> impl Iterator<Item = Site> {
    const MOST: usize = 2000;
    let references = view.facts(file).refs();
    let (first, end) = (
        references.partition_point(|it| it.line < *lines.start()),
        references.partition_point(|it| it.line <= *lines.end()),
    );
    (first as u32..end as u32).take(MOST).map(move |index| Site { file, reference: RefId(index) })
}

/// Whether what a reference names is used as a whole, and not just before a dot.
pub(super) fn is_passed_on(view: &View, site: Site) -> bool {
    let (facts, reference) = (view.facts(site.file), view.reference(site));
    let next = Site { reference: RefId(site.reference.0 + 1), ..site };
    let is_receiver =
        || next.reference.index() < facts.refs().len() && receiver(view, next) == facts.expr(reference.expr);
    reference.role() == Role::Value && !reference.is_write() && !is_receiver()
}

/// Whether a reference means nothing of the project's.
fn is_outside(view: &View, site: Site) -> bool {
    match view.outcome(site) {
        Outcome::External(_) => true,
        Outcome::Unknown => view.definitions(view.facts(site.file).str(view.reference(site).name)).is_empty(),
        _ => false,
    }
}

fn is_plain(view: &View, site: Site) -> bool {
    let (facts, plain) = (view.facts(site.file), hooks_of(view, site.file).plain_calls);
    let reference = view.reference(site);
    let is_builtin = reference.role() == Role::Type && matches!(facts.expr(reference.expr), Expr::Name { .. });
    match view.external_path(site).and_then(|path| path.split_once(['.', '/'])) {
        Some((library, _)) => plain.has(library),
        None => is_builtin || plain.has(facts.str(reference.name)),
    }
}

/// Where the value of one expression goes within its file.
struct Flow<'f> {
    facts: Facts<'f>,
    /// None for the receiver of the method around.
    source: Option<ExprId>,
}

impl Flow<'_> {
    /// The first argument of a call that it goes into.
    fn position_in(&self, call: ExprId) -> Option<usize> {
        let (Expr::Call { args, .. } | Expr::New { args, .. }) = self.facts.expr(call) else { return None };
        self.facts.list(args).iter().position(|argument| self.reaches(argument, DEEPEST))
    }

    /// Whether `id` is the source, an object of it, or holds one.
    fn reaches(&self, id: ExprId, depth: u32) -> bool {
        const MOST_BINDINGS: usize = 8;
        let facts = self.facts;
        let Some(depth) = depth.checked_sub(1).filter(|_| id != ExprId::NONE) else { return false };
        let any = |list| facts.list(list).iter().any(|part| self.reaches(part, depth));
        if self.source.is_some_and(|source| id == source || facts.plain(id) == source)
            || matches!(facts.value(id), Some(Value::Compound(_, parts)) if any(parts))
        {
            return true;
        }
        match facts.expr(id) {
            Expr::Of(inner) | Expr::Spread(inner) | Expr::Named { value: inner, .. } | Expr::New { ty: inner, .. } => {
                self.reaches(inner, depth)
            }
            Expr::Unwrap { base, .. } | Expr::Item { base, .. } | Expr::Apply { base, .. } => self.reaches(base, depth),
            Expr::This(_) => self.source.is_none(),
            Expr::Tuple(parts) | Expr::Union(parts) => any(parts),
            Expr::Name { name, scope, .. } => {
                let all = facts.bindings_named(name);
                let own = all.slice(all.partition_point(|it| it.scope < scope)..);
                own.iter()
                    .take_while(|it| it.scope == scope)
                    .take(MOST_BINDINGS)
                    .any(|it| self.reaches(it.value, depth))
            }
            _ => false,
        }
    }
}
