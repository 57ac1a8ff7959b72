//! The types and object literals that share a member, where an object is of any type whose members it has.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_analysis::{Reading, ancestors, owners};
use rutter_graph::{FileKind, View};
use rutter_model::{
    CompoundKind, DefFlags, DefRef, Expr, ExprId, Facts, FileId, Key, Kind, LiteralKind, Name, Role, ScopeKind, Span,
    Value, WordKind,
};
use rutter_resolve::{Cause, Holder, Project, Resolver};

use super::group::{self, scope_of};
use crate::{Context, words};

/// What the files that spell one name show of the objects that have a member of that name.
#[derive(Default)]
pub(super) struct Shapes {
    neighbours: FxHashMap<Holder, Vec<Holder>>,
    /// By the offset of a key, an attribute or a use, whose member that is.
    tokens: FxHashMap<(FileId, u32), Holder>,
    /// The object literals, each with where its key stands.
    literals: FxHashMap<Holder, u32>,
    /// Those that are written where a type with the member is wanted.
    typed: FxHashSet<Holder>,
    /// Where a library's type stands for a holder, or the other way round.
    libraries: Vec<(Holder, FileId, Span)>,
    /// Those that only parameters have, and of which all that is passed was followed.
    closed: FxHashSet<Holder>,
    /// Those that are tied to the symbol.
    own: FxHashSet<Holder>,
    /// Those of which an object may be passed as one of its own, or the other way round.
    doubted: FxHashSet<Holder>,
}

/// What becomes of a token that spells some holder's member.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bearing {
    Own,
    Doubted,
    Other,
}

impl Shapes {
    /// Adds to `group` the members that are tied to it.
    pub(super) fn of(cx: &Context<'_>, group: &mut Vec<DefRef>) -> Self {
        let (view, mut shapes, name) = (cx.view, Self::default(), cx.view.name(group[0]));
        let is_structural =
            |&file: &FileId| view.kind(file) == FileKind::Source && cx.dialect(file).has_structural_types;
        if !is_structural(&group[0].file) || holder_of(view, group[0]).is_none() {
            return shapes;
        }
        let mut files = BTreeSet::from_iter(rutter_search::files_with_word(view, name));
        for holder in declared(cx, name) {
            if let Some(callers) = callers_of_takers(cx, holder) {
                shapes.closed.insert(holder);
                files.extend(callers);
            }
        }
        // What meets an interface is likeliest where that is named.
        let interfaces = group.iter().flat_map(|&it| owners(view, it)).filter(|&it| view.def(it).kind() != Kind::Class);
        files.extend(interfaces.flat_map(|it| view.each_reference(it)).map(|site| site.file));
        let files = files.into_iter().filter(is_structural);
        let readings: Vec<(FileId, Rc<Reading>)> = files.filter_map(|file| Some((file, cx.reading(file)?))).collect();
        let project = InDetail(cx.project, readings.iter().map(|(file, reading)| (*file, reading.facts())).collect());
        let resolver = Resolver::new(&project);
        readings.iter().for_each(|(file, reading)| shapes.add_literals(*file, reading, name));
        for (file, reading) in &readings {
            for tie in resolver.ties(*file, name, &reading.details.returns) {
                shapes.add_tie(*file, reading, tie.cause, &tie.holders);
            }
        }
        shapes.gather(view, group);
        shapes.doubt(cx, name);
        shapes
    }

    fn add_literals(&mut self, file: FileId, reading: &Reading, name: &str) {
        let facts = reading.facts();
        for id in facts.expr_ids() {
            let (Some(entries), Expr::Record(scope)) = (facts.parts(id, CompoundKind::Map), facts.expr(id)) else {
                continue;
            };
            let is_it = |&key: &ExprId| matches!(facts.value(key), Some(Value::Literal(LiteralKind::String, text)) if facts.str(text) == name);
            for key in entries.iter().filter_map(|it| facts.parts(it, CompoundKind::Entry)?.first()).filter(is_it) {
                let span = reading.details.span(key);
                let start = span.start + u32::from(!span.of(&reading.text).starts_with(name));
                self.tokens.insert((file, start), Holder { file, scope });
                self.literals.insert(Holder { file, scope }, start);
            }
        }
    }

