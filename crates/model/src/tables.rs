//! A file's facts while they are being written.

use zerocopy::IntoBytes;

use crate::expr::Packed;
use crate::facts::{Header, StrRow};
use crate::{Binding, Def, Expr, ExprId, FactsBuf, Gap, List, Name, Param, Ref, Scope, ScopeId, ScopeKind, Str};

/// Growable tables that [`Tables::finish`] lays out as [`FactsBuf`].
pub struct Tables {
    pub doc: Str,
    pub defs: Vec<Def>,
    pub scopes: Vec<Scope>,
    pub bindings: Vec<Binding>,
    pub refs: Vec<Ref>,
    pub gaps: Vec<Gap>,
    params: Vec<Param>,
    exprs: Vec<Packed>,
    lists: Vec<ExprId>,
    strings: Vec<StrRow>,
    text: String,
}

impl Default for Tables {
    fn default() -> Self {
        Self {
            doc: Str::NONE,
            defs: Vec::new(),
            scopes: vec![Scope::new(ScopeKind::Module, ScopeId::NONE)],
            bindings: Vec::new(),
            refs: Vec::new(),
            gaps: Vec::new(),
            params: Vec::new(),
            exprs: Vec::new(),
            lists: Vec::new(),
            strings: Vec::new(),
            text: String::new(),
        }
    }
}

impl Tables {
    /// Stores a string. The caller must give all bindings of one name the same id.
    pub fn add_str(&mut self, text: &str) -> Str {
        if text.is_empty() {
            return Str::NONE;
        }
        self.text.push_str(text);
        self.strings.push(StrRow { hash: Name::new(text).hash, end: self.text.len() as u32 });
        Str(self.strings.len() as u32 - 1)
    }

    pub fn name(&self, id: Str) -> Name<'_> {
        let Some(row) = self.strings.get(id.index()) else { return Name::new("") };
        let start = id.index().checked_sub(1).map_or(0, |before| self.strings[before].end);
        Name { hash: row.hash, text: &self.text[start as usize..row.end as usize] }
    }

    pub fn add_expr(&mut self, expr: Expr) -> ExprId {
        self.exprs.push(expr.into());
        ExprId(self.exprs.len() as u32 - 1)
    }

    pub fn expr(&self, id: ExprId) -> Expr {
        self.exprs.get(id.index()).map_or(Expr::Unknown, |&packed| packed.into())
    }

    pub fn add_list(&mut self, items: &[ExprId]) -> List {
        List::append(&mut self.lists, items)
    }

    pub fn list(&self, list: List) -> &[ExprId] {
        list.of(&self.lists)
    }

    pub fn add_params(&mut self, params: &[Param]) -> List {
        List::append(&mut self.params, params)
    }

    pub fn finish(mut self, language: &str, family: &str) -> FactsBuf {
        self.bindings.sort_by_key(|row| (row.hash, row.name, row.scope, row.from));
        self.refs.sort_by_key(|row| (row.line, row.column));
        let (language, family) = (self.add_str(language), self.add_str(family));
        let tables = [
            (self.defs.len(), self.defs.as_bytes()),
            (self.scopes.len(), self.scopes.as_bytes()),
            (self.bindings.len(), self.bindings.as_bytes()),
            (self.refs.len(), self.refs.as_bytes()),
            (self.gaps.len(), self.gaps.as_bytes()),
            (self.params.len(), self.params.as_bytes()),
            (self.exprs.len(), self.exprs.as_bytes()),
            (self.lists.len(), self.lists.as_bytes()),
            (self.strings.len(), self.strings.as_bytes()),
            (self.text.len(), self.text.as_bytes()),
        ];
        let header = Header { language, family, doc: self.doc, counts: tables.map(|(count, _)| count as u32) };
        let parts = || std::iter::once(header.as_bytes()).chain(tables.map(|(_, bytes)| bytes));
        let mut words = vec![0u32; parts().map(<[u8]>::len).sum::<usize>().div_ceil(4)];
        let mut at = 0;
        for part in parts() {
            words.as_mut_bytes()[at..at + part.len()].copy_from_slice(part);
            at += part.len();
        }
        FactsBuf(words.into_boxed_slice())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{DefId, Facts, Kind};

    fn method_of_cart() -> FactsBuf {
        let mut tables = Tables::default();
        let mut total = Def::new(Kind::Method, tables.add_str("total"));
        total.qualifier = tables.add_str("Cärt");
        tables.defs.push(total);
        tables.finish("go", "go")
    }

    #[test]
    fn what_is_written_reads_back() {
        let buf = method_of_cart();
        let facts = buf.facts();
        assert_eq!(facts.qualified_name(DefId(0)), "Cärt.total");
        assert_eq!(facts.def(DefId(0)).kind(), Kind::Method);
        assert_eq!((facts.language(), facts.doc()), ("go", ""));
    }

    #[test]
    fn truncated_bytes_are_refused() {
        let buf = method_of_cart();
        for len in 0..buf.as_bytes().len() - 3 {
            assert!(Facts::from_bytes(&buf.as_bytes()[..len]).is_none(), "{len} bytes");
        }
    }
}
