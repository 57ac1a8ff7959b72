//! Tokens that never stand side by side.

use super::SyntaxError;
use super::tokens::{Class, SCRIPTS, Token, Tokens};

const C: [&str; 2] = ["c", "cpp"];
/// Those whose operators are no names or values by themselves.
const INFIX: [&str; 9] = ["python", "java", "kotlin", "csharp", "go", "rust", "php", "lua", "zig"];

/// The words that may stand beside a name or a literal with no mark between them.
const PYTHON_WORDS: &str = "and as assert async await break case class continue def del elif else except exec finally for \
    from global if import in is lambda lazy match nonlocal not or pass print raise return try type while with yield";
const SCRIPT_WORDS: &str = "abstract accessor as assert asserts async await break case class component const continue \
    declare default defer delete do else enum export extends finally from function get global hook implements implies import \
    in infer instanceof interface is keyof let mixins module namespace new of opaque out override private protected public \
    readonly renders return satisfies set source static throw type typeof unique using var void with yield";

/// One at most on each line, in order.
pub(super) fn impossible(tokens: &Tokens<'_>) -> Vec<SyntaxError> {
    let mut found: Vec<SyntaxError> = Vec::new();
    // The brackets that are open, each with whether it holds the arguments of a macro, which may be any tokens.
    let mut open: Vec<(&str, bool)> = Vec::new();
    for (at, token) in tokens.all.iter().enumerate().filter(|_| !tokens.is_astray) {
        let before = at.checked_sub(1).map(|at| &tokens.all[at]);
        let is_in_macro = open.last().is_some_and(|bracket| bracket.1);
        match (token.class, token.text) {
            (Class::Mark, "(" | "[" | "{") => {
                let is_macro = |name: &Token<'_>| match tokens.language {
                    "rust" => name.text == "!" || tokens.text[..name.start].ends_with("macro_rules! "),
                    _ => tokens.is_in(&C) && name.class == Class::Word && !name.text.contains(char::is_lowercase),
                };
                open.push((token.text, is_in_macro || before.is_some_and(is_macro)));
            }
            (Class::Mark, ")" | "]" | "}") => _ = open.pop(),
            _ => {}
        }
        let after = tokens.all.get(at + 1);
        let between = &tokens.text[token.end..after.map_or(tokens.text.len(), |after| after.start)];
        // What a repair has blanked, and what a grammar hides, is in no token.
        if !token.is_near_fault || is_in_macro || !between.trim().is_empty() {
            continue;
        }
        let within = open.last().map(|bracket| bracket.0);
        let place =
            Place { tokens, before, token, after, within, ends_line: between.contains('\n') || after.is_none() };
        let cause = (place.missing_operand())
            .or_else(|| place.missing_name())
            .or_else(|| place.missing_operator())
            .or_else(|| place.assignment_as_condition());
        let is_new_line = |last: &SyntaxError| tokens.text[last.offset..token.start].contains('\n');
        if let Some(cause) = cause.filter(|_| found.last().is_none_or(is_new_line)) {
            found.push(SyntaxError::certain(token.start, cause));
        }
    }
    found
}

struct Place<'a, 't> {
    tokens: &'a Tokens<'t>,
    before: Option<&'a Token<'t>>,
    token: &'a Token<'t>,
    after: Option<&'a Token<'t>>,
    /// The innermost open bracket.
    within: Option<&'t str>,
    ends_line: bool,
}

impl Place<'_, '_> {
    /// Empty at the end of the text.
    fn next(&self) -> &str {
        self.after.map_or("", |after| after.text)
    }

    /// What stands before the token on its line.
    fn line_so_far(&self) -> &str {
        &self.tokens.text[super::line_around(self.tokens.text, self.token.start).start..self.token.start]
    }

    fn assignment_as_condition(&self) -> Option<String> {
        let is_sign = self.token.text == "=" && self.tokens.text[self.token.end..].starts_with(' ');
        let line =
            (is_sign && self.tokens.language == "python" && self.within.is_none()).then(|| self.line_so_far())?;
        let is_condition = ["if ", "elif ", "while "].iter().any(|head| line.trim_start().starts_with(head));
        (is_condition && line.ends_with(' ') && !line.contains(':') && !line.contains("lambda"))
            .then(|| "a condition has `=` for `==`".to_owned())
    }

