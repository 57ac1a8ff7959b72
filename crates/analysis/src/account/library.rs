//! How a library gets hold of a type or an object, and so of its members.

use rustc_hash::FxHashSet;
use rutter_graph::{Site, View};
use rutter_model::{
    DefFlags, DefId, DefRef, Expr, ExprId, Facts, FileId, Name, Outcome, RefId, Role, ScopeId, ScopeKind, Value,
};
use rutter_syntax::{Hooks, Typing};

use super::Accounts;
use crate::family::{ancestors, descendants, is_type, parts, supers};
use crate::uses::{receiver, user_of};

/// What is asked once of each type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Question {
    Extends,
    IsMixedIn,
    IsGiven,
    IsPassed,
    IsScannedFor,
    IsMentioned,
    IsReopened,
    Escapes,
    LooksUp,
}

fn hooks_of(view: &View, file: FileId) -> &'static Hooks {
    rutter_syntax::hooks(view.facts(file).family())
}

impl Accounts<'_> {
    /// Whether a type has a supertype, at any distance, that the project does not hold.
    pub(super) fn extends_library(&self, ty: DefRef) -> bool {
        let view = self.view;
        let names_one = |ty: DefRef| {
            let own = |part: DefRef| {
                view.def(part).scope.get().is_some_and(|scope| has_unknown_super(view, part.file, scope, Some(ty)))
            };
            parts(view, ty).into_iter().any(own)
        };
        self.owners
            .get((ty, Question::Extends), || names_one(ty) || ancestors(view, ty).iter().any(|it| names_one(it.symbol)))
    }

    /// Whether one of its subtypes does, so that the library's code may call what this one adds.
    pub(super) fn is_mixed_into_library(&self, ty: DefRef) -> bool {
        self.owners.get((ty, Question::IsMixedIn), || {
            descendants(self.view, ty).iter().any(|it| self.extends_library(it.symbol))
        })
    }

    /// Whether a library is given the type, a subtype, or an object of one. With `to_any`, the standard library counts.
    pub(super) fn is_given_away(&self, ty: DefRef, to_any: bool) -> bool {
        self.owners.get((ty, if to_any { Question::IsPassed } else { Question::IsGiven }), || {
            let mut family = [ty].into_iter().chain(descendants(self.view, ty).into_iter().map(|it| it.symbol));
            family.any(|ty| is_given(self.view, ty, to_any))
        })
    }

    /// Whether an object or a module is used as a whole anywhere, and not just before a dot.
    pub(super) fn escapes(&self, symbol: DefRef) -> bool {
        self.owners.get((symbol, Question::Escapes), || {
            self.view.each_reference(symbol).any(|site| is_passed_on(self.view, site))
        })
    }

    /// Whether code that defines or names the type also looks for subtypes.
    pub(super) fn is_scanned_for(&self, base: DefRef) -> bool {
        self.owners.get((base, Question::IsScannedFor), || {
            let (view, scanners) = (self.view, hooks_of(self.view, base.file).scanners);
            let files: FxHashSet<FileId> = view.each_reference(base).map(|site| site.file).chain([base.file]).collect();
            let scanners = FxHashSet::from_iter(scanners.iter());
            files.into_iter().any(|file| view.facts(file).strings().any(|it| scanners.contains(it)))
        })
    }
}

/// Whether a scope names a supertype that is none of `ty`'s in the project, nor a plain one of the standard library.
pub(super) fn has_unknown_super(view: &View, file: FileId, scope: ScopeId, ty: Option<DefRef>) -> bool {
    let (facts, plain) = (view.facts(file), hooks_of(view, file).plain_bases);
    let known = ty.map(|ty| supers(view, ty)).unwrap_or_default();
    facts.list(facts.scope(scope).supers).iter().any(|id| match last_name(facts, id) {
        Some(name) => !name.is_empty() && !plain.has(name) && known.iter().all(|&(base, _)| view.name(base) != name),
        None => true,
    })
}

/// Empty for a type that the language adds by itself.
fn last_name(facts: Facts<'_>, mut id: ExprId) -> Option<&str> {
    loop {
        id = match facts.expr(id) {
            Expr::Name { name, .. } | Expr::Member { name, .. } | Expr::Path { name, .. } => {
                return Some(facts.str(name));
            }
            Expr::Builtin(_) => return Some(""),
            Expr::New { ty, .. } => ty,
            Expr::Apply { base, .. } | Expr::Index { base, .. } | Expr::Of(base) | Expr::TypeOf(base) => base,
            _ => return None,
        };
    }
}

/// The scope that has a definition as its member.
pub(super) fn holder(view: &View, member: DefRef) -> Option<ScopeId> {
    let facts = view.facts(member.file);
    let def = facts.def(member.def);
    let bound = || facts.bindings_named(def.name).iter().find(|it| it.def == member.def).map(|it| it.scope);
    let around = || facts.scope(def.scope.get()?).parent.get();
    bound().or_else(around).filter(|&scope| matches!(facts.scope(scope).kind(), ScopeKind::Type | ScopeKind::Extension))
}

fn is_passed_on(view: &View, site: Site) -> bool {
    let (facts, reference) = (view.facts(site.file), view.reference(site));
    let next = Site { reference: RefId(site.reference.0 + 1), ..site };
    let is_receiver =
        || next.reference.index() < facts.refs().len() && receiver(view, next) == facts.expr(reference.expr);
    reference.role() == Role::Value && !reference.is_write() && !is_receiver()
}

