//! What a search found, and the rows that show one page of it.

use rutter_graph::View;
use rutter_model::{DefId, DefRef, FileId};
use rutter_search::{Pattern, Ranking};
use schemars::JsonSchema;
use serde::Serialize;

use super::Mode;
use crate::code::describe::{Lines, first_sentence};
use crate::frame::Call;
use crate::text::{Source, Text, say, shorten};

const LONGEST_LINE: usize = 200;

/// Every hit, in order. Only those on the page are read from disk and made into rows.
pub(super) struct Found {
    pub(super) mode: Mode,
    pub(super) summary: String,
    pub(super) notes: Vec<String>,
    pub(super) hits: Vec<Hit>,
    pub(super) detail: Detail,
}

#[derive(Clone, Copy)]
pub(super) struct Hit {
    /// With no definition, the file itself.
    pub(super) symbol: DefRef,
    /// The first line that a pattern matched, and how many did; both zero for other searches.
    pub(super) line: u32,
    pub(super) count: u32,
}

impl From<DefRef> for Hit {
    fn from(symbol: DefRef) -> Self {
        Self { symbol, line: 0, count: 0 }
    }
}

/// What shows why a hit is one.
pub(super) enum Detail {
    Signature,
    MatchedLine(Box<Pattern>),
    /// The signature, and the line that best fits the words.
    Topic(Ranking),
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Row {
    file: String,
    /// The matched line, or else that of the symbol's name.
    line: u32,
    /// The symbol, or the one around the line.
    name: Option<String>,
    kind: Option<&'static str>,
    qualified_name: Option<String>,
    start_line: Option<u32>,
    end_line: Option<u32>,
    signature: Option<String>,
    doc: Option<String>,
    /// The text at `textLine`.
    text: Option<String>,
    text_line: Option<u32>,
    /// How many lines matched, when the row stands for more than one.
    matches: Option<u32>,
}

impl Found {
    pub(super) fn rows<'a>(&'a self, call: &'a Call<'_>, view: &'a View) -> impl FnMut(usize) -> Row {
        let mut open: Option<(FileId, Source)> = None;
        move |index| {
            let hit = self.hits[index];
            let file = hit.symbol.file;
            if !matches!(self.detail, Detail::Signature) && open.as_ref().is_none_or(|(known, _)| *known != file) {
                open = call.source(view, file).map(|source| (file, source));
            }
            self.row(view, hit, open.as_ref().map(|(_, source)| source))
        }
    }

    fn row(&self, view: &View, hit: Hit, source: Option<&Source>) -> Row {
        let facts = view.facts(hit.symbol.file);
        let id = hit.symbol.def.get().or_else(|| facts.def_at_line(hit.line)).unwrap_or(DefId::NONE);
        let def = id.get().map(|id| facts.def(id));
        let quoted = source.and_then(|source| match &self.detail {
            Detail::Signature => None,
            Detail::MatchedLine(pattern) => {
                Some((hit.line, around(source.line(hit.line), pattern.offset_in(source.line(hit.line)))))
            }
            Detail::Topic(ranking) => {
                let (first, text) =
                    def.map_or((1, source.text()), |def| (def.line, source.lines(def.line, def.end_line)));
                let line = first + ranking.passage(text, 3)?.peak - 1;
                def.is_none_or(|def| line != def.line).then(|| (line, around(source.line(line), 0)))
            }
        });
        let described = def.filter(|_| hit.line == 0);
        let doc =
            described.map(|def| first_sentence(facts.str(def.doc))).filter(|doc| !doc.is_empty() && quoted.is_none());
        let text_line = quoted.as_ref().map(|&(line, _)| line);
        Row {
            file: view.path(hit.symbol.file).into(),
            line: described.map(|def| def.line).or(text_line).unwrap_or(hit.line.max(1)),
            name: def.map(|def| facts.str(def.name).into()),
            kind: def.map(|def| def.kind().as_str()),
            qualified_name: def.map(|_| facts.qualified_name(id)),
            start_line: def.map(|def| def.start_line),
            end_line: def.map(|def| def.end_line),
            signature: described.map(|def| shorten(facts.str(def.signature), LONGEST_LINE).into()),
            doc: doc.map(Into::into),
            text: quoted.map(|(_, text)| text),
            text_line,
            matches: (hit.count > 1).then_some(hit.count),
        }
    }
}

/// The line or, if it is long, the part of it from a little before `offset`.
fn around(line: &str, offset: usize) -> String {
    // The cut could part a secret from the name that gives it away.
    let line = if line.len() > LONGEST_LINE { &*rutter_secrets::mask(line) } else { line };
    let start =
        if line.len() > LONGEST_LINE { line.floor_char_boundary(offset.saturating_sub(LONGEST_LINE / 4)) } else { 0 };
    format!("{}{}", if start > 0 { "…" } else { "" }, shorten(&line[start..], LONGEST_LINE))
}

impl Row {
    pub(super) fn render(text: &mut Text, row: &Self, before: Option<&Self>) {
        let before = before.filter(|before| before.file == row.file);
        if before.is_none() {
            say!(text, "{}", row.file);
        }
        let is_new_symbol = before.and_then(Self::symbol) != row.symbol();
        match (row.symbol(), &row.signature) {
            (Some((name, lines)), Some(signature)) => {
                let owner = name.strip_suffix(row.name.as_deref().unwrap_or("")).unwrap_or("").trim_end_matches('.');
                let owner = if owner.is_empty() { String::new() } else { format!("{owner}: ") };
                let doc = row.doc.as_ref().map(|doc| format!(" — {doc}")).unwrap_or_default();
                say!(text, " {lines} {owner}{}{doc}", if signature.is_empty() { name } else { signature });
            }
            (Some((name, lines)), None) if is_new_symbol => say!(text, " in {name} ({lines})"),
            (None, _) if is_new_symbol => say!(text, " at the top level"),
            _ => {}
        }
        if let Some((line, quoted)) = row.text_line.zip(row.text.as_ref()) {
            let more = row.matches.map(|count| format!("  [+{} more]", count - 1)).unwrap_or_default();
            say!(text, "{line}\t{}{more}", quoted.trim_start());
        }
    }

    fn symbol(&self) -> Option<(&str, Lines)> {
        Some((self.qualified_name.as_deref()?, Lines(self.start_line?, self.end_line?)))
    }
}
