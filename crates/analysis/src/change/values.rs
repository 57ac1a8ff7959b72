//! The places that make a value of a type, and the fields that each gives it.

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::Site;
use rutter_model::{CompoundKind, DefRef, Expr, ExprId, Facts, FileId, LiteralKind, Role, Value};

use super::holders::{Holder, Holders, heads};
use super::judge::Judge;
use super::records::last_name;
use crate::Reading;
use crate::languages::rules;
use crate::uses::{Wanted, direct_users};

pub(super) struct Making {
    pub(super) file: FileId,
    pub(super) line: u32,
    pub(super) last_line: u32,
    /// Each field that is given by its name, with its value and its line.
    pub(super) fields: Vec<(String, ExprId, u32)>,
    /// How many are given by their place.
    pub(super) positional: usize,
    /// More fields come from another value.
    pub(super) is_open: bool,
    /// The type that it is declared to be. None if it only looks like one.
    pub(super) ty: Option<DefRef>,
    /// The language checks it against that type.
    pub(super) is_checked: bool,
}

impl Making {
    pub(super) fn new(reading: &Reading, file: FileId, id: ExprId, parts: impl IntoIterator<Item = ExprId>) -> Self {
        let (facts, span) = (reading.facts(), reading.details.span(id));
        let (line, last_line) = (reading.line_at(span.start), reading.line_at(span.end));
        let mut making = Self {
            file,
            line,
            last_line,
            fields: Vec::new(),
            positional: 0,
            is_open: false,
            ty: None,
            is_checked: false,
        };
        for part in parts {
            let line = reading.details.span(part).get().map_or(line, |span| reading.line_at(span.start));
            match field(facts, part) {
                Some((name, value)) => making.fields.push((name.to_owned(), value, line)),
                None => making.is_open = true,
            }
        }
        making
    }

    pub(super) fn field(&self, name: &str) -> Option<&(String, ExprId, u32)> {
        self.fields.iter().find(|(own, ..)| own == name)
    }
}

/// An entry of a map or a named argument, if its name is written out.
pub(super) fn field(facts: Facts<'_>, part: ExprId) -> Option<(&str, ExprId)> {
    if let Some(entry) = facts.parts(part, CompoundKind::Entry) {
        let Value::Literal(LiteralKind::String | LiteralKind::Symbol, key) = facts.value(entry.first()?)? else {
            return None;
        };
        return Some((facts.str(key), entry.get(1)?));
    }
    if let Expr::Named { name, value } = facts.expr(part) { Some((facts.str(name), value)) } else { None }
}

impl Judge<'_, '_> {
    /// The literals that name their type, as `Point { x, y }` does.
    pub(super) fn named_literals(&self, ty: DefRef, fields: &[DefRef]) -> Vec<Making> {
        let mut all = Vec::new();
        let (own, name) = (self.after.references(ty), self.after.name(ty));
        // `Self { .. }` names only the fields, and so does an inner literal that leaves its type out.
        let of_fields: Vec<Site> = fields.iter().flat_map(|&it| self.after.references(it)).collect();
        let mut by_file: FxHashMap<FileId, FxHashSet<(u32, u32)>> = FxHashMap::default();
        for &site in own.iter().chain(&of_fields) {
            let reference = self.after.reference(site);
            by_file.entry(site.file).or_default().insert((reference.line, reference.column));
        }
        for (file, places) in by_file {
            let Some(reading) = self.reading(file) else { continue };
            let facts = reading.facts();
            let is_ours = |id| places.contains(&(facts.reference(id).line, facts.reference(id).column));
            for id in facts.expr_ids() {
                let Some(Value::Compound(kind @ (CompoundKind::Map | CompoundKind::List), parts)) = facts.value(id)
                else {
                    continue;
                };
                let mut made = facts.expr(id);
                while let Expr::New { ty: inner, .. } | Expr::Of(inner) | Expr::Apply { base: inner, .. } = made {
                    made = facts.expr(inner);
                }
                let span = reading.details.span(id);
                let first = facts.list(parts).first().map(|part| reading.details.span(part));
                let head = rutter_model::Span::new(span.start, first.map_or(span.end, |it| it.start));
                let is_named =
                    matches!(made, Expr::Name { name: it, .. } | Expr::Path { name: it, .. } if facts.str(it) == name);
                let first_key =
                    first.and_then(|span| reading.references_in(span).next()).filter(|_| kind == CompoundKind::Map);
                let is_keyed = first_key.is_some_and(|key| {
                    is_ours(key)
                        && Some(reading.details.ref_span(key).start) == first.map(|it| it.start)
                        && facts.str(facts.reference(key).name) != name
                });
                if !(is_named && reading.references_in(head).any(is_ours) || is_keyed) {
                    continue;
                }
                let mut making =
                    Making::new(&reading, file, id, facts.list(parts).iter().filter(|_| kind == CompoundKind::Map));
                making.positional = if kind == CompoundKind::List { parts.len as usize } else { 0 };
                all.push(Making { ty: Some(ty), is_checked: true, ..making });
            }
        }
        all
    }