    fn add_tie(&mut self, file: FileId, reading: &Reading, cause: Cause, holders: &[Holder]) {
        let (details, first) = (&reading.details, holders[0]);
        for &other in &holders[1..] {
            self.neighbours.entry(first).or_default().push(other);
            self.neighbours.entry(other).or_default().push(first);
        }
        let is_written_in = |value: ExprId| {
            first.file == file && self.literals.get(&first).is_some_and(|&key| details.span(value).contains(key))
        };
        match cause {
            Cause::Reference(id) => _ = self.tokens.entry((file, details.ref_span(id).start)).or_insert(first),
            Cause::Key(id) => {
                let before = Span::new(0, details.span(id).start).of(&reading.text);
                let is_key =
                    before.ends_with(['"', '\'']) && details.span(id).of(&reading.text).chars().all(words::is_word);
                self.tokens.extend(is_key.then_some(((file, details.span(id).start), first)));
            }
            Cause::Unknown => _ = self.closed.remove(&first),
            Cause::Attribute(id) => {
                let word = details.words.iter().find(|word| word.kind == WordKind::Argument(id));
                self.tokens.extend(word.map(|word| ((file, word.span.start), first)));
            }
            Cause::Value(value) => {
                let is_typed = is_written_in(value)
                    && !matches!(reading.facts().expr(value), Expr::Record(_) if reading.facts().value(value).is_none())
                    && holders.iter().any(|it| !self.literals.contains_key(it));
                self.typed.extend(is_typed.then_some(first));
            }
            Cause::Library { value, is_generic } => {
                let is_typed = is_written_in(value) && !is_generic;
                self.typed.extend(is_typed.then_some(first));
                self.libraries.push((first, file, details.span(value)));
            }
        }
    }

    fn gather(&mut self, view: &View, group: &mut Vec<DefRef>) {
        let name = view.name(group[0]);
        let mut open: Vec<Holder> = group.iter().filter_map(|&it| holder_of(view, it)).collect();
        while let Some(holder) = open.pop() {
            if !self.own.insert(holder) {
                continue;
            }
            open.extend(self.neighbours.get(&holder).into_iter().flatten());
            for member in definitions(view, holder, name) {
                let mut joined = if group.contains(&member) { Vec::new() } else { group::of(view, member) };
                joined.retain(|it| !group.contains(it));
                open.extend(joined.iter().filter_map(|&it| holder_of(view, it)));
                group.extend(joined);
            }
        }
    }

    fn doubt(&mut self, cx: &Context<'_>, name: &str) {
        let mut others = declared(cx, name);
        others.extend(self.literals.keys());
        others.retain(|it| !self.own.contains(it) && !self.typed.contains(it));
        let outline = |holder: &Holder| {
            let is_literal = self.literals.contains_key(holder);
            let outline = Outline::of(cx, *holder, name, is_literal);
            let is_settled = self.closed.contains(holder) || is_literal && self.has_declared_neighbour(holder);
            Outline { is_wanted: outline.is_wanted && !is_settled, ..outline }
        };
        let mut own: Vec<Outline<'_>> = self.own.iter().filter(|it| !self.typed.contains(it)).map(outline).collect();
        let sorts: BTreeSet<&str> = own.iter().filter_map(|it| it.sort).collect();
        if let (Some(&sort), 1) = (sorts.first(), sorts.len()) {
            own.iter_mut().for_each(|it| it.sort = Some(sort));
        }
        // A literal that goes where no type is known may be any part of any object.
        let is_loose = |it: &Holder| self.literals.contains_key(it) && !self.has_declared_neighbour(it);
        let may_stand_in = |holder: &Holder| {
            let other = outline(holder);
            own.iter().any(|own| own.meets(&other) || other.meets(own))
        };
        let mut open: Vec<Holder> = others.into_iter().filter(|it| is_loose(it) || may_stand_in(it)).collect();
        while let Some(holder) = open.pop() {
            if self.doubted.insert(holder) {
                open.extend(self.neighbours.get(&holder).into_iter().flatten());
            }
        }
    }

