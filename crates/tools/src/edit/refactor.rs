//! `refactor`: rename, move or delete, with every use.

use rutter_analysis::Accounts;
use rutter_changes::{CommandRow, TestRow, TestsToRun};
use rutter_edit::{Kind, Rewrite, Rules};
use rutter_graph::View;
use rutter_knowledge::{BindingKind, Reach};
use rutter_locate::find_symbols;
use rutter_memory::Target;
use rutter_model::{DefId, DefRef, FileId};
use rutter_refactor::{Context, Decisions, Outcome, Refactoring};
use rutter_workspace::text::{Text, counted, say, shorten, some};
use rutter_workspace::{Call, Command, Effect, Error, Result, Spec, Tool, Toolset};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::anchors::Carried;
use crate::knowledge::Knowledge;

const MOST_FILES_SHOWN: usize = 40;
const MOST_DOUBTS: usize = 60;
const MOST_LEFT: usize = 10;
const LONGEST_LINE: usize = 140;

pub(crate) struct Refactor;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    action: Action,
    /// What to rename or delete: name, Owner.member or path:line.
    symbol: Option<String>,
    /// The symbol's new name.
    new_name: Option<String>,
    /// The file or folder to move.
    path: Option<String>,
    /// Its new path, or a folder to move it into.
    destination: Option<String>,
    /// The places in doubt to change too: file:line, a file, a folder or all.
    #[serde(default)]
    include: Vec<String>,
    /// Those to leave as they are. The narrowest entry of the two lists decides.
    #[serde(default)]
    leave: Vec<String>,
    /// Say what would change, and change nothing.
    #[serde(default)]
    dry_run: bool,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    Rename,
    Move,
    Delete,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Output {
    /// What was asked, in a few words.
    summary: String,
    /// The restore point that undoes this. Absent if nothing was changed.
    point_id: Option<String>,
    dry_run: bool,
    files: Vec<FileRow>,
    /// Nothing is changed while there are any. Name each in `include` or `leave`.
    in_doubt: Vec<Place>,
    in_doubt_total: usize,
    /// The mentions that stay as they are, the likeliest first.
    left: Vec<Place>,
    left_total: usize,
    /// A folder that was moved, and still holds files that the index leaves out.
    remains: Option<String>,
    /// The nearest first.
    tests: Vec<TestRow>,
    commands: Vec<CommandRow>,
    #[serde(skip)]
    test_lines: Vec<String>,
    /// False if what is in doubt can only be left.
    #[serde(skip)]
    can_include: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct FileRow {
    file: String,
    moved_from: Option<String>,
    sites: usize,
}

#[derive(Serialize, JsonSchema)]
struct Place {
    file: String,
    line: u32,
    column: u32,
    reason: String,
    text: String,
}

const fn command(name: &'static str, about: &'static str, positional: &'static [&'static str]) -> Command {
    Command { name, about, positional, preset: &[] }
}

impl Tool for Refactor {
    type Args = Args;
    type Output = Output;

    const SPEC: Spec = Spec {
        effect: Effect::Destroys,
        needs_index: true,
        commands: &[
            Command {
                preset: &[("action", "rename")],
                ..command("rename", "Rename a symbol and its uses", &["symbol", "new_name"])
            },
            Command {
                preset: &[("action", "move")],
                ..command("move", "Move a file or folder, and mend imports", &["path", "destination"])
            },
            Command {
                preset: &[("action", "delete")],
                ..command("delete", "Delete a symbol that nothing uses", &["symbol"])
            },
        ],
        only_for: &[("new_name", "rename"), ("symbol", "rename"), ("path", "move"), ("destination", "move")],
        failure: Some("the places in doubt need a decision"),
        aliases: &[("from", "path"), ("to", "destination")],
        ..Spec::new(
            Toolset::Edit,
            "refactor",
            "Rename, move or delete",
            "Use this in place of sed or many edits: rename a symbol with all its uses, move a file or folder and mend the \
             imports, or delete a symbol that nothing uses. It refuses a clash, and changes nothing while a place is in \
             doubt: call again with those in include or leave. restore undoes it.",
        )
    };

