//! Turning [`Facts`] back into [`Tables`], so that a framework can add to what a file says.

use crate::expr::Operand;
use crate::{ExprId, Facts, List, Tables};

impl From<Facts<'_>> for Tables {
    /// Every row keeps its id.
    fn from(facts: Facts<'_>) -> Self {
        let mut tables = Self {
            doc: facts.doc_id(),
            defs: facts.defs().iter().collect(),
            scopes: facts.scopes().iter().collect(),
            bindings: facts.bindings().iter().collect(),
            refs: facts.refs().iter().collect(),
            gaps: facts.gaps().iter().collect(),
            decorators: facts.decorators().iter().collect(),
            assignments: facts.assignments().iter().collect(),
            params: facts.all_params().iter().collect(),
            exprs: facts.packed().iter().collect(),
            lists: facts.all_lists().iter().collect(),
            ..Self::default()
        };
        facts.strings().for_each(|text| _ = tables.push_str(text));
        tables
    }
}

impl Tables {
    /// Puts the second expression of each pair wherever the first is used, but for within the second itself.
    ///
    /// It numbers the expressions anew, since operands must come before their users.
    pub fn replace_exprs(&mut self, pairs: &[(ExprId, ExprId)]) {
        let mut copy = Copy { replacements: vec![ExprId::NONE; self.exprs.len()], ..Copy::default() };
        copy.new_ids.resize(self.exprs.len(), None);
        for &(old, new) in pairs {
            copy.replacements.get_mut(old.index()).into_iter().for_each(|slot| *slot = new);
        }
        // In order, so that the recursion is only as deep as a replacement.
        let new_ids: Vec<ExprId> = (0..self.exprs.len() as u32).map(|id| copy.expr(self, ExprId(id))).collect();
        self.each_root(|id| *id = new_ids.get(id.index()).copied().unwrap_or(ExprId::NONE));
        for list in self.scopes.iter_mut().flat_map(|scope| [&mut scope.generics, &mut scope.supers]) {
            *list = List::append(&mut copy.made.lists, &self.lists[list.range()]);
        }
        (self.exprs, self.lists) = (copy.made.exprs, copy.made.lists);
    }
}

#[derive(Default)]
struct Copy {
    replacements: Vec<ExprId>,
    new_ids: Vec<Option<ExprId>>,
    made: Tables,
}

impl Copy {
    fn expr(&mut self, from: &Tables, id: ExprId) -> ExprId {
        let Some(&known) = self.new_ids.get(id.index()) else { return ExprId::NONE };
        if let Some(new) = known {
            return new;
        }
        let new = match std::mem::replace(&mut self.replacements[id.index()], ExprId::NONE).get() {
            Some(replacement) => self.expr(from, replacement),
            None => {
                let packed = from.exprs[id.index()].map_operands(|operand| match operand {
                    Operand::Expr(id) => *id = self.expr(from, *id),
                    Operand::List(list) => {
                        let items: Vec<ExprId> = from.list(*list).iter().map(|&item| self.expr(from, item)).collect();
                        *list = self.made.add_list(&items);
                    }
                    Operand::Str(_) | Operand::Scope(_) => {}
                });
                self.made.add_packed(packed.with_plain_like(|like| self.made.plain(like)))
            }
        };
        self.new_ids[id.index()] = Some(new);
        new
    }
}

#[cfg(test)]
mod tests {
    use crate::{Expr, ExprId, Ref, RefId, Role, Str, Tables};

    #[test]
    fn a_replacement_may_wrap_what_it_replaces() {
        let mut tables = Tables::default();
        let name = tables.add_str("a");
        let first = tables.add_expr(Expr::Builtin(name));
        let user = tables.add_expr(Expr::Element(first));
        tables.refs.push(Ref { line: 1, ..Ref::new(Role::Value, Str::NONE, user) });

        let mut tables = Tables::from(tables.finish("", "").facts());
        let wrapped = tables.add_expr(Expr::Of(first));
        tables.replace_exprs(&[(first, wrapped)]);
        let buf = tables.finish("", "");
        let facts = buf.facts();
        assert!(facts.is_well_formed(1));
        assert_eq!(facts.expr(facts.reference(RefId(0)).expr), Expr::Element(ExprId(1)));
        assert_eq!(facts.expr(ExprId(1)), Expr::Of(ExprId(0)));
    }
}
