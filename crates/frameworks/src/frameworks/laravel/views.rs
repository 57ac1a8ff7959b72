//! The way from `view('shop.cart')`, and from Blade's `@include` and `@extends`, to the template.

use rutter_model::{DefId, Listing};

use super::php::{facade_calls, helper_calls};
use crate::announce::{Announcement, Announcements};
use crate::conventions::{lack_template, render};
use crate::reader::Reader;
use crate::writer::Writer;

pub(super) fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    if let Some((_, rest)) = reader.home().path().split_once("resources/views/") {
        let name = rest.trim_end_matches(".php").trim_end_matches(".blade").replace('/', ".");
        out.add(&format!("Laravel view {name}"), Announcement::of(reader.own(DefId::NONE)));
        out.mark(&Listing::TEMPLATES.listed());
    }
}

pub(super) fn derive(writer: &mut Writer<'_, '_>) {
    for call in [helper_calls(writer, &["view", "View"]), facade_calls(writer, "View", &["make"])].concat() {
        // `@includeWhen` has its condition first.
        if let Some(name) = call.term.positional().into_iter().take(2).find_map(|name| writer.string(name))
            && !render(writer, call.site, &format!("Laravel view {}", name.replace('/', ".")))
            && !name.contains("::")
            && call.name != "View"
        {
            lack_template(writer, call.site, &name);
        }
    }
}
