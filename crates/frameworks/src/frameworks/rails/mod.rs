//! Rails, with the tools that its applications are tested with.

mod concerns;
mod controllers;
mod examples;
mod jobs;
mod models;
mod routes;
mod ruby;
mod schema;
mod specs;
mod translations;
mod views;

use rutter_model::LanguageId;
pub(super) use schema::column_reader;

use crate::announce::Announcements;
use crate::framework::Framework;
use crate::reader::Reader;
use crate::writer::Writer;

pub(super) static FRAMEWORK: Framework = Framework {
    // An application names neither the framework nor what it takes from it.
    paths: Some(|path| [".rb", ".erb", ".rake"].iter().any(|extension| path.ends_with(extension))),
    stubs: include_str!("rails.stub"),
    announce: Some(announce),
    derive,
    ..Framework::new("Rails", LanguageId::Ruby)
};

fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    if reader.home().family_id() == LanguageId::Ruby {
        routes::announce(reader, out);
        controllers::announce(reader, out);
        schema::announce(reader, out);
        views::announce(reader, out);
        specs::announce(reader, out);
    }
}

fn derive(writer: &mut Writer<'_, '_>) {
    if writer.home().family_id() == LanguageId::Ruby {
        routes::derive(writer);
        controllers::derive(writer);
        models::derive(writer);
        schema::derive(writer);
        translations::derive(writer);
        concerns::derive(writer);
        jobs::derive(writer);
        views::derive(writer);
        specs::derive(writer);
    }
}
