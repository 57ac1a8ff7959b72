//! The value of an expression for one row.

use super::operators::{negate, slice};
use super::{Row, Run, Stop, settled};
use crate::Result;
use crate::syntax::{Comparison, Expr, Loop, Op, Slot, Subquery, Yield};
use crate::value::{Items, VALUE_BYTES, Value};
use crate::vocabulary::Key;

impl<'a> Run<'a> {
    pub(super) fn eval(&self, expr: &'a Expr, row: &mut Row<'a>) -> Result<Value<'a>> {
        let value = self.apply(expr, row).map_err(|error| error.or_at(expr.at))?;
        // Whatever takes the value may walk all of it.
        self.meter.work(value.weight() / VALUE_BYTES)?;
        Ok(value)
    }

    pub(super) fn truth(&self, expr: &'a Expr, row: &mut Row<'a>) -> Result<Option<bool>> {
        self.eval(expr, row)?.truth().map_err(|error| error.or_at(expr.at))
    }

    fn apply(&self, expr: &'a Expr, row: &mut Row<'a>) -> Result<Value<'a>> {
        let args = &expr.args[..];
        match &expr.op {
            Op::Null => Ok(Value::Null),
            Op::Bool(truth) => Ok(Value::Bool(*truth)),
            Op::Int(int) => Ok(Value::Int(*int)),
            Op::Float(float) => Ok(Value::Float(*float)),
            Op::Text(text) => Ok(text.as_str().into()),
            Op::Variable(variable) => Ok(row[variable.slot].clone()),
            Op::List => Value::list(self.each(args, row)?, &self.meter),
            Op::Map(keys) => {
                Value::map(keys.iter().map(|key| &**key).zip(self.each(args, row)?).collect(), &self.meter)
            }
            Op::Property(key) => self.property(&self.eval(&args[0], row)?, key),
            Op::HasLabels(test) => match self.eval(&args[0], row)? {
                Value::Null => Ok(Value::Null),
                Value::Node(node) => Ok(Value::Bool(test.admits(self.graph.labels(node)))),
                other => Err(other.is_not("a node")),
            },
            Op::Index => self.index(&self.eval(&args[0], row)?, &self.eval(&args[1], row)?),
            Op::Slice => slice(&self.each(args, row)?, &self.meter),
            Op::Not => Ok(self.truth(&args[0], row)?.map(|truth| !truth).into()),
            Op::And => self.junction(args, false, row),
            Op::Or => self.junction(args, true, row),
            Op::Xor => self.parity(args, row),
            Op::IsNull => Ok(Value::Bool(self.eval(&args[0], row)?.is_null())),
            Op::Negate => negate(&self.eval(&args[0], row)?),
            Op::Compare(comparisons) => self.chain(comparisons, args, row),
            Op::Binary(operator) => self.binary(*operator, &self.eval(&args[0], row)?, &self.eval(&args[1], row)?),
            Op::Case { has_subject } => self.case(*has_subject, args, row),
            Op::Call(function) => function.call(self, &self.each(args, row)?),
            Op::Aggregate { .. } => unreachable!("binding takes aggregates out of expressions"),
            Op::Loop(kind, element) => self.looped(*kind, element.slot, args, row),
            Op::Reduce { total, element } => self.reduce(total.slot, element.slot, args, row),
            Op::Subquery(subquery) => self.subquery(subquery, row),
        }
    }

    fn each(&self, exprs: &'a [Expr], row: &mut Row<'a>) -> Result<Vec<Value<'a>>> {
        exprs.iter().map(|expr| self.eval(expr, row)).collect()
    }

    pub(crate) fn property(&self, owner: &Value<'a>, key: &Key) -> Result<Value<'a>> {
        if matches!(owner, Value::Node(_) | Value::Edge(_)) {
            self.graph.vocabulary.require(key)?;
        }
        match owner {
            Value::Null => Ok(Value::Null),
            Value::Node(node) => self.graph.node_property(*node, key, &self.meter),
            Value::Edge(edge) => Ok(self.graph.edge_property(edge, key)),
            Value::Map(map) => Ok(map.entries().find(|(name, _)| *name == key.name).map(|it| it.1.clone()).into()),
            other => Err(other.is_not("a node, an edge or a map")),
        }
    }

    fn index(&self, owner: &Value<'a>, index: &Value<'a>) -> Result<Value<'a>> {
        match (owner, index) {
            (Value::Null, _) | (_, Value::Null) => Ok(Value::Null),
            (Value::List(items), &Value::Int(index)) => {
                let index = if index < 0 { index + items.len() as i64 } else { index };
                Ok(usize::try_from(index).ok().and_then(|index| items.get(index)).cloned().into())
            }
            (Value::List(_), other) => Err(other.is_not("an integer")),
            (_, Value::Text(name)) => self.property(owner, &self.graph.vocabulary.key(name)),
            (other, _) => Err(other.is_not("a list")),
        }
    }

    /// `AND` or `OR`: one operand that is `decisive` settles it, and otherwise a null leaves it unknown.
    fn junction(&self, operands: &'a [Expr], decisive: bool, row: &mut Row<'a>) -> Result<Value<'a>> {
        let mut all = Some(!decisive);
        for operand in operands {
            match self.truth(operand, row)? {
                Some(truth) if truth == decisive => return Ok(Value::Bool(decisive)),
                known => all = all.and(known),
            }
        }
        Ok(all.into())
    }

    fn parity(&self, operands: &'a [Expr], row: &mut Row<'a>) -> Result<Value<'a>> {
        let mut is_odd = Some(false);
        for operand in operands {
            is_odd = is_odd.zip(self.truth(operand, row)?).map(|(a, b)| a != b);
        }
        Ok(is_odd.into())
    }

    fn chain(&self, comparisons: &[Comparison], operands: &'a [Expr], row: &mut Row<'a>) -> Result<Value<'a>> {
        let (mut left, mut all) = (self.eval(&operands[0], row)?, Some(true));
        for (&comparison, operand) in comparisons.iter().zip(&operands[1..]) {
            let right = self.eval(operand, row)?;
            match left.compare(comparison, &right) {
                Some(false) => return Ok(Value::Bool(false)),
                known => (left, all) = (right, all.and(known)),
            }
        }
        Ok(all.into())
    }

    fn case(&self, has_subject: bool, args: &'a [Expr], row: &mut Row<'a>) -> Result<Value<'a>> {
        let subject = has_subject.then(|| self.eval(&args[0], row)).transpose()?;
        for arm in args[usize::from(has_subject)..].chunks_exact(2) {
            let applies = match &subject {
                Some(subject) => subject.equals(&self.eval(&arm[0], row)?),
                None => self.truth(&arm[0], row)?,
            };
            if applies == Some(true) {
                return self.eval(&arm[1], row);
            }
        }
        self.eval(&args[args.len() - 1], row)
    }

    fn looped(&self, kind: Loop, slot: Slot, args: &'a [Expr], row: &mut Row<'a>) -> Result<Value<'a>> {
        let list = self.eval(&args[0], row)?;
        let Some(elements) = list.elements()? else { return Ok(Value::Null) };
        let mut collected = Items::new(&self.meter)?;
        let (mut passed, mut failed, mut is_unsure) = (0, 0, false);
        for element in elements {
            row[slot] = element.clone();
            match self.truth(&args[1], row)? {
                Some(true) if kind == Loop::Collect => collected.push(self.eval(&args[2], row)?)?,
                Some(true) => passed += 1,
                Some(false) => failed += 1,
                None => is_unsure = true,
            }
        }
        Ok(match (kind, passed, failed) {
            (Loop::Collect, ..) => collected.into_list(),
            (Loop::All, _, 1..) | (Loop::None, 1.., _) | (Loop::Single, 2.., _) => Value::Bool(false),
            (Loop::Any, 1.., _) => Value::Bool(true),
            _ if is_unsure => Value::Null,
            (Loop::All | Loop::None, ..) => Value::Bool(true),
            (Loop::Any | Loop::Single, ..) => Value::Bool(passed == 1),
        })
    }

    fn reduce(&self, total: Slot, element: Slot, args: &'a [Expr], row: &mut Row<'a>) -> Result<Value<'a>> {
        let list = self.eval(&args[1], row)?;
        let Some(elements) = list.elements()? else { return Ok(Value::Null) };
        row[total] = self.eval(&args[0], row)?;
        for next in elements {
            row[element] = next.clone();
            row[total] = self.eval(&args[2], row)?;
        }
        Ok(std::mem::take(&mut row[total]))
    }

    fn subquery(&self, subquery: &'a Subquery, row: &mut Row<'a>) -> Result<Value<'a>> {
        let (mut count, mut collected) = (0, Items::new(&self.meter)?);
        settled(self.union(&subquery.union, row, &mut |row, columns| {
            count += 1;
            match subquery.yields {
                Yield::Exists => Err(Stop::Enough),
                Yield::Count => Ok(()),
                Yield::Collect => Ok(collected.push(row[columns[0].variable.slot].clone())?),
            }
        }))?;
        Ok(match subquery.yields {
            Yield::Exists => Value::Bool(count > 0),
            Yield::Count => Value::Int(count),
            Yield::Collect => collected.into_list(),
        })
    }
}
