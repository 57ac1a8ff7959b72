//! How a library gets hold of a type or an object, and so of its members.

use rustc_hash::FxHashSet;
use rutter_graph::View;
use rutter_model::{
    BindingFlags, DefFlags, DefRef, Expr, ExprId, Facts, FileId, Name, Outcome, Role, ScopeId, ScopeKind,
};

use super::given::{is_given, is_passed_on};
use super::{Accounts, hooks_of};
use crate::family::{ancestors, descendants, parts, supers};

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
    IsFilledByPlace,
    IsScript,
    Escapes,
    LooksUp,
}

impl Accounts<'_> {
    /// Whether a type has a supertype, at any distance, that the project does not hold.
    pub fn extends_library(&self, ty: DefRef) -> bool {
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
    pub fn is_mixed_into_library(&self, ty: DefRef) -> bool {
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
    let named = facts.list(facts.scope(scope).supers);
    // An import may give a supertype another name.
    let is_renamed = |name: &str| {
        known.len() == named.len()
            && facts.bindings_of(Name::new(name)).iter().any(|it| it.flags.contains(BindingFlags::ALIAS))
            && known.iter().any(|&(base, _)| named.iter().all(|id| last_name(facts, id) != Some(view.name(base))))
    };
    named.iter().any(|id| match last_name(facts, id) {
        Some(name) if is_renamed(name) => false,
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

pub(super) fn is_settings_file(view: &View, file: FileId) -> bool {
    let path = view.path(file);
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    stem.rsplit('/').take(2).any(|part| hooks_of(view, file).settings_files.has(part))
}

/// Whether a class is one of a library's, which the project opens again.
pub(super) fn is_reopened(view: &View, ty: DefRef) -> bool {
    let (facts, known) = (view.facts(ty.file), hooks_of(view, ty.file).reopened);
    if known.is_empty() || !view.def(ty).flags.contains(DefFlags::PARTIAL) {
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
    known.has(outermost)
        || is_settings_file(view, ty.file)
        || facts.refs().iter().zip(view.outcomes(ty.file)).any(is_required)
        || is_misplaced()
}
