//! Angular's templates: their names are the members of their component, and they use other components and pipes.

use rutter_model::{DefId, Expr, LanguageId, Role};
use rutter_resolve::Symbol;

use crate::announce::{Address, Announcement, Announcements};
use crate::framework::Framework;
use crate::reader::{Call, Reader};
use crate::writer::Writer;

/// The reader of markup gives each name of a template this global name.
const MEMBER: &str = "Angular member:";

pub(crate) static FRAMEWORK: Framework = Framework {
    words: &["@angular/core"],
    paths: Some(|path| path.ends_with(".html")),
    announce: Some(announce),
    derive,
    ..Framework::new("Angular", LanguageId::JavaScript)
};

fn topic(template: &str) -> String {
    format!("Angular template {template}")
}

fn decorated<'a>(reader: &mut Reader<'_, 'a>, name: &str) -> Vec<Call<'a>> {
    let mut decorators = reader.decorated(&[name]);
    decorators.retain(|decorator| reader.is(decorator.term, &["@angular/core.*"]));
    decorators
}

fn text<'a>(reader: &mut Reader<'_, 'a>, decorator: Call<'a>, option: &str) -> Option<String> {
    reader.option(decorator.term, option).and_then(|value| reader.string(value))
}

fn template<'a>(reader: &mut Reader<'_, 'a>, component: Call<'a>) -> Option<Symbol<'a>> {
    let url = text(reader, component, "templateUrl")?;
    reader.module(&format!("./{}", url.trim_start_matches("./")))
}

fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    for component in decorated(reader, "Component") {
        if let Some(template) = template(reader, component) {
            out.add(&topic(template.file.path()), Announcement::of(reader.own(component.site.within)));
        }
    }
}

fn derive(writer: &mut Writer<'_, '_>) {
    let home = writer.home();
    if home.path().ends_with(".html") {
        let owners = Vec::from_iter(writer.announced(&topic(home.path())).into_iter().filter_map(|it| it.symbol));
        return bind_names(writer, DefId::NONE, &owners);
    }
    for component in decorated(writer, "Component") {
        let class = writer.own(component.site.within);
        bind_names(writer, class.def, &[class.into()]);
        for selector in text(writer, component, "selector").iter().flat_map(|all| all.split(',')) {
            writer.publish(&format!("Angular element:{}", selector.trim()), class.def);
        }
        if let Some(template) = template(writer, component) {
            let target = writer.link(template);
            writer.refer(
                component.site,
                Role::Call,
                template.file.path().rsplit('/').next().unwrap_or_default(),
                target,
            );
        }
    }
    for pipe in decorated(writer, "Pipe") {
        let class = writer.own(pipe.site.within);
        let function = writer.member(class, "transform").filter(|it| it.file == home).unwrap_or(class);
        text(writer, pipe, "name")
            .into_iter()
            .for_each(|name| writer.publish(&format!("Angular pipe:{name}"), function.def));
    }
}

/// Makes the names of the template that lies `within` a definition, or in none, the members of any of its owners.
fn bind_names(writer: &mut Writer<'_, '_>, within: DefId, owners: &[Address]) {
    let home = writer.home();
    for (index, reference) in home.refs().iter().enumerate().filter(|it| it.1.within == within && !owners.is_empty()) {
        let root = writer.term(reference.expr).callee();
        let Expr::Global(global) = root.expr() else { continue };
        let Some(name) = home.str(global).strip_prefix(MEMBER) else { continue };
        let classes = Vec::from_iter(owners.iter().map(|owner| writer.link(owner.clone())));
        let instances = Vec::from_iter(classes.into_iter().map(|class| writer.instance(class)));
        let any = Expr::Union(writer.tables().add_list(&instances));
        let owner = writer.expr(any);
        let member = writer.member_of(owner, name);
        writer.replace(root.id, member);
        writer.retarget(index, reference.expr);
    }
}
