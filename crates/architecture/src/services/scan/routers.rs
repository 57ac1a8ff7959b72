//! Which router a call is made on, and the calls that put one router under another.

use super::{Region, Scan};
use crate::services::code::{Call, Span};
use crate::services::frameworks::Rule;
use crate::services::mounts::{Mount, Place, Router};

pub(super) const PREFIX_KEYS: &[&str] = &["prefix", "url_prefix", "path"];

impl Scan<'_> {
    /// The router that the call at `at` is made on, with the prefixes of the groups in its chain.
    pub(super) fn place(&self, at: usize) -> Place {
        let groups = self.code.chain(at).into_iter().filter_map(|link| self.group_prefix(link));
        Place { router: self.router(at), prefix: groups.collect::<Vec<_>>().join("/") }
    }

    fn router(&self, at: usize) -> Router {
        let (code, region) = (&self.code, self.region_at(at));
        let in_region = region.map(|region| Router::Region(code.file, region.span.start));
        if let Some(receiver) = self.receiver(at) {
            // A closure's parameter is the region's router, whatever its name means outside.
            let is_own_group = |&group: &usize| {
                region.is_some_and(|it| it.span.contains(&group)) && code.word(group) == code.word(receiver)
            };
            return in_region
                .filter(|_| !self.groups.iter().any(is_own_group))
                .unwrap_or_else(|| code.variable(receiver));
        }
        let list = code.opener(at).filter(|&open| code.is(open, &["["]));
        let kept = self.kept_in(at).or_else(|| code.assigned_by(list?.checked_sub(1)?));
        kept.map(|name| code.variable(name)).or(in_region).unwrap_or_else(|| Router::Symbol(code.function_at(at)))
    }

    /// The place of the variable that a chain starts from. A path, as in `Router::new()`, starts from none.
    pub(super) fn receiver(&self, at: usize) -> Option<usize> {
        let names = self.code.chain(at).into_iter().take_while(|&link| !self.code.is(link + 1, &["("]));
        names.last().filter(|&last| !self.code.is(last + 1, &["::"]))
    }

    /// The place of the variable in which a chain's result is kept.
    pub(super) fn kept_in(&self, at: usize) -> Option<usize> {
        self.code.assigned_by(self.code.head(at).checked_sub(1)?)
    }

    fn group_prefix(&self, at: usize) -> Option<String> {
        let is_group = |&(name, rule, _): &(&str, Rule, _)| rule == Rule::Group && self.code.is(at, &[name]);
        let call = self.rules.iter().any(is_group).then(|| self.code.call(at))??;
        self.code.text(call.args.first()?.clone())
    }

    fn inside_group(&self, at: usize) -> Option<Place> {
        let (prefix, place) = (self.group_prefix(at)?, self.place(at));
        Some(Place { prefix: format!("{}/{prefix}", place.prefix), ..place })
    }

    /// A group that is kept in a variable. One that is used at once is part of its chain.
    pub(super) fn group(&mut self, call: &Call<'_>) -> Option<()> {
        let (under, name) = (self.inside_group(call.at)?, self.kept_in(call.at)?);
        let child = self.code.variable(name);
        if child != under.router {
            self.found.mounts.push(Mount { child, under, replaces: false });
            self.groups.push(name);
        }
        Some(())
    }

    pub(super) fn mount(&mut self, call: &Call<'_>, may_replace: bool) -> Option<()> {
        let first = call.args.first().and_then(|arg| self.code.text(arg.clone()));
        let children = call.args.get(usize::from(first.is_some())..).unwrap_or_default().to_vec();
        let given = self.code.keyed(call, PREFIX_KEYS).and_then(|value| self.code.text(value)).or(first.clone());
        // A collection's routes lie beside its members, and not under one.
        let prefix = if call.name == "collection" { "..".into() } else { given.clone().unwrap_or_default() };
        let module = self.code.keyed(call, &["module"]).and_then(|value| self.code.text(value));
        let namespace = module.or(first.filter(|_| call.name == "namespace"));
        self.nest(call, &prefix, &children, may_replace && given.is_some());
        let region = self.regions.last_mut()?;
        region.namespace.extend(namespace.map(|name| name + "/"));
        Some(())
    }

    /// Mounts what `children` name, and whatever is written in the call's arguments or block.
    pub(super) fn nest(&mut self, call: &Call<'_>, prefix: &str, children: &[Span], replaces: bool) {
        let place = self.place(call.at);
        let under = Place { prefix: format!("{}/{prefix}", place.prefix), ..place };
        let span = self.code.block_after(call).unwrap_or(call.at + 1..call.end);
        let named = children.iter().filter_map(|child| self.code.child(child.clone()));
        let children: Vec<Router> = named.chain([Router::Region(self.code.file, span.start)]).collect();
        self.found.mounts.extend(children.into_iter().map(|child| Mount { child, under: under.clone(), replaces }));
        let (namespace, controller) = self
            .region_at(call.at)
            .map(|outer| (outer.namespace.clone(), outer.controller.clone()))
            .unwrap_or_default();
        self.regions.push(Region { span, namespace, controller });
    }

    /// A function that is handed a group sets its routes up under that group.
    pub(super) fn pass_routers(&mut self, call: &Call<'_>) {
        let code = &self.code;
        let is_group = |at: usize| self.groups.iter().any(|&group| code.word(group) == code.word(at));
        let of_variable = |at: usize| Place { router: code.variable(at), prefix: String::new() };
        let of_argument = |arg: &Span| match arg.len() {
            1 if is_group(arg.start) => Some(of_variable(arg.start)),
            1 if code.word(arg.start).is_some() && self.region_at(arg.start).is_some() => self.own_parameter(arg.start),
            _ => code.outermost(arg.clone()).filter_map(|at| self.inside_group(at)).last(),
        };
        let receiver = || match self.place(call.at) {
            place if !place.prefix.is_empty() => Some(place),
            _ => self.receiver(call.at).filter(|&it| is_group(it)).map(of_variable),
        };
        let under = call.args.iter().find_map(of_argument).or_else(receiver);
        if let Some((under, callee)) = under.and_then(|under| Some((under, code.target(call.at)?))) {
            self.found.mounts.push(Mount { child: Router::Symbol(callee), under, replaces: false });
        }
    }

    /// The region's router, if the name at `at` is the parameter of the closure that the region holds.
    fn own_parameter(&self, at: usize) -> Option<Place> {
        let region = self.region_at(at)?;
        let opening = region.span.clone().find(|&it| self.code.is(it, &["func", "function"]))?;
        let router = Router::Region(self.code.file, region.span.start);
        (self.code.word(opening + 2) == self.code.word(at)).then(|| Place { router, prefix: String::new() })
    }
}
