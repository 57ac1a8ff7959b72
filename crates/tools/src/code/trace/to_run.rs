//! `view=tests`: the selection that `code_changes` would make, for an edit of the symbol.

use rutter_changes::{TestRow, TestsToRun};
use rutter_graph::View;
use rutter_locate::{PathFilter, Symbol};
use rutter_model::DefRef;
use rutter_workspace::Call;
use rutter_workspace::text::{Text, say, so_far};

use super::rows::Row;
use super::{Args, Output, Subject};

/// A row, with the index of its subject and of its file's line in the text.
type Listed<'a> = (usize, usize, &'a TestRow);

pub(super) fn trace(call: &Call<'_>, view: &View, args: &Args, symbols: &[DefRef], filter: &PathFilter) -> Output {
    let select = |&symbol: &DefRef| {
        TestsToRun::of_symbols(call, view, &[symbol], args.depth.unwrap_or(u32::MAX), |path| filter.matches(path))
    };
    let selections: Vec<TestsToRun> = symbols.iter().map(select).collect();
    let subject =
        |(&symbol, to_run)| Subject { symbol: Symbol::of(view, symbol), summary: summary(view, args, to_run) };
    let subjects: Vec<Subject> = symbols.iter().zip(&selections).map(subject).collect();
    call.check_health(view, symbols.iter().map(|symbol| symbol.file));

    let (mut listed, mut lines) = (Vec::<Listed<'_>>::new(), Vec::new());
    for (index, to_run) in selections.iter().enumerate() {
        let of = if symbols.len() > 1 { format!(" [for {}]", subjects[index].symbol) } else { String::new() };
        for rows in to_run.by_file() {
            let wanted = rows.iter().filter(|row| !args.possible || !row.is_proven());
            listed.extend(wanted.map(|row| (index, lines.len(), row)));
            lines.push((rows, of.clone()));
        }
    }
    // A file's line stands for all its rows.
    let line = |&(_, line, _): &Listed<'_>, previous: Option<&Listed<'_>>| {
        let (rows, of) = &lines[line];
        previous.is_none_or(|previous| previous.1 != line).then(|| TestRow::line(rows) + of)
    };
    let short = selections.iter().filter(|_| call.is_first_page()).filter_map(TestsToRun::short_commands);
    let commands: Vec<_> = short.flatten().cloned().collect();
    let command_lines: Vec<String> = commands.iter().map(|command| format!("$ {command}")).collect();

    let mut budget = call.budget();
    budget.spend(|text| subjects.iter().for_each(|subject| subject.render(text)));
    let has_room = budget.try_spend(|text| command_lines.iter().for_each(|line| say!(text, "{line}")));
    let render = |text: &mut Text, row: &Listed<'_>, previous: Option<&Listed<'_>>| {
        line(row, previous).into_iter().for_each(|line| say!(text, "{line}"));
    };
    let (shown, page) = call.page(&mut budget, listed.len(), args.limit.unwrap_or(usize::MAX), |at| listed[at], render);
    let shown_lines = rutter_workspace::text::with_previous(&shown).filter_map(|(row, previous)| line(row, previous));
    let test_lines = shown_lines.chain(command_lines.into_iter().filter(|_| has_room)).collect();
    let rows = shown.iter().map(|&(subject, _, row)| Row::of_test(row, subject)).collect();
    let (results, possible) = if args.possible { (Vec::new(), rows) } else { (rows, Vec::new()) };
    let possible_total = if args.possible { listed.len() } else { 0 };
    let commands = selections.iter().filter(|_| call.is_first_page()).flat_map(|it| it.commands.clone()).collect();
    Output {
        view: args.view,
        symbols: subjects,
        results,
        possible,
        possible_total,
        commands,
        test_lines,
        page,
        ..Output::default()
    }
}

fn summary(view: &View, args: &Args, to_run: &TestsToRun) -> String {
    let within = args.depth.map(|depth| format!(" within {depth} hops")).unwrap_or_default();
    let found = match &to_run.tests[..] {
        [] if args.path.is_some() => "no test in that path is known to run it".into(),
        [] if to_run.is_unknown() => "no test is known to run it".into(),
        [] => "no test reaches it".into(),
        _ => to_run.count(),
    };
    let widening = to_run.widening().map(|remark| format!("; {remark}")).unwrap_or_default();
    format!("{found}{within}{}{widening}", so_far(view))
}