    /// Each value that is given to an exact holder: its file, its expression, the type, and whether that is checked.
    pub(super) fn values_of(&self, holders: &Holders) -> Vec<(FileId, ExprId, DefRef, bool)> {
        let mut all = Vec::new();
        for &(holder, ty, _) in holders.held.iter().filter(|(.., is_exact)| *is_exact) {
            match holder {
                Holder::Parameter(function, index) => {
                    for site in direct_users(self.after, function, Wanted::Calls).into_iter().map(|it| it.site) {
                        let is_only = self.after.prototypes(function).is_empty()
                            && crate::with_body(self.after, function) == function;
                        all.extend(
                            self.argument_for(site, function, index).map(|(_, it)| (site.file, it, ty, is_only)),
                        );
                    }
                }
                Holder::Result(function) => {
                    let (scope, reading) = (self.after.def(function).scope, self.reading(function.file));
                    let returns = reading.iter().flat_map(|it| &it.details.returns).filter(|it| it.0 == scope);
                    all.extend(returns.map(|&(_, value)| (function.file, value, ty, true)));
                }
                Holder::Data(data) => {
                    for site in
                        self.after.references(data).into_iter().filter(|&it| self.after.reference(it).is_write())
                    {
                        let Some((reading, id)) = self.detailed(site) else { continue };
                        let assignment = reading.facts().assignments().iter().find(|it| it.target == id);
                        all.extend(assignment.map(|it| (site.file, it.value, ty, true)));
                    }
                }
                Holder::Header(_) => {}
            }
        }
        for same_file in holders.by_file().values() {
            let (file, exact) = (same_file[0].0.file, self.exact_names(holders, same_file));
            let Some(reading) = self.reading(file) else { continue };
            let (facts, rules) = (reading.facts(), rules(self.after, file));
            for id in facts.expr_ids() {
                let Some(value) = facts.parts(id, CompoundKind::Cast).and_then(|parts| parts.first()) else { continue };
                let declared =
                    matches!(facts.expr(id), Expr::Of(_)).then(|| heads(facts, rules, id)).unwrap_or_default();
                for (head, &ty) in declared.into_iter().filter_map(|head| Some((head, exact.get(&head)?))) {
                    // A type after the value is asserted, and not checked.
                    let at = reading.reference_of(head).map_or(0, |it| reading.details.ref_span(it).start);
                    let is_declared = at < reading.details.span(value).start;
                    if is_declared || facts.parts(value, CompoundKind::Map).is_some() {
                        all.push((file, value, ty, is_declared));
                    }
                }
            }
        }
        all
    }

    /// The expressions of one file that name an exact type of `holders`.
    fn exact_names(&self, holders: &Holders, sites: &[(Site, DefRef)]) -> FxHashMap<ExprId, DefRef> {
        let exact = sites.iter().filter(|(_, ty)| holders.types.get(ty) == Some(&true));
        exact.filter_map(|&(site, ty)| Some((self.detailed(site)?.1, ty))).collect()
    }

