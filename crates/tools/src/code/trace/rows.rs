//! Results as rows, and rows as text.

use std::cell::RefCell;
use std::fmt::Write;

use rutter_analysis::trace::{Access, Hit, Relation, TraceView};
use rutter_graph::{Site, View};
use rutter_locate::Symbol;
use rutter_model::{FileId, Kind, Outcome, Role};
use rutter_workspace::Call;
use rutter_workspace::guard::masking::SingleLines;
use rutter_workspace::text::{Text, counted, say, shorten};
use schemars::JsonSchema;
use serde::Serialize;

use super::Subject;
use crate::code::architecture::in_root;

const LONGEST_SITE_TEXT: usize = 140;

/// `line` is that of the use where the row's symbol is the user, and else that of its definition.
#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Row {
    #[serde(flatten)]
    symbol: Symbol,
    depth: u32,
    relation: Relation,
    /// For a use of a field, a variable or a constant.
    access: Option<Access>,
    /// An index into `symbols`.
    pub(super) subject: usize,
    /// The symbol one hop nearer to the subject.
    from: String,
    /// The overridden method that the site names, so that it gets here by dispatch.
    via: Option<String>,
    site: Option<SiteRow>,
    /// The sites that a callee or file stands for, or the candidates of a possible callee.
    count: u32,
    is_test: bool,
    /// The request or the framework that joins it to `from`, or how often the call was observed.
    link: Option<String>,
    /// For a test, how it could come to run the subject.
    reason: Option<String>,
    /// Present if it lies in another root.
    root: Option<String>,
    #[serde(skip)]
    heading: String,
    #[serde(skip)]
    layout: Layout,
    /// Whether `from` says more than the heading does.
    #[serde(skip)]
    shows_from: bool,
    /// It is possible, and further than one hop, so that it must say from where.
    #[serde(skip)]
    is_beyond: bool,
}

#[derive(Clone, Serialize, JsonSchema)]
struct SiteRow {
    file: String,
    line: u32,
    role: &'static str,
    proven: bool,
    text: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    /// Under its file: the line of the use, the user, and perhaps the line's text.
    Listed,
    /// Under the file of the site: its line, where it leads, and its text.
    Outgoing,
    Unproven,
    /// On a line of its own.
    Ranked,
    File,
    /// Beyond a request or an observed call, with both its ends.
    Across,
}

pub(super) struct RowMaker<'a> {
    call: &'a Call<'a>,
    view: &'a View,
    kind: TraceView,
    subjects: &'a [Subject],
    /// Rows come file by file.
    last_read: RefCell<Option<(FileId, Option<SingleLines>)>>,
}

impl<'a> RowMaker<'a> {
    pub(super) fn new(call: &'a Call<'a>, view: &'a View, kind: TraceView, subjects: &'a [Subject]) -> Self {
        Self { call, view, kind, subjects, last_read: RefCell::default() }
    }

    pub(super) fn row(&self, &(subject, hit): &(usize, Hit), is_possible: bool) -> Row {
        let layout = match hit.relation {
            Relation::Callee | Relation::Supertype if is_possible => Layout::Unproven,
            Relation::Callee | Relation::Step => Layout::Outgoing,
            Relation::Related | Relation::Supertype | Relation::Overridden => Layout::Ranked,
            Relation::Dependency | Relation::Dependent if !is_possible => Layout::File,
            _ => Layout::Listed,
        };
        let quotes = is_possible || layout != Layout::File && self.kind != TraceView::Impact;
        let site = hit.site.map(|site| self.site(site, quotes));
        let mut symbol = Symbol::of(self.view, hit.symbol);
        if let Some(site) = site.as_ref().filter(|_| layout == Layout::Listed || hit.relation == Relation::Dependent) {
            symbol.line = site.line;
        }
        let from = Symbol::of(self.view, hit.from).qualified_name;
        let is_about_subject = from == self.subjects[subject].symbol.qualified_name;
        let route = self.route(&hit);
        let framework = |site: Site| Some(self.view.facts(site.file).str(self.view.reference(site).framework.get()?));
        Row {
            heading: self.heading(subject, &hit, is_possible),
            shows_from: !is_about_subject || hit.relation == Relation::Step,
            via: hit.via.filter(|_| route.is_none()).map(|via| Symbol::of(self.view, via).qualified_name),
            depth: hit.depth,
            relation: hit.relation,
            access: hit.access,
            is_beyond: is_possible && hit.depth > 1,
            count: hit.count,
            is_test: hit.is_test,
            link: route.or_else(|| framework(hit.site?)).map(str::to_owned),
            reason: None,
            root: None,
            symbol,
            subject,
            from,
            site,
            layout,
        }
    }

