//! Types as they are written, compared without regard to how they are spelled.

use crate::languages::Rules;

const NULL: &str = "null";

#[derive(Clone, Debug)]
pub(super) struct Type {
    /// On one line.
    pub(super) shown: String,
    /// The tokens of each member of a union, in order. Any other type is one member.
    members: Vec<Vec<String>>,
    is_any: bool,
    /// The strings that it allows, if it is nothing but a choice of those.
    pub(super) choices: Vec<String>,
}

impl Type {
    /// `text` has no comments. `canonical` gives the name that another stands for on both sides of a change.
    pub(super) fn new(text: &str, rules: &Rules, canonical: impl Fn(&str) -> Option<String>) -> Self {
        let name = |token: &str| {
            let synonym = rules.synonyms.iter().find(|(written, _)| *written == token).map(|(_, it)| (*it).to_owned());
            synonym.or_else(|| canonical(token)).unwrap_or_else(|| token.to_owned())
        };
        let (tokens, mut members) = (tokens(text).map(name).collect::<Vec<_>>(), Vec::new());
        add_members(&tokens, &mut members);
        members.sort();
        members.dedup();
        let is_any = members.iter().any(|member| rules.any_types.contains(&&*member.concat()));
        Self { shown: shortened(text), members, is_any, choices: choices(text).unwrap_or_default() }
    }

    /// Whether every value of `other` is certainly one of this type.
    pub(super) fn accepts(&self, other: &Self) -> bool {
        self.is_any || other.members.iter().all(|theirs| self.members.iter().any(|own| is_same(own, theirs)))
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.accepts(other) && other.accepts(self)
    }

    /// Whether it is `other` inside one more type, as `Promise<T>` is.
    pub(super) fn wraps(&self, other: &Self) -> bool {
        let ([own], [inner]) = (&self.members[..], &other.members[..]) else { return false };
        matches!(&own[..], [_, _, middle @ .., _] if middle == inner)
    }

    pub(super) fn is_any(&self) -> bool {
        self.is_any
    }

    pub(super) fn is_nullable(&self) -> bool {
        self.members.iter().any(|member| member == &[NULL])
    }

    /// The members, if each is one word, as in `str | int`.
    pub(super) fn words(&self) -> Option<Vec<&str>> {
        let words = self.members.iter().map(|member| match &member[..] {
            [word] => Some(word.as_str()),
            [mark, word] if mark == "&" => Some(word.as_str()),
            _ => None,
        });
        words.collect()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.members.iter().flatten().map(String::as_str).filter(|token| is_word(token))
    }
}

fn choices(text: &str) -> Option<Vec<String>> {
    let listed = text.strip_prefix("Literal[").and_then(|rest| rest.strip_suffix(']'));
    let parts = listed
        .unwrap_or(text)
        .split(if listed.is_some() { ',' } else { '|' })
        .map(str::trim)
        .filter(|it| !it.is_empty());
    let content = |part: &str| {
        Some(part.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?.to_owned())
            .filter(|it| !it.contains(['"', '\'', '\\']))
    };
    // One string alone may be a forward reference.
    parts.map(content).collect::<Option<Vec<_>>>().filter(|all| listed.is_some() || all.len() > 1)
}

fn is_word(token: &str) -> bool {
    token.starts_with(is_in_word)
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}

/// Words and marks. Quotes are left out, since a formatter changes them and a forward reference has them.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '"' | '\'' | ';'));
        let length = match rest.chars().next()? {
            first if is_in_word(first) => rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()),
            _ if ["::", "=>", "->"].iter().any(|mark| rest.starts_with(mark)) => 2,
            first => first.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        Some(token)
    })
}

/// The pieces between the `separator`s that no bracket encloses.
fn split<'t>(tokens: &'t [String], separator: &'t str) -> impl Iterator<Item = &'t [String]> {
    let mut depth = 0;
    tokens.split(move |token| {
        depth += match token.as_str() {
            "(" | "[" | "{" | "<" => 1,
            ")" | "]" | "}" | ">" => -1,
            _ => 0,
        };
        depth == 0 && token == separator
    })
}

fn add_members(tokens: &[String], members: &mut Vec<Vec<String>>) {
    let mut pending: Vec<&[String]> = split(tokens, "|").collect();
    while let Some(member) = pending.pop() {
        let is_null_too = match member {
            [] => false,
            [form, _, inner @ .., _] if form == "Optional" && member[1] == "[" => {
                pending.extend(split(inner, "|"));
                true
            }
            [form, _, inner @ .., _] if (form == "Union" || form == "Literal") && member[1] == "[" => {
                pending.extend(split(inner, ","));
                false
            }
            [inner @ .., mark] | [mark, inner @ ..] if mark == "?" => {
                pending.push(inner);
                true
            }
            _ => {
                members.push(member.iter().filter(|token| *token != ",").cloned().collect());
                false
            }
        };
        members.extend(is_null_too.then(|| vec![NULL.to_owned()]));
    }
}

/// `a::B` is taken for `B`, which an import explains, but not for `c::B`.
fn is_same(a: &[String], b: &[String]) -> bool {
    fn unqualified(tokens: &[String]) -> impl Iterator<Item = &String> {
        let is_dot = |at: usize| tokens.get(at).is_some_and(|token| matches!(token.as_str(), "." | "::" | "\\"));
        tokens.iter().enumerate().filter(move |&(at, _)| !is_dot(at) && !is_dot(at + 1)).map(|(_, token)| token)
    }
    a == b || a.len() != b.len() && unqualified(a).eq(unqualified(b))
}

fn shortened(text: &str) -> String {
    const LONGEST: usize = 48;
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if line.len() > LONGEST { format!("{}…", &line[..line.floor_char_boundary(LONGEST)]) } else { line }
}
