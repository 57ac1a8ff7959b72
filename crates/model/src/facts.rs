//! A file's facts, read in place from the bytes that the index stores.
//!
//! ```text
//! header | a short hash of each bound name | packed tables | text
//! ```

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::expr::Packed;
use crate::packed::{Row, Rows};
use crate::{
    Assignment, Binding, CompoundKind, Decorator, Def, DefId, Expr, ExprId, Gap, List, LiteralKind, Name, Param, Ref,
    RefId, Scope, ScopeId, Str, Value,
};

/// What a lookup of a name reads comes first, and what an answer shows comes last.
#[derive(Clone, Copy)]
enum Table {
    /// For each bound name, the index of its first binding; then the number of bindings.
    FirstBindings,
    Bindings,
    Scopes,
    Params,
    Exprs,
    Lists,
    Gaps,
    Decorators,
    Assignments,
    Refs,
    Defs,
    Strings,
}

pub(crate) const TABLES: usize = Table::Strings as usize + 1;

#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Header {
    pub(crate) language: Str,
    pub(crate) family: Str,
    pub(crate) doc: Str,
    /// How many names are bound. They are the first strings, in the order of their hashes.
    pub(crate) names: u32,
    /// Where each [`Table`] starts.
    pub(crate) tables: [u32; TABLES],
    pub(crate) text: u32,
    pub(crate) len: u32,
}

#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct StrRow {
    pub(crate) start: u32,
    pub(crate) len: u32,
}

pub(crate) fn short_hash(hash: u32) -> u16 {
    (hash >> 16) as u16
}

/// Everything that one file says by itself. A function of its text and language alone.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    header: &'a Header,
    bytes: &'a [u8],
}

impl<'a> Facts<'a> {
    /// Views the bytes of a [`FactsBuf`], which must be aligned to 4, in constant time.
    ///
    /// Only the length is checked. Whoever stores the bytes guards their content with a checksum.
    #[inline]
    pub fn from_bytes(bytes: &'a [u8]) -> Option<Self> {
        let (header, _) = Header::ref_from_prefix(bytes).ok()?;
        Some(Self { header, bytes: bytes.get(..header.len as usize)? })
    }

