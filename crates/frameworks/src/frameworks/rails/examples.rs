//! The values that tests start from: Rails' fixtures, and the instance variables that RSpec's hooks set.

use heck::ToUpperCamelCase;
use rustc_hash::FxHashMap;
use rutter_model::{Expr, ExprId, Role, ScopeId};

use super::ruby::{bare_scope, constant};
use crate::conventions::stub_value;
use crate::inflection::singular;
use crate::reader::Reader;
use crate::writer::Writer;

/// A variable that is set in more places than this may be anything.
const MOST_VALUES: usize = 8;

/// `users(:ann)` gives a `User`, if there is a file of such fixtures.
pub(super) fn fixtures(writer: &mut Writer<'_, '_>) {
    let path = format!("/{}", writer.home().path());
    let Some(folder) = ["/spec/", "/test/"].iter().find_map(|it| Some(&path[1..path.find(it)? + it.len()])) else {
        return;
    };
    let mut classes = FxHashMap::default();
    for call in writer.every_call() {
        let (&[label], None, Some(scope)) = (&call.term.arguments()[..], call.term.receiver(), bare_scope(call.term))
        else {
            continue;
        };
        if label.literal().is_none() {
            continue;
        }
        let class = *classes.entry(call.name).or_insert_with(|| {
            writer.file(&format!("{folder}fixtures/{}.yml", call.name))?;
            constant(writer, scope, &singular(call.name).to_upper_camel_case())
        });
        if let Some(class) = class.filter(|_| writer.target(call.term).is_none()) {
            let ty = writer.link(class);
            let factory = stub_value(writer, "Rails_Factory", ty);
            let callee = writer.member_of(factory, "build");
            writer.replace(call.term.callee().id, callee);
            writer.refer(call.site, Role::Type, class.name().text, ty);
        }
    }
}

/// `@cart`, where it stands in a block outside any class or method.
fn variable<'a>(reader: &Reader<'_, 'a>, id: ExprId) -> Option<(&'a str, ScopeId)> {
    let home = reader.home();
    let Expr::Member { base, name } = home.expr(id) else { return None };
    let Expr::This(scope) = home.expr(base) else { return None };
    let is_loose = home.scope_chain(scope).all(|outer| home.scope(outer).def.get().is_none());
    (is_loose && home.str(name).starts_with('@')).then(|| (home.str(name), scope))
}

/// A variable holds what its example has given it so far, or else what the hooks of the nearest group that sets it give.
pub(super) fn variables(writer: &mut Writer<'_, '_>) {
    let home = writer.home();
    let taker = |scope: ScopeId| crate::reader::Term { file: home, id: home.scope(scope).subject }.name();
    let is_hook = |scope| matches!(taker(scope), "before" | "around" | "background");
    let is_example = |scope| matches!(taker(scope), "it" | "specify" | "example" | "scenario");
    // By the variable, and the example or the group for which it is set.
    let mut values: FxHashMap<(&str, ScopeId), Vec<(ExprId, ExprId)>> = FxHashMap::default();
    for assignment in home.assignments() {
        let Some((name, scope)) = variable(writer, assignment.target) else { continue };
        let Some(block) = home.scope_chain(scope).find(|&it| is_hook(it) || is_example(it)) else { continue };
        let owner = if is_hook(block) { home.scope(block).parent } else { block };
        values.entry((name, owner)).or_default().push((assignment.target, assignment.value));
    }
    for reference in home.refs().iter().filter(|it| !it.is_write() && !values.is_empty()) {
        let Some((name, scope)) = variable(writer, reference.expr) else { continue };
        // Only earlier values count, so that no variable rests on itself.
        let earlier = |owner| {
            let set = values.get(&(name, owner))?.iter().filter(|(target, _)| *target < reference.expr);
            Some(Vec::from_iter(set.map(|it| it.1).take(MOST_VALUES + 1))).filter(|all| !all.is_empty())
        };
        if let Some(all) = home.scope_chain(scope).find_map(earlier).filter(|all| all.len() <= MOST_VALUES) {
            let any = Expr::Union(writer.tables().add_list(&all));
            let any = writer.expr(any);
            writer.replace(reference.expr, any);
        }
    }
}
