//! Dense ids, and the small values built from them.

use std::ops::Range;

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

macro_rules! id {
    ($($(#[$doc:meta])* $name:ident),* $(,)?) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
        #[repr(transparent)]
        pub struct $name(pub u32);

        impl $name {
            /// Stands for "none" in stored rows, which cannot hold an `Option`.
            pub const NONE: Self = Self(u32::MAX);

            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }

            #[inline]
            pub fn get(self) -> Option<Self> {
                (self != Self::NONE).then_some(self)
            }
        }
    )*};
}

id! {
    /// A file of one view of a project.
    FileId,
    /// A definition within its file, in source order.
    DefId,
    /// A scope within its file. A parent comes before its children.
    ScopeId,
    /// An expression within its file. Operands come before the expression that uses them.
    ExprId,
    /// A reference within its file.
    RefId,
    /// A string within its file. `NONE` reads as the empty string.
    Str,
    /// The qualified path of something outside the project, within the [`Resolution`](crate::Resolution) of one file.
    PathId,
}

impl ScopeId {
    pub const FILE: Self = Self(0);
}

/// A definition anywhere in a project. With [`DefId::NONE`] it is the file itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct DefRef {
    pub file: FileId,
    pub def: DefId,
}

/// A run of rows in one of a file's side tables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct List {
    pub start: u32,
    pub len: u32,
}

impl List {
    #[inline]
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }

    pub(crate) fn append<T: Copy>(table: &mut Vec<T>, rows: &[T]) -> Self {
        let start = if rows.is_empty() { 0 } else { table.len() as u32 };
        table.extend_from_slice(rows);
        Self { start, len: rows.len() as u32 }
    }
}

/// Offsets in the decoded text of a file. The default, which is empty, stands for syntax that is not there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    /// None for syntax that is not there.
    pub fn get(self) -> Option<Self> {
        (self != Self::default()).then_some(self)
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn contains(self, offset: u32) -> bool {
        self.start <= offset && offset < self.end
    }

    /// Empty where it does not lie on the characters of `text`.
    pub fn of(self, text: &str) -> &str {
        text.get(self.range()).unwrap_or_default()
    }
}

/// A name with its hash, so that files need no shared interner to compare names quickly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name<'a> {
    pub hash: u32,
    pub text: &'a str,
}

impl<'a> Name<'a> {
    #[inline]
    pub fn new(text: &'a str) -> Self {
        Self { hash: xxhash_rust::xxh3::xxh3_64(text.as_bytes()) as u32, text }
    }
}

impl std::hash::Hash for Name<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u32(self.hash);
    }
}
