//! `code_search`: symbols by name, lines by pattern, and code by what it is about.

mod filter;
mod lines;
mod ranked;
mod row;

use rutter_graph::View;
use rutter_search::{NameMatch, Syntax};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::filter::Filter;
use self::row::{Found, Row};
use super::query;
use crate::frame::{Call, Command, Page, Result, Spec, Tool, Toolset};
use crate::text::{Text, say, with_previous};

pub(crate) struct SearchCode;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// A name (`*` matches any part), literal text, a regular expression or a few words.
    query: String,
    /// symbol: definitions by name. word, text, regex: lines, like rg -wF, rg -F, rg. keyword, semantic: by topic.
    #[serde(default)]
    mode: Mode,
    /// Give one row for each symbol, or for each file.
    #[serde(default)]
    target: Target,
    /// Only in or of these: function, method, class, struct, enum, interface, trait, type, field, constant, ...
    #[serde(default)]
    kinds: Vec<String>,
    /// Only in this folder, file or glob.
    path: Option<String>,
    /// Only in this language, or in files with this extension.
    language: Option<String>,
    /// For word, text and regex.
    #[serde(default)]
    ignore_case: bool,
    /// The most rows to give.
    #[serde(default = "default_limit")]
    #[schemars(range(min = 1))]
    limit: usize,
}

fn default_limit() -> usize {
    20
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Mode {
    #[default]
    Auto,
    Symbol,
    Word,
    Text,
    Regex,
    Keyword,
    Semantic,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Target {
    #[default]
    Mixed,
    Symbol,
    File,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Output {
    /// The mode that answered. It stays `auto` when words and meaning were fused.
    mode: Mode,
    /// What was found, in one line.
    summary: String,
    notes: Vec<String>,
    results: Vec<Row>,
    #[serde(flatten)]
    page: Page,
}

impl Tool for SearchCode {
    type Args = Args;
    type Output = Output;

    const SPEC: Spec = Spec {
        brief: Some(
            "Use in place of grep and find. Modes: symbol (definitions by exact, partial or * name); word, text, \
             regex (lines, each under its function); keyword, semantic (by topic). kinds: function, class, ...",
        ),
        budget: Some(2000),
        paged: true,
        every_root: true,
        commands: &[Command {
            name: "search",
            about: "Find symbols, lines or topics",
            positional: &["query"],
            preset: &[],
        }],
        ..Spec::new(
            Toolset::Code,
            "code_search",
            "Search code",
            "Use in place of grep and find. Finds definitions by exact, qualified, partial or misspelt name; lines by \
             word, text or regex, each under the function or class around it; or code by what it is about. Covers every \
             text file, source before tests, with totals. For the source itself and how it connects, use code_explore.",
        )
    };

    fn run(call: &Call<'_>, args: Args) -> Result<Output> {
        query::check(&args.query)?;
        call.read(|view| {
            let search = Search { call, view, filter: Filter::new(call, view, &args)?, args: &args };
            let found = search.in_mode(args.mode)?;
            call.check_health(view, found.hits.iter().take(args.limit).map(|hit| hit.symbol.file));
            let (mode, summary, notes) = (found.mode, found.summary.clone(), found.notes.clone());
            let mut budget = call.budget();
            budget.spend(|text| render_heading(text, &summary, &notes));
            let (results, page) =
                call.page(&mut budget, found.hits.len(), args.limit, found.rows(call, view), Row::render);
            Ok(Output { mode, summary, notes, results, page })
        })
    }

    fn render(output: &Output, text: &mut Text) {
        render_heading(text, &output.summary, &output.notes);
        with_previous(&output.results).for_each(|(row, before)| Row::render(text, row, before));
        output.page.render(text);
    }
}

fn render_heading(text: &mut Text, summary: &str, notes: &[String]) {
    say!(text, "{summary}");
    notes.iter().for_each(|note| say!(text, "{note}"));
}

/// One search of one view.
struct Search<'a> {
    call: &'a Call<'a>,
    view: &'a View,
    filter: Filter,
    args: &'a Args,
}

impl Search<'_> {
    fn in_mode(&self, mode: Mode) -> Result<Found> {
        let query = &self.args.query;
        match mode {
            Mode::Auto => self.auto(query.trim()),
            Mode::Symbol => Ok(self.names().0),
            Mode::Word => self.lines(query.trim(), Syntax::Word),
            Mode::Text => self.lines(query, Syntax::Text),
            Mode::Regex => self.lines(query, Syntax::Regex),
            Mode::Keyword | Mode::Semantic => Ok(self.topic(mode)),
        }
    }

    /// Tries the readings that the query's form suggests, the most exact first.
    fn auto(&self, query: &str) -> Result<Found> {
        let lines = |text, syntax| self.lines(text, syntax).ok().filter(|found| !found.hits.is_empty());
        if let Some(quoted) =
            query.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|quoted| !quoted.is_empty())
        {
            return self.lines(quoted, Syntax::Text);
        }
        let is_name = query.trim_end_matches("()").chars().all(|c| c.is_alphanumeric() || "_$.:#/*-".contains(c));
        if is_name && !query.contains(".*") {
            let (names, how) = self.names();
            let is_plain_word = query.chars().all(char::is_lowercase);
            if how.is_some_and(|how| how <= NameMatch::OtherCase || query.contains('*')) {
                return Ok(names);
            }
            let topic = || Some(self.topic(Mode::Auto)).filter(|found| !found.hits.is_empty());
            let found = if is_plain_word || !query.is_ascii() { topic() } else { lines(query, Syntax::Word) };
            return Ok(found.or_else(|| how.is_none().then(|| lines(query, Syntax::Text)).flatten()).unwrap_or(names));
        }
        let has_operators = query.contains(['\\', '|', '^', '$', '[', '*', '+']);
        if has_operators || query.contains(['=', '(', '{', '<', '@', '"', '%']) || !query.contains(' ') {
            let found =
                lines(query, Syntax::Text).or_else(|| has_operators.then(|| lines(query, Syntax::Regex)).flatten());
            if let Some(found) = found {
                return Ok(found);
            }
        }
        // A message or a line that was copied, and not a description.
        let is_verbatim = query.split(' ').count() > 3 || query.contains(|c: char| c.is_uppercase() || c == '_');
        if is_verbatim && let Some(mut found) = lines(query, Syntax::Word) {
            found.notes.push("For code on this topic in other words, use mode=keyword.".into());
            return Ok(found);
        }
        Ok(self.topic(Mode::Auto))
    }
}
