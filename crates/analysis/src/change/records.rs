//! The classes whose constructor is made of their fields, such as data classes.

use rutter_graph::View;
use rutter_model::{BindingFlags, DefFlags, DefRef, Expr, ExprId, Facts, Kind, ParamFlags};

use super::arguments::Parameter;
use crate::ancestors;
use crate::family::{constructors, inner, supers};
use crate::languages::rules;

/// The parameters that a class has by its fields and those that it inherits. None if it is no record.
pub(super) fn parameters(view: &View, class: DefRef) -> Option<Vec<Parameter<'_>>> {
    let rules = rules(view, class.file);
    if view.def(class).kind() != Kind::Class || rules.record_decorators.is_empty() {
        return None;
    }
    let lineage: Vec<DefRef> = ancestors(view, class).iter().rev().map(|base| base.symbol).chain([class]).collect();
    if lineage.iter().any(|&ty| !constructors(view, ty).is_empty()) {
        return None;
    }
    let bases: Vec<&str> = lineage.iter().flat_map(|&ty| written_supertypes(view, ty)).collect();
    let base = rules.record_bases.iter().find(|(name, _)| bases.contains(name));
    let is_record = |&ty: &DefRef| {
        let facts = view.facts(ty.file);
        let mut decorators = facts.decorators_of(ty.def).iter().map(|it| last_name(facts, it.expr));
        base.is_some() || decorators.any(|name| rules.record_decorators.contains(&name))
    };
    let records: Vec<DefRef> = lineage.iter().copied().filter(is_record).collect();
    records.first()?;

    let known_bases = lineage.iter().map(|&ty| supers(view, ty).len()).sum::<usize>() + usize::from(base.is_some());
    let has_unknown_base = bases.iter().filter(|&&name| name != "Generic").count() > known_bases;
    let mut takes_any_name = has_unknown_base || base.is_some_and(|&(_, is_lenient)| is_lenient);
    let mut all: Vec<Parameter<'_>> = Vec::new();
    for field in records.into_iter().flat_map(|ty| annotated_fields(view, ty)) {
        let (name, def) = (view.name(field), view.def(field));
        let signature = view.facts(field.file).str(def.signature);
        if rules.not_fields.iter().any(|word| signature.contains(word)) {
            continue;
        }
        // Its argument goes by another name.
        let is_renamed = name.starts_with('_') || signature.contains("alias") || signature.ends_with('…');
        takes_any_name |= is_renamed;
        let is_optional = is_renamed || has_unknown_base || def.flags.contains(DefFlags::OPTIONAL);
        let parameter = Parameter { name, flags: if is_optional { ParamFlags::OPTIONAL } else { ParamFlags::empty() } };
        match all.iter_mut().find(|inherited| inherited.name == name) {
            Some(inherited) => *inherited = parameter,
            None => all.push(parameter),
        }
    }
    all.extend(has_unknown_base.then_some(Parameter { name: "", flags: ParamFlags::VARIADIC }));
    all.extend(takes_any_name.then_some(Parameter { name: "", flags: ParamFlags::KEYWORDS }));
    Some(all)
}

/// Whether a value of a record may also be written as a plain map.
pub(super) fn is_map(view: &View, class: DefRef) -> bool {
    let lineage = ancestors(view, class).into_iter().map(|base| base.symbol).chain([class]);
    lineage.flat_map(|ty| written_supertypes(view, ty)).any(|name| rules(view, class.file).map_bases.contains(&name))
}

/// Those of the class's body. What a method assigns holds for no part of the text.
fn annotated_fields(view: &View, ty: DefRef) -> impl Iterator<Item = DefRef> {
    let facts = view.facts(ty.file);
    let is_annotated = move |&id: &rutter_model::DefId| {
        let def = facts.def(id);
        let mut bindings = facts.bindings_named(def.name).iter().filter(|it| it.def == id && it.from != it.until);
        def.parent == ty.def && !def.is_derived() && bindings.any(|it| it.flags.contains(BindingFlags::DECLARED))
    };
    inner(view, ty).filter(is_annotated).map(move |def| DefRef { def, ..ty })
}

/// The last name of each, whether the project defines it or not.
pub(super) fn written_supertypes(view: &View, ty: DefRef) -> Vec<&str> {
    let facts = view.facts(ty.file);
    let Some(scope) = view.def(ty).scope.get() else { return Vec::new() };
    facts.list(facts.scope(scope).supers).iter().map(|parent| last_name(facts, parent)).collect()
}

/// `c` in `a.b.c`, `a::c<T>` or `a.c(x)`.
pub(super) fn last_name(facts: Facts<'_>, mut id: ExprId) -> &str {
    loop {
        id = match facts.expr(id) {
            Expr::Call { callee: base, .. }
            | Expr::New { ty: base, .. }
            | Expr::Apply { base, .. }
            | Expr::Index { base, .. }
            | Expr::Of(base) => base,
            Expr::Name { name, .. } | Expr::Member { name, .. } | Expr::Path { name, .. } | Expr::Builtin(name) => {
                return facts.str(name);
            }
            _ => return "",
        };
    }
}
