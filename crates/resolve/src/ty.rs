//! What expressions evaluate to. All of it lives in the arena of one file's resolution, and is `Copy`.

use std::hash::{Hash, Hasher};
use std::ops::Deref;

use rutter_model::{Binding, Def, DefFlags, DefId, Evidence, Facts, FileId, Name, Rows, ScopeId, ScopeKind};

pub(crate) struct Source<'a> {
    /// [`FileId::NONE`] for the prelude.
    pub(crate) id: FileId,
    pub(crate) path: &'a str,
    pub(crate) path_hash: u64,
    pub(crate) facts: Facts<'a>,
    /// Every scope that a name is sought in is asked for these.
    pub(crate) wildcards: Rows<'a, Binding>,
}

impl<'a> Source<'a> {
    pub(crate) fn new(id: FileId, path: &'a str, facts: Facts<'a>) -> Self {
        let wildcards = facts.bindings_of(Name::new(Binding::WILDCARD));
        Self { id, path, path_hash: crate::keys::hash(path), facts, wildcards }
    }
}

/// A file with its facts.
///
/// Expressions, definitions and the nesting of scopes may be read freely. Bindings and signatures
/// must be read through the engine, which records that the answer depends on them.
#[derive(Clone, Copy)]
pub struct File<'a>(pub(crate) &'a Source<'a>);

impl<'a> File<'a> {
    pub fn path(self) -> &'a str {
        self.0.path
    }

    pub(crate) fn is_prelude(self) -> bool {
        self.0.id == FileId::NONE
    }

    pub(crate) fn is_installed(self) -> bool {
        crate::installed::is_installed(self.0.id)
    }

    pub(crate) fn at(self, scope: ScopeId) -> Place<'a> {
        Place { file: self, scope }
    }

    pub(crate) fn top(self) -> Place<'a> {
        self.at(ScopeId::FILE)
    }
}

impl<'a> Deref for File<'a> {
    type Target = Facts<'a>;

    fn deref(&self) -> &Facts<'a> {
        &self.0.facts
    }
}

impl PartialEq for File<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.id == other.0.id
    }
}

impl Eq for File<'_> {}

impl Hash for File<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.id.hash(state);
    }
}

/// A scope of some file. It is also the identity of the module, type or function that has that scope.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Place<'a> {
    pub(crate) file: File<'a>,
    pub(crate) scope: ScopeId,
}

impl<'a> Place<'a> {
    pub(crate) fn kind(self) -> ScopeKind {
        self.file.scope(self.scope).kind()
    }

    /// Itself, then each scope around it.
    pub(crate) fn chain(self) -> impl Iterator<Item = Self> + use<'a> {
        self.file.scope_chain(self.scope).map(move |scope| self.file.at(scope))
    }

    pub(crate) fn parent(self) -> Option<Self> {
        self.chain().nth(1)
    }

    pub(crate) fn symbol(self) -> Option<Symbol<'a>> {
        Some(Symbol { file: self.file, def: self.file.scope(self.scope).def.get()? })
    }

    /// Empty if it is anonymous.
    pub(crate) fn name(self) -> Name<'a> {
        self.symbol().map_or_else(|| Name::new(""), Symbol::name)
    }

    pub(crate) fn has(self, flag: DefFlags) -> bool {
        self.symbol().is_some_and(|symbol| symbol.has(flag))
    }
}

/// A definition of some file. With [`DefId::NONE`] it is the file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol<'a> {
    pub file: File<'a>,
    pub def: DefId,
}

impl<'a> Symbol<'a> {
    // Inlined, it unpacks only the columns that its caller reads.
    #[inline(always)]
    pub fn row(self) -> Option<Def> {
        self.file.defs().get(self.def.index())
    }

    pub fn name(self) -> Name<'a> {
        self.row().map_or_else(|| Name::new(""), |def| self.file.name(def.name))
    }

    pub fn has(self, flag: DefFlags) -> bool {
        self.row().is_some_and(|def| def.flags.intersects(flag))
    }

    pub(crate) fn place(self) -> Option<Place<'a>> {
        Some(self.file.at(self.row()?.scope.get()?))
    }
}

/// A qualified path among those of one file's resolution.
///
/// Any two are equal, so that two types are the same by their names alone, however each was imported.
#[derive(Clone, Copy)]
pub(crate) struct Qualified(pub(crate) u32);

impl Qualified {
    pub(crate) const NONE: Self = Self(u32::MAX);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) fn get(self) -> Option<Self> {
        (self.0 != Self::NONE.0).then_some(self)
    }

    pub(crate) fn or(self, other: Self) -> Self {
        self.get().unwrap_or(other)
    }
}

