//! Applies the frameworks' rules to the calls of one file.

mod messages;
mod routers;
mod routes;

use rutter_graph::View;
use rutter_model::{DefId, DefRef, FileId};

use super::code::{Call, Code, Span};
use super::frameworks::{Framework, Rule};
use super::mounts::{Findings, Router};
use crate::tokens::is_word_part;

struct Scan<'t> {
    code: Code<'t>,
    /// Each name that a framework in use gives a meaning.
    rules: Vec<(&'static str, Rule, &'static Framework)>,
    /// The mounts met so far, so an inner one comes later.
    regions: Vec<Region>,
    /// The places of the variables that were given a group.
    groups: Vec<usize>,
    found: Findings,
}

/// The arguments or block of a mount.
struct Region {
    span: Span,
    /// Where the controllers of the routes in it lie.
    namespace: String,
    /// The controller of the routes in it that name none.
    controller: Option<String>,
}

pub(super) fn file(view: &View, file: FileId, text: &str, mut frameworks: Vec<&'static Framework>) -> Findings {
    frameworks.retain(|framework| framework.signs.iter().any(|sign| has_word(text, sign)));
    let named = |framework: &'static Framework| {
        framework.rules.iter().flat_map(move |&(names, rule)| names.split(' ').map(move |name| (name, rule, framework)))
    };
    let rules: Vec<_> = frameworks.iter().copied().flat_map(named).collect();
    if rules.is_empty() {
        return Findings::default();
    }
    let (regions, groups, found) = Default::default();
    let mut scan = Scan { code: Code::new(view, file, text), rules, regions, groups, found };
    for (ending, prefix) in frameworks.iter().filter_map(|framework| framework.file_prefix) {
        let whole = Router::Symbol(DefRef { file, def: DefId::NONE });
        scan.found.prefixes.extend(view.path(file).ends_with(ending).then(|| (whole, prefix.to_owned())));
    }
    (0..scan.code.tokens.len()).for_each(|at| scan.visit(at));
    scan.fold_annotations();
    Findings { lookups: scan.code.lookups.take(), ..scan.found }
}

fn has_word(text: &str, word: &str) -> bool {
    let stands_alone =
        |at: usize| !text[..at].ends_with(is_word_part) && !text[at + word.len()..].starts_with(is_word_part);
    text.match_indices(word).any(|(at, _)| stands_alone(at))
}

impl Scan<'_> {
    fn visit(&mut self, at: usize) {
        let Some(word) = self.code.word(at) else { return };
        let rules: Vec<_> = self.rules.iter().filter(|(name, ..)| *name == word).copied().collect();
        if rules.is_empty() && self.groups.is_empty() && !self.code.is(at + 1, &["("]) {
            return;
        }
        let Some(call) = self.code.call(at) else { return };
        let is_test = || {
            let function = self.code.function_at(at);
            rutter_analysis::is_test(self.code.view, function)
        };
        if rules.is_empty() {
            self.pass_routers(&call);
        } else if !is_test() {
            for (_, rule, framework) in rules {
                if self.is_on(&call, framework.receivers) && self.apply(rule, framework.name, &call).is_some() {
                    break;
                }
            }
        }
    }

    /// None if the call does not fit the rule.
    fn apply(&mut self, rule: Rule, framework: &'static str, call: &Call<'_>) -> Option<()> {
        let is_annotation = self.code.is_annotation(call.at);
        match rule {
            Rule::Annotation(method) if is_annotation => self.annotation(framework, call, method),
            Rule::Subscribe => self.subscribe(framework, call, is_annotation),
            Rule::Annotation(_) => None,
            _ if is_annotation => None,
            Rule::Route | Rule::RelativeRoute => self.route(framework, call, rule == Rule::RelativeRoute),
            Rule::MethodRouter => self.method_router(framework, call),
            Rule::Resources(actions) => self.resources(framework, call, actions),
            Rule::Group => self.group(call),
            Rule::Mount => self.mount(call, false),
            Rule::NewRouter => {
                let prefix = self.code.text(self.code.keyed(call, routers::PREFIX_KEYS)?)?;
                self.found.prefixes.push((self.code.variable(self.kept_in(call.at)?), prefix));
                Some(())
            }
            Rule::GlobalPrefix => {
                self.found.global_prefixes.push((framework, self.code.text(call.args.first()?.clone())?));
                Some(())
            }
            Rule::Request | Rule::Publish => self.request(rule.protocol(), call),
            Rule::NewClient => self.new_client(call),
        }
    }

    fn is_on(&self, call: &Call<'_>, receivers: &[&str]) -> bool {
        let chain = self.code.chain(call.at);
        let fits = |ending: &&str| match *ending {
            "" => chain.is_empty(),
            _ => chain.iter().any(|&link| self.code.tokens[link].text.to_lowercase().ends_with(ending)),
        };
        receivers.is_empty() || receivers.iter().any(fits)
    }

    fn region_at(&self, at: usize) -> Option<&Region> {
        self.regions.iter().rfind(|region| region.span.contains(&at))
    }
}
