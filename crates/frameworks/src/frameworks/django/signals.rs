//! Signals: whoever sends one runs its receivers, and so does saving or deleting a model.

use rutter_model::{ExprId, Kind};
use rutter_resolve::Symbol;

use crate::announce::{Address, Announcement, Announcements};
use crate::frameworks::python::{self, keyword, owner_of, scope_of, site_of};
use crate::reader::{Reader, Site, Term};
use crate::writer::{Definition, Writer};

/// The signals of Django's that a method of a model sends.
const OF_MODELS: &[(&str, &str)] =
    &[("pre_save", "save"), ("post_save", "save"), ("pre_delete", "delete"), ("post_delete", "delete")];

fn topic(signal: Symbol<'_>) -> String {
    format!("Django signal {}", Address::from(signal))
}

fn model_topic(model: Symbol<'_>, method: &str) -> String {
    format!("{} {method}", topic(model))
}

/// The project's own signal that a term names.
fn own_signal<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>) -> Option<Symbol<'a>> {
    let signal = reader.target(term)?;
    python::value(reader, signal).filter(|&made| reader.is(made, &["django.*Signal"])).map(|_| signal)
}

pub(super) fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    let mut connections = Vec::new();
    for decorator in reader.decorated(&["receiver"]) {
        let signals = reader.argument(decorator.term, 0, "signal").filter(|_| reader.is(decorator.term, &["django.*"]));
        let (signals, sender) = (signals.map(|it| reader.items(it)), keyword(decorator.term, "sender"));
        connections.extend(signals.into_iter().flatten().map(|it| (it, reader.own(decorator.site.within), sender)));
    }
    for call in reader.calls(&["connect"]) {
        let receiver = reader.argument(call.term, 0, "receiver").and_then(|it| reader.target(it));
        let sender = reader.argument(call.term, 1, "sender");
        connections.extend(call.term.receiver().zip(receiver).map(|(signal, receiver)| (signal, receiver, sender)));
    }
    for (signal, receiver, sender) in connections {
        let sender = sender.and_then(|sender| python::class_named(reader, sender));
        let method =
            OF_MODELS.iter().find(|(name, _)| *name == signal.name()).filter(|_| reader.is(signal, &["django.*"]));
        if let Some(((_, method), model)) = method.zip(sender) {
            out.add(&model_topic(model, method), Announcement::of(receiver));
        } else if let Some(signal) = own_signal(reader, signal) {
            let texts = sender.map(|sender| Address::from(sender).to_string()).into_iter().collect();
            out.add(&topic(signal), Announcement { texts, ..Announcement::of(receiver) });
        }
    }
}

pub(super) fn derive(writer: &mut Writer<'_, '_>) {
    for call in writer.calls(&["send", "send_robust", "asend", "asend_robust"]) {
        let Some(signal) = call.term.receiver().and_then(|signal| own_signal(writer, signal)) else { continue };
        let sender = writer.argument(call.term, 0, "sender").and_then(|sender| python::class_named(writer, sender));
        let sender = sender.map(|sender| Address::from(sender).to_string());
        for Announcement { symbol, texts } in writer.announced(&topic(signal)) {
            let is_for_another = sender.as_ref().zip(texts.first()).is_some_and(|(sender, wanted)| sender != wanted);
            symbol.filter(|_| !is_for_another).into_iter().for_each(|receiver| writer.runs(call.site, receiver));
        }
    }
}

/// Whether a method of a model has receivers.
pub(super) fn is_heard(writer: &mut Writer<'_, '_>, model: Symbol<'_>, method: &str) -> bool {
    !writer.announced(&model_topic(model, method)).is_empty()
}

/// A model's own `save` or `delete` runs the receivers. If it inherits that, it is given one which runs both.
pub(super) fn of_model<'a>(writer: &mut Writer<'_, 'a>, model: Symbol<'a>) {
    for name in ["save", "delete"] {
        let receivers = writer.announced(&model_topic(model, name));
        if receivers.is_empty() {
            continue;
        }
        let site = match writer.member(model, name) {
            Some(own) if owner_of(own) == Some(model) => site_of(own),
            inherited => {
                let (line, signature) = (site_of(model).line, format!("{name}(), which sends signals"));
                let definition = Definition { signature: &signature, ..Definition::new(Kind::Method, name, line) };
                let site = Site { within: writer.method(scope_of(model), definition, ExprId::NONE), ..site_of(model) };
                inherited.into_iter().for_each(|inherited| writer.runs(site, inherited));
                site
            }
        };
        receivers.into_iter().filter_map(|it| it.symbol).for_each(|receiver| writer.runs(site, receiver));
    }
}
