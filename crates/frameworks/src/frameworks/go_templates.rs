//! Go's templates. A file is one by its name, and so is each that it defines; a `FuncMap` gives them functions.
//!
//! The reader of markup makes the references of their actions, to the global names here.

use rutter_model::{DefFlags, DefId, Expr, Kind, LanguageId, Role};

use super::templates::MEMBER;
use crate::framework::Framework;
use crate::reader::{Site, Term};
use crate::routing::Handler;
use crate::writer::{Definition, Writer};

const TEMPLATE: &str = "Go template:";
const DEFINITION: &str = "Go template definition:";
const FUNCTION: &str = "Go template function:";
/// Each has a template's name as its second argument: those of the standard library, of Gin and of Echo.
const RENDERERS: &[&str] = &["ExecuteTemplate", "HTML", "Render"];

pub(super) static FRAMEWORK: Framework = Framework {
    words: &["ExecuteTemplate", "HTML", "Render", "ParseFiles", "ParseFS", "FuncMap"],
    paths: Some(|path| [".html", ".gohtml", ".gotmpl", ".tmpl"].iter().any(|ending| path.ends_with(ending))),
    derive,
    ..Framework::new("Go template", LanguageId::Go)
};

fn derive(writer: &mut Writer<'_, '_>) {
    let home = writer.home();
    if home.family_id() == LanguageId::Go {
        renders(writer);
        return functions(writer);
    }
    let mut folders = home.path().rmatch_indices('/').map(|(at, _)| &home.path()[..=at]).chain([""]);
    let has_actions = home.strings().any(|text| text.starts_with("Go template") || text.starts_with(MEMBER));
    if has_actions && folders.any(|folder| writer.file(&format!("{folder}go.mod")).is_some()) {
        templates(writer);
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A template may be chosen at run time.
fn define(writer: &mut Writer<'_, '_>, kind: &str, name: &str, line: u32) -> DefId {
    let flags = DefFlags::PUBLIC | DefFlags::DECORATED;
    let def = writer.define(Definition { flags, ..Definition::new(Kind::Function, name, line) });
    writer.publish(&format!("{kind}{name}"), def);
    def
}

fn templates(writer: &mut Writer<'_, '_>) {
    let home = writer.home();
    let file = define(writer, TEMPLATE, file_name(home.path()), 1);
    let (unknown, mut within) = (writer.expr(Expr::Unknown), file);
    for (index, reference) in home.refs().iter().enumerate() {
        let Expr::Global(global) = home.expr(reference.expr) else { continue };
        if let Some(name) = home.str(global).strip_prefix(DEFINITION).filter(|&name| name != file_name(home.path())) {
            within = define(writer, TEMPLATE, name, reference.line);
        }
        // Nothing says what a template's data is, so a member may be any of that name.
        writer.retarget(index, if home.str(global).starts_with(MEMBER) { unknown } else { reference.expr });
        let tables = writer.tables();
        tables.refs[index].within = within;
        [file, within].into_iter().for_each(|def| tables.defs[def.index()].end_line = reference.line);
    }
}

fn renders(writer: &mut Writer<'_, '_>) {
    for call in writer.calls(&[RENDERERS, &["ParseFiles", "ParseFS"]].concat()) {
        let arguments = call.term.positional();
        let named = if RENDERERS.contains(&call.name) { arguments.get(1..2).unwrap_or_default() } else { &arguments };
        for path in Vec::from_iter(named.iter().flat_map(|&name| writer.strings(name))) {
            if !path.contains(['*', ' ', '<']) && writer.target(call.term).is_none() {
                let template = writer.global(&format!("{TEMPLATE}{path}\n{TEMPLATE}{}", file_name(&path)));
                writer.refer(call.site, Role::Call, file_name(&path), template);
            }
        }
    }
}

fn functions(writer: &mut Writer<'_, '_>) {
    let home = writer.home();
    for reference in home.refs().iter().filter(|it| home.str(it.name) == "FuncMap") {
        let Some(map) = home.assignments().iter().find(|it| it.target == reference.expr).map(|it| it.value) else {
            continue;
        };
        let mut previous = reference.expr.0;
        for (name, value) in writer.entries(Term { file: home, id: map }) {
            // A closure has no line of its own, but what it names first has.
            let own = home.refs().iter().find(|it| (previous + 1..=value.id.0).contains(&it.expr.0));
            previous = value.id.0;
            let site = Site::from(own.unwrap_or(reference));
            let within = define(writer, FUNCTION, &name, site.line);
            match Handler::of(writer, value) {
                Handler::Symbol(function) => writer.runs(Site { within, ..site }, function),
                Handler::Inline(closure) => writer.adopt(closure, within),
                Handler::Unknown => {}
            }
        }
    }
}
