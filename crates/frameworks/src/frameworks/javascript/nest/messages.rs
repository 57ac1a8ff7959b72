//! Events within an application, and the messages of microservices.

use rutter_model::Endpoint;

use crate::announce::{Announcement, Announcements};
use crate::reader::{Reader, Term};
use crate::writer::Writer;

const EMITTERS: &[&str] = &["@nestjs/event-emitter.EventEmitter2.*", "eventemitter2.*"];

fn topic(event: &str) -> String {
    format!("NestJS event {event}")
}

pub(super) fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    for listener in reader.decorated(&["OnEvent"]) {
        let event = listener.term.arguments().first().and_then(|&event| reader.string(event));
        if let Some(event) = event.filter(|_| reader.is(listener.term, &["@nestjs/event-emitter.OnEvent"])) {
            out.add(&topic(&event), Announcement::of(reader.own(listener.site.within)));
        }
    }
}

pub(super) fn derive(writer: &mut Writer<'_, '_>) {
    for call in writer.calls(&["emit", "emitAsync", "send"]) {
        let Some(&first) = call.term.arguments().first() else { continue };
        if writer.is(call.term, &["@nestjs/microservices.Client*"]) {
            if let Some(path) = pattern(writer, first) {
                writer.ask(call.site, Endpoint { method: Endpoint::TOPIC, path: &path });
            }
        } else if writer.is(call.term, EMITTERS)
            && let Some(event) = writer.string(first)
        {
            for listener in writer.announced(&topic(&event)).into_iter().filter_map(|it| it.symbol) {
                writer.runs(call.site, listener);
            }
        }
    }
    for decorator in writer.decorated(&["MessagePattern", "EventPattern"]) {
        let given = decorator.term.arguments().first().copied();
        let Some(given) = given.filter(|_| writer.is(decorator.term, &["@nestjs/microservices.*"])) else { continue };
        let handler = writer.own(decorator.site.within).into();
        for each in writer.items(given) {
            if let Some(path) = pattern(writer, each) {
                writer.endpoint(decorator.site, Endpoint { method: Endpoint::TOPIC, path: &path }, &[], &handler);
            }
        }
    }
}

/// A pattern is a string, or an object whose order does not count.
fn pattern<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>) -> Option<String> {
    let mut entries = reader.entries(term);
    if entries.is_empty() {
        return reader.string(term);
    }
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    let pairs = entries.into_iter().map(|(key, value)| Some(format!("{key}={}", reader.string(value)?)));
    Some(pairs.collect::<Option<Vec<_>>>()?.join(","))
}
