//! The headings, links and code spans of a Markdown body. What stands in a code block is none of these.

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::{LinkTarget, Relation, Section, WrittenLink, is_markdown};
use crate::Id;

/// Longer spans are commands or expressions, not names.
const LONGEST_NAME: usize = 300;

#[derive(Default)]
pub(super) struct Body {
    /// The first heading, unless that is the first of several sections.
    pub(super) title: Option<String>,
    pub(super) sections: Vec<Section>,
    pub(super) written_links: Vec<WrittenLink>,
}

impl Body {
    /// Reads `text` from the offset `start` on.
    pub(super) fn read(text: &str, start: usize) -> Self {
        let line_ends: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
        let line_at = |offset: usize| line_ends.partition_point(|&end| end < offset) as u32 + 1;
        let mut body = Self::default();
        body.sections.push(Section {
            name: String::new(),
            level: 1,
            line: line_at(start),
            body: start..text.len(),
            start,
        });
        let mut heading: Option<String> = None;

        let parser = Parser::new_ext(&text[start..], Options::ENABLE_WIKILINKS);
        for (event, range) in parser.into_offset_iter() {
            let range = start + range.start..start + range.end;
            let line = line_at(range.start);
            if let (Event::Text(words) | Event::Code(words), Some(heading)) = (&event, &mut heading) {
                heading.push_str(words);
            }
            let (to, relation) = match event {
                Event::Start(Tag::Heading { .. }) => {
                    heading = Some(String::new());
                    continue;
                }
                Event::End(TagEnd::Heading(level)) => {
                    let name = heading.take().unwrap_or_default().trim().to_owned();
                    let body_range = range.end..text.len();
                    body.open(Section { name, level: level as usize, line, body: body_range, start: range.start });
                    continue;
                }
                Event::Start(Tag::Link { link_type: LinkType::WikiLink { .. }, .. }) => {
                    let lead = text[..range.start].rsplit('\n').next().unwrap_or_default();
                    let relation = if lead.contains("@linked-to") { Relation::LinkedTo } else { Relation::Mentions };
                    (wiki(&text[range.start..]), relation)
                }
                Event::Start(Tag::Link { dest_url, .. }) => {
                    (local_path(&dest_url).map(LinkTarget::Path), Relation::Mentions)
                }
                Event::Code(span) => (code(&span), Relation::Mentions),
                _ => continue,
            };
            body.written_links.extend(to.map(|to| WrittenLink { to, relation, is_reversed: false, line }));
        }
        body
    }

    fn open(&mut self, section: Section) {
        let is_first = self.title.is_none() && self.sections.len() == 1;
        let last = self.sections.last_mut().expect("there is always the opening section");
        last.body.end = section.start.max(last.body.start);
        if is_first && (section.level == 1 || Id::opening(section.name.trim_start_matches('[')).is_some()) {
            self.title = Some(section.name.clone());
            *last = Section { name: String::new(), ..section };
        } else {
            self.sections.push(section);
        }
    }
}

/// `text` starts with the link.
fn wiki(text: &str) -> Option<LinkTarget> {
    let inner = text.strip_prefix("[[")?.split("]]").next()?;
    let (target, note) =
        inner.split_once('|').map_or((inner, None), |(target, note)| (target, Some(note.trim().into())));
    // In a table the bar is escaped.
    let target = target.trim().trim_end_matches('\\').trim_matches('`');
    if target.is_empty() || target.starts_with('#') || target.len() > LONGEST_NAME {
        return None;
    }
    let is_other_file = target.contains('/') || target.contains('.') && !is_markdown(target);
    Some(match Id::opening(target) {
        Some((id, rest)) if rest.is_empty() || !is_other_file => LinkTarget::Id(id),
        _ => LinkTarget::Wiki(target.into(), note),
    })
}

/// The path that a link leads to, unless it leads out of the project or only to a heading.
pub(super) fn local_path(destination: &str) -> Option<String> {
    let path = destination.split(['#', '?']).next()?.trim_matches(['<', '>']);
    (!path.is_empty() && !path.contains(':') && !path.starts_with("//")).then(|| path.replace("%20", " "))
}

fn code(span: &str) -> Option<LinkTarget> {
    let name = span.trim();
    // `total(cart, rate)` names `total`.
    let name = match name.split_once('(') {
        Some((callee, _)) if name.ends_with(')') && !callee.is_empty() => format!("{callee}()"),
        _ => name.to_owned(),
    };
    let is_name = (2..=LONGEST_NAME).contains(&name.len()) && !name.contains(char::is_whitespace);
    is_name.then_some(LinkTarget::Code(name))
}
