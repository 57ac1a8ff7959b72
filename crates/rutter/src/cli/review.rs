//! `rutter review`, which is also the group of the review tools' commands.

use clap::{Arg, ArgAction};
use rutter_changes::{ReportFormat, Verdict};
use rutter_workspace::Error;

use super::{Builtin, root_flag, switch, with_workspace};

pub(super) const COMMAND: Builtin = Builtin {
    name: "review",
    define: |command| {
        let base = "Check all since HEAD forked from this branch, tag or commit [default: uncommitted work]";
        let exclude = "Pass over the files that match, from the root. It may be repeated";
        let format = Arg::new("format").long("format").value_name("FORMAT").value_parser(["text", "json", "sarif"]);
        command.about("Check a diff, and exit with 1 unless it passes; or keep a review in steps").args([
            Arg::new("base").long("base").value_name("REF").help(base),
            Arg::new("exclude").long("exclude").value_name("GLOB").action(ArgAction::Append).help(exclude),
            format.ignore_case(true).default_value("text").help("How to write the findings"),
            switch("json", "The same as --format json").conflicts_with_all(["format", "sarif"]),
            switch("sarif", "The same as --format sarif").conflicts_with("format"),
            root_flag(),
        ])
    },
    run: |matches| {
        let given = |name| matches.get_one::<String>(name).map(String::as_str).filter(|value| !value.is_empty());
        let asks_for = |name| matches.get_flag(name) || given("format").is_some_and(|it| it.eq_ignore_ascii_case(name));
        let formats = [("json", ReportFormat::Json), ("sarif", ReportFormat::Sarif)];
        let format = formats.into_iter().find(|&(name, _)| asks_for(name)).map_or(ReportFormat::Text, |(_, it)| it);
        with_workspace(matches, |workspace, terminal| {
            let exclude: Vec<&str> =
                matches.get_many::<String>("exclude").into_iter().flatten().map(String::as_str).collect();
            let (report, verdict) = rutter_changes::review_diff(workspace, given("base"), &exclude, format, terminal)?;
            terminal.print(&report)?;
            match verdict {
                Verdict::Pass => Ok(()),
                Verdict::Incomplete => Err(Error::failed(
                    "some source was not checked, or is left to check; mend the cause, or read it yourself and pass `--exclude GLOB`",
                )),
                Verdict::NeedsWork => Err(Error::failed(
                    "fix each critical or high finding, or waive it with the comment `rutter: allow RULE`",
                )),
            }
        })
    },
};
