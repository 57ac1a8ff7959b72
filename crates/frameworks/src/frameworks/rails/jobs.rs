//! Jobs and mailers, whose instance methods are started through their classes.

use rutter_model::{Binding, DefId};

use super::ruby::{classes, descends, is_child};
use crate::conventions::scope_of;
use crate::writer::Writer;

const JOBS: &[&str] = &["ActiveJob::Base", "Sidekiq::Job", "Sidekiq::Worker"];
const STARTERS: &[&str] = &[
    "perform_later",
    "perform_now",
    "perform_async",
    "perform_in",
    "perform_at",
    "perform_bulk",
    "perform_inline",
    "perform_sync",
];
pub(super) const MAILERS: &[&str] = &["ActionMailer::Base"];

pub(super) fn derive(writer: &mut Writer<'_, '_>) {
    for call in writer.calls(STARTERS) {
        let class = call.term.receiver().and_then(|it| if it.name() == "set" { it.receiver() } else { Some(it) });
        let Some(job) = class.and_then(|class| writer.target(class)) else { continue };
        if let Some(perform) = writer.member(job, "perform").filter(|_| descends(writer, job, JOBS))
            && writer.target(call.term).is_none()
        {
            let perform = writer.link(perform);
            writer.redirect_alone(call, perform);
        }
    }
    for class in classes(writer) {
        if is_child(class, MAILERS) {
            let base = writer.stub("Rails_Mailer", &[]);
            writer.inherit(scope_of(class), base);
        }
        if descends(writer, class, MAILERS) {
            let ty = writer.link(class);
            let instance = writer.instance(ty);
            writer.bind(scope_of(class), Binding::COMPANION, DefId::NONE, instance);
        }
    }
}
