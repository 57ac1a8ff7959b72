//! Operators, from the loosest to the tightest.

use super::lexer::Kind;
use super::parser::Parser;
use super::{Arithmetic, Binary, Comparison, Expr, Offset, Op};
use crate::Result;

const COMPARISONS: &[(&str, Comparison)] = &[
    ("=", Comparison::Equal),
    ("<>", Comparison::NotEqual),
    ("!=", Comparison::NotEqual),
    ("<", Comparison::Less),
    ("<=", Comparison::LessOrEqual),
    (">", Comparison::Greater),
    (">=", Comparison::GreaterOrEqual),
];
const PREDICATES: &[(&str, Binary)] = &[
    ("IN", Binary::In),
    ("STARTS", Binary::StartsWith),
    ("ENDS", Binary::EndsWith),
    ("CONTAINS", Binary::Contains),
    ("=~", Binary::Matches),
];
const ARITHMETIC: &[&[(&str, Arithmetic)]] = &[
    &[("+", Arithmetic::Add), ("-", Arithmetic::Subtract)],
    &[("*", Arithmetic::Multiply), ("/", Arithmetic::Divide), ("%", Arithmetic::Remainder)],
    &[("^", Arithmetic::Power)],
];

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<Expr> {
        self.nested(|parser| parser.joined("OR", Op::Or, Self::exclusive))
    }

    fn exclusive(&mut self) -> Result<Expr> {
        self.joined("XOR", Op::Xor, |parser| parser.joined("AND", Op::And, Self::negation))
    }

    /// One node however many operands there are, so that a long chain is not a deep tree.
    fn joined(&mut self, keyword: &str, op: Op, operand: fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        let first = operand(self)?;
        if !self.sees(keyword) {
            return Ok(first);
        }
        let (at, mut operands) = (self.at(), vec![first]);
        while self.eat(keyword) {
            operands.push(operand(self)?);
        }
        self.node(op, operands, at)
    }

    fn negation(&mut self) -> Result<Expr> {
        let at = self.at();
        if !self.eat("NOT") {
            return self.comparison();
        }
        let operand = self.nested(Self::negation)?;
        self.node(Op::Not, vec![operand], at)
    }

    fn comparison(&mut self) -> Result<Expr> {
        let (mut operands, mut comparisons) = (vec![self.predicate()?], Vec::new());
        let at = self.at();
        while let Some(comparison) = self.eat_one_of(COMPARISONS) {
            comparisons.push(comparison);
            operands.push(self.predicate()?);
        }
        if comparisons.is_empty() { Ok(operands.remove(0)) } else { self.node(Op::Compare(comparisons), operands, at) }
    }

    fn predicate(&mut self) -> Result<Expr> {
        let mut left = self.arithmetic(0)?;
        loop {
            let at = self.at();
            let is_negated;
            if self.eat("IS") {
                is_negated = self.eat("NOT");
                self.expect("NULL")?;
                left = self.node(Op::IsNull, vec![left], at)?;
            } else {
                // `x NOT IN list` is not Cypher, but can mean only one thing.
                is_negated = PREDICATES.iter().any(|(text, _)| self.sees_at(1, &[text])) && self.eat("NOT");
                let Some(predicate) = self.eat_one_of(PREDICATES) else { return Ok(left) };
                if matches!(predicate, Binary::StartsWith | Binary::EndsWith) {
                    self.expect("WITH")?;
                }
                let right = self.arithmetic(0)?;
                left = self.node(Op::Binary(predicate), vec![left, right], at)?;
            }
            if is_negated {
                left = self.node(Op::Not, vec![left], at)?;
            }
        }
    }

    fn arithmetic(&mut self, level: usize) -> Result<Expr> {
        let Some(operators) = ARITHMETIC.get(level) else { return self.signed() };
        let mut left = self.arithmetic(level + 1)?;
        loop {
            let at = self.at();
            let Some(operator) = self.eat_one_of(operators) else { return Ok(left) };
            let right = self.arithmetic(level + 1)?;
            left = self.node(Op::Binary(Binary::Arithmetic(operator)), vec![left, right], at)?;
        }
    }

    fn signed(&mut self) -> Result<Expr> {
        let at = self.at();
        if self.eat("+") {
            self.nested(Self::signed)
        } else if !self.eat("-") {
            self.postfix()
        } else if self.peek(0).kind == Kind::Number {
            // The least integer has no positive twin to negate.
            self.number("-")
        } else {
            let operand = self.nested(Self::signed)?;
            self.node(Op::Negate, vec![operand], at)
        }
    }

    fn postfix(&mut self) -> Result<Expr> {
        let mut base = self.atom()?;
        loop {
            let at = self.at();
            base = if self.eat(".") {
                self.property(base)?
            } else if self.eat("[") {
                self.subscript(base, at)?
            } else if self.sees(":") {
                let test = self.labels()?;
                self.node(Op::HasLabels(test), vec![base], at)?
            } else {
                return Ok(base);
            };
        }
    }

    /// After the dot.
    pub(super) fn property(&mut self, base: Expr) -> Result<Expr> {
        let (at, name) = (self.at(), self.name("a property")?);
        if self.sees("(") {
            return Err(crate::Error::at(at, format!("there are no methods or libraries; try `{name}(value)`")));
        }
        self.node(Op::Property(self.vocabulary.key(&name)), vec![base], at)
    }

    fn subscript(&mut self, base: Expr, at: Offset) -> Result<Expr> {
        let from = if self.sees("..") { Expr::leaf(Op::Int(0), at) } else { self.expression()? };
        let (op, args) = if self.eat("..") {
            let to = if self.sees("]") { Expr::leaf(Op::Int(i64::MAX), at) } else { self.expression()? };
            (Op::Slice, vec![base, from, to])
        } else {
            (Op::Index, vec![base, from])
        };
        self.expect("]")?;
        self.node(op, args, at)
    }
}
