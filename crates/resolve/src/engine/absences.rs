//! Asks again about a reference that led nowhere, to tell a mistake from what the resolver cannot see.

use rustc_hash::FxHashSet;
use rutter_model::{Binding, DefFlags, DefRef, Expr, ExprId, Kind, Name, Ref, RefId, Role, ScopeId, ScopeKind};

use super::Engine;
use crate::absence::{Absence, Arity, Callees, Excuse, Receiver, Sought, Supplier};
use crate::languages::lexicons::{self, Lexicon, Use};
use crate::ty::{File, Meaning, Place, Symbol, Target, Ty, Want};

const WANTS: [Want; 3] = [Want::Value, Want::Call, Want::Type];
/// Wrappers nest a few deep; a type that derefs to itself never ends.
const MOST_WRAPPERS: usize = 6;

/// Questions about the references of one file.
pub struct Probe<'a> {
    engine: Engine<'a>,
    lexicon: &'static dyn Lexicon,
}

impl<'a> Probe<'a> {
    /// None for a language of which too little is known to call anything missing.
    pub(crate) fn new(engine: Engine<'a>) -> Option<Self> {
        lexicons::of(engine.home.language_id()).map(|lexicon| Self { engine, lexicon })
    }

    pub fn excuses(&self) -> &'static [Excuse] {
        self.lexicon.excuses()
    }

    /// None if the reference finds something, or if nothing can be said of it.
    pub fn absence(&mut self, id: RefId) -> Option<Absence> {
        self.engine.reset_steps();
        let (file, reference) = (self.engine.home, self.engine.home.reference(id));
        let (token, name) = (token(file, reference.expr), file.str(reference.name));
        if name.is_empty() || name.contains(char::is_whitespace) {
            return None;
        }
        let used = |scope| Use { name, reference, from: file.at(scope) };
        let (site, mut absence) = match file.expr(token) {
            Expr::Name { name: written, scope, at } => {
                (used(scope), self.of_name(used(scope), file.name(written), at)?)
            }
            Expr::Member { base, name: written } | Expr::Path { base, name: written } => {
                let site = Use { name: file.str(written), ..used(scope_of(file, base, reference)) };
                (site, self.of_member(site, token, base)?)
            }
            Expr::Module { specifier, scope } => {
                let is_found = !self.engine.meaning(file, token, Want::Value).symbols().is_empty();
                let site = Use { name: file.str(specifier), ..used(scope) };
                let (supplier, stems) = if is_found { None } else { self.lexicon.import(&mut self.engine, site) }?;
                (site, Absence { stems, ..absent(Sought::Module, supplier) })
            }
            _ => return None,
        };
        // The text of a macro has the names of wherever it is used.
        let is_in_macro = file.def_chain(reference.within).any(|def| file.def(def).kind() == Kind::Macro);
        let is_unsure = is_in_macro || !file.gaps().is_empty() && absence.sought != Sought::Module;
        absence.supplier = absence.supplier.max(likely_if(is_unsure));
        if absence.supplier < Supplier::Likely {
            absence.supplier = absence.supplier.max(self.lexicon.context(site));
        }
        absence.is_of_package = self.engine.traits.extensions_in_folder;
        absence.is_of_namespace = self.engine.traits.global_namespace && site.name.starts_with(char::is_uppercase);
        absence.guards = self.lexicon.guards(name, &absence.sought);
        Some(absence).filter(|it| it.supplier != Supplier::Language)
    }

    /// Whether the reference would find something of the project's, were it spelled `name`.
    pub fn would_find(&mut self, id: RefId, name: &str) -> bool {
        self.engine.reset_steps();
        let (file, name) = (self.engine.home, Name::new(self.engine.arena.alloc_str(name)));
        let token = token(file, file.reference(id).expr);
        WANTS.into_iter().any(|want| {
            let found = match file.expr(token) {
                Expr::Name { scope, at, .. } => {
                    let is_imported = || file.bindings_of(name).iter().any(|row| row.def.get().is_none());
                    let found = self.engine.lookup(file.at(scope), name, at, want);
                    if found.target == Target::Outside && is_imported() {
                        return true;
                    }
                    found
                }
                Expr::Member { base, .. } | Expr::Path { base, .. } => {
                    let owner = self.engine.owner(token, base);
                    self.engine.member(file, owner, name, want)
                }
                _ => Meaning::UNKNOWN,
            };
            found.target == Target::Local || found.symbols().iter().any(|symbol| !symbol.file.is_prelude())
        })
    }

    /// None unless every function that the call could mean is in sight, and takes what its header says.
    pub fn callees(&mut self, id: RefId) -> Option<Callees> {
        self.engine.reset_steps();
        let (file, reference) = (self.engine.home, self.engine.home.reference(id));
        let (callee, _) = self.engine.parts(file, reference.expr)?;
        let site = Use { name: file.str(reference.name), reference, from: file.top() };
        let is_direct = |kind: Kind| kind.is_callable() && kind != Kind::Macro || kind.is_type();
        let names_it = callee.symbols().iter().all(|symbol| symbol.row().is_some_and(|def| is_direct(def.kind())));
        if !names_it || !matches!(callee.ty, Ty::Function(_) | Ty::Type(Ty::Instance(..))) {
            return None;
        }
        let overloads = self.engine.overloads_of(callee.ty);
        if let (&Ty::Type(&Ty::Instance(class, _)), []) = (&callee.ty, overloads) {
            let symbol = class.symbol().filter(|_| self.lexicon.is_made_of_fields(&mut self.engine, class))?;
            return Some(Callees { functions: vec![self.engine.def_ref(symbol)?], arity: Arity::Exact });
        }
        let mut functions = Vec::new();
        for overload in overloads {
            if !overload.place.file.gaps().is_empty() {
                return None;
            }
            functions.push(self.engine.def_ref(overload.place.symbol()?)?);
        }
        let first = overloads.first()?.place;
        let is_plain = file.gaps().is_empty()
            && self.lexicon.context(site) == Supplier::Nothing
            && overloads.iter().all(|each| self.lexicon.holds_to_header(&mut self.engine, site, callee.ty, each.place));
        is_plain.then(|| Callees { functions, arity: self.lexicon.arity(site, first) })
    }

    /// Whether the language refuses a use of `symbol` from where its access does not reach.
    pub fn enforces_access(&mut self, symbol: DefRef) -> bool {
        self.engine.reset_steps();
        let symbol = Symbol { file: self.engine.open(symbol.file), def: symbol.def };
        self.lexicon.enforces_access(&mut self.engine, symbol)
    }

    fn of_name(&mut self, site: Use<'a>, name: Name<'a>, at: u32) -> Option<Absence> {
        let (engine, from) = (&mut self.engine, site.from);
        // Bound around it, it is at worst used too early, which the order of the text cannot prove.
        if from
            .chain()
            .any(|place| (place == from || place.kind() != ScopeKind::Type) && !engine.bindings(place, name).is_empty())
            && !engine.traits.closed_modules
        {
            return None;
        }
        for want in WANTS {
            let is_bound = engine.in_scopes(from, name, at, want).is_some() || engine.has_builtin(name.text);
            let found = engine.lookup(from, name, at, want);
            if is_bound || !found.symbols().is_empty() || matches!(found.ty, Ty::Namespace(_)) {
                return None;
            }
        }
        let mut supplier = self.lexicon.name(engine, site);
        for place in from.chain() {
            supplier = supplier.max(self.around(site, place, &mut FxHashSet::default()));
            let this = match place.kind() {
                ScopeKind::Type | ScopeKind::Extension if self.engine.traits.implicit_this => {
                    self.engine.this_of(place)
                }
                _ => self.engine.implicit_receiver(place),
            };
            if let Some(this) = this.filter(|_| self.lexicon.may_be_member(site)) {
                supplier = supplier.max(self.of_type(site, this));
            }
            if place.kind() == ScopeKind::Module && self.engine.traits.closed_modules {
                break;
            }
        }
        let stems = self.lexicon.member_stem(from.file.path(), site.name).into_iter().collect();
        Some(Absence { stems, ..absent(Sought::Name { needs_import: self.lexicon.has_imports() }, supplier) })
    }

    /// What a scope could have beyond its bindings: through its wildcards, or by the language's own ways.
    fn around(&mut self, site: Use<'a>, place: Place<'a>, seen: &mut FxHashSet<Place<'a>>) -> Supplier {
        let mut supplier = Supplier::Nothing;
        let mut pending = vec![place];
        while let Some(place) = pending.pop() {
            if !seen.insert(place) {
                continue;
            }
            if place.kind() == ScopeKind::Module {
                supplier = supplier.max(self.lexicon.module(site, place)).max(likely_if(!place.file.gaps().is_empty()));
            }
            for row in self.engine.wildcards(place) {
                self.engine.reset_steps();
                supplier = supplier.max(match self.engine.wildcard_source(place.file, row) {
                    Ty::Module(module) if !module.file.is_prelude() => {
                        pending.push(module);
                        Supplier::Nothing
                    }
                    Ty::Type(&instance) => self.of_type(site, instance),
                    source => self.lexicon.wildcard(&mut self.engine, site, source),
                });
            }
        }
        supplier
    }

    fn of_member(&mut self, site: Use<'a>, token: ExprId, base: ExprId) -> Option<Absence> {
        let (file, name, owner) = (self.engine.home, Name::new(site.name), self.engine.owner(token, base));
        let is_super = matches!(file.expr(base), Expr::Super(_));
        if site.reference.is_write() && self.lexicon.assigns_new_members(site) {
            return None;
        }
        let concrete = self.engine.concrete(owner);
        match concrete {
            Ty::Module(module) => self.of_export(site, module),
            Ty::Namespace(path) => {
                let is_found = WANTS.into_iter().any(|it| self.engine.namespace_member(file, path, name, it).is_some());
                let supplier = if is_found { None } else { self.lexicon.namespace(&mut self.engine, site, path) }?;
                let stems = self.lexicon.member_stem(path, site.name).into_iter().collect();
                let module = path.trim_start_matches('/').to_owned();
                Some(Absence { stems, ..absent(Sought::Export { module, is_hidden: false }, supplier) })
            }
            Ty::Unknown | Ty::Never => {
                let is_standard = self.engine.has_builtin(site.name);
                (site.reference.role() == Role::Call && !is_standard).then(|| absent(Sought::Method, Supplier::Likely))
            }
            Ty::External { .. } | Ty::Function(_) | Ty::Tuple(_) => None,
            _ => {
                let mut supplier = self.lexicon.member(&mut self.engine, site, owner).max(likely_if(is_super));
                let mut named = None;
                for &each in owner.alternatives() {
                    supplier = supplier.max(self.of_value(site, each, &mut named)?);
                }
                let is_own = matches!(owner, Ty::Type(_) | Ty::Param(..));
                // The longer the way to a value, the likelier it is that its type was inferred wrongly.
                let is_plain =
                    is_own || matches!(file.expr(base), Expr::Name { .. } | Expr::This(_) | Expr::New { .. });
                let receiver = match self.lexicon.checks_members(site) {
                    true if is_plain && owner.alternatives().len() == 1 => Receiver::Checked,
                    _ if is_own => Receiver::Own,
                    _ => Receiver::Inferred,
                };
                let symbol = named.and_then(Place::symbol);
                let owner = symbol.map_or("", |symbol| symbol.name().text).to_owned();
                let symbol = symbol.and_then(|symbol| self.engine.def_ref(symbol));
                Some(absent(
                    Sought::Member { owner, symbol, receiver, has_mixins: self.lexicon.has_mixins() },
                    supplier,
                ))
            }
        }
    }

    fn of_export(&mut self, site: Use<'a>, module: Place<'a>) -> Option<Absence> {
        let name = Name::new(site.name);
        if module.file.is_prelude() || WANTS.into_iter().any(|it| self.engine.module_member(module, name, it).is_some())
        {
            return None;
        }
        let is_hidden = !self.engine.bindings(module, name).is_empty();
        if is_hidden && !self.engine.traits.explicit_exports {
            return None;
        }
        let supplier = self.lexicon.export(&mut self.engine, site, module);
        let supplier = supplier.max(self.around(site, module, &mut FxHashSet::default()));
        let stems = self.lexicon.member_stem(module.file.path(), site.name).into_iter().collect();
        let module = module.symbol().map_or(module.file.path(), |symbol| symbol.name().text).to_owned();
        Some(Absence { stems, ..absent(Sought::Export { module, is_hidden }, supplier) })
    }

    /// None if a value, or one that it wraps, has the member. `named` becomes the first type of the project's.
    fn of_value(&mut self, site: Use<'a>, value: Ty<'a>, named: &mut Option<Place<'a>>) -> Option<Supplier> {
        let (file, name, mut supplier) = (self.engine.home, Name::new(site.name), Supplier::Nothing);
        let mut wrapped = Some(value);
        for _ in 0..MOST_WRAPPERS {
            let Some(value) = wrapped else { return Some(supplier) };
            let instance = if let Ty::Type(&instance) = value { instance } else { value };
            let engine = &mut self.engine;
            let has = |engine: &mut Engine<'a>, of: Ty<'a>, want: Want| {
                engine.declared_member(of, name, want).is_some()
                    || engine.top_member(of, name, want).is_some()
                    || engine.companion_member(instance, name, want).is_some()
                    || engine
                        .rules
                        .undeclared_member(engine, file, of, name, want)
                        .is_some_and(|it| is_described(engine, it))
                    || engine.open_method(file, of, name, want).is_some()
            };
            if WANTS.into_iter().any(|want| has(engine, value, want)) {
                return None;
            }
            if let (Ty::Instance(place, _), None) = (engine.concrete(instance), &named) {
                *named = Some(place).filter(|place| !place.file.is_prelude());
            }
            wrapped = engine.call_method(value, engine.traits.deref);
            supplier = supplier.max(self.of_type(site, instance));
        }
        None
    }

    /// What could give a type a member that it does not declare.
    fn of_type(&mut self, site: Use<'a>, instance: Ty<'a>) -> Supplier {
        let instance = self.engine.concrete(instance);
        let parts = if let Ty::All(each) = instance { each } else { std::slice::from_ref(&instance) };
        let lineage: Vec<Ty<'a>> = parts.iter().flat_map(|&part| self.engine.lineage(part)).collect();
        let each = lineage.into_iter().map(|ty| match ty {
            // An import in a class's body makes a member too.
            Ty::Instance(place, _) if !self.engine.bindings(place, Name::new(site.name)).is_empty() => {
                Supplier::Language
            }
            Ty::Instance(place, _) if !place.file.is_prelude() => {
                self.lexicon.own_type(&mut self.engine, site, place).max(likely_if(!place.file.gaps().is_empty()))
            }
            Ty::Instance(place, _) if place.name().text == self.engine.traits.top => Supplier::Nothing,
            Ty::Instance(place, _) => self.lexicon.library_type(site, place.name().text),
            Ty::Foreign(name, ..) => self.lexicon.library_type(site, name.text),
            _ => Supplier::Likely,
        });
        each.max().unwrap_or(Supplier::Likely)
    }
}