    /// The values that are of a type because of where they stand, and the literals nearby that may be.
    pub(super) fn contextual_values(&mut self, holders: &Holders) -> Vec<Making> {
        let (mut all, mut seen, by_file) = (Vec::new(), FxHashSet::default(), holders.by_file());
        let files = self.files_near(holders);
        let mut names = FxHashMap::default();
        let mut pending = self.values_of(holders);
        while let Some((file, id, ty, is_checked)) = pending.pop() {
            let Some(reading) = self.reading(file).filter(|_| id.get().is_some() && seen.insert((file, id))) else {
                continue;
            };
            let facts = reading.facts();
            let exact = names
                .entry(file)
                .or_insert_with(|| self.exact_names(holders, by_file.get(&file).map_or(&[], Vec::as_slice)));
            let is_typed = |id| self.has_type(&reading, file, id, holders, exact);
            let making = match facts.value(id) {
                Some(Value::Literal(..)) => continue,
                Some(Value::Compound(CompoundKind::Map, parts)) => {
                    // What is spread from a value of the type brings every field.
                    let is_whole = |part| matches!(facts.expr(part), Expr::Spread(from) if is_typed(from));
                    let making = Making::new(&reading, file, id, facts.list(parts));
                    Making { ty: Some(ty).filter(|_| !facts.list(parts).iter().any(is_whole)), is_checked, ..making }
                }
                _ if is_typed(id) || matches!(facts.expr(id), Expr::Union(none) if none.len == 0) => continue,
                Some(Value::Compound(CompoundKind::Either | CompoundKind::Cast, parts)) => {
                    pending.extend(facts.list(parts).iter().map(|part| (file, part, ty, false)));
                    continue;
                }
                _ => Making { is_open: true, ty: Some(ty), ..Making::new(&reading, file, id, []) },
            };
            all.push(making);
        }
        for &(holder, ty, is_exact) in &holders.held {
            let (Holder::Parameter(symbol, _) | Holder::Data(symbol) | Holder::Header(symbol)) = holder else {
                continue;
            };
            let users = direct_users(self.after, symbol, Wanted::Calls);

            if !matches!(holder, Holder::Parameter(_, 1..)) {
                let is_checked =
                    is_exact && matches!(holder, Holder::Parameter(..)) || self.is_component_of(symbol, ty, holders);
                let elements = users.iter().filter_map(|it| self.element(it.site));
                all.extend(elements.map(|it| Making { ty: Some(ty).filter(|_| is_checked), is_checked, ..it }));
            }
        }
        for (file, reading) in files.into_iter().filter_map(|file| Some((file, self.reading(file)?))) {
            let literals = reading.facts().expr_ids().filter(|&id| !seen.contains(&(file, id)));
            let literals = literals.filter_map(|id| Some((id, reading.facts().parts(id, CompoundKind::Map)?)));
            all.extend(literals.map(|(id, parts)| Making::new(&reading, file, id, parts)));
        }
        all
    }

    /// Whether a definition is declared as a component that takes `ty`: `const Card: FC<Props>`.
    fn is_component_of(&self, symbol: DefRef, ty: DefRef, holders: &Holders) -> bool {
        let Some(reading) = self.reading(symbol.file).filter(|_| holders.types.get(&ty) == Some(&true)) else {
            return false;
        };
        let (facts, rules) = (reading.facts(), rules(self.after, symbol.file));
        let header = reading.details.contract(symbol.def).header.span;
        let names: Vec<&str> =
            reading.references_in(header).map(|id| last_name(facts, facts.reference(id).expr)).collect();
        names.windows(2).any(|pair| rules.component_types.contains(&pair[0]) && pair[1] == self.after.name(ty))
    }

    /// The attributes of an element, which make its component's first argument.
    pub(super) fn element(&self, site: Site) -> Option<Making> {
        let (reading, id) = self.detailed(site).filter(|_| self.after.reference(site).role() == Role::Call)?;
        let facts = reading.facts();
        let Expr::Call { args, .. } = facts.expr(id) else { return None };
        let mut args = facts.list(args).iter();
        (facts.expr(args.next()?) == Expr::Spread(ExprId::NONE)).then(|| Making::new(&reading, site.file, id, args))
    }

    /// Whether a value is declared to be of the type, so that it has whatever that now requires.
    fn has_type(
        &self,
        reading: &Reading,
        file: FileId,
        id: ExprId,
        holders: &Holders,
        exact: &FxHashMap<ExprId, DefRef>,
    ) -> bool {
        let (facts, rules) = (reading.facts(), rules(self.after, file));
        let is_declared = |id| heads(facts, rules, id).iter().any(|head| exact.contains_key(head));
        let is_held = |id: ExprId| {
            let awaited = facts.parts(id, CompoundKind::Cast).and_then(|parts| parts.first());
            self.meaning(reading, file, awaited.unwrap_or(id))
                .is_some_and(|symbol| holders.types.get(&symbol) == Some(&true) || holders.gives.contains(&symbol))
        };
        is_declared(id)
            || is_held(id)
            || matches!(facts.expr(id), Expr::Name { name, scope, .. } if {
                let bound = |scope| facts.bindings_named(name).iter().filter(move |it| it.scope == scope);
                let scope = facts.scope_chain(scope).find(|&scope| bound(scope).next().is_some());
                scope.is_some_and(|scope| bound(scope).any(|it| is_declared(it.value) || is_held(it.value)))
            })
    }
}