    fn missing_operand(&self) -> Option<String> {
        let (tokens, operator) = (self.tokens, self.token.text);
        let is_infix = tokens.is_in(&INFIX) || tokens.is_in(&SCRIPTS);
        let before = self.before.filter(|_| self.token.class == Class::Mark)?;
        let is_binary = match operator {
            "=" if tokens.is_in(&["ruby", "scala", "elixir"]) => before.end < self.token.start,
            // Rust's bounds may end in a `+`.
            "+" if tokens.language == "rust" => self.next() == ";" || self.next() == "}",
            "=" | ":=" | "==" | "!=" | "===" | "+=" | "-=" | "+" | "-" | "/" | "%" | "." => {
                is_infix || tokens.is_in(&C)
            }
            "&&" | "||" => is_infix,
            ":" => tokens.is_in(&SCRIPTS) && self.next() == "=",
            "," => return self.missing_item(),
            _ => false,
        };
        let has_left = before.class != Class::Mark && before.text != "operator" || [")", "]"].contains(&before.text);
        let has_no_pointers = tokens.is_in(&SCRIPTS) || tokens.is_in(&["python", "java", "kotlin", "lua"]);
        let lacks_right = ["", ";", ",", ")", "]", "}", "=", "=="].contains(&self.next())
            || has_no_pointers && self.next() == "*" && ["+", "-", "/"].contains(&operator)
            || tokens.language == "python" && self.ends_line && self.within.is_none() && operator != "."
            || ["ruby", "lua", "elixir"].contains(&tokens.language) && self.next() == "end";
        // A grammar that is lost may split `==` or `=>` in two.
        let is_operator = |c: char| "=!<>+-*/%&|.:?".contains(c);
        let is_whole = !tokens.text[..self.token.start].ends_with(is_operator)
            && !tokens.text[self.token.end..].starts_with(is_operator);
        (is_binary && is_whole && has_left && lacks_right).then(|| format!("`{operator}` lacks what must follow it"))
    }

    fn missing_item(&self) -> Option<String> {
        let has_no_holes = self.tokens.is_in(&["python", "java", "kotlin", "go", "rust", "lua"])
            || self.tokens.is_in(&SCRIPTS) && self.within != Some("[");
        let is_first = self.before.is_some_and(|before| ["(", "{"].contains(&before.text));
        (has_no_holes && (self.next() == "," || is_first && self.next() != "}"))
            .then(|| "a `,` separates nothing".to_owned())
    }

    fn missing_name(&self) -> Option<String> {
        let word = self.token.text;
        let starts_statement = self.before.is_none_or(|before| {
            [";", "{", "}", "async", "export"].contains(&before.text)
                || before.text != "." && self.tokens.text[before.end..self.token.start].contains('\n')
        });
        let lacks_name = match (self.tokens.language, word) {
            ("python", "def" | "class") => ["", "(", ":"].contains(&self.next()),
            ("python", "for") => self.next() == "in",
            // A field of a class may have any name.
            ("javascript" | "typescript" | "tsx", "const" | "var") => self.next() == "=",
            ("rust", "let") | ("go", "var" | "const") | ("kotlin", "val" | "var") | ("lua", "local") => {
                self.next() == "="
            }
            ("java" | "csharp" | "c" | "cpp", "int") => self.next() == "=" && self.within != Some("("),
            _ => false,
        };
        (starts_statement && lacks_name).then(|| format!("`{word}` lacks a name"))
    }

    fn missing_operator(&self) -> Option<String> {
        let words = match self.tokens.language {
            "python" => PYTHON_WORDS,
            _ if self.tokens.is_in(&SCRIPTS) => SCRIPT_WORDS,
            _ => "",
        };
        let is_number = |token: &Token<'_>| token.text.starts_with(|c: char| c.is_ascii_digit());
        let is_name = |token: &Token<'_>| {
            token.class == Class::Word && !words.is_empty() && !words.split(' ').any(|word| word == token.text)
        };
        let is_operand = |token: &Token<'_>| is_number(token) || is_name(token);
        let after = self.after.filter(|after| !self.ends_line && after.start > self.token.end)?;
        // A decorator stands before a member's name.
        let line = self.line_so_far();
        let is_judged = !words.is_empty() || self.tokens.is_in(&INFIX);
        (is_judged && is_operand(self.token) && is_operand(after) && !line.contains('@'))
            .then(|| "two values have no operator between them".to_owned())
    }
}
