//! Thymeleaf, as Spring Boot sets it up: a controller names a template under `resources/templates`.
//!
//! The reader of markup makes the references of a template's attributes.

use rutter_model::{CompoundKind, DefFlags, Expr, Kind, LanguageId, Role};

use super::lombok::capitalised;
use super::templates::MEMBER;
use crate::announce::Address;
use crate::conventions::start_of;
use crate::framework::Framework;
use crate::reader::{Site, Term};
use crate::writer::{Definition, Writer};

const FOLDER: &str = "src/main/resources/templates/";
const TEMPLATE: &str = "Thymeleaf template:";

pub(super) static FRAMEWORK: Framework = Framework {
    words: &["Controller", "ModelAndView", "setViewName"],
    paths: Some(|path| path.ends_with(".html") && path.contains(FOLDER)),
    derive,
    ..Framework::new("Thymeleaf", LanguageId::Java)
};

fn derive(writer: &mut Writer<'_, '_>) {
    let home = writer.home();
    if let Some((_, name)) = home.path().split_once(FOLDER) {
        return add_template(writer, name);
    }
    for row in home.assignments().iter().filter(|row| row.within.get().is_some()) {
        let (returned, method) = (writer.term(row.target), writer.own(row.within));
        if returned.name() != "return" {
            continue;
        }
        let class = writer.own(home.def(method.def).parent);
        let annotations = [writer.annotations(class), writer.annotations(method)].concat();
        let is_view = !annotations.iter().any(|it| it.name() == "ResponseBody")
            && annotations.iter().any(|&it| writer.is(it, &["org.springframework.stereotype.Controller"]));
        if is_view {
            render_each(writer, start_of(method), returned.at(row.value));
        }
    }
    for call in writer.calls(&["ModelAndView", "setViewName"]) {
        if let Some(&name) = call.term.positional().first().filter(|_| writer.is(call.term, &["org.springframework.*"]))
        {
            render_each(writer, call.site, name);
        }
    }
}

fn render_each<'a>(writer: &mut Writer<'_, 'a>, site: Site, names: Term<'a>) {
    for name in names.parts(CompoundKind::Either).unwrap_or_else(|| vec![names]) {
        if let Some(template) = writer.string(name).and_then(|name| find(writer, &name)) {
            writer.runs(site, template);
        }
    }
}

/// The template of that name in the home file's module. A selector may follow the name.
fn find(writer: &mut Writer<'_, '_>, name: &str) -> Option<Address> {
    let (module, _) = writer.home().path().split_once("src/main/")?;
    let name = format!("{}.html", name.split("::").next()?.trim().trim_start_matches('/').trim_end_matches(".html"));
    let file = writer.file(&format!("{module}{FOLDER}{name}"))?;
    Some(Address { file: file.path().into(), name, ordinal: 0 })
}

fn add_template(writer: &mut Writer<'_, '_>, name: &str) {
    // A template may be chosen at run time, or by Spring itself.
    let flags = DefFlags::PUBLIC | DefFlags::DECORATED;
    let template = writer.define(Definition { flags, ..Definition::new(Kind::Function, name, 1) });
    let (home, unknown) = (writer.home(), writer.expr(Expr::Unknown));
    for (index, reference) in home.refs().iter().enumerate() {
        let Expr::Global(global) = home.expr(reference.expr) else { continue };
        let (global, site) = (home.str(global), Site { within: template, ..reference.into() });
        let target = match (global.strip_prefix(TEMPLATE), global.strip_prefix(MEMBER)) {
            (Some(other), _) => find(writer, other).map_or(reference.expr, |other| writer.link(other)),
            // Nothing says what a template's variables hold, so a member may be any of that name, or its getter.
            (_, Some(member)) => {
                for prefix in ["get", "is"].into_iter().filter(|_| reference.role() == Role::Value) {
                    writer.refer(site, Role::Call, &format!("{prefix}{}", capitalised(member)), unknown);
                }
                unknown
            }
            _ => continue,
        };
        writer.retarget(index, target);
        let tables = writer.tables();
        tables.refs[index].within = template;
        tables.defs[template.index()].end_line = reference.line;
    }
}
