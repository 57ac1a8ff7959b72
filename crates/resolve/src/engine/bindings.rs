//! From the bindings of a name to its meaning.

use rutter_model::{Binding, BindingFlags, Def, DefFlags, Evidence, Kind, Name, Rows, ScopeKind};
use smallvec::SmallVec;

use super::Engine;
use super::crowds::MAX_OVERLOADS;
use crate::rules::Overloading;
use crate::surface::BINDINGS_IN_REACH;
use crate::ty::{Env, File, Meaning, Overload, Place, Qualified, Symbol, Target, Ty, Want};

/// The offset from which a scope is seen once all its code has run.
pub(crate) const END: u32 = u32::MAX - 1;

/// A binding of some file, and for a member, what its type's parameters stand for.
#[derive(Clone, Copy)]
pub(crate) struct Bound<'a> {
    pub(crate) file: File<'a>,
    pub(crate) row: Binding,
    pub(crate) env: Env<'a>,
}

pub(crate) type Bounds<'a> = SmallVec<[Bound<'a>; 4]>;

impl<'a> Bound<'a> {
    pub(crate) fn new(file: File<'a>, row: Binding) -> Self {
        Self { file, row, env: &[] }
    }

    #[inline(always)]
    pub(crate) fn def(self) -> Option<Def> {
        self.file.defs().get(self.row.def.index())
    }

    pub(crate) fn symbol(self) -> Option<Symbol<'a>> {
        Some(Symbol { file: self.file, def: self.row.def.get()? })
    }

    pub(crate) fn has(self, flag: DefFlags) -> bool {
        self.def().is_some_and(|def| def.flags.intersects(flag))
    }

    pub(crate) fn is_private(self) -> bool {
        self.has(DefFlags::PRIVATE)
    }

    pub(crate) fn is_function(self) -> bool {
        self.def().is_some_and(|def| def.kind().is_callable() && def.scope.get().is_some())
    }

    fn is(self, flag: BindingFlags) -> bool {
        self.row.flags.contains(flag)
    }
}

impl<'a> Engine<'a> {
    /// Whether a binding can be what a name means where it stands.
    pub(super) fn serves(&self, bound: Bound<'a>, want: Want) -> bool {
        let may_be_called = BindingFlags::ALIAS | BindingFlags::TYPE | BindingFlags::CALLABLE;
        let is_variable = || !bound.row.flags.intersects(may_be_called) && !bound.is_function();
        match want {
            Want::Type => bound.is(BindingFlags::TYPE),
            Want::Call if self.traits.separate_functions && is_variable() => false,
            Want::Call | Want::Value => bound.is(BindingFlags::VALUE),
        }
    }

