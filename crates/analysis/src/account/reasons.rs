//! Finding the reason, if there is one, to believe that a symbol is used without its name.

use rutter_graph::{Site, View};
use rutter_model::{Binding, BindingFlags, Def, DefFlags, DefId, DefRef, Expr, Kind, Name, ScopeKind};
use rutter_syntax::{Hooks, Typing};

use super::hooks_of;
use super::layout::has_uses_read;
use super::library::{Question, has_unknown_super, holder, is_reopened, is_settings_file};
use super::tokens::is_word_part;
use super::{Accounts, Unnamed};
use crate::family::{ancestors, constructors, inner, is_test, is_type, owners, subs};
use crate::stored::{is_stored, is_style};

/// One symbol, with what every question about it needs.
struct Case<'s, 'a> {
    accounts: &'s Accounts<'a>,
    view: &'a View,
    symbol: DefRef,
    def: Def,
    name: &'a str,
    hooks: &'static Hooks,
    counts: Counts<'s>,
}

/// Whether a reason is one of those that are asked for.
type Counts<'s> = &'s dyn Fn(&Unnamed) -> bool;

impl<'a> Accounts<'a> {
    /// The first reason, of which those that fix its name come first. Those that take reading many files are
    /// sought only for a symbol that nothing else is proven to use.
    pub fn unnamed(&self, symbol: DefRef) -> Option<Unnamed> {
        self.unnamed_among(symbol, &|_| true)
    }

    /// The first of those that `counts` accepts, which no other then hides.
    pub fn unnamed_among(&self, symbol: DefRef, counts: Counts<'_>) -> Option<Unnamed> {
        if symbol.def == DefId::NONE {
            return Some(Unnamed::Loaded).filter(counts);
        }
        let is_used = || self.view.each_reference(symbol).any(|site| !self.is_within(site, symbol));
        let case = self.case(symbol, counts);
        case.by_facts().or_else(|| if is_used() { None } else { case.by_text() })
    }

    pub(super) fn unnamed_by_facts(&self, symbol: DefRef) -> Option<Unnamed> {
        self.case(symbol, &|_| true).by_facts()
    }

    pub(super) fn unnamed_by_text(&self, symbol: DefRef) -> Option<Unnamed> {
        self.case(symbol, &|_| true).by_text()
    }

    fn case<'s>(&'s self, symbol: DefRef, counts: Counts<'s>) -> Case<'s, 'a> {
        let view = self.view;
        let hooks = hooks_of(view, symbol.file);
        Case { accounts: self, view, symbol, def: view.def(symbol), name: view.name(symbol), hooks, counts }
    }
}

/// Whether syntax uses it without its name, so that only the uses on known types can be proven.
pub fn is_implicit(view: &View, symbol: DefRef) -> bool {
    let (facts, def, name) = (view.facts(symbol.file), view.def(symbol), view.name(symbol));
    let bare = name.trim_start_matches(['$', '@', '#']).trim_end_matches(['?', '!', '\'']);
    let is_spelled = bare.contains(is_word_part) && bare.chars().all(|c| is_word_part(c) || "-$".contains(c));
    // A walk marks what syntax calls as it marks what has a decorator.
    let is_marked = def.flags.contains(DefFlags::DECORATED)
        && def.start_line == def.line
        && facts.decorators_of(symbol.def).is_empty();
    def.kind().is_callable() && (is_marked || !is_spelled) || rutter_syntax::hooks(facts.family()).implicit.has(name)
}

impl Case<'_, '_> {
    fn by_facts(&self) -> Option<Unnamed> {
        self.by_itself()
            .or_else(|| self.as_member())
            .or_else(|| self.as_type())
            .or_else(|| self.in_its_file())
            .or_else(|| self.for_another())
    }

    fn by_text(&self) -> Option<Unnamed> {
        self.by_lookup()
            .or_else(|| self.counted(self.accounts.computed_as(self.symbol).map(Unnamed::Computed)))
            .or_else(|| self.by_other_names())
    }

