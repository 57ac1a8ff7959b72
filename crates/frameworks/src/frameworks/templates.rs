//! Django's and Jinja's templates. Each is a definition that has the name by which it is loaded.
//!
//! The reader of markup makes the references of their tags, to the global names here.

use rutter_model::{DefFlags, DefId, Expr, Kind, LanguageId, Listing, Role};
use rutter_resolve::Symbol;

use super::python::{keyword, string_argument};
use crate::framework::Framework;
use crate::reader::{Call, Site, Term};
use crate::writer::{Definition, Writer};

pub(super) const TAG: &str = "template tag:";
pub(super) const FILTER: &str = "template filter:";
pub(super) const FUNCTION: &str = "template function:";
pub(super) const MEMBER: &str = "template member:";

const NAME: &str = "template";

/// One of these stands in or above the folder that has a Python project's `templates`.
const MARKS: &[&str] = &["__init__.py", "manage.py", "app.py", "main.py", "wsgi.py"];

/// The folders of the templates that Django and its usual companions bring.
const FOREIGN: &[&str] = &["admin", "django", "registration", "rest_framework"];

pub(super) static FRAMEWORK: Framework = Framework {
    words: &["get_template"],
    paths: Some(|path| split(path).is_some()),
    announce: Some(|_, out| FOREIGN.iter().for_each(|folder| out.mark(&Listing::TEMPLATES.foreign(folder)))),
    derive,
    ..Framework::new(NAME, LanguageId::Python)
};

/// The folder that holds the templates' folder, and a template's name.
fn split(path: &str) -> Option<(&str, &str)> {
    let (_, extension) = path.rsplit_once('.')?;
    if !matches!(extension, "html" | "htm" | "jinja" | "jinja2" | "j2" | "xml" | "md") {
        return None;
    }
    let mut splits = ["templates/", "jinja2/"].into_iter().filter_map(|folder| path.rsplit_once(folder));
    splits.find(|(above, _)| above.is_empty() || above.ends_with('/'))
}

fn derive(writer: &mut Writer<'_, '_>) {
    let home = writer.home();
    let Some((above, name)) = split(home.path()) else {
        for call in writer.calls(&["get_template"]) {
            if let Some(name) =
                string_argument(writer, call.term, 0, "name").filter(|_| writer.is(call.term, &["jinja2.*"]))
            {
                refer(writer, call.site, &name);
            }
        }
        return;
    };
    let mut folders = above.rmatch_indices('/').map(|(at, _)| &above[..=at]).chain([""]);
    if !folders.any(|folder| MARKS.iter().any(|mark| writer.file(&format!("{folder}{mark}")).is_some())) {
        return;
    }
    // A template may be chosen at run time, or by a library.
    let flags = DefFlags::PUBLIC | DefFlags::DECORATED;
    let template = writer.define(Definition { flags, ..Definition::new(Kind::Function, name, 1) });
    writer.publish(&Listing::TEMPLATES.global(name), template);
    writer.publish_once(&Listing::TEMPLATES.listed());
    let (framework, unknown, tables) = (writer.str(NAME), writer.expr(Expr::Unknown), writer.tables());
    for (reference, parsed) in tables.refs.iter_mut().zip(home.refs()) {
        if let Expr::Global(global) = home.expr(parsed.expr) {
            // Nothing says what a template's variables hold, so a member may be any of that name.
            reference.expr = if home.str(global).starts_with(MEMBER) { unknown } else { reference.expr };
            (reference.within, reference.framework) = (template, framework);
            tables.defs[template.index()].end_line = reference.line;
        }
    }
}

pub(super) fn refer(writer: &mut Writer<'_, '_>, site: Site, name: &str) {
    let template = writer.global(&Listing::TEMPLATES.global(name));
    writer.refer(site, Role::Call, name, template);
}

/// Refers to each template that a term may name.
pub(super) fn refer_to_each<'a>(writer: &mut Writer<'_, 'a>, site: Site, names: Term<'a>) {
    let joined = writer.string(names).map(|name| vec![name]);
    let names = joined.unwrap_or_else(|| {
        let is_text = writer.follow(names).parts(rutter_model::CompoundKind::Joined).is_some();
        let items = if is_text { Vec::new() } else { super::python::listed(writer, names) };
        items.into_iter().filter_map(|item| writer.string(item)).collect()
    });
    names.iter().filter(|name| name.contains('.')).for_each(|name| refer(writer, site, name));
}

/// The template is the first or the second argument of a call, or has this name.
pub(super) fn render<'a>(writer: &mut Writer<'_, 'a>, call: Call<'a>, name: &str) {
    for argument in call.term.positional().into_iter().take(2).chain(keyword(call.term, name)) {
        refer_to_each(writer, call.site, argument);
    }
}

/// Lets templates use a function as a tag, a filter or a function, by its own name unless it is given one.
pub(super) fn offer<'a>(writer: &mut Writer<'_, 'a>, kind: &str, name: Option<String>, function: Symbol<'a>) {
    if function.file == writer.home() && function.def != DefId::NONE {
        writer.publish(&format!("{kind}{}", name.as_deref().unwrap_or(function.name().text)), function.def);
    }
}
