//! What an application sets for all of its routes: a prefix, versions and guards.

use rutter_model::{Endpoint, Expr};

use super::super::{entry, guard, is_test, listed};
use crate::announce::{Announcement, Announcements};
use crate::reader::{Reader, Term};
use crate::routing::normalised;
use crate::writer::Writer;

const TOPIC: &str = "NestJS application";

#[derive(Default)]
pub(super) struct Application {
    prefix: String,
    /// The endpoints that have no prefix.
    excluded: Vec<String>,
    /// What stands before a version in a path, and the default versions, if versions are in paths.
    versioning: Option<(String, Vec<String>)>,
    pub(super) guards: Vec<String>,
}

/// Each is the path of its file, the name of what sets it, and its values.
pub(super) fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    let path = reader.home().path();
    if is_test(path) || !reader.home().strings().any(|text| text.starts_with("@nestjs/")) {
        return;
    }
    let mut add = |name: &str, values: Vec<String>| {
        out.add(TOPIC, Announcement { symbol: None, texts: [vec![path.into(), name.into()], values].concat() });
    };
    for call in reader.calls(&["create", "setGlobalPrefix", "enableVersioning", "useGlobalGuards"]) {
        let arguments = call.term.arguments();
        let values = match call.name {
            "create" => reader.is(call.term, &["@nestjs/core.NestFactory.create"]).then(Vec::new),
            "setGlobalPrefix" => prefix(reader, &arguments),
            "enableVersioning" => versioning(reader, call.term),
            _ => Some(arguments.into_iter().map(|it| it.name().to_owned()).collect()),
        };
        values.into_iter().for_each(|values| add(call.name, values));
    }
    for module in reader.decorated(&["Module"]) {
        let Some(&options) = module.term.arguments().first() else { continue };
        for provider in listed(reader, options, "providers") {
            if entry(reader, provider, "provide").is_some_and(|token| reader.is(token, &["@nestjs/core.APP_GUARD"])) {
                let class = entry(reader, provider, "useClass").or_else(|| entry(reader, provider, "useExisting"));
                add("useGlobalGuards", Vec::from_iter(class.and_then(|class| guard(reader, class))));
            }
        }
    }
}

fn prefix<'a>(reader: &mut Reader<'_, 'a>, arguments: &[Term<'a>]) -> Option<Vec<String>> {
    let mut values = vec![reader.template(*arguments.first()?)];
    for route in arguments.get(1).map(|&options| listed(reader, options, "exclude")).unwrap_or_default() {
        let method = entry(reader, route, "method").map(Term::name).filter(|&method| method != "ALL");
        let path = entry(reader, route, "path").unwrap_or(route);
        values.extend(reader.string(path).map(|path| format!("{} {path}", method.unwrap_or(Endpoint::ANY))));
    }
    Some(values)
}

fn versioning<'a>(reader: &mut Reader<'_, 'a>, call: Term<'a>) -> Option<Vec<String>> {
    if reader.option(call, "type").is_some_and(|kind| kind.name() != "URI") {
        return None;
    }
    let prefix = match reader.option(call, "prefix") {
        Some(prefix) if prefix.literal().is_some_and(|literal| literal.1 == "false") => String::new(),
        Some(prefix) => reader.template(prefix),
        None => "v".into(),
    };
    let defaults = reader.option(call, "defaultVersion").map(|given| versions(reader, given));
    Some([vec![prefix], defaults.unwrap_or_default()].concat())
}

/// The neutral version is empty.
pub(super) fn versions<'a>(reader: &mut Reader<'_, 'a>, given: Term<'a>) -> Vec<String> {
    let is_neutral = |it: Term<'a>| matches!(it.expr(), Expr::Name { .. }) && it.name() == "VERSION_NEUTRAL";
    reader.items(given).into_iter().map(|it| if is_neutral(it) { String::new() } else { reader.template(it) }).collect()
}

impl Application {
    /// A repository may hold several. That of the home file is the one that is made nearest to it.
    pub(super) fn of_home(writer: &mut Writer<'_, '_>) -> Self {
        let (home, settings) = (writer.home().path(), writer.announced(TOPIC));
        let nearness =
            |it: &Announcement| home.split('/').zip(it.texts[0].split('/')).take_while(|(a, b)| a == b).count();
        let least = settings.iter().filter(|it| it.texts[1] == "create").map(nearness).max().unwrap_or(0);
        let mut application = Self::default();
        for setting in settings.iter().filter(|it| nearness(it) >= least) {
            match (&*setting.texts[1], &setting.texts[2..]) {
                ("setGlobalPrefix", [prefix, excluded @ ..]) => {
                    (application.prefix, application.excluded) = (prefix.clone(), excluded.to_vec());
                }
                ("enableVersioning", [prefix, defaults @ ..]) => {
                    application.versioning = Some((prefix.clone(), defaults.to_vec()));
                }
                (_, guards) => application.guards.extend_from_slice(guards),
            }
        }
        application
    }

    /// The whole paths of a route that has these versions of its own.
    pub(super) fn paths(&self, route: Endpoint<'_>, own: &[String]) -> Vec<String> {
        let mut excluded = self.excluded.iter().filter_map(|it| Endpoint::parse(it));
        let prefix = if excluded.any(|it| covers(it, route)) { "" } else { &self.prefix };
        let mut versions = Vec::new();
        if let Some((start, defaults)) = &self.versioning {
            let all = if own.is_empty() { defaults } else { own };
            versions.extend(all.iter().map(|it| if it.is_empty() { String::new() } else { format!("{start}{it}") }));
        }
        versions.extend(versions.is_empty().then(String::new));
        versions.iter().map(|version| normalised(&format!("{prefix}/{version}/{}", route.path))).collect()
    }
}

/// Nest matches an exclusion, as a pattern, against a route's path as it is written.
fn covers(exclusion: Endpoint<'_>, route: Endpoint<'_>) -> bool {
    let mut parts = route.path.split('/').filter(|part| !part.is_empty());
    if exclusion.method != Endpoint::ANY && exclusion.method != route.method {
        return false;
    }
    for pattern in exclusion.path.split('/').filter(|part| !part.is_empty()) {
        match parts.next() {
            part if pattern.contains('*') => return part.is_some(),
            Some(part) if pattern.starts_with(':') || pattern == part => {}
            _ => return false,
        }
    }
    parts.next().is_none()
}