impl PartialEq for Qualified {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ty<'a> {
    Unknown,
    /// Null, or the value of a recursion that has not ended: it adds nothing to a union.
    Never,
    /// A module, type or function from outside the project, by its last name.
    External {
        name: Name<'a>,
        standard: bool,
        path: Qualified,
    },
    /// A value of a type from outside the project that the prelude does not describe.
    Foreign(Name<'a>, &'a [Ty<'a>], Qualified),
    Module(Place<'a>),
    Namespace(&'a str),
    /// A type used as a value or as a qualifier. It holds what its instances are.
    Type(&'a Ty<'a>),
    /// A value of a type of the project or the prelude, with that type's arguments.
    Instance(Place<'a>, &'a [Ty<'a>]),
    /// One function, or several that a call must choose among.
    Function(&'a [Overload<'a>]),
    Tuple(&'a [Ty<'a>]),
    Union(&'a [Ty<'a>]),
    All(&'a [Ty<'a>]),
    /// A value of the type parameter that has this name at that place. [`SELF`] is the receiver's type.
    Param(Place<'a>, Name<'a>),
}

pub(crate) const SELF: &str = "Self";

impl<'a> Ty<'a> {
    /// A value of this type, if this is a type.
    pub(crate) fn instantiated(self) -> Self {
        match self {
            Self::Type(&instance) => instance,
            Self::External { name, path, .. } => Self::Foreign(name, &[], path),
            Self::Never => self,
            _ => Self::Unknown,
        }
    }

    /// The name of its type, if the prelude describes that.
    pub(crate) fn builtin(self) -> Option<&'a str> {
        match self {
            Self::Instance(place, _) if place.file.is_prelude() => Some(place.name().text),
            _ => None,
        }
    }

    /// Whether its type is defined outside the project.
    pub(crate) fn is_library(self) -> bool {
        self.builtin().is_some() || matches!(self, Self::Foreign(..))
    }

    pub(crate) fn arguments(self) -> &'a [Self] {
        match self {
            Self::Instance(_, args) | Self::Foreign(_, args, _) => args,
            _ => &[],
        }
    }

    /// The members of a union, or itself.
    pub(crate) fn alternatives(&self) -> &[Self] {
        if let Self::Union(each) = self { each } else { std::slice::from_ref(self) }
    }
}

/// What type parameters stand for. An earlier entry hides a later one.
pub(crate) type Env<'a> = &'a [(Name<'a>, Ty<'a>)];

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Overload<'a> {
    pub(crate) place: Place<'a>,
    pub(crate) env: Env<'a>,
    /// Its receiver parameter is already filled.
    pub(crate) bound: bool,
}

/// What an expression evaluates to, and which definition it names.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Meaning<'a> {
    pub(crate) ty: Ty<'a>,
    pub(crate) target: Target<'a>,
    /// Of what it names outside the project or, for a variable, of what that holds.
    pub(crate) path: Qualified,
}

impl<'a> Meaning<'a> {
    pub(crate) const UNKNOWN: Self = Self::unnamed(Ty::Unknown);

    /// What a question gets that depends on itself.
    pub(crate) const NEVER: Self = Self::unnamed(Ty::Never);

    pub(crate) const fn new(ty: Ty<'a>, target: Target<'a>) -> Self {
        Self { ty, target, path: Qualified::NONE }
    }

    /// Something of a library's or the language's.
    pub(crate) fn outside(ty: Ty<'a>) -> Self {
        Self::new(ty, Target::Outside)
    }

    /// A value that the code does not name.
    pub(crate) const fn unnamed(ty: Ty<'a>) -> Self {
        Self::new(ty, Target::Unknown)
    }

    pub(crate) fn is_library(self) -> bool {
        self.target == Target::Outside || self.symbols().first().is_some_and(|symbol| symbol.file.is_prelude())
    }

    /// Its own path, or else that of the library's module, type or function that it evaluates to.
    pub(crate) fn path(self) -> Qualified {
        match self.ty {
            Ty::External { path, .. } | Ty::Type(&Ty::Foreign(.., path)) => self.path.or(path),
            _ => self.path,
        }
    }

    pub(crate) fn with_path(self, path: Qualified) -> Self {
        match self.ty {
            Ty::External { name, standard, .. } => Self { ty: Ty::External { name, standard, path }, path, ..self },
            _ => Self { path, ..self },
        }
    }

    pub(crate) fn by(self, evidence: Evidence) -> Self {
        match self.target {
            Target::Symbols(symbols, _) => Self { target: Target::Symbols(symbols, evidence), ..self },
            _ => self,
        }
    }

    pub(crate) fn symbols(self) -> &'a [Symbol<'a>] {
        if let Target::Symbols(symbols, _) = self.target { symbols } else { &[] }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Target<'a> {
    Unknown,
    Outside,
    /// A variable, a parameter or a type parameter that is no definition.
    Local,
    /// One of these. It is never empty.
    Symbols(&'a [Symbol<'a>], Evidence),
}

/// Where a name stands, which in many languages decides what it can mean.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Want {
    Value,
    Call,
    Type,
}