/// Whether a class is one of a library's, which the project opens again.
pub(super) fn is_reopened(view: &View, ty: DefRef) -> bool {
    let (facts, known) = (view.facts(ty.file), hooks_of(view, ty.file).reopened);
    if known.iter().next().is_none() || !view.def(ty).flags.contains(DefFlags::PARTIAL) {
        return false;
    }
    let plain = |text: &str| text.replace(['_', '-'], "").to_lowercase();
    let qualified = facts.qualified_name(ty.def);
    let outermost = qualified.split('.').next().unwrap_or_default();
    let is_required = |(reference, outcome): (rutter_model::Ref, Outcome)| {
        reference.role() == Role::Import
            && !matches!(outcome, Outcome::Resolved(..))
            && facts.str(reference.name).split('/').next().is_some_and(|library| plain(library) == plain(outermost))
    };
    let is_misplaced = || {
        qualified.contains('.') && qualified.split('.').all(|name| !plain(view.path(ty.file)).contains(&plain(name)))
    };
    known.has(outermost) || facts.refs().iter().zip(view.outcomes(ty.file)).any(is_required) || is_misplaced()
}

/// Follows a type's values through what makes or keeps them, a few steps far, to an argument of a library's function.
fn is_given(view: &View, ty: DefRef, to_any: bool) -> bool {
    const MOST_STEPS: usize = 3;
    let typing = hooks_of(view, ty.file).typing;
    let (mut carriers, mut seen) = (vec![ty], FxHashSet::from_iter([ty]));
    for _ in 0..MOST_STEPS {
        let mut next = Vec::new();
        for (carrier, site) in carriers.iter().flat_map(|&it| view.each_reference(it).map(move |site| (it, site))) {
            let (facts, reference) = (view.facts(site.file), view.reference(site));
            if matches!(reference.role(), Role::Import | Role::Inherit) {
                continue;
            }
            let (user, flow) = (user_of(view, site), Flow { facts, source: reference.expr });
            let lines =
                user.def.get().map_or((reference.line, u32::MAX), |def| (reference.line, facts.def(def).end_line));
            let start =
                user.def.get().map_or(reference.line.saturating_sub(FAR_LINES), |def| facts.def(def).start_line);
            let mut is_only_tested = false;
            for other in sites_on(facts, site.file, start, lines.1.min(lines.0.saturating_add(FAR_LINES))) {
                let named = view.reference(other);
                let is_argument = || named.role() == Role::Call && flow.is_argument_of(named.expr);
                let is_declared_as = typing == Typing::Structural
                    && named.role() == Role::Type
                    && [start, reference.line].contains(&named.line);
                if (is_declared_as || is_argument()) && is_outside(view, other) {
                    if to_any || !is_plain(view, other) {
                        return true;
                    }
                    is_only_tested = true;
                }
            }
            // A class in a list or a setting is there for whoever reads that.
            if carrier == ty && typing == Typing::Duck && !is_only_tested && is_passed_on(view, site) {
                return true;
            }
            let carries = |def: DefId| {
                let def = facts.def(def);
                def.kind().is_data()
                    || def
                        .scope
                        .get()
                        .is_some_and(|it| def.line == reference.line || flow.reaches(facts.scope(it).result, DEEPEST))
            };
            next.extend(
                user.def.get().filter(|&def| !is_type(view, user) && carries(def) && seen.insert(user)).map(|_| user),
            );
        }
        carriers = next;
    }
    false
}

/// How far from where a value is made the calls that it may go into are looked at.
const FAR_LINES: u32 = 100;
const DEEPEST: u32 = 6;

fn sites_on(facts: Facts<'_>, file: FileId, first_line: u32, last_line: u32) -> impl Iterator<Item = Site> {
    let at = |line: u32| facts.refs().partition_point(|it| it.line < line) as u32;
    (at(first_line.max(last_line.saturating_sub(2 * FAR_LINES)))..at(last_line.saturating_add(1)))
        .map(move |index| Site { file, reference: RefId(index) })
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
    source: ExprId,
}

impl Flow<'_> {
    fn is_argument_of(&self, call: ExprId) -> bool {
        let (Expr::Call { args, .. } | Expr::New { args, .. }) = self.facts.expr(call) else { return false };
        self.facts.list(args).iter().any(|argument| self.reaches(argument, DEEPEST))
    }

    /// Whether `id` is the source, an object of it, or holds one.
    fn reaches(&self, id: ExprId, depth: u32) -> bool {
        const MOST_BINDINGS: usize = 8;
        let facts = self.facts;
        let Some(depth) = depth.checked_sub(1).filter(|_| id != ExprId::NONE) else { return false };
        let any = |list| facts.list(list).iter().any(|part| self.reaches(part, depth));
        if id == self.source
            || facts.plain(id) == self.source
            || matches!(facts.value(id), Some(Value::Compound(_, parts)) if any(parts))
        {
            return true;
        }
        match facts.expr(id) {
            Expr::Of(inner) | Expr::Spread(inner) | Expr::Named { value: inner, .. } | Expr::New { ty: inner, .. } => {
                self.reaches(inner, depth)
            }
            Expr::Unwrap { base, .. } | Expr::Item { base, .. } | Expr::Apply { base, .. } => self.reaches(base, depth),
            Expr::Tuple(parts) | Expr::Union(parts) => any(parts),
            Expr::Name { name, scope, .. } => {
                let all = facts.bindings_of(Name::new(facts.str(name)));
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
