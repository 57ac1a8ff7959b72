//! What readers of [`Facts`] take for granted, checked for bytes that came from elsewhere.

use crate::expr::{Operand, Packed};
use crate::{DefId, ExprId, Facts, ScopeId};

impl Facts<'_> {
    /// Whether every id names a row, no chain of ids is a loop, and every line is one of the file's `lines`.
    pub fn is_well_formed(self, lines: u32) -> bool {
        let def_before = |id: DefId, end: usize| id == DefId::NONE || id.index() < end;
        let is_def = |id: DefId| def_before(id, self.defs().len());
        let is_scope = |id: ScopeId| id.index() < self.scopes().len();
        // The end of the file may be the start of a line of its own.
        let are_lines = |first: u32, last: u32| 0 < first && first <= last && last - 1 <= lines;
        let are_defs_sound = || {
            self.defs().iter().enumerate().all(|(at, def)| {
                def_before(def.parent, at)
                    && def.scope.get().is_none_or(is_scope)
                    && def.start <= def.end
                    && are_lines(def.line, def.line)
                    && are_lines(def.start_line, def.end_line)
            })
        };
        let are_scopes_sound = || {
            self.scopes().iter().enumerate().all(|(at, scope)| {
                is_def(scope.def) && if at == 0 { scope.parent == ScopeId::NONE } else { scope.parent.index() < at }
            })
        };
        self.are_tables_whole()
            && are_defs_sound()
            && are_scopes_sound()
            && is_scope(ScopeId::FILE)
            && self.bindings().iter().all(|binding| is_scope(binding.scope) && is_def(binding.def))
            && self.refs().iter().all(|site| is_def(site.within) && are_lines(site.line, site.line))
            && self.gaps().iter().all(|gap| are_lines(gap.start_line, gap.end_line))
            && self.decorators().iter().all(|it| it.def.index() < self.defs().len() && are_lines(it.line, it.line))
            && self.assignments().iter().all(|assignment| is_def(assignment.within))
            && self.packed().iter().enumerate().all(|(at, expr)| self.is_sound_at(expr, at))
    }

    fn is_sound_at(self, expr: Packed, at: usize) -> bool {
        let earlier = |id: ExprId| id == ExprId::NONE || id.index() < at;
        let mut is_sound = true;
        expr.map_operands(|operand| {
            is_sound &= match operand {
                Operand::Expr(id) => earlier(*id),
                Operand::List(list) => self.list(*list).iter().all(earlier),
                Operand::Scope(scope) => scope.index() < self.scopes().len(),
                Operand::Str(_) => true,
            }
        });
        is_sound
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Def, Expr, Kind, Ref, Role, Scope, ScopeKind, Str, Tables};

    fn is_well_formed_after(change: fn(&mut Tables)) -> bool {
        let mut tables = Tables::default();
        tables.defs.push(Def { line: 1, start_line: 1, end_line: 2, ..Def::new(Kind::Function, Str::NONE) });
        tables.refs.push(Ref { line: 2, ..Ref::new(Role::Call, Str::NONE, ExprId::NONE) });
        change(&mut tables);
        tables.finish("", "").facts().is_well_formed(2)
    }

    #[test]
    fn loops_and_ids_that_name_nothing_are_refused() {
        assert!(is_well_formed_after(|_| {}));
        let changes: [fn(&mut Tables); 8] = [
            |tables| tables.defs[0].parent = DefId(0),
            |tables| tables.defs[0].scope = ScopeId(1),
            |tables| tables.defs[0].start_line = 3,
            |tables| tables.defs[0].end_line = u32::MAX,
            |tables| tables.refs[0].within = DefId(1),
            |tables| tables.refs[0].line = 0,
            |tables| tables.scopes.push(Scope::new(ScopeKind::Type, ScopeId(1))),
            |tables| _ = tables.add_expr(Expr::Of(ExprId(0))),
        ];
        for (number, change) in changes.into_iter().enumerate() {
            assert!(!is_well_formed_after(change), "change {number}");
        }
    }
}
