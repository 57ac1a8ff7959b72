//! Queries and their clauses.

use super::lexer::Kind;
use super::parser::Parser;
use super::{Clause, Expr, Item, Match, Offset, Op, Projection, Statement, Union, Variable};
use crate::vocabulary::Vocabulary;
use crate::{Error, Result};

const WRITES: &[&str] = &["CREATE", "MERGE", "SET", "DELETE", "DETACH", "REMOVE", "FOREACH", "INSERT", "DROP", "ALTER"];
const UNSUPPORTED: &[&str] = &["CALL", "LOAD", "COPY", "USE", "USING", "SHOW", "PROFILE", "START", "YIELD"];
const DIRECTIONS: &[(&str, bool)] = &[("ASC", false), ("ASCENDING", false), ("DESC", true), ("DESCENDING", true)];

pub(crate) fn parse(query: &str, vocabulary: &Vocabulary) -> Result<Statement> {
    let mut parser = Parser::new(query, vocabulary)?;
    let explains = parser.eat("EXPLAIN");
    let union = parser.union(true)?;
    let has_ended = parser.eat(";");
    if parser.peek(0).kind != Kind::End {
        return Err(parser.no_clause(if has_ended { "one query only" } else { "the end of the query" }));
    }
    Ok(Statement { explains, union })
}

impl Parser<'_> {
    pub(super) fn union(&mut self, must_return: bool) -> Result<Union> {
        let mut parts = vec![self.clauses(must_return)?];
        let mut keeps_repeats = None;
        while self.sees("UNION") {
            let at = self.at();
            self.advance();
            let all = self.eat("ALL");
            if *keeps_repeats.get_or_insert(all) != all {
                return Err(Error::at(at, "UNION and UNION ALL cannot be mixed; use one of them throughout"));
            }
            parts.push(self.clauses(true)?);
        }
        Ok(Union { parts, is_distinct: keeps_repeats == Some(false) })
    }

    fn clauses(&mut self, must_return: bool) -> Result<Vec<Clause>> {
        let mut clauses = Vec::new();
        loop {
            self.count_step()?;
            let at = self.at();
            if self.sees("MATCH") || self.sees("OPTIONAL") {
                let is_optional = self.eat("OPTIONAL");
                self.expect("MATCH")?;
                clauses.push(Clause::Match(Match { is_optional, ..self.patterns()? }));
            } else if self.eat("UNWIND") {
                let list = self.expression()?;
                self.expect("AS")?;
                clauses.push(Clause::Unwind(list, self.variable()?));
            } else if self.eat("WITH") {
                let projection = self.projection(at, true)?;
                clauses.push(Clause::Project(Box::new(Projection { condition: self.after("WHERE")?, ..projection })));
            } else if self.eat("RETURN") {
                clauses.push(Clause::Project(Box::new(self.projection(at, false)?)));
                return Ok(clauses);
            } else if must_return || clauses.is_empty() || !self.sees("}") {
                return Err(self.no_clause("MATCH, OPTIONAL MATCH, UNWIND, WITH or RETURN"));
            } else {
                return Ok(clauses);
            }
        }
    }

    fn no_clause(&self, expected: &str) -> Error {
        if let Some(word) = WRITES.iter().find(|word| self.sees(word)) {
            Error::at(self.at(), format!("{word} would write, and the graph is read-only; it follows the files"))
        } else if let Some(word) = UNSUPPORTED.iter().find(|word| self.sees(word)) {
            let clauses = "MATCH, OPTIONAL MATCH, UNWIND, WITH, RETURN and UNION";
            Error::at(self.at(), format!("{word} is not supported; use {clauses}, or give no query to see the schema"))
        } else if self.sees_at(0, &["GROUP", "BY"]) {
            Error::at(self.at(), "GROUP BY is not Cypher; leave it out, since rows group by the other columns")
        } else {
            self.expected(expected)
        }
    }

    /// The expression after a keyword, if that is next.
    pub(super) fn after(&mut self, keyword: &str) -> Result<Option<Expr>> {
        self.eat(keyword).then(|| self.expression()).transpose()
    }

    fn projection(&mut self, at: Offset, needs_names: bool) -> Result<Projection> {
        let is_distinct = self.eat("DISTINCT");
        let keeps_all = self.eat("*");
        let has_items = !keeps_all || self.eat(",");
        let items = if has_items { self.separated(|parser| parser.item(needs_names))? } else { Vec::new() };
        let mut order = Vec::new();
        if self.eat("ORDER") {
            self.expect("BY")?;
            order = self.separated(|parser| Ok((parser.expression()?, parser.eat_one_of(DIRECTIONS) == Some(true))))?;
        }
        let skip = if self.sees("OFFSET") { self.after("OFFSET")? } else { self.after("SKIP")? };
        let limit = self.after("LIMIT")?;
        Ok(Projection { is_distinct, keeps_all, order, skip, limit, ..Projection::of(items, at) })
    }

    fn item(&mut self, needs_name: bool) -> Result<Item> {
        let at = self.at();
        let expr = self.expression()?;
        let variable = match &expr.op {
            _ if self.eat("AS") => self.variable()?,
            Op::Variable(variable) => variable.clone(),
            _ if needs_name => return Err(Error::at(at, "an expression in WITH needs a name; add `AS name`")),
            _ => Variable::new(self.text_since(at), at),
        };
        Ok(Item { expr, variable, is_key: true })
    }
}

impl Projection {
    pub(super) fn of(items: Vec<Item>, at: Offset) -> Self {
        Self {
            at,
            is_distinct: false,
            keeps_all: false,
            items,
            order: Vec::new(),
            skip: None,
            limit: None,
            condition: None,
            aggregates: Vec::new(),
        }
    }
}