    fn counted(&self, reason: Option<Unnamed>) -> Option<Unnamed> {
        reason.filter(self.counts)
    }

    fn when(&self, holds: bool, reason: Unnamed) -> Option<Unnamed> {
        self.counted(holds.then_some(reason))
    }

    fn has(&self, flags: DefFlags) -> bool {
        self.def.flags.intersects(flags)
    }

    fn by_itself(&self) -> Option<Unnamed> {
        let Self { view, symbol, def, name, hooks, .. } = *self;
        let language = view.info(symbol.file).language().and_then(rutter_syntax::language_named);
        let bases = if def.kind().is_type() { Vec::new() } else { ancestors(view, symbol) };
        let overrides_library =
            |it: DefRef| view.def(it).flags.contains(DefFlags::OVERRIDE) && ancestors(view, it).is_empty();
        let is_member = def.parent != DefId::NONE || def.qualifier.get().is_some();
        // A key that is put together at run time is a use of its group.
        let mut groups = view.facts(symbol.file).def_chain(def.parent).map(|def| DefRef { def, ..symbol });
        let group = groups.find(|&it| def.kind() == Kind::Key && view.reference_count(it) > 0);
        self.when(def.is_derived() || is_stored(view, symbol), Unnamed::Derived)
            .or_else(|| {
                self.counted(group.map(|it| Unnamed::Computed(view.facts(it.file).qualified_name(it.def) + ".*")))
            })
            .or_else(|| self.when(is_style(view, symbol), Unnamed::Computed(String::new())))
            .or_else(|| {
                self.when(def.kind() != Kind::Key && !language.is_some_and(has_uses_read), Unnamed::UsesNotRead)
            })
            .or_else(|| self.when(hooks.entry_points.has(name), Unnamed::EntryPoint))
            .or_else(|| self.when(is_implicit(view, symbol), Unnamed::Implicit))
            .or_else(|| {
                self.when(
                    bases.iter().map(|it| it.symbol).chain([symbol]).any(overrides_library),
                    Unnamed::OverridesLibrary,
                )
            })
            .or_else(|| {
                self.when(is_member && !self.has(DefFlags::PRIVATE) && hooks.protocols.has(name), Unnamed::Protocol)
            })
            .or_else(|| self.when(self.has(DefFlags::DECORATED), Unnamed::Decorated))
            .or_else(|| self.when(is_test(view, symbol), Unnamed::Test))
            .or_else(|| self.counted(bases.first().map(|base| Unnamed::Overrides(base.symbol))))
            .or_else(|| self.when(def.kind() == Kind::Constructor, Unnamed::Serialised))
            .or_else(|| self.when(!view.is_complete(), Unnamed::Unfinished))
    }

