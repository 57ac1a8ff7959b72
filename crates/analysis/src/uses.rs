//! One hop: the uses of a symbol, and the uses in it.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;
use rutter_graph::{Site, View};
use rutter_model::{DefFlags, DefId, DefRef, Expr, Kind, Outcome, RefId, Role};

use crate::family::{
    ancestors, constructors, descendants, enclosing_type, has_flag, is_type, kind_of, subs, with_body, with_prototypes,
};
use crate::shadows::{shadowed, stand_ins};
use crate::stored::{is_named_by_strings, mapped_fields};

/// One place where `user` uses `used`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    pub site: Site,
    pub role: Role,
    pub user: DefRef,
    pub used: DefRef,
    /// The overridden method, the route or the model's field that the site names, if it reaches `used` only through that.
    pub via: Option<DefRef>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// Calls, and places where a function is passed as a value or a variable is read.
    Calls,
    Everything,
}

impl Wanted {
    fn admits(self, role: Role, used: Option<Kind>) -> bool {
        let is_value = used.is_some_and(|kind| kind.is_callable() || kind.is_data());
        self == Self::Everything || role == Role::Call || role == Role::Value && is_value
    }
}

/// The function that a site runs in, or else the definition or file around it.
pub fn user_of(view: &View, site: Site) -> DefRef {
    let facts = view.facts(site.file);
    DefRef { file: site.file, def: facts.caller(facts.reference(site.reference)).unwrap_or(DefId::NONE) }
}

/// The proven uses of a symbol: by its own name, then through the methods that it overrides.
pub fn users(view: &View, used: DefRef, wanted: Wanted) -> Vec<Use> {
    gather(view, used, wanted, |name| view.references(name))
}

/// The sites that may use a symbol, of which nothing more is proven.
pub fn possible_users(view: &View, used: DefRef, wanted: Wanted) -> Vec<Use> {
    possible_uses(view, used, wanted, true)
}

/// The same less the sites that call it as a value, which take long to find. Whoever takes that value is a user too.
pub fn possible_users_by_name(view: &View, used: DefRef, wanted: Wanted) -> Vec<Use> {
    possible_uses(view, used, wanted, false)
}

fn possible_uses(view: &View, used: DefRef, wanted: Wanted, follows_value: bool) -> Vec<Use> {
    let mut seen = FxHashSet::default();
    let mut found = gather(view, used, wanted, |name| view.possible_references(name));
    let may_dispatch = dispatch_to(view, used);
    for sibling in stand_ins(view, used) {
        let through = direct_users(view, sibling, wanted).into_iter().map(|it| Use { used, via: Some(sibling), ..it });
        found.extend(through.filter(&may_dispatch));
    }
    found.retain(|found| may_mean(view, found.site, used) && seen.insert(found.site));
    found.retain(|found| crate::can_mean(view, found.site, found.via.unwrap_or(used)));
    let mut listed: FxHashSet<Site> = found.iter().map(|found| found.site).collect();
    let indirect = match follows_value {
        true => crate::indirect::indirect_users(view, used, wanted),
        false => crate::indirect::users_through(view, used, wanted, false),
    };
    found.extend(indirect.into_iter().filter(|it| listed.insert(it.site)));
    found
}

/// An unproven call of some `__init__` or `new` makes no object of one type more than of any other.
pub(crate) fn may_mean(view: &View, site: Site, used: DefRef) -> bool {
    !is_type(view, used) || name_at(view, site) == view.name(used) || has_few_meanings(view, site)
}

/// Whether there is more than a name to say that an unproven site means `used`: the resolver has narrowed it down
/// to a few, or its receiver is named like the owner, as `queryset` is in `queryset.filter()`. For ordering only.
pub fn is_likely(view: &View, site: Site, used: DefRef) -> bool {
    const SHORTEST_TELLING: usize = 4;
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    let facts = view.facts(site.file);
    let named_alike = || {
        let (Expr::Name { name, .. } | Expr::Member { name, .. }) = receiver(view, site) else { return false };
        let Some(def) = used.def.get() else { return false };
        let (receiver, owner) = (plain(facts.str(name)), plain(view.facts(used.file).owner_name(def)));
        receiver.len().min(owner.len()) >= SHORTEST_TELLING
            && (owner.ends_with(&receiver) || receiver.ends_with(&owner))
    };
    has_few_meanings(view, site) || named_alike()
}

fn has_few_meanings(view: &View, site: Site) -> bool {
    matches!(view.outcome(site), Outcome::OneOf(_))
}

fn name_at(view: &View, site: Site) -> &str {
    view.facts(site.file).str(view.reference(site).name)
}

