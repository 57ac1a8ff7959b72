//! The calls and annotations that declare HTTP routes.

use rutter_model::LanguageId;

use super::Scan;
use crate::services::code::{Call, Span};
use crate::services::frameworks::CLIENTS;
use crate::services::handlers::Handler;
use crate::services::mounts::{Place, Router};
use crate::services::strings::method_in;
use crate::services::{ANY, Protocol, Route, address};
use crate::tokens::TokenKind;

const PATH_KEYS: &[&str] = &["path", "value", "url", "rule"];

impl Scan<'_> {
    pub(super) fn new_route(&self, framework: &'static str, at: usize, method: &str, path: &str, by: Handler) -> Route {
        Route {
            protocol: Protocol::Http,
            method: method.into(),
            path: path.into(),
            framework: framework.into(),
            guards: Vec::new(),
            is_derived: false,
            file: self.code.file,
            line: self.code.tokens[at].line,
            handler: by.symbol,
            inline: by.inline,
        }
    }

    fn add(&mut self, place: &Place, route: &Route, methods: &[&str], paths: &[String]) {
        for (path, method) in paths.iter().flat_map(|path| methods.iter().map(move |&method| (path, method))) {
            self.found
                .routes
                .push((place.clone(), Route { method: method.into(), path: path.clone(), ..route.clone() }));
        }
    }

    pub(super) fn route(&mut self, framework: &'static str, call: &Call<'_>, may_be_relative: bool) -> Option<()> {
        let (code, place) = (&self.code, self.place(call.at));
        let (mut paths, mut methods) = (code.named_or_first(call, PATH_KEYS), code.methods(call));
        if call.name == "root" || paths.is_empty() && !place.prefix.is_empty() {
            paths = vec!["/".into()];
        }
        for path in &mut paths {
            // Go's patterns name their method: `GET /orders`.
            if let Some((method, rest)) = path.split_once(' ').and_then(|(it, rest)| Some((method_in(it)?, rest))) {
                (methods, *path) = (vec![method], rest.trim().to_owned());
            } else if path.starts_with('^') || call.name == "re_path" {
                *path = address::from_pattern(path);
            }
        }
        paths.retain(|path| may_be_relative || path.starts_with(['/', '*']));
        if paths.is_empty() || self.is_on(call, CLIENTS) {
            return None;
        }
        let is_positional = |arg: &&Span| !code.is(arg.start + 1, &["=", ":"]) || arg.len() < 3;
        let last = call.args.iter().rfind(is_positional).or(call.args.last())?;
        let is_mount = |at: usize| code.is(at, &["include", "StripPrefix"]) && code.is(at + 1, &["("]);
        let inner_mount = code.outermost(last.clone()).find(|&at| is_mount(at));
        if let Some(at) = inner_mount {
            // What strips a prefix is a mount by its own rule.
            if code.is(at, &["include"]) {
                self.nest(call, &paths[0], std::slice::from_ref(last), false);
            }
            return Some(());
        }
        let named = code.keyed(call, &["handler", "view_func", "view", "endpoint", "to"]);
        let is_data = code.tokens[last.start].sort == TokenKind::Text || code.is(last.start, &["{"]);
        let lacks_handler = call.args.len() == 1 && place.prefix.is_empty();
        if named.is_none() && !may_be_relative && (is_data || lacks_handler) {
            return None;
        }
        let handler = match code.facts.family_id() {
            LanguageId::Ruby => self.rails_action(call, named.unwrap_or(last.clone()), &paths[0]),
            _ => code.handler(named.unwrap_or(last.clone())),
        };
        methods.extend(methods.is_empty().then_some(if call.name == "root" { "GET" } else { ANY }));
        self.add(&place, &self.new_route(framework, call.at, ANY, "", handler), &methods, &paths);
        Some(())
    }

    /// `to: 'orders#show'`; or else the path is the action of the controller around it, or names both.
    fn rails_action(&self, call: &Call<'_>, target: Span, path: &str) -> Handler {
        let region = self.region_at(call.at);
        let spelled = self.code.tokens[target].iter().rev().find_map(|token| token.text.split_once('#'));
        let implied = || Some((region?.controller.as_deref()?, path.trim_matches('/')));
        let namespace = region.map_or("", |region| &region.namespace);
        let action = spelled.or_else(implied).or_else(|| path.trim_matches('/').rsplit_once('/'));
        action.and_then(|(owner, action)| self.code.action_of(&format!("{namespace}{owner}"), action)).into()
    }

    pub(super) fn annotation(&mut self, framework: &'static str, call: &Call<'_>, usual: &str) -> Option<()> {
        let (target, mut paths) = (self.code.annotated(call)?, self.code.named_or_first(call, PATH_KEYS));
        let has_receiver = self.receiver(call.at).is_some();
        // `@mock.patch("a.b")` is no route.
        if has_receiver && !paths.first().is_some_and(|path| path.is_empty() || path.starts_with('/')) {
            return None;
        }
        paths.extend(paths.is_empty().then(String::new));
        if self.code.view.def(target).kind().is_type() && !has_receiver {
            self.found.prefixes.push((Router::Symbol(target), paths.swap_remove(0)));
            return Some(());
        }
        let own = || Place { router: Router::Symbol(target), prefix: String::new() };
        let place = if has_receiver { self.place(call.at) } else { own() };
        let mut methods: Vec<&str> = self.code.methods(call);
        methods.extend(methods.is_empty().then_some(usual));
        self.add(&place, &self.new_route(framework, call.at, ANY, "", Some(target).into()), &methods, &paths);
        Some(())
    }

    /// `[HttpGet]` beside `[Route("x")]` is one route: the one gives the method, and the other the path.
    pub(super) fn fold_annotations(&mut self) {
        let routes = &mut self.found.routes;
        let is_annotated =
            |place: &Place, route: &Route| route.handler.map(Router::Symbol).as_ref() == Some(&place.router);
        let mut at = 0;
        while at + 1 < routes.len() {
            let [(place, a), (other, b)] = [&routes[at], &routes[at + 1]];
            let (general, specific) = if a.method == ANY { (a, b) } else { (b, a) };
            let is_pair = general.method == ANY && specific.method != ANY && specific.path.is_empty();
            if is_pair && is_annotated(place, a) && place.router == other.router {
                routes[at].1 = Route { method: specific.method.clone(), ..general.clone() };
                routes.remove(at + 1);
            }
            at += 1;
        }
    }

    pub(super) fn method_router(&mut self, framework: &'static str, call: &Call<'_>) -> Option<()> {
        let (code, place) = (&self.code, self.place(call.at));
        let path = if call.args.len() > 1 { code.text(call.args[0].clone())? } else { String::new() };
        for inner in code.outermost(call.args.last()?.clone()).filter_map(|at| code.call(at)) {
            let Some(method) = method_in(inner.name).or((inner.name == "any").then_some(ANY)) else { continue };
            let given = inner.args.first().cloned().or_else(|| code.call(inner.end + 1)?.args.first().cloned());
            let handler = given.map(|given| code.handler(given)).unwrap_or_default();
            self.found.routes.push((place.clone(), self.new_route(framework, inner.at, method, &path, handler)));
        }
        Some(())
    }

    pub(super) fn resources(
        &mut self,
        framework: &'static str,
        call: &Call<'_>,
        all: &[(&str, &str, &str)],
    ) -> Option<()> {
        let (code, place) = (&self.code, self.place(call.at));
        let name = code.text(call.args.first()?.clone())?;
        let option = |key: &str| {
            let chained = code.call(call.end + 1).filter(|next| next.name == key).map(|next| next.at + 1..next.end);
            code.keyed(call, &[key]).or(chained)
        };
        let names = |span: Span, action: &str| code.tokens[span].iter().any(|token| token.text == action);
        let class = call.args.get(1).filter(|arg| code.is(arg.start + 1, &["::"])).and_then(|arg| code.word(arg.start));
        let plural = if name.ends_with('s') || call.name == "resources" { name.clone() } else { format!("{name}s") };
        let given = option("controller").and_then(|value| code.text(value));
        let controller = class.map(str::to_owned).or(given).unwrap_or(plural);
        let owner = format!("{}{controller}", self.region_at(call.at).map_or("", |region| &region.namespace));
        for &(action, method, path) in all {
            if option("only").is_none_or(|it| names(it, action))
                && !option("except").is_some_and(|it| names(it, action))
            {
                let (path, handler) = (format!("{name}/{path}"), code.action_of(&owner, action).into());
                self.found.routes.push((place.clone(), self.new_route(framework, call.at, method, &path, handler)));
            }
        }
        if code.block_after(call).is_some() {
            let member = all.iter().find(|(action, ..)| *action == "show").map_or("", |(.., path)| path);
            self.nest(call, &format!("{name}/{member}"), &[], false);
            self.regions.last_mut()?.controller = Some(controller);
        }
        Some(())
    }
}
