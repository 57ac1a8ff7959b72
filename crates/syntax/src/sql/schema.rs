//! The statements that create, alter and drop tables.

use rutter_model::{Alteration, Verb};

use super::tokens::{Token, last_of_path, nth};
use super::{Finding, What};

/// What a table has beside columns.
#[rustfmt::skip]
const OTHERS: &[&str] = &[
    "constraint", "primary", "foreign", "unique", "check", "index", "key", "exclude", "fulltext", "spatial", "like", "partition",
];

type Tokens<'s, 't> = &'s [Token<'t>];

struct Table<'s, 't> {
    name: Token<'t>,
    findings: &'s mut Vec<Finding>,
}

pub(super) fn read(statement: Tokens<'_, '_>, findings: &mut Vec<Finding>) {
    // A block or a script has statements with no semicolon before them.
    let starts = Vec::from_iter((1..statement.len()).filter(|&at| statement[at].is("table")));
    for (index, &at) in starts.iter().enumerate() {
        let is_marked = statement[at - 1].is_any(&["unlogged", "virtual", "foreign"]);
        let verb = nth(statement, (at - 1).wrapping_sub(usize::from(is_marked)));
        let end = starts.get(index + 1).map_or(statement.len(), |&next| (next - 1).max(at + 1));
        let rest = without(&statement[at + 1..end], &["if", "not", "exists", "only"]);
        if verb.is_any(&["drop", "rename"]) {
            for (name, rest) in items(rest).into_iter().filter_map(named) {
                let mut table = Table { name, findings };
                if verb.is("drop") { table.add(Verb::Drop, None, "") } else { table.rename(rest) }
            }
        } else if let Some((name, rest)) = named(rest) {
            let mut table = Table { name, findings };
            if verb.is("create") && nth(rest, 0).is_any(&["(", "as", "like", "using", "partition"]) {
                table.add(Verb::Add, None, "");
                table.columns(rest);
            } else if verb.is("alter") {
                items(rest).into_iter().for_each(|action| table.action(action));
            }
        }
    }
}

impl<'t> Table<'_, 't> {
    fn add(&mut self, verb: Verb, column: Option<Token<'t>>, detail: &str) {
        let alteration = Alteration::new(verb, self.name.text, column.map_or("", |it| it.text), detail);
        self.findings.push(Finding { at: column.unwrap_or(self.name).range(), what: What::Alteration(alteration) });
    }

    /// `TO name`
    fn rename(&mut self, rest: Tokens<'_, 't>) {
        if let Some((name, _)) = rest.get(1..).filter(|_| rest[0].is_any(&["to", "as"])).and_then(named) {
            self.add(Verb::Rename, None, name.text);
        }
    }

    fn columns(&mut self, list: Tokens<'_, 't>) {
        if nth(list, 0).is("(") {
            items(&list[1..]).into_iter().for_each(|item| self.column(item));
        }
    }

    fn column(&mut self, item: Tokens<'_, 't>) {
        let (name, ty) = (nth(item, 0), nth(item, 1));
        // Some dialects let a column be called `key`. An index lists names, and a type's size is a number.
        let lists_names =
            item.iter().position(|it| it.is("(")).is_some_and(|at| at <= 2 && nth(item, at + 1).is_name());
        if name.is_name() && (!name.is_any(OTHERS) || name.is_any(&["key", "index"]) && !lists_names) {
            self.add(Verb::Add, Some(name), if ty.is_name() { ty.text } else { "" });
        }
    }

    fn action(&mut self, action: Tokens<'_, 't>) {
        let Some((verb, rest)) = action.split_first() else { return };
        let is_other = nth(rest, 0).is_any(OTHERS);
        let subject = without(rest, &["column", "if", "not", "exists"]);
        let column = Some(nth(subject, 0)).filter(|name| name.is_name() && !is_other);
        let new_name = nth(subject, 1 + usize::from(verb.is("rename")));
        match &*verb.text.to_ascii_lowercase() {
            "add" if nth(subject, 0).is("(") => self.columns(subject),
            "add" if !is_other => self.column(subject),
            "drop" if column.is_some() => self.add(Verb::Drop, column, ""),
            "rename" if nth(rest, 0).is_any(&["to", "as"]) => self.rename(rest),
            "rename" | "change" if column.is_some_and(|old| new_name.is_name() && !new_name.is(old.text)) => {
                self.add(Verb::Rename, column, new_name.text);
            }
            _ => {}
        }
    }
}

fn without<'s, 't>(tokens: Tokens<'s, 't>, leading: &[&str]) -> Tokens<'s, 't> {
    &tokens[tokens.iter().take_while(|token| token.is_any(leading)).count()..]
}

/// The table that `tokens` start with, and what follows it.
fn named<'s, 't>(tokens: Tokens<'s, 't>) -> Option<(Token<'t>, Tokens<'s, 't>)> {
    let (name, rest) = tokens.get(last_of_path(tokens, 0)..)?.split_first()?;
    name.is_name().then_some((*name, rest))
}

/// What stands between the outermost commas, up to a parenthesis that closes none of its own.
fn items<'s, 't>(tokens: Tokens<'s, 't>) -> Vec<Tokens<'s, 't>> {
    let (mut items, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, token) in tokens.iter().enumerate() {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        if depth < 0 || depth == 0 && token.is(",") {
            items.push(&tokens[start..at]);
            start = at + 1;
        }
        if depth < 0 {
            return items;
        }
    }
    items.push(&tokens[start..]);
    items
}