    fn has_declared_neighbour(&self, literal: &Holder) -> bool {
        self.neighbours.get(literal).into_iter().flatten().any(|it| !self.literals.contains_key(it))
    }

    fn bearing(&self, holder: Holder) -> Bearing {
        match (self.own.contains(&holder), self.doubted.contains(&holder)) {
            (true, _) => Bearing::Own,
            (_, true) => Bearing::Doubted,
            _ => Bearing::Other,
        }
    }

    /// For a key, an attribute or a use.
    pub(super) fn at(&self, file: FileId, offset: u32) -> Option<Bearing> {
        self.tokens.get(&(file, offset)).map(|&holder| self.bearing(holder))
    }

    pub(super) fn of_definition(&self, view: &View, member: DefRef) -> Option<Bearing> {
        holder_of(view, member).filter(|_| !self.own.is_empty()).map(|holder| self.bearing(holder))
    }

    /// Whether it is the member of a literal that is proven to have one of the project's types.
    pub(super) fn is_typed(&self, view: &View, member: DefRef) -> bool {
        holder_of(view, member).is_some_and(|it| self.literals.contains_key(&it) && self.has_declared_neighbour(&it))
    }

    /// The values at which a library's type may have the member too.
    pub(super) fn shared_with_libraries(&self) -> impl Iterator<Item = (FileId, Span)> {
        self.libraries.iter().filter(|it| self.own.contains(&it.0)).map(|&(_, file, span)| (file, span))
    }
}

fn declared(cx: &Context<'_>, name: &str) -> FxHashSet<Holder> {
    let members = cx.view.definitions(name).into_iter().filter(|it| cx.dialect(it.file).has_structural_types);
    members.filter_map(|it| holder_of(cx.view, it)).collect()
}

/// If a type is written only in casts, for local variables and in the headers of functions which are only ever called, the files that hold all that.
fn callers_of_takers(cx: &Context<'_>, Holder { file, scope }: Holder) -> Option<Vec<FileId>> {
    let (view, facts) = (cx.view, cx.view.facts(file));
    let (mut takers, mut files) = (Vec::new(), vec![file]);
    match facts.scope(scope).def.get().map(|def| DefRef { file, def }) {
        Some(ty) if view.def(ty).kind() == Kind::Interface && view.each_possible_reference(ty).next().is_none() => {
            for site in view.each_reference(ty).filter(|&site| view.reference(site).role() != Role::Import) {
                let at = cx.token(site)?.start;
                files.push(site.file);
                let source = cx.source(site.file);
                let before = words::start_of_line(&source.text, at);
                let is_local =
                    before.ends_with(": ") && before.trim_start().starts_with("let ") && !before.contains(['(', '{']);
                if !(before.ends_with(" as ") || is_local && before.starts_with(char::is_whitespace)) {
                    takers.push((DefRef { file: site.file, def: view.reference(site).within.get()? }, at as u32));
                }
            }
        }
        Some(_) => return None,
        None => {
            let member = facts.bindings().iter().filter(|row| row.scope == scope).find_map(|row| row.def.get())?;
            takers.push((
                DefRef { file, def: facts.scope(facts.scope(scope).parent).def.get()? },
                facts.def(member).start,
            ));
        }
    }
    for (taker, at) in takers {
        let header = cx.reading(taker.file)?.details.contracts.get(taker.def.index())?.header.span;
        let whole = rutter_analysis::with_body(view, taker);
        let is_plain = view.def(taker).kind() == Kind::Function && view.each_possible_reference(whole).next().is_none();
        if !is_plain || !header.contains(at) {
            return None;
        }
        for site in view.each_reference(whole).chain(view.each_reference(taker)) {
            files.push(matches!(view.reference(site).role(), Role::Call | Role::Import).then_some(site.file)?);
        }
    }
    Some(files)
}