fn gather(view: &View, used: DefRef, wanted: Wanted, sites: impl Fn(DefRef) -> Vec<Site>) -> Vec<Use> {
    let (mut found, may_dispatch) = (Vec::from_iter(by_name(view, used, &sites)), dispatch_to(view, used));
    for base in bases(view, used) {
        let through = uses_of(view, base, &sites).map(|found| Use { used, via: Some(base), ..found });
        found.extend(through.filter(&may_dispatch));
    }
    for field in mapped_fields(view, used) {
        // A query may name both.
        let line = |it: &Use| (it.site.file, view.reference(it.site).line);
        let known = FxHashSet::from_iter(found.iter().map(line));
        let through = uses_of(view, field, &sites).map(|found| Use { used, via: Some(field), ..found });
        found.extend(through.filter(|it| !known.contains(&line(it))));
    }
    let kind = if is_named_by_strings(view, used) { Some(Kind::Key) } else { kind_of(view, used) };
    found.retain(|found| wanted.admits(found.role, kind));
    with_requests(view, found)
}

/// Whoever asks for a route calls what serves it.
fn with_requests(view: &View, mut found: Vec<Use>) -> Vec<Use> {
    let routes = Vec::from_iter(found.iter().copied().filter(|it| kind_of(view, it.user) == Some(Kind::Route)));
    // Where several fit alike, as the subscribers of a topic do, a request reaches each.
    let alike = |route| view.each_possible_reference(route).take_while(|&site| has_few_meanings(view, site));
    let (mut seen, sites) = (FxHashSet::default(), |route| view.references(route).into_iter().chain(alike(route)));
    for Use { user: route, used, .. } in routes.into_iter().filter(|it| seen.insert(it.user)) {
        let requests = uses_of(view, route, &sites).filter(|it| it.role == Role::Call);
        found.extend(requests.map(|request| Use { used, via: Some(route), ..request }));
    }
    found
}

/// The proven uses of a symbol, less those through the methods that it overrides.
pub(crate) fn direct_users(view: &View, used: DefRef, wanted: Wanted) -> Vec<Use> {
    let (kind, sites) = (kind_of(view, used), |name| view.references(name));
    with_requests(view, by_name(view, used, &sites).filter(|found| wanted.admits(found.role, kind)).collect())
}

pub(crate) fn by_name<Sites: IntoIterator<Item = Site>>(
    view: &View,
    used: DefRef,
    sites: &impl Fn(DefRef) -> Sites,
) -> impl Iterator<Item = Use> {
    // Languages differ on whether making an object names its type or its constructor. Either runs the other.
    let twins = std::iter::once_with(move || match kind_of(view, used) {
        Some(Kind::Constructor) => types_made_by(view, used),
        _ => constructors(view, used),
    });
    let makings = twins.flatten().flat_map(|twin| uses_of(view, twin, sites)).filter(|found| found.role == Role::Call);
    uses_of(view, used, sites).chain(makings).map(move |found| Use { used, ..found })
}

pub(crate) fn uses_of<Sites: IntoIterator<Item = Site>>(
    view: &View,
    used: DefRef,
    sites: &impl Fn(DefRef) -> Sites,
) -> impl Iterator<Item = Use> {
    let sites = with_prototypes(view, used).into_iter().flat_map(sites);
    sites.map(move |site| Use { site, role: view.reference(site).role(), user: user_of(view, site), used, via: None })
}

/// The members whose uses may reach `method`, or a field, by dispatch.
pub(crate) fn bases(view: &View, method: DefRef) -> Vec<DefRef> {
    if !is_virtual(view, method) {
        return Vec::new();
    }
    let mut bases: Vec<DefRef> = ancestors(view, method).iter().map(|base| base.symbol).collect();
    let fields = Vec::from_iter(shadowed(view, method).into_iter().filter(|field| !bases.contains(field)));
    bases.extend(fields);
    bases
}

/// Whether a use of one of its [`bases`] may run `method`.
pub(crate) fn dispatch_to(view: &View, method: DefRef) -> impl Fn(&Use) -> bool {
    let receivers = LazyCell::new(move || receivers(view, method));
    move |found| match receiver(view, found.site) {
        Expr::Super(_) => false,
        Expr::This(_) => {
            let within = enclosing_type(view, found.user);
            within.zip(receivers.as_ref()).is_none_or(|(within, receivers)| receivers.contains(&within))
        }
        // `Base.LIMIT` reads that of the base, whatever its subtypes have.
        Expr::Name { name, .. } if !view.def(method).kind().is_executable() => {
            let named = found.via.unwrap_or(found.used);
            view.facts(found.site.file).str(name) != view.facts(named.file).owner_name(named.def)
        }
        _ => true,
    }
}

