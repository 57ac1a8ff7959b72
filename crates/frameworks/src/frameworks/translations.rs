//! Catalogues of translations and files of settings, and the translation keys of i18next and its kin.

use rutter_model::{DefId, Expr, LanguageId, Listing, Shared};

use super::javascript::manifests;
use crate::announce::{Announcement, Announcements};
use crate::catalogues::{CATALOGUES, KeyUse};
use crate::framework::Framework;
use crate::reader::{Call, Reader, Term};
use crate::writer::Writer;

const CALLS: &[&str] = &["t", "$t", "$tc", "$_", "translate", "instant", "formatMessage", "Trans", "FormattedMessage"];
const PLURALS: &[&str] = &["_one", "_other", "_zero", "_two", "_few", "_many", "_plural"];
/// What the path of a library, a module or a function that translates has in it, in lower case.
const SIGNS: &[&str] = &["i18n", "transl", "intl", "locale"];

pub(super) static FRAMEWORK: Framework = Framework {
    words: CALLS,
    paths: Some(|path| [".json", ".yml", ".yaml", ".php"].iter().any(|ending| path.ends_with(ending))),
    announce: Some(announce),
    derive,
    ..Framework::new("i18n", LanguageId::JavaScript)
};

fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    let home = reader.home();
    if matches!(home.language_id(), LanguageId::Translations | LanguageId::PhpConfig) {
        out.add(CATALOGUES, Announcement::of(reader.own(DefId::NONE)));
        if super::laravel::is_config(home.path()) {
            out.mark(&Listing::SETTINGS.listed());
            // The framework and its packages merge their own into the project's files.
            out.mark(&Listing::SETTINGS.foreign(""));
        } else {
            out.mark(&Listing::TRANSLATIONS.listed());
        }
    }
}

fn derive(writer: &mut Writer<'_, '_>) {
    let calls = if writer.home().family_id() == LanguageId::JavaScript { writer.calls(CALLS) } else { Vec::new() };
    let mut catalogues = if calls.is_empty() { Vec::new() } else { writer.catalogues() };
    catalogues.retain(|path| !path.ends_with(".php"));
    if !catalogues.is_empty() {
        calls.into_iter().for_each(|call| _ = refer(writer, call, &catalogues));
    }
}

fn stem(path: &str) -> &str {
    path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or(path)
}

fn refer<'a>(writer: &mut Writer<'_, 'a>, call: Call<'a>, catalogues: &[String]) -> Option<()> {
    let key = match call.name {
        "Trans" => writer.option(call.term, "i18nKey"),
        "formatMessage" | "FormattedMessage" => writer.option(call.term, "id"),
        _ => call.term.positional().first().copied(),
    }?;
    let (maker, is_proven) = (maker(writer, call.term), is_translator(writer, call.term));
    if !is_proven && !matches!(call.name, "t" | "$_") {
        return None;
    }
    let first = maker.and_then(|maker| maker.positional().first().copied());
    let prefix = match maker.filter(|maker| maker.name().ends_with("Translations")) {
        // In next-intl, the argument is a part of each key.
        Some(maker) => writer.option(maker, "namespace").or(first),
        None => maker.and_then(|maker| writer.option(maker, "keyPrefix")),
    };
    let prefix = prefix.map(|prefix| writer.template(prefix) + ".").unwrap_or_default();
    let given =
        writer.option(call.term, "ns").or(first.filter(|_| maker.is_some_and(|it| it.name() == "useTranslation")));
    let namespaces = given.map(|given| writer.strings(given)).unwrap_or_default();
    let has_default = ["defaultValue", "defaultMessage", "defaults", "default", "context"]
        .iter()
        .any(|option| writer.option(call.term, option).is_some())
        || call.term.positional().get(1).is_some_and(|second| second.file.string(second.id).is_some());
    let package = manifests(writer).first().map_or("", |manifest| manifest.path().trim_end_matches("package.json"));
    let arms = key.parts(rutter_model::CompoundKind::Either).unwrap_or_else(|| vec![key]);
    for written in Vec::from_iter(arms.into_iter().map(|arm| prefix.clone() + &writer.template(arm))) {
        // A sentence is its own default, and its colon marks nothing.
        let is_word = written.starts_with(char::is_uppercase)
            && written.contains(char::is_lowercase)
            && !written.trim_end_matches(['.', ':']).contains(['.', ':']);
        let is_sentence = is_word || written.contains(char::is_whitespace);
        let (namespaces, path) = match written.split_once(':').filter(|_| !is_sentence) {
            Some((namespace, path)) => (vec![namespace.to_owned()], path),
            None => (namespaces.clone(), &*written),
        };
        let is_named = |file: &str| namespaces.iter().any(|it| it == stem(file));
        let has_file = catalogues.iter().any(|file| is_named(file));
        let is_listed_here = catalogues.iter().any(|file| file.starts_with(package))
            || !writer.publishers(&Shared::Entry(Listing::group(path)).global()).is_empty();
        // Another namespace may be the one to fall back on.
        let is_elsewhere = !writer.publishers(&Shared::Entry(path).global()).is_empty();
        let is_required = is_proven
            && is_listed_here
            && !has_default
            && !is_sentence
            && !is_elsewhere
            && (has_file || namespaces.is_empty());
        let required = is_required.then_some(Listing::TRANSLATIONS);
        let key = KeyUse { site: call.site, written: &written, path, endings: PLURALS, required };
        writer.refer_to_key(&key, |file| !file.ends_with(".php") && (!has_file || is_named(file)));
    }
    Some(())
}

/// The call that gave the function which `call` calls, such as `useTranslation("shop")`.
fn maker<'a>(reader: &mut Reader<'_, 'a>, call: Term<'a>) -> Option<Term<'a>> {
    let mut made = reader.follow(call.callee());
    while let Expr::Member { base, .. } | Expr::Item { base, .. } | Expr::Unwrap { base, .. } = made.expr() {
        made = made.at(base);
    }
    matches!(made.expr(), Expr::Call { .. }).then_some(made)
}

/// A parameter that is called `t` may be anything, and may put a prefix before its keys.
fn is_translator<'a>(reader: &mut Reader<'_, 'a>, call: Term<'a>) -> bool {
    let mut names = reader.paths(call.file, call.id);
    names.iter_mut().for_each(|path| path.truncate(path.rfind('.').unwrap_or(0)));
    names.extend(reader.target(call).map(|function| function.file.path().to_owned()));
    names.extend(call.receiver().into_iter().chain(maker(reader, call)).map(|it| it.name().to_owned()));
    let is_telling = |name: &String| SIGNS.iter().any(|sign| name.to_ascii_lowercase().contains(sign));
    call.name().starts_with("$t") || names.iter().any(is_telling)
}
