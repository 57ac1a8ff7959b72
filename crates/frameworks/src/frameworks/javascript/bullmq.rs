//! BullMQ and Bull: a queue is a topic, to which its workers and processors subscribe.

use rutter_model::{Endpoint, LanguageId};

use super::{entry, handler, injected_by};
use crate::framework::Framework;
use crate::reader::{Reader, Site, Term};
use crate::routing::Handler;
use crate::writer::Writer;

pub(crate) static FRAMEWORK: Framework = Framework {
    words: &["bullmq", "@nestjs/bullmq", "@nestjs/bull", "add", "addBulk"],
    derive,
    ..Framework::new("BullMQ", LanguageId::JavaScript)
};

fn derive(writer: &mut Writer<'_, '_>) {
    for call in writer.calls(&["Worker"]) {
        if let [queue, work, ..] = call.term.arguments()[..]
            && writer.is(call.term, &["bullmq.Worker"])
        {
            let (queue, work) = (writer.string(queue), handler(writer, work));
            subscribe(writer, call.site, queue, &work);
        }
    }
    for processor in writer.decorated(&["Processor"]) {
        let (class, queue) = (writer.own(processor.site.within), name(writer, processor.term));
        if writer.is(processor.term, &["@nestjs/bullmq.Processor"]) {
            let work = writer.member(class, "process").map_or(Handler::Unknown, Handler::from);
            subscribe(writer, processor.site, queue, &work);
        } else if writer.is(processor.term, &["@nestjs/bull.Processor"]) {
            for process in writer.decorated(&["Process"]) {
                if class.file.def(process.site.within).parent == class.def {
                    let (job, work) = (name(writer, process.term), writer.own(process.site.within).into());
                    subscribe(writer, process.site, queue.clone().map(|queue| of_job(queue, job)), &work);
                }
            }
        }
    }
    for call in writer.calls(&["add", "addBulk", "upsertJobScheduler"]) {
        if let Some(path) = topic(writer, call.term) {
            writer.ask(call.site, Endpoint { method: Endpoint::TOPIC, path: &path });
        }
    }
}

fn subscribe(writer: &mut Writer<'_, '_>, site: Site, topic: Option<String>, work: &Handler) {
    if let Some(path) = topic {
        writer.endpoint(site, Endpoint { method: Endpoint::TOPIC, path: &path }, &[], work);
    }
}

/// What a call is given first, or as its option `name`.
fn name<'a>(reader: &mut Reader<'_, 'a>, call: Term<'a>) -> Option<String> {
    let first = *call.arguments().first()?;
    reader.string(first).or_else(|| entry(reader, first, "name").and_then(|name| reader.string(name)))
}

/// Bull has a handler for each name of a job, and BullMQ one for the whole queue.
fn of_job(queue: String, job: Option<String>) -> String {
    job.map_or_else(|| queue.clone(), |job| format!("{queue}:{job}"))
}

fn topic<'a>(reader: &mut Reader<'_, 'a>, call: Term<'a>) -> Option<String> {
    let (queue, is_bull) = (call.receiver()?, reader.is(call, &["bull.Queue.*"]));
    if !is_bull && !reader.is(call, &["bullmq.Queue.*"]) {
        return None;
    }
    let field = reader.target(queue);
    let given = field.and_then(|it| injected_by(reader, it, &["@nestjs/bull*.InjectQueue"]));
    let given = given.or_else(|| reader.follow(queue).arguments().first().copied().filter(|_| !is_bull))?;
    let job = call.arguments().first().filter(|_| is_bull).and_then(|&job| reader.string(job));
    Some(of_job(reader.string(given)?, job))
}
