//! `make<Cart>(x)`, which the grammar reads as two comparisons with no fault.
//!
//! A second reading has the type arguments blank, and the walk takes them from the text.

use rutter_model::{Expr, ExprId, Role};

use crate::builder::{Builder, Exprs, UNKNOWN};
use crate::tree::{Node, Tree};

/// Longer type arguments are left as the grammar read them.
const LONGEST: usize = 200;

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '$'
}

pub(super) fn blank<'t>(tree: &'t Tree<'t>, code: &str) -> Option<String> {
    let mut text: Option<String> = None;
    let is_open = |node: &Node<'_>| node.is("relational_operator") && node.text() == "<";
    for open in tree.root().descendants().filter(is_open).filter(|open| open.text_before().ends_with(is_in_name)) {
        let start = open.end() as usize;
        if let Some(length) = length_of_arguments(code.get(start..)?) {
            text.get_or_insert_with(|| code.to_owned()).replace_range(start..start + length, &" ".repeat(length));
        }
    }
    text
}

/// How much of the text after a `<` is type arguments, if a call follows them.
fn length_of_arguments(rest: &str) -> Option<usize> {
    let mut depth = 1;
    for (at, c) in rest.char_indices().take(LONGEST) {
        match c {
            '<' => depth += 1,
            '>' if depth == 1 => return rest[at..].starts_with(">(").then_some(at),
            '>' => depth -= 1,
            _ if is_in_name(c) || ".,? ".contains(c) => {}
            _ => break,
        }
    }
    None
}

/// The types in a `list` that the grammar saw empty.
pub(super) fn blanked<'t>(b: &mut Builder<'t>, list: Node<'t>) -> Exprs {
    let (mut outer, mut current) = (Vec::new(), Exprs::new());
    let mut at = list.start();
    let mut is_qualified = false;
    for piece in list.text().split_inclusive(|c| !is_in_name(c)) {
        let name = piece.trim_end_matches(|c| !is_in_name(c));
        if matches!(name, "dynamic" | "void") {
            current.push(UNKNOWN);
        } else if !name.is_empty() {
            let expr = match is_qualified.then(|| current.pop()).flatten() {
                Some(base) => Expr::Path { base, name: b.str(name) },
                None => b.lookup(name, at),
            };
            current.push(b.refer(Role::Type, name, at, expr));
        }
        is_qualified = piece.ends_with('.');
        if piece.ends_with('<') && at > list.start() {
            outer.push(std::mem::take(&mut current));
        } else if let Some(around) = outer.pop_if(|_| piece.ends_with('>')) {
            let arguments = std::mem::replace(&mut current, around);
            current.last_mut().into_iter().for_each(|base: &mut ExprId| *base = b.apply(*base, &arguments));
        }
        at += piece.len() as u32;
    }
    current
}
