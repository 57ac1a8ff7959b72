//! Django, and Django REST framework.

mod managers;
mod models;
mod queries;
mod rest;
mod settings;
mod signals;
mod tags;
mod types;
mod urls;
mod views;

use rutter_model::LanguageId;
pub(super) use types::TEST_CASES;
pub(super) use urls::reversed;

use super::python::Class;
use crate::announce::Announcements;
use crate::framework::Framework;
use crate::reader::Reader;
use crate::writer::Writer;

pub(super) static FRAMEWORK: Framework = Framework {
    words: &[
        "django",
        "rest_framework",
        "INSTALLED_APPS",
        "Meta",
        "client",
        "objects",
        "register",
        "request",
        "send",
        "send_robust",
        "template_name",
        "urlpatterns",
    ],
    paths: Some(|path| settings::is_in_folder(path) || settings::command_name(path).is_some()),
    stubs: include_str!("django.stub"),
    announce: Some(announce),
    derive,
    ..Framework::new("Django", LanguageId::Python)
};

/// Where Django's source is in the project, its calls are ordinary code, and no name is a library's.
fn is_library(reader: &mut Reader<'_, '_>) -> bool {
    reader.module("django").is_none()
}

fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    if is_library(reader) {
        urls::announce(reader, out);
        models::announce(reader, out);
        settings::announce(reader, out);
        signals::announce(reader, out);
    }
}

fn derive(writer: &mut Writer<'_, '_>) {
    if !is_library(writer) {
        return;
    }
    let (classes, mut models) = (Class::all(writer), models::Models::default());
    urls::derive(writer);
    writer.define_tables();
    for class in &classes {
        managers::derive(writer, class);
        models::derive(writer, &mut models, class.symbol);
    }
    types::derive(writer, &classes);
    queries::derive(writer, &mut models);
    settings::derive(writer);
    signals::derive(writer);
    tags::derive(writer, &classes);
}
