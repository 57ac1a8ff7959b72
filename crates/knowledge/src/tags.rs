//! The comments by which code names its spec or its feature.
//!
//! They are found by the comment marks that languages share, so they work in files that have no grammar too.

use std::sync::LazyLock;

use regex::Regex;
use rutter_model::{DefId, Facts};

use crate::Id;

static MARK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)(?i:@spec|@adr|\bimplements)\b[: \t]+|\bFEATURE:[ \t]*").expect("the pattern is valid")
});

const BLOCKS: &[(&str, &str)] = &[
    ("/*", "*/"),
    ("<!--", "-->"),
    ("\"\"\"", "\"\"\""),
    ("'''", "'''"),
    ("(* ", "*)"),
    ("{- ", "-}"),
    ("--[[", "]]"),
    ("<# ", "#>"),
];
const LINE_COMMENTS: &[&str] = &["//", "#", "-- "];
/// These are operators too, so they count only where they open a line.
const OPENING_COMMENTS: &[&str] = &["--", ";", "%", "' ", "! ", "REM ", "\" "];

#[derive(Debug, PartialEq)]
pub(crate) struct Tag {
    pub(crate) claim: TagKind,
    pub(crate) line: u32,
    place: Place,
}

#[derive(Debug, PartialEq)]
pub(crate) enum TagKind {
    Implements(Id),
    /// `implements spec-login` counts if there is such a spec, and is otherwise prose.
    MayImplement(Id),
    Feature(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Place {
    /// After code on its line, or in a docstring.
    Within,
    /// Before any code, and apart from it.
    Top,
    /// Before any code, and directly over this line of it.
    TopOver(u32),
    Over(u32),
}

/// One line, as code and comment.
struct Line<'a> {
    has_code: bool,
    comment: &'a str,
    is_docstring: bool,
}

pub(crate) fn scan(text: &str) -> Vec<Tag> {
    if !MARK.find_iter(text).any(|mark| !claims(mark.as_str(), line_from(text, mark.end())).is_empty()) {
        return Vec::new();
    }
    let mut open = None;
    let lines: Vec<Line<'_>> = text.lines().map(|line| split(line, &mut open)).collect();
    let first_code = lines.iter().position(|line| line.has_code).unwrap_or(lines.len());
    let mut tags = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        for mark in MARK.find_iter(line.comment) {
            let below = lines[at..].iter().position(|line| line.has_code).map(|offset| at + offset);
            let is_attached = |below| {
                let is_of_file = line.is_docstring || line.comment.starts_with("//!");
                !is_of_file && lines[at..below].iter().all(|line| !line.comment.is_empty())
            };
            let place = match below {
                Some(below) if at < first_code && is_attached(below) => Place::TopOver(below as u32 + 1),
                _ if at < first_code => Place::Top,
                Some(below) if below > at && !line.is_docstring => Place::Over(below as u32 + 1),
                _ => Place::Within,
            };
            let claims = claims(mark.as_str(), &line.comment[mark.end()..]);
            tags.extend(claims.into_iter().map(|claim| Tag { claim, line: at as u32 + 1, place }));
        }
    }
    tags
}

fn line_from(text: &str, at: usize) -> &str {
    text[at..text.floor_char_boundary(at + 200)].lines().next().unwrap_or_default()
}

fn claims(mark: &str, mut rest: &str) -> Vec<TagKind> {
    if mark.starts_with("FEATURE") {
        let name = rest.split(['|', '*', '"']).next().unwrap_or_default().trim_end_matches(['-', '>', '.', ' ']);
        return Some(name)
            .filter(|name| !name.is_empty())
            .map(|name| TagKind::Feature(name.into()))
            .into_iter()
            .collect();
    }
    let mut claims = Vec::new();
    loop {
        rest = rest.trim_start_matches([' ', ',', '&', '[', ']', '`']);
        rest = rest.strip_prefix("and ").filter(|_| !claims.is_empty()).unwrap_or(rest);
        let Some((id, after)) = Id::opening(rest) else { break };
        claims.push(TagKind::Implements(id));
        rest = after;
    }
    let word = rest.split(|c: char| !c.is_alphanumeric() && c != '-').next().filter(|_| claims.is_empty());
    claims.extend(word.and_then(Id::parse).map(TagKind::MayImplement));
    claims
}

