//! Groups of rows, and their aggregates.

use rustc_hash::FxHashMap;

use super::operators::arithmetic;
use super::{Flow, ROW_BYTES, Row, Run, Seen, Sink};
use crate::Result;
use crate::limits::Meter;
use crate::syntax::{Aggregate, Arithmetic, Clause, Expr, Op, Projection};
use crate::value::{Items, VALUE_BYTES, Value};

/// One aggregate of one group, so far.
struct Tally<'a> {
    function: Aggregate,
    seen: Option<Box<Seen<'a>>>,
    count: usize,
    /// The sum, the least or the greatest.
    value: Value<'a>,
    items: Option<Box<Items<'a>>>,
}

impl<'a> Run<'a> {
    /// Gives a row for each group, in the order in which they were first met.
    pub(super) fn groups(
        &self,
        before: &'a [Clause],
        projection: &'a Projection,
        row: &mut Row<'a>,
        sink: Sink<'_, 'a>,
    ) -> Flow {
        let (keys, others): (Vec<_>, Vec<_>) = projection.items.iter().partition(|item| item.is_key);
        let calls = &projection.aggregates;
        let new_tallies = || calls.iter().map(|(call, _)| Tally::new(call, &self.meter)).collect::<Vec<_>>();
        let group_bytes = 2 * (ROW_BYTES + keys.len() * VALUE_BYTES) + calls.len() * size_of::<(Tally, Seen)>();
        let (mut places, mut groups) = (FxHashMap::<Vec<Value<'a>>, usize>::default(), Vec::new());
        let (mut key, mut held) = (Vec::new(), self.meter.hold());
        // With nothing to group by there is one group, even of no rows.
        if keys.is_empty() {
            places.insert(Vec::new(), 0);
            groups.push((Vec::new(), new_tallies()));
        }
        self.clauses(before, row, &mut |row| {
            key.clear();
            for item in &keys {
                key.push(self.eval(&item.expr, row)?);
            }
            let place = places.get(&key).copied().unwrap_or(groups.len());
            if place == groups.len() {
                held.grow(group_bytes)?;
                places.insert(key.clone(), place);
                groups.push((key.clone(), new_tallies()));
            }
            for ((call, _), tally) in calls.iter().zip(&mut groups[place].1) {
                tally.add(self.eval(&call.args[0], row)?, &self.meter).map_err(|error| error.or_at(call.at))?;
            }
            Ok(())
        })?;
        drop(places);
        groups.into_iter().try_for_each(|(key, tallies)| {
            keys.iter().zip(key).for_each(|(item, value)| row[item.variable.slot] = value);
            for (&(_, slot), tally) in calls.iter().zip(tallies) {
                row[slot] = tally.finish(&self.meter)?;
            }
            for item in &others {
                row[item.variable.slot] = self.eval(&item.expr, row)?;
            }
            sink(row)
        })
    }
}

impl<'a> Tally<'a> {
    fn new(call: &Expr, meter: &Meter<'_>) -> Self {
        let Op::Aggregate { function, is_distinct } = call.op else { unreachable!("binding lists only aggregates") };
        let value = match function {
            Aggregate::Sum => Value::Int(0),
            Aggregate::Avg => Value::Float(0.0),
            _ => Value::Null,
        };
        Self { function, seen: is_distinct.then(|| Box::new(Seen::new(meter))), count: 0, value, items: None }
    }

    fn add(&mut self, value: Value<'a>, meter: &Meter<'_>) -> Result<()> {
        if value.is_null() || !self.seen.as_mut().map_or(Ok(true), |seen| seen.insert([&value]))? {
            return Ok(());
        }
        self.count += 1;
        match self.function {
            Aggregate::Sum | Aggregate::Avg if value.as_float().is_none() => return Err(value.is_not("a number")),
            Aggregate::Sum | Aggregate::Avg => self.value = arithmetic(Arithmetic::Add, &self.value, &value, meter)?,
            Aggregate::Min if self.count == 1 || value < self.value => self.value = value,
            Aggregate::Max if self.count == 1 || value > self.value => self.value = value,
            Aggregate::Collect => match &mut self.items {
                Some(items) => items.push(value)?,
                None => self.items = Some(Box::new(Items::of([value], meter)?)),
            },
            Aggregate::Count | Aggregate::Min | Aggregate::Max => {}
        }
        Ok(())
    }

    fn finish(self, meter: &Meter<'_>) -> Result<Value<'a>> {
        match self.function {
            Aggregate::Count => Ok(Value::count(self.count)),
            Aggregate::Avg if self.count == 0 => Ok(Value::Null),
            Aggregate::Avg => arithmetic(Arithmetic::Divide, &self.value, &Value::count(self.count), meter),
            Aggregate::Sum | Aggregate::Min | Aggregate::Max => Ok(self.value),
            Aggregate::Collect => self.items.map_or_else(|| Value::list([], meter), |items| Ok(items.into_list())),
        }
    }
}