    #[inline]
    fn table<T: Row>(self, table: Table) -> Rows<'a, T> {
        Rows::new(self.bytes.get(self.header.tables[table as usize] as usize..).unwrap_or_default())
    }

    pub(crate) fn are_tables_whole(self) -> bool {
        let is_whole =
            |&start: &u32| self.bytes.get(start as usize..).is_some_and(|it| Rows::<u32>::new(it).is_whole());
        self.header.tables.iter().all(is_whole)
    }

    #[inline]
    pub fn defs(self) -> Rows<'a, Def> {
        self.table(Table::Defs)
    }

    #[inline]
    pub fn scopes(self) -> Rows<'a, Scope> {
        self.table(Table::Scopes)
    }

    /// Those of one name stand together.
    #[inline]
    pub fn bindings(self) -> Rows<'a, Binding> {
        self.table(Table::Bindings)
    }

    /// In source order.
    #[inline]
    pub fn refs(self) -> Rows<'a, Ref> {
        self.table(Table::Refs)
    }

    pub fn gaps(self) -> Rows<'a, Gap> {
        self.table(Table::Gaps)
    }

    /// In the order of their definitions.
    pub fn decorators(self) -> Rows<'a, Decorator> {
        self.table(Table::Decorators)
    }

    /// Those of a definition and of its parameters.
    pub fn decorators_of(self, id: DefId) -> Rows<'a, Decorator> {
        let rest = self.decorators().slice(self.decorators().partition_point(|row| row.def < id)..);
        rest.slice(..rest.partition_point(|row| row.def == id))
    }

    pub fn assignments(self) -> Rows<'a, Assignment> {
        self.table(Table::Assignments)
    }

    pub fn language(self) -> &'a str {
        self.str(self.header.language)
    }

    /// Languages of one family call each other directly, as C and C++ do.
    pub fn family(self) -> &'a str {
        self.str(self.header.family)
    }

    /// The first paragraph of the comment or docstring that opens the file.
    pub fn doc(self) -> &'a str {
        self.str(self.header.doc)
    }

    pub(crate) fn doc_id(self) -> Str {
        self.header.doc
    }

    /// Every name, literal, signature and comment that it keeps, in the order of their ids.
    pub fn strings(self) -> impl Iterator<Item = &'a str> {
        self.table::<StrRow>(Table::Strings).indexes().map(move |id| self.str(Str(id)))
    }

    #[inline]
    pub fn str(self, id: Str) -> &'a str {
        let bytes = self.spelling(id);
        if bytes.is_ascii() {
            // SAFETY: ASCII is UTF-8. Most strings are short names, and checking those in full shows in a profile.
            return unsafe { str::from_utf8_unchecked(bytes) };
        }
        str::from_utf8(bytes).unwrap_or("")
    }

    #[inline]
    fn spelling(self, id: Str) -> &'a [u8] {
        let Some(StrRow { start, len }) = self.table(Table::Strings).get(id.index()) else { return &[] };
        let start = self.header.text as usize + start as usize;
        self.bytes.get(start..start + len as usize).unwrap_or_default()
    }

    #[inline]
    pub fn name(self, id: Str) -> Name<'a> {
        Name::new(self.str(id))
    }

    #[inline(always)]
    #[track_caller]
    pub fn def(self, id: DefId) -> Def {
        self.defs().at(id.index())
    }

    pub fn def_ids(self) -> impl DoubleEndedIterator<Item = DefId> + use<> {
        self.defs().indexes().map(DefId)
    }

    /// In the order of their ids, and so those of the text first.
    pub fn defs_named<'n>(self, name: &'n str) -> impl Iterator<Item = DefId> + use<'a, 'n> {
        self.def_ids().filter(move |&id| self.spelling(self.def(id).name) == name.as_bytes())
    }

    /// The definitions that frameworks add, which follow those of the text.
    pub fn derived_def_ids(self) -> impl DoubleEndedIterator<Item = DefId> + use<> {
        self.defs().slice(self.defs().partition_point(|def| !def.is_derived())..).indexes().map(DefId)
    }

    #[inline(always)]
    #[track_caller]
    pub fn scope(self, id: ScopeId) -> Scope {
        self.scopes().at(id.index())
    }

    #[inline(always)]
    #[track_caller]
    pub fn reference(self, id: RefId) -> Ref {
        self.refs().at(id.index())
    }

    #[inline]
    pub(crate) fn packed(self) -> Rows<'a, Packed> {
        self.table(Table::Exprs)
    }

    /// For one that has a [`Facts::value`], what that is like.
    pub fn expr(self, id: ExprId) -> Expr {
        let found = self.packed().get(id.index());
        let like = found.and_then(Packed::like).map(|like| self.packed().get(like.index()));
        like.unwrap_or(found).map_or(Expr::Unknown, Expr::from)
    }

    /// The expression that [`Facts::expr`] reads for `id`. It is [`ExprId::NONE`] for a value of which no more is known.
    pub fn plain(self, id: ExprId) -> ExprId {
        self.packed().get(id.index()).and_then(Packed::like).unwrap_or(id)
    }

    /// How an expression is written, if it is a literal or is made of other values.
    pub fn value(self, id: ExprId) -> Option<Value> {
        self.packed().get(id.index())?.value()
    }

    /// The content of a string literal.
    pub fn string(self, id: ExprId) -> Option<&'a str> {
        let Value::Literal(LiteralKind::String, text) = self.value(id)? else { return None };
        Some(self.str(text))
    }

    /// What a compound value of this kind is made of.
    pub fn parts(self, id: ExprId, kind: CompoundKind) -> Option<Rows<'a, ExprId>> {
        match self.value(id)? {
            Value::Compound(found, parts) if found == kind => Some(self.list(parts)),
            _ => None,
        }
    }

    pub fn expr_ids(self) -> impl DoubleEndedIterator<Item = ExprId> + use<> {
        self.packed().indexes().map(ExprId)
    }

    /// Every expression, in the order of their ids.
    pub fn exprs(self) -> impl Iterator<Item = Expr> + use<'a> {
        self.expr_ids().map(move |id| self.expr(id))
    }

    #[inline]
    pub(crate) fn all_lists(self) -> Rows<'a, ExprId> {
        self.table(Table::Lists)
    }

    #[inline]
    pub(crate) fn all_params(self) -> Rows<'a, Param> {
        self.table(Table::Params)
    }

    #[inline]
    pub fn list(self, list: List) -> Rows<'a, ExprId> {
        self.all_lists().slice(list.range())
    }

    #[inline]
    pub fn params(self, scope: Scope) -> Rows<'a, Param> {
        self.all_params().slice(scope.params.range())
    }

    /// The bindings of `name`, ordered by scope and then by position.
    pub fn bindings_of(self, name: Name<'_>) -> Rows<'a, Binding> {
        let rest = self.bytes.get(size_of::<Header>()..).unwrap_or_default();
        let hashes = <[u16]>::ref_from_prefix_with_elems(rest, self.header.names as usize).map_or(&[][..], |it| it.0);
        let wanted = short_hash(name.hash);
        let first = hashes.partition_point(|&hash| hash < wanted);
        let mut alike = (first..hashes.len()).take_while(|&index| hashes[index] == wanted);
        let found = alike.find(|&index| self.spelling(Str(index as u32)) == name.text.as_bytes());
        found.map(|index| self.bindings_named(Str(index as u32))).unwrap_or_default()
    }

    /// The same for a name in this very file, with no search.
    #[inline]
    pub fn bindings_named(self, name: Str) -> Rows<'a, Binding> {
        let firsts = self.table::<u32>(Table::FirstBindings);
        let bounds = firsts.get(name.index()).zip(firsts.get(name.index().wrapping_add(1)));
        bounds.map(|(start, end)| self.bindings().slice(start as usize..end as usize)).unwrap_or_default()
    }

    /// A scope, then each scope around it.
    pub fn scope_chain(self, id: ScopeId) -> impl Iterator<Item = ScopeId> + use<'a> {
        std::iter::successors(id.get(), move |&id| self.scope(id).parent.get())
    }

    /// A definition, then each definition around it. Empty for [`DefId::NONE`].
    pub fn def_chain(self, id: DefId) -> impl Iterator<Item = DefId> + use<'a> {
        std::iter::successors(id.get(), move |&id| self.def(id).parent.get())
    }

    /// The function that a reference runs in, or else the innermost definition around it.
    pub fn caller(self, reference: Ref) -> Option<DefId> {
        let runs = |id: &DefId| self.def(*id).kind().is_executable();
        self.def_chain(reference.within).find(runs).or(reference.within.get())
    }

    /// The name of the type, module or function that a definition is a member of; empty at the top level.
    pub fn owner_name(self, id: DefId) -> &'a str {
        let def = self.def(id);
        self.str(def.qualifier.get().or_else(|| Some(self.def(def.parent.get()?).name)).unwrap_or(Str::NONE))
    }

    /// `Outer.Inner.member`. With the path, and an ordinal among overloads, it is a symbol's stable key.
    pub fn qualified_name(self, id: DefId) -> String {
        let defs = self.def_chain(id).map(|id| self.def(id));
        let mut parts: Vec<&str> =
            defs.flat_map(|def| [def.name, def.qualifier]).filter_map(Str::get).map(|id| self.str(id)).collect();
        parts.reverse();
        parts.join(".")
    }

    /// The innermost definition that covers a line.
    pub fn def_at_line(self, line: u32) -> Option<DefId> {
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
