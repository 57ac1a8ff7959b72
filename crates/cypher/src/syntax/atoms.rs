//! The expressions that have no operator: literals, calls, comprehensions and subqueries.

use super::lexer::Kind;
use super::parser::Parser;
use super::{Aggregate, Clause, Expr, Item, Loop, Offset, Op, Projection, Subquery, Union, Variable, Yield};
use crate::{Error, Result, functions};

const AGGREGATES: &[(&str, Aggregate)] = &[
    ("count", Aggregate::Count),
    ("sum", Aggregate::Sum),
    ("avg", Aggregate::Avg),
    ("min", Aggregate::Min),
    ("max", Aggregate::Max),
    ("collect", Aggregate::Collect),
];
const QUANTIFIERS: &[(&str, Loop)] =
    &[("all", Loop::All), ("any", Loop::Any), ("none", Loop::None), ("single", Loop::Single)];
const SUBQUERIES: &[(&str, Yield)] = &[("EXISTS", Yield::Exists), ("COUNT", Yield::Count), ("COLLECT", Yield::Collect)];
const CONSTANTS: &[(&str, Option<bool>)] = &[("TRUE", Some(true)), ("FALSE", Some(false)), ("NULL", None)];
/// Where one of these stands, the expression before it is missing.
const RESERVED: &[&str] =
    &["MATCH", "WHERE", "RETURN", "WITH", "UNWIND", "UNION", "AS", "AND", "OR", "WHEN", "THEN", "ELSE"];

