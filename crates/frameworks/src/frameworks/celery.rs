//! Celery: a task is started through its methods, or by its name.

use rutter_model::LanguageId;
use rutter_resolve::Symbol;

use crate::announce::{Announcement, Announcements};
use crate::framework::Framework;
use crate::reader::{Reader, Term};
use crate::writer::Writer;

const DECORATORS: &[&str] = &["celery.shared_task", "celery.*.task", "celery.task"];
const STARTERS: &[&str] =
    &["delay", "delay_on_commit", "apply_async", "apply", "s", "si", "signature", "map", "starmap", "chunks"];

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
        for task in writer.announced(&format!("Celery {name}")).into_iter().filter_map(|it| it.symbol) {
            writer.runs(call.site, task);
        }
    }
}

fn is_task<'a>(reader: &mut Reader<'_, 'a>, symbol: Symbol<'a>) -> bool {
    reader.decorators(symbol).iter().any(|row| reader.is(Term { file: symbol.file, id: row.expr }, DECORATORS))
}