    fn as_member(&self) -> Option<Unnamed> {
        let Self { accounts, view, symbol, def, name, hooks, .. } = *self;
        let (facts, owners) = (view.facts(symbol.file), owners(view, symbol));
        let any = |test: &dyn Fn(DefRef) -> bool| owners.iter().any(|&owner| test(owner));
        let is_data = def.kind().is_data();
        if def.kind() == Kind::Variant || is_data && any(&|it| view.def(it).kind() == Kind::Enum) {
            return self.counted(Some(Unnamed::Serialised));
        }
        let is_decorated = |it: DefRef| view.def(it).flags.contains(DefFlags::DECORATED);
        let is_field = is_data
            && (self.counts)(&Unnamed::Serialised)
            && (def.kind() != Kind::Constant || hooks.typing == Typing::Duck);
        if is_field && any(&|it| is_decorated(it) || accounts.is_given_away(it, true) || self.is_filled_by_place(it)) {
            return Some(Unnamed::Serialised);
        }
        if any(&|it| accounts.owners.get((it, Question::IsReopened), || is_reopened(view, it)))
            || self.is_added_to_library()
        {
            return self.counted(Some(Unnamed::Patch));
        }
        if self.has(DefFlags::PRIVATE) && !hooks.private_hooks.has(name) {
            return None;
        }
        // Only where members are looked up by name can a library see more of a type than its methods.
        let is_seen = def.kind().is_executable() && (def.flags.is_exposed() || hooks.typing != Typing::Structural)
            || hooks.typing == Typing::Duck
            || def.kind() == Kind::Field;
        let scope = holder(view, symbol);
        let is_in_literal = scope.is_some_and(|it| facts.scope(it).kind() == ScopeKind::Type) && owners.is_empty();
        if is_in_literal {
            let object = DefRef { def: facts.scope(scope?).def, ..symbol };
            let is_kept =
                object.def != DefId::NONE && !accounts.escapes(object) && accounts.unnamed_by_facts(object).is_none();
            return self.when(!is_kept, Unnamed::GivenToLibrary);
        }
        let in_extension = scope.filter(|&it| facts.scope(it).kind() == ScopeKind::Extension);
        // A class within a class may be its settings, as `Meta` is.
        let outer = |it: DefRef| {
            Some(DefRef { def: view.def(it).parent.get()?, ..it }).filter(|&it| is_data && is_type(view, it))
        };
        let extends = in_extension
            .is_some_and(|scope| has_unknown_super(view, symbol.file, scope, owners.first().copied()))
            || any(&|it| accounts.extends_library(it) || accounts.is_mixed_into_library(it))
            || any(&|it| outer(it).is_some_and(|outer| accounts.extends_library(outer)));
        let is_open = is_seen && hooks.typing != Typing::Nominal && def.flags.is_exposed();
        self.when(is_seen && extends, Unnamed::LibraryBase)
            .or_else(|| {
                self.when(
                    is_open && any(&|it| accounts.is_given_away(it, false) || hooks.scanned.has(view.name(it))),
                    Unnamed::GivenToLibrary,
                )
            })
            .or_else(|| {
                self.counted(self.interface_member().filter(|_| is_open && !owners.is_empty()).map(Unnamed::Meets))
            })
    }

    /// Whether the fields of a type may be given their values in a row, as in `Point{1, 2}`.
    fn is_filled_by_place(&self, ty: DefRef) -> bool {
        let view = self.view;
        let has_unnamed_argument = |site: Site| {
            let facts = view.facts(site.file);
            let (Expr::Call { args, .. } | Expr::New { args, .. }) = facts.expr(view.reference(site).expr) else {
                return false;
            };
            facts.list(args).iter().any(|it| !matches!(facts.expr(it), Expr::Named { .. }))
        };
        self.def.kind() == Kind::Field
            && self.accounts.owners.get((ty, Question::IsFilledByPlace), || {
                constructors(view, ty).is_empty()
                    && (view.def(ty).kind() == Kind::Struct && self.hooks.has_bare_initialisers
                        || view.each_reference(ty).any(has_unnamed_argument))
            })
    }

    /// As `function love.draw()` and `Array.prototype.sum = ..` are, or what a `declare module` holds.
    fn is_added_to_library(&self) -> bool {
        let (view, facts) = (self.view, self.view.facts(self.symbol.file));
        let qualifier = facts.str(self.def.qualifier).split(['.', ':']).next().unwrap_or_default();
        let is_ambient = |id: DefId| {
            let def = facts.def(id);
            def.kind() == Kind::Module && facts.str(def.signature).ends_with(['"', '\''])
        };
        let is_bound =
            || facts.bindings_of(Name::new(qualifier)).iter().any(|it| !it.flags.contains(BindingFlags::ALIAS));
        let is_dynamic = self.hooks.typing == Typing::Duck || self.hooks.plain_bases.is_empty();
        is_dynamic
            && !qualifier.is_empty()
            && !self.has(DefFlags::EXTENSION)
            && view.definitions(qualifier).is_empty()
            && !is_bound()
            || facts.def_chain(self.def.parent).any(is_ambient)
    }

