//! Facts as plain text, each after the number of its line.
//!
//! A value is written the same for every language: `"text"`, `:symbol`, `/regex/`, `[item]`, `{key: value}`,
//! `joined(..)` and its kin, `%keyword(..)`, `‹source›` for any other operation, and `?` for what is not known.

use std::collections::BTreeSet;

use rutter_model::{
    BindingFlags, CompoundKind, Decorator, DefId, Details, Expr, ExprId, Facts, List, LiteralKind, Role, Span, Value,
    WordKind, Written,
};
use rutter_syntax::{Language, extract, extract_detailed};

pub(crate) fn facts(what: &str, language: &Language, text: &str) -> String {
    let (stored, detailed) = (extract(language, text), extract_detailed(language, text));
    let none = Details::default();
    let (facts, details) = if what == "stored" { (&stored, &none) } else { (&detailed.facts, &detailed.details) };
    let mut page = Page { facts: facts.facts(), details, text, shown: BTreeSet::new(), rows: Vec::new() };
    match what {
        "values" | "stored" => page.values(),
        "contracts" => page.contracts(),
        "words" => page.words(),
        _ => panic!("`{what}` is no part of the facts"),
    }
    page.facts.gaps().iter().for_each(|gap| page.rows.push((gap.start_line, "gap".to_owned())));
    page.rows.sort_by_key(|row| row.0);
    page.rows.iter().map(|(line, row)| format!("{line}: {}\n", row.replace('\n', "⏎"))).collect()
}

struct Page<'a> {
    facts: Facts<'a>,
    details: &'a Details,
    text: &'a str,
    /// The expressions that some row holds already.
    shown: BTreeSet<ExprId>,
    rows: Vec<(u32, String)>,
}

