//! Where a value comes from, as far as its own function and the file's constants show.

use std::sync::LazyLock;

use regex::Regex;

use super::code::Code;
use super::expression::{Call, Expression, ExpressionKind};
use crate::Severity;
use crate::finding::Violation;

/// Stands in [`Input::text`] for what is not constant.
pub(crate) const HOLE: char = '\0';
const MAX_STEPS: usize = 2000;
const MAX_DEPTH: usize = 120;

// What many languages call alike. Each adds its own to these.

const SANITIZER_STEMS: &[&str] = &["quote", "escape", "sanitiz", "sanitis", "purify"];
const SANITIZERS: &[&str] = &["int", "float", "len", "count", "parseInt", "parseFloat"];
const FORMATTERS: &[(&str, usize)] = &[("format", 0), ("Format", 0), ("sprintf", 0)];
const PROPAGATING_METHODS: &[&str] = &["toString", "strip", "trim"];
const PROPAGATING_FUNCTIONS: &[&str] = &["String", "string", "_", "gettext"];

/// In the order of danger.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Taint {
    #[default]
    Constant,
    /// A number, or what has been through a function that quotes or escapes.
    Sanitized,
    Variable,
    Request,
}

/// What reaches a sink.
#[derive(Default)]
pub(crate) struct Input {
    pub(crate) taint: Taint,
    /// Its constant text, with a [`HOLE`] for each variable part.
    pub(crate) text: String,
    /// Where the first variable part is joined to something else.
    pub(crate) joined_at: Option<usize>,
    /// Whether any part is [`Taint::Sanitized`].
    pub(crate) has_sanitized: bool,
}

impl Input {
    pub(crate) fn violation(&self) -> Violation {
        let (severity, detail) = match self.taint {
            Taint::Constant => (Severity::Low, "the input is constant"),
            Taint::Sanitized => (Severity::Medium, "the input is escaped or a number"),
            Taint::Variable => (Severity::High, "the input is variable"),
            Taint::Request => (Severity::Critical, "the input comes from a request or the user"),
        };
        Violation::new(severity).with_detail(detail)
    }
}

impl<'a> Code<'a> {
    pub(crate) fn input(&'a self, values: &[Expression<'a>]) -> Input {
        let mut tracer = Tracer { code: self, input: Input::default(), steps: 0, depth: 0, join: None };
        tracer.each(values.iter().copied());
        tracer.input
    }
}

impl Expression<'_> {
    pub(crate) fn input(self) -> Input {
        self.code.input(&[self])
    }
}

struct Tracer<'a> {
    code: &'a Code<'a>,
    input: Input,
    steps: usize,
    depth: usize,
    /// The start of the innermost interpolation, concatenation or formatting.
    join: Option<usize>,
}

impl<'a> Tracer<'a> {
    fn each(&mut self, values: impl IntoIterator<Item = Expression<'a>>) {
        for value in values {
            self.trace(value);
            if self.steps > MAX_STEPS {
                break;
            }
        }
    }

    fn trace(&mut self, value: Expression<'a>) {
        self.steps += 1;
        if self.steps >= MAX_STEPS || self.depth > MAX_DEPTH {
            return self.unknown("");
        }
        let (outer, start) = (self.join, value.bytes().start);
        self.depth += 1;
        match value.kind() {
            ExpressionKind::String(text) | ExpressionKind::Literal(text) => self.input.text.push_str(text),
            ExpressionKind::Name(name) => self.variable(value, name),
            ExpressionKind::Member(name) if is_constant_name(name) && !self.is_source(value.text()) => {
                self.input.text.push('_');
            }
            ExpressionKind::Member("length" | "size" | "Length" | "Count") => self.sanitized(),
            ExpressionKind::Named(_, value) => self.trace(value),
            ExpressionKind::Joined(parts) => {
                self.join = Some(start);
                self.each(parts);
            }
            ExpressionKind::Formatted(template, values) => self.formatted(template, &values, start),
            ExpressionKind::List(items) | ExpressionKind::Map(items) | ExpressionKind::Either(items) => {
                self.each(items)
            }
            ExpressionKind::Call(call) => self.call(value, &call),
            ExpressionKind::Member(_) | ExpressionKind::Other => self.unknown(value.text()),
        }
        (self.join, self.depth) = (outer, self.depth - 1);
    }

    fn variable(&mut self, variable: Expression<'a>, name: &str) {
        let (values, is_parameter) = (variable.values(), variable.is_parameter());
        let is_constant = || self.code.rules.has_constants && is_constant_name(name) && !self.is_source(name);
        match values.clone().next_back().map(Expression::kind) {
            None if !is_parameter && is_constant() => self.input.text.push('_'),
            None => self.unknown(name),
            Some(ExpressionKind::Call(call)) if self.sanitizes(&call) => self.sanitized(),
            // What starts empty is filled in ways that are not followed.
            Some(ExpressionKind::List(items) | ExpressionKind::Map(items)) if items.is_empty() => self.unknown(name),
            Some(_) => {
                self.each(values);
                if is_parameter {
                    self.unknown(name);
                }
            }
        }
    }

