//! A document's status, date and relations: from front matter, `Name: value` lines, or a Status section.

use std::sync::LazyLock;

use regex::Regex;

use super::front_matter::field_name;
use super::markdown::local_path;
use super::{LinkTarget, Relation, Section, WrittenLink, date, is_markdown};
use crate::Id;

/// A field's name, its relation, and whether that runs towards this document.
const RELATIONS: &[(&str, Relation, bool)] = &[
    ("supersedes", Relation::Supersedes, false),
    ("superseded_by", Relation::Supersedes, true),
    // As adr-tools long spelt them.
    ("supercedes", Relation::Supersedes, false),
    ("superceded_by", Relation::Supersedes, true),
    ("replaces", Relation::Supersedes, false),
    ("replaced_by", Relation::Supersedes, true),
    ("impacts", Relation::Impacts, false),
    ("impacted_by", Relation::Impacts, true),
    ("implements", Relation::Implements, false),
    ("implemented_by", Relation::Implements, true),
    ("depends_on", Relation::DependsOn, false),
    ("related", Relation::Related, false),
    ("related_to", Relation::Related, false),
    ("amends", Relation::Related, false),
    ("amended_by", Relation::Related, true),
];

/// A longer line is prose or data.
const LONGEST_FIELD: usize = 2000;
const LONGEST_STATUS: usize = 30;

static LINK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\[[^\]]*\]\(([^)]*)\)").expect("the pattern is valid"));

pub(super) struct Fields {
    pub(super) status: Option<String>,
    pub(super) date: Option<String>,
    pub(super) written_links: Vec<WrittenLink>,
    pub(super) flaws: Vec<(u32, String)>,
    /// That of the document's own id, which a bare number shares.
    prefix: Option<String>,
}

impl Fields {
    pub(super) fn new(id: Option<&Id>) -> Self {
        let prefix = id.map(|id| id.prefix().to_owned());
        Self { status: None, date: None, written_links: Vec::new(), flaws: Vec::new(), prefix }
    }

    /// The first status and date stand. False for a name that means nothing here.
    pub(super) fn take(&mut self, name: &str, value: &str, line: u32) -> bool {
        // A template that nobody has filled in.
        let is_placeholder = value.starts_with(['{', '<']) || value.contains(" | ") || value.contains("YYYY");
        match (name, RELATIONS.iter().find(|(known, ..)| *known == name)) {
            ("status" | "date", _) | (_, Some(_)) if is_placeholder || self.prefix.is_none() => {}
            ("status", _) => self.take_status(value, line),
            ("date", _) if self.date.is_some() || value.is_empty() => {}
            ("date", _) => match date::parse(value) {
                Ok(date) => self.date = Some(date),
                Err(problem) => self.flaws.push((line, problem)),
            },
            (_, Some(&(_, relation, is_reversed))) => {
                let link_targets = self.link_targets(value);
                self.written_links.extend(link_targets.into_iter().map(|to| WrittenLink {
                    to,
                    relation,
                    is_reversed,
                    line,
                }));
            }
            _ => return false,
        }
        true
    }

    /// Reads the lines under the title, and the sections that are named as a field is. Other prose states nothing.
    pub(super) fn take_from_body(&mut self, text: &str, sections: &[Section]) {
        for section in sections {
            let first_line = section.line + text[section.start..section.body.start].matches('\n').count() as u32;
            let heading = field_name(&section.name);
            if let Some((name, value)) = section.name.split_once(':') {
                self.take(&field_name(name), value.trim(), section.line);
            }
            let lines = (first_line..).zip(text[section.body.clone()].lines());
            for (number, line) in lines.take_while(|(_, line)| !line.trim_start().starts_with("```")) {
                let line = &line[..line.floor_char_boundary(LONGEST_FIELD)];
                let line = line.trim_start_matches(['*', '-', '+', '>', '|', '_', ' ', '\t']).trim_end();
                let is_head = matches!(heading.as_str(), "" | "status" | "links" | "metadata");
                let pair = line.split_once([':', '|']).filter(|_| is_head);
                let value = |value: &'_ str| value.trim_matches(['*', '_', '|', ' ', '\t']).to_owned();
                if line.is_empty() || pair.is_some_and(|(name, it)| self.take(&field_name(name), &value(it), number)) {
                    continue;
                } else if is_head && heading != "status" {
                    self.take_clause(line, number);
                } else {
                    self.take(&heading, line, number);
                }
            }
        }
    }

