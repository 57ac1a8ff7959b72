//! How likely each possible use is to mean its symbol. It orders a list, and proves nothing.

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::{Site, View};
use rutter_model::{DefId, DefRef, Expr, ExprId, FileId, Outcome, ParamFlags, RefId, Role, ScopeId, Str};

use crate::family::{ancestors, enclosing_type, is_type};
use crate::uses::{is_likely, receiver};

/// The likeliest comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likelihood {
    /// Its receiver is a parameter, to which some caller gives an object of the symbol's type.
    Passed,
    /// The resolver left a few candidates, or its receiver is named like the symbol's type.
    Named,
    /// Its file has or uses that type.
    Near,
    #[default]
    ByName,
    /// The objects that callers are seen to give its receiver are all of other types.
    PassedOthers,
}

/// How many parameters are followed to their callers, and to how many of those.
const MOST_PARAMETERS: usize = 64;
const MOST_CALLERS: usize = 8;

pub(crate) struct Ranker<'v> {
    view: &'v View,
    used: DefRef,
    owner: Option<DefRef>,
    near: FxHashSet<FileId>,
    parameters: FxHashMap<(FileId, ScopeId, Str), Option<Likelihood>>,
}

impl<'v> Ranker<'v> {
    pub(crate) fn new(view: &'v View, used: DefRef) -> Self {
        let owner = enclosing_type(view, used);
        let users = view.each_reference(owner.unwrap_or(DefRef { def: DefId::NONE, ..used }));
        let near = users.map(|site| site.file).chain([used.file]).collect();
        Self { view, used, owner, near, parameters: FxHashMap::default() }
    }

    pub(crate) fn rank(&mut self, site: Site) -> Likelihood {
        match self.by_arguments(site) {
            Some(Likelihood::Passed) => Likelihood::Passed,
            _ if is_likely(self.view, site, self.used) => Likelihood::Named,
            Some(other) => other,
            None if self.near.contains(&site.file) => Likelihood::Near,
            None => Likelihood::ByName,
        }
    }

    fn by_arguments(&mut self, site: Site) -> Option<Likelihood> {
        let (view, owner) = (self.view, self.owner.filter(|_| self.parameters.len() < MOST_PARAMETERS)?);
        let Expr::Name { name, scope, .. } = receiver(view, site) else { return None };
        let facts = view.facts(site.file);
        let function = DefRef { file: site.file, def: facts.scope(scope).def.get()? };
        let open = facts.params(facts.scope(scope)).iter().filter(|it| !it.flags.contains(ParamFlags::RECEIVER));
        let position = open.into_iter().position(|it| it.name == name)?;
        *self.parameters.entry((site.file, scope, name)).or_insert_with(|| {
            let calls = view.each_reference(function).take(MOST_CALLERS);
            let given =
                calls.filter_map(|call| type_made(view, call, argument(view, call, position, facts.str(name))?));
            let is_own = |ty: DefRef| ty == owner || ancestors(view, ty).iter().any(|base| base.symbol == owner);
            given.map(|ty| if is_own(ty) { Likelihood::Passed } else { Likelihood::PassedOthers }).min()
        })
    }
}

fn argument(view: &View, call: Site, position: usize, parameter: &str) -> Option<ExprId> {
    let facts = view.facts(call.file);
    let (Expr::Call { args, .. } | Expr::New { args, .. }) = facts.expr(view.reference(call).expr) else { return None };
    (0..).zip(facts.list(args)).find_map(|(index, id)| match facts.expr(id) {
        Expr::Named { name, value } => (facts.str(name) == parameter).then_some(value),
        _ => (index == position).then_some(id),
    })
}

/// The type of an argument that is made in the call, or in a variable shortly before it.
fn type_made(view: &View, call: Site, mut value: ExprId) -> Option<DefRef> {
    const REACH: u32 = 64;
    let facts = view.facts(call.file);
    if let Expr::Name { name, scope, at } = facts.expr(value) {
        value = facts.bindings_named(name).iter().rfind(|it| it.scope == scope && it.from <= at)?.value;
    }
    let near = call.reference.0.saturating_sub(REACH)..(call.reference.0 + REACH).min(facts.refs().len() as u32);
    let is_making = |site: &Site| view.reference(*site).expr == value && view.reference(*site).role() == Role::Call;
    let making = near.map(|index| Site { reference: RefId(index), ..call }).find(is_making)?;
    let Outcome::Resolved(made, _) = view.outcome(making) else { return None };
    let is_constructor = made.def != DefId::NONE && view.def(made).kind() == rutter_model::Kind::Constructor;
    if is_constructor { enclosing_type(view, made) } else { is_type(view, made).then_some(made) }
}