    /// The route through which a request gets to the subject.
    fn route(&self, hit: &Hit) -> Option<&'a str> {
        hit.via.filter(|&via| self.view.def(via).kind() == Kind::Route).map(|route| self.view.name(route))
    }

    fn site(&self, site: Site, quotes: bool) -> SiteRow {
        let reference = self.view.reference(site);
        SiteRow {
            file: self.view.path(site.file).into(),
            line: reference.line,
            role: reference.role().as_str(),
            proven: matches!(self.view.outcome(site), Outcome::Resolved(..)),
            text: quotes.then(|| self.quote(site.file, reference.line, reference.column)).flatten(),
        }
    }

    pub(super) fn quote(&self, file: FileId, line: u32, column: u32) -> Option<String> {
        let mut last_read = self.last_read.borrow_mut();
        last_read.take_if(|(last, _)| *last != file);
        let (_, source) = last_read.get_or_insert_with(|| (file, SingleLines::of(self.call, self.view, file)));
        Some(around(&source.as_ref()?.line(self.call, line), column as usize))
    }

    /// What a heading ends with, where several symbols are answered.
    pub(super) fn of_subject(&self, subject: usize) -> String {
        if self.subjects.len() > 1 { format!(" of {}", self.subjects[subject].symbol) } else { String::new() }
    }

    fn heading(&self, subject: usize, hit: &Hit, is_possible: bool) -> String {
        let mut heading =
            format!("{}{}", if is_possible { "possible " } else { "" }, nouns(hit.relation, hit.access).1);
        if hit.relation != Relation::Step {
            if hit.via.is_some() && self.kind != TraceView::Impact {
                heading += if self.route(hit).is_some() { " by request" } else { " by dispatch" };
            }
            if hit.is_test {
                heading += " in tests";
            }
            if hit.depth > 1 {
                let _ = write!(heading, ", depth {}", hit.depth);
            }
        }
        heading + &self.of_subject(subject)
    }
}

/// A line without its indentation; of a long one, the part around the column.
fn around(line: &str, column: usize) -> String {
    if line.trim().len() <= LONGEST_SITE_TEXT
        || line[..line.floor_char_boundary(column)].trim_start().len() < LONGEST_SITE_TEXT / 2
    {
        return shorten(line.trim(), LONGEST_SITE_TEXT).into_owned();
    }
    let start = line.floor_char_boundary(column.saturating_sub(LONGEST_SITE_TEXT / 3));
    format!("…{}", shorten(line[start..].trim_end(), LONGEST_SITE_TEXT))
}

/// The singular and the plural.
pub(super) fn nouns(relation: Relation, access: Option<Access>) -> (&'static str, &'static str) {
    match relation {
        _ if access == Some(Access::Write) => ("write", "writes"),
        _ if access == Some(Access::Read) => ("read", "reads"),
        Relation::Callee => ("callee", "callees"),
        Relation::Implementation => ("override of a callee", "overrides of callees"),
        Relation::Caller => ("call site", "call sites"),
        Relation::Reference => ("reference", "references"),
        Relation::Import => ("import", "imports"),
        Relation::Supertype => ("supertype", "supertypes"),
        Relation::Overridden => ("overridden method", "overridden methods"),
        Relation::Subtype => ("subtype", "subtypes"),
        Relation::Override => ("override", "overrides"),
        Relation::Affected => ("user", "users"),
        Relation::Step => ("call", "calls"),
        Relation::Dependency => ("dependency", "dependencies"),
        Relation::Dependent => ("dependent", "dependents"),
        Relation::Related => ("related symbol", "related symbols"),
        Relation::Test => ("test", "tests"),
    }
}

pub(super) fn render_all(text: &mut Text, rows: &[Row]) {
    rows.iter().enumerate().for_each(|(index, row)| render(text, row, rows[..index].last()));
}

