//! The routes that `@page` declares, and the handlers of a page's model.

use rutter_model::{DefFlags, Endpoint, Kind};

use super::super::asp_net::guards;
use super::{CLASS, class_at, project};
use crate::announce::{Announcement, Announcements};
use crate::reader::{Reader, Site};
use crate::routing::{Handler, Prefix, Router};
use crate::writer::Writer;

const VERBS: &[&str] = &["Get", "Post", "Put", "Patch", "Delete"];

fn topic(page: &str) -> String {
    format!("Razor handlers of {page}")
}

/// Each handler with its verb and its model's guards.
pub(super) fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    let home = reader.home();
    for id in home.def_ids().filter(|&id| home.def(id).kind() == Kind::Method) {
        let (method, model) = (reader.own(id), reader.own(home.def(id).parent));
        let name = method.name().text.strip_prefix("On").filter(|_| method.has(DefFlags::PUBLIC)).unwrap_or_default();
        if let Some(verb) = VERBS.iter().find(|&verb| name.starts_with(verb)) {
            let attributes = reader.annotations(model);
            let texts = std::iter::once(verb.to_ascii_uppercase()).chain(guards(reader, &attributes)).collect();
            out.add(&topic(home.path().trim_end_matches(".cs")), Announcement { texts, ..Announcement::of(method) });
        }
    }
}

pub(super) fn derive(writer: &mut Writer<'_, '_>) {
    let (path, class) = (writer.home().path(), writer.own(CLASS));
    let attributes = writer.annotations(class);
    for page in writer.decorated(&["@page"]) {
        let handlers = writer.announced(&topic(path));
        let mut own = guards(writer, &attributes);
        own.extend(handlers.first().into_iter().flat_map(|it| it.texts[1..].to_vec()));
        let mut verbs = Vec::from_iter(handlers.iter().map(|it| &*it.texts[0]).chain(["GET"]));
        verbs.sort_unstable();
        verbs.dedup();
        let template = page.term.positional().first().and_then(|&it| writer.string(it)).unwrap_or_default();
        let top = project(writer).0;
        for address in addresses(&path[top.len()..], &template) {
            for verb in &verbs {
                let prefix = Prefix { path: address.clone(), guards: own.clone() };
                let page_class = Handler::Symbol(class_at(path));
                for route in writer.route(page.site, &Router::named("ASP.NET"), verb, prefix, &page_class) {
                    let served = handlers.iter().filter(|it| it.texts[0] == *verb).filter_map(|it| it.symbol.clone());
                    served.for_each(|handler| writer.runs(Site { within: route, ..page.site }, handler));
                }
            }
        }
    }
}

/// A page is served at its path under `Pages`, and one called `Index` at its folder's too.
fn addresses(path: &str, template: &str) -> Vec<String> {
    let Some(page) = path.strip_suffix(".cshtml").filter(|_| !template.starts_with(['/', '~'])) else {
        return vec![template.trim_start_matches('~').into()];
    };
    let page = format!("/{page}");
    let Some((above, name)) = page.split_once("/Pages/") else {
        return vec![format!("{}/{template}", Endpoint::UNKNOWN)];
    };
    let whole = format!("{}/{name}", above.rsplit_once("/Areas/").map_or("", |(_, area)| area));
    let folder = whole.strip_suffix("/Index");
    folder.into_iter().chain([&*whole]).map(|page| format!("{page}/{template}")).collect()
}
