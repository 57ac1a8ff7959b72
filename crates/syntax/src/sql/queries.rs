//! The tables and columns that a statement reads and writes.

use rutter_model::Shared;

use super::tokens::{Token, last_of_path, nth};
use super::{Finding, What};

/// A column with no table before it is looked for in no more tables than this.
const MOST_TABLES: usize = 12;
const MOST_NESTING: usize = 16;

/// One `SELECT`, `INSERT`, `UPDATE` or `DELETE`.
#[derive(Default)]
struct Query<'t> {
    outer: Option<usize>,
    /// Each with the name that it goes by. That of a table which is not the database's is empty.
    tables: Vec<(&'t str, &'t str)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Clause {
    From,
    /// The table and the columns of an `INSERT`.
    Into,
    Set,
    Other,
}

/// What holds within one pair of parentheses.
#[derive(Clone, Copy)]
struct Level {
    query: Option<usize>,
    /// The query started within these very parentheses.
    is_own: bool,
    clause: Clause,
}

struct Reader<'s, 't> {
    tokens: &'s [Token<'t>],
    queries: Vec<Query<'t>>,
    /// What `WITH` has named.
    temporary: Vec<&'t str>,
    /// Each by the index of its first token, with its query and whether it is written.
    columns: Vec<(usize, usize, bool)>,
    findings: &'s mut Vec<Finding>,
}

pub(super) fn read(tokens: &[Token<'_>], findings: &mut Vec<Finding>) {
    let mut reader = Reader { tokens, queries: Vec::new(), temporary: Vec::new(), columns: Vec::new(), findings };
    let (mut level, mut outer, mut at) = (Level { query: None, is_own: false, clause: Clause::Other }, Vec::new(), 0);
    while at < tokens.len() && outer.len() <= MOST_NESTING {
        if tokens[at].is("(") {
            outer.push(level);
            let clause = if level.clause == Clause::Into { Clause::Into } else { Clause::Other };
            level = Level { is_own: false, clause, ..level };
        } else if tokens[at].is(")") {
            level = outer.pop().unwrap_or(level);
        } else {
            at = reader.step(at, &mut level, outer.last().and_then(|it| it.query));
        }
        at += 1;
    }
    std::mem::take(&mut reader.columns).into_iter().for_each(|column| _ = reader.column(column));
}

impl<'t> Reader<'_, 't> {
    fn token(&self, index: usize) -> Token<'t> {
        nth(self.tokens, index)
    }

    /// Reads what starts at a token, and gives the index of its last.
    fn step(&mut self, at: usize, level: &mut Level, outer: Option<usize>) -> usize {
        let (before, token, after) = (self.token(at.wrapping_sub(1)), self.token(at), self.token(at + 1));
        let is_update = token.is("update") && self.tokens[at..].iter().take(8).skip(2).any(|it| it.is("set"));
        let is_insert = token.is_any(&["insert", "replace"]) && after.is_any(&["into", "or", "ignore"]);
        if token.is("select") || is_update || token.is("delete") && after.is("from") || is_insert && !before.is("or") {
            self.queries.push(Query { outer, tables: Vec::new() });
            let clause = if is_insert { Clause::Into } else { Clause::Other };
            *level = Level { query: Some(self.queries.len() - 1), is_own: true, clause };
            return if is_update { self.table(at + 1, self.queries.len() - 1, true) } else { at };
        }
        if token.is_name() && after.is("as") && self.token(at + 2).is("(") {
            self.temporary.push(token.text);
            return at;
        }
        let Some(query) = level.query else { return at };
        let is_source = token.is("from") && !before.is("distinct")
            || token.is("join")
            || token.is("using") && !after.is("(")
            || token.is(",") && level.clause == Clause::From;
        if level.is_own && is_source {
            level.clause = Clause::From;
            return self.table(at + 1, query, before.is("delete"));
        }
        if token.is("into") && level.clause == Clause::Into {
            return self.table(at + 1, query, true);
        }
        if token.is("set") || token.is("update") && before.is("key") {
            level.clause = Clause::Set;
        } else if token.is_any(&[
            "where",
            "values",
            "group",
            "order",
            "having",
            "limit",
            "returning",
            "conflict",
            "for",
        ]) {
            level.clause = Clause::Other;
        } else if token.is_name() {
            let last = last_of_path(self.tokens, at);
            let is_alias = before.is_any(&["as", ")", ".", "end"]) || before.is_name() || before.is_value();
            if !is_alias && !self.token(last + 1).is("(") && self.token(last).is_name() {
                let is_set = level.clause == Clause::Set && before.is_any(&["set", ",", "update"]);
                self.columns.push((at, query, is_set || level.clause == Clause::Into && !level.is_own));
            }
            return last;
        }
        at
    }

    /// Reads `table AS alias`, and gives the index of its last token.
    fn table(&mut self, first: usize, query: usize, is_write: bool) -> usize {
        let last = last_of_path(self.tokens, first + usize::from(self.token(first).is("only")));
        let name = self.token(last);
        if !name.is_name() || !is_write && self.token(last + 1).is("(") {
            return first - 1;
        }
        let alias = last + 1 + usize::from(self.token(last + 1).is("as"));
        let end = if self.token(alias).is_name() { alias } else { last };
        let is_real = !self.temporary.iter().rev().take(MOST_TABLES * 4).any(|it| it.eq_ignore_ascii_case(name.text));
        let entry = (if is_real { name.text } else { "" }, self.token(end).text);
        if self.queries[query].tables.len() < MOST_TABLES * 4 {
            self.queries[query].tables.push(entry);
        }
        if is_real {
            let what = What::Use { global: Shared::Table(name.text).global(), is_write };
            self.findings.push(Finding { at: name.range(), what });
        }
        end
    }

    fn column(&mut self, (first, query, is_write): (usize, usize, bool)) -> Option<()> {
        let last = last_of_path(self.tokens, first);
        let (name, owner) = (self.token(last), (last > first).then(|| self.token(last - 2).text));
        let queries = std::iter::successors(Some(&self.queries[query]), |it| Some(&self.queries[it.outer?]));
        let in_reach = queries.flat_map(|it| &it.tables);
        let meant = in_reach.filter(|(_, alias)| owner.is_none_or(|owner| owner.eq_ignore_ascii_case(alias)));
        let tables = meant.take(if owner.is_some() { 1 } else { MOST_TABLES }).filter(|(table, _)| !table.is_empty());
        let global = Shared::first_of(tables.map(|(table, _)| Shared::Column(table, name.text)));
        (!global.is_empty())
            .then(|| self.findings.push(Finding { at: name.range(), what: What::Use { global, is_write } }))
    }
}
