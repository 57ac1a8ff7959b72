//! What the detailed reading of a file says of one occurrence, where no edge does.

use std::ops::Range;
use std::rc::Rc;

use rutter_analysis::{Occurrence, Reading};
use rutter_graph::Site;
use rutter_model::{
    BindingFlags, CompoundKind, DefRef, Expr, ExprId, FileId, Kind, Name, Role, ScopeId, Span, WordKind,
};

use super::sites::{Judge, site_of};
use crate::languages::{Dialect, Word};

pub(super) struct Token<'a> {
    judge: &'a Judge<'a>,
    file: FileId,
    span: Span,
    site: Option<Site>,
}

pub(super) enum Shorthand {
    /// `{name}` builds an object from the variable.
    Literal,
    /// `{name}` takes an object apart, into a variable.
    Pattern,
}

impl<'a> Token<'a> {
    pub(super) fn new(judge: &'a Judge<'a>, occurrence: &'a Occurrence) -> Self {
        let site =
            site_of(occurrence).or_else(|| judge.cx.site_at(occurrence.file, occurrence.line, occurrence.column));
        Self { judge, file: occurrence.file, span: occurrence.span, site }
    }

    /// Whether the symbol is defined by it, as it may be by a reference in `const { name } = object`.
    pub(super) fn defines_it(&self) -> bool {
        let mut here = self.judge.group.iter().filter(|it| it.file == self.file && !self.judge.is_member);
        here.any(|it| self.reading().is_some_and(|reading| reading.details.contract(it.def).name == self.span))
    }

    pub(super) fn is_argument(&self) -> bool {
        matches!(self.word(), Some(WordKind::Argument(_)))
    }

    fn reading(&self) -> Option<Rc<Reading>> {
        self.judge.cx.reading(self.file)
    }

    fn word(&self) -> Option<WordKind> {
        let reading = self.reading()?;
        // A variable's word may start at its sigil.
        let words = &reading.details.words;
        let last = words[..words.partition_point(|word| word.span.start <= self.span.start)].last()?;
        (last.span.end == self.span.end).then_some(last.kind)
    }