    fn call(&mut self, whole: Expression<'a>, call: &Call<'a>) {
        let (rules, start, name) = (self.code.rules, whole.bytes().start, call.name);
        let is_among = |common: &[&str], own: &[&str]| common.contains(&name) || own.contains(&name);
        let formatter = FORMATTERS.iter().chain(rules.formatters).find(|(formatter, _)| *formatter == name);
        let after_template = formatter.and_then(|&(_, template)| call.arguments.get(template..));
        match (call.receiver, call.arguments.as_slice(), after_template) {
            _ if self.sanitizes(call) => self.sanitized(),
            (Some(template), values, _) if matches!(name, "format" | "formatted") && !is_string_module(template) => {
                self.formatted(template, values, start);
            }
            (_, _, Some([template, values @ ..])) => self.formatted(*template, values, start),
            (Some(text), [], _) if is_among(PROPAGATING_METHODS, rules.propagating_methods) => self.trace(text),
            (_, [text, ..], _) if is_among(PROPAGATING_FUNCTIONS, rules.propagating_functions) => self.trace(*text),
            // A list of placeholders: `", ".join(["?"] * len(ids))`.
            _ if matches!(name, "join" | "Join" | "implode" | "repeat" | "Repeat") && has_placeholder(whole.text()) => {
                self.sanitized();
            }
            (Some(separator), [items], _)
                if name == "join" && matches!(separator.kind(), ExpressionKind::String(_)) =>
            {
                self.trace(*items);
            }
            _ => self.unknown(whole.text()),
        }
    }

    fn formatted(&mut self, template: Expression<'a>, values: &[Expression<'a>], start: usize) {
        static PLACEHOLDER: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?-u)%%|%(?:\(\w+\))?[srv]|\{[\w.:!?]*\}").expect("it is tested"));
        let from = self.input.text.len();
        self.trace(template);
        let is_constant = !self.input.text[from..].contains(HOLE);
        let marked = PLACEHOLDER.replace_all(&self.input.text[from..], |found: &regex::Captures<'_>| {
            if &found[0] == "%%" { '%' } else { HOLE }.to_string()
        });
        let (marked, before) = (marked.into_owned(), (self.input.taint, self.input.joined_at));
        self.join = Some(start);
        self.each(values.iter().copied());
        if is_constant && !marked.contains(HOLE) {
            // Only numbers are asked for.
            (self.input.taint, self.input.joined_at) = (before.0.max(self.input.taint.min(Taint::Sanitized)), before.1);
        }
        self.input.text.replace_range(from.., &marked);
    }

    fn sanitized(&mut self) {
        self.input.has_sanitized = true;
        self.input.taint = self.input.taint.max(Taint::Sanitized);
        self.input.text.push('_');
    }

    fn unknown(&mut self, written: &str) {
        let taint = if self.is_source(written) { Taint::Request } else { Taint::Variable };
        self.input.taint = self.input.taint.max(taint);
        self.input.joined_at = self.input.joined_at.or(self.join);
        self.input.text.push(HOLE);
    }

    fn sanitizes(&self, call: &Call<'_>) -> bool {
        let name = call.name.to_ascii_lowercase();
        let is_named =
            SANITIZERS.iter().chain(self.code.rules.sanitizers).any(|known| known.eq_ignore_ascii_case(&name));
        is_named || !name.starts_with("un") && SANITIZER_STEMS.iter().any(|stem| name.contains(stem))
    }

    /// Whether code that is written so reads a request, or what the user types.
    fn is_source(&self, written: &str) -> bool {
        static REQUEST: LazyLock<Regex> = LazyLock::new(|| {
            let parts =
                "body|query|params|args|form|GET|POST|COOKIES|cookies|data|json|headers|values|get|input|Query|Form";
            Regex::new(&format!(r"(?-u)\b(?:req|[Rr]equest)(?:\.|->)(?:{parts})")).expect("it is tested")
        });
        REQUEST.is_match(written) || (self.code.rules.is_source)(written)
    }
}

/// `String.format(template, ..)`, as opposed to `template.format(..)`.
fn is_string_module(receiver: Expression<'_>) -> bool {
    matches!(receiver.text().trim_matches(['[', ']']), "String" | "string" | "fmt")
}

fn is_constant_name(name: &str) -> bool {
    name.len() > 1 && name.contains(char::is_uppercase) && !name.contains(char::is_lowercase)
}

fn has_placeholder(written: &str) -> bool {
    ["?\"", "?'", "?,", "\"%s\"", "'%s'"].iter().any(|placeholder| written.contains(placeholder))
}
