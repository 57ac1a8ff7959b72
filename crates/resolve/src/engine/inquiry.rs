//! The questions that a framework may ask about code. Each records what its answer depends on.
//!
//! The rows of the home file may be read freely, and so may any expression that an answer leads to. All else of another
//! file must come through here, or an edit of that file would go unnoticed.

use rutter_model::{
    Binding, BindingFlags, CompoundKind, Decorator, DefId, Expr, ExprId, FileId, Key, Lookup, Name, Param, Rows,
    ScopeId, ScopeKind,
};

use super::{END, Engine};
use crate::ty::{File, Meaning, Symbol, Ty, Want};

/// How many variables, imports and casts a value is followed through.
const MOST_STEPS: usize = 12;

pub struct Inquiry<'a>(pub(crate) Engine<'a>);

/// A type that a value has or inherits.
pub struct Ancestor<'a> {
    /// If it is the project's.
    pub symbol: Option<Symbol<'a>>,
    /// Its qualified path if it is a library's. With neither, it is not known.
    pub path: String,
    /// Its type arguments, as far as they are the project's types.
    pub arguments: Vec<Option<Symbol<'a>>>,
}

/// Where a value is made.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub file: File<'a>,
    pub expr: ExprId,
    /// The last definition that it was followed through.
    pub variable: Option<Symbol<'a>>,
}