/// `open` is the end of the block comment that the line before left open.
fn split<'a>(line: &'a str, open: &mut Option<&'static str>) -> Line<'a> {
    let line = line.trim();
    let is_docstring = |end: &str| end.starts_with(['"', '\'']);
    let (start, end) = match open.take() {
        Some(end) => (0, Some(end)),
        None if BLOCKS.iter().all(|(start, _)| !line.starts_with(start))
            && OPENING_COMMENTS.iter().any(|mark| line.starts_with(mark)) =>
        {
            (0, None)
        }
        None => match comment_start(line) {
            Some((start, None)) => (start, None),
            Some((start, Some((mark, end)))) => {
                *open = Some(end).filter(|end| !line[start + mark.len()..].contains(end));
                return Line { has_code: start > 0, comment: &line[start..], is_docstring: is_docstring(end) };
            }
            None => (line.len(), None),
        },
    };
    *open = end.filter(|end| !line.contains(end));
    // An empty line inside a block does not part it from the code below.
    let comment = if end.is_some() && line.is_empty() { " " } else { &line[start..] };
    Line { has_code: start > 0, comment, is_docstring: end.is_some_and(is_docstring) }
}

type Block = (&'static str, &'static str);

/// Where the first comment outside a string starts, and its marks if it is a block.
fn comment_start(line: &str) -> Option<(usize, Option<Block>)> {
    let mut skip_to = 0;
    for (at, c) in line.char_indices() {
        if at < skip_to {
            continue;
        }
        let rest = &line[at..];
        // `dir/*` and `$#` open nothing.
        let stands_alone = !line[..at].ends_with(|c: char| c.is_alphanumeric() || "$/.*".contains(c));
        let block = BLOCKS.iter().find(|(start, _)| rest.starts_with(start));
        if let Some(&block) = block.filter(|_| stands_alone || matches!(c, '"' | '\'')) {
            return Some((at, Some(block)));
        }
        if stands_alone && LINE_COMMENTS.iter().any(|mark| rest.starts_with(mark)) {
            return Some((at, None));
        }
        if matches!(c, '"' | '\'' | '`') {
            let closing = rest[1..].match_indices(c).find(|&(end, _)| !rest[..=end].ends_with('\\'));
            skip_to = closing.map_or(0, |(end, _)| at + end + 2);
        }
    }
    None
}

impl Tag {
    /// The definition that it binds, or [`DefId::NONE`] for the file.
    pub(crate) fn symbol(&self, facts: Facts<'_>) -> DefId {
        let is_unit = |id: &DefId| facts.def(*id).kind().is_callable() || facts.def(*id).kind().is_type();
        let is_in_function = |id: DefId| facts.def_chain(id).skip(1).any(|outer| facts.def(outer).kind().is_callable());
        let around = |line: u32| {
            let mut chain = facts.def_chain(facts.def_at_line(line).unwrap_or(DefId::NONE));
            chain.find(|id| is_unit(id) || !is_in_function(*id))
        };
        let starting_at = |line: u32| {
            let starts = |id: &DefId| (facts.def(*id).start_line..=facts.def(*id).line).contains(&line);
            facts.def_ids().filter(starts).find(|id| is_unit(id) || !is_in_function(*id))
        };
        let found = match self.place {
            Place::Top => None,
            Place::TopOver(line) => starting_at(line).filter(is_unit),
            Place::Within => starting_at(self.line).or_else(|| around(self.line)),
            Place::Over(line) => starting_at(line).or_else(|| around(self.line)),
        };
        found.unwrap_or(DefId::NONE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ids(text: &str) -> String {
        let ids = scan(text).into_iter().filter_map(|tag| match tag.claim {
            TagKind::Implements(id) => Some(id.to_string()),
            _ => None,
        });
        ids.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn any_kind_of_comment_counts() {
        for text in [
            "# implements SPEC-1",
            "x = f('#', \"\\\"\"); // Implements: spec-1.",
            "/**\n * Totals.\n\n   @spec SPEC-1\n */",
            "def f():\n    r\"\"\"Totals.\n\n    This implements SPEC-1\n    \"\"\"",
            "-- @spec SPEC-1",
            ";; implements [[SPEC-1]]",
            "% implements SPEC-1",
            "<!-- @spec SPEC-1 -->",
            "(* implements SPEC-1 *)",
            "fn f<'a>() {} // implements SPEC-1",
        ] {
            assert_eq!(ids(text), "SPEC-1", "{text}");
        }
        assert_eq!(ids("// implements SPEC-1, ADR-2 and DEC-3, unlike SPEC-4"), "SPEC-1 ADR-2 DEC-3");
    }

    #[test]
    fn code_and_strings_do_not() {
        for text in [
            "class A implements Spec1 {}",
            "log('# implements SPEC-1')",
            "rm dir/*\necho implements SPEC-1",
            "/* done */\nname = \"implements SPEC-1\"",
            "// see SPEC-1, which this does not implement",
        ] {
            assert_eq!(ids(text), "", "{text}");
        }
    }
}