impl<'a> Engine<'a> {
    /// What stands before the name that `token` ends in.
    pub(super) fn owner(&mut self, token: ExprId, base: ExprId) -> Ty<'a> {
        let file = self.home;
        match file.expr(token) {
            Expr::Path { .. } => self.meaning(file, base, Want::Type).ty,
            _ => self.qualifier(file, base).ty,
        }
    }

    /// Whether a library's supertype of the type around `method` could have more functions of its name.
    pub(crate) fn may_inherit_overloads(&mut self, method: Place<'a>) -> bool {
        let owner = self.this_at(method);
        let owner = self.concrete(owner);
        let is_unseen = |ty: &Ty<'a>| ty.is_library() || *ty == Ty::Unknown;
        owner != Ty::Unknown && (self.lineage(owner).iter().any(is_unseen) || method.has(DefFlags::OVERRIDE))
    }

    /// The same for the value, or the types around it, on which a call in the home file is made.
    pub(crate) fn has_open_receiver(&mut self, call: Ref) -> bool {
        let file = self.home;
        let receivers = match file.expr(token(file, call.expr)) {
            Expr::Member { base, .. } => vec![self.qualifier(file, base).ty],
            Expr::Name { scope, .. } => file.at(scope).chain().filter_map(|place| self.this_of(place)).collect(),
            _ => return true,
        };
        receivers.into_iter().any(|receiver| {
            let instance = self.concrete(if let Ty::Type(&instance) = receiver { instance } else { receiver });
            !self.lineage(instance).iter().all(|ty| matches!(ty, Ty::Instance(place, _) if !place.file.is_prelude()))
        })
    }

    /// The module that an import at `from` would spell as `specifier`.
    pub(crate) fn module_named(&mut self, from: Place<'a>, specifier: &'a str) -> Meaning<'a> {
        self.rules.module(self, from, specifier)
    }

    /// What the wildcards of a file, in any of its scopes, take the members of.
    pub(crate) fn wildcard_sources(&mut self, file: File<'a>) -> Vec<Ty<'a>> {
        let rows = self.bindings_anywhere(file, Name::new(Binding::WILDCARD));
        rows.iter().map(|row| self.wildcard_source(file, row)).collect()
    }
}

