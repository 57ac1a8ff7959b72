//! Functions of numbers, and conversions, which give null for a string that they cannot read.

use super::{Function, integer};
use crate::value::Value;
use crate::{Error, Result};

pub(super) const ALL: &[Function] = &[
    Function::unary("abs", |_, args| match args[0] {
        Value::Int(int) => int.checked_abs().map(Value::Int).ok_or_else(|| Error::invalid("the result is too large")),
        _ => mapped(args, f64::abs),
    }),
    Function::unary("sign", |_, args| Ok(Value::Int(float(&args[0])?.partial_cmp(&0.0).map_or(0, |it| it as i64)))),
    Function::unary("ceil", |_, args| mapped(args, f64::ceil)),
    Function::unary("floor", |_, args| mapped(args, f64::floor)),
    Function::new("round", 1..=2, |_, args| {
        let scale = 10_f64.powi(args.get(1).map_or(Ok(0), integer)?.clamp(-18, 18) as i32);
        Ok(Value::Float((float(&args[0])? * scale).round() / scale))
    }),
    Function::unary("sqrt", |_, args| mapped(args, f64::sqrt)),
    Function::unary("exp", |_, args| mapped(args, f64::exp)),
    Function::unary("log", |_, args| mapped(args, f64::ln)),
    Function::unary("log10", |_, args| mapped(args, f64::log10)),
    Function::unary("toFloat", |_, args| match args[0].as_str() {
        Some(text) => Ok(text.trim().parse().ok().map(Value::Float).into()),
        None => float(&args[0]).map(Value::Float),
    }),
    Function::unary("toInteger", |_, args| to_integer(&args[0])),
    Function::unary("toBoolean", |_, args| match &args[0] {
        Value::Bool(_) => Ok(args[0].clone()),
        Value::Int(int) => Ok(Value::Bool(*int != 0)),
        Value::Text(text) => Ok(text.trim().to_lowercase().parse::<bool>().ok().into()),
        other => Err(other.is_not("a string")),
    }),
];

fn float(value: &Value<'_>) -> Result<f64> {
    value.as_float().ok_or_else(|| value.is_not("a number"))
}

fn mapped<'a>(args: &[Value<'a>], map: fn(f64) -> f64) -> Result<Value<'a>> {
    Ok(Value::Float(map(float(&args[0])?)))
}

fn to_integer<'a>(value: &Value<'a>) -> Result<Value<'a>> {
    let truncated = |float: f64| (i64::MIN as f64..i64::MAX as f64).contains(&float).then_some(float as i64);
    let int = match value {
        Value::Int(int) => Some(*int),
        Value::Bool(truth) => Some(i64::from(*truth)),
        Value::Float(float) => truncated(*float),
        Value::Text(text) => text.trim().parse().ok().or_else(|| truncated(text.trim().parse().ok()?)),
        other => return Err(other.is_not("a number or a string")),
    };
    Ok(int.map(Value::Int).into())
}
