//! Settings: `settings.X` is a variable of the project's settings modules, whose strings name its code. Also its commands.

use rutter_model::{CompoundKind, DefId, Expr, Listing, Name, Role};
use rutter_resolve::Symbol;

use super::models::{self, Related};
use super::urls::UrlList;
use crate::announce::{Announcement, Announcements};
use crate::frameworks::python::{self, keywords, site_of};
use crate::reader::{Reader, Site, Term};
use crate::routing::{OwnPrefix, Prefix, Router};
use crate::writer::Writer;

const ROOT: &str = "Django root";
const USER: &str = "Django user";
const PERMISSIONS: &str = "Django permissions";

/// `settings.py`, or a module in a folder of that name.
pub(super) fn is_in_folder(path: &str) -> bool {
    path.strip_suffix(".py").is_some_and(|stem| stem.rsplit('/').take(2).any(|name| name == "settings"))
}

/// Its own variables in capitals, if the home file holds Django's settings.
fn variables<'a>(reader: &mut Reader<'_, 'a>) -> Vec<Symbol<'a>> {
    let (home, module) = (reader.home(), reader.own(DefId::NONE));
    let mut marks = ["INSTALLED_APPS", "ROOT_URLCONF", "MIDDLEWARE"].into_iter();
    let is_marked = marks.any(|name| {
        !home.bindings_of(Name::new(name)).is_empty()
            || is_in_folder(home.path()) && reader.member(module, name).is_some()
    });
    let mut members = if is_marked { reader.members(module) } else { Vec::new() };
    members.retain(|it| !it.name().text.contains(char::is_lowercase));
    members
}

pub(super) fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    for variable in variables(reader) {
        let value = python::value(reader, variable);
        match (variable.name().text, value.and_then(|value| reader.string(value))) {
            ("ROOT_URLCONF", Some(name)) => {
                let Some(module) = reader.module(&name) else { continue };
                out.mount(&UrlList::of(module).paths(), &Router::named(ROOT), Prefix::default(), OwnPrefix::Replaced);
                out.add(ROOT, Announcement::default());
            }
            ("INSTALLED_APPS", _) => {
                let apps = value.map(|value| python::listed(reader, value));
                let is_own = |app: Term<'_>, reader: &mut Reader<'_, '_>| {
                    let package = app.file.string(app.id).and_then(|name| name.split('.').next());
                    package.is_some_and(|package| package == "django" || reader.module(package).is_some())
                };
                if !apps.is_some_and(|apps| apps.into_iter().all(|app| is_own(app, reader))) {
                    out.mark(&Listing::TEMPLATES.foreign(""));
                }
            }
            ("AUTH_USER_MODEL", label) => {
                out.add(USER, Announcement { symbol: None, texts: label.into_iter().collect() })
            }
            ("REST_FRAMEWORK", _) => {
                let entries = value.map(|value| reader.entries(value)).unwrap_or_default();
                for (_, classes) in entries.into_iter().filter(|(key, _)| key == "DEFAULT_PERMISSION_CLASSES") {
                    out.add(PERMISSIONS, Announcement { symbol: None, texts: reader.strings(classes) });
                }
            }
            _ => {}
        }
    }
}

/// Whether the settings say which module has the outermost patterns.
pub(super) fn has_root(writer: &mut Writer<'_, '_>) -> bool {
    !writer.announced(ROOT).is_empty()
}

/// What all the settings modules that set it agree on. It is empty if they differ.
fn agreed(writer: &mut Writer<'_, '_>, topic: &str) -> Option<Vec<String>> {
    let mut all = writer.announced(topic);
    all.dedup();
    all.pop().map(|last| if all.is_empty() { last.texts } else { Vec::new() })
}

pub(super) fn user_model<'a>(writer: &mut Writer<'_, 'a>) -> Option<Related<'a>> {
    agreed(writer, USER).map_or(Some(Related::User), |labels| models::labelled(writer, labels.first()?))
}

pub(super) fn default_permissions(writer: &mut Writer<'_, '_>) -> Vec<String> {
    agreed(writer, PERMISSIONS).unwrap_or_default()
}

pub(super) fn derive(writer: &mut Writer<'_, '_>) {
    let home = writer.home();
    for variable in variables(writer) {
        writer.publish(&global(variable.name().text), variable.def);
        // Django, or any of its applications, may read it.
        writer.entry_point(variable.def);
        for row in home.bindings_of(variable.name()).iter().filter(|row| row.def == variable.def) {
            refer_to_code(writer, site_of(variable), Term { file: home, id: row.value });
        }
    }
    for reference in home.refs() {
        let (term, name) = (writer.term(reference.expr), home.str(reference.name));
        let is_setting = matches!(term.expr(), Expr::Member { .. }) && !name.contains(char::is_lowercase);
        if is_setting && term.receiver().is_some_and(|owner| writer.is(owner, &["django.conf.settings"])) {
            let site = Site::from(reference);
            refer(writer, site, name);
        }
    }
    for call in writer.calls(&["getattr", "hasattr"]) {
        if let [owner, name, ..] = call.term.positional()[..]
            && let Some(name) = writer.string(name).filter(|_| writer.is(owner, &["django.conf.settings"]))
        {
            refer(writer, call.site, &name);
        }
    }
    for call in writer.calls(&["override_settings", "call_command"]) {
        if !writer.is(call.term, &["django.test.*override_settings", "django.core.management.call_command"]) {
            continue;
        }
        match python::string_argument(writer, call.term, 0, "command_name") {
            Some(name) => {
                let command = writer.global(&format!("django command:{name}"));
                writer.refer(call.site, Role::Call, &name, command);
            }
            None if call.name == "call_command" => {}
            None => keywords(call.term).into_iter().for_each(|(name, _)| refer(writer, call.site, name)),
        }
    }
    publish_command(writer);
}

fn global(name: &str) -> String {
    format!("django setting:{name}")
}

fn refer(writer: &mut Writer<'_, '_>, site: Site, name: &str) {
    let setting = writer.global(&global(name));
    writer.refer(site, Role::Value, name, setting);
}

/// Middleware, back ends and their like are named by their dotted paths.
fn refer_to_code<'a>(writer: &mut Writer<'_, 'a>, site: Site, value: Term<'a>) {
    let parts =
        python::pieces(value).or_else(|| value.parts(CompoundKind::Map)).or_else(|| value.parts(CompoundKind::Entry));
    parts.into_iter().flatten().for_each(|part| refer_to_code(writer, site, part));
    if let Some(symbol) = value.file.string(value.id).and_then(|path| python::dotted(writer, path)) {
        let target = writer.link(symbol);
        writer.refer(site, Role::Value, symbol.name().text, target);
    }
}

pub(super) fn command_name(path: &str) -> Option<&str> {
    path.strip_suffix(".py")?.rsplit_once("management/commands/").map(|(_, name)| name)
}

fn publish_command(writer: &mut Writer<'_, '_>) -> Option<()> {
    let (name, module) = (command_name(writer.home().path())?, writer.own(DefId::NONE));
    let command = writer.member(module, "Command").filter(|command| command.file == module.file)?;
    let handle = writer.member(command, "handle").filter(|handle| handle.file == module.file);
    writer.entry_point(command.def);
    writer.publish(&format!("django command:{name}"), handle.unwrap_or(command).def);
    Some(())
}
