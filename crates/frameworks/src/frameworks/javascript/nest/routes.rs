//! Controllers, under the paths that `RouterModule` gives their modules.

use rutter_model::{CompoundKind, Decorator, DefId, Endpoint};

use super::super::{MOST_DEPTH, entry, flattened, guard, listed};
use super::application::{Application, versions};
use crate::announce::Announcements;
use crate::reader::{Reader, Term};
use crate::routing::{OwnPrefix, Prefix, Router};
use crate::writer::Writer;

const COMMON: &[&str] = &["@nestjs/common.*"];

pub(super) fn announce(reader: &mut Reader<'_, '_>, out: &mut Announcements) {
    for module in reader.decorated(&["Module"]) {
        let Some(&options) = module.term.arguments().first().filter(|_| reader.is(module.term, COMMON)) else {
            continue;
        };
        let parent = Router::of(reader.own(module.site.within));
        for controller in listed(reader, options, "controllers") {
            if let Some(controller) = reader.target(controller) {
                out.mount(&Router::of(controller), &parent, Prefix::default(), OwnPrefix::Kept);
            }
        }
    }
    for call in reader.calls(&["register"]) {
        if reader.is(call.term, &["@nestjs/core.RouterModule.register"]) {
            let routes = flattened(reader, call.term.arguments(), 0);
            mount_modules(reader, routes, "", 0, out);
        }
    }
}

fn mount_modules<'a>(
    reader: &mut Reader<'_, 'a>,
    routes: Vec<Term<'a>>,
    above: &str,
    depth: usize,
    out: &mut Announcements,
) {
    for route in routes.into_iter().filter(|_| depth < MOST_DEPTH) {
        let own = entry(reader, route, "path").map(|path| reader.template(path));
        let path = format!("{above}/{}", own.as_deref().unwrap_or_default());
        // A child may be just a module.
        let module = if own.is_some() { entry(reader, route, "module") } else { Some(route) };
        if let Some(module) = module.and_then(|module| reader.target(module)) {
            out.mount(&Router::of(module), &Router::named("NestJS"), Prefix::new(&*path), OwnPrefix::Kept);
        }
        let children = listed(reader, route, "children");
        mount_modules(reader, children, &path, depth + 1, out);
    }
}

pub(super) fn derive(writer: &mut Writer<'_, '_>) {
    let mut controllers = writer.decorated(&["Controller"]);
    controllers.retain(|controller| writer.is(controller.term, COMMON));
    if controllers.is_empty() {
        return;
    }
    let (application, given) = (Application::of_home(writer), writer.decorated(&["Version"]));
    for route in writer.decorated(&["Get", "Post", "Put", "Patch", "Delete", "Head", "Options", "All", "Sse"]) {
        let (action, class) = (writer.own(route.site.within), writer.home().def(route.site.within).parent);
        let controller = controllers.iter().find(|controller| controller.site.within == class);
        let Some(controller) = controller.filter(|_| writer.is(route.term, COMMON)) else { continue };
        let method = match route.name {
            "All" => Endpoint::ANY.into(),
            "Sse" => "GET".into(),
            verb => verb.to_ascii_uppercase(),
        };
        let own = given.iter().find(|it| it.site.within == action.def).and_then(|it| it.term.arguments().pop());
        let own = own.or_else(|| writer.option(controller.term, "version")).map(|it| versions(writer, it));
        let guards = [application.guards.clone(), guards(writer, class), guards(writer, action.def)].concat();
        let (starts, ends) = (paths(writer, controller.term), paths(writer, route.term));
        for path in starts.iter().flat_map(|start| ends.iter().map(move |end| format!("{start}/{end}"))) {
            let router = Router::of(writer.own(class));
            for mounted in writer.mounted(&router, Prefix::new(path)) {
                let endpoint = Endpoint { method: &method, path: &mounted.path };
                for path in application.paths(endpoint, own.as_deref().unwrap_or_default()) {
                    writer.endpoint(route.site, Endpoint { path: &path, ..endpoint }, &guards, &action.into());
                }
            }
        }
    }
}

/// A decorator takes a path, a list of them, options with those, or nothing.
fn paths<'a>(reader: &mut Reader<'_, 'a>, decorator: Term<'a>) -> Vec<String> {
    let given = match decorator.arguments().first() {
        Some(&options) if reader.follow(options).parts(CompoundKind::Map).is_some() => entry(reader, options, "path"),
        other => other.copied(),
    };
    let Some(given) = given else { return vec![String::new()] };
    reader.items(given).into_iter().map(|path| reader.template(path)).collect()
}

/// Those of `UseGuards`, and the project's own decorators that add guards or tell them something, as `Roles` does.
fn guards(reader: &mut Reader<'_, '_>, def: DefId) -> Vec<String> {
    let mut names = Vec::new();
    for row in reader.home().decorators_of(def).iter().filter(|row| row.param == Decorator::ON_DEF) {
        let decorator = reader.term(row.expr);
        let shown = match decorator.name() {
            "UseGuards" => flattened(reader, decorator.arguments(), 0),
            _ => Vec::from_iter(concerns_guards(reader, decorator).then_some(decorator)),
        };
        names.extend(shown.into_iter().filter_map(|term| guard(reader, term)));
    }
    names
}

fn concerns_guards<'a>(reader: &mut Reader<'_, 'a>, decorator: Term<'a>) -> bool {
    let Some(own) = reader.target(decorator.callee()) else { return false };
    let Some(id) = reader.value_of(own).or_else(|| reader.result(own).get()) else { return false };
    let made = Term { file: own.file, id };
    let parts = if made.name() == "applyDecorators" { made.arguments() } else { vec![made] };
    parts.iter().any(|part| matches!(part.name(), "SetMetadata" | "UseGuards" | "createDecorator"))
}