/// Whether a use is on `super`, and so runs just the method that it names.
pub(crate) fn is_on_super(view: &View, found: &Use) -> bool {
    matches!(receiver(view, found.site), Expr::Super(_))
}

pub(crate) fn is_virtual(view: &View, symbol: DefRef) -> bool {
    kind_of(view, symbol).is_some_and(|kind| !kind.is_type() && kind != Kind::Constructor)
        && !has_flag(view, symbol, DefFlags::LOCAL)
}

/// A constructor's type, and the subtypes that inherit it for want of their own.
fn types_made_by(view: &View, constructor: DefRef) -> Vec<DefRef> {
    let mut types = Vec::from_iter(enclosing_type(view, constructor));
    // With overloads, a call that names only the type does not say which one runs.
    types.retain(|&ty| {
        constructors(view, ty).iter().all(|&other| other == constructor || view.name(other) != view.name(constructor))
    });
    let mut seen: FxHashSet<DefRef> = types.iter().copied().collect();
    for at in 0.. {
        let Some(&ty) = types.get(at) else { break };
        let heirs = subs(view, ty).into_iter().map(|(heir, _)| heir);
        types.extend(heirs.filter(|&heir| seen.insert(heir) && constructors(view, heir).is_empty()));
    }
    types
}

/// The types in whose methods `self` can be an object that has this method. None if its owner is not known.
fn receivers(view: &View, method: DefRef) -> Option<FxHashSet<DefRef>> {
    let owner = enclosing_type(view, method)?;
    let objects = descendants(view, owner).into_iter().map(|relative| relative.symbol).chain([owner]);
    Some(objects.flat_map(|ty| ancestors(view, ty).into_iter().map(|base| base.symbol).chain([ty])).collect())
}

/// What stands before the dot.
pub(crate) fn receiver(view: &View, site: Site) -> Expr {
    let facts = view.facts(site.file);
    let mut expr = facts.expr(facts.reference(site.reference).expr);
    if let Expr::Call { callee, .. } = expr {
        expr = facts.expr(callee);
    }
    match expr {
        Expr::Member { base, .. } | Expr::Path { base, .. } => facts.expr(base),
        _ => Expr::Unknown,
    }
}

/// What a definition's text uses, in source order.
#[derive(Debug, Default)]
pub struct Callees {
    pub proven: Vec<Use>,
    /// The sites of which nothing is proven. `View::candidates` has what each may mean.
    pub possible: Vec<Site>,
    /// The sites that name something outside the project.
    pub external: Vec<Site>,
}

impl Use {
    /// The overrides that may run in the place of `used`.
    pub fn overrides(&self, view: &View) -> Vec<DefRef> {
        if !is_virtual(view, self.used) {
            return Vec::new();
        }
        let mut overrides: Vec<DefRef> = descendants(view, self.used).iter().map(|heir| heir.symbol).collect();
        match (receiver(view, self.site), enclosing_type(view, self.user)) {
            (Expr::Super(_), _) => overrides.clear(),
            (Expr::This(_), Some(within))
                if !overrides.is_empty() && enclosing_type(view, self.used) != Some(within) =>
            {
                overrides.retain(|&method| receivers(view, method).is_none_or(|types| types.contains(&within)));
            }
            _ => {}
        }
        overrides
    }
}

pub fn callees(view: &View, user: DefRef, wanted: Wanted) -> Callees {
    let facts = view.facts(user.file);
    let lines = user.def.get().map_or(0..=u32::MAX, |def| facts.def(def).start_line..=facts.def(def).end_line);
    let first = facts.refs().partition_point(|reference| reference.line < *lines.start());
    let mut found = Callees::default();
    for (index, reference) in facts.refs().iter().enumerate().skip(first).take_while(|(_, at)| lines.contains(&at.line))
    {
        if user.def != DefId::NONE && !facts.def_chain(reference.within).any(|outer| outer == user.def) {
            continue;
        }
        let (site, role) = (Site { file: user.file, reference: RefId(index as u32) }, reference.role());
        let runs = |used| kind_of(view, used).is_some_and(Kind::is_executable);
        let counts = wanted == Wanted::Everything || role == Role::Call;
        match view.outcome(site) {
            Outcome::Resolved(used, _) if counts || role == Role::Value && runs(used) => {
                found.proven.push(Use { site, role, user, used: with_body(view, used), via: None });
            }
            Outcome::OneOf(_) | Outcome::Unknown if counts => found.possible.push(site),
            Outcome::External(_) if counts => found.external.push(site),
            _ => {}
        }
    }
    found
}
