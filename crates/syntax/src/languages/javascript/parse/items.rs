//! The statements, members and list items of text whose brackets pair up, as far as its tokens tell.

use rutter_model::Span;

use super::scanner::{Class, Token};

/// After a line break, these go on with what stands before them.
const CONTINUATIONS: [&str; 12] =
    ["as", "catch", "else", "extends", "finally", "from", "implements", "in", "instanceof", "of", "satisfies", "while"];

#[derive(Clone, Copy)]
pub(super) struct Item {
    /// With the mark that ends it.
    pub(super) span: Span,
    /// The item that holds its list, and the offset after the bracket that opens the list.
    pub(super) within: Option<(usize, u32)>,
}

struct List<'t> {
    bracket: &'t str,
    within: Option<(usize, u32)>,
    current: Option<usize>,
    /// Of the line on which the current item starts.
    indent: u32,
}

pub(super) struct Outline {
    /// In the order of their starts.
    pub(super) items: Vec<Item>,
    /// For each token that opens or closes, the other one. For any other, itself.
    partners: Vec<u32>,
}

impl Outline {
    pub(super) fn of(text: &str, tokens: &[Token]) -> Self {
        let (mut items, mut partners): (Vec<Item>, Vec<u32>) = (Vec::new(), (0..tokens.len() as u32).collect());
        let (mut list, mut outer) = (List { bracket: "{", within: None, current: None, indent: 0 }, Vec::new());
        let mut indent = 0;
        for (at, token) in tokens.iter().enumerate() {
            indent = token.indent.unwrap_or(indent);
            if token.class == Class::Close
                && let Some((around, opener)) = outer.pop()
            {
                (list, partners[at], partners[opener as usize]) = (around, opener, at as u32);
            } else if list.starts_item(text, at.checked_sub(1).map(|before| &tokens[before]), token) {
                (list.current, list.indent) = (Some(items.len()), indent);
                items.push(Item { span: token.span, within: list.within });
            }
            if let Some(current) = list.current {
                items[current].span.end = token.span.end;
            }
            if token.class == Class::Open {
                let holder = list.current.or(list.within.map(|(holder, _)| holder));
                let within = holder.map(|holder| (holder, token.span.end));
                let inner = List { bracket: token.span.of(text), within, current: None, indent };
                outer.push((std::mem::replace(&mut list, inner), at as u32));
            }
        }
        Self { items, partners }
    }

    pub(super) fn partner(&self, token: usize) -> usize {
        self.partners.get(token).map_or(token, |&partner| partner as usize)
    }

    /// The tokens from `first` on, without what their brackets hold and the closing ones of those.
    pub(super) fn siblings(&self, first: usize) -> impl Iterator<Item = usize> {
        let all = std::iter::successors(Some(first), |&token| Some(self.partner(token).max(token) + 1));
        all.take_while(|&token| token < self.partners.len())
    }

    /// The last item that starts at `offset` or before it.
    pub(super) fn last_at(&self, offset: u32) -> Option<usize> {
        self.items.partition_point(|item| item.span.start <= offset).checked_sub(1)
    }

    pub(super) fn parent(&self, item: usize) -> Option<usize> {
        self.items[item].within.map(|(holder, _)| holder)
    }

    /// The items that hold `offset`, innermost first.
    pub(super) fn around(&self, offset: u32) -> impl Iterator<Item = usize> {
        let outwards = std::iter::successors(self.last_at(offset), |&item| self.parent(item));
        outwards.filter(move |&item| self.items[item].span.contains(offset))
    }
}

impl List<'_> {
    fn starts_item(&self, text: &str, before: Option<&Token>, token: &Token) -> bool {
        let Some(before) = before.filter(|_| self.current.is_some()) else {
            return matches!(self.bracket, "{" | "(" | "[");
        };
        let word = token.span.of(text);
        match (self.bracket, before.span.of(text)) {
            ("{", _) if CONTINUATIONS.contains(&word) => false,
            ("{", ";") | ("(" | "[", ",") => true,
            // A comma or a line break may also stand within a statement, whose further lines are then indented.
            ("{", mark) if mark == "," || before.class != Class::Mark => {
                token.indent.is_some_and(|indent| indent <= self.indent)
                    && (token.class != Class::Mark || matches!(word, "@" | "..."))
            }
            _ => false,
        }
    }
}
