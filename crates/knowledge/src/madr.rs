//! Changing a recorded decision's text, and writing it as a MADR file.

use crate::document::front_matter::{self, field_name};
use crate::document::slug;
use crate::{Document, Record};

const LONGEST_SLUG: usize = 60;
/// A shorter text, such as "Accepted", is in other decisions too.
const SHORTEST_PROOF: usize = 16;

impl Document {
    /// Its text with `content` as the section or front matter field `name`. A new section goes at the end.
    pub(crate) fn with_section(&self, name: &str, content: &str) -> String {
        let (text, name) = (&self.text, name.trim().trim_start_matches('#').trim());
        let front = front_matter::read(text);
        if front.get(&field_name(name)).is_some() && front.end > 0 {
            return with_field(&text[..front.end], name, content) + &text[front.end..];
        }
        // The caller may have repeated the heading.
        let (first, rest) = content.split_once('\n').unwrap_or((content, ""));
        let content = if first.starts_with('#') && slug(first) == slug(name) { rest.trim() } else { content };
        match self.section(name) {
            Some([first, inner @ ..]) => {
                let (heading, after) =
                    (text[..first.body.start].trim_end(), &text[inner.last().unwrap_or(first).body.end..]);
                format!("{heading}\n\n{content}\n\n{after}")
            }
            _ => format!("{}\n\n## {name}\n\n{content}", text.trim_end()),
        }
    }
}

/// Replaces a field's line, and the lines of its list.
fn with_field(front: &str, name: &str, value: &str) -> String {
    let (mut rewritten, mut in_field) = (String::new(), false);
    for line in front.split_inclusive('\n') {
        let key = line.split_once(':').map(|(key, _)| key).filter(|key| field_name(key) == field_name(name));
        in_field = key.is_some() || in_field && line.starts_with([' ', '-']) && line.trim_end() != "---";
        match key {
            Some(key) => rewritten += &format!("{key}: {}\n", scalar(value)),
            None if in_field => {}
            None => rewritten += line,
        }
    }
    rewritten
}

/// A JSON string is a YAML one.
fn scalar(value: &str) -> String {
    let is_plain =
        value.starts_with(char::is_alphanumeric) && value.chars().all(|c| c.is_alphanumeric() || " -".contains(c));
    if is_plain { value.to_owned() } else { serde_json::Value::from(value).to_string() }
}

impl Record {
    /// `0007-use-queues.md`.
    pub fn file_name(&self) -> String {
        let number = self.id.rest().parse::<u32>().ok().filter(|_| self.id.prefix() == "ADR");
        let lead = number.map_or_else(|| self.id.to_string().to_lowercase(), |number| format!("{number:04}"));
        let title = slug(&self.document.title);
        format!("{}.md", format!("{lead}-{}", &title[..title.floor_char_boundary(LONGEST_SLUG)]).trim_end_matches('-'))
    }

    /// Whether `file` is this decision, though perhaps edited since, and not another that took its number.
    pub(crate) fn is_exported_as(&self, file: &Document) -> bool {
        if file.id.as_ref() != Some(&self.id) {
            return false;
        }
        let own = &*self.document;
        let has_its_name = file.path.as_deref().is_some_and(|path| path.rsplit('/').next() == Some(&self.file_name()));
        let has_its_title = slug(&file.title) == slug(&own.title);
        let longest = own.sections.iter().map(|section| slug(&own.text[section.body.clone()])).max_by_key(String::len);
        let has_its_text = longest.is_some_and(|body| body.len() >= SHORTEST_PROOF && slug(&file.text).contains(&body));
        // An export states the id, which a file that is only numbered does not.
        let states_id = front_matter::read(&file.text).get("id").is_some();
        [has_its_name || has_its_title, has_its_text, states_id].into_iter().filter(|&sign| sign).count() >= 2
    }

    /// Its text with what MADR asks for and it lacks: front matter, a title, and a heading over a bare decision.
    ///
    /// `status` is the one that it has among the other documents.
    pub fn to_madr(&self, status: &str) -> String {
        let Document { text, title, date, sections, has_title_heading, .. } = &*self.document;
        let front = front_matter::read(text);
        let mut own = text[..front.end].trim().to_owned();
        let mut added = String::new();
        for (name, value) in
            [("id", &*self.id.to_string()), ("status", status), ("date", date.as_deref().unwrap_or(&self.date))]
        {
            match front.get(name).filter(|_| front.end > 0) {
                Some(_) => own = with_field(&own, name, value),
                None => added += &format!("{name}: {}\n", scalar(value)),
            }
        }
        let rest_of_front = own.split_once('\n').map_or("---", |(_, rest)| rest);
        let (heading, body) = text[front.end..].split_at(sections[0].body.start - front.end);
        let heading = if *has_title_heading { heading.trim().to_owned() } else { format!("# {title}") };
        let outcome = if sections.len() == 1 { "## Decision Outcome\n\n" } else { "" };
        format!("---\n{added}{rest_of_front}\n\n{heading}\n\n{outcome}{}\n", body.trim())
    }
}
