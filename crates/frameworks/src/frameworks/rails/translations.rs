//! The keys of `t` and `I18n.t`.

use rutter_model::Listing;

use super::ruby::{bare_scope, words};
use super::views::view_name;
use crate::catalogues::KeyUse;
use crate::reader::Call;
use crate::writer::Writer;

/// The groups that Rails and its usual gems bring keys for.
#[rustfmt::skip]
const FOREIGN: &[&str] = &[
    "activemodel", "activerecord", "date", "datetime", "devise", "doorkeeper", "errors", "helpers", "number", "simple_form", "support",
    "time", "views",
];

pub(super) fn derive(writer: &mut Writer<'_, '_>) {
    let mut calls = writer.calls(&["t", "t!", "translate", "translate!"]);
    calls.retain(|call| {
        bare_scope(call.term).is_some()
            || call.term.receiver().is_some_and(|it| matches!(it.name(), "I18n" | "helpers"))
    });
    if calls.is_empty() || !writer.catalogues().iter().any(|path| is_catalogue(path)) {
        return;
    }
    for call in calls {
        let Some(&key) = call.term.positional().first() else { continue };
        let scopes = writer.option(call.term, "scope").map(|scope| writer.items(scope)).unwrap_or_default();
        let mut written = Vec::from_iter(scopes.into_iter().chain([key]).map(|part| writer.template(part))).join(".");
        let mut is_required = writer.option(call.term, "default").is_none() && writer.target(call.term).is_none();
        if words(writer, call.term).first().is_some_and(|key| key.starts_with('.')) {
            let Some(scope) = lazy_scope(writer, call) else { continue };
            written = scope + &written;
            // A controller's key is that of the action which runs, and else its own.
            is_required &= view_name(writer.home().path()).is_some();
        }
        let required =
            Some(Listing::TRANSLATIONS).filter(|_| is_required && !FOREIGN.contains(&Listing::group(&written)));
        writer.refer_to_key(
            &KeyUse { site: call.site, written: &written, path: &written, endings: &[], required },
            is_catalogue,
        );
    }
}

fn is_catalogue(path: &str) -> bool {
    path.ends_with(".yml") || path.ends_with(".yaml")
}

/// What a key that starts with a dot lies in.
fn lazy_scope(writer: &Writer<'_, '_>, call: Call<'_>) -> Option<String> {
    let home = writer.home();
    if let Some(view) = view_name(home.path()) {
        return Some(view.replace("/_", "/").replace('/', "."));
    }
    let (_, name) = home.path().split_once("app/controllers/").or_else(|| home.path().split_once("app/mailers/"))?;
    let action = home.str(home.def(call.site.within.get()?).name);
    Some(format!("{}.{action}", name.trim_end_matches(".rb").trim_end_matches("_controller").replace('/', ".")))
}
