//! Next.js, whose routes are files.

use rutter_graph::{FileKind, View};
use rutter_model::{DefFlags, DefId, DefRef, FileId, LanguageId};

use super::strings::METHODS;
use super::{ANY, Protocol, Route};
use crate::{split_path, stem};

/// One of these is in the path of every file that is a route.
pub(super) const WORDS: &[&str] = &["pages", "route"];

pub(super) fn routes(view: &View, file: FileId) -> Option<Vec<Route>> {
    let path = view.path(file);
    let may_be_route = path.contains("pages/api/") || stem(path) == "route" && path.contains("app/");
    let is_own = view.kind(file) == FileKind::Source && !view.is_test(file);
    if !(may_be_route && is_own && view.facts(file).family_id() == LanguageId::JavaScript) {
        return None;
    }
    let (facts, path) = (view.facts(file), format!("/{path}"));
    let route = |method: &str, path: &str, def: DefId| {
        // `(shop)` and `@modal` organise files, and are no part of the address.
        let parts = path.split('/').filter(|part| !part.starts_with(['(', '@']));
        Route {
            protocol: Protocol::Http,
            method: method.into(),
            path: crate::join_paths("", &parts.collect::<Vec<_>>().join("/")),
            framework: "Next.js".into(),
            guards: Vec::new(),
            is_derived: false,
            file,
            line: facts.def(def).line,
            handler: Some(DefRef { file, def }),
            inline: None,
        }
    };
    let top = || facts.def_ids().filter(|&def| facts.def(def).parent == DefId::NONE);
    if let Some((_, inner)) = path.split_once("/pages/api/") {
        let inner = inner.rsplit_once('.')?.0;
        let inner = if split_path(inner).1 == "index" { split_path(inner).0 } else { inner };
        let is_handler = |&def: &DefId| facts.def(def).kind().is_callable();
        let exported = top().filter(is_handler).rfind(|&def| facts.def(def).flags.contains(DefFlags::PUBLIC));
        return Some(vec![route(ANY, &format!("api/{inner}"), exported.or_else(|| top().rfind(is_handler))?)]);
    }
    let folder = split_path(path.rsplit_once("/app/")?.1).0;
    let named = top().map(|def| (facts.str(facts.def(def).name), def)).filter(|(name, _)| METHODS.contains(name));
    Some(named.map(|(method, def)| route(method, folder, def)).collect())
}
