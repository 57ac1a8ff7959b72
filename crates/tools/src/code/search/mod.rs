//! `code_search`: symbols by name, lines by pattern, and code by what it is about.

mod commits;
mod filter;
mod fold;
mod lines;
mod ranked;
mod row;

use rutter_graph::View;
use rutter_locate::query;
use rutter_search::{NameMatch, Syntax};
use rutter_workspace::text::{Budget, Text, say, with_previous};
use rutter_workspace::{Call, Command, Merge, Page, Parts, Result, Spec, Tool, Toolset, merge_fields};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::filter::Filter;
use self::fold::Folded;
use self::row::{Detail, Found, Row, Surroundings};
use super::history::CommitRow;

pub(crate) struct SearchCode;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// A name (`*` matches any part), literal text, a regular expression or a few words.
    query: String,
    /// symbol: definitions by exact or partial name. word, text, regex: lines, like rg -wF, rg -F, rg. keyword, semantic: by topic.
    /// commits: by their messages.
    #[serde(default)]
    mode: Mode,
    /// A row for each symbol, or each file.
    #[serde(default)]
    target: Target,
    /// Only in or of these: function, method, class, interface, field, constant, ...
    #[serde(default)]
    kinds: Vec<String>,
    /// Only in these folders, files or globs, and not in those after a `!`.
    path: Option<String>,
    /// Of those, only the files that match, as with rg -g: `*.go`, `!*_test.go`.
    #[serde(default)]
    glob: Vec<String>,
    /// Only in this language, or in files with this extension.
    language: Option<String>,
    /// For word, text and regex.
    #[serde(default)]
    ignore_case: bool,
    /// Also in tests, which come after the source.
    #[serde(default = "yes")]
    include_tests: bool,
    /// Lines to show on both sides of each hit.
    context: Option<u32>,
    /// Lines to show above each hit.
    before_context: Option<u32>,
    /// Lines to show below each hit.
    after_context: Option<u32>,
    /// Show each hit's whole function, to edit from.
    #[serde(default)]
    block: bool,
    /// The most rows to give. Default 60 lines, 20 symbols or 10 commits.
    #[schemars(range(min = 1))]
    limit: Option<usize>,
}

fn yes() -> bool {
    true
}

impl Args {
    fn surroundings(&self) -> Surroundings {
        let side = |own: Option<u32>| own.or(self.context).unwrap_or(0);
        Surroundings { above: side(self.before_context), below: side(self.after_context), block: self.block }
    }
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
    Commits,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Target {
    #[default]
    Mixed,
    Symbol,
    File,
}

#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct Output {
    /// The mode that answered. It stays `auto` when words and meaning were fused.
    mode: Mode,
    /// What was found, in one line.
    summary: String,
    notes: Vec<String>,
    results: Vec<Row>,
    commits: Vec<CommitRow>,
    #[serde(flatten)]
    page: Page,
    /// What the text says in place of translations, and of the rows that are not on the page.
    #[serde(skip)]
    closing: Closing,
}

impl Merge for Output {
    fn merge(parts: Parts<'_, Self>) -> Self {
        merge_fields!(parts, {
            mode: shared, summary: summary, notes: sentences, results: list, commits: list, page: nested,
            closing: text_only,
        })
    }
}

impl Tool for SearchCode {
    type Args = Args;
    type Output = Output;

    const SPEC: Spec = Spec {
        brief: Some("Use in place of grep, find and git log --grep. Lines come under their function and its range."),
        budget: Some(2000),
        paged: true,
        commands: &[Command {
            name: "search",
            about: "Find symbols, lines or topics",
            positional: &["query"],
            preset: &[],
        }],
        aliases: &[
            ("-A", "after_context"),
            ("-B", "before_context"),
            ("-C", "context"),
            ("-F", "mode=text"),
            ("-W", "block"),
            ("-g", "glob"),
            ("-i", "ignore_case"),
            ("-l", "target=file"),
            ("-t", "language"),
            ("-w", "mode=word"),
            ("files_with_matches", "target=file"),
            ("fixed_strings", "mode=text"),
            ("paths", "path"),
            ("pattern", "query"),
            ("type", "language"),
            ("word_regexp", "mode=word"),
        ],
        lists: &["path"],
        follows_links: true,
        ..Spec::new(
            Toolset::Code,
            "code_search",
            "Search code",
            "Use in place of grep and find. Finds definitions by exact, qualified, partial or misspelt name; lines by \
             word, text or regex, each under the function or class around it; code by what it is about; or commits by \
             their messages. Covers every text file, source before tests, with totals. With context or block, a hit \
             comes with enough source to edit from.",
        )
    };