impl Parser<'_> {
    pub(super) fn atom(&mut self) -> Result<Expr> {
        let at = self.at();
        match &self.peek(0).kind {
            Kind::Number => self.number(""),
            Kind::Text(text) => {
                let text = Expr::leaf(Op::Text(text.clone()), at);
                self.advance();
                Ok(text)
            }
            Kind::Word | Kind::Quoted(_) if !RESERVED.iter().any(|word| self.sees(word)) => self.named(at),
            _ if self.sees_path_at(0) => self.path_as(Yield::Exists, at),
            _ => self.bracketed(at),
        }
    }

    pub(super) fn number(&mut self, sign: &str) -> Result<Expr> {
        let (at, text) = (self.at(), self.peek(0).text);
        self.advance();
        let integer = |digits: &str, radix| i64::from_str_radix(&format!("{sign}{digits}"), radix).ok().map(Op::Int);
        let op = match text.strip_prefix("0x") {
            Some(digits) => integer(digits, 16),
            None if text.bytes().all(|byte| byte.is_ascii_digit()) => integer(text, 10),
            None => format!("{sign}{text}").parse().ok().filter(|float: &f64| float.is_finite()).map(Op::Float),
        };
        Ok(Expr::leaf(op.ok_or_else(|| Error::at(at, "this is not a number that fits in 64 bits"))?, at))
    }

    fn bracketed(&mut self, at: Offset) -> Result<Expr> {
        if self.eat("(") {
            let inner = self.expression()?;
            self.expect(")")?;
            Ok(inner)
        } else if self.eat("[") {
            self.list(at)
        } else if self.eat("{") {
            let (keys, values) = self.until("}", Self::entry)?.into_iter().unzip();
            self.node(Op::Map(keys), values, at)
        } else {
            Err(self.expected("an expression"))
        }
    }

    fn named(&mut self, at: Offset) -> Result<Expr> {
        if let Some(constant) = self.eat_one_of(CONSTANTS) {
            return Ok(Expr::leaf(constant.map_or(Op::Null, Op::Bool), at));
        }
        if self.eat("CASE") {
            return self.case(at);
        }
        if self.sees_at(1, &["("]) {
            return self.call(at);
        }
        if !self.sees_at(1, &["{"]) {
            return Ok(self.variable()?.read());
        }
        match self.eat_one_of(SUBQUERIES) {
            Some(yields) => self.enclosing(at, |parser| parser.subquery(yields)),
            None => self.map_projection(at),
        }
    }

    fn entry(&mut self) -> Result<(String, Expr)> {
        let key = self.name("a key")?;
        self.expect(":")?;
        Ok((key, self.expression()?))
    }

    /// `n {.name, size: n.lines}`, which is null if `n` is.
    fn map_projection(&mut self, at: Offset) -> Result<Expr> {
        let owner = self.variable()?;
        self.expect("{")?;
        let entries = self.until("}", |parser| {
            if parser.eat(".") {
                Ok((parser.name_at(0).unwrap_or_default().to_owned(), parser.property(owner.read())?))
            } else if parser.sees_at(1, &[":"]) {
                parser.entry()
            } else {
                parser.variable().map(|variable| (variable.name.clone(), variable.read()))
            }
        })?;
        let (keys, values) = entries.into_iter().unzip();
        let (is_null, map) = (self.node(Op::IsNull, vec![owner.read()], at)?, self.node(Op::Map(keys), values, at)?);
        self.node(Op::Case { has_subject: false }, vec![is_null, Expr::leaf(Op::Null, at), map], at)
    }

    fn case(&mut self, at: Offset) -> Result<Expr> {
        let has_subject = !self.sees("WHEN");
        let mut args = if has_subject { vec![self.expression()?] } else { Vec::new() };
        if !self.sees("WHEN") {
            return Err(self.expected("`WHEN`"));
        }
        while let Some(when) = self.after("WHEN")? {
            self.expect("THEN")?;
            args.extend([when, self.expression()?]);
        }
        args.push(self.after("ELSE")?.unwrap_or(Expr::leaf(Op::Null, at)));
        self.expect("END")?;
        self.node(Op::Case { has_subject }, args, at)
    }

    /// After the bracket.
    fn list(&mut self, at: Offset) -> Result<Expr> {
        let list = if self.sees_path_at(0) || self.sees_at(1, &["="]) && self.sees_path_at(2) {
            self.enclosing(at, Self::pattern_comprehension)?
        } else if self.name_at(0).is_some() && self.sees_at(1, &["IN"]) {
            self.comprehension(Loop::Collect, at)?
        } else {
            let items = self.until("]", Self::expression)?;
            return self.node(Op::List, items, at);
        };
        self.expect("]")?;
        Ok(list)
    }

    fn comprehension(&mut self, kind: Loop, at: Offset) -> Result<Expr> {
        let element = self.variable()?;
        self.expect("IN")?;
        let mut args = vec![self.expression()?];
        if kind == Loop::Collect {
            args.push(self.before_bar(|parser| parser.after("WHERE"))?.unwrap_or(Expr::leaf(Op::Bool(true), at)));
            args.push(self.after("|")?.unwrap_or_else(|| element.read()));
        } else {
            self.expect("WHERE")?;
            args.push(self.expression()?);
        }
        self.node(Op::Loop(kind, element), args, at)
    }

    fn pattern_comprehension(&mut self) -> Result<Op> {
        let mut pattern = self.lone_path()?;
        self.before_bar(|parser| parser.filter(&mut pattern.conditions))?;
        let at = self.at();
        self.expect("|")?;
        let item = Item { expr: self.expression()?, variable: Variable::unnamed(at), is_key: true };
        let returned = Clause::Project(Box::new(Projection::of(vec![item], at)));
        Ok(subquery_of(Yield::Collect, vec![Clause::Match(pattern), returned]))
    }

    fn before_bar<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.awaited_bars += 1;
        let parsed = parse(self);
        self.awaited_bars -= 1;
        parsed
    }

    fn path_as(&mut self, yields: Yield, at: Offset) -> Result<Expr> {
        self.enclosing(at, |parser| Ok(subquery_of(yields, vec![Clause::Match(parser.lone_path()?)])))
    }

    fn subquery(&mut self, yields: Yield) -> Result<Op> {
        self.expect("{")?;
        let op = if yields != Yield::Collect && (self.sees("(") || self.sees_at(1, &["="])) {
            subquery_of(yields, vec![Clause::Match(self.patterns()?)])
        } else {
            Op::Subquery(Box::new(Subquery { yields, union: self.union(yields == Yield::Collect)?, reads: Vec::new() }))
        };
        self.expect("}")?;
        Ok(op)
    }

    fn call(&mut self, at: Offset) -> Result<Expr> {
        let name = self.name("a function")?;
        self.expect("(")?;
        let is = |wanted: &str| name.eq_ignore_ascii_case(wanted);
        let call = if let Some(&(_, function)) = AGGREGATES.iter().find(|(name, _)| is(name)) {
            let is_distinct = self.eat("DISTINCT");
            let counts_rows = function == Aggregate::Count && !is_distinct && self.eat("*");
            let argument = if counts_rows { Expr::leaf(Op::Bool(true), at) } else { self.expression()? };
            self.node(Op::Aggregate { function, is_distinct }, vec![argument], at)?
        } else if let Some(&(_, quantifier)) = QUANTIFIERS.iter().find(|(name, _)| is(name)) {
            self.comprehension(quantifier, at)?
        } else if is("reduce") {
            self.reduce(at)?
        } else if (is("exists") || is("size")) && self.sees_path_at(0) {
            self.path_as(if is("size") { Yield::Count } else { Yield::Exists }, at)?
        } else {
            return self.function_call(&name, at);
        };
        self.expect(")")?;
        Ok(call)
    }

    fn function_call(&mut self, name: &str, at: Offset) -> Result<Expr> {
        let Some(function) = functions::all().find(|function| function.name.eq_ignore_ascii_case(name)) else {
            let known = functions::all().map(|function| function.name).chain(AGGREGATES.iter().map(|(name, _)| *name));
            return Err(Error::unknown("function", name, known).or_at(at));
        };
        let args = self.until(")", Self::expression)?;
        function.check_arity(args.len()).map_err(|error| error.or_at(at))?;
        self.node(Op::Call(function), args, at)
    }

    fn reduce(&mut self, at: Offset) -> Result<Expr> {
        let total = self.variable()?;
        self.expect("=")?;
        let first = self.expression()?;
        self.expect(",")?;
        let element = self.variable()?;
        self.expect("IN")?;
        let list = self.expression()?;
        self.expect("|")?;
        let next = self.expression()?;
        self.node(Op::Reduce { total, element }, vec![first, list, next], at)
    }
}

fn subquery_of(yields: Yield, clauses: Vec<Clause>) -> Op {
    let union = Union { parts: vec![clauses], is_distinct: false };
    Op::Subquery(Box::new(Subquery { yields, union, reads: Vec::new() }))
}
