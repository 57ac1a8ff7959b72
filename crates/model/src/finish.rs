//! Laying out [`Tables`] as the bytes that [`Facts`](crate::Facts) reads, without what nothing refers to.

use zerocopy::IntoBytes;

use crate::expr::Operand;
use crate::facts::{Header, StrRow, TABLES, short_hash};
use crate::packed::{SLACK, pack};
use crate::{Expr, ExprId, FactsBuf, List, Name, Str, Tables};

/// Appends one table.
type Pack<'a> = &'a dyn Fn(&mut Vec<u8>);

impl Tables {
    /// Drops the expressions that no other row leads to, such as most uses of locals.
    pub fn drop_unused_exprs(&mut self) {
        let mut is_used = vec![false; self.exprs.len()];
        let mark = |is_used: &mut [bool], id: ExprId| is_used.get_mut(id.index()).into_iter().for_each(|it| *it = true);
        self.each_root(|id| mark(&mut is_used, *id));
        // Operands come before their users.
        for (index, packed) in self.exprs.iter().enumerate().rev() {
            // That a file names any module may say what kind of file it is.
            is_used[index] |= matches!(Expr::from(*packed), Expr::Module { .. });
            if is_used[index] {
                packed.map_operands(|operand| match operand {
                    Operand::Expr(id) => mark(&mut is_used, *id),
                    Operand::List(list) => self.lists[list.range()].iter().for_each(|&id| mark(&mut is_used, id)),
                    Operand::Str(_) | Operand::Scope(_) => {}
                });
            }
        }
        let mut count = 0;
        let next = |&is_used: &bool| {
            count += u32::from(is_used);
            ExprId(count.wrapping_sub(1))
        };
        let new_ids: Vec<ExprId> = is_used.iter().map(next).collect();
        let renumbered = |id: ExprId| new_ids.get(id.index()).copied().unwrap_or(ExprId::NONE);
        self.each_root(|id| *id = renumbered(*id));

        let old_lists = std::mem::take(&mut self.lists);
        for list in self.scopes.iter_mut().flat_map(|scope| [&mut scope.generics, &mut scope.supers]) {
            *list = List::append(&mut self.lists, &old_lists[list.range()]);
        }
        let mut is_used = is_used.into_iter();
        self.exprs.retain(|_| is_used.next() == Some(true));
        for packed in &mut self.exprs {
            *packed = packed.map_operands(|operand| match operand {
                Operand::Expr(id) => *id = renumbered(*id),
                Operand::List(list) => {
                    *list = List::append(&mut self.lists, &old_lists[list.range()]);
                    self.lists[list.range()].iter_mut().for_each(|id| *id = renumbered(*id));
                }
                Operand::Str(_) | Operand::Scope(_) => {}
            });
        }
    }

    /// Each expression that a row of another table names.
    pub(crate) fn each_root(&mut self, mut visit: impl FnMut(&mut ExprId)) {
        for scope in &mut self.scopes {
            visit(&mut scope.subject);
            visit(&mut scope.result);
            self.lists[scope.generics.range()].iter_mut().for_each(&mut visit);
            self.lists[scope.supers.range()].iter_mut().for_each(&mut visit);
        }
        self.bindings.iter_mut().for_each(|row| visit(&mut row.value));
        self.refs.iter_mut().for_each(|row| visit(&mut row.expr));
        self.params.iter_mut().for_each(|row| visit(&mut row.value));
        self.decorators.iter_mut().for_each(|row| visit(&mut row.expr));
        self.assignments.iter_mut().flat_map(|row| [&mut row.target, &mut row.value]).for_each(visit);
    }

