//! What a file's references mean, and what that answer depended on.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::{DefRef, Evidence, RelationKind};

/// The meaning of one reference.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Proven to mean this definition or, for an import, this file.
    Resolved(DefRef, Evidence),
    /// Proven to mean no definition of the project: a library's, the language's, or a local variable.
    External,
    /// Proven to mean one of these, such as the methods of a union's members.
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
    pub relations: Vec<Relation>,
    /// Every question asked about other files, sorted. The rest holds until one of these has a new answer.
    pub lookups: Vec<Lookup>,
}

/// Something that files offer to the whole project, such as one member of a package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(transparent)]
pub struct Key(pub u64);

/// The hash of a question about another file. A collision only costs a needless re-resolution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(transparent)]
pub struct Lookup(pub u32);
