//! Next.js, SvelteKit and Nuxt, whose routes are files.

use rutter_model::{BindingFlags, DefId, Endpoint, LanguageId, Name};
use rutter_resolve::Symbol;

use super::{depends_on, function, is_script, manifests};
use crate::framework::Framework;
use crate::reader::{Site, Term};
use crate::routing::{Handler, VERBS, normalised};
use crate::writer::Writer;

pub(crate) static NEXT: Framework = Framework {
    paths: Some(|path| is_script(path) && (stem(path).ends_with("/route") || path.contains("pages/api/"))),
    derive: next,
    ..Framework::new("Next.js", LanguageId::JavaScript)
};

pub(crate) static SVELTEKIT: Framework = Framework {
    paths: Some(|path| is_script(path) && (path.contains("/+server.") || path.contains("/+page.server."))),
    derive: sveltekit,
    ..Framework::new("SvelteKit", LanguageId::JavaScript)
};

pub(crate) static NUXT: Framework = Framework {
    paths: Some(|path| is_script(path) && (path.contains("server/api/") || path.contains("server/routes/"))),
    derive: nuxt,
    ..Framework::new("Nuxt", LanguageId::JavaScript)
};

fn stem(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(stem, _)| stem)
}

/// The home file's path below a folder of its package, with no extension.
fn below(writer: &mut Writer<'_, '_>, folder: &str) -> Option<String> {
    let start = manifests(writer).first().map_or(0, |manifest| manifest.path().len() - "package.json".len());
    let path = format!("/{}", stem(&writer.home().path()[start..]));
    Some(path.split_once(folder)?.1.to_owned()).filter(|rest| !rest.ends_with(".test") && !rest.ends_with(".spec"))
}

fn next(writer: &mut Writer<'_, '_>) {
    if !manifests(writer).is_empty() && !depends_on(writer, "next") {
        return;
    }
    if let Some(path) = below(writer, "/pages/api/") {
        serve(writer, "default", Endpoint::ANY, &format!("api/{}", without_index(&path)));
    } else if let Some(folder) = below(writer, "/app/").as_ref().and_then(|path| path.strip_suffix("route")) {
        // A folder that starts with `_` is private.
        if !folder.split('/').any(|part| part.starts_with('_')) {
            serve_methods(writer, folder);
        }
    }
}

fn sveltekit(writer: &mut Writer<'_, '_>) {
    let Some(path) = below(writer, "/routes/").filter(|_| depends_on(writer, "@sveltejs/kit")) else { return };
    if let Some(folder) = path.strip_suffix("+server") {
        serve_methods(writer, folder);
        serve(writer, "fallback", Endpoint::ANY, folder);
    } else if let Some(folder) = path.strip_suffix("+page.server") {
        serve(writer, "load", "GET", folder);
        serve(writer, "actions", "POST", folder);
    }
}

fn nuxt(writer: &mut Writer<'_, '_>) {
    let api = below(writer, "/server/api/").map(|path| format!("api/{path}"));
    let Some(path) = api.or_else(|| below(writer, "/server/routes/")) else { return };
    if depends_on(writer, "nuxt") {
        let (path, method) =
            path.rsplit_once('.').filter(|it| VERBS.contains(&it.1)).unwrap_or((path.as_str(), Endpoint::ANY));
        serve(writer, "default", &method.to_ascii_uppercase(), without_index(path));
    }
}

fn without_index(path: &str) -> &str {
    if path == "index" { "" } else { path.strip_suffix("/index").unwrap_or(path) }
}

fn serve_methods(writer: &mut Writer<'_, '_>, path: &str) {
    for method in VERBS.iter().map(|verb| verb.to_ascii_uppercase()) {
        serve(writer, &method, &method, path);
    }
}

/// Adds a route if the home file has this export, in whichever way.
fn serve(writer: &mut Writer<'_, '_>, export: &str, method: &str, path: &str) {
    let home = writer.home();
    let mut rows = home.bindings_of(Name::new(export)).iter();
    let row = rows.find(|row| row.flags.contains(BindingFlags::EXPORTED));
    let whole = || home.bindings_of(Name::new("export=")).first().filter(|_| export == "default");
    let row = row.or_else(whole);
    // Any file has a default export, which is itself if it names none.
    let symbol = writer.member(Symbol { file: home, def: DefId::NONE }, export);
    let symbol = symbol.filter(|symbol| symbol.def != DefId::NONE);
    if row.is_none() && symbol.is_none() {
        return;
    }
    let own = symbol.filter(|symbol| symbol.file == home).and_then(|symbol| symbol.row());
    let mention = || home.refs().iter().find(|it| row.is_some_and(|row| row.value == it.expr)).map(|it| it.line);
    let line = own.map(|def| def.line).or_else(mention).unwrap_or(1);
    let wrapped = symbol.and_then(|it| Some((it, writer.value_of(it)?)));
    let wrapped = wrapped.map(|(it, id)| Term { file: it.file, id });
    // What a wrapper is given serves the route, if it has a name.
    let inner = wrapped.and_then(|call| call.arguments().pop()).and_then(|last| function(writer, last));
    let served_by = inner.or(symbol).map_or(Handler::Unknown, Handler::from);
    // `(shop)` and `@modal` organise files, and are no part of the address.
    let parts = Vec::from_iter(path.split('/').filter(|part| !part.starts_with(['(', '@'])));
    let (site, path) = (Site { line, column: 0, within: DefId::NONE }, normalised(&parts.join("/")));
    writer.endpoint(site, Endpoint { method, path: &path }, &[], &served_by);
}