    /// Expressions keep their ids. References are put in the order of the text.
    pub fn finish(mut self, language: &str, family: &str) -> FactsBuf {
        let mut strings = Strings::bound_names_first(&self);
        self.bindings.iter_mut().for_each(|row| strings.renumber(&mut row.name));
        self.bindings.sort_by_key(|row| (row.name, row.scope, row.from));
        self.refs.sort_by_key(|row| (row.line, row.column));
        self.decorators.sort_by_key(|row| row.def);

        // Names are numbered before prose, so that the many columns of names stay narrow.
        self.defs.iter_mut().for_each(|row| strings.renumber(&mut row.framework));
        self.refs.iter_mut().for_each(|row| strings.renumber(&mut row.framework));
        self.refs.iter_mut().for_each(|row| strings.renumber(&mut row.name));
        self.params.iter_mut().for_each(|row| strings.renumber(&mut row.name));
        self.scopes.iter_mut().for_each(|row| strings.renumber(&mut row.path));
        self.defs.iter_mut().flat_map(|def| [&mut def.name, &mut def.qualifier]).for_each(|id| strings.renumber(id));
        for packed in &mut self.exprs {
            *packed = packed.map_operands(|operand| {
                if let Operand::Str(id) = operand {
                    strings.renumber(id);
                }
            });
        }
        self.defs.iter_mut().flat_map(|def| [&mut def.signature, &mut def.doc]).for_each(|id| strings.renumber(id));
        self.gaps.iter_mut().for_each(|row| strings.renumber(&mut row.cause));
        let mut labels = [self.add_str(language), self.add_str(family), self.doc];
        strings.new_ids.resize(self.string_ends.len(), Str::NONE);
        labels.iter_mut().for_each(|id| strings.renumber(id));
        self.lay_out(&strings, labels)
    }

    fn lay_out(&self, strings: &Strings, [language, family, doc]: [Str; 3]) -> FactsBuf {
        let (rows, text) = strings.text(self);
        let mut first_bindings = vec![0u32];
        for run in self.bindings.chunk_by(|a, b| a.name == b.name) {
            first_bindings.push(first_bindings[first_bindings.len() - 1] + run.len() as u32);
        }
        let mut bytes = Vec::with_capacity(text.len() + 16 * (self.exprs.len() + self.defs.len()) + 512);
        bytes.resize(size_of::<Header>(), 0);
        bytes.extend_from_slice(strings.hashes.as_bytes());
        // In the order of `Table`.
        let tables: [Pack<'_>; TABLES] = [
            &|out| pack(&first_bindings, out),
            &|out| pack(&self.bindings, out),
            &|out| pack(&self.scopes, out),
            &|out| pack(&self.params, out),
            &|out| pack(&self.exprs, out),
            &|out| pack(&self.lists, out),
            &|out| pack(&self.gaps, out),
            &|out| pack(&self.decorators, out),
            &|out| pack(&self.assignments, out),
            &|out| pack(&self.refs, out),
            &|out| pack(&self.defs, out),
            &|out| pack(&rows, out),
        ];
        let tables = tables.map(|write| {
            let start = bytes.len() as u32;
            write(&mut bytes);
            start
        });
        let text_start = bytes.len();
        bytes.extend_from_slice(&text);
        bytes.resize(bytes.len().max(text_start + SLACK), 0);
        let (names, len) = (strings.hashes.len() as u32, bytes.len() as u32);
        let header = Header { language, family, doc, names, tables, text: text_start as u32, len };
        bytes[..size_of::<Header>()].copy_from_slice(header.as_bytes());
        let mut words = vec![0u32; bytes.len().div_ceil(4)];
        words.as_mut_bytes()[..bytes.len()].copy_from_slice(&bytes);
        FactsBuf(words.into_boxed_slice())
    }
}

/// The strings that are in use, under their new ids.
struct Strings {
    new_ids: Vec<Str>,
    old_ids: Vec<Str>,
    /// Of the names that are bound, which have the first ids in the order of their hashes.
    hashes: Vec<u16>,
}

