//! `graph_query`: read-only openCypher.

mod documents;
mod layers;
mod schema;

use rutter_cypher::{ErrorKind, Limits, Query, Table};
use rutter_graph::View;
use rutter_workspace::text::{Budget, Text, say};
use rutter_workspace::{Call, Command, Error, Merge, Page, Parts, Result, Spec, Tool, Toolset, merge_fields};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// No cell is cut shorter than this many bytes to make its row fit.
const NARROWEST_CELL: usize = 24;

pub(crate) struct GraphQuery;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// Read-only openCypher. Leave it out to get the schema, with counts and examples.
    query: Option<String>,
}

#[derive(Default, Serialize, JsonSchema)]
pub(crate) struct Output {
    columns: Vec<String>,
    /// One value for each column. A node is {label, name, file, line}, and an edge {type, from, to}.
    rows: Vec<Vec<Value>>,
    /// What the rows do not show.
    caveat: Option<String>,
    /// With the schema, queries to start from.
    examples: Vec<String>,
    #[serde(flatten)]
    page: Page,
    #[serde(skip)]
    lines: Vec<String>,
}

impl Merge for Output {
    fn merge(mut parts: Parts<'_, Self>) -> Self {
        // A table's rows have no keys, so it gains a column.
        for (root, output) in &mut parts {
            output.columns.push("root".into());
            output.rows.iter_mut().for_each(|row| row.push((*root).into()));
        }
        merge_fields!(parts, {
            columns: shared, rows: list, caveat: optional_remark, examples: shared, page: nested, lines: text_only,
        })
    }
}

impl Tool for GraphQuery {
    type Args = Args;
    type Output = Output;

    const SPEC: Spec = Spec {
        brief: Some(
            "Read-only openCypher, for counts, rankings and joins that no other tool gives: MATCH \
             (c)-[:CALLS]->(f:Function) RETURN f.name, count(c).",
        ),
        budget: Some(2000),
        paged: true,
        commands: &[Command {
            name: "query",
            about: "Query the graph in Cypher, or show its schema",
            positional: &["query"],
            preset: &[],
        }],
        ..Spec::new(
            Toolset::Code,
            "graph_query",
            "Query the graph in Cypher",
            "Use for a structural question that no other tool answers: counts, rankings, joins, paths, what lacks an \
             edge. Read-only openCypher over File, Class, Function, Method and other nodes, which have name, file and \
             line, and CALLS, IMPORTS, DEFINES, INHERITS and other edges. Example: MATCH (c)-[:CALLS]->(f:Function) \
             RETURN f.name, count(c) AS n ORDER BY n DESC LIMIT 10. With no query it gives the schema.",
        )
    };

    fn run(call: &Call<'_>, args: Args) -> Result<Output> {
        let time = call.project().settings().limits.query_seconds.0;
        let limits = Limits { time, cancelled: &|| call.is_cancelled(), ..Limits::default() };
        let Some(text) = args.query.filter(|text| !text.trim().is_empty()) else {
            return call.read(|view| schema::of(call, view, limits));
        };
        rutter_locate::query::check(&text)?;
        let query = Query::parse(&text, &layers::declared()).map_err(Error::usage)?;
        let answer = call.read(|view| {
            let extras = layers::load(call, view, |layer| query.touches(layer))?;
            let table = query.run(view, &extras, limits).map_err(failure)?;
            Ok(page_of(call, view, &table, caveat(view, &query)))
        });
        // The call's own clock started first, and its message knows nothing of Cypher.
        answer.map_err(|error| if call.is_cancelled() { error.with_line(Limits::ADVICE) } else { error })
    }

    fn render(output: &Output, text: &mut Text) {
        output.lines.iter().for_each(|line| say!(text, "{line}"));
        output.page.render(text);
        output.caveat.iter().for_each(|caveat| say!(text, "{caveat}"));
    }
}

fn failure(error: rutter_cypher::Error) -> Error {
    if error.kind() == ErrorKind::Cancelled { Error::cancelled() } else { error.into() }
}

/// Having no `CALLS` edge must not read as having no caller.
fn caveat(view: &View, query: &Query) -> Option<String> {
    let misses_some = query.follows("CALLS") && !query.follows("MAY_CALL") && view.totals().possible_calls > 0;
    misses_some.then(|| "CALLS is proven calls only; [:CALLS|MAY_CALL] adds the possible ones".to_owned())
}

fn page_of(call: &Call<'_>, view: &View, table: &Table<'_>, caveat: Option<String>) -> Output {
    let mut lines = vec![table.columns().join(" | ")];
    if table.row_count() == 0 {
        lines.push(if view.is_complete() { "no rows" } else { "no rows so far" }.to_owned());
    }
    let mut budget = call.budget();
    budget.spend(|text| lines.iter().chain(&caveat).for_each(|line| say!(text, "{line}")));
    // The rest is for the line that gives the cursor.
    let room = budget.left().saturating_sub(30);
    let row = |index| (index, line_within(table, index, room));
    let (shown, page) =
        call.page(&mut budget, table.row_count(), usize::MAX, row, |text, (_, line), _| say!(text, "{line}"));
    let rows = shown.iter().map(|&(index, _)| table.json(index)).collect();
    lines.extend(shown.into_iter().map(|(_, line)| line));
    Output { columns: table.columns().to_vec(), rows, caveat, page, lines, ..Output::default() }
}

/// A row as text. Its cells are cut only if it would not fit on a page of its own.
fn line_within(table: &Table<'_>, row: usize, tokens: usize) -> String {
    /// No token of an answer is longer.
    const BYTES_FOR_EACH_TOKEN: usize = 8;
    let mut width = tokens.saturating_mul(BYTES_FOR_EACH_TOKEN).max(NARROWEST_CELL);
    loop {
        let line = table.text(row, width).join(" | ");
        if width <= NARROWEST_CELL || Budget::cost(|text| say!(text, "{line}")) <= tokens {
            return line;
        }
        width = width.min(line.len()) / 4 * 3;
    }
}