    fn run(call: &Call<'_>, args: Args) -> Result<Output> {
        let unchanged = |error: Error| error.with_line("No file was changed.");
        let mut output = Output { summary: args.summary()?, dry_run: args.dry_run, ..Output::default() };
        output.can_include = !matches!(args.action, Action::Delete);
        let mut carried = Ok(Carried::default());
        let outcome = call.read(|view| {
            let outcome = super::dependents::checked(call, view, args.work_out(call, view)?, &args.leave)?;
            if let Outcome::Ready(refactoring @ Refactoring { after, changed, .. }) = &outcome {
                if !args.dry_run {
                    carried = Carried::of(call, view, refactoring);
                }
                output.set_tests(TestsToRun::of_symbols(call, after, changed, u32::MAX, |_| true));
            }
            Ok(outcome)
        });
        let refactoring = match outcome.map_err(unchanged)? {
            Outcome::Ready(refactoring) => refactoring,
            Outcome::InDoubt(places) => {
                (output.in_doubt_total, output.in_doubt) = (places.len(), Place::first(places, MOST_DOUBTS));
                return Ok(output);
            }
        };
        let (Refactoring { files, left, .. }, project) = (refactoring, call.project());
        let language = |path: &str, text: &str| project.language(path, text);
        let (point, _) = super::write(call, (Kind::Checkpoint, &output.summary), args.dry_run, |_| {
            let rules = Rules { language: &language, allow_syntax_errors: false };
            let planned = rutter_edit::plan_rewrites(project.root(), files.iter().map(|(file, _)| file), &rules);
            planned.map_err(|error| unchanged(error.into()))
        })?;
        // The files have changed, so this may not fail the call. An anchor still finds most code by its likeness.
        if let Some(Err(error)) = point.map(|_| carried.and_then(|carried| carried.store(call))) {
            log::warn!("notes were not taken along: {error}");
        }
        let moved =
            args.path.as_deref().filter(|_| point.is_some()).and_then(|path| project.root().relative(path).ok());
        output.remains = moved.filter(|path| project.root().is_folder(path)).map(|path| path.to_string());
        output.point_id = point.map(|id| id.to_string());
        output.files = files.into_iter().map(FileRow::of).collect();
        (output.left_total, output.left) = (left.len(), Place::first(left, MOST_LEFT));
        Ok(output)
    }

    fn passed(output: &Output) -> bool {
        output.in_doubt.is_empty()
    }

    fn render(output: &Output, text: &mut Text) {
        let Output { summary, files, .. } = output;
        if !output.in_doubt.is_empty() {
            let how = if output.in_doubt.iter().all(|place| place.reason.ends_with(super::dependents::ELSEWHERE)) {
                "`leave`, and then mend it there"
            } else if output.can_include {
                "`include` or `leave`"
            } else {
                "`leave` if it is no use"
            };
            let places = counted(output.in_doubt_total, "place");
            say!(
                text,
                "Nothing was changed: {places} in doubt. Call again with each in {how} (file:line, a file or all)."
            );
            return Place::render(&output.in_doubt, output.in_doubt_total, text);
        }
        let (sites, count) = (counted(files.iter().map(|it| it.sites).sum(), "site"), counted(files.len(), "file"));
        match &output.point_id {
            Some(id) => say!(text, "Done: {summary}, {sites} in {count}. To undo it, restore point {id}."),
            None => say!(text, "Dry run: {summary} would change {sites} in {count}."),
        }
        // The files that only move with their folder are no news.
        let moved = files.iter().filter(|it| it.moved_from.is_some()).count();
        let shown: Vec<&FileRow> =
            files.iter().filter(|it| it.sites > 0 || it.moved_from.is_none() || moved <= 2).collect();
        for FileRow { file, moved_from, sites } in shown.iter().take(MOST_FILES_SHOWN) {
            match moved_from.as_ref().filter(|_| moved <= 2) {
                Some(from) if *sites == 0 => say!(text, "{from} -> {file}"),
                Some(from) => say!(text, "{from} -> {file} {sites}"),
                None if *sites == 0 => say!(text, "{file} added"),
                None => say!(text, "{file} {sites}"),
            }
        }
        if shown.len() > MOST_FILES_SHOWN {
            say!(text, "[{} not shown]", counted(shown.len() - MOST_FILES_SHOWN, "file"));
        }
        output.remains.iter().for_each(|folder| say!(text, "{folder} still holds files that the index leaves out."));
        if !output.left.is_empty() {
            say!(text, "Left as they are, {}:", counted(output.left_total, "place"));
            Place::render(&output.left, output.left_total, text);
        }
        output.test_lines.iter().for_each(|line| say!(text, "{line}"));
    }
}

