//! The ways into templates, and the tags and filters that a project gives them.

use crate::frameworks::python::{self, Class, keyword, site_of, string_keyword};
use crate::frameworks::templates;
use crate::writer::Writer;

const RENDERERS: &[&str] = &["render", "render_to_string", "get_template", "select_template", "TemplateResponse"];
const REGISTERS: &[&str] = &["filter", "tag", "simple_tag", "simple_block_tag", "inclusion_tag"];

pub(super) fn derive<'a>(writer: &mut Writer<'_, 'a>, classes: &[Class<'a>]) {
    for call in writer.calls(RENDERERS) {
        if writer.is(call.term, &["django.shortcuts.render", "django.template.loader.*", "django.template.response.*"])
        {
            templates::render(writer, call, "template_name");
        }
    }
    for call in writer.calls(&["as_view"]) {
        keyword(call.term, "template_name")
            .into_iter()
            .for_each(|name| templates::refer_to_each(writer, call.site, name));
    }
    for class in classes.iter().filter(|class| class.inherits(&["django.*"])) {
        let own = writer.members(class.symbol).into_iter().find(|member| member.name().text == "template_name");
        if let Some((own, names)) = own.and_then(|own| Some((own, python::value(writer, own)?))) {
            templates::refer_to_each(writer, site_of(own), names);
        }
    }
    let mut registered =
        Vec::from_iter(writer.decorated(REGISTERS).into_iter().map(|it| (it, writer.own(it.site.within))));
    for call in writer
        .calls(REGISTERS)
        .into_iter()
        .filter(|call| call.term.receiver().is_some_and(|it| it.name() == "register"))
    {
        let function = call.term.positional().pop().and_then(|function| writer.target(function));
        registered.extend(function.filter(|&it| python::is_function(it)).map(|function| (call, function)));
    }
    for (call, function) in registered {
        if !writer.is(call.term, &["django.template.Library*", "django.template.library.Library*"]) {
            continue;
        }
        let mut name = python::string_argument(writer, call.term, 0, "filename");
        if call.name == "inclusion_tag" {
            name.take().into_iter().for_each(|template| templates::refer(writer, call.site, &template));
        }
        let name = string_keyword(writer, call.term, "name").or(name);
        templates::offer(
            writer,
            if call.name == "filter" { templates::FILTER } else { templates::TAG },
            name,
            function,
        );
    }
}
