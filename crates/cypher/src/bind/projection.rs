//! `WITH` and `RETURN`: which columns group the rows, and what can still be read once they are merged.

use super::Binder;
use crate::syntax::{Aggregate, Expr, Item, Op, Projection, Slot, Variable};
use crate::{Error, Result};

/// What is left of the rows before a `DISTINCT` or an aggregate.
pub(super) struct Grouping {
    /// The scope of those rows, which only an aggregate's argument sees.
    before: Vec<Variable>,
    /// Columns as they were written. The same expression again means that column.
    columns: Vec<(Expr, Slot)>,
    /// None where there may be none.
    aggregates: Option<Vec<(Expr, Slot)>>,
}

impl Grouping {
    pub(super) fn has_merged(&self, name: &str) -> bool {
        self.before.iter().any(|variable| variable.name == name)
    }
}

impl Binder<'_> {
    pub(super) fn projection(&mut self, projection: &mut Projection) -> Result<()> {
        self.list_columns(projection)?;
        let written: Vec<Expr> = projection.items.iter().map(|item| item.expr.clone()).collect();
        for item in &mut projection.items {
            item.is_key = !item.expr.contains(&|op| matches!(op, Op::Aggregate { .. }));
            if item.is_key {
                self.expr(&mut item.expr)?;
            }
            item.variable.slot = self.new_slot(self.holds(&item.expr));
        }
        let has_aggregates = projection.items.iter().any(|item| !item.is_key);
        if has_aggregates || projection.is_distinct {
            self.merge(&mut projection.items, written, has_aggregates)?;
        }
        let columns = projection.items.iter().map(|item| item.variable.clone());
        self.scope.extend(columns.clone());
        projection.order.iter_mut().try_for_each(|(key, _)| self.expr(key))?;
        projection.condition.iter_mut().try_for_each(|condition| self.expr(condition))?;
        projection.aggregates = self.grouping.take().and_then(|grouping| grouping.aggregates).unwrap_or_default();

        self.scope.truncate(self.imported);
        projection.skip.iter_mut().chain(&mut projection.limit).try_for_each(|count| self.expr(count))?;
        self.scope.extend(columns);
        Ok(())
    }

    /// Spells out a `*`, and refuses two columns of one name.
    fn list_columns(&self, projection: &mut Projection) -> Result<()> {
        if projection.keeps_all {
            let mut named: Vec<&Variable> = self.scope[self.imported..].iter().filter(|it| it.is_named()).collect();
            named.sort_by_key(|variable| &variable.name);
            let item = |variable: &Variable| Item { expr: variable.read(), variable: variable.clone(), is_key: true };
            projection.items.splice(0..0, named.into_iter().map(item));
            if projection.items.is_empty() && self.imported == 0 {
                return Err(Error::at(projection.at, "`*` stands for no variable here; name a node, as in (n)"));
            }
        }
        for (at, Item { variable, .. }) in projection.items.iter().enumerate() {
            if projection.items[..at].iter().any(|earlier| earlier.variable.name == variable.name) {
                let message = format!("two columns are named `{}`; rename one with AS", variable.name);
                return Err(Error::at(variable.at, message));
            }
        }
        Ok(())
    }

    /// Narrows the scope to what merged rows have, and binds the columns that hold aggregates in it.
    fn merge(&mut self, items: &mut [Item], written: Vec<Expr>, has_aggregates: bool) -> Result<()> {
        let before = self.scope.clone();
        self.scope.truncate(self.imported);
        let mut columns = Vec::new();
        for (item, written) in items.iter().zip(written).filter(|(item, _)| item.is_key) {
            match written.op {
                Op::Variable(variable) => self.scope.push(Variable { slot: item.variable.slot, ..variable }),
                _ => columns.push((written, item.variable.slot)),
            }
        }
        self.grouping = Some(Grouping { before, columns, aggregates: has_aggregates.then(Vec::new) });
        items.iter_mut().filter(|item| !item.is_key).try_for_each(|item| self.expr(&mut item.expr))
    }

    /// The slot that stands for `expr` in merged rows, if it is a column or an aggregate.
    pub(super) fn merged(&mut self, expr: &Expr) -> Result<Option<Slot>> {
        let Some(grouping) = &self.grouping else { return Ok(None) };
        if let Some(&(_, slot)) = grouping.columns.iter().find(|(column, _)| column == expr) {
            return Ok(Some(slot));
        }
        let is_aggregate =
            |grouping: &mut Grouping| grouping.aggregates.is_some() && matches!(expr.op, Op::Aggregate { .. });
        let Some(mut grouping) = self.grouping.take_if(is_aggregate) else { return Ok(None) };
        let mut aggregate = expr.clone();
        std::mem::swap(&mut self.scope, &mut grouping.before);
        self.expr(&mut aggregate.args[0])?;
        std::mem::swap(&mut self.scope, &mut grouping.before);
        let slot = self.new_slot(super::SlotType::Anything);
        grouping.columns.push((expr.clone(), slot));
        grouping.aggregates.get_or_insert_default().push((aggregate, slot));
        self.grouping = Some(grouping);
        Ok(Some(slot))
    }
}

impl Projection {
    /// Whether a repeated row changes nothing, given whether what follows `is_blind` to one.
    pub(super) fn ignores_repeats(&self, is_blind: bool) -> bool {
        if self.aggregates.is_empty() {
            return self.is_distinct || is_blind && self.skip.is_none() && self.limit.is_none();
        }
        self.aggregates.iter().all(|(call, _)| {
            matches!(
                call.op,
                Op::Aggregate { is_distinct: true, .. }
                    | Op::Aggregate { function: Aggregate::Min | Aggregate::Max, .. }
            )
        })
    }
}
