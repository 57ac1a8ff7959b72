//! Laravel.

mod container;
mod dispatch;
mod eloquent;
mod keys;
mod php;
mod routes;
mod stubs;
mod tables;
mod types;
mod views;

pub(super) use keys::is_config;
use rutter_model::LanguageId;

use crate::announce::Announcements;
use crate::framework::Framework;
use crate::reader::Reader;
use crate::writer::Writer;

pub(super) static FRAMEWORK: Framework = Framework {
    // Its helpers need no import, and a class may have all of it through a parent.
    paths: Some(|path| path.ends_with(".php")),
    stubs: stubs::STUBS,
    announce: Some(announce),
    derive,
    ..Framework::new("Laravel", LanguageId::Php)
};

fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    if reader.home().family_id() == LanguageId::Php {
        routes::announce(reader, out);
        eloquent::announce(reader, out);
        container::announce(reader, out);
        dispatch::announce(reader, out);
        views::announce(reader, out);
    }
}

fn derive(writer: &mut Writer<'_, '_>) {
    if writer.home().family_id() == LanguageId::Php {
        routes::derive(writer);
        types::derive(writer);
        eloquent::derive(writer);
        tables::derive(writer);
        keys::derive(writer);
        container::derive(writer);
        dispatch::derive(writer);
        views::derive(writer);
    }
}
