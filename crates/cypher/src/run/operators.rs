//! Operators on values. A null operand gives null.

use regex::{Regex, RegexBuilder};

use super::Run;
use crate::limits::Meter;
use crate::syntax::{Arithmetic, Binary};
use crate::value::Value;
use crate::{Error, Result};

/// How many compiled patterns are kept, for a query that makes them from its rows.
const MOST_REGEXES: usize = 32;
const LARGEST_REGEX: usize = 2 << 20;
/// Compiling takes long enough that the clock is read each time.
const COMPILING: usize = 1 << 20;

/// It must match the whole string, as in any Cypher.
pub(crate) fn compile_regex(pattern: &str) -> Result<Regex> {
    let build = |pattern: &str| RegexBuilder::new(pattern).size_limit(LARGEST_REGEX).build();
    // By itself first, or `a)(b` would pass.
    build(pattern).and_then(|_| build(&format!(r"\A(?:{pattern})\z"))).map_err(|error| {
        let error = error.to_string();
        let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
        Error::invalid(format!("this is not a regular expression that can be used: {cause}"))
    })
}

impl<'a> Run<'a> {
    pub(super) fn binary(&self, operator: Binary, left: &Value<'a>, right: &Value<'a>) -> Result<Value<'a>> {
        let texts = left.as_str().zip(right.as_str());
        let truth = match operator {
            Binary::Arithmetic(operator) => return arithmetic(operator, left, right, &self.meter),
            Binary::In => right.elements()?.and_then(|elements| is_among(left, elements)),
            Binary::StartsWith => texts.map(|(text, start)| text.starts_with(start)),
            Binary::EndsWith => texts.map(|(text, end)| text.ends_with(end)),
            Binary::Contains => texts.map(|(text, part)| text.contains(part)),
            Binary::Matches => texts.map(|(text, pattern)| self.is_match(text, pattern)).transpose()?,
        };
        Ok(truth.into())
    }

    fn is_match(&self, text: &str, pattern: &str) -> Result<bool> {
        let mut regexes = self.regexes.borrow_mut();
        if let Some(regex) = regexes.get(pattern) {
            return Ok(regex.is_match(text));
        }
        self.meter.work(COMPILING)?;
        if regexes.len() == MOST_REGEXES {
            regexes.clear();
        }
        Ok(regexes.entry(pattern.to_owned()).or_insert(compile_regex(pattern)?).is_match(text))
    }
}

fn is_among<'a>(wanted: &Value<'a>, elements: &[Value<'a>]) -> Option<bool> {
    let mut found = Some(false);
    for element in elements {
        match wanted.equals(element) {
            Some(true) => return Some(true),
            known => found = found.and(known),
        }
    }
    found
}

pub(super) fn arithmetic<'a>(
    operator: Arithmetic,
    left: &Value<'a>,
    right: &Value<'a>,
    meter: &Meter<'_>,
) -> Result<Value<'a>> {
    match (left, right, left.as_float().zip(right.as_float())) {
        (Value::Null, ..) | (_, Value::Null, _) => Ok(Value::Null),
        (&Value::Int(a), &Value::Int(b), _) => of_integers(operator, a, b),
        (.., Some((a, b))) => Ok(Value::Float(of_floats(operator, a, b))),
        _ if operator == Arithmetic::Add => join(left, right, meter),
        _ => Err(if left.as_float().is_some() { right } else { left }.is_not("a number")),
    }
}

fn of_integers<'a>(operator: Arithmetic, a: i64, b: i64) -> Result<Value<'a>> {
    let exact = match operator {
        Arithmetic::Divide | Arithmetic::Remainder if b == 0 => return Err(Error::invalid("division by zero")),
        Arithmetic::Power => return Ok(Value::Float(of_floats(operator, a as f64, b as f64))),
        Arithmetic::Add => a.checked_add(b),
        Arithmetic::Subtract => a.checked_sub(b),
        Arithmetic::Multiply => a.checked_mul(b),
        Arithmetic::Divide => a.checked_div(b),
        Arithmetic::Remainder => Some(a.wrapping_rem(b)),
    };
    exact.map(Value::Int).ok_or_else(|| Error::invalid("the result does not fit in 64 bits; use toFloat"))
}

fn of_floats(operator: Arithmetic, a: f64, b: f64) -> f64 {
    match operator {
        Arithmetic::Add => a + b,
        Arithmetic::Subtract => a - b,
        Arithmetic::Multiply => a * b,
        Arithmetic::Divide => a / b,
        Arithmetic::Remainder => a % b,
        Arithmetic::Power => a.powf(b),
    }
}

fn join<'a>(left: &Value<'a>, right: &Value<'a>, meter: &Meter<'_>) -> Result<Value<'a>> {
    if matches!(left, Value::List(_)) || matches!(right, Value::List(_)) {
        return Value::list(left.spread().iter().chain(right.spread()).cloned(), meter);
    }
    let spelled = |value: &Value<'a>| value.as_str().map(str::to_owned).or_else(|| value.spelled());
    match spelled(left).zip(spelled(right)).filter(|_| left.as_str().or(right.as_str()).is_some()) {
        Some((left, right)) => Value::text(left + &right, meter),
        None => Err(Error::invalid(format!("cannot add {} and {}", left.type_name(), right.type_name()))),
    }
}

pub(super) fn negate<'a>(value: &Value<'a>) -> Result<Value<'a>> {
    match *value {
        Value::Null => Ok(Value::Null),
        Value::Int(int) => of_integers(Arithmetic::Subtract, 0, int),
        Value::Float(float) => Ok(Value::Float(-float)),
        _ => Err(value.is_not("a number")),
    }
}

/// `list[from..to]`, in which a negative bound counts from the end.
pub(super) fn slice<'a>(operands: &[Value<'a>], meter: &Meter<'_>) -> Result<Value<'a>> {
    let Some(elements) = operands[0].elements()?.filter(|_| !operands.iter().any(Value::is_null)) else {
        return Ok(Value::Null);
    };
    let length = elements.len() as i64;
    let bound = |value: &Value<'a>| match *value {
        Value::Int(int) => Ok(if int < 0 { int + length } else { int }.clamp(0, length) as usize),
        _ => Err(value.is_not("an integer")),
    };
    Value::list(elements.get(bound(&operands[1])?..bound(&operands[2])?).unwrap_or_default().iter().cloned(), meter)
}
