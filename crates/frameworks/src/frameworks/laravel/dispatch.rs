//! Jobs, which run their `handle`, and events, which run their listeners'.

use rutter_model::{CompoundKind, Expr};
use rutter_resolve::Symbol;

use super::php::{callable, class_of, classes, facade_calls, helper_calls, methods};
use crate::announce::{Address, Announcement, Announcements};
use crate::reader::{Reader, Site, Term};
use crate::writer::Writer;

const STARTERS: &[&str] =
    &["dispatch", "dispatchSync", "dispatchNow", "dispatchIf", "dispatchUnless", "dispatchAfterResponse"];
const JOBS: &[&str] = &["Illuminate.Foundation.Bus.Dispatchable", "Illuminate.Foundation.Queue.Queueable"];

fn topic(event: Symbol<'_>) -> String {
    format!("Laravel event {}", Address::from(event))
}

fn handler<'a>(reader: &mut Reader<'_, 'a>, class: Symbol<'a>) -> Option<Symbol<'a>> {
    reader.member(class, "handle").or_else(|| reader.member(class, "__invoke"))
}

pub(super) fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    let mut pairs =
        Vec::from_iter(facade_calls(reader, "Event", &["listen"]).into_iter().map(|call| call.term.positional()));
    for provider in reader.heirs_of(&["Illuminate.Foundation.Support.Providers.EventServiceProvider"]) {
        let listed = reader
            .member(provider, "listen")
            .and_then(|field| Some(Term { file: field.file, id: reader.value_of(field)? }));
        let entries = listed.and_then(|map| reader.follow(map).parts(CompoundKind::Map)).unwrap_or_default();
        pairs.extend(entries.into_iter().filter_map(|entry| entry.parts(CompoundKind::Entry)));
    }
    for pair in pairs {
        let [event, listeners] = pair[..] else { continue };
        let Some(event) = class_of(reader, event) else { continue };
        for listener in reader.items(listeners) {
            let method = match callable(listener) {
                Some(method) => reader.target(method),
                None => class_of(reader, listener).and_then(|class| handler(reader, class)),
            };
            method.into_iter().for_each(|method| out.add(&topic(event), Announcement::of(method)));
        }
    }
    // It discovers the listeners in this folder by the type of their first parameter.
    let is_searched = reader.home().path().contains("app/Listeners/");
    for class in classes(reader).into_iter().filter(|_| is_searched) {
        for method in methods(reader, class)
            .into_iter()
            .filter(|it| it.name().text.starts_with("handle") || it.name().text == "__invoke")
        {
            let event = reader
                .params(method)
                .first()
                .and_then(|first| class_of(reader, Term { file: method.file, id: first.value }));
            event.into_iter().for_each(|event| out.add(&topic(event), Announcement::of(method)));
        }
    }
}

pub(super) fn derive(writer: &mut Writer<'_, '_>) {
    for call in writer.calls(STARTERS) {
        let named = call.term.receiver().filter(|it| !matches!(it.expr(), Expr::Call { .. }));
        let Some(class) = named.filter(|_| writer.target(call.term).is_none()).and_then(|it| class_of(writer, it))
        else {
            continue;
        };
        if writer.inherits(class, JOBS) {
            run_job(writer, call.site, class);
        } else if writer.inherits(class, &["Illuminate.Foundation.Events.Dispatchable"]) {
            fire(writer, call.site, class);
        }
    }
    let jobs = [helper_calls(writer, &["dispatch", "dispatch_sync"]), facade_calls(writer, "Bus", STARTERS)].concat();
    let events = [helper_calls(writer, &["event", "broadcast"]), facade_calls(writer, "Event", &["dispatch"])].concat();
    for (calls, is_job) in [(jobs, true), (events, false)] {
        for call in calls {
            match call.term.positional().first().and_then(|&first| class_of(writer, first)) {
                Some(job) if is_job => run_job(writer, call.site, job),
                Some(event) => fire(writer, call.site, event),
                None => {}
            }
        }
    }
}

fn run_job<'a>(writer: &mut Writer<'_, 'a>, site: Site, job: Symbol<'a>) {
    handler(writer, job).into_iter().for_each(|method| writer.runs(site, method));
}

fn fire(writer: &mut Writer<'_, '_>, site: Site, event: Symbol<'_>) {
    let mut listeners = Vec::from_iter(writer.announced(&topic(event)).into_iter().filter_map(|it| it.symbol));
    listeners.sort_by_key(Address::to_string);
    listeners.dedup();
    listeners.into_iter().for_each(|listener| writer.runs(site, listener));
}
