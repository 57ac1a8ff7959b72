//! Which site of the view before became which.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::{Site, View};
use rutter_model::{DefId, DefRef, Expr, ExprId, Facts, FileId, Outcome, RefId};

use super::Comparison;
use crate::uses::{Wanted, direct_users};

/// The sites of a changed file that are written alike, before the change and after it.
pub(super) type Spellings<'a> = FxHashMap<(String, &'a str), [Vec<Site>; 2]>;

impl<'a> Comparison<'a> {
    /// The imports that led to a file which is now gone or elsewhere.
    pub fn stale_imports(&self, old: FileId) -> Vec<Site> {
        let sites = self.still_written(DefRef { file: old, def: DefId::NONE });
        sites.into_iter().filter(|&site| !matches!(self.after.outcome(site), Outcome::Resolved(..))).collect()
    }

    /// The sites of the view after that are written as those were which meant `old`.
    pub(super) fn still_written(&self, old: DefRef) -> Vec<Site> {
        self.carried_over(direct_users(self.before, old, Wanted::Everything).into_iter().map(|found| found.site))
    }

    /// What sites of the view before have become.
    pub(super) fn carried_over(&self, sites: impl IntoIterator<Item = Site>) -> Vec<Site> {
        let (mut all, mut seen) = (Vec::new(), FxHashSet::default());
        let mut is_uniform = FxHashMap::default();
        for site in sites {
            let file = match self.new_file.get(&site.file) {
                Some(&Some(file)) if self.touched.contains(&file) => file,
                Some(None) => continue,
                _ => {
                    all.extend(self.in_same_text(site));
                    continue;
                }
            };
            let (spellings, written) = (self.spellings_in(site.file, file), spelling(self.before, site));
            let Some([were, are]) = spellings.get(&written) else { continue };
            // `item.save` may mean one thing in this function and another in the next.
            let all_mean_the_same = || were.iter().all(|&it| self.before.outcome(it) == self.before.outcome(site));
            let is_uniform = *is_uniform.entry((file, written.clone())).or_insert_with(all_mean_the_same);
            let within = DefRef { file: site.file, def: self.before.reference(site).within };
            let within = (!is_uniform).then(|| self.successor(within));
            if seen.insert((file, written, within)) {
                let is_there = |it: &&Site| {
                    within.is_none_or(|within| within == Some(DefRef { file, def: self.after.reference(**it).within }))
                };
                all.extend(are.iter().filter(is_there));
            }
        }
        all
    }

    /// What frameworks add to a file may differ though its text does not, and the ids of its sites with it.
    pub(super) fn in_same_text(&self, site: Site) -> Option<Site> {
        if !self.new_file.contains_key(&site.file) {
            return Some(site);
        }
        let key = |view: &'a View, site: Site| {
            let reference = view.reference(site);
            (reference.line, reference.column, reference.role(), view.facts(site.file).str(reference.name))
        };
        let (wanted, refs) = (key(self.before, site), self.after.facts(site.file).refs());
        let on_line = refs.partition_point(|it| it.line < wanted.0)..refs.partition_point(|it| it.line <= wanted.0);
        on_line.map(|at| Site { reference: RefId(at as u32), ..site }).find(|&it| key(self.after, it) == wanted)
    }

    fn spellings_in(&self, old: FileId, new: FileId) -> Rc<Spellings<'a>> {
        let index = || {
            let mut all = Spellings::default();
            for (side, (view, file)) in [(self.before, old), (self.after, new)].into_iter().enumerate() {
                sites_in(view, file).for_each(|site| all.entry(spelling(view, site)).or_default()[side].push(site));
            }
            Rc::new(all)
        };
        self.spellings.borrow_mut().entry(new).or_insert_with(index).clone()
    }
}

pub(super) fn sites_in(view: &View, file: FileId) -> impl Iterator<Item = Site> + use<> {
    (0..view.facts(file).refs().len() as u32).map(move |at| Site { file, reference: RefId(at) })
}

/// The name or member that a site's expression ends in: for a call, its callee.
pub(super) fn named(facts: Facts<'_>, mut id: ExprId) -> Expr {
    loop {
        match facts.expr(id) {
            Expr::Call { callee: base, .. } | Expr::New { ty: base, .. } | Expr::Apply { base, .. } => id = base,
            other => return other,
        }
    }
}

/// The site of what stands before the dot.
pub(super) fn base_site(view: &View, site: Site) -> Option<Site> {
    /// Only the arguments of a call and the other names of an import stand between the two.
    const FURTHEST: usize = 256;
    let facts = view.facts(site.file);
    let (Expr::Member { base, .. } | Expr::Path { base, .. }) = named(facts, view.reference(site).expr) else {
        return None;
    };
    // An import may name its module last.
    let (at, count) = (site.reference.index(), facts.refs().len());
    let near = (1..FURTHEST).flat_map(|step| [at.checked_sub(step), Some(at + step).filter(|&it| it < count)]);
    let mut near = near.flatten().map(|at| Site { reference: RefId(at as u32), ..site });
    near.find(|&it| view.reference(it).expr == facts.plain(base))
}

/// A site's receiver and name, as far as they are plain names: `self.store` and `save`.
fn spelling(view: &View, site: Site) -> (String, &str) {
    let (facts, reference) = (view.facts(site.file), view.reference(site));
    (spell(facts, reference.expr), facts.str(reference.name))
}

fn spell(facts: Facts<'_>, mut id: ExprId) -> String {
    let mut parts = String::new();
    loop {
        id = match facts.expr(id) {
            Expr::Call { callee: base, .. }
            | Expr::New { ty: base, .. }
            | Expr::Apply { base, .. }
            | Expr::Index { base, .. } => base,
            Expr::Member { base, name } | Expr::Path { base, name } => {
                parts.extend([facts.str(name), "."]);
                base
            }
            Expr::Name { name, .. } | Expr::Module { specifier: name, .. } => return parts + facts.str(name),
            Expr::This(scope) | Expr::Super(scope) => {
                let method = facts.scope_chain(scope).find_map(|outer| facts.scope(outer).def.get());
                return parts + method.map_or("", |method| facts.owner_name(method));
            }
            _ => return parts,
        };
    }
}