    fn run(call: &Call<'_>, args: Args) -> Result<Output> {
        query::check(&args.query)?;
        call.read(|view| {
            let search = Search { call, view, filter: Filter::new(call, view, &args)?, args: &args };
            if args.mode == Mode::Commits { search.commits() } else { Ok(search.page(search.in_mode(args.mode)?)) }
        })
    }

    fn render(output: &Output, text: &mut Text) {
        render_heading(text, &output.summary, &output.notes);
        with_previous(&output.results).for_each(|(row, before)| Row::render(text, row, before));
        output.commits.iter().for_each(|commit| commit.render(text));
        output.closing.lines.iter().for_each(|line| say!(text, "{line}"));
        if !output.closing.says_how_to_go_on {
            output.page.render(text);
        }
    }
}

#[derive(Default)]
struct Closing {
    lines: Vec<String>,
    says_how_to_go_on: bool,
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
    fn page(&self, mut found: Found) -> Output {
        let Self { call, view, args, .. } = *self;
        let is_of_lines = matches!(found.detail, Detail::MatchedLine(_));
        let limit = args.limit.unwrap_or(if is_of_lines { 60 } else { 20 });
        let folded = Folded::move_to_end(view, &mut found.hits);
        // A line is found whether or not it parses.
        if !is_of_lines || args.target == Target::Symbol || !self.filter.kinds.is_empty() {
            call.check_health(view, found.hits.iter().take(limit).map(|hit| hit.symbol.file));
        }
        let (mode, summary, notes) = (found.mode, found.summary.clone(), found.notes.clone());
        let mut budget = call.budget();
        budget.spend(|text| render_heading(text, &summary, &notes));
        let is_folding = call.page_start() < folded.start;
        let mut lines = if is_folding && call.is_first_page() { folded.lines(call) } else { Vec::new() };
        budget.spend(|text| lines.iter().for_each(|line| say!(text, "{line}")));

        let spare = budget.left() / 10;
        let mut budget = Budget::new(budget.left() - spare);
        let mut rows = found.rows(call, view, args.surroundings(), budget.left());
        let lists_files = is_of_lines && args.target == Target::File;
        let row = |index| rows(index).hidden_if(is_folding && index >= folded.start).name_alone_if(lists_files);
        let (results, page) = call.page(&mut budget, found.hits.len(), limit, row, Row::render);
        let end = call.page_start() + results.len();
        if is_of_lines && end < folded.start {
            lines.extend(fold::remainder(view, &found.hits[end..folded.start], spare + budget.left()));
        }
        let closing = Closing { lines, says_how_to_go_on: is_folding && end >= folded.start };
        Output { mode, summary, notes, results, commits: Vec::new(), page, closing }
    }

    fn in_mode(&self, mode: Mode) -> Result<Found> {
        let query = &self.args.query;
        match mode {
            Mode::Auto => self.auto(query.trim()),
            Mode::Symbol => Ok(self.names().0),
            Mode::Word => self.lines(query.trim(), Syntax::Word),
            Mode::Text => self.lines(query, Syntax::Text),
            Mode::Regex => self.lines(query, Syntax::Regex),
            Mode::Keyword | Mode::Semantic | Mode::Commits => Ok(self.topic(mode)),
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
        // Whoever gives grep's options means lines.
        let Surroundings { above, below, .. } = self.args.surroundings();
        if is_name
            && (above.max(below) > 0 || self.args.ignore_case)
            && let Some(found) = lines(query, Syntax::Text)
        {
            return Ok(found);
        }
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
            // Its words would only find what the pattern has ruled out.
            if query.contains(['|', '\\'])
                && let Ok(nothing) = self.lines(query, Syntax::Regex)
            {
                return Ok(nothing);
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