impl<'a> Inquiry<'a> {
    pub fn home(&self) -> File<'a> {
        self.0.home
    }

    /// The file at a root-relative path, if it has facts.
    pub fn file(&mut self, path: &str) -> Option<File<'a>> {
        self.0.file(path)
    }

    /// The values of a manifest's setting, in order.
    pub fn settings(&mut self, manifest: File<'a>, key: &str) -> Vec<&'a str> {
        self.0.settings(manifest, key).collect()
    }

    /// The files that publish `key`, in the order of their paths.
    pub fn providers(&mut self, key: Key) -> Vec<FileId> {
        self.0.providers(key).iter().map(|file| file.0.id).collect()
    }

    /// The definitions that the text of any file binds globally under `name`.
    pub fn publishers(&mut self, name: &str) -> Vec<Symbol<'a>> {
        let rows = self.0.global_bindings(name).into_iter().map(|(file, row)| Symbol { file, def: row.def });
        rows.filter(|&symbol| self.0.def_ref(symbol).is_some()).collect()
    }

    /// Records a question that the caller answers itself.
    pub fn depend_on(&mut self, lookup: Lookup) {
        self.0.lookups.insert(lookup);
    }

    /// The likely qualified paths of a name, or of what a call calls: `flask.Flask().route`.
    pub fn paths(&mut self, file: File<'a>, id: ExprId) -> Vec<String> {
        self.0.likely_paths(file, id)
    }

    fn meaning(&mut self, file: File<'a>, id: ExprId) -> Meaning<'a> {
        self.0.reset_steps();
        self.0.qualifier(file, id)
    }

    fn only(&mut self, meaning: Meaning<'a>) -> Option<Symbol<'a>> {
        let &[symbol] = meaning.symbols() else { return None };
        self.0.def_ref(symbol).map(|_| symbol)
    }

    /// The definition or file of the project that a name is proven to mean, or that a call calls.
    pub fn symbol(&mut self, file: File<'a>, id: ExprId) -> Option<Symbol<'a>> {
        let meaning = self.meaning(file, id);
        self.only(meaning)
    }

    /// What `name` would mean if it were written in a scope of the home file.
    pub fn named(&mut self, scope: ScopeId, name: &str) -> Option<Symbol<'a>> {
        let (place, name) = (self.0.home.at(scope), Name::new(self.0.arena.alloc_str(name)));
        self.0.reset_steps();
        [Want::Type, Want::Value].into_iter().find_map(|want| {
            let meaning = self.0.lookup(place, name, END, want);
            self.only(meaning)
        })
    }

    /// The file that an import in the home file would mean by `specifier`.
    pub fn module(&mut self, specifier: &str) -> Option<Symbol<'a>> {
        let (from, specifier) = (self.0.home.top(), self.0.arena.alloc_str(specifier));
        let meaning = self.0.rules.module(&mut self.0, from, specifier);
        self.only(meaning)
    }

    /// A member of a file, a namespace or a type, its own or inherited. One of its instances comes before one of the type.
    pub fn member(&mut self, owner: Symbol<'a>, name: &str) -> Option<Symbol<'a>> {
        let name = Name::new(self.0.arena.alloc_str(name));
        let place = if owner.def == DefId::NONE { owner.file.top() } else { owner.place()? };
        let bases = match place.kind() {
            ScopeKind::Type => vec![Ty::Instance(place, &[]), self.0.type_of(Ty::Instance(place, &[]))],
            ScopeKind::Namespace => vec![Ty::Namespace(self.0.namespace_path(place))],
            _ => vec![Ty::Module(place)],
        };
        self.0.reset_steps();
        let mut questions =
            bases.into_iter().flat_map(|base| [Want::Call, Want::Value, Want::Type].map(|it| (base, it)));
        questions.find_map(|(base, want)| {
            let meaning = self.0.member(self.0.home, base, name, want);
            self.only(meaning)
        })
    }

    /// The definitions that a type or a file itself binds, in source order.
    pub fn members(&mut self, owner: Symbol<'a>) -> Vec<Symbol<'a>> {
        let place = if owner.def == DefId::NONE { Some(owner.file.top()) } else { owner.place() };
        let members = place.map(|place| self.0.members(place)).unwrap_or_default();
        members.iter().for_each(|&member| _ = self.0.def_ref(member));
        members
    }

    pub fn decorators(&mut self, symbol: Symbol<'a>) -> Rows<'a, Decorator> {
        self.0.def_ref(symbol);
        symbol.file.decorators_of(symbol.def)
    }

    /// A function's parameters, or those of a type's primary constructor.
    pub fn params(&mut self, symbol: Symbol<'a>) -> Rows<'a, Param> {
        symbol.place().map(|place| place.file.params(self.0.signature(place))).unwrap_or_default()
    }

    /// A value like the one that a function returns, as an expression of its file.
    pub fn result(&mut self, symbol: Symbol<'a>) -> ExprId {
        symbol.place().map_or(ExprId::NONE, |place| self.0.signature(place).result)
    }

    /// A type itself, and then its supertypes.
    pub fn ancestors(&mut self, ty: Symbol<'a>) -> Vec<Ancestor<'a>> {
        self.0.reset_steps();
        let place = ty.place().filter(|place| place.kind() == ScopeKind::Type);
        place.map(|place| self.lineage(Ty::Instance(place, &[]))).unwrap_or_default()
    }

    /// The same for the type of a value, or for the type that an expression names.
    pub fn types(&mut self, file: File<'a>, id: ExprId) -> Vec<Ancestor<'a>> {
        let instance = match self.meaning(file, id).ty {
            ty @ (Ty::Type(_) | Ty::External { .. }) => ty.instantiated(),
            ty => ty,
        };
        let instance = self.0.concrete(instance);
        self.lineage(instance)
    }

    fn lineage(&mut self, instance: Ty<'a>) -> Vec<Ancestor<'a>> {
        let mut ancestors = Vec::new();
        for ty in self.0.lineage(instance) {
            let arguments = ty.arguments().iter().map(|&argument| self.own_type(argument)).collect();
            let path = if ty.is_library() { Some(self.0.library_type_path(ty)) } else { None };
            let path = path.map(|path| self.0.paths.spell(path)).unwrap_or_default();
            ancestors.push(Ancestor { symbol: self.own_type(ty), path, arguments });
        }
        ancestors
    }

    fn own_type(&mut self, ty: Ty<'a>) -> Option<Symbol<'a>> {
        let Ty::Instance(place, _) = ty else { return None };
        place.symbol().filter(|&symbol| self.0.def_ref(symbol).is_some())
    }

    /// Follows casts, imports, and variables that are given one value only.
    pub fn origin(&mut self, file: File<'a>, expr: ExprId) -> Origin<'a> {
        let mut origin = Origin { file, expr, variable: None };
        for _ in 0..MOST_STEPS {
            let Some(next) = self.earlier(origin) else { break };
            origin = next;
        }
        origin
    }

    fn earlier(&mut self, origin: Origin<'a>) -> Option<Origin<'a>> {
        let Origin { file, expr, .. } = origin;
        if let Some(parts) = file.parts(expr, CompoundKind::Cast) {
            return Some(Origin { expr: parts.first()?, ..origin });
        }
        match file.expr(expr) {
            _ if file.value(expr).is_some() => return None,
            Expr::Named { value, .. } => return Some(Origin { expr: value, ..origin }),
            Expr::Name { .. } | Expr::Member { .. } | Expr::Path { .. } => {}
            _ => return None,
        }
        if let Some(symbol) = self.symbol(file, expr) {
            return Some(Origin { file: symbol.file, expr: self.value_of(symbol)?, variable: Some(symbol) });
        }
        let Expr::Name { name, scope, at } = file.expr(expr) else { return None };
        let mut scopes = file.at(scope).chain().map(|place| self.0.bindings(place, file.name(name)));
        let rows = scopes.find(|rows| !rows.is_empty())?;
        // Of several variables with one name, each holds for a part of the text. Assignments may hold anywhere after them.
        let declared = rows
            .iter()
            .rev()
            .find(|row| row.from <= at && at < row.until && !row.flags.contains(BindingFlags::NARROWED));
        let may_hold =
            |row: &Binding| row.flags.contains(BindingFlags::ESCAPES) || declared.is_none_or(|it| it.from == row.from);
        Some(Origin { expr: only_value(rows.iter().filter(may_hold))?, ..origin })
    }

    /// The one value that a variable, a constant or a field is given, as an expression of its file.
    pub fn value_of(&mut self, symbol: Symbol<'a>) -> Option<ExprId> {
        symbol.row().filter(|def| def.kind().is_data())?;
        only_value(self.0.bindings_anywhere(symbol.file, symbol.name()).iter().filter(|row| row.def == symbol.def))
    }
}

fn only_value(rows: impl Iterator<Item = Binding>) -> Option<ExprId> {
    let mut rows = rows.filter(|row| !row.flags.contains(BindingFlags::NARROWED));
    rows.next().filter(|_| rows.next().is_none())?.value.get()
}
