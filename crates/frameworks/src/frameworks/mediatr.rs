//! MediatR: a request or a notification goes to the handlers of its type.

use rutter_model::LanguageId;
use rutter_resolve::Symbol;

use crate::announce::{Address, Announcement, Announcements};
use crate::framework::Framework;
use crate::reader::{Reader, matches_any};
use crate::writer::Writer;

const HANDLERS: &[&str] = &["*IRequestHandler", "*INotificationHandler", "*IStreamRequestHandler"];
const SENDERS: &[&str] = &["*IMediator", "*ISender", "*IPublisher"];

pub(super) static FRAMEWORK: Framework = Framework {
    words: &["IRequestHandler", "INotificationHandler", "IStreamRequestHandler", "Send", "Publish", "CreateStream"],
    announce: Some(announce),
    derive,
    ..Framework::new("MediatR", LanguageId::CSharp)
};

fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    for handler in reader.heirs_of(HANDLERS) {
        let mut methods = reader.members(handler);
        methods.retain(|member| member.name().text == "Handle");
        let handled = reader.ancestors(handler).into_iter().filter(|ty| matches_any(&ty.path, HANDLERS));
        let messages = Vec::from_iter(handled.filter_map(|ty| *ty.arguments.first()?));
        for method in methods {
            let taken = reader.params(method).first().map(|first| reader.types(method.file, first.value));
            let message = taken.and_then(|types| types.first()?.symbol).filter(|it| messages.contains(it));
            message.into_iter().for_each(|message| out.add(&topic(message), Announcement::of(method)));
        }
    }
}

fn topic(message: Symbol<'_>) -> String {
    format!("MediatR {}", Address::from(message))
}

fn derive(writer: &mut Writer<'_, '_>) {
    for call in writer.calls(&["Send", "Publish", "CreateStream"]) {
        let (Some(sender), Some(&message)) = (call.term.receiver(), call.term.positional().first()) else { continue };
        if !writer.types(sender.file, sender.id).iter().any(|ty| matches_any(&ty.path, SENDERS)) {
            continue;
        }
        if let Some(message) = writer.types(message.file, message.id).first().and_then(|own| own.symbol) {
            let handlers = writer.announced(&topic(message)).into_iter().filter_map(|it| it.symbol);
            handlers.for_each(|handler| writer.runs(call.site, handler));
        }
    }
}
