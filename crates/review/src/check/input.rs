//! Where a value comes from, as far as its own function and the file's constants show.

use std::sync::LazyLock;

use regex::Regex;
use rutter_syntax::sketch::{Call, Part, Shape, Term};

use super::code::Code;
use crate::Severity;
use crate::finding::Hit;

/// Stands in [`Input::text`] for what is not constant.
pub(crate) const HOLE: char = '\0';
const MOST_STEPS: usize = 2000;
const DEEPEST: usize = 120;

/// In the order of danger.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Origin {
    #[default]
    Constant,
    /// A number, or what has been through a function that quotes or escapes.
    Escaped,
    Variable,
    Request,
}

#[derive(Default)]
pub(crate) struct Input {
    pub(crate) origin: Origin,
    /// Its constant text, with a [`HOLE`] for each variable part.
    pub(crate) text: String,
    /// Where the first variable part is joined to something else.
    pub(crate) joined_at: Option<usize>,
    /// Whether any part is [`Origin::Escaped`].
    pub(crate) has_escaped: bool,
}

impl Input {
    pub(crate) fn hit(&self) -> Hit {
        match self.origin {
            Origin::Constant => Hit::new(Severity::Low).saying("the input is constant"),
            Origin::Escaped => Hit::new(Severity::Medium).saying("the input is escaped or a number"),
            Origin::Variable => Hit::new(Severity::High).saying("the input is variable"),
            Origin::Request => Hit::new(Severity::Critical).saying("the input comes from a request or the user"),
        }
    }
}

impl<'t> Code<'t> {
    pub(crate) fn input(&self, terms: &[Term<'t>]) -> Input {
        let mut walk = Walk { code: self, input: Input::default(), steps: 0, depth: 0, join: None };
        terms.iter().for_each(|&term| walk.term(term));
        walk.input
    }
}

struct Walk<'c, 't> {
    code: &'c Code<'t>,
    input: Input,
    steps: usize,
    depth: usize,
    /// The start of the innermost interpolation, concatenation or formatting.
    join: Option<usize>,
}

impl<'t> Walk<'_, 't> {
    fn term(&mut self, term: Term<'t>) {
        self.steps += 1;
        if self.steps > MOST_STEPS || self.depth > DEEPEST {
            return self.unknown("");
        }
        let (outer, start) = (self.join, term.bytes().start);
        self.depth += 1;
        match term.shape() {
            Shape::Text(text) | Shape::Literal(text) => self.input.text.push_str(text),
            Shape::Name(name) => self.name(name, start),
            Shape::Member(_, name) if is_constant_name(name) && !is_request(term.text()) => self.input.text.push('_'),
            Shape::Member(_, "length" | "size" | "Length" | "Count") => self.escaped(),
            Shape::Set(set) => self.term(set.value),
            Shape::Joined(parts) => {
                self.join = Some(start);
                parts.iter().for_each(|part| self.part(part, start));
            }
            Shape::Formatted(template, values) => self.formatted(template, &values, start),
            Shape::List(items) | Shape::Either(items) => items.into_iter().for_each(|item| self.term(item)),
            Shape::Call(call) => self.call(term, &call),
            Shape::Member(..) | Shape::Other => self.unknown(term.text()),
        }
        (self.join, self.depth) = (outer, self.depth - 1);
    }

    fn part(&mut self, part: &Part<'t>, offset: usize) {
        match *part {
            Part::Text(text) => self.input.text.push_str(text),
            Part::Name(name) => self.name(name, offset),
            Part::Term(term) => self.term(term),
        }
    }

    fn name(&mut self, name: &str, offset: usize) {
        let values = self.code.values_of(name, offset);
        let is_parameter = self.code.is_parameter(name, offset);
        // In these, a name in capitals is as likely to be set by whoever runs the script.
        let has_constants = !matches!(self.code.language, "bash" | "powershell");
        match values.last().map(|last| last.shape()) {
            None if has_constants && !is_parameter && is_constant_name(name) && !is_request(name) => {
                self.input.text.push('_');
            }
            None => self.unknown(name),
            Some(Shape::Call(call)) if escapes(&call) => self.escaped(),
            // What starts empty is filled in ways that are not followed.
            Some(Shape::List(items)) if items.is_empty() => self.unknown(name),
            Some(_) => {
                values.into_iter().for_each(|value| self.term(value));
                if is_parameter {
                    self.unknown(name);
                }
            }
        }
    }

