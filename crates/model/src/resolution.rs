//! What a file's references mean, and what that answer depended on.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::{DefRef, Evidence, PathId, RelationKind};

/// The meaning of one reference.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Proven to mean this definition or, for an import, this file.
    Resolved(DefRef, Evidence),
    /// Proven to mean something of a library's or the language's. Its path is [`PathId::NONE`] where it has none.
    External(PathId),
    /// Proven to mean a local variable, a parameter or a type parameter. Also an implicit use that leads nowhere.
    Local,
    /// Of the project's definitions it can mean only these, such as the methods of a union's members, or the one
    /// override of a library's method.
    OneOf(Box<[DefRef]>),
    /// Nothing is proven. Every definition of that name in the same language family is a candidate.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Relation {
    pub kind: RelationKind,
    /// The subtype, the overriding method or the prototype. It may lie in another file (`impl A for B`).
    pub from: DefRef,
    pub to: DefRef,
}

/// The result of resolving one file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Resolution {
    /// One for each reference of the file, in order.
    pub outcomes: Vec<Outcome>,
    /// The distinct qualified paths of its external references, with dots: `subprocess.run`.
    pub paths: Vec<String>,
    pub relations: Vec<Relation>,
    /// Every question asked about other files, sorted. The rest holds until one of these has a new answer.
    pub lookups: Vec<Lookup>,
}

impl Resolution {
    pub fn path(&self, id: PathId) -> &str {
        self.paths.get(id.index()).map_or("", String::as_str)
    }
}

/// Something that files offer to the whole project, such as one member of a package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(transparent)]
pub struct Key(pub u64);

impl Key {
    /// That of the files which bind `name` for all others, with [`BindingFlags::GLOBAL`](crate::BindingFlags::GLOBAL).
    pub fn global(name: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64_with_seed(name.as_bytes(), 1))
    }
}

/// The hash of a question about another file. A collision only costs a needless re-resolution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(transparent)]
pub struct Lookup(pub u32);
