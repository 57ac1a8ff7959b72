//! What SQL reads, writes and alters, in a file of its own or in another language's strings.
//!
//! It goes by keywords and brackets alone. Strings hold pieces of statements, in any dialect and with any kind of
//! placeholder, and a grammar refuses most of those.

mod queries;
mod schema;
mod tokens;

use std::ops::Range;

use rutter_model::Alteration;

use self::tokens::Token;

/// Stands for what a program puts into a statement.
pub(crate) const HOLE: u8 = b'?';

pub(crate) struct Finding {
    pub(crate) at: Range<usize>,
    pub(crate) what: What,
}

pub(crate) enum What {
    /// Of a table or a column, by its global name.
    Use {
        global: String,
        is_write: bool,
    },
    Alteration(Alteration),
}

/// Whether a string starts as a statement does. A sentence has a capital, and then none.
#[inline]
pub(crate) fn starts(text: &str) -> bool {
    const SHORTEST: usize = "DROP TABLE t".len();
    const VERBS: [&str; 9] = ["select", "insert", "update", "delete", "with", "replace", "create", "alter", "drop"];
    if text.len() < SHORTEST {
        return false;
    }
    let text = tokens::without_lead(text).as_bytes();
    let (word, rest) = text.split_at(text.iter().take(8).take_while(|byte| byte.is_ascii_alphabetic()).count());
    rest.first().is_some_and(|&next| next.is_ascii_whitespace() || next == b'\\')
        && VERBS.iter().any(|verb| word.eq_ignore_ascii_case(verb.as_bytes()))
        && (word[0].is_ascii_lowercase() || word[1].is_ascii_uppercase())
}

pub(crate) fn read(text: &str) -> Vec<Finding> {
    let mut findings = Vec::new();
    for statement in tokens::split(text).split(|token| token.is(";")) {
        schema::read(statement, &mut findings);
        if !is_prose(statement) {
            queries::read(statement, &mut findings);
        }
    }
    findings
}

/// No query has three names in a row.
fn is_prose(statement: &[Token<'_>]) -> bool {
    statement.windows(3).any(|three| three.iter().all(|token| token.is_name()))
}