    fn call(&mut self, term: Term<'t>, call: &Call<'t>) {
        let start = term.bytes().start;
        let parts = |terms: &[Term<'t>]| terms.iter().copied().map(Part::Term).collect::<Vec<_>>();
        let is_string = |receiver: Term<'_>| matches!(receiver.text(), "String" | "string" | "[string]" | "fmt");
        match (call.receiver, call.name, call.arguments.as_slice()) {
            _ if escapes(call) => self.escaped(),
            (Some(template), "format" | "formatted", values) if !is_string(template) => {
                self.formatted(template, &parts(values), start);
            }
            (_, "format" | "Format" | "sprintf" | "Sprintf", [template, values @ ..])
            | (_, "allocPrint" | "bufPrint" | "allocPrintZ", [_, template, values @ ..]) => {
                self.formatted(*template, &parts(values), start);
            }
            (Some(text), "c_str" | "as_str" | "to_string" | "to_owned" | "toString" | "strip" | "trim", [])
            | (Some(text), "trimIndent" | "trimMargin" | "stripMargin" | "squish" | "freeze", []) => self.term(text),
            (_, "text" | "dedent" | "str" | "String" | "string" | "from" | "to_charlist" | "_", [text])
            | (_, "gettext" | "gettext_lazy" | "compile", [text, ..]) => self.term(*text),
            // A list of placeholders: `", ".join(["?"] * len(ids))`.
            (_, "join" | "Join" | "implode" | "repeat" | "Repeat", _) if has_placeholder(term.text()) => self.escaped(),
            (Some(separator), "join", [items]) if matches!(separator.shape(), Shape::Text(_)) => self.term(*items),
            _ => self.unknown(term.text()),
        }
    }

    fn formatted(&mut self, template: Term<'t>, values: &[Part<'t>], start: usize) {
        static PLACEHOLDER: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?-u)%%|%(?:\(\w+\))?[srv]|\{[\w.:!?]*\}").expect("it is tested"));
        let from = self.input.text.len();
        self.term(template);
        let is_constant = !self.input.text[from..].contains(HOLE);
        let marked = PLACEHOLDER.replace_all(&self.input.text[from..], |found: &regex::Captures<'_>| {
            if &found[0] == "%%" { '%' } else { HOLE }.to_string()
        });
        let (marked, before) = (marked.into_owned(), (self.input.origin, self.input.joined_at));
        self.join = Some(start);
        values.iter().for_each(|value| self.part(value, start));
        if is_constant && !marked.contains(HOLE) {
            // Only numbers are asked for.
            (self.input.origin, self.input.joined_at) =
                (before.0.max(self.input.origin.min(Origin::Escaped)), before.1);
        }
        self.input.text.replace_range(from.., &marked);
    }

    fn escaped(&mut self) {
        self.input.has_escaped = true;
        self.input.origin = self.input.origin.max(Origin::Escaped);
        self.input.text.push('_');
    }

    fn unknown(&mut self, written: &str) {
        let origin = if is_request(written) { Origin::Request } else { Origin::Variable };
        self.input.origin = self.input.origin.max(origin);
        self.input.joined_at = self.input.joined_at.or(self.join);
        self.input.text.push(HOLE);
    }
}

fn is_constant_name(name: &str) -> bool {
    name.len() > 1 && name.contains(char::is_uppercase) && !name.contains(char::is_lowercase)
}

fn has_placeholder(written: &str) -> bool {
    ["?\"", "?'", "?,", "\"%s\"", "'%s'"].iter().any(|placeholder| written.contains(placeholder))
}

fn escapes(call: &Call<'_>) -> bool {
    const STEMS: &[&str] = &["quote", "escape", "sanitiz", "sanitis", "purify", "htmlspecialchars", "htmlentities"];
    const NAMES: &[&str] = &[
        "int",
        "float",
        "len",
        "intval",
        "count",
        "number",
        "parseint",
        "parsefloat",
        "itoa",
        "to_i",
        "tonumber",
        "h",
        "esc_html",
        "esc_attr",
        "htmlencode",
        "encodeuricomponent",
        "format_html",
        "render_to_string",
    ];
    let name = call.name.to_ascii_lowercase();
    !name.starts_with("un") && (STEMS.iter().any(|stem| name.contains(stem)) || NAMES.contains(&name.as_str()))
}

fn is_request(written: &str) -> bool {
    static SOURCE: LazyLock<Regex> = LazyLock::new(|| {
        let request = r"\b(?:req|[Rr]equest)(?:\.|->)(?:body|query|params|args|form|GET|POST|COOKIES|cookies|data|json|headers|values|get|input|Query|Form)";
        let others = r"^\$?_(?:GET|POST|REQUEST|COOKIE)\b|^(?:#\{)?params\[|\.FormValue\(|\.URL\.Query\(|^input\(|\blocation\.(?:hash|search)";
        Regex::new(&format!("(?-u){request}|{others}")).expect("it is tested")
    });
    SOURCE.is_match(written)
}
