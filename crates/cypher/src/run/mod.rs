//! Runs a query by pushing one row through its clauses. Only sorting and grouping hold rows back.

mod aggregate;
mod eval;
mod explain;
mod matching;
mod operators;
mod project;
mod walk;

use std::cell::{OnceCell, RefCell};

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::operators::compile_regex;
use crate::bind::Bound;
use crate::graph::Graph;
use crate::limits::{Meter, Reservation};
use crate::plan::Step;
use crate::syntax::{Clause, Expr, Item, Slot, Union};
use crate::value::{VALUE_BYTES, Value};
use crate::{Error, Limits, Result, Table};

/// Every variable of the query, by its slot.
type Row<'a> = [Value<'a>];

/// What takes each row that a clause gives.
type Sink<'s, 'a> = &'s mut dyn FnMut(&mut Row<'a>) -> Flow;

type Flow = Result<(), Stop>;

enum Stop {
    /// A `LIMIT` or an `EXISTS` has its rows. Whichever says so also catches it.
    Enough,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

fn settled(flow: Flow) -> Result<()> {
    if let Err(Stop::Failed(error)) = flow { Err(error) } else { Ok(()) }
}

pub(crate) struct Run<'a> {
    pub(crate) graph: Graph<'a>,
    pub(crate) meter: Meter<'a>,
    /// One for each match, made for its first row.
    plans: Vec<OnceCell<Vec<Step<'a>>>>,
    regexes: RefCell<FxHashMap<String, Regex>>,
}

pub(crate) fn run<'a>(bound: &'a Bound, graph: Graph<'a>, limits: Limits<'a>) -> Result<Table<'a>> {
    let plans = (0..bound.matches).map(|_| OnceCell::new()).collect();
    let run = Run { graph, meter: Meter::new(limits), plans, regexes: RefCell::default() };
    let (union, mut row) = (&bound.statement.union, vec![Value::Null; bound.slots]);
    if bound.statement.explains {
        let steps = run.explain(union, &mut row)?;
        return Ok(Table::new(run.graph, vec!["step".to_owned()], steps));
    }
    let (mut cells, mut held) = (Vec::new(), run.meter.hold());
    settled(run.union(union, &mut row, &mut |row, columns| {
        Table::check_row(values(row, columns))?;
        held.grow(columns.len() * VALUE_BYTES)?;
        cells.extend(values(row, columns).cloned());
        Ok(())
    }))?;
    Ok(Table::new(run.graph, bound.columns.clone(), cells))
}

fn values<'r, 'a>(row: &'r Row<'a>, columns: &[Item]) -> impl Iterator<Item = &'r Value<'a>> {
    columns.iter().map(|item| &row[item.variable.slot])
}

impl<'a> Run<'a> {
    /// `sink` is also told the columns, whose slots differ from one part to the next.
    fn union(&self, union: &'a Union, row: &mut Row<'a>, sink: &mut dyn FnMut(&Row<'a>, &[Item]) -> Flow) -> Flow {
        let mut seen = Seen::new(&self.meter);
        union.parts.iter().try_for_each(|clauses| {
            let columns = if let Some(Clause::Project(returned)) = clauses.last() { &returned.items[..] } else { &[] };
            self.clauses(clauses, row, &mut |row| {
                if union.is_distinct && !seen.insert(values(row, columns))? { Ok(()) } else { sink(row, columns) }
            })
        })
    }

    fn clauses(&self, clauses: &'a [Clause], row: &mut Row<'a>, sink: Sink<'_, 'a>) -> Flow {
        let Some((last, before)) = clauses.split_last() else { return sink(row) };
        match last {
            Clause::Match(pattern) => self.clauses(before, row, &mut |row| self.matches(pattern, row, sink)),
            Clause::Unwind(list, element) => {
                self.clauses(before, row, &mut |row| self.unwind(list, element.slot, row, sink))
            }
            Clause::Project(projection) => self.project(before, projection, row, sink),
        }
    }

    fn unwind(&self, list: &'a Expr, slot: Slot, row: &mut Row<'a>, sink: Sink<'_, 'a>) -> Flow {
        let list = self.eval(list, row)?;
        let elements = if list.is_null() { &[] } else { list.spread() };
        elements.iter().try_for_each(|element| {
            self.meter.work(1)?;
            row[slot] = element.clone();
            sink(row)
        })
    }
}

/// The distinct rows so far.
struct Seen<'a> {
    rows: FxHashSet<Vec<Value<'a>>>,
    /// Kept, so that a repeated row allocates nothing.
    probe: Vec<Value<'a>>,
    held: Reservation,
}

/// What a row costs beyond its values: its place in a half-full table, and its allocation.
const ROW_BYTES: usize = 80;

impl<'a> Seen<'a> {
    fn new(meter: &Meter<'_>) -> Self {
        Self { rows: FxHashSet::default(), probe: Vec::new(), held: meter.hold() }
    }

    /// Whether the row is new.
    fn insert<'r>(&mut self, values: impl IntoIterator<Item = &'r Value<'a>>) -> Result<bool>
    where
        'a: 'r,
    {
        self.probe.clear();
        self.probe.extend(values.into_iter().cloned());
        if self.rows.contains(&self.probe) {
            return Ok(false);
        }
        self.held.grow(ROW_BYTES + self.probe.len() * VALUE_BYTES)?;
        Ok(self.rows.insert(self.probe.clone()))
    }
}
