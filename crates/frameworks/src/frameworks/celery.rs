//! Celery: a task is started through its methods, by its name, or on a schedule.

use rutter_model::{LanguageId, Name};
use rutter_resolve::Symbol;

use super::python;
use crate::announce::{Announcement, Announcements};
use crate::framework::Framework;
use crate::reader::{Reader, Site, Term};
use crate::writer::Writer;

const DECORATORS: &[&str] = &["celery.shared_task", "celery.*.task", "celery.task"];
const STARTERS: &[&str] =
    &["delay", "delay_on_commit", "apply_async", "apply", "s", "si", "signature", "map", "starmap", "chunks"];
const SCHEDULES: &[&str] = &["beat_schedule", "CELERY_BEAT_SCHEDULE", "CELERYBEAT_SCHEDULE"];

pub(super) static FRAMEWORK: Framework = Framework {
    words: &[
        "shared_task",
        "task",
        "send_task",
        "delay",
        "delay_on_commit",
        "apply_async",
        "apply",
        "s",
        "si",
        "signature",
        "starmap",
        "chunks",
    ],
    announce: Some(announce),
    derive,
    ..Framework::new("Celery", LanguageId::Python)
};

/// A task's name is the one that it is given, or else its module's and its own.
fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    for decorator in reader.decorated(&["shared_task", "task"]) {
        if !reader.is(decorator.term, DECORATORS) {
            continue;
        }
        let task = reader.own(decorator.site.within);
        let given = reader.option(decorator.term, "name").and_then(|name| reader.string(name));
        let module = task.file.path().trim_end_matches(".py").trim_end_matches("/__init__").replace('/', ".");
        let name = given.unwrap_or_else(|| format!("{}.{}", module.trim_start_matches("src."), task.name().text));
        out.add(&format!("Celery {name}"), Announcement::of(task));
    }
}

fn derive(writer: &mut Writer<'_, '_>) {
    for call in writer.calls(STARTERS) {
        let task = call.term.receiver().and_then(|receiver| writer.target(receiver));
        if let Some(task) = task.filter(|&task| is_task(writer, task)) {
            let callee = writer.link(task);
            // What it gives is a promise or a signature, and not the task's result.
            writer.redirect_alone(call, callee);
        }
    }
    for call in writer.calls(&["send_task", "signature"]) {
        let name = writer.argument(call.term, 0, "name").and_then(|name| writer.string(name));
        let Some(name) = name.filter(|_| writer.is(call.term, &["celery.*"])) else { continue };
        run_named(writer, call.site, &name);
    }
    for (site, schedule) in schedules(writer) {
        for (_, entry) in writer.entries(schedule) {
            let task = writer.entries(entry).into_iter().find(|(key, _)| key == "task");
            task.and_then(|(_, name)| writer.string(name)).into_iter().for_each(|name| run_named(writer, site, &name));
        }
    }
}

fn run_named(writer: &mut Writer<'_, '_>, site: Site, name: &str) {
    for task in writer.announced(&format!("Celery {name}")).into_iter().filter_map(|it| it.symbol) {
        writer.runs(site, task);
    }
}

/// What a variable of the settings, or an application's `conf`, is given as the schedule of periodic tasks.
fn schedules<'a>(reader: &mut Reader<'_, 'a>) -> Vec<(Site, Term<'a>)> {
    let (home, mut found) = (reader.home(), Vec::new());
    for row in SCHEDULES.iter().flat_map(|name| home.bindings_of(Name::new(name))) {
        found.push((python::site_of(reader.own(row.def)), reader.term(row.value)));
    }
    for row in home.assignments().iter().filter(|row| SCHEDULES.contains(&reader.term(row.target).name())) {
        let written = home.refs().iter().find(|it| it.expr == row.target);
        found.extend(
            written.map(|it| (Site { line: it.line, column: it.column, within: it.within }, reader.term(row.value))),
        );
    }
    found
}

fn is_task<'a>(reader: &mut Reader<'_, 'a>, symbol: Symbol<'a>) -> bool {
    reader.decorators(symbol).iter().any(|row| reader.is(Term { file: symbol.file, id: row.expr }, DECORATORS))
}
