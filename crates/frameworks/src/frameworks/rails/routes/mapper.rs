//! Runs the routing language of the home file, as `ActionDispatch::Routing::Mapper` does.

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_model::{CompoundKind, Endpoint, ExprId, LiteralKind, ScopeId};

use super::scope::{Level, Resource, Scope, joined};
use crate::conventions::takers;
use crate::frameworks::rails::ruby::{bare_scope, flag, spelled, unbound_calls, word, words};
use crate::inflection::{plural, singular};
use crate::reader::{Call, Reader, Site, Term};

/// Concerns may name each other without end.
const MOST_DEPTH: usize = 32;
const MOST_CALLS: usize = 100_000;

/// In the order in which they are drawn, each with its method.
const ACTIONS: &[(&str, &str, Level)] = &[
    ("index", "GET", Level::Collection),
    ("create", "POST", Level::Collection),
    ("new", "GET", Level::New),
    ("edit", "GET", Level::Member),
    ("show", "GET", Level::Member),
    ("update", "PATCH", Level::Member),
    ("update", "PUT", Level::Member),
    ("destroy", "DELETE", Level::Member),
];

pub(super) struct Route {
    pub(super) site: Site,
    pub(super) method: String,
    pub(super) path: String,
    /// With its modules: `admin/photos`.
    pub(super) controller: String,
    pub(super) action: String,
    pub(super) name: Option<String>,
    pub(super) guards: Vec<String>,
}

#[derive(Default)]
pub(super) struct Drawn<'a> {
    pub(super) routes: Vec<Route>,
    /// The other files that it draws.
    pub(super) files: Vec<(String, Scope)>,
    /// Those of the routing language.
    pub(super) calls: Vec<Call<'a>>,
}

pub(super) struct Mapper<'m, 'r, 'a> {
    reader: &'m mut Reader<'r, 'a>,
    /// The calls in each block, by the callee that it is given to.
    blocks: FxHashMap<ExprId, Vec<Call<'a>>>,
    concerns: FxHashMap<String, Call<'a>>,
    names: FxHashSet<String>,
    depth: usize,
    drawn: Drawn<'a>,
}

/// The name by which `draw` finds a file.
pub(super) fn drawn_name(path: &str) -> Option<&str> {
    path.rsplit_once("config/routes/")?.1.strip_suffix(".rb")
}

fn is_route_set(call: Term<'_>) -> bool {
    matches!(call.name(), "draw" | "append" | "prepend") && call.receiver().is_some_and(|set| set.name() == "routes")
}

