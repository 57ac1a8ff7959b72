//! PHP's magic methods, and what its global namespace may hold.

use rutter_model::{DefFlags, Expr, Kind, LanguageId, ParamFlags, Role, ScopeKind};

use super::{Lexicon, Use, binds_any, comment, expectation, is_declared, quoted, uses_any};
use crate::absence::{Arity, Excuse, Sought, Supplier};
use crate::engine::Engine;
use crate::ty::{Place, Symbol, Ty};

pub(super) struct Php;

const MAGIC: &str = "__call __callStatic __get __set";
const KEYWORDS: &str = "self static parent mixed object callable iterable void never null true false int float string \
    bool array";

impl Lexicon for Php {
    fn name<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>) -> Supplier {
        if site.name.starts_with('$') || site.is_in(KEYWORDS) {
            return Supplier::Language;
        }
        let file = site.from.file;
        let is_class = matches!(site.reference.role(), Role::Type | Role::Inherit)
            || matches!(file.expr(site.reference.expr), Expr::New { .. });
        let namespace = site.from.chain().find(|place| place.kind() == ScopeKind::Namespace);
        let is_in_namespace = namespace.is_some_and(|place| !engine.namespace_path(place).is_empty());
        // Only a function or a constant falls back on the global namespace.
        if is_class && is_in_namespace && file.language_id() == LanguageId::Php {
            Supplier::Rare
        } else {
            Supplier::Likely
        }
    }

    fn member<'a>(&self, _engine: &mut Engine<'a>, site: Use<'a>, _owner: Ty<'a>) -> Supplier {
        let is_standard = site.is_in("class cases from tryFrom name value $name $value") || site.name.starts_with("__");
        // A property may be set from anywhere.
        let is_property = !site.is_call() && !site.is_capitalised();
        Supplier::Language.when(is_standard).max(Supplier::Rare.when(is_property))
    }

    fn own_type<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>, ty: Place<'a>) -> Supplier {
        let kind = ty.symbol().and_then(|symbol| symbol.row()).map(|def| def.kind());
        // Code in a trait sees the members of whatever uses it, and a trait's method may be given another name.
        let is_in_trait = kind == Some(Kind::Trait) && site.from.chain().any(|around| around == ty);
        let is_open = binds_any(engine, ty, MAGIC) || kind == Some(Kind::Interface) && !site.is_call();
        Supplier::Likely.when(is_open || is_in_trait || kind.is_none())
    }

    fn namespace<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>, path: &'a str) -> Option<Supplier> {
        // A package may share a namespace with the project, but seldom one that the importing file is in.
        let own = site.from.file.scopes().iter().find(|scope| scope.kind() == ScopeKind::Namespace);
        let root = path.split('.').next()?;
        let is_near = own.is_some_and(|scope| site.from.file.str(scope.path).split('.').next() == Some(root));
        match is_declared(engine, site.from.file, path) {
            true => Some(Supplier::Rare.when(root != "App")),
            false => is_near.then_some(if root == "App" { Supplier::Rare } else { Supplier::Likely }),
        }
    }

    fn has_mixins(&self) -> bool {
        true
    }

    fn assigns_new_members(&self, _site: Use<'_>) -> bool {
        true
    }

    fn holds_to_header<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>, callee: Ty<'a>, function: Place<'a>) -> bool {
        // A library's class on the way may have the constructor.
        let is_known = match callee {
            Ty::Type(&instance) => {
                let lineage = engine.lineage(instance);
                let mut nearer = lineage
                    .iter()
                    .take_while(|ty| !matches!(ty, Ty::Instance(it, _) if Some(*it) == function.parent()));
                nearer.all(|ty| matches!(ty, Ty::Instance(..)))
            }
            _ => true,
        };
        let is_magic = function.has(DefFlags::CONDITIONAL | DefFlags::DECORATED)
            || function.symbol().and_then(Symbol::row).is_some_and(|def| def.is_derived())
            || matches!(callee, Ty::Function(_)) && function.name().text != site.name;
        // A variadic parameter takes named arguments too.
        let mut params = function.file.params(function.file.scope(function.scope)).iter();
        let takes_all = params.any(|param| param.flags.contains(ParamFlags::VARIADIC))
            || uses_any(function.file, "func_get_args func_get_arg func_num_args");
        is_known && !is_magic && !takes_all
    }

    fn arity(&self, _site: Use<'_>, _function: Place<'_>) -> Arity {
        Arity::AtLeast
    }

    /// What a trait keeps private is its user's own, and a magic method is given what is out of reach.
    fn enforces_access<'a>(&self, engine: &mut Engine<'a>, symbol: Symbol<'a>) -> bool {
        let owner = symbol.row().map(|def| Symbol { def: def.parent, ..symbol });
        let class = owner.filter(|it| it.row().is_some_and(|def| def.kind() == Kind::Class)).and_then(Symbol::place);
        let is_plain = |engine: &mut Engine<'a>, ty| matches!(ty, Ty::Instance(it, _) if !binds_any(engine, it, MAGIC));
        class.is_some_and(|class| engine.lineage(Ty::Instance(class, &[])).into_iter().all(|ty| is_plain(engine, ty)))
            && !uses_any(engine.home(), "bindTo bind")
            && engine.home().defs().iter().all(|def| def.kind() != Kind::Trait)
    }

    fn guards(&self, name: &str, sought: &Sought) -> Vec<String> {
        let mut guards = quoted(name.trim_start_matches('$'));
        guards.push(format!(" as {name};"));
        guards.extend(matches!(sought, Sought::Name { .. } | Sought::Export { .. }).then(|| format!("_exists({name}")));
        guards
    }

    fn excuses(&self) -> &'static [Excuse] {
        const EXCUSES: &[Excuse] = &[
            comment("@phpstan-ignore"),
            comment("@psalm-suppress"),
            comment("@noinspection"),
            expectation("expectException"),
        ];
        EXCUSES
    }
}
