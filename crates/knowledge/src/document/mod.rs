//! What one Markdown file says by itself.

mod date;
mod fields;
pub(crate) mod front_matter;
mod identity;
mod markdown;

use std::ops::Range;
use std::sync::OnceLock;

use self::fields::Fields;
use self::markdown::Body;
use crate::Id;
use crate::search::Terms;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Spec,
    Decision,
    Hub,
    /// Any other Markdown.
    Page,
}

/// How one document stands to another, the strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Relation {
    Supersedes,
    Impacts,
    Implements,
    DependsOn,
    Related,
    /// Two hubs, by `@linked-to`.
    LinkedTo,
    Mentions,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Document {
    pub kind: Kind,
    /// Specs and decisions have one.
    pub id: Option<Id>,
    /// A recorded decision has none.
    pub path: Option<String>,
    pub title: String,
    /// In lower case, as the document states it.
    pub status: Option<String>,
    /// `2031-05-08`.
    pub date: Option<String>,
    pub text: String,
    pub sections: Vec<Section>,
    pub(crate) has_title_heading: bool,
    pub(crate) written_links: Vec<WrittenLink>,
    /// What could not be read, by line.
    pub(crate) flaws: Vec<(u32, String)>,
    pub(crate) terms: OnceLock<Terms>,
}

/// A heading and the text up to the next one. What comes before any heading but the title has the name "".
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Section {
    pub name: String,
    pub level: usize,
    pub line: u32,
    /// Bytes of [`Document::text`], without the heading.
    pub body: Range<usize>,
    pub(crate) start: usize,
}

/// A link as it is written.
#[derive(Debug)]
pub(crate) struct WrittenLink {
    pub(crate) to: LinkTarget,
    pub(crate) relation: Relation,
    /// The relation runs from the other document to this one, as with `impacted_by`.
    pub(crate) is_reversed: bool,
    pub(crate) line: u32,
}

#[derive(Debug)]
pub(crate) enum LinkTarget {
    Id(Id),
    /// The destination of a Markdown link.
    Path(String),
    /// `[[target]]` or `[[target|note]]`.
    Wiki(String, Option<String>),
    /// What stands in backticks.
    Code(String),
}

impl Document {
    /// Never fails: what cannot be read becomes a flaw.
    pub(crate) fn of_file(path: &str, text: String) -> Self {
        Self::parse(Some(path), None, text)
    }

    /// Without an `id`, it has the one that the text gives, if any.
    pub(crate) fn of_record(id: Option<Id>, text: String) -> Self {
        Self::parse(None, id, text)
    }

    fn parse(path: Option<&str>, id: Option<Id>, text: String) -> Self {
        let text = with_plain_spaces(text);
        let front = front_matter::read(&text);
        let body = Body::read(&text, front.end);
        let id = id.or_else(|| identity::id(path, &front, &body));
        let mut fields = Fields::new(id.as_ref());
        for entry in &front.entries {
            fields.take(&entry.key, &entry.value, entry.line);
        }
        if id.is_some() {
            fields.take_from_body(&text, &body.sections);
        }
        let Fields { status, date, mut written_links, mut flaws, .. } = fields;
        let title = identity::title(path, id.as_ref(), &front, &body);
        flaws.extend(front.flaw);
        written_links.extend(body.written_links);
        let has_wiki_links = written_links.iter().any(|written_link| matches!(written_link.to, LinkTarget::Wiki(..)));
        Self {
            kind: id.as_ref().map_or(if has_wiki_links { Kind::Hub } else { Kind::Page }, Id::kind),
            path: path.map(str::to_owned),
            has_title_heading: body.title.is_some(),
            sections: body.sections,
            terms: OnceLock::new(),
            id,
            title,
            status,
            date,
            text,
            written_links,
            flaws,
        }
    }

    /// Its id, or else its path.
    pub fn name(&self) -> String {
        self.id.as_ref().map_or_else(|| self.path.clone().unwrap_or_default(), Id::to_string)
    }

    /// The sections from the one of this name to the end of its subsections. A name's start will do.
    pub fn section(&self, name: &str) -> Option<&[Section]> {
        let name = name.trim().trim_start_matches('#').trim().to_lowercase();
        let first = |fits: &dyn Fn(&str) -> bool| self.sections.iter().position(|it| fits(&it.name.to_lowercase()));
        let at = first(&|own| own == name).or_else(|| first(&|own| own.starts_with(&format!("{name} "))))?;
        let inner = self.sections[at + 1..].iter().take_while(|next| next.level > self.sections[at].level).count();
        Some(&self.sections[at..=at + inner])
    }
}

impl Kind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Spec => "spec",
            Self::Decision => "decision",
            Self::Hub => "hub",
            Self::Page => "document",
        }
    }
}

impl Relation {
    /// As said of the document that it starts from, and of the one that it leads to.
    pub(crate) fn phrases(self) -> (&'static str, &'static str) {
        match self {
            Self::Supersedes => ("supersedes", "superseded by"),
            Self::Impacts => ("impacts", "impacted by"),
            Self::Implements => ("implements", "implemented by"),
            Self::DependsOn => ("depends on", "needed by"),
            Self::Related => ("related to", "related to"),
            Self::LinkedTo => ("linked to", "linked from"),
            Self::Mentions => ("mentions", "mentioned by"),
        }
    }
}

/// Text that was pasted from a web page has no-break spaces, which neither YAML nor Markdown takes for spaces.
pub(crate) fn with_plain_spaces(text: String) -> String {
    if text.contains('\u{a0}') { text.replace('\u{a0}', " ") } else { text }
}

pub(crate) fn is_markdown(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, it)| ["md", "markdown", "mdx"].iter().any(|md| it.eq_ignore_ascii_case(md)))
}

/// A file's name without its folder or extension.
pub(crate) fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Lower-case words joined by hyphens, under which spellings of one name are equal.
pub(crate) fn slug(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect::<Vec<_>>().join("-")
}