    /// What its language says of it.
    pub(super) fn ask_dialect<T>(&self, ask: impl FnOnce(&Dialect, &Word<'_>) -> T) -> T {
        let (cx, file) = (self.judge.cx, self.file);
        let (text, span) = (&cx.source(file).text, self.span.range());
        ask(cx.dialect(file), &Word { view: cx.view, group: self.judge.group, file, text, span })
    }

    pub(super) fn outcome(&self) -> Option<rutter_model::Outcome> {
        self.site.map(|site| self.judge.cx.view.outcome(site))
    }

    /// The spans of the entries of literals that begin with it.
    fn entry(&self) -> Option<Span> {
        let reading = self.reading()?;
        let spans = reading.facts().expr_ids().map(|id| (id, reading.details.span(id)));
        let mut here = spans.filter(|(_, span)| span.start == self.span.start);
        here.find(|&(id, _)| reading.facts().parts(id, CompoundKind::Entry).is_some()).map(|(_, span)| span)
    }

    pub(super) fn is_key(&self) -> bool {
        let text = &self.judge.cx.source(self.file).text;
        text[self.span.end as usize..].trim_start().starts_with([':', ',', '}']) && self.entry().is_some()
    }

    pub(super) fn shorthand(&self) -> Option<Shorthand> {
        let (cx, Range { start, end }) = (self.judge.cx, self.span.range());
        let text = &cx.source(self.file).text;
        let (before, after) = (text[..start].trim_end(), text[end..].trim_start());
        let ends_entry = after.starts_with([',', '}', '/']) || after.starts_with('=') && !after.starts_with("==");
        if !cx.dialect(self.file).has_shorthand
            || !ends_entry
            || before.ends_with(['.', ':'])
                && !before.ends_with("..")
                && !crate::words::line_at(text, before.len()).contains("//")
        {
            return None;
        }
        let is_taken_apart = match self.site {
            Some(site) => {
                let reference = cx.view.reference(site);
                let is_member =
                    matches!(cx.view.facts(self.file).expr(reference.expr), Expr::Member { .. } | Expr::Unpack { .. });
                is_member && reference.role() != Role::Import && crate::words::ends_in_braces(before)
            }
            _ => false,
        };
        match self.entry() {
            Some(entry) => (entry == self.span).then_some(Shorthand::Literal),
            None if self.is_argument() => None,
            None => is_taken_apart.then_some(Shorthand::Pattern),
        }
    }

    /// Whether it lists a name that its file gives to others, and that name is the symbol's.
    pub(super) fn is_export(&self) -> bool {
        let (cx, text) = (self.judge.cx, &self.judge.cx.source(self.file).text);
        let list = crate::words::open_bracket(&text[..self.span.start as usize]);
        let head = list.map_or("", |at| text[crate::words::line_start(text, at)..at].trim_start());
        cx.dialect(self.file).export_lists.iter().any(|it| head.starts_with(it))
            && self.own_scopes().contains(&ScopeId::FILE)
    }

    /// For a named argument, whether it fills the field. None if that is not known.
    pub(super) fn fills_it(&self) -> Option<bool> {
        let (cx, view) = (self.judge.cx, self.judge.cx.view);
        if !self.judge.is_member {
            return Some(false);
        }
        let (Some(WordKind::Argument(argument)), reading) = (self.word(), self.reading()?) else { return None };
        let facts = reading.facts();
        let takes_it = |expr: ExprId| match facts.expr(expr) {
            Expr::Call { args, .. } | Expr::New { args, .. } => facts.list(args).iter().any(|it| it == argument),
            _ => false,
        };
        let Some(call) = facts.refs().iter().find(|it| it.role() == Role::Call && takes_it(it.expr)) else {
            // The attributes of `<input>` are the platform's.
            let is_builtin = |callee| matches!(facts.expr(callee), Expr::Builtin(_));
            let is_native =
                |id| takes_it(id) && matches!(facts.expr(id), Expr::Call { callee, .. } if is_builtin(callee));
            return facts.expr_ids().any(is_native).then_some(false);
        };
        let is_there = |&site: &Site| {
            let reference = view.reference(site);
            (reference.line, reference.column, reference.role()) == (call.line, call.column, Role::Call)
        };
        let callee = cx.target(cx.sites(self.file).find(is_there)?).filter(|it| it.def.get().is_some())?;
        let (def, callee_facts) = (view.def(callee), view.facts(callee.file));
        if def.kind().is_type() {
            return Some(self.judge.family.contains(&callee));
        }
        let params = callee_facts.params(callee_facts.scope(def.scope.get()?));
        let is_named_after_it = || {
            let header = cx.reading(callee.file)?.details.contracts.get(callee.def.index())?.header.span;
            let source = cx.source(callee.file);
            let (header, marks) = (header.of(&source.text), cx.dialect(callee.file).field_parameters);
            let mut places = crate::words::find(header, self.judge.name());
            Some(places.any(|it| marks.iter().any(|mark| header[..it.start].ends_with(mark))))
        };
        let is_field = self.judge.group.iter().any(|&field| self.judge.constructor_declaring(field) == Some(callee))
            || rutter_analysis::owners(view, callee).iter().any(|ty| self.judge.family.contains(ty))
                && is_named_after_it() == Some(true);
        params.iter().any(|param| callee_facts.str(param.name) == self.judge.name()).then_some(is_field)
    }

    /// Whether it is the parameter that declares the field, used as a variable in its constructor.
    pub(super) fn is_in_constructor(&self) -> bool {
        let constructors = self
            .judge
            .group
            .iter()
            .filter(|it| it.file == self.file)
            .filter_map(|&it| self.judge.constructor_declaring(it));
        let mut defs = constructors.map(|it| self.judge.cx.view.def(it));
        defs.any(|def| Span::new(def.start, def.end).contains(self.span.start))
            && matches!(self.word(), Some(WordKind::Local(_) | WordKind::Binding))
    }

    /// Whether it is a parameter that a framework fills by its name, as a fixture's is, or a use of that.
    pub(super) fn is_injected(&self) -> bool {
        let (view, facts) = (self.judge.cx.view, self.judge.cx.view.facts(self.file));
        let sites =
            self.judge.group.iter().flat_map(|&it| view.each_reference(it)).filter(|site| site.file == self.file);
        let asking = sites.map(|site| view.reference(site)).filter(|it| it.framework.get().is_some());
        let has_it = |def: rutter_model::Def| {
            let mut params = def.scope.get().into_iter().flat_map(|scope| facts.params(facts.scope(scope)));
            Span::new(def.start, def.end).contains(self.span.start)
                && params.any(|it| facts.str(it.name) == self.judge.name())
        };
        let is_local = self.site.is_none_or(|site| view.outcome(site) == rutter_model::Outcome::Local);
        asking.filter_map(|it| Some(facts.def(it.within.get()?))).any(has_it)
            && is_local
            && (self.site.is_some() || matches!(self.word(), Some(WordKind::Local(_) | WordKind::Binding)))
    }

    /// Whether it assigns the symbol once more or reads that value, in a language where a variable is declared the same way.
    pub(super) fn rebinds_it(&self) -> bool {
        let (view, facts) = (self.judge.cx.view, self.judge.cx.view.facts(self.file));
        let is_local = || match self.site {
            Some(site) => view.outcome(site) == rutter_model::Outcome::Local,
            None => matches!(self.word(), Some(WordKind::Binding | WordKind::Local(_))),
        };
        let is_bare = !self.judge.cx.source(self.file).text[..self.span.start as usize].ends_with('.');
        let own = if self.judge.cx.dialect(self.file).assignment_declares { self.own_scopes() } else { Vec::new() };
        let Some(innermost) = (is_bare && !own.is_empty() && is_local()).then(|| self.scope()).flatten() else {
            return false;
        };
        let rows = facts.bindings_of(Name::new(self.judge.name()));
        let mut seen = facts
            .scope_chain(innermost)
            .filter(|&id| id == innermost || facts.scope(id).kind() != rutter_model::ScopeKind::Type);
        seen.find(|&id| rows.iter().any(|row| row.scope == id)).is_some_and(|scope| own.contains(&scope))
    }

    /// The innermost around it.
    fn scope(&self) -> Option<ScopeId> {
        let reading = self.reading()?;
        let facts = reading.facts();
        let closures = facts.expr_ids().filter_map(|id| match facts.expr(id) {
            Expr::Function(scope) => Some((reading.details.span(id), scope)),
            _ => None,
        });
        let defs = facts.defs().iter().filter_map(|def| Some((Span::new(def.start, def.end), def.scope.get()?)));
        let around = closures.chain(defs).filter(|(span, _)| span.contains(self.span.start));
        Some(around.max_by_key(|(span, _)| span.start).map_or(ScopeId::FILE, |(_, scope)| scope))
    }

    /// The scopes of its file in which the bare name means the symbol.
    fn own_scopes(&self) -> Vec<ScopeId> {
        let (cx, file) = (self.judge.cx, self.file);
        let facts = cx.view.facts(file);
        let imports = cx.sites(file).filter(|&site| cx.target(site).is_some_and(|it| self.judge.members.contains(&it)));
        let imported: Vec<ExprId> = imports.map(|site| cx.view.reference(site).expr).collect();
        let rows = facts.bindings_of(Name::new(self.judge.name()));
        let is_own = |row: &rutter_model::Binding| {
            row.def.get().is_some_and(|def| self.judge.members.contains(&DefRef { file, def }))
                || row.flags.contains(BindingFlags::ALIAS) && imported.contains(&row.value)
        };
        let mut scopes: Vec<ScopeId> = rows.iter().filter(is_own).map(|row| row.scope).collect();
        let is_global = |row: &rutter_model::Binding| {
            row.flags.contains(BindingFlags::ALIAS) && matches!(facts.expr(row.value), Expr::Name { .. })
        };
        if scopes.contains(&ScopeId::FILE) {
            scopes.extend(rows.iter().filter(is_global).map(|row| row.scope));
        }
        scopes
    }
}

impl Judge<'_> {
    /// The constructor whose parameter declares a field.
    fn constructor_declaring(&self, field: DefRef) -> Option<DefRef> {
        let (facts, def) = (self.cx.view.facts(field.file), self.cx.view.def(field));
        let holds = |&id: &rutter_model::DefId| {
            let outer = facts.def(id);
            outer.kind() == Kind::Constructor && Span::new(outer.start, outer.end).contains(def.start)
        };
        let constructor = facts.def_ids().find(holds).filter(|_| def.kind().is_data())?;
        let header = self.cx.reading(field.file)?.details.contract(constructor).header.span;
        header.contains(def.start).then_some(DefRef { def: constructor, ..field })
    }
}
