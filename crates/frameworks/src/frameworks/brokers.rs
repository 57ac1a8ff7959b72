//! The clients of Kafka, NATS, Redis, AMQP, MQTT and Pub/Sub, which all publish and subscribe by a topic's name.

use rutter_model::{DefId, Endpoint, Expr, Role};

use super::SERVICES;
use crate::framework::Framework;
use crate::reader::{Call, Reader, Term};
use crate::routing::Handler;
use crate::writer::Writer;

/// What the path of a client library has in it, in lower case.
const LIBRARIES: &[&str] = &["kafka", "nats", "redis", "amqp", "pika", "mqtt", "pubsub", "rabbit"];
const CALLS: &[&str] = &[
    "publish",
    "Publish",
    "basic_publish",
    "produce",
    "Produce",
    "sendToQueue",
    "convertAndSend",
    "WriteMessages",
    "send",
    "send_and_wait",
    "subscribe",
    "Subscribe",
    "QueueSubscribe",
    "basic_consume",
    "consume",
    "Consume",
    "KafkaConsumer",
    "NewReader",
];
/// What the calls that subscribe have in their names, in lower case. The others publish.
const SUBSCRIBING: &[&str] = &["subscribe", "consume", "reader"];
const OPTIONS: &[&str] = &["topic", "Topic", "topics", "routing_key", "queue", "channel", "subject"];

pub(super) static FRAMEWORK: Framework = Framework { words: CALLS, derive, ..Framework::across("broker", SERVICES) };

fn derive(writer: &mut Writer<'_, '_>) {
    for call in writer.calls(CALLS) {
        let topics = topics(writer, call.term);
        if topics.is_empty() || !is_of_a_broker(writer, call) {
            continue;
        }
        for topic in topics {
            let endpoint = Endpoint { method: Endpoint::TOPIC, path: &topic };
            if !SUBSCRIBING.iter().any(|word| call.name.to_ascii_lowercase().contains(word)) {
                writer.ask(call.site, endpoint);
            } else {
                let handler = handler(writer, call);
                writer.endpoint(call.site, endpoint, &[], &handler);
            }
        }
    }
}

/// A client is often handed in with no type, so it is enough that the file imports a broker and the call is not the project's.
fn is_of_a_broker<'a>(reader: &mut Reader<'_, 'a>, call: Call<'a>) -> bool {
    let is_library = |path: &String| LIBRARIES.iter().any(|name| path.to_ascii_lowercase().contains(name));
    let (home, receiver) = (reader.home(), call.term.receiver().map_or("", Term::name).to_ascii_lowercase());
    let is_telling = call.name != "send" || ["producer", "template", "kafka"].iter().any(|end| receiver.ends_with(end));
    let mut imports = home.refs().iter().filter(|it| it.role() == Role::Import);
    is_telling
        && reader.target(call.term).is_none()
        && imports.any(|import| reader.paths(home, import.expr).iter().any(is_library))
}

fn topics<'a>(reader: &mut Reader<'_, 'a>, call: Term<'a>) -> Vec<String> {
    let named = OPTIONS.iter().find_map(|name| reader.option(call, name));
    let given = named.into_iter().chain(call.positional().into_iter().take(2));
    let mut each = given.map(|given| reader.strings(given));
    let mut topics = each.find(|topics| topics.iter().any(|it| !it.is_empty())).unwrap_or_default();
    topics.retain(|topic| {
        !topic.is_empty() && !topic.contains(char::is_whitespace) && rutter_secrets::mask(topic) == *topic
    });
    topics
}

/// With none given, messages go to the function that subscribes.
fn handler<'a>(reader: &mut Reader<'_, 'a>, call: Call<'a>) -> Handler {
    for argument in call.term.arguments().into_iter().skip(1).rev() {
        let argument = if let Expr::Named { value, .. } = argument.expr() { argument.at(value) } else { argument };
        let is_function = |symbol: rutter_resolve::Symbol<'_>| symbol.row().is_some_and(|def| def.kind().is_callable());
        if matches!(argument.expr(), Expr::Function(_)) || reader.target(argument).is_some_and(is_function) {
            return Handler::of(reader, argument);
        }
    }
    if call.site.within == DefId::NONE { Handler::Unknown } else { reader.own(call.site.within).into() }
}