    /// `Accepted`, `superseded by ADR-7`, or `Accepted. Supersedes [3. Queues](0003-queues.md)`.
    fn take_status(&mut self, value: &str, line: u32) {
        for (place, clause) in clauses(value).into_iter().enumerate() {
            match self.take_clause(clause, line) {
                Some((Relation::Supersedes, true)) => self.status = Some("superseded".into()),
                None if place == 0 && self.status.is_none() && !LINK.is_match(clause) => {
                    let clause = clause.replace(['-', '_'], " ").replace('’', "'");
                    let pieces = clause.split(|c: char| !c.is_alphabetic() && !" '".contains(c));
                    let mut words = pieces.map(|piece| piece.trim_matches([' ', '\'']));
                    let status = words.find(|words| !words.is_empty()).map(str::to_lowercase);
                    self.status = status.map(|it| it[..it.floor_char_boundary(LONGEST_STATUS)].to_owned());
                }
                _ => {}
            }
        }
    }

    /// Takes a clause that opens with a relation, so that "partly superseded by" or "may supersede" states none.
    fn take_clause(&mut self, clause: &str, line: u32) -> Option<(Relation, bool)> {
        let clause = clause.trim_start_matches(|c: char| !c.is_alphanumeric());
        let opens = |name: &str| {
            let rest = clause.get(name.len()..).filter(|rest| !rest.starts_with(char::is_alphanumeric));
            rest.filter(|_| field_name(&clause[..name.len()]) == name)
        };
        let (rest, relation, is_reversed) =
            RELATIONS.iter().find_map(|&(name, relation, is_reversed)| Some((opens(name)?, relation, is_reversed)))?;
        let link_targets =
            self.link_targets(clauses(rest).first().copied().unwrap_or_default().trim_start_matches([':', '*', '_']));
        let documents = link_targets.into_iter().filter(|link_target| !matches!(link_target, LinkTarget::Code(_)));
        self.written_links.extend(documents.map(|to| WrittenLink { to, relation, is_reversed, line }));
        Some((relation, is_reversed))
    }

    fn link_targets(&self, value: &str) -> Vec<LinkTarget> {
        let mut link_targets = Vec::new();
        let unlinked = LINK.replace_all(value, |link: &regex::Captures<'_>| {
            // A link's label is a title, whose words say nothing, unless the link leads out of the project.
            let path = local_path(&link[1]);
            let label = if path.is_some() { String::new() } else { link[0].to_owned() };
            link_targets.extend(path.map(LinkTarget::Path));
            label
        });
        for item in unlinked.split([',', ';']) {
            let item = item.trim_matches(|c: char| c.is_whitespace() || "[]`\"'".contains(c)).trim_end_matches('.');
            let is_word = !item.is_empty() && !item.contains(char::is_whitespace) && !item.contains("://");
            let is_number = is_word && item.bytes().all(|byte| byte.is_ascii_digit());
            let ids: Vec<LinkTarget> = Id::all_in(item).map(|(id, ..)| LinkTarget::Id(id)).collect();
            match &self.prefix {
                _ if is_word && is_markdown(item) => link_targets.push(LinkTarget::Path(item.into())),
                _ if !ids.is_empty() => link_targets.extend(ids),
                Some(prefix) if is_number => link_targets.push(LinkTarget::Id(Id::new(prefix, item))),
                _ if is_word => {
                    link_targets.push(Id::parse(item).map_or_else(|| LinkTarget::Code(item.into()), LinkTarget::Id))
                }
                _ => {}
            }
        }
        link_targets
    }
}

/// Splits at the end of a sentence, and where a comma or bracket leads on to words that are no further id.
fn clauses(text: &str) -> Vec<&str> {
    let (mut clauses, mut start, mut in_link) = (Vec::new(), 0, false);
    for (at, c) in text.char_indices() {
        let next = text[at + c.len_utf8()..].trim_start();
        let next = next.strip_prefix("and ").unwrap_or(next);
        let leads_to_words = || next.starts_with(char::is_alphabetic) && Id::opening(next).is_none();
        let is_break = match c {
            '[' | ']' => {
                in_link = c == '[' || next.starts_with('(');
                false
            }
            _ if in_link => {
                in_link = c != ')' || text[..at].rfind(']') < text[..at].rfind('[');
                false
            }
            '.' => text[at + 1..].starts_with(' '),
            ',' | ';' | '(' | '—' | '–' => leads_to_words(),
            '-' => text[..at].ends_with(' ') && leads_to_words(),
            _ => false,
        };
        if is_break && at >= start {
            clauses.push(&text[start..at]);
            start = text.len() - next.len();
        }
    }
    clauses.push(&text[start..]);
    clauses
}