    /// What the bindings of one scope make a name mean at an offset.
    pub(crate) fn bound_at(&mut self, place: Place<'a>, name: Name<'a>, at: u32, want: Want) -> Option<Meaning<'a>> {
        let rows = self.bindings(place, name);
        let rows = self.bindings_in_reach(rows, at);
        self.reaching(place, rows, at, want, |row| !row.flags.contains(BindingFlags::EXPORT_ONLY))
    }

    /// The meaning of the last of `rows` that is sure to hold at an offset, joined with any later
    /// ones that may hold.
    pub(super) fn reaching(
        &mut self,
        place: Place<'a>,
        rows: Rows<'a, Binding>,
        at: u32,
        want: Want,
        keep: impl Fn(Binding) -> bool,
    ) -> Option<Meaning<'a>> {
        let before = rows.slice(..rows.partition_point(|row| row.from <= at));
        // Overloads all hold, and are limited in another way.
        let is_cut = before.len() > BINDINGS_IN_REACH
            && !before.last().is_some_and(|row| Bound::new(place.file, row).is_function());
        let near = if is_cut { before.slice(before.len() - BINDINGS_IN_REACH..) } else { before };
        let candidates = near.iter().rev().filter(|row| keep(*row));
        let candidates = candidates.map(|row| Bound::new(place.file, row));
        let (mut found, mut sure) = (Bounds::new(), None::<Bound<'a>>);
        for bound in candidates.filter(|&bound| self.serves(bound, want)) {
            let holds = at < bound.row.until;
            let is_peer = |sure: Bound<'a>| {
                let together = bound.row.from == sure.row.from && !sure.is(BindingFlags::NARROWED);
                together || (sure.is_function() && bound.has(DefFlags::DECLARATION))
            };
            match sure {
                None if holds => sure = Some(bound),
                None if bound.is(BindingFlags::ESCAPES) => {}
                Some(sure) if holds && is_peer(sure) => {}
                _ => continue,
            }
            found.push(bound);
        }
        if is_cut && sure.is_none_or(|sure| sure.row.from == near.at(0).from) {
            let symbol = found.first().and_then(|bound| bound.symbol());
            let unnamed = Meaning::new(Ty::Unknown, if found.is_empty() { Target::Unknown } else { Target::Local });
            return Some(symbol.map_or(unnamed, |symbol| self.naming(Ty::Unknown, symbol, Evidence::Scope)));
        }
        found.reverse();
        let meaning = self.meaning_of(&mut found, want, None)?;
        // An assignment that cannot be followed still obeys the variable's declared type.
        let declared = near.iter().find(|row| at < row.until && row.flags.contains(BindingFlags::DECLARED));
        Some(match declared {
            Some(row)
                if matches!(meaning.ty, Ty::Unknown | Ty::Never)
                    && !found.iter().any(|b| b.row == row)
                    && found.iter().all(|bound| bound.is(BindingFlags::ESCAPES)) =>
            {
                Meaning { ty: self.value(place.file, row.value), ..meaning }
            }
            _ => meaning,
        })
    }

    /// The joint meaning of bindings that all hold, or may. `receiver` is what they are members of.
    pub(crate) fn meaning_of(
        &mut self,
        found: &mut Bounds<'a>,
        want: Want,
        receiver: Option<Ty<'a>>,
    ) -> Option<Meaning<'a>> {
        if found.len() > MAX_OVERLOADS && found[0].is_function() {
            return Some(Meaning::UNKNOWN);
        }
        if found.len() > 1 {
            prefer(found, |bound| bound.is_function() == (want == Want::Call) || bound.def().is_none());
            if !found.iter().any(|bound| bound.is_function()) {
                prefer(found, |bound| !bound.has(DefFlags::DECLARATION));
                // `typedef struct a a`, and a class with a namespace of its name.
                prefer(found, |bound| {
                    bound.def().is_none_or(|def| !matches!(def.kind(), Kind::TypeAlias | Kind::Module))
                });
            }
            let is_property = found[0].def().is_some_and(|def| def.kind() == Kind::Property);
            if found[0].has(DefFlags::PARTIAL) || is_property && !self.traits.twin_properties {
                found.truncate(1);
            }
        }
        let evidence = if receiver.is_some() { Evidence::Type } else { Evidence::Scope };
        let mut meanings = SmallVec::<[Meaning<'a>; 2]>::new();
        let functions = found.iter().filter(|bound| bound.is_function());
        let (overloads, symbols): (SmallVec<[_; 4]>, SmallVec<[_; 4]>) = functions
            .filter_map(|bound| {
                let symbol = bound.symbol()?;
                let on_type = matches!(receiver, Some(Ty::Type(_))) && !symbol.has(DefFlags::STATIC);
                // Called through its own class, a static extension method takes its receiver as an argument.
                let is_plain = symbol.has(DefFlags::EXTENSION) && symbol.has(DefFlags::STATIC);
                let is_bound = receiver.is_some() && !on_type && !is_plain;
                Some((Overload { place: symbol.place()?, env: bound.env, bound: is_bound }, symbol))
            })
            .unzip();
        if !overloads.is_empty() {
            let target = Target::Symbols(self.slice(&symbols), evidence);
            meanings.push(Meaning::new(Ty::Function(self.slice(&overloads)), target));
        }
        for &bound in found.iter().filter(|bound| !bound.is_function()) {
            let meaning = self.single(bound, want, evidence);
            // An import may bring only a value, beside a type or module of that name, or the reverse.
            let is_idle =
                meaning == Meaning::UNKNOWN && bound.is(BindingFlags::ALIAS) && !bound.is(BindingFlags::ESCAPES);
            if !(is_idle && found.iter().any(|other| other.def().is_some())) {
                meanings.push(meaning);
            }
        }
        let merged = self.merge(&meanings)?;
        // Functions that are imported under one name overload each other.
        if let (Ty::Union(each), true) = (merged.ty, self.traits.overloading != Overloading::Signatures) {
            let sets = each.iter().map(|ty| if let Ty::Function(set) = ty { Some(*set) } else { None });
            if let Some(sets) = sets.collect::<Option<Vec<_>>>() {
                return Some(Meaning { ty: Ty::Function(self.slice(&sets.concat())), ..merged });
            }
        }
        Some(merged)
    }

    fn single(&mut self, bound: Bound<'a>, want: Want, evidence: Evidence) -> Meaning<'a> {
        let (file, value) = (bound.file, bound.file.plain(bound.row.value));
        if bound.is(BindingFlags::ALIAS) {
            let meaning = self.meaning(file, value, want);
            let path = self.value_path(file, bound.row.value, meaning);
            let meaning = Meaning { ty: self.substitute(meaning.ty, bound.env), path, ..meaning };
            return match bound.symbol() {
                // `mod shop;` is a definition too, but what it names is the file.
                Some(symbol) if meaning.target == Target::Unknown => self.naming(meaning.ty, symbol, evidence),
                _ => meaning.by(Evidence::Import),
            };
        }
        let (own, mut held) = (bound.symbol().and_then(Symbol::place), Meaning::UNKNOWN);
        let ty = match (bound.def().map(|def| def.kind()), own.map(|place| (place, place.kind()))) {
            (Some(Kind::TypeAlias), None | Some((_, ScopeKind::Extension))) => {
                let instance = self.instance(file, value);
                self.type_of(instance)
            }
            (Some(Kind::Property), Some((place, ScopeKind::Function))) => {
                let result = self.signature(place).result;
                self.value(file, value.get().unwrap_or(result))
            }
            (Some(Kind::Variant), Some((place, ScopeKind::Function))) => {
                return match bound.symbol() {
                    Some(symbol) => {
                        let overloads = self.slice(&[Overload { place, env: bound.env, bound: false }]);
                        self.naming(Ty::Function(overloads), symbol, evidence)
                    }
                    None => Meaning::UNKNOWN,
                };
            }
            // A singleton's name stands for its one instance.
            _ if value.get().is_some() && (want != Want::Type || own.is_none()) => {
                held = self.meaning(file, value, Want::Value);
                held.ty
            }
            (_, Some((place, ScopeKind::Type))) => self.type_of(Ty::Instance(place, &[])),
            (_, Some((place, ScopeKind::Module))) => Ty::Module(place),
            (_, Some((place, ScopeKind::Namespace))) => Ty::Namespace(self.namespace_path(place)),
            _ => Ty::Unknown,
        };
        let (ty, path) = (self.substitute(ty, bound.env), self.value_path(file, bound.row.value, held));
        let holds_library_name =
            matches!(ty, Ty::External { .. } | Ty::Function(_) | Ty::Type(_)) && path.get().is_some();
        let target = match bound.symbol() {
            Some(symbol) => Target::Symbols(self.slice(&[symbol]), evidence),
            None if holds_library_name || file.is_prelude() => Target::Outside,
            None => Target::Local,
        };
        Meaning { ty, target, path }
    }

    /// The meaning of something that is any one of `meanings`.
    ///
    /// An alternative outside the project does not weaken an edge, since the project's own is still
    /// the only definition here that the code can reach.
    pub(super) fn merge(&mut self, meanings: &[Meaning<'a>]) -> Option<Meaning<'a>> {
        if let [] | [_] = meanings {
            return meanings.first().copied();
        }
        let types: SmallVec<[Ty<'a>; 4]> = meanings.iter().map(|meaning| meaning.ty).collect();
        let (mut symbols, mut evidence) = (SmallVec::<[Symbol<'a>; 4]>::new(), Evidence::Scope);
        let mut target = Target::Unknown;
        let paths = meanings.iter().filter(|meaning| meaning.ty != Ty::Never).map(|meaning| meaning.path());
        let path = paths.reduce(|first, second| self.common_path(first, second)).unwrap_or(Qualified::NONE);
        for meaning in meanings {
            match meaning.target {
                Target::Unknown if meaning.ty == Ty::Never => {}
                Target::Unknown => return Some(Meaning { path, ..Meaning::unnamed(self.union(&types)) }),
                Target::Outside if target == Target::Local => {}
                Target::Outside | Target::Local => target = meaning.target,
                Target::Symbols(each, by) => {
                    evidence = evidence.max(by);
                    for symbol in each {
                        if !symbols.contains(symbol) {
                            symbols.push(*symbol);
                        }
                    }
                }
            }
        }
        if !symbols.is_empty() {
            target = Target::Symbols(self.slice(&symbols), evidence);
        }
        Some(Meaning { ty: self.union(&types), target, path })
    }

    pub(crate) fn union(&mut self, types: &[Ty<'a>]) -> Ty<'a> {
        const MOST: usize = 24;
        let mut distinct = SmallVec::<[Ty<'a>; 4]>::new();
        for &ty in types.iter().flat_map(Ty::alternatives) {
            let same_type =
                |other: &&mut Ty<'a>| matches!((**other, ty), (Ty::Instance(a, _), Ty::Instance(b, _)) if a == b);
            let known = distinct.iter_mut().find(|known| **known == ty);
            let is_known = known.is_some();
            if let (
                Some(Ty::External { path, .. } | Ty::Foreign(.., path)),
                Ty::External { path: other, .. } | Ty::Foreign(.., other),
            ) = (known, ty)
            {
                *path = self.common_path(*path, other);
            }
            match (ty, distinct.iter_mut().find(same_type)) {
                (Ty::Unknown, _) if self.traits.uniform_arms => {}
                (Ty::Unknown, _) => return Ty::Unknown,
                (Ty::Never, _) => {}
                // An empty literal says nothing of its elements.
                (_, Some(same)) if same.arguments().is_empty() => *same = ty,
                (_, Some(_)) if ty.arguments().is_empty() => {}
                _ if is_known => {}
                _ => distinct.push(ty),
            }
        }
        if self.traits.uniform_arms {
            prefer(&mut distinct, |ty| !ty.is_nameless());
        }
        match distinct[..] {
            [] if types.contains(&Ty::Unknown) => Ty::Unknown,
            [] => Ty::Never,
            [only] => only,
            _ if distinct.len() > MOST => Ty::Unknown,
            _ => Ty::Union(self.slice(&distinct)),
        }
    }
}

/// Keeps only the items that pass, unless none does.
pub(super) fn prefer<A: smallvec::Array<Item: Copy>>(items: &mut SmallVec<A>, passes: impl Fn(A::Item) -> bool) {
    if items.iter().any(|&item| passes(item)) {
        items.retain(|item| passes(*item));
    }
}