impl Output {
    fn set_tests(&mut self, tests: TestsToRun) {
        let files = some(tests.by_file().map(|rows| &rows[0].symbol.file), 3);
        self.test_lines = match tests.short_commands() {
            _ if tests.tests.is_empty() => Vec::new(),
            Some(commands @ [_, ..]) if tests.without_command.is_empty() => [format!("To run, {}:", tests.count())]
                .into_iter()
                .chain(commands.iter().map(ToString::to_string))
                .collect(),
            _ => vec![format!("To run, {}: {files}. code_changes view=tests has them all.", tests.count())],
        };
        (self.tests, self.commands) = (tests.tests, tests.commands);
    }
}

fn needed<'a>(value: &'a Option<String>, name: &str) -> Result<&'a str> {
    value.as_deref().map(str::trim).ok_or_else(|| Error::usage(format!("this action needs the argument `{name}`")))
}

impl Args {
    fn summary(&self) -> Result<String> {
        let given = |value, name| needed(value, name).map(|text| shorten(text, LONGEST_LINE));
        Ok(match self.action {
            Action::Rename => {
                format!("rename {} to {}", given(&self.symbol, "symbol")?, given(&self.new_name, "new_name")?)
            }
            Action::Move => {
                format!("move {} to {}", given(&self.path, "path")?, given(&self.destination, "destination")?)
            }
            Action::Delete => format!("delete {}", given(&self.symbol, "symbol")?),
        })
    }

    fn work_out(&self, call: &Call<'_>, view: &View) -> Result<Outcome> {
        if !view.is_complete() {
            return Err(Error::failed(
                "the index is not finished, so some uses may be missing; call again in a moment",
            ));
        }
        let read = |file| call.searched_text(view, file);
        let (accounts, readings) = (Accounts::new(view, &read), rutter_changes::readings(call));
        let (decisions, bound) =
            (Decisions { include: self.include.clone(), leave: self.leave.clone() }, bound_lines(call, view));
        let project = rutter_index::as_project(view, None);
        let cx = Context::new(call, (view, &project), (&accounts, &readings), &decisions, &bound);
        let symbols = || {
            let typed = needed(&self.symbol, "symbol")?;
            rutter_refactor::defined(view, typed, find_symbols(call, view, typed)?)
        };
        match self.action {
            Action::Rename => rutter_refactor::rename(&cx, &symbols()?, needed(&self.new_name, "new_name")?),
            Action::Delete => rutter_refactor::delete(&cx, &symbols()?),
            Action::Move => {
                let (root, typed) = (call.project().root(), needed(&self.destination, "destination")?);
                let (from, to) = (root.relative(needed(&self.path, "path")?)?, root.relative(typed)?);
                let loses_extension = !root.is_folder(&from) && from.name().contains('.') && !to.name().contains('.');
                rutter_refactor::move_path(&cx, &from, &to, typed.ends_with('/') || loses_extension)
            }
        }
    }
}

/// Where specs and decisions name code.
fn bound_lines(call: &Call<'_>, view: &View) -> Vec<(DefRef, FileId, u32)> {
    let Ok(knowledge) = Knowledge::open(call, view) else { return Vec::new() };
    let library = knowledge.library(Reach::Governing);
    let line = |binding: rutter_knowledge::Binding| {
        let file = view.file(library[binding.doc].path.as_deref()?).filter(|_| binding.kind == BindingKind::Named)?;
        let symbol = if let Target::Code(symbol) = binding.target { symbol } else { DefRef { file, def: DefId::NONE } };
        Some((symbol, file, binding.line))
    };
    library.bindings(|_| true).into_iter().filter_map(line).collect()
}

impl FileRow {
    fn of((Rewrite { from, to, .. }, sites): (Rewrite, usize)) -> Self {
        Self { file: to.to_string(), moved_from: from.filter(|from| *from != to).map(|from| from.to_string()), sites }
    }
}

impl Place {
    fn first(places: Vec<rutter_refactor::Place>, most: usize) -> Vec<Self> {
        let row = |rutter_refactor::Place { file, line, column, reason, text }| Self {
            file,
            line,
            column,
            reason,
            text: shorten(&text, LONGEST_LINE).into_owned(),
        };
        places.into_iter().take(most).map(row).collect()
    }

    fn render(places: &[Self], total: usize, text: &mut Text) {
        for Self { file, line, column, reason, text: code } in places {
            let shares_line = places.iter().filter(|it| (&it.file, it.line) == (file, *line)).count() > 1;
            let column = if shares_line { format!(":{column}") } else { String::new() };
            say!(text, "{file}:{line}{column} [{reason}] {code}");
        }
        if total > places.len() {
            say!(text, "[{} more]", total - places.len());
        }
    }
}