    /// A namesake without a body, which something uses.
    fn interface_member(&self) -> Option<DefRef> {
        let (view, family) = (self.view, self.view.facts(self.symbol.file).family());
        let is_asked_for = |&other: &DefRef| {
            let (facts, def) = (view.facts(other.file), view.def(other));
            let is_in_interface = |id: DefId| matches!(facts.def(id).kind(), Kind::Interface | Kind::TypeAlias);
            facts.family() == family
                && (def.flags.contains(DefFlags::ABSTRACT) || def.parent.get().is_some_and(is_in_interface))
                && view.each_reference(other).next().is_some()
        };
        let first = || view.definitions(self.name).into_iter().find(is_asked_for);
        self.accounts.interface_members.get((family, self.name), first).filter(|&other| other != self.symbol)
    }

    fn as_type(&self) -> Option<Unnamed> {
        let Self { accounts, view, symbol, def, name, hooks, .. } = *self;
        if !def.kind().is_type() && def.kind() != Kind::Module {
            return None;
        }
        let can_be_found = def.kind() == Kind::Class && (!hooks.scanners.is_empty() || hooks.plain_bases.is_empty());
        let is_scanned = || {
            hooks.scanned.has(name)
                || accounts.extends_library(symbol)
                || ancestors(view, symbol).iter().any(|it| accounts.is_scanned_for(it.symbol))
        };
        let is_needed = |&member: &DefRef| {
            let own = view.def(member);
            let is_static = own.flags.intersects(DefFlags::STATIC | DefFlags::EXTENSION) || def.kind() == Kind::Module;
            let is_foreign = |site| !accounts.is_within(site, symbol);
            let is_marked = own.flags.intersects(DefFlags::DECORATED | DefFlags::TEST)
                && own.kind().is_callable()
                && hooks.typing != Typing::Duck;
            is_marked
                || hooks.entry_points.has(view.name(member))
                    && (is_static || hooks.typing == Typing::Duck)
                    && own.kind() != Kind::Constructor
                || view.each_reference(member).any(is_foreign)
                || is_static && view.each_possible_reference(member).any(is_foreign)
        };
        self.when(can_be_found && is_scanned(), Unnamed::Scanned)
            .or_else(|| self.when(def.kind() == Kind::Module, Unnamed::Loaded))
            .or_else(|| self.when(self.is_merged(), Unnamed::Patch))
            .or_else(|| {
                let is_named = view.each_reference(symbol).any(|site| !accounts.is_within(site, symbol));
                if is_named {
                    None
                } else {
                    let needed = inner(view, symbol).map(|def| DefRef { def, ..symbol }).find(is_needed);
                    self.counted(needed.map(Unnamed::NeededFor))
                }
            })
    }

    /// An interface that no module holds adds to any of its name, such as the language's own `Window`.
    fn is_merged(&self) -> bool {
        let facts = self.view.facts(self.symbol.file);
        let is_global = |it: Binding| it.def == self.symbol.def && facts.scope(it.scope).kind() == ScopeKind::Namespace;
        let is_script = || {
            self.accounts.owners.get((DefRef { def: DefId::NONE, ..self.symbol }, Question::IsScript), || {
                !facts.bindings().iter().any(|it| it.flags.intersects(BindingFlags::ALIAS | BindingFlags::EXPORTED))
            })
        };
        !self.hooks.anonymous.is_empty()
            && self.def.kind() == Kind::Interface
            && (facts.bindings_named(self.def.name).iter().any(is_global)
                || self.view.path(self.symbol.file).contains(".d.")
                || is_script())
    }

    fn in_its_file(&self) -> Option<Unnamed> {
        let Self { view, symbol, def, name, hooks, .. } = *self;
        let (facts, file) = (view.facts(symbol.file), DefRef { def: DefId::NONE, ..symbol });
        let is_unimported = || view.each_reference(file).all(|site| view.is_test(site.file));
        let is_default_export = || {
            let exports = hooks.anonymous.iter().flat_map(|it| facts.bindings_of(Name::new(it)));
            exports.into_iter().any(|it| {
                it.def == symbol.def || matches!(facts.expr(it.value), Expr::Name { name, .. } if name == def.name)
            })
        };
        if def.parent != DefId::NONE || !def.flags.is_exposed() {
            return None;
        }
        let is_loaded = def.kind().is_data() && is_settings_file(view, symbol.file)
            || (hooks.loaded.has(name) || is_default_export()) && is_unimported();
        // A default export is imported without its name, also where the import's result is all that is kept.
        let is_imported_whole = || is_default_export() && view.each_reference(symbol).next().is_none();
        self.when(is_loaded || is_imported_whole(), Unnamed::Loaded)
            .or_else(|| self.when(self.accounts.escapes(file), Unnamed::GivenToLibrary))
    }

