//! What an answer may ask about the installed libraries, as one file of the project sees them.

use rustc_hash::FxHashSet;
use rutter_model::{
    Binding, BindingFlags, DefFlags, DefId, DefRef, FileId, Kind, Name, RefId, Role, ScopeId, ScopeKind,
};

use super::{Bound, Engine, Probe, token};
use crate::absence::Absence;
use crate::ty::{Meaning, Place, Symbol, Ty, Want};

const WANTS: [Want; 3] = [Want::Call, Want::Value, Want::Type];

/// Every symbol that it gives or takes is a library's, unless it says otherwise.
pub struct Consultation<'a>(pub(crate) Engine<'a>);

/// A name that a library's module or type does not have.
pub struct Lack {
    pub absence: Absence,
    /// A file of that module or type.
    pub file: FileId,
    /// The names that it has.
    pub names: Vec<String>,
}

fn def_ref(symbol: Symbol<'_>) -> DefRef {
    DefRef { file: symbol.file.0.id, def: symbol.def }
}

impl<'a> Consultation<'a> {
    /// The declarations that a reference of the file means. A construction means its type.
    pub fn declarations(&mut self, id: RefId) -> Vec<DefRef> {
        let reference = self.0.home.reference(id);
        if reference.is_implicit() {
            return Vec::new();
        }
        let mut meaning = self.0.meant(reference, reference.role());
        // A call that suits no overload still names them.
        if meaning.symbols().is_empty() && reference.role() == Role::Call {
            meaning = self.0.parts(self.0.home, reference.expr).map_or(meaning, |(callee, _)| callee);
        }
        if let Some(&stub) = meaning.symbols().first().filter(|symbol| symbol.file.is_prelude()) {
            return self.behind(stub, self.0.home.str(reference.name));
        }
        let is_written = |symbol: Symbol<'a>| symbol.name().text == self.0.home.str(reference.name);
        let named = meaning.installed_symbols().map(|symbol| match symbol.row() {
            Some(def) if def.kind() == Kind::Constructor && !is_written(symbol) && def.parent.get().is_some() => {
                Symbol { def: def.parent, ..symbol }
            }
            _ => symbol,
        });
        named.map(def_ref).collect()
    }

    /// The member `name` of what the type around a prelude's `stub` stands for. Its doc names that as `module#Type`.
    fn behind(&mut self, stub: Symbol<'a>, name: &str) -> Vec<DefRef> {
        let owner = stub.row().and_then(|def| stub.file.defs().get(def.parent.index()));
        let types = owner.map_or("", |def| stub.file.str(def.doc)).split(' ').filter_map(|word| word.split_once('#'));
        let mut found = types.map(|(module, ty)| self.named(module, &[ty, name][usize::from(ty.is_empty())..]));
        found.find(|symbols| !symbols.is_empty()).unwrap_or_default()
    }

    /// What `members` lead to, one after the other, from the module that an import would spell as `module`.
    pub fn named(&mut self, module: &str, members: &[&str]) -> Vec<DefRef> {
        let start = self.module(module);
        start.map(|start| self.follow(start, members)).unwrap_or_default()
    }

    /// The same from a symbol.
    pub fn within(&mut self, owner: DefRef, members: &[&str]) -> Vec<DefRef> {
        let start = self.meaning_of(owner);
        self.follow(start, members)
    }

