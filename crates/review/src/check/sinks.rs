//! Finding the calls and settings that the rules watch, by their qualified paths.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashSet;
use rutter_model::{Expr, ExprId, RefId, Role};

use super::code::Code;
use super::expression::{Expression, ExpressionKind};
use super::settings::Target;
use crate::finding::Violation;
use crate::languages::LanguageRules;
use crate::{Rule, rules};

/// Says what is wrong at a site, if anything.
pub(crate) type Judge = fn(&Site<'_>) -> Option<Violation>;

/// Some calls or settings that a rule watches.
///
/// Each pattern is a qualified path, in which a call's `()` is left out. `a.b` is just that, `.b` is `b` of anything,
/// and `*.a.b` is `a.b` with or without something before it. A setting that has no owner goes by its name.
pub(crate) struct Sink {
    rule: &'static Rule,
    usage: Usage,
    patterns: &'static [&'static str],
    judge: Judge,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Usage {
    Call,
    Setting,
    Read,
}

pub(crate) const fn call(rule: &'static Rule, patterns: &'static [&'static str], judge: Judge) -> Sink {
    Sink { rule, usage: Usage::Call, patterns, judge }
}

/// Assignments, named arguments and entries of maps. With no patterns, all of them.
pub(crate) const fn setting(rule: &'static Rule, patterns: &'static [&'static str], judge: Judge) -> Sink {
    Sink { rule, usage: Usage::Setting, patterns, judge }
}

/// Members that act when they are only named.
pub(crate) const fn read(rule: &'static Rule, patterns: &'static [&'static str], judge: Judge) -> Sink {
    Sink { rule, usage: Usage::Read, patterns, judge }
}

/// A call or a setting that a sink matched.
pub(crate) struct Site<'a> {
    pub(crate) code: &'a Code<'a>,
    /// Of a call, all of it. Of a setting, its value.
    pub(crate) expression: Expression<'a>,
    pub(crate) receiver: Option<Expression<'a>>,
    pub(crate) name: &'a str,
    /// Of a setting, its value.
    pub(crate) arguments: Vec<Expression<'a>>,
    /// Where its name starts. That of a setting is sought only for a violation.
    at: Option<usize>,
}

impl<'a> Site<'a> {
    pub(crate) fn positional(&self) -> Vec<Expression<'a>> {
        self.arguments.iter().copied().filter(|it| !matches!(it.kind(), ExpressionKind::Named(..))).collect()
    }

    /// The value of the named argument or option of this name.
    pub(crate) fn option(&self, name: &str) -> Option<Expression<'a>> {
        let mut options = self.arguments.iter().flat_map(|&argument| match argument.kind() {
            ExpressionKind::List(entries) | ExpressionKind::Map(entries) => entries,
            _ => vec![argument],
        });
        options.find_map(|option| match option.kind() {
            ExpressionKind::Named(found, value) if found == name => Some(value),
            _ => None,
        })
    }

    /// Where it starts, with its receiver.
    pub(crate) fn start(&self) -> usize {
        let receiver = self.receiver.map(Expression::bytes).filter(|bytes| !bytes.is_empty());
        receiver.map_or(usize::MAX, |bytes| bytes.start).min(self.bytes().start).min(self.expression.bytes().start)
    }

    /// From its name to its end.
    pub(crate) fn bytes(&self) -> Range<usize> {
        let whole = self.expression.bytes();
        self.at.map_or_else(|| self.code.setting_bytes(self.name, whole.clone()), |at| at..whole.end)
    }
}

/// The sinks of one language.
pub(super) struct Sinks {
    all: Vec<&'static Sink>,
    /// The [`Self::key`] of each pattern. Most names are none of these, and need not be resolved.
    watched: FxHashSet<(Cow<'static, str>, bool)>,
    ignores_case: bool,
}

impl Sinks {
    pub(super) fn of(language: &'static LanguageRules) -> Self {
        let all: Vec<&Sink> = language.sinks.iter().copied().flatten().chain(rules::COMMON_SINKS).collect();
        let mut sinks = Self { all, watched: FxHashSet::default(), ignores_case: language.ignores_case };
        let patterns = sinks.all.iter().flat_map(|sink| sink.patterns.iter().map(|pattern| (*pattern, sink.usage)));
        sinks.watched = patterns.map(|(pattern, usage)| (sinks.key(pattern), usage == Usage::Call)).collect();
        sinks
    }

    /// The last name of a path, as the reference to it is spelled.
    fn key<'p>(&self, path: &'p str) -> Cow<'p, str> {
        let last = path.rsplit('.').next().unwrap_or(path);
        let name = last.strip_suffix('!').filter(|name| name.contains(char::is_alphabetic)).unwrap_or(last);
        if self.ignores_case { name.to_ascii_lowercase().into() } else { name.into() }
    }

    /// Whether a call of something with this name or path may be a sink.
    pub(super) fn watches_call(&self, path: &str) -> bool {
        self.watches(path, true)
    }

    fn watches(&self, path: &str, is_call: bool) -> bool {
        let watched: &FxHashSet<(Cow<'_, str>, bool)> = &self.watched;
        watched.contains(&(self.key(path), is_call))
    }

    /// Every violation in the code, outer ones first.
    pub(super) fn check<'a>(&self, code: &'a Code<'a>) -> Vec<(&'static Rule, Violation)> {
        let mut found = Vec::new();
        self.check_references(code, &mut found);
        for id in code.facts.expr_ids().filter(|&id| is_keyword_call(code, id)) {
            let Some(site) = call_site(code.expression(id)) else { continue };
            self.judge(&site, Usage::Call, || vec![site.name.to_owned()], &mut found);
        }
        for setting in &code.settings {
            let (name, value) = (setting.name, code.expression(setting.value));
            let paths = || match setting.target {
                Target::Member(id) => code.paths(id).into_iter().chain([format!("?.{name}")]).collect(),
                _ => vec![name.to_owned()],
            };
            let receiver = match setting.target {
                Target::Member(id) => code.expression(id).owner(),
                _ => None,
            };
            let site = Site { code, expression: value, receiver, name, arguments: vec![value], at: None };
            self.judge(&site, Usage::Setting, paths, &mut found);
        }
        found.sort_by_key(|(bytes, ..)| (bytes.start, Reverse(bytes.end)));
        found.into_iter().map(|(_, rule, violation)| (rule, violation)).collect()
    }

    fn check_references<'a>(&self, code: &'a Code<'a>, found: &mut Found) {
        let has_reads = self.all.iter().any(|sink| sink.usage == Usage::Read);
        for (id, reference) in (0..).map(RefId).zip(code.facts.refs()) {
            let (expression, name) = (code.expression(reference.expr), || code.facts.str(reference.name));
            let paths = || code.paths(reference.expr);
            match (reference.role(), code.facts.expr(reference.expr)) {
                (Role::Call, Expr::Call { callee, .. } | Expr::New { ty: callee, .. }) => {
                    let is_alias = || matches!(code.facts.expr(callee), Expr::Name { name, .. } if code.may_be_alias(code.facts.str(name)));
                    let is_watched =
                        self.watches_call(name()) || is_alias() && paths().iter().any(|path| self.watches_call(path));
                    if let Some(site) = is_watched.then(|| call_site(expression)).flatten() {
                        self.judge(&site, Usage::Call, paths, found);
                    }
                }
                (Role::Value, Expr::Member { base, .. }) if has_reads && self.watches(name(), false) => {
                    let (receiver, at) = (Some(code.expression(base)), Some(code.details.ref_span(id).start as usize));
                    let site = Site { code, expression, receiver, name: name(), arguments: Vec::new(), at };
                    self.judge(&site, Usage::Read, paths, found);
                }
                _ => {}
            }
        }
    }

    fn judge(&self, site: &Site<'_>, usage: Usage, paths: impl FnOnce() -> Vec<String>, found: &mut Found) {
        let paths = LazyCell::new(|| paths().iter().map(|path| path.replace("()", "")).collect::<Vec<_>>());
        let is_watched = usage != Usage::Setting || self.watches(site.name, false);
        let member = site.receiver.map(|_| self.key(site.name));
        // Most members that are watched, such as `get`, are told by their names, with no need to resolve them.
        let is_match = |pattern: &&str| match (&member, pattern.rsplit_once('.')) {
            (Some(member), _) if *member != self.key(pattern) => false,
            (Some(_), Some(("" | "*", _))) => true,
            _ => paths.iter().any(|path| self.is_match(path, pattern)),
        };
        for sink in self.all.iter().filter(|sink| sink.usage == usage) {
            if (sink.patterns.is_empty() || is_watched && sink.patterns.iter().any(is_match))
                && let Some(violation) = (sink.judge)(site)
            {
                // In a chain of calls over several lines, the place is that of the name.
                let bytes = site.bytes();
                let violation = Violation { at: violation.at.or(Some(bytes.start)), end: Some(bytes.end), ..violation };
                found.push((site.start()..bytes.end, sink.rule, violation));
            }
        }
    }

    fn is_match(&self, path: &str, pattern: &str) -> bool {
        let path = path.as_bytes();
        let same = |a: &[u8], b: &[u8]| if self.ignores_case { a.eq_ignore_ascii_case(b) } else { a == b };
        let ends_with = |end: &[u8]| path.len() >= end.len() && same(&path[path.len() - end.len()..], end);
        match pattern.as_bytes() {
            [b'*', end @ ..] => ends_with(end) || same(path, &end[1..]),
            end @ [b'.', ..] => ends_with(end),
            whole => same(path, whole),
        }
    }
}

/// Each violation, with all the code of its site.
type Found = Vec<(Range<usize>, &'static Rule, Violation)>;

fn is_keyword_call(code: &Code<'_>, id: ExprId) -> bool {
    let Expr::Call { callee, .. } = code.facts.expr(id) else { return false };
    matches!(code.facts.expr(callee), Expr::Builtin(_))
        && code.facts.value(id).is_none()
        && !code.calls.contains_key(&id)
}

fn call_site(expression: Expression<'_>) -> Option<Site<'_>> {
    let call = expression.call()?;
    let (code, at) = (expression.code, Some(call.at));
    Some(Site { code, expression, receiver: call.receiver, name: call.name, arguments: call.arguments, at })
}
