//! `WITH` and `RETURN`: columns, then `DISTINCT`, `ORDER BY`, `SKIP`, `LIMIT` and `WHERE`.

use std::cmp::Ordering;

use super::{Flow, ROW_BYTES, Row, Run, Seen, Sink, Stop, values};
use crate::limits::Reservation;
use crate::syntax::{Clause, Expr, Projection};
use crate::value::{VALUE_BYTES, Value};
use crate::{Error, Result};

/// With a `LIMIT`, sorting waits for this many rows beyond twice those wanted before it drops the rest.
const SPARE_ROWS: usize = 256;

/// Which rows pass, by their number.
struct Window {
    skip: usize,
    end: usize,
    seen: usize,
}

/// A row that waits to be sorted.
struct SortRow<'a> {
    /// Its sort keys, and then its columns.
    values: Vec<Value<'a>>,
    /// `WHERE` comes after `LIMIT`, but may read variables that are gone by then.
    passes: bool,
    _held: Reservation,
}

impl Window {
    fn pass<'a>(&mut self, passes: bool, row: &mut Row<'a>, sink: Sink<'_, 'a>) -> Flow {
        self.seen += 1;
        if self.seen > self.skip && passes {
            sink(row)?;
        }
        if self.is_full() { Err(Stop::Enough) } else { Ok(()) }
    }

    fn is_full(&self) -> bool {
        self.seen >= self.end
    }
}

impl<'a> Run<'a> {
    pub(super) fn project(
        &self,
        before: &'a [Clause],
        projection: &'a Projection,
        row: &mut Row<'a>,
        sink: Sink<'_, 'a>,
    ) -> Flow {
        let skip = self.row_count(projection.skip.as_ref(), row)?.unwrap_or(0);
        let limit = self.row_count(projection.limit.as_ref(), row)?.unwrap_or(usize::MAX);
        if limit == 0 {
            return Ok(());
        }
        let mut window = Window { skip, end: skip.saturating_add(limit), seen: 0 };
        let flow = if projection.order.is_empty() {
            self.columns(before, projection, row, &mut |row| window.pass(self.passes(projection, row)?, row, sink))
        } else {
            self.sorted(before, projection, &mut window, row, sink)
        };
        match flow {
            Err(Stop::Enough) if window.is_full() => Ok(()),
            flow => flow,
        }
    }

    fn row_count(&self, count: Option<&'a Expr>, row: &mut Row<'a>) -> Result<Option<usize>> {
        let Some(count) = count else { return Ok(None) };
        match self.eval(count, row)? {
            Value::Int(rows @ 0..) => Ok(Some(rows.try_into().unwrap_or(usize::MAX))),
            _ => Err(Error::at(count.at, "SKIP and LIMIT take a whole number that is not negative")),
        }
    }

    fn passes(&self, projection: &'a Projection, row: &mut Row<'a>) -> Result<bool> {
        projection.condition.as_ref().map_or(Ok(true), |condition| Ok(self.truth(condition, row)? == Some(true)))
    }

    /// Gives each row once its columns are in their slots.
    fn columns(&self, before: &'a [Clause], projection: &'a Projection, row: &mut Row<'a>, sink: Sink<'_, 'a>) -> Flow {
        // Groups are distinct as they are.
        if !projection.aggregates.is_empty() {
            return self.groups(before, projection, row, sink);
        }
        let mut seen = Seen::new(&self.meter);
        self.clauses(before, row, &mut |row| {
            for item in &projection.items {
                row[item.variable.slot] = self.eval(&item.expr, row)?;
            }
            if projection.is_distinct && !seen.insert(values(row, &projection.items))? { Ok(()) } else { sink(row) }
        })
    }

    fn sorted(
        &self,
        before: &'a [Clause],
        projection: &'a Projection,
        window: &mut Window,
        row: &mut Row<'a>,
        sink: Sink<'_, 'a>,
    ) -> Flow {
        let keep_best = |waiting: &mut Vec<SortRow<'a>>| {
            waiting.sort_by(|a, b| order(projection, a, b));
            waiting.truncate(window.end);
        };
        let mut waiting = Vec::new();
        self.columns(before, projection, row, &mut |row| {
            waiting.push(self.waiting(projection, row)?);
            if waiting.len() / 2 > window.end.saturating_add(SPARE_ROWS) {
                keep_best(&mut waiting);
            }
            Ok(())
        })?;
        keep_best(&mut waiting);
        waiting.into_iter().try_for_each(|SortRow { values, passes, .. }| {
            for (item, value) in projection.items.iter().zip(values.into_iter().skip(projection.order.len())) {
                row[item.variable.slot] = value;
            }
            window.pass(passes, row, sink)
        })
    }

    fn waiting(&self, projection: &'a Projection, row: &mut Row<'a>) -> Result<SortRow<'a>> {
        let mut all = Vec::with_capacity(projection.order.len() + projection.items.len());
        for (key, _) in &projection.order {
            all.push(self.eval(key, row)?);
        }
        // Keys count in full though they may be shared, which bounds the one step that cannot be interrupted.
        let mut held = self.meter.hold();
        held.grow(all.iter().map(Value::weight).sum::<usize>() + projection.items.len() * VALUE_BYTES + ROW_BYTES)?;
        all.extend(values(row, &projection.items).cloned());
        Ok(SortRow { values: all, passes: self.passes(projection, row)?, _held: held })
    }
}

fn order<'a>(projection: &Projection, a: &SortRow<'a>, b: &SortRow<'a>) -> Ordering {
    let keys = projection.order.iter().zip(a.values.iter().zip(&b.values));
    let mut orders = keys.map(|(&(_, is_descending), (a, b))| if is_descending { b.cmp(a) } else { a.cmp(b) });
    orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}
