//! The text of the tests to run. There may be hundreds of files, and they must not crowd out the rest.

use rutter_changes::{TestRow, TestsToRun};
use rutter_workspace::text::{counted, some};

use super::rows::Row;

/// So many files come before the changed files, and the others after all else.
const FIRST_FILES: usize = 12;
/// When most of the suite is needed, only the nearest are worth a line.
const NEAREST_FILES: usize = 3;

/// The rows that come first, and those that come last.
pub(super) fn rows(to_run: &TestsToRun) -> (Vec<Row>, Vec<Row>) {
    let mut lines = to_run.by_file().map(TestRow::line);
    let (heading, most) =
        if to_run.is_most() { ("Nearest tests:", NEAREST_FILES) } else { ("Tests to run:", FIRST_FILES) };
    let mut first: Vec<String> = lines.by_ref().take(most).collect();
    let last: Vec<Row> =
        lines.take_while(|_| !to_run.is_most()).map(|line| Row::Line("More tests to run:", line)).collect();
    first.extend((!last.is_empty()).then(|| format!("[{} more at the end]", counted(last.len(), "file"))));
    first.extend(to_run.widening().filter(|_| !to_run.is_most()).map(|remark| format!("[{remark}]")));
    let mut first: Vec<Row> = first.into_iter().map(|line| Row::Line(heading, line)).collect();
    match to_run.short_commands() {
        Some(_) if to_run.commands.is_empty() => {}
        Some(_) => first.extend(commands(to_run)),
        None => first.push(Row::Line(COMMANDS, "[too long to show here; view=tests has them]".into())),
    }
    (first, last)
}

const COMMANDS: &str = "Commands:";

pub(super) fn commands(to_run: &TestsToRun) -> Vec<Row> {
    let left_out = &to_run.without_command;
    let remark = (!left_out.is_empty()).then(|| format!("[no runner is known for {}]", some(left_out, 3)));
    to_run.commands.iter().map(ToString::to_string).chain(remark).map(|line| Row::Line(COMMANDS, line)).collect()
}

/// What a summary says of them.
pub(super) fn count(to_run: &TestsToRun) -> String {
    if to_run.is_unknown() { "no test is known to run it".into() } else { format!("{} to run", to_run.count()) }
}