    fn module(&mut self, specifier: &str) -> Option<Meaning<'a>> {
        self.0.reset_steps();
        self.0.installed_module(self.0.home.top(), self.0.arena.alloc_str(specifier))
    }

    fn meaning_of(&mut self, symbol: DefRef) -> Meaning<'a> {
        let (file, engine) = (self.0.open(symbol.file), &mut self.0);
        let row = file.bindings().iter().find(|row| row.def == symbol.def).filter(|_| symbol.def != DefId::NONE);
        let bound = row.and_then(|row| engine.meaning_of(&mut [Bound::new(file, row)][..].into(), Want::Value, None));
        let place = Symbol { file, def: symbol.def }.place().unwrap_or(file.top());
        bound.unwrap_or(Meaning::outside(Ty::Module(place)))
    }

    fn follow(&mut self, start: Meaning<'a>, members: &[&str]) -> Vec<DefRef> {
        let found = members.iter().try_fold(start, |owner, member| {
            let name = Name::new(self.0.arena.alloc_str(member.trim_end_matches("()")));
            let found = self.member(owner.ty, name).or_else(|| {
                let whole = self.0.traits.default_exports.first().filter(|_| matches!(owner.ty, Ty::Module(_)))?;
                let whole = self.member(owner.ty, Name::new(whole))?;
                if whole.symbols().iter().any(|it| it.name() == name) {
                    Some(whole)
                } else {
                    self.member(whole.ty, name)
                }
            })?;
            Some(match found.ty {
                Ty::Function(&[function, ..]) if member.ends_with("()") => {
                    Meaning { ty: self.0.result_of(function, &[], &[]), ..found }
                }
                _ => found,
            })
        });
        found.into_iter().flat_map(Meaning::installed_symbols).map(def_ref).collect()
    }

    fn member(&mut self, owner: Ty<'a>, name: Name<'a>) -> Option<Meaning<'a>> {
        let owners = owner.alternatives().iter().flat_map(|&ty| [ty.instantiated(), ty]);
        owners.flat_map(|owner| WANTS.map(|want| (owner, want))).find_map(|(owner, want)| {
            self.0.reset_steps();
            let found = self.0.member(self.0.home, owner, name, want);
            (found.installed_symbols().next().is_some() || matches!(found.ty, Ty::Namespace(_))).then_some(found)
        })
    }

    /// What a module offers, each with the name that it has there. None if no such module is installed.
    pub fn exports(&mut self, module: &str) -> Option<Vec<(String, DefRef)>> {
        let module = self.module(module)?.ty;
        Some(self.offered(module))
    }

    /// The same for a module, a type or a variable. What a type inherits is left out.
    pub fn members(&mut self, owner: DefRef) -> Vec<(String, DefRef)> {
        let owner = self.meaning_of(owner).ty;
        self.offered(owner)
    }

    fn offered(&mut self, owner: Ty<'a>) -> Vec<(String, DefRef)> {
        let mut found = Vec::new();
        for name in self.names_in(owner) {
            let symbols = self.member(owner, name).into_iter().flat_map(Meaning::installed_symbols);
            let is_offered = |symbol: &Symbol<'a>| symbol.def == DefId::NONE || !symbol.has(DefFlags::PRIVATE);
            found.extend(symbols.filter(is_offered).map(|symbol| (name.text.to_owned(), def_ref(symbol))));
        }
        found
    }

    /// In the order of their text.
    fn names_in(&mut self, owner: Ty<'a>) -> Vec<Name<'a>> {
        let (engine, mut names) = (&mut self.0, Vec::new());
        let (mut pending, mut seen) = (vec![owner], FxHashSet::default());
        while let Some(ty) = pending.pop() {
            engine.reset_steps();
            let places: Vec<Place<'a>> = match ty {
                Ty::Type(&instance) => {
                    pending.push(instance);
                    continue;
                }
                Ty::Union(each) | Ty::All(each) => {
                    pending.extend(each);
                    continue;
                }
                Ty::Module(module) => vec![module],
                Ty::Instance(place, _) => [place].into_iter().chain(engine.extensions(ty).iter().copied()).collect(),
                Ty::Namespace(path) => {
                    let files = engine.declaring(engine.home, path, "").into_iter();
                    let scopes =
                        files.flat_map(|file| (0..file.scopes().len() as u32).map(move |it| file.at(ScopeId(it))));
                    scopes
                        .filter(|it| it.kind() == ScopeKind::Namespace && engine.namespace_path(*it) == path)
                        .collect()
                }
                _ => continue,
            };
            for place in places.into_iter().filter(|&place| place.file.is_installed() && seen.insert(place)) {
                let (file, is_module) = (place.file, place.kind() == ScopeKind::Module);
                let mut rows: Vec<_> = file.bindings().iter().filter(|row| row.scope == place.scope).collect();
                rows.sort_by_key(|row| row.def);
                for row in rows {
                    let (name, is_exported) = (file.name(row.name), row.flags.contains(BindingFlags::EXPORTED));
                    if name.text == Binding::WILDCARD {
                        pending.push(engine.wildcard_source(file, row));
                    } else if is_module && name.text == engine.traits.whole_export {
                        pending.extend(engine.exported_member(place, name, Want::Value).map(|whole| whole.ty));
                    } else if is_exported
                        || Bound::new(file, row).def().map_or(is_module && engine.traits.dynamic, |def| {
                            def.flags.is_exposed()
                                || def.kind() == Kind::Constructor
                                || !is_module && engine.traits.explicit_exports
                        })
                    {
                        names.push(name);
                    }
                }
            }
        }
        let mut known = FxHashSet::default();
        names.retain(|name| known.insert(name.text));
        names
    }

    /// The library's members that a method of the file itself overrides, and for one of its types, the library's types
    /// that it inherits from, the nearest first.
    pub fn inherited(&mut self, def: DefId) -> Vec<DefRef> {
        let (home, engine) = (self.0.home, &mut self.0);
        engine.reset_steps();
        let symbol = Symbol { file: home, def };
        if let Some(place) = symbol.place().filter(|place| place.kind() == ScopeKind::Type) {
            let places = engine.lineage(Ty::Instance(place, &[])).into_iter().filter_map(|ty| match ty {
                Ty::Instance(place, _) if place.file.is_installed() => place.symbol(),
                _ => None,
            });
            return places.map(def_ref).collect();
        }
        let Some(row) = home.bindings().iter().find(|row| row.def == def) else { return Vec::new() };
        let parents = engine.written_supertypes(home.at(row.scope)).into_iter();
        let found = parents.filter_map(|parent| engine.declared_member(parent, home.name(row.name), Want::Call));
        found.filter_map(|meaning| meaning.installed_symbols().next()).map(def_ref).collect()
    }

    /// What a reference lacks, if it is to a member of a library's module or type which has no such thing.
    pub fn lack(&mut self, id: RefId) -> Option<Lack> {
        let (home, reference) = (self.0.home, self.0.home.reference(id));
        let (base, token) = (self.0.receiver_expr(reference)?, token(home, reference.expr));
        let owner = self.0.owner(token, base);
        let owner = self.0.concrete(if let Ty::Type(&instance) = owner { instance } else { owner });
        let file = match owner {
            Ty::Module(place) | Ty::Instance(place, _) => place.file,
            Ty::Namespace(path) => *self.0.declaring(home, path, "").first()?,
            _ => return None,
        };
        if !file.is_installed() {
            return None;
        }
        let Engine { sources, shared, arena, .. } = self.0;
        let absence = Probe::new(Engine::new(sources, shared, arena, home.0.id))?.absence(id)?;
        let types = self.0.lineage(owner);
        let names = types.into_iter().flat_map(|ty| self.names_in(ty)).map(|name| name.text.to_owned()).collect();
        Some(Lack { absence, file: file.0.id, names })
    }
}