    fn for_another(&self) -> Option<Unnamed> {
        let Self { accounts, view, symbol, def, hooks, .. } = *self;
        let heir =
            if def.kind().is_type() { self.declared_with() } else { subs(view, symbol).first().map(|&(heir, _)| heir) };
        // Without a value of its own, a constant has that of its place in a list.
        let signature = view.facts(symbol.file).str(def.signature);
        let is_counted = def.kind() == Kind::Constant
            && hooks.typing == Typing::Structural
            && (!signature.contains('=') || signature.contains("iota"));
        self.counted(heir.map(Unnamed::NeededFor))
            .or_else(|| self.when(is_counted, Unnamed::Serialised))
            .or_else(|| self.counted(accounts.used_twin(symbol).map(Unnamed::Twin)))
    }

    /// What the statement that defines a type declares with it, as `struct point { .. } origin;` does.
    fn declared_with(&self) -> Option<DefRef> {
        let (view, symbol) = (self.view, self.symbol);
        let facts = view.facts(symbol.file);
        let after = inner(view, symbol)
            .map(|id| id.0)
            .take_while(|&id| !facts.def(DefId(id)).is_derived())
            .last()
            .unwrap_or(symbol.def.0)
            + 1;
        let is_declared = |&id: &u32| {
            facts
                .defs()
                .get(id as usize)
                .is_some_and(|it| it.line == self.def.end_line && (it.kind().is_data() || it.kind() == Kind::TypeAlias))
        };
        let beside = [after, symbol.def.0.wrapping_sub(1)].into_iter().filter(|_| self.hooks.has_bare_initialisers);
        beside.filter(is_declared).map(|id| DefRef { def: DefId(id), ..symbol }).next()
    }

    fn by_lookup(&self) -> Option<Unnamed> {
        let Self { accounts, view, symbol, def, .. } = *self;
        let mut holders = owners(view, symbol);
        holders.extend(Vec::from_iter(holders.iter().flat_map(|&it| ancestors(view, it)).map(|it| it.symbol)));
        holders.extend((def.parent == DefId::NONE).then_some(DefRef { def: DefId::NONE, ..symbol }));
        self.when(holders.into_iter().any(|it| accounts.looks_up_itself(it)), Unnamed::Computed(String::new()))
    }

    /// A setting may name its type, and a template or a serialiser the property that it stands for.
    fn by_other_names(&self) -> Option<Unnamed> {
        let Self { accounts, view, symbol, def, name, hooks, .. } = *self;
        if !def.flags.is_exposed() {
            return None;
        }
        let owners = owners(view, symbol);
        let property = hooks.accessors.iter().find_map(|it| name.strip_prefix(it.trim_end_matches('*')));
        let property = property.filter(|it| def.kind() == Kind::Method && it.starts_with(char::is_uppercase));
        let is_serialised = property.is_some_and(|property| {
            let mut letters = property.chars();
            let property: String = letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect();
            view.facts(symbol.file).defs_named(&property).next().is_some()
                || owners.iter().any(|&it| accounts.is_given_away(it, true))
                || !view.unresolved(&property).is_empty()
                || accounts.is_named_in_text(&property)
        });
        let is_set_up = |&it: &DefRef| {
            accounts.owners.get((it, Question::IsMentioned), || accounts.is_named_in_text(view.name(it)))
        };
        self.when(is_serialised, Unnamed::Serialised).or_else(|| {
            self.when(
                (hooks.typing == Typing::Duck || self.has(DefFlags::STATIC)) && owners.iter().any(is_set_up),
                Unnamed::GivenToLibrary,
            )
        })
    }
}
