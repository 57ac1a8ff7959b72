//! A file's facts, read in place from the bytes that the index stores.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::expr::Packed;
use crate::{Binding, Def, DefId, Expr, ExprId, Gap, Kind, List, Name, Param, Ref, RefId, Scope, ScopeId, Str};

#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Header {
    pub(crate) language: Str,
    pub(crate) family: Str,
    pub(crate) doc: Str,
    /// The number of rows in each table, in the order of the fields of [`Facts`].
    pub(crate) counts: [u32; 10],
}

/// A string ends at `end` and starts where the one before it ends.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct StrRow {
    pub(crate) hash: u32,
    pub(crate) end: u32,
}

/// Everything that one file says by itself. A function of its text and language alone.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    header: &'a Header,
    pub defs: &'a [Def],
    pub scopes: &'a [Scope],
    pub bindings: &'a [Binding],
    /// In source order.
    pub refs: &'a [Ref],
    pub gaps: &'a [Gap],
    params: &'a [Param],
    exprs: &'a [Packed],
    lists: &'a [ExprId],
    strings: &'a [StrRow],
    text: &'a [u8],
}

impl<'a> Facts<'a> {
    /// Views the bytes of a [`FactsBuf`], which must be aligned to 4, in constant time.
    ///
    /// Only the table sizes are checked. Whoever stores the bytes guards their content with a checksum.
    pub fn from_bytes(bytes: &'a [u8]) -> Option<Self> {
        fn table<'a, T: FromBytes + Immutable>(rest: &mut &'a [u8], count: u32) -> Option<&'a [T]> {
            let (rows, tail) = <[T]>::ref_from_prefix_with_elems(rest, count as usize).ok()?;
            *rest = tail;
            Some(rows)
        }
        let (header, mut rest) = Header::ref_from_prefix(bytes).ok()?;
        let [defs, scopes, bindings, refs, gaps, params, exprs, lists, strings, text] = header.counts;
        Some(Self {
            header,
            defs: table(&mut rest, defs)?,
            scopes: table(&mut rest, scopes)?,
            bindings: table(&mut rest, bindings)?,
            refs: table(&mut rest, refs)?,
            gaps: table(&mut rest, gaps)?,
            params: table(&mut rest, params)?,
            exprs: table(&mut rest, exprs)?,
            lists: table(&mut rest, lists)?,
            strings: table(&mut rest, strings)?,
            text: table(&mut rest, text)?,
        })
    }

    pub fn language(&self) -> &'a str {
        self.str(self.header.language)
    }

    /// Languages of one family call each other directly, as C and C++ do.
    pub fn family(&self) -> &'a str {
        self.str(self.header.family)
    }

    /// The first paragraph of the comment or docstring that opens the file.
    pub fn doc(&self) -> &'a str {
        self.str(self.header.doc)
    }

    pub fn str(&self, id: Str) -> &'a str {
        str::from_utf8(self.bytes(id)).unwrap_or("")
    }

    #[inline]
    fn bytes(&self, id: Str) -> &'a [u8] {
        let Some(row) = self.strings.get(id.index()) else { return &[] };
        let start = id.index().checked_sub(1).map_or(0, |before| self.strings[before].end);
        self.text.get(start as usize..row.end as usize).unwrap_or_default()
    }

    pub fn name(&self, id: Str) -> Name<'a> {
        self.strings.get(id.index()).map_or_else(|| Name::new(""), |row| Name { hash: row.hash, text: self.str(id) })
    }

    pub fn def(&self, id: DefId) -> &'a Def {
        &self.defs[id.index()]
    }

    pub fn def_ids(&self) -> impl DoubleEndedIterator<Item = DefId> + use<> {
        (0..self.defs.len() as u32).map(DefId)
    }

    pub fn scope(&self, id: ScopeId) -> &'a Scope {
        &self.scopes[id.index()]
    }

    pub fn reference(&self, id: RefId) -> &'a Ref {
        &self.refs[id.index()]
    }

    #[inline]
    pub fn expr(&self, id: ExprId) -> Expr {
        self.exprs.get(id.index()).map_or(Expr::Unknown, |&packed| packed.into())
    }

    /// Every expression, in the order of their ids.
    pub fn exprs(&self) -> impl Iterator<Item = Expr> + use<'a> {
        self.exprs.iter().map(|&packed| packed.into())
    }

    pub fn list(&self, list: List) -> &'a [ExprId] {
        list.of(self.lists)
    }

    pub fn params(&self, scope: &Scope) -> &'a [Param] {
        scope.params.of(self.params)
    }

    /// The bindings of `name`, ordered by scope and then by position.
    pub fn bindings_of(&self, name: Name<'_>) -> &'a [Binding] {
        let rest = &self.bindings[self.bindings.partition_point(|row| row.hash < name.hash)..];
        if rest.first().is_none_or(|row| row.hash != name.hash) {
            return &[];
        }
        // Most names have one binding or a few, so the end of the run is sought from its start.
        let is_beyond = |&len: &usize| rest.get(len).is_none_or(|row| row.hash != name.hash);
        let bound =
            (0..usize::BITS).map(|bits| 1 << bits).find(is_beyond).map_or(rest.len(), |len| len.min(rest.len()));
        let rows = &rest[..rest[..bound].partition_point(|row| row.hash == name.hash)];
        let is_wanted = |run: &&[Binding]| self.bytes(run[0].name) == name.text.as_bytes();
        if rows[0].name == rows[rows.len() - 1].name {
            return Some(rows).filter(is_wanted).unwrap_or_default();
        }
        // Two names share this hash.
        rows.chunk_by(|a, b| a.name == b.name).find(is_wanted).unwrap_or_default()
    }

    /// A scope, then each scope around it.
    pub fn scope_chain(&self, id: ScopeId) -> impl Iterator<Item = ScopeId> + use<'a> {
        let scopes = self.scopes;
        std::iter::successors(id.get(), move |id| scopes[id.index()].parent.get())
    }

    /// A definition, then each definition around it. Empty for [`DefId::NONE`].
    pub fn def_chain(&self, id: DefId) -> impl Iterator<Item = DefId> + use<'a> {
        let defs = self.defs;
        std::iter::successors(id.get(), move |id| defs[id.index()].parent.get())
    }

    /// The function that a reference runs in, or else the innermost definition around it.
    pub fn caller(&self, reference: &Ref) -> Option<DefId> {
        let runs = |id: &DefId| self.def(*id).kind().is_callable() || self.def(*id).kind() == Kind::Property;
        self.def_chain(reference.within).find(runs).or(reference.within.get())
    }

    /// The name of the type, module or function that a definition is a member of; empty at the top level.
    pub fn owner_name(&self, id: DefId) -> &'a str {
        let def = self.def(id);
        self.str(def.qualifier.get().or_else(|| Some(self.def(def.parent.get()?).name)).unwrap_or(Str::NONE))
    }

    /// `Outer.Inner.member`. With the path, and an ordinal among overloads, it is a symbol's stable key.
    pub fn qualified_name(&self, id: DefId) -> String {
        let defs = self.def_chain(id).map(|id| self.def(id));
        let mut parts: Vec<&str> =
            defs.flat_map(|def| [def.name, def.qualifier]).filter_map(Str::get).map(|id| self.str(id)).collect();
        parts.reverse();
        parts.join(".")
    }

    /// The innermost definition that covers a line.
    pub fn def_at_line(&self, line: u32) -> Option<DefId> {
        let covering = self.def_ids().filter(|&id| (self.def(id).start_line..=self.def(id).end_line).contains(&line));
        covering.min_by_key(|&id| self.def(id).end_line - self.def(id).start_line)
    }
}

/// Owned [`Facts`], in the form in which they are stored.
#[derive(Clone, PartialEq, Eq)]
pub struct FactsBuf(pub(crate) Box<[u32]>);

impl FactsBuf {
    pub fn facts(&self) -> Facts<'_> {
        Facts::from_bytes(self.as_bytes()).expect("`Tables::finish` writes whole tables")
    }

    /// A multiple of 4 in length.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }
}
