//! From an action to its view, and from a view to its layout, its partials and its view components.

use rutter_model::{CompoundKind, DefFlags, Expr};

use super::{class_at, folders, is_read, project};
use crate::announce::{Announcement, Announcements};
use crate::reader::{Call, Reader};
use crate::writer::Writer;

/// `partial` is the tag, and `Layout` the property that is assigned.
const INCLUDES: &[&str] = &["partial", "Partial", "PartialAsync", "RenderPartial", "RenderPartialAsync", "Layout"];

fn component_topic(name: &str) -> String {
    format!("Razor view component {}", name.trim_end_matches("ViewComponent"))
}

pub(super) fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    for class in reader.heirs_of(&["*ViewComponent"]) {
        for method in reader.members(class).into_iter().filter(|it| matches!(it.name().text, "Invoke" | "InvokeAsync"))
        {
            out.add(&component_topic(class.name().text), Announcement::of(method));
        }
    }
}

pub(super) fn derive(writer: &mut Writer<'_, '_>) {
    if !is_read(writer) {
        return writer
            .calls(&["View", "PartialView", "Partial"])
            .into_iter()
            .for_each(|call| _ = add_view(writer, call));
    }
    for call in writer.calls(&[INCLUDES, &["InvokeAsync"]].concat()) {
        let name = call.term.positional().into_iter().find_map(|it| it.file.string(it.id));
        match (name, call.term.receiver().map(|it| it.name())) {
            (Some(name), Some("Component")) => {
                let methods = writer.announced(&component_topic(name)).into_iter().filter_map(|it| it.symbol);
                methods.for_each(|method| writer.runs(call.site, method));
            }
            (Some(name), None | Some("Html")) if call.name != "InvokeAsync" => render(writer, call, "", name),
            _ => {}
        }
    }
}

fn add_view<'a>(writer: &mut Writer<'_, 'a>, call: Call<'a>) -> Option<()> {
    let home = writer.home();
    let is_own = call.term.receiver().is_none_or(|it| matches!(it.expr(), Expr::This(_) | Expr::Super(_)));
    let is_type = |&id: &_| home.def(id).kind().is_type();
    let class = writer.own(home.def_chain(call.site.within).find(is_type).filter(|_| is_own)?);
    let action = writer.own(home.def_chain(call.site.within).find(|&id| home.def(id).parent == class.def)?);
    let (folder, default) = if writer.inherits(class, &["*ViewComponent"]) {
        (format!("Components/{}/", class.name().text.trim_end_matches("ViewComponent")), Some("Default".to_owned()))
    } else if writer.inherits(class, &["*Controller", "*PageModel"]) && writer.target(call.term).is_none() {
        let renamed = writer.annotations(action).into_iter().find(|it| it.name() == "ActionName");
        let renamed = renamed.and_then(|it| writer.string(*it.positional().first()?));
        let own = action.has(DefFlags::PUBLIC).then(|| action.name().text.trim_end_matches("Async").to_owned());
        (format!("{}/", class.name().text.trim_end_matches("Controller")), renamed.or(own))
    } else {
        return None;
    };
    let first = call.term.positional().first().copied().or_else(|| writer.option(call.term, "viewName"));
    let names = match first.filter(|it| writer.types(it.file, it.id).first().is_some_and(|ty| ty.path == "String")) {
        Some(name) => {
            let each = writer.follow(name).parts(CompoundKind::Either).unwrap_or_else(|| vec![name]);
            each.into_iter().filter_map(|name| writer.string(name)).collect()
        }
        None => vec![default?],
    };
    names.iter().for_each(|name| render(writer, call, &folder, name));
    Some(())
}

/// Adds a call of the view that a name means. `own` is the folder of the controller's or the component's views.
fn render<'a>(writer: &mut Writer<'_, 'a>, call: Call<'a>, own: &str, name: &str) {
    let top = project(writer).0;
    let file = format!("{}.cshtml", name.trim_end_matches(".cshtml"));
    let shared = if own.starts_with("Components/") { own } else { "" };
    let around = folders(writer.home().path()).filter(|folder| folder.len() >= top.len());
    let candidates: Vec<String> = match file.trim_start_matches('~').strip_prefix('/') {
        Some(whole) => around.map(|folder| format!("{folder}{whole}")).collect(),
        None => {
            let places = [
                format!("Views/{own}"),
                shared.into(),
                format!("Views/Shared/{shared}"),
                format!("Pages/Shared/{shared}"),
            ];
            around.flat_map(|folder| places.each_ref().map(|place| format!("{folder}{place}{file}"))).collect()
        }
    };
    if let Some(path) = candidates.into_iter().find(|path| writer.file(path).is_some()) {
        writer.runs(call.site, class_at(&path));
    }
}