impl Strings {
    fn bound_names_first(tables: &Tables) -> Self {
        let mut is_seen = vec![false; tables.string_ends.len()];
        let is_new = |id: &Str| is_seen.get_mut(id.index()).is_some_and(|it| !std::mem::replace(it, true));
        let names = tables.bindings.iter().map(|row| row.name).filter(is_new);
        let mut names: Vec<(u32, Str)> = names.map(|id| (Name::new(tables.str(id)).hash, id)).collect();
        names.sort_unstable();
        let hashes = names.iter().map(|&(hash, _)| short_hash(hash)).collect();
        let mut strings = Self { new_ids: vec![Str::NONE; tables.string_ends.len()], old_ids: Vec::new(), hashes };
        names.iter_mut().for_each(|(_, id)| strings.renumber(id));
        strings
    }

    fn renumber(&mut self, id: &mut Str) {
        let Some(new) = self.new_ids.get_mut(id.index()) else { return };
        if *new == Str::NONE {
            *new = Str(self.old_ids.len() as u32);
            self.old_ids.push(*id);
        }
        *id = *new;
    }

    /// A definition's name is not stored again where its signature spells it.
    fn text(&self, tables: &Tables) -> (Vec<StrRow>, Vec<u8>) {
        let (mut rows, mut text) = (vec![StrRow::default(); self.old_ids.len()], Vec::new());
        let spelling = |id: Str| tables.str(self.old_ids[id.index()]).as_bytes();
        let mut place = |row: &mut StrRow, id: Str| {
            if row.len == 0 {
                *row = StrRow { start: text.len() as u32, len: spelling(id).len() as u32 };
                text.extend_from_slice(spelling(id));
            }
            row.start
        };
        for def in tables.defs.iter().filter(|def| def.signature != Str::NONE && def.name != Str::NONE) {
            let start = place(&mut rows[def.signature.index()], def.signature);
            let (signature, name) = (spelling(def.signature), spelling(def.name));
            if rows[def.name.index()].len == 0
                && let Some(at) = memchr::memchr_iter(name[0], signature).find(|&at| signature[at..].starts_with(name))
            {
                rows[def.name.index()] = StrRow { start: start + at as u32, len: name.len() as u32 };
            }
        }
        (0..).zip(&mut rows).for_each(|(id, row)| _ = place(row, Str(id)));
        (rows, text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{CompoundKind, Def, DefId, Facts, Kind, LiteralKind, Ref, RefId, Role, Value};

    fn method_of_cart() -> FactsBuf {
        let mut tables = Tables::default();
        let mut total = Def::new(Kind::Method, tables.add_str("total"));
        total.qualifier = tables.add_str("Cärt");
        total.signature = tables.add_str("func (c Cärt) total()");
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
        assert_eq!(memchr::memmem::find_iter(buf.as_bytes(), "total").count(), 1);
    }

    #[test]
    fn truncated_bytes_are_refused() {
        let buf = method_of_cart();
        for len in 0..buf.as_bytes().len() - 3 {
            assert!(Facts::from_bytes(&buf.as_bytes()[..len]).is_none(), "{len} bytes");
        }
    }

    #[test]
    fn only_what_a_row_leads_to_is_kept() {
        let mut tables = Tables::default();
        let [_, kept] = ["unused", "kept"].map(|text| {
            let text = tables.add_str(text);
            tables.add_value(Value::Literal(LiteralKind::String, text), ExprId::NONE)
        });
        let (parts, like) = (tables.add_list(&[kept]), tables.add_expr(Expr::Tuple(List::default())));
        let list = tables.add_value(Value::Compound(CompoundKind::List, parts), like);
        tables.refs.push(Ref::new(Role::Value, Str::NONE, list));
        tables.drop_unused_exprs();

        let buf = tables.finish("", "");
        let facts = buf.facts();
        let list = facts.reference(RefId(0)).expr;
        assert_eq!((facts.exprs().count(), facts.expr(list)), (3, Expr::Tuple(List::default())));
        assert_eq!(facts.string(facts.parts(list, CompoundKind::List).unwrap().at(0)), Some("kept"));
        assert!(memchr::memmem::find(buf.as_bytes(), b"unused").is_none());
    }
}