pub(super) fn render(text: &mut Text, row: &Row, previous: Option<&Row>) {
    let previous = previous.filter(|previous| previous.heading == row.heading);
    if previous.is_none() {
        say!(text, "# {}", row.heading);
    }
    if let Some(file) = row.listed_under().filter(|&file| previous.and_then(Row::listed_under) != Some(file)) {
        say!(text, "{file}");
    }
    let Row { symbol, from, count, .. } = row;
    let quoted =
        row.site.as_ref().and_then(|site| site.text.as_ref()).map(|text| format!(": {text}")).unwrap_or_default();
    let site_line = row.site.as_ref().map_or(symbol.line, |site| site.line);
    let remarks = row.remarks();
    match row.layout {
        Layout::Listed => {
            let name = if symbol.kind == Symbol::FILE { "(top level)" } else { &symbol.qualified_name };
            say!(text, "{site_line}\t{name}{remarks}{quoted}");
        }
        Layout::Outgoing if row.shows_from => say!(text, "{site_line}\t{from} -> {symbol}{remarks}{quoted}"),
        Layout::Outgoing => say!(text, "{site_line}\t{symbol}{remarks}{quoted}"),
        Layout::Unproven if *count == 1 => say!(text, "{site_line}\t{symbol}{quoted}"),
        Layout::Unproven => say!(text, "{site_line}\t{} ({count} candidates){quoted}", symbol.name),
        Layout::Across => {
            let own = format!("{symbol}{}", in_root(row.root.as_deref()));
            let is_outgoing = matches!(row.relation, Relation::Callee | Relation::Step);
            let (caller, callee) = if is_outgoing { (from, &own) } else { (&own, from) };
            say!(text, "{caller} -> {callee}{remarks}");
        }
        Layout::Ranked => say!(text, "{} {symbol}", symbol.kind),
        Layout::File => say!(text, "{} ({}){remarks}", symbol.file, counted(*count as usize, "use")),
    }
}

impl Row {
    /// A spec or decision that is related to a subject.
    pub(super) fn of_document(symbol: Symbol, subject: usize, depth: u32) -> Self {
        let (from, via, site, is_test, shows_from, link, root) = Default::default();
        let (heading, relation, layout) = ("specs and decisions".into(), Relation::Related, Layout::Ranked);
        Self {
            symbol,
            depth,
            relation,
            access: None,
            is_beyond: false,
            subject,
            from,
            via,
            site,
            count: 1,
            is_test,
            heading,
            layout,
            shows_from,
            link,
            reason: None,
            root,
        }
    }

    /// A symbol that only a request or an observed call leads to.
    pub(super) fn across(symbol: Symbol, subject: usize, depth: u32, relation: Relation, from: String) -> Self {
        let heading = format!("{} by request or as observed", nouns(relation, None).1);
        Self { relation, from, heading, layout: Layout::Across, ..Self::of_document(symbol, subject, depth) }
    }

    pub(super) fn of_test(test: &rutter_changes::TestRow, subject: usize) -> Self {
        let (from, reason) = (test.way.from.clone(), Some(test.reason.clone()));
        let row = Self::of_document(test.symbol.clone(), subject, test.way.hops);
        Self { relation: Relation::Test, is_test: true, from, reason, ..row }
    }

    /// A use of a library's `subject`, of which the view knows nothing.
    pub(super) fn about(self, subject: &Symbol, proven: bool) -> Self {
        let site = self.site.map(|site| SiteRow { proven, ..site });
        Self { from: subject.qualified_name.clone(), shows_from: false, site, ..self }
    }

    pub(super) fn over(self, link: Option<String>, root: Option<String>) -> Self {
        Self { link, root, ..self }
    }

    pub(super) fn file(&self) -> &str {
        &self.symbol.file
    }

    fn listed_under(&self) -> Option<&str> {
        match self.layout {
            Layout::Listed => Some(&self.symbol.file),
            Layout::Outgoing | Layout::Unproven => self.site.as_ref().map(|site| site.file.as_str()),
            Layout::Ranked | Layout::File | Layout::Across => None,
        }
    }

    fn remarks(&self) -> String {
        let is_quoted = self.site.as_ref().is_some_and(|site| site.text.is_some());
        let is_value = self.site.as_ref().is_some_and(|site| site.role == Role::Value.as_str());
        let is_call_view = matches!(self.relation, Relation::Caller | Relation::Callee | Relation::Step);
        let remarks = [
            (self.shows_from
                && self.layout != Layout::Outgoing
                && (!is_quoted || self.is_beyond)
                && self.via.is_none())
            .then(|| format!("{} {}", if self.site.is_some() { "through" } else { "of" }, self.from)),
            ((self.relation == Relation::Step || self.is_beyond && self.layout == Layout::Listed)
                && self.site.as_ref().is_some_and(|site| !site.proven))
            .then(|| "unproven".into()),
            self.link.clone(),
            self.via.as_ref().map(|via| format!("via {via}")),
            (is_value && is_call_view && self.access.is_none()).then(|| "as a value".into()),
            (self.layout == Layout::Outgoing && self.count > 1).then(|| format!("{} sites", self.count)),
        ];
        remarks.into_iter().flatten().map(|remark| format!(" [{remark}]")).collect()
    }
}
