//! The functions that are not aggregates.

mod elements;
mod lists;
mod numbers;
mod strings;

use std::ops::RangeInclusive;

use crate::run::Run;
use crate::value::Value;
use crate::{Error, Result};

type Body = for<'a> fn(&Run<'a>, &[Value<'a>]) -> Result<Value<'a>>;

pub(crate) struct Function {
    pub(crate) name: &'static str,
    arity: RangeInclusive<usize>,
    /// Its body sees null arguments. Any other function gives null for one.
    takes_null: bool,
    body: Body,
}

const OF_NULLS: &[Function] = &[
    Function::of_nulls("coalesce", 1..=usize::MAX, |_, args| Ok(args.iter().find(|it| !it.is_null()).cloned().into())),
    Function::of_nulls("exists", 1..=1, |_, args| Ok(Value::Bool(!args[0].is_null()))),
];

pub(crate) fn all() -> impl Iterator<Item = &'static Function> {
    [OF_NULLS, strings::ALL, lists::ALL, numbers::ALL, elements::ALL].into_iter().flatten()
}

impl Function {
    const fn new(name: &'static str, arity: RangeInclusive<usize>, body: Body) -> Self {
        Self { name, arity, takes_null: false, body }
    }

    const fn unary(name: &'static str, body: Body) -> Self {
        Self::new(name, 1..=1, body)
    }

    const fn of_nulls(name: &'static str, arity: RangeInclusive<usize>, body: Body) -> Self {
        Self { name, arity, takes_null: true, body }
    }

    pub(crate) fn check_arity(&self, count: usize) -> Result<()> {
        let takes = match (*self.arity.start(), *self.arity.end()) {
            _ if self.arity.contains(&count) => return Ok(()),
            (1, 1) => "1 argument".to_owned(),
            (least, usize::MAX) => format!("{least} or more arguments"),
            (least, most) if least == most => format!("{least} arguments"),
            (least, most) => format!("{least} or {most} arguments"),
        };
        Err(Error::invalid(format!("{} takes {takes}, and not {count}", self.name)))
    }

    pub(crate) fn call<'a>(&self, run: &Run<'a>, args: &[Value<'a>]) -> Result<Value<'a>> {
        if !self.takes_null && args.iter().any(Value::is_null) { Ok(Value::Null) } else { (self.body)(run, args) }
    }
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

fn integer(value: &Value<'_>) -> Result<i64> {
    if let Value::Int(int) = *value { Ok(int) } else { Err(value.is_not("an integer")) }
}
