//! Joins what each file says into whole paths, by following routers up through their mounts.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::View;
use rutter_model::{DefId, DefRef, FileId};

use super::lookup::Lookup;
use super::{Protocol, Request, Route, Services, address};

/// A router that is mounted in more ways than this is listed under the first few.
const MOST_PREFIXES: usize = 8;
const MOST_STEPS: usize = 200;

/// Something that routes belong to. One that is not mounted anywhere goes with what holds it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Router {
    /// A variable of a function or file.
    Variable(DefRef, String),
    /// A function that sets routes up, a controller, a handler, or a whole file.
    Symbol(DefRef),
    /// The arguments or block of a mount, by the place of its first token.
    Region(FileId, usize),
}

#[derive(Clone)]
pub(super) struct Place {
    pub(super) router: Router,
    pub(super) prefix: String,
}

pub(super) struct Mount {
    pub(super) child: Router,
    pub(super) under: Place,
    /// The child's own prefix does not count.
    pub(super) replaces: bool,
}

/// What one file says. Paths are not whole yet.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) routes: Vec<(Place, Route)>,
    /// Each with the file that made its client.
    pub(super) requests: Vec<(Option<FileId>, Request)>,
    pub(super) mounts: Vec<Mount>,
    pub(super) prefixes: Vec<(Router, String)>,
    pub(super) global_prefixes: Vec<(&'static str, String)>,
    pub(super) base_urls: Vec<(FileId, String)>,
    pub(super) lookups: Vec<Lookup>,
}

impl Router {
    fn file(&self) -> FileId {
        match self {
            Self::Variable(owner, _) | Self::Symbol(owner) => owner.file,
            Self::Region(file, _) => *file,
        }
    }

    fn holder(&self, view: &View) -> Option<Self> {
        match self {
            Self::Variable(owner, _) => Some(Self::Symbol(*owner)),
            Self::Symbol(own) => own.def.get().map(|_| Self::Symbol(DefRef { def: view.def(*own).parent, ..*own })),
            Self::Region(..) => None,
        }
    }
}

struct Tree<'a> {
    view: &'a View,
    mounts: FxHashMap<Router, Vec<&'a Mount>>,
    prefixes: FxHashMap<&'a Router, &'a str>,
}

pub(super) fn join(view: &View, files: &[Arc<Findings>]) -> Services {
    let tree = Tree::new(view, files);
    let global: FxHashMap<_, _> = files.iter().flat_map(|file| file.global_prefixes.iter().cloned()).collect();
    let base_urls: FxHashMap<_, _> = files.iter().flat_map(|file| file.base_urls.iter().cloned()).collect();
    let mut services = Services::default();
    for (place, route) in files.iter().flat_map(|file| &file.routes) {
        if route.protocol != Protocol::Http {
            services.routes.push(route.clone());
            continue;
        }
        let global = global.get(&*route.framework).map_or("", String::as_str);
        for path in tree.paths(&place.router, &format!("{}/{}", place.prefix, route.path)) {
            let path = with_names(view, crate::join_paths(global, &path), route.handler);
            services.routes.push(Route { path, ..route.clone() });
        }
    }
    for (client, request) in files.iter().flat_map(|file| &file.requests) {
        let base = client.and_then(|file| base_urls.get(&file)).filter(|_| !request.path.contains("://"));
        let path = match (request.protocol, base) {
            (Protocol::Http, Some(base)) => address::of_url(&format!("{base}/{}", request.path)),
            (Protocol::Http, None) => address::of_url(&request.path),
            _ => Some(request.path.clone()),
        };
        services.requests.extend(path.map(|path| Request { path, ..request.clone() }));
    }
    services
}

/// ASP.NET's `[controller]` and `[action]`.
fn with_names(view: &View, path: String, handler: Option<DefRef>) -> String {
    let Some(handler) = handler.filter(|_| path.contains('[')) else { return path };
    let controller = view.facts(handler.file).owner_name(handler.def).trim_end_matches("Controller");
    path.replace("[controller]", controller).replace("[action]", view.name(handler))
}

impl<'a> Tree<'a> {
    fn new(view: &'a View, files: &'a [Arc<Findings>]) -> Self {
        let all_mounts = || files.iter().flat_map(|file| &file.mounts);
        let owners = files.iter().flat_map(|file| &file.routes).map(|(place, _)| place);
        let known: FxHashSet<&Router> = owners.chain(all_mounts().map(|it| &it.under)).map(|it| &it.router).collect();
        let mut mounts: FxHashMap<Router, Vec<&Mount>> = FxHashMap::default();
        for mount in all_mounts() {
            // A default export is a name of its own for the router that its file sets up.
            let file = mount.child.file();
            let is_export = matches!(mount.child, Router::Variable(..)) && !known.contains(&mount.child);
            let child = match is_export && file != mount.under.router.file() {
                true => Router::Symbol(DefRef { file, def: DefId::NONE }),
                false => mount.child.clone(),
            };
            mounts.entry(child).or_default().push(mount);
        }
        let prefixes = files.iter().flat_map(|file| &file.prefixes).map(|(router, prefix)| (router, &**prefix));
        Self { view, mounts, prefixes: prefixes.collect() }
    }

    /// `path` under each chain of mounts that leads up from `router`.
    fn paths(&self, router: &Router, path: &str) -> Vec<String> {
        let (mut whole, mut pending) = (Vec::new(), vec![(vec![router.clone()], path.to_owned())]);
        for _ in 0..MOST_STEPS {
            let Some((way, path)) = pending.pop() else { break };
            let router = &way[way.len() - 1];
            // `~/` starts a path that ignores every prefix.
            let own = self.prefixes.get(router).filter(|_| !path.contains("~/"));
            let prefixed = own.map_or_else(|| path.clone(), |own| format!("{own}/{path}"));
            let mounts = self.mounts.get(router).into_iter().flatten().filter(|it| !way.contains(&it.under.router));
            let under = |mount: &&Mount| {
                let path = if mount.replaces { &path } else { &prefixed };
                (mount.under.router.clone(), format!("{}/{path}", mount.under.prefix))
            };
            let mut above: Vec<(Router, String)> = mounts.map(under).collect();
            if above.is_empty() {
                above.extend(router.holder(self.view).filter(|it| !way.contains(it)).map(|it| (it, prefixed.clone())));
            }
            if above.is_empty() {
                whole.push(crate::join_paths("", &prefixed.replace("~/", "")));
            }
            pending.extend(above.into_iter().map(|(next, path)| ([&way[..], &[next]].concat(), path)));
        }
        whole.sort();
        whole.dedup();
        whole.truncate(MOST_PREFIXES);
        whole
    }
}
