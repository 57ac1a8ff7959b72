//! Functions of strings, which count in characters.

use super::{Function, integer};
use crate::run::Run;
use crate::value::{Items, Value, check_text_length};
use crate::{Error, Result};

pub(super) const ALL: &[Function] = &[
    Function::unary("toLower", |run, args| mapped(run, args, str::to_lowercase)),
    Function::unary("toUpper", |run, args| mapped(run, args, str::to_uppercase)),
    Function::unary("lower", |run, args| mapped(run, args, str::to_lowercase)),
    Function::unary("upper", |run, args| mapped(run, args, str::to_uppercase)),
    Function::unary("trim", |run, args| mapped(run, args, |text| text.trim().to_owned())),
    Function::unary("lTrim", |run, args| mapped(run, args, |text| text.trim_start().to_owned())),
    Function::unary("rTrim", |run, args| mapped(run, args, |text| text.trim_end().to_owned())),
    Function::new("left", 2..=2, |run, args| part(run, &args[0], 0, size(&args[1])?)),
    Function::new("right", 2..=2, |run, args| {
        part(run, &args[0], string(&args[0])?.chars().count().saturating_sub(size(&args[1])?), usize::MAX)
    }),
    Function::new("substring", 2..=3, |run, args| {
        part(run, &args[0], size(&args[1])?, args.get(2).map_or(Ok(usize::MAX), size)?)
    }),
    Function::new("replace", 3..=3, replace),
    Function::new("split", 2..=2, split),
    Function::unary("toString", |run, args| match args[0].spelled() {
        Some(text) => Value::text(text, &run.meter),
        None => string(&args[0]).map(|_| args[0].clone()),
    }),
];

fn string<'v>(value: &'v Value<'_>) -> Result<&'v str> {
    value.as_str().ok_or_else(|| value.is_not("a string"))
}

fn size(value: &Value<'_>) -> Result<usize> {
    integer(value)?.try_into().map_err(|_| Error::invalid("a position or a length in a string cannot be negative"))
}

fn mapped<'a>(run: &Run<'a>, args: &[Value<'a>], map: fn(&str) -> String) -> Result<Value<'a>> {
    Value::text(map(string(&args[0])?), &run.meter)
}

fn part<'a>(run: &Run<'a>, text: &Value<'a>, start: usize, length: usize) -> Result<Value<'a>> {
    Value::text(string(text)?.chars().skip(start).take(length).collect(), &run.meter)
}

fn replace<'a>(run: &Run<'a>, args: &[Value<'a>]) -> Result<Value<'a>> {
    let (text, old, new) = (string(&args[0])?, string(&args[1])?, string(&args[2])?);
    check_text_length(text.matches(old).count().saturating_mul(new.len()))?;
    Value::text(text.replace(old, new), &run.meter)
}

fn split<'a>(run: &Run<'a>, args: &[Value<'a>]) -> Result<Value<'a>> {
    let (text, separator) = (string(&args[0])?, string(&args[1])?);
    let mut parts = Items::new(&run.meter)?;
    for part in text.split(separator).filter(|part| !separator.is_empty() || !part.is_empty()) {
        parts.push(Value::text(part.to_owned(), &run.meter)?)?;
    }
    Ok(parts.into_list())
}