/// Where the rules account for every member that is not declared, only one that they can name counts as found.
fn is_described(engine: &Engine<'_>, member: Meaning<'_>) -> bool {
    !engine.traits.typed_libraries || !member.symbols().is_empty()
}

fn absent(sought: Sought, supplier: Supplier) -> Absence {
    Absence { sought, supplier, is_of_package: false, is_of_namespace: false, stems: Vec::new(), guards: Vec::new() }
}

fn likely_if(is_open: bool) -> Supplier {
    if is_open { Supplier::Likely } else { Supplier::Nothing }
}

/// The part of a reference's expression that ends in its name.
pub(crate) fn token(file: File<'_>, mut id: ExprId) -> ExprId {
    if let Expr::Call { callee: inner, .. } | Expr::New { ty: inner, .. } = file.expr(id) {
        id = inner;
    }
    while let Expr::Apply { base, .. } = file.expr(id) {
        id = base;
    }
    id
}

/// The scope that a member is used in, as the name at the start of its chain has it.
fn scope_of(file: File<'_>, mut id: ExprId, reference: Ref) -> ScopeId {
    loop {
        id = match file.expr(id) {
            Expr::Name { scope, .. } | Expr::This(scope) | Expr::Super(scope) | Expr::Module { scope, .. } => {
                return scope;
            }
            Expr::Member { base, .. }
            | Expr::Path { base, .. }
            | Expr::Call { callee: base, .. }
            | Expr::New { ty: base, .. }
            | Expr::Apply { base, .. }
            | Expr::Index { base, .. }
            | Expr::Unwrap { base, .. }
            | Expr::Of(base) => base,
            _ => {
                let around = file.def_chain(reference.within).find_map(|def| file.def(def).scope.get());
                return around.unwrap_or(ScopeId::FILE);
            }
        };
    }
}