impl<'m, 'r, 'a> Mapper<'m, 'r, 'a> {
    pub(super) fn draw(reader: &'m mut Reader<'r, 'a>, scope: Scope) -> Drawn<'a> {
        let mut sets = reader.calls(&["draw", "append", "prepend"]);
        sets.retain(|call| is_route_set(call.term));
        let is_part = drawn_name(reader.home().path()).is_some();
        if sets.is_empty() && !is_part {
            return Drawn::default();
        }
        let mut blocks: FxHashMap<ExprId, Vec<Call<'a>>> = FxHashMap::default();
        for call in unbound_calls(reader, |_| true) {
            let around = takers(reader, bare_scope(call.term).unwrap_or(ScopeId::FILE));
            let block = around.into_iter().find(|&(_, taker)| is_route_set(taker) || bare_scope(taker).is_some());
            blocks.entry(block.map_or(ExprId::NONE, |(_, taker)| taker.callee().id)).or_default().push(call);
        }
        let (concerns, names, drawn) = Default::default();
        let mut mapper = Self { reader, blocks, concerns, names, depth: 0, drawn };
        if is_part {
            mapper.block(ExprId::NONE, &scope);
        }
        for set in sets {
            let owner = set.term.receiver().and_then(Term::receiver).map(spelled).unwrap_or_default();
            let mut scope = scope.clone();
            if owner.ends_with("Engine") {
                // An application mounts it where it likes, and its controllers are in its own module.
                let module = owner.trim_end_matches("Engine").trim_end_matches(':').replace("::", "/");
                (scope.path, scope.shallow_path, scope.module) =
                    (Endpoint::UNKNOWN.into(), Endpoint::UNKNOWN.into(), module);
            }
            mapper.block(set.term.callee().id, &scope);
        }
        mapper.drawn
    }

    fn block(&mut self, callee: ExprId, scope: &Scope) {
        if self.depth < MOST_DEPTH && self.drawn.calls.len() < MOST_CALLS {
            self.depth += 1;
            self.blocks.get(&callee).cloned().unwrap_or_default().into_iter().for_each(|call| self.call(call, scope));
            self.depth -= 1;
        }
    }

    fn call(&mut self, call: Call<'a>, scope: &Scope) {
        let (block, named) = (call.term.callee().id, words(self.reader, call.term));
        match call.name {
            "get" | "post" | "put" | "patch" | "delete" | "options" | "match" | "root" | "mount" => {
                self.route(call, scope)
            }
            "resources" | "resource" => named.iter().for_each(|name| self.resource(call, name, scope)),
            "namespace" | "scope" => {
                let inner = self.scope(call, scope);
                self.block(block, &inner);
            }
            "member" => self.block(block, &scope.at(Level::Member)),
            "collection" => self.block(block, &scope.at(Level::Collection)),
            "nested" => self.block(block, &scope.at(Level::Nested)),
            "shallow" => self.block(block, &Scope { is_shallow: true, ..scope.clone() }),
            "controller" => self.block(block, &Scope { controller: named.concat(), ..scope.clone() }),
            "concern" => _ = self.concerns.insert(named.concat(), call),
            "concerns" => self.concerns(&named, scope),
            "draw" => self.drawn.files.push((named.concat(), scope.clone())),
            "constraints" | "defaults" | "redirect" => self.block(block, scope),
            // A gem's, such as Devise's `authenticate`.
            _ => {
                let mut inner = scope.clone();
                inner
                    .guards
                    .extend(call.name.starts_with("authenticate").then(|| joined(' ', &[call.name, &named.concat()])));
                return self.block(block, &inner);
            }
        }
        self.drawn.calls.push(call);
    }

    fn concerns(&mut self, names: &[String], scope: &Scope) {
        for name in names {
            if let Some(concern) = self.concerns.get(name) {
                self.block(concern.term.callee().id, scope);
            }
        }
    }

    /// The text of an option, with a mark for what is not known of it.
    fn option(&mut self, call: Call<'a>, name: &str) -> Option<String> {
        let value = self.reader.option(call.term, name)?;
        let is_none = value.literal().is_some_and(|(kind, _)| matches!(kind, LiteralKind::Null | LiteralKind::Bool));
        Some(if is_none { String::new() } else { self.reader.template(value) })
    }

    fn scope(&mut self, call: Call<'a>, outer: &Scope) -> Scope {
        let is_namespace = call.name == "namespace";
        let mut scope = if is_namespace { outer.at(Level::Nested) } else { outer.clone() };
        let given = Vec::from_iter(call.term.positional().into_iter().map(|part| self.reader.template(part))).join("/");
        let usual = if is_namespace { given.clone() } else { String::new() };
        let path = self.option(call, "path").unwrap_or(given);
        let [module, name] = ["module", "as"].map(|option| self.option(call, option).unwrap_or_else(|| usual.clone()));
        let shallow_path = self.option(call, "shallow_path").unwrap_or_else(|| path.clone());
        let shallow_name = self.option(call, "shallow_prefix").unwrap_or_else(|| name.clone());
        scope.path = joined('/', &[&scope.path, &path]);
        scope.module = joined('/', &[&scope.module, &module]);
        scope.name = joined('_', &[&scope.name, &name]);
        scope.shallow_path = joined('/', &[&scope.shallow_path, &shallow_path]);
        scope.shallow_name = joined('_', &[&scope.shallow_name, &shallow_name]);
        scope.controller = self.option(call, "controller").unwrap_or(scope.controller);
        scope.is_shallow = flag(self.reader, call.term, "shallow").unwrap_or(scope.is_shallow);
        scope
    }

    fn resource(&mut self, call: Call<'a>, name: &str, outer: &Scope) {
        let (is_single, mut scope) = (call.name == "resource", outer.at(Level::Nested));
        let called = self.option(call, "as").unwrap_or_else(|| name.to_owned());
        let member_name = if is_single { called.clone() } else { singular(&called) };
        scope.resource = Resource {
            path: self.option(call, "path").unwrap_or_else(|| name.to_owned()),
            collection_name: if !is_single && member_name == called { called + "_index" } else { called },
            member_name,
            param: (!is_single).then(|| self.option(call, "param").unwrap_or_else(|| "id".to_owned())),
        };
        let controller = if is_single { plural(name) } else { name.to_owned() };
        (scope.level, scope.controller) = (Level::Resource, self.option(call, "controller").unwrap_or(controller));
        scope.module = joined('/', &[&scope.module, &self.option(call, "module").unwrap_or_default()]);
        scope.is_shallow = flag(self.reader, call.term, "shallow").unwrap_or(scope.is_shallow);
        self.block(call.term.callee().id, &scope);
        let [only, except, concerns] = ["only", "except", "concerns"]
            .map(|option| self.reader.option(call.term, option).map(|it| self.reader.strings(it)));
        self.concerns(&concerns.unwrap_or_default(), &scope);
        let mut actions = ACTIONS.to_vec();
        if is_single {
            actions.remove(0);
            actions.rotate_left(1);
        }
        for (action, method, level) in actions {
            let is_in = |list: &Vec<String>| list.iter().any(|it| it == action);
            if only.as_ref().is_none_or(is_in) && !except.as_ref().is_some_and(is_in) {
                let (scope, own) = (scope.at(level), if action == "edit" { action } else { "" });
                let path = joined('/', &[&scope.path, own]);
                self.add(call, &scope, method, path, (&scope.controller, action), scope.route_name(own));
            }
        }
    }

    fn route(&mut self, call: Call<'a>, outer: &Scope) {
        let scope = outer.at(match self.option(call, "on").as_deref() {
            Some("member") => Level::Member,
            Some("collection") => Level::Collection,
            Some("new") => Level::New,
            _ if call.name == "root" => Level::Collection,
            _ if outer.resource.param.is_none() => Level::Member,
            _ => Level::Nested,
        });
        let first = call.term.positional().first().copied();
        let pair = first.and_then(|first| first.parts(CompoundKind::Entry)).unwrap_or_default();
        let to = self.reader.option(call.term, "to");
        let (written, to) = match (call.name, &pair[..]) {
            ("root", _) => (None, to.or(first)),
            ("mount", &[application, path]) => (Some(path), Some(application)),
            ("mount", _) => (self.reader.option(call.term, "at"), first),
            (_, &[path, to]) => (Some(path), Some(to)),
            _ => (first, to),
        };
        if written.is_none() && call.name != "root" {
            return;
        }
        let text = written.map(|path| self.reader.template(path)).unwrap_or_default();
        let is_symbol = written.and_then(Term::literal).is_some_and(|(kind, _)| kind == LiteralKind::Symbol);
        let is_of_resource = matches!(scope.level, Level::Member | Level::Collection | Level::New);
        let is_canonical = is_of_resource && text != "edit" && ACTIONS.iter().any(|row| row.0 == text);
        let own_path =
            self.option(call, "path").unwrap_or_else(|| if is_symbol && is_canonical { "" } else { &text }.to_owned());
        let path = joined('/', &[&scope.path, &own_path]);

        let is_plain = !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_-/".contains(c));
        let plain = if is_plain { text.trim_matches('/').replace('-', "_") } else { String::new() };
        let (controller, action) = (self.option(call, "controller"), self.option(call, "action"));
        let target = to.map(|to| self.reader.string(to).unwrap_or_default());
        let usual = controller.as_deref().unwrap_or(&scope.controller);
        let target = match (&target, &action) {
            (Some(target), _) => target.split_once('#').unwrap_or((usual, target)),
            (None, Some(action)) => (usual, action.as_str()),
            (None, None) => plain.rsplit_once('/').unwrap_or((usual, &plain)),
        };
        let name = match word(self.reader, call.term, "as") {
            Some(given) => scope.route_name(&given),
            None if call.name == "root" => joined('_', &[&scope.name, "root"]),
            None if is_canonical => scope.route_name(""),
            None if plain.is_empty() => String::new(),
            None => scope.route_name(&plain.replace('/', "_")),
        };
        for method in self.methods(call) {
            self.add(call, &scope, &method, path.clone(), target, name.clone());
        }
    }

    fn methods(&mut self, call: Call<'a>) -> Vec<String> {
        let via = self.reader.option(call.term, "via").filter(|_| matches!(call.name, "match" | "root"));
        let mut methods = match (call.name, via) {
            (_, Some(via)) => self.reader.strings(via),
            ("root", _) => vec!["get".to_owned()],
            ("match" | "mount", _) => Vec::new(),
            (verb, _) => vec![verb.to_owned()],
        };
        methods.retain(|method| method != "all");
        methods.extend(methods.is_empty().then(|| Endpoint::ANY.to_owned()));
        methods.iter().map(|method| method.to_ascii_uppercase()).collect()
    }

    /// The first route to ask for a name has it.
    fn add(
        &mut self,
        call: Call<'a>,
        scope: &Scope,
        method: &str,
        path: String,
        (controller, action): (&str, &str),
        name: String,
    ) {
        let controller =
            controller.strip_prefix('/').map_or_else(|| joined('/', &[&scope.module, controller]), str::to_owned);
        let name = Some(name).filter(|name| !name.is_empty() && self.names.insert(name.clone()));
        let (method, action, guards) = (method.to_owned(), action.to_owned(), scope.guards.clone());
        self.drawn.routes.push(Route { site: call.site, method, path, controller, action, name, guards });
    }
}
