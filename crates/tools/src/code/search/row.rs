//! What a search found, and the rows that show one page of it.

use rutter_graph::View;
use rutter_locate::{LONGEST_BLOCK, block_around, definition_around, with_comment};
use rutter_model::{DefId, DefRef, FileId};
use rutter_search::{Pattern, Ranking};
use rutter_workspace::Call;
use rutter_workspace::text::{LONGEST_SOURCE_LINE, Lines, Source, Text, first_sentence, say, shorten};
use schemars::JsonSchema;
use serde::Serialize;

use super::Mode;

const LONGEST_LINE: usize = 200;
/// More than most lines of code cost, so that the hit's own line is never what a budget cuts.
const TOKENS_A_LINE: usize = 16;

/// What to show around each hit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Surroundings {
    pub(super) above: u32,
    pub(super) below: u32,
    pub(super) block: bool,
}

impl Surroundings {
    const NONE: Self = Self { above: 0, below: 0, block: false };
}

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
    /// With `context` or `block`, the lines around the hit, from `sourceLine` on.
    source: Option<String>,
    source_line: Option<u32>,
    #[serde(skip)]
    layout: Layout,
}

/// What the text leaves out of a row.
#[derive(Default)]
struct Layout {
    /// It is a translation, and one line stands for all of those.
    is_hidden: bool,
    /// Only the names of files were asked for.
    is_name_alone: bool,
    /// The last line of this file that the rows above have shown.
    shown_up_to: u32,
    /// The definition that it stands under.
    heading: Option<(String, Lines)>,
}

impl Found {
    /// `tokens` is what a page may cost.
    pub(super) fn rows<'a>(
        &'a self,
        call: &'a Call<'_>,
        view: &'a View,
        around: Surroundings,
        tokens: usize,
    ) -> impl FnMut(usize) -> Row {
        let most_lines = (tokens / TOKENS_A_LINE).min(u32::MAX as usize) as u32;
        let needs_source = !matches!(self.detail, Detail::Signature) || around != Surroundings::NONE;
        let (mut open, mut shown): (Option<(FileId, Source)>, _) = (None, Lines(0, 0));
        move |index| {
            let hit = self.hits[index];
            let file = hit.symbol.file;
            if needs_source && open.as_ref().is_none_or(|(known, _)| *known != file) {
                (open, shown) = (call.source(view, file).map(|source| (file, source)), Lines(0, 0));
            }
            let source = open.as_ref().map(|(_, source)| source);
            let mut row = self.row(view, hit, source);
            if let Some(source) = source.filter(|_| around != Surroundings::NONE) {
                let mut lines = source.window(row.line, around.above.min(most_lines / 2), around.below.min(most_lines));
                if around.block {
                    let most = LONGEST_BLOCK.min(most_lines);
                    let own = row.lines().filter(|own| hit.line == 0 && own.len() <= most);
                    let around_line = || block_around(view.facts(file), source, row.line, most);
                    let block = own.map_or_else(around_line, |own| with_comment(source, own));
                    lines = Lines(lines.0.min(block.0), lines.1.max(block.1));
                }
                (row.source, row.source_line) = (Some(source.lines(lines.0, lines.1).into()), Some(lines.0));
                // Ranked hits come in any order.
                let follows = hit.line > 0 && row.line >= shown.0 || shown.contains(row.line);
                row.layout.shown_up_to = if follows { shown.1 } else { 0 };
                shown = if follows { Lines(shown.0, shown.1.max(lines.1)) } else { lines };
            }
            row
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
        let heading = definition_around(facts, hit.line).map(|id| (facts.qualified_name(id), Lines::of(facts.def(id))));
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
            source: None,
            source_line: None,
            layout: Layout { heading, ..Layout::default() },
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
    pub(super) fn hidden_if(mut self, is_hidden: bool) -> Self {
        self.layout.is_hidden = is_hidden;
        self
    }

    pub(super) fn name_alone_if(mut self, is_name_alone: bool) -> Self {
        self.layout.is_name_alone = is_name_alone && self.source.is_none();
        self
    }

    pub(super) fn render(text: &mut Text, row: &Self, before: Option<&Self>) {
        if row.layout.is_hidden {
            return;
        }
        if row.layout.is_name_alone {
            return say!(
                text,
                "{}:{}{}",
                row.file,
                row.line,
                row.matches.map_or(String::new(), |it| format!(" ({it} lines)"))
            );
        }
        let before = before.filter(|before| before.file == row.file);
        if before.is_none() {
            say!(text, "{}", row.file);
        }
        if row.line > row.layout.shown_up_to {
            row.render_heading(text, before);
        }
        let more = row.matches.map(|count| format!("  [+{} more]", count - 1)).unwrap_or_default();
        match (row.source_line.zip(row.source.as_ref()), row.text_line.zip(row.text.as_ref())) {
            (Some((first, source)), quoted) => {
                for (number, line) in (first..).zip(source.lines()).filter(|it| it.0 > row.layout.shown_up_to) {
                    match quoted.filter(|&(at, _)| at == number && line.len() > LONGEST_SOURCE_LINE) {
                        Some((_, near_match)) => say!(text, "{number}\t{near_match}"),
                        None => text.source(number, &format!("{line}\n")),
                    }
                }
            }
            (None, Some((line, quoted))) => say!(text, "{line}\t{quoted}{more}"),
            (None, None) => {}
        }
    }

    fn render_heading(&self, text: &mut Text, before: Option<&Self>) {
        if let (Some(signature), Some(lines), Some(name)) = (&self.signature, self.lines(), &self.qualified_name) {
            let owner = name.strip_suffix(self.name.as_deref().unwrap_or("")).unwrap_or("").trim_end_matches('.');
            let owner = if owner.is_empty() { String::new() } else { format!("{owner}: ") };
            let doc = self.doc.as_ref().map(|doc| format!(" — {doc}")).unwrap_or_default();
            return match self.source {
                Some(_) => say!(text, " {name} ({lines})"),
                None => say!(text, " {lines} {owner}{}{doc}", if signature.is_empty() { name } else { signature }),
            };
        }
        match &self.layout.heading {
            own if own.as_ref() == before.and_then(|before| before.layout.heading.as_ref()) => {}
            // The hit itself shows the name.
            Some((name, lines)) if self.text.as_ref().is_some_and(|hit| lines.0 == self.line && hit.contains(name)) => {
                if lines.len() > 1 {
                    say!(text, " lines {lines}");
                }
            }
            Some((name, lines)) => say!(text, " in {name} ({lines})"),
            None => say!(text, " at the top level"),
        }
    }

    fn lines(&self) -> Option<Lines> {
        Some(Lines(self.start_line?, self.end_line?))
    }
}