fn holder_of(view: &View, member: DefRef) -> Option<Holder> {
    let (scope, _) = scope_of(view, member).filter(|(_, it)| it.kind() == ScopeKind::Type)?;
    Some(Holder { file: member.file, scope })
}

fn definitions(view: &View, Holder { file, scope }: Holder, name: &str) -> Vec<DefRef> {
    let rows = view.facts(file).bindings_of(Name::new(name)).iter().filter(|row| row.scope == scope);
    rows.filter_map(|row| Some(DefRef { file, def: row.def.get()? })).filter(|&it| !view.def(it).is_derived()).collect()
}

/// As much of a holder as tells whether its objects may be another's.
struct Outline<'v> {
    /// Each with whether an object may lack it.
    members: FxHashMap<&'v str, bool>,
    /// Another object is spread into it, or it inherits from what is not known.
    is_open: bool,
    /// What is not known to be one may be passed as one.
    is_wanted: bool,
    /// That of the member, if it is a function or a primitive.
    sort: Option<&'static str>,
}

impl<'v> Outline<'v> {
    fn of(cx: &Context<'v>, holder: Holder, name: &str, is_literal: bool) -> Self {
        let (view, own) = (cx.view, cx.view.facts(holder.file).scope(holder.scope));
        let ty = own.def.get().filter(|_| !is_literal).map(|def| DefRef { file: holder.file, def });
        let bases = ty.map(|ty| ancestors(view, ty)).unwrap_or_default();
        let scopes = bases.iter().map(|base| (base.symbol.file, view.def(base.symbol).scope));
        let mut members = FxHashMap::default();
        for (facts, scope) in scopes.chain([(holder.file, holder.scope)]).map(|(file, it)| (view.facts(file), it)) {
            for row in facts.bindings().iter().filter(|row| row.scope == scope && rutter_resolve::is_member(*row)) {
                let is_optional = row.def.get().is_some_and(|def| facts.def(def).flags.contains(DefFlags::OPTIONAL));
                members.insert(facts.str(row.name), is_optional);
            }
        }
        let sort = |member: DefRef| {
            if view.def(member).kind() == Kind::Method {
                return Some("function");
            }
            let reading = cx.reading(member.file)?;
            let written = reading.details.contract(member.def).ty?.span.of(&reading.text);
            cx.dialect(member.file).primitives.iter().copied().find(|&it| it == written)
        };
        Self {
            members,
            is_open: own.supers.len as usize > bases.len(),
            is_wanted: ty.is_none_or(|ty| view.def(ty).kind() != Kind::Class),
            sort: definitions(view, holder, name).first().copied().and_then(sort),
        }
    }

    fn meets(&self, wanted: &Self) -> bool {
        let has = |(name, &is_optional): (&&str, &bool)| is_optional || self.members.contains_key(name);
        wanted.is_wanted
            && self.sort.zip(wanted.sort).is_none_or(|(own, other)| own == other)
            && (self.is_open || wanted.members.iter().all(has))
    }
}

/// A project with some of its files read in detail.
struct InDetail<'p>(&'p dyn Project, FxHashMap<FileId, Facts<'p>>);

impl Project for InDetail<'_> {
    fn file_bound(&self) -> usize {
        self.0.file_bound()
    }

    fn file(&self, path: &str) -> Option<FileId> {
        self.0.file(path)
    }

    fn path(&self, file: FileId) -> &str {
        self.0.path(file)
    }

    fn facts(&self, file: FileId) -> Facts<'_> {
        self.1.get(&file).copied().unwrap_or_else(|| self.0.facts(file))
    }

    fn providers(&self, key: Key) -> Vec<FileId> {
        self.0.providers(key)
    }

    fn has_provider(&self, key: Key) -> bool {
        self.0.has_provider(key)
    }

    fn real_path(&self, path: &str) -> Option<String> {
        self.0.real_path(path)
    }

    fn prelude(&self, family: &str) -> Option<Facts<'_>> {
        self.0.prelude(family)
    }

    fn check_wanted(&self) {
        self.0.check_wanted();
    }
}
