//! Views: the way from an action to its template and partials, and the helpers and variables that a template sees.

use heck::ToSnakeCase;
use rutter_model::{DefId, Expr, Kind, Listing};

use super::ruby::{classes, descends, macros, public_methods, unbound_calls, word, words};
use super::{controllers, jobs};
use crate::announce::{Address, Announcement, Announcements};
use crate::conventions::{lack_template, render, sole, start_of};
use crate::reader::Reader;
use crate::writer::Writer;

/// `stories/show` for `app/views/stories/show.html.erb`.
pub(super) fn view_name(path: &str) -> Option<&str> {
    path.split_once("app/views/")?.1.split('.').next()
}

pub(super) fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    let home = reader.home();
    if let Some(name) = view_name(home.path()) {
        out.add(&format!("Rails view {name}"), Announcement::of(reader.own(DefId::NONE)));
        out.mark(&Listing::TEMPLATES.listed());
        ["devise", "kaminari", "active_storage"].iter().for_each(|gem| out.mark(&Listing::TEMPLATES.foreign(gem)));
    }
    let mut helpers = Vec::new();
    for module in
        classes(reader).into_iter().filter(|it| is_helper_file(home.path()) && it.name().text.ends_with("Helper"))
    {
        helpers.extend(
            reader.members(module).into_iter().filter(|it| it.row().is_some_and(|def| def.kind() == Kind::Method)),
        );
    }
    for (class, call) in macros(reader, &["helper_method"]) {
        helpers.extend(words(reader, call.term).iter().filter_map(|name| reader.member(class, name)));
    }
    helpers.into_iter().for_each(|it| out.add(&format!("Rails helper {}", it.name().text), Announcement::of(it)));
}

fn is_helper_file(path: &str) -> bool {
    path.contains("app/helpers/")
}

/// The helper that a bare name means in the home file, if that is a view or a helper.
pub(super) fn helper(writer: &mut Writer<'_, '_>, name: &str) -> Option<Address> {
    let path = writer.home().path();
    (view_name(path).is_some() || is_helper_file(path)).then(|| sole(writer, &format!("Rails helper {name}")))?
}

pub(super) fn derive(writer: &mut Writer<'_, '_>) {
    let path = writer.home().path();
    let view = view_name(path).and_then(|name| name.rsplit_once('/'));
    for call in unbound_calls(writer, |_| view.is_some() || is_helper_file(path)) {
        if let Some(method) = helper(writer, call.name) {
            let callee = writer.link(method);
            writer.redirect(call, callee);
        }
    }
    // Any controller may render a partial.
    if let Some((folder, _)) = view.filter(|(_, name)| !name.starts_with('_')) {
        share_variables(writer, folder);
    }
    let mut folder = view.map(|(folder, _)| folder.to_owned());
    for class in classes(writer) {
        if descends(writer, class, &[controllers::BASES, jobs::MAILERS].concat()) {
            let name = class.file.qualified_name(class.def);
            let own = Vec::from_iter(name.trim_end_matches("Controller").split('.').map(str::to_snake_case)).join("/");
            for action in public_methods(writer, class) {
                render(writer, start_of(action), &format!("Rails view {own}/{}", action.name().text));
            }
            folder = Some(own);
        }
    }
    if folder.is_some() || is_helper_file(path) {
        renders(writer, &folder.unwrap_or_default(), view.is_some() || is_helper_file(path));
    }
}

/// A template has the instance variables of its controller.
fn share_variables(writer: &mut Writer<'_, '_>, folder: &str) {
    let (home, Some(controller)) = (writer.home(), controllers::named(writer, folder)) else { return };
    for id in home.expr_ids().filter(|&id| home.value(id).is_none()) {
        if let Expr::Member { base, name } = home.expr(id)
            && matches!(home.expr(base), Expr::This(_))
            && home.str(name).starts_with('@')
        {
            let ty = writer.link(controller);
            let instance = writer.instance(ty);
            writer.replace(base, instance);
        }
    }
}

/// A bare name is a partial's in a view, and an action's in a controller.
fn renders(writer: &mut Writer<'_, '_>, folder: &str, is_in_view: bool) {
    for call in unbound_calls(writer, |name| matches!(name, "render" | "render_to_string")) {
        let first = call.term.positional().first().and_then(|&name| writer.string(name));
        let partial = word(writer, call.term, "partial").or_else(|| first.clone().filter(|_| is_in_view));
        let whole = first.or_else(|| word(writer, call.term, "template")).or_else(|| word(writer, call.term, "action"));
        let Some((mark, name)) = partial.map(|name| ("_", name)).or(whole.map(|name| ("", name))) else { continue };
        let given = name.trim_start_matches('/').rsplit_once('/');
        let (folder, name) = given.unwrap_or((folder, &name));
        let path = format!("{folder}/{mark}{name}");
        if !render(writer, call.site, &format!("Rails view {path}")) {
            // With no folder, that of any of the controller's ancestors will do.
            lack_template(writer, call.site, if given.is_some() { &path } else { &path[folder.len() + 1..] });
        }
    }
}
