//! Flow's commonest syntax, written over as TypeScript. Every offset is kept, and the rest is left to be mended.

use rutter_model::Span;

use super::items::Outline;
use super::offsets::write_over;
use super::scanner::{Class, Scan, Token};

const TYPES: &[&str] = &["type ", "export type ", "declare type ", "interface ", "export interface "];

pub(super) fn has_pragma(text: &str) -> bool {
    let head = &text[..text.floor_char_boundary(4096)];
    head.contains("@flow") || head.contains("@noflow")
}

pub(super) fn as_typescript(text: &str) -> String {
    let tokens = Scan::of(text).tokens;
    let mut flow = Flow { outline: Outline::of(text, &tokens), tokens, text: text.to_owned() };
    // The `<` that are open since the last bracket or statement.
    let (mut angles, mut kept) = (0_usize, [usize::MAX; 2]);
    for at in 0..flow.tokens.len() {
        if let Some((last, fill)) = flow.rewrite(at, kept, angles > 0) {
            write_over(&mut flow.text, Span::new(flow.tokens[at].span.start, flow.tokens[last].span.end), fill);
        }
        match flow.word(at) {
            "" => continue,
            "<" => angles += 1,
            ">" => angles = angles.saturating_sub(1),
            "(" | "{" | "[" | ";" | ")" | "?" => angles = 0,
            _ => {}
        }
        if flow.word(at) == "(" {
            flow.drop_cast(at);
        }
        kept = [kept[1], at];
    }
    flow.text
}

struct Flow {
    text: String,
    tokens: Vec<Token>,
    outline: Outline,
}

impl Flow {
    /// The last token to write over from `at` on, and with what. The two before it that are left are `kept`.
    fn rewrite(&self, at: usize, kept: [usize; 2], is_in_angles: bool) -> Option<(usize, &'static str)> {
        let [earlier, before] = kept.map(|index| self.word(index));
        match (before, self.word(at), self.word(at + 1)) {
            // An exact object.
            ("{", "|" | "||", _) | (_, "|", "}") => Some((at, "")),
            // The variance of a property or a type parameter.
            ("{" | "," | ";" | "<" | "static", "+" | "-", name)
                if name == "[" || matches!(self.word(at + 2), ":" | "?" | "," | ">" | "=") =>
            {
                Some((at, ""))
            }
            ("import" | "{" | ",", "typeof", _) if self.is_in(at, &["import "]) => Some((at, "")),
            (_, "opaque", "type") | (_, "declare", "export" | "opaque") => Some((at, "")),
            (":" | "<" | "," | "|" | "=" | "(" | "=>", "?", _) => Some((at, "")),
            ("<" | "," | ":" | "=", "*", ">" | "," | ")" | ";") => Some((at, "0")),
            // The bound of a type parameter.
            (_, ":", _) if is_in_angles && matches!(earlier, "<" | ",") => Some((at, "=")),
            // TSX would take a lone type parameter for an element.
            ("=" | "(" | "," | ":" | "=>", "<", _) if [2, 3].map(|it| self.word(at + it)) == [">", "("] => {
                Some((at + 2, ""))
            }
            // An inexact object, and a spread of one type into another.
            (_, "...", "}" | "|" | ",") => Some((self.end_of_member(at), "")),
            ("{" | ",", "...", _) if self.word(at + 2) != ":" && self.is_in(at, TYPES) => {
                Some((self.end_of_member(at), ""))
            }
            _ => None,
        }
    }

    /// Leaves out the type in `(value: Type)`, if that is what the parenthesis at `open` holds.
    fn drop_cast(&mut self, open: usize) {
        let (close, before) = (self.outline.partner(open), open.wrapping_sub(1));
        let is_operand = self.tokens.get(before).is_none_or(|token| matches!(token.class, Class::Mark | Class::Open))
            || matches!(self.word(before), "return" | "default" | "await" | "of" | "in");
        if !is_operand || matches!(self.word(before), ">" | "?.") || matches!(self.word(close + 1), "=>" | ":" | "{") {
            return;
        }
        let mut conditions = 0;
        let colon = self.outline.siblings(open + 1).take_while(|&index| index < close).find(|&index| {
            conditions += i32::from(self.word(index) == "?") - i32::from(self.word(index) == ":");
            conditions < 0
        });
        if let Some(colon) = colon {
            write_over(&mut self.text, Span::new(self.tokens[colon].span.start, self.tokens[close].span.start), "");
        }
    }

    /// The last token of the member of an object type that starts at `first`, which may be its comma.
    fn end_of_member(&self, first: usize) -> usize {
        let (mut angles, mut last) = (0, first);
        for index in self.outline.siblings(first).take_while(|&index| self.tokens[index].class != Class::Close) {
            last = self.outline.partner(index);
            angles += i32::from(self.word(index) == "<") - i32::from(self.word(index) == ">");
            if angles == 0 && matches!(self.word(index), "," | ";") {
                break;
            }
        }
        last
    }

    /// Whether the outermost statement around a token starts in one of these ways.
    fn is_in(&self, at: usize, starts: &[&str]) -> bool {
        let outermost = self.outline.around(self.tokens[at].span.start).last();
        let statement = outermost.map_or("", |item| self.outline.items[item].span.of(&self.text));
        starts.iter().any(|start| statement.starts_with(start))
    }

    /// Empty for a token that is gone.
    fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| token.span.of(&self.text).trim_end())
    }
}
