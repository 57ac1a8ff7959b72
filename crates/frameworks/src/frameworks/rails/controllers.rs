//! Controllers: their actions, and the filters that run before these.

use rutter_model::Kind;
use rutter_resolve::Symbol;

use super::ruby::{classes, descends, is_child, macros, public_methods, words};
use crate::announce::{Address, Announcement, Announcements};
use crate::conventions::{scope_of, sole, start_of, symbol_at};
use crate::reader::Reader;
use crate::routing::Handler;
use crate::writer::Writer;

pub(super) const BASES: &[&str] = &["ActionController::Base", "ActionController::API"];
const FILTERS: &[&str] =
    &["before_action", "prepend_before_action", "append_before_action", "around_action", "skip_before_action"];

/// Its name is compared without case and underscores, which spares knowing the application's acronyms.
fn topic(path: &str) -> String {
    format!("Rails controller {}", path.replace('_', "").replace('.', "/").to_lowercase())
}

/// The topic under which a route names an action. A file that is drawn does not know its modules, so they are left out.
pub(super) fn routed(controller: &str, action: &str) -> String {
    format!("{}#{action}", topic(controller.rsplit('/').next().unwrap_or(controller)))
}

pub(super) fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    for class in classes(reader).into_iter().filter(|it| it.row().is_some_and(|def| def.kind() == Kind::Class)) {
        if let Some(path) = class.file.qualified_name(class.def).strip_suffix("Controller") {
            out.add(&topic(path), Announcement::of(class));
        }
    }
    for (class, call) in macros(reader, FILTERS) {
        let [only, except] =
            ["only", "except"].map(|option| reader.option(call.term, option).map(|it| reader.strings(it).join(" ")));
        let is_conditional = ["if", "unless"].iter().any(|option| reader.option(call.term, option).is_some());
        for name in words(reader, call.term) {
            let only = only.clone().unwrap_or_else(|| "*".to_owned());
            let texts =
                vec![call.name.to_owned(), name, only, except.clone().unwrap_or_default(), is_conditional.to_string()];
            out.add(&format!("Rails filters {}", Address::from(class)), Announcement { symbol: None, texts });
        }
    }
}

pub(super) fn derive(writer: &mut Writer<'_, '_>) {
    for class in classes(writer) {
        if is_child(class, BASES) {
            let base = writer.stub("Rails_Controller", &[]);
            writer.inherit(scope_of(class), base);
        }
        if !descends(writer, class, BASES) {
            continue;
        }
        for action in public_methods(writer, class) {
            let (controller, name) = (class.name().text.trim_end_matches("Controller"), action.name().text);
            if writer.announced(&routed(controller, name)).is_empty() {
                continue;
            }
            for (name, _) in filters(writer, class, name) {
                writer.member(class, &name).into_iter().for_each(|filter| writer.runs(start_of(action), filter));
            }
        }
    }
}

/// The controller that a route or a folder of views calls `admin/photos`.
pub(super) fn named<'a>(writer: &mut Writer<'_, 'a>, path: &str) -> Option<Symbol<'a>> {
    sole(writer, &topic(path)).and_then(|address| symbol_at(writer, &address))
}

/// What serves an action, and its guards.
pub(super) fn action(writer: &mut Writer<'_, '_>, controller: &str, action: &str) -> (Handler, Vec<String>) {
    let class = if action.is_empty() { None } else { named(writer, controller) };
    let Some(class) = class else { return (Handler::Unknown, Vec::new()) };
    let guard = |(name, is_conditional): (String, bool)| if is_conditional { name + " (conditional)" } else { name };
    let guards = filters(writer, class, action).into_iter().map(guard).collect();
    (writer.member(class, action).map_or(Handler::Unknown, Handler::from), guards)
}

/// The filters of an action in order, each with whether it runs only under some condition.
fn filters<'a>(writer: &mut Writer<'_, 'a>, class: Symbol<'a>, action: &str) -> Vec<(String, bool)> {
    let mut chain: Vec<(String, bool)> = Vec::new();
    for ancestor in writer.ancestors(class).into_iter().rev().filter_map(|it| it.symbol) {
        for filter in writer.announced(&format!("Rails filters {}", Address::from(ancestor))) {
            let [kind, name, only, except, is_conditional] = &filter.texts[..] else { continue };
            let is_in = |list: &str| list.split(' ').any(|it| it == action || it == "*");
            let (applies, is_conditional) = (is_in(only) && !is_in(except), is_conditional == "true");
            if kind == "skip_before_action" {
                chain.retain(|it| it.0 != *name || !applies || is_conditional);
                chain.iter_mut().filter(|it| it.0 == *name).for_each(|it| it.1 |= applies);
                continue;
            }
            // To name a filter again replaces it.
            chain.retain(|it| it.0 != *name);
            if applies {
                chain.insert(if kind.starts_with("prepend") { 0 } else { chain.len() }, (name.clone(), is_conditional));
            }
        }
    }
    chain
}
