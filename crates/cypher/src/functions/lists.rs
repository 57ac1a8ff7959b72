//! Functions of lists, some of which take a string or a path too.

use super::{Function, integer};
use crate::run::Run;
use crate::value::Value;
use crate::{Error, Result};

pub(super) const ALL: &[Function] = &[
    Function::unary("size", |_, args| size(&args[0]).map(Value::count)),
    Function::unary("length", |_, args| size(&args[0]).map(Value::count)),
    Function::unary("isEmpty", |_, args| Ok(Value::Bool(size(&args[0])? == 0))),
    Function::unary("head", |_, args| Ok(list(&args[0])?.first().cloned().into())),
    Function::unary("last", |_, args| Ok(list(&args[0])?.last().cloned().into())),
    Function::unary("tail", |run, args| Value::list(list(&args[0])?.iter().skip(1).cloned(), &run.meter)),
    Function::unary("reverse", |run, args| match args[0].as_str() {
        Some(text) => Value::text(text.chars().rev().collect(), &run.meter),
        None => Value::list(list(&args[0])?.iter().rev().cloned(), &run.meter),
    }),
    Function::new("range", 2..=3, range),
];

fn list<'v, 'a>(value: &'v Value<'a>) -> Result<&'v [Value<'a>]> {
    Ok(value.elements()?.unwrap_or_default())
}

fn size(value: &Value<'_>) -> Result<usize> {
    match value {
        Value::Text(text) => Ok(text.chars().count()),
        Value::List(items) => Ok(items.len()),
        Value::Map(items) | Value::Path(items) => Ok(items.len() / 2),
        other => Err(other.is_not("a list, a string or a path")),
    }
}

/// Both ends are included.
fn range<'a>(run: &Run<'a>, args: &[Value<'a>]) -> Result<Value<'a>> {
    let (first, last, step) = (integer(&args[0])?, integer(&args[1])?, args.get(2).map_or(Ok(1), integer)?);
    if step == 0 {
        return Err(Error::invalid("the step of a range cannot be zero"));
    }
    let numbers = std::iter::successors(Some(first), |number| number.checked_add(step));
    let is_within = |&number: &i64| if step > 0 { number <= last } else { number >= last };
    Value::list(numbers.take_while(is_within).map(Value::Int), &run.meter)
}
