//! The requests of tests whose routes are not known, and which routes each could ask for.

use rustc_hash::FxHashSet;
use rutter_analysis::{dependencies, user_of};
use rutter_graph::{Site, View};
use rutter_model::{DefRef, Endpoint, Expr, ExprId, Facts, FileId, Outcome, Role};

use crate::suite::last_name;
use crate::survey::{code, is_ours, sites_named};
use crate::values::references_on;

/// The calls by which a test's client asks for a route.
const VERBS: &str = "get post put patch delete head options request open generic inject goto getJson postJson putJson \
    patchJson deleteJson GetAsync PostAsync PutAsync DeleteAsync SendAsync GetFromJsonAsync PostAsJsonAsync \
    PutAsJsonAsync exchange getForEntity postForEntity";
/// How the name of such a client ends.
const CLIENTS: &[&str] = &["client", "agent", "browser", "page", "app", "server", "api", "template", "supertest"];
/// The calls that are requests whatever they are called on.
const REQUESTS: &[&str] = &["perform", "ServeHTTP", "visit", "fetch", "assertRedirects", "follow_redirect!", "oneshot"];

#[derive(Default)]
pub(crate) struct Requests<'a> {
    /// The test code that asks for what some other code gives it, which may be any route.
    pub(crate) blind: Vec<DefRef>,
    pub(crate) spelled: Vec<Spelled<'a>>,
}

/// The test code of one file that puts its URLs together from strings of its own.
pub(crate) struct Spelled<'a> {
    pub(crate) askers: Vec<DefRef>,
    /// The parts of the paths in that file, and in the test code that it uses.
    parts: FxHashSet<&'a str>,
}

impl<'a> Requests<'a> {
    pub(crate) fn of(view: &'a View) -> Self {
        let names: FxHashSet<&str> = VERBS.split_whitespace().chain(REQUESTS.iter().copied()).collect();
        let mut all = Self::default();
        for file in code(view).filter(|&file| view.is_test(file)) {
            let sites = sites_named(view, file, |name| names.contains(name));
            let sites = sites.filter(|&site| is_request(view, site) && !is_followed(view, site));
            let (spelled, blind): (Vec<Site>, Vec<Site>) = sites.partition(|&site| spells_its_url(view, site));
            all.blind.extend(blind.into_iter().map(|site| user_of(view, site)));
            if spelled.is_empty() {
                continue;
            }
            let (askers, parts) = (spelled.into_iter().map(|site| user_of(view, site)), parts_of_paths(view, file));
            match parts.is_empty() {
                true => all.blind.extend(askers),
                false => all.spelled.push(Spelled { askers: askers.collect(), parts }),
            }
        }
        all
    }

    /// The indexes of those that have the last fixed part of a route's path.
    pub(crate) fn spelling(&self, route: &str) -> impl Iterator<Item = usize> {
        let path = Endpoint::parse(route).map_or(route, |endpoint| endpoint.path);
        let last = path.split('/').rfind(|part| !part.is_empty() && part.chars().all(is_plain));
        let fits = move |&at: &usize| last.is_none_or(|part| self.spelled[at].parts.contains(part));
        (0..self.spelled.len()).filter(fits)
    }
}

fn is_plain(letter: char) -> bool {
    letter.is_alphanumeric() || "_-".contains(letter)
}

fn parts_of_paths(view: &View, file: FileId) -> FxHashSet<&str> {
    let helpers = dependencies(view, file).into_iter().map(|it| it.file).filter(|&other| view.is_test(other));
    let strings = helpers.chain([file]).flat_map(|file| view.facts(file).strings());
    let paths = strings.filter(|text| text.contains('/') && !text.starts_with(['.', '@']) && !text.contains(' '));
    paths.flat_map(|path| path.split(|letter| !is_plain(letter))).collect()
}

fn is_request(view: &View, site: Site) -> bool {
    let (facts, reference) = (view.facts(site.file), view.reference(site));
    let Expr::Call { callee, args } = facts.expr(reference.expr) else { return false };
    let is_on_client = match facts.expr(callee) {
        Expr::Member { base, .. } if matches!(facts.expr(base), Expr::This(_)) => args.len > 0 && !is_ours(view, site),
        Expr::Member { base, .. } => {
            let name = last_name(facts, base).to_lowercase();
            CLIENTS.iter().any(|end| name.ends_with(end))
                || name == "request" && matches!(facts.expr(base), Expr::Call { .. })
        }
        _ => args.len > 0 && !is_ours(view, site),
    };
    reference.role() == Role::Call
        && (is_on_client || REQUESTS.contains(&facts.str(reference.name)) && !is_ours(view, site))
}

/// Whether a framework has tied a request on its line to a route.
fn is_followed(view: &View, site: Site) -> bool {
    let line = view.reference(site).line;
    let is_found = |it: Site| matches!(view.outcome(it), Outcome::Resolved(..) | Outcome::OneOf(_));
    let asks = |it: Site| view.reference(it).role() == Role::Call && view.reference(it).framework.get().is_some();
    references_on(view, site.file, line, line).any(|it| asks(it) && is_found(it))
}

/// False if it asks for a parameter, a result, or a field of another object.
fn spells_its_url(view: &View, site: Site) -> bool {
    let (facts, reference) = (view.facts(site.file), view.reference(site));
    let Expr::Call { args, .. } = facts.expr(reference.expr) else { return false };
    let url = facts.list(args).first().filter(|_| !REQUESTS.contains(&facts.str(reference.name)));
    url.is_none_or(|url| match facts.expr(url) {
        Expr::Name { name, scope, .. } => {
            let mut locals = facts.bindings_named(name).iter().filter(|binding| binding.scope == scope);
            locals.all(|binding| binding.value != ExprId::NONE && is_own_text(facts, binding.value))
        }
        _ => is_own_text(facts, url),
    })
}

fn is_own_text(facts: Facts<'_>, value: ExprId) -> bool {
    facts.value(value).is_some()
        || match facts.expr(value) {
            Expr::Parameter { .. } | Expr::Index { .. } => false,
            Expr::Call { callee, .. } => {
                matches!(last_name(facts, callee), "format" | "Sprintf" | "sprintf" | "replace")
            }
            Expr::Member { base, .. } => matches!(facts.expr(base), Expr::This(_)) || last_name(facts, base) == "self",
            _ => true,
        }
}
