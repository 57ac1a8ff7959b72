//! The keys of `config`, and of `__` and `trans`. Each starts with the name of its file.

use rutter_model::Listing;

use super::php::{facade_calls, helper_calls};
use crate::catalogues::KeyUse;
use crate::writer::Writer;

/// The groups of translations that the framework has a file of its own for.
const FOREIGN: &[&str] = &["auth", "pagination", "passwords", "validation"];

pub(crate) fn is_config(path: &str) -> bool {
    path.rsplit('/').nth(1).is_some_and(|folder| folder.eq_ignore_ascii_case("config"))
}

pub(super) fn derive(writer: &mut Writer<'_, '_>) {
    let getters = ["get", "has", "string", "integer", "boolean", "array"];
    let mut settings = [helper_calls(writer, &["config"]), facade_calls(writer, "Config", &getters)].concat();
    settings.extend(
        writer
            .calls(&getters)
            .into_iter()
            .filter(|call| call.term.receiver().is_some_and(|it| it.name() == "config" && it.receiver().is_none())),
    );
    let texts =
        [helper_calls(writer, &["__", "trans", "trans_choice"]), facade_calls(writer, "Lang", &["get", "choice"])];
    let all = Vec::from_iter(
        settings.into_iter().map(|it| (it, true)).chain(texts.concat().into_iter().map(|it| (it, false))),
    );
    let catalogues = if all.is_empty() { Vec::new() } else { writer.catalogues() };
    for (call, is_setting) in all.into_iter().filter(|_| !catalogues.is_empty()) {
        let Some(written) = call.term.positional().first().map(|&key| writer.template(key)) else { continue };
        let key = KeyUse { site: call.site, written: &written, path: &written, endings: &[], required: None };
        // A sentence is its own key, in JSON.
        let Some((group, path)) =
            written.split_once('.').filter(|it| !it.1.is_empty() && !written.contains([' ', ':']))
        else {
            writer.refer_to_key(&key, |file| !is_setting && file.ends_with(".json"));
            continue;
        };
        let name = format!("/{group}.php");
        let holds = |file: &str| file.ends_with(&name) && is_config(file) == is_setting;
        let is_own = catalogues.iter().any(|file| holds(file));
        let required = match is_setting {
            true => (call.term.arguments().len() == 1 && call.name != "has").then_some(Listing::SETTINGS),
            false => (!FOREIGN.contains(&group)).then_some(Listing::TRANSLATIONS),
        };
        let has_groups = !is_setting && catalogues.iter().all(|file| file.ends_with(".php"));
        writer.refer_to_key(&KeyUse { path, required: required.filter(|_| is_own || has_groups), ..key }, holds);
    }
}