impl Page<'_> {
    fn line(&self, offset: u32) -> u32 {
        self.text.bytes().take(offset as usize).filter(|&byte| byte == b'\n').count() as u32 + 1
    }

    /// Zero where the stored facts do not tell.
    fn line_of(&self, id: ExprId) -> u32 {
        let by_reference = || self.facts.refs().iter().find(|it| it.expr == id).map_or(0, |it| it.line);
        self.details.span(id).get().map_or_else(by_reference, |span| self.line(span.start))
    }

    fn values(&mut self) {
        let facts = self.facts;
        for decorator in facts.decorators() {
            let owner = facts.qualified_name(decorator.def);
            let param =
                if decorator.param == Decorator::ON_DEF { String::new() } else { format!("#{}", decorator.param) };
            let row = format!("{owner}{param} has @{}", self.value(decorator.expr));
            self.rows.push((decorator.line, row));
        }
        let mut bindings: Vec<_> = facts.bindings().iter().collect();
        bindings.retain(|it| !it.flags.intersects(BindingFlags::NARROWED) || facts.value(it.value).is_some());
        bindings.sort_by_key(|it| it.value);
        for binding in bindings {
            let is_written = match facts.value(binding.value) {
                Some(value) => !matches!(value, Value::Compound(CompoundKind::Other, _)),
                None => self.is_call(binding.value),
            };
            let is_assigned = facts.assignments().iter().any(|it| it.value == binding.value);
            if is_written && !is_assigned {
                let row = format!("{} is {}", facts.str(binding.name), self.value(binding.value));
                let defined = binding.def.get().map(|def| facts.def(def).line);
                self.rows.push((defined.unwrap_or(self.line_of(binding.value)), row));
            }
        }
        for assignment in facts.assignments() {
            let row = format!("{} = {}", self.value(assignment.target), self.value(assignment.value));
            self.rows.push((self.line_of(assignment.target), row));
        }
        // Outer ones first, so that each is shown once.
        let mut rest = Vec::new();
        for id in facts.expr_ids().rev() {
            if self.is_call(id) && !self.shown.contains(&id) {
                rest.push((self.line_of(id), self.value(id)));
            }
        }
        self.rows.extend(rest.into_iter().rev());
    }

    /// Whether the source spells it as a call, unlike one that stands for an operator.
    fn is_call(&self, id: ExprId) -> bool {
        let is_keyword = |callee| matches!(self.facts.expr(callee), Expr::Builtin(_));
        let is_named =
            || self.facts.refs().iter().any(|it| it.expr == id && it.role() == Role::Call && !it.is_implicit());
        match self.facts.expr(id) {
            _ if self.facts.value(id).is_some() => false,
            Expr::Call { callee, .. } => is_keyword(callee) || is_named(),
            Expr::New { .. } => is_named(),
            _ => false,
        }
    }

    fn list(&mut self, list: List, separator: &str) -> String {
        self.facts.list(list).iter().map(|item| self.value(item)).collect::<Vec<_>>().join(separator)
    }

    fn value(&mut self, id: ExprId) -> String {
        let facts = self.facts;
        self.shown.insert(id);
        match facts.value(id) {
            Some(Value::Literal(LiteralKind::String, text)) => format!("\"{}\"", facts.str(text)),
            Some(Value::Literal(LiteralKind::Symbol, text)) => format!(":{}", facts.str(text)),
            Some(Value::Literal(LiteralKind::Regex, text)) => format!("/{}/", facts.str(text)),
            Some(Value::Literal(_, text)) => facts.str(text).to_owned(),
            Some(Value::Compound(CompoundKind::Other, _)) => format!("‹{}›", self.details.span(id).of(self.text)),
            Some(Value::Compound(CompoundKind::List, parts)) => format!("[{}]", self.list(parts, ", ")),
            Some(Value::Compound(CompoundKind::Map, parts)) => format!("{{{}}}", self.list(parts, ", ")),
            Some(Value::Compound(CompoundKind::Entry, parts)) => self.list(parts, ": "),
            Some(Value::Compound(kind, parts)) => format!("{}({})", kind.as_str(), self.list(parts, ", ")),
            None => self.expr(facts.expr(id)),
        }
    }

    fn expr(&mut self, expr: Expr) -> String {
        let facts = self.facts;
        match expr {
            Expr::Name { name, .. } | Expr::Namespace(name) => facts.str(name).to_owned(),
            Expr::Member { base, name } => format!("{}.{}", self.value(base), facts.str(name)),
            Expr::Path { base, name } => format!("{}::{}", self.value(base), facts.str(name)),
            Expr::Call { callee, args } => format!("{}({})", self.value(callee), self.list(args, ", ")),
            Expr::New { ty, args } => format!("new {}({})", self.value(ty), self.list(args, ", ")),
            Expr::Apply { base, args } => format!("{}<{}>", self.value(base), self.list(args, ", ")),
            Expr::Index { base, args } => format!("{}[{}]", self.value(base), self.list(args, ", ")),
            Expr::Named { name, value } => format!("{} = {}", facts.str(name), self.value(value)),
            Expr::Spread(value) => format!("...{}", self.value(value)),
            Expr::Module { specifier, .. } => format!("<{}>", facts.str(specifier)),
            Expr::Builtin(name) => format!("%{}", facts.str(name)),
            Expr::Of(ty) => format!("(a {})", self.value(ty)),
            Expr::Function(_) => "fn".to_owned(),
            Expr::This(_) => "this".to_owned(),
            Expr::Super(_) => "super".to_owned(),
            _ => "?".to_owned(),
        }
    }

    fn written(&self, mark: &str, written: Option<Written>) -> String {
        written.map(|it| format!("{mark}{}", it.span.of(self.text))).unwrap_or_default()
    }

    fn contracts(&mut self) {
        for id in self.facts.def_ids() {
            let def = self.facts.def(id);
            let (params, ty) = (self.params(id), self.written(": ", self.details.contract(id).ty));
            let name = self.facts.qualified_name(id);
            let row = format!("{} {name}{params}{ty}{}", def.kind().as_str(), flags(def.flags.iter_names()));
            self.rows.push((def.line, row));
        }
    }

    fn params(&self, id: DefId) -> String {
        let Some(scope) = self.facts.def(id).scope.get() else { return String::new() };
        let mut all = Vec::new();
        for (index, param) in self.facts.params(self.facts.scope(scope)).iter().enumerate() {
            let written = self.details.param(scope, index);
            let ty = self.written(": ", written.and_then(|it| it.ty));
            let default = self.written(" = ", written.and_then(|it| it.default));
            all.push(format!("{}{ty}{default}{}", self.facts.str(param.name), flags(param.flags.iter_names())));
        }
        if all.is_empty() { String::new() } else { format!("({})", all.join(", ")) }
    }

    /// `name=` binds, `name:` names an argument, and a bare name is the use of a local.
    fn words(&mut self) {
        let line = |span: Span| self.line(span.start);
        let mut rows = Vec::new();
        for words in self.details.words.chunk_by(|a, b| line(a.span) == line(b.span)) {
            let shown = words.iter().map(|word| match (word.span.of(self.text), word.kind) {
                (name, WordKind::Binding) => format!("{name}="),
                (name, WordKind::Argument(_)) => format!("{name}:"),
                (name, _) => name.to_owned(),
            });
            rows.push((line(words[0].span), shown.collect::<Vec<_>>().join(" ")));
        }
        self.rows = rows;
    }
}

fn flags<T>(names: impl Iterator<Item = (&'static str, T)>) -> String {
    names.map(|(name, _)| format!(" {name}")).collect()
}
