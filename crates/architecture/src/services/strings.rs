//! The text that an argument comes to, as far as that is written down.

use rutter_model::LanguageId;

use super::address::UNKNOWN;
use super::code::{Call, Code, Span};
use crate::tokens::{TokenKind, is_word_part};

pub(super) const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
/// The calls that are told a method by position. For any other, `"delete"` is a path and `views.delete` a handler.
const TAKING_A_METHOD: &[&str] =
    &["request", "match", "Handle", "Method", "MethodFunc", "MapMethods", "NewRequest", "NewRequestWithContext"];
/// How many variables a value is followed through.
const MOST_HOPS: usize = 3;
const MOST_PARTS: usize = 8;

/// The HTTP method in a name such as `get`, `GetMapping`, `MapGet`, `HttpGet`, `MethodGet` or `PostForm`.
pub(super) fn method_in(name: &str) -> Option<&'static str> {
    let name = ["Map", "Http", "Method"].iter().find_map(|start| name.strip_prefix(start)).unwrap_or(name);
    let name = ["Mapping", "Form"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name);
    METHODS.into_iter().find(|method| method.eq_ignore_ascii_case(name))
}

impl Code<'_> {
    /// What is not known stands as `{}`. None if nothing is.
    pub(super) fn text(&self, span: Span) -> Option<String> {
        Some(self.joined(span, MOST_HOPS)).filter(|text| text.is_empty() || !text.replace(UNKNOWN, "").is_empty())
    }

    /// The same for each item of a list, or for a value that is none.
    pub(super) fn texts(&self, span: Span) -> Vec<String> {
        let is_list = self.is(span.start, &["[", "{"]) && span.len() > 1;
        let items = if is_list { self.split(span.start + 1..span.end - 1, ",") } else { vec![span] };
        items.into_iter().filter_map(|item| self.text(item)).collect()
    }

    fn joined(&self, span: Span, hops: usize) -> String {
        self.split(span, "+").into_iter().take(MOST_PARTS).map(|part| self.part(part, hops)).collect()
    }

    fn part(&self, span: Span, hops: usize) -> String {
        let start = span.start + usize::from(span.len() > 1 && self.is(span.start, &["&"]));
        let first = self.tokens[start];
        let is_whole = start + 1 == span.end || self.is(start + 1, &[".", "%", "=>", "as"]);
        if first.sort == TokenKind::Text && is_whole {
            return self.filled(first.text, start, hops);
        }
        if let Some(symbol) = self.word(start + 1).filter(|_| first.is(":") && span.len() == 2) {
            return symbol.to_owned();
        }
        let name = (start..span.end).take_while(|&at| self.word(at).is_some() || self.is(at, &[".", "::"])).last();
        let known = name.and_then(|name| match self.call(name) {
            Some(call) if matches!(call.name, "format" | "Sprintf") => self.formatted(&call, hops.checked_sub(1)?),
            None if name + 1 == span.end => self.constant(name, hops),
            _ => None,
        });
        known.unwrap_or_else(|| UNKNOWN.into())
    }

    fn constant(&self, at: usize, hops: usize) -> Option<String> {
        let elsewhere = self.target(at).filter(|it| it.file != self.file && it.def.get().is_some());
        if let Some(target) = elsewhere.filter(|&it| self.view.def(it).kind().is_data()) {
            let signature = self.view.facts(target.file).str(self.view.def(target).signature);
            let value = signature.split_once('=')?.1.trim().trim_end_matches(';').strip_prefix(['"', '\''])?;
            return value.strip_suffix(['"', '\'']).filter(|it| !it.contains(['"', '\''])).map(str::to_owned);
        }
        Some(self.joined(self.value_of(self.word(at)?, at)?, hops.checked_sub(1)?))
    }

    /// A template with the constants that it names put in: `${BASE}/orders`, `{BASE}/orders`.
    fn filled(&self, template: &str, at: usize, hops: usize) -> String {
        let (mut filled, mut rest) = (String::new(), template);
        for _ in 0..MOST_PARTS {
            let Some((before, (inside, after))) = rest.split_once('{').and_then(|(a, b)| Some((a, b.split_once('}')?)))
            else {
                break;
            };
            // Further on, a name in braces is more often a route's own parameter than a constant.
            let is_constant = filled.is_empty() && before.len() <= 1 || !inside.contains(char::is_lowercase);
            let is_template =
                before.ends_with('$') || !before.starts_with('/') && self.facts.family_id() != LanguageId::JavaScript;
            let name =
                inside.rsplit('.').next().filter(|it| is_constant && is_template && it.chars().all(is_word_part));
            let value = name.and_then(|name| Some(self.joined(self.value_of(name, at)?, hops.checked_sub(1)?)));
            filled += before.trim_end_matches('$');
            filled +=
                &value.unwrap_or_else(|| if before.ends_with('$') { UNKNOWN.into() } else { format!("{{{inside}}}") });
            rest = after;
        }
        filled + rest
    }

    fn formatted(&self, call: &Call<'_>, hops: usize) -> Option<String> {
        let (template, values) = call.args.split_first()?;
        let template =
            ["%s", "%d", "%v"].iter().fold(self.joined(template.clone(), hops), |it, verb| it.replace(verb, UNKNOWN));
        let mut values = values.iter().take(MOST_PARTS).map(|value| self.joined(value.clone(), hops));
        let mut parts = template.split(UNKNOWN);
        let first = parts.next()?.to_owned();
        Some(parts.fold(first, |text, part| text + values.next().as_deref().unwrap_or(UNKNOWN) + part))
    }

    /// The HTTP methods that a call names, in its own name or in its arguments.
    pub(super) fn methods(&self, call: &Call<'_>) -> Vec<&'static str> {
        if let Some(method) = method_in(call.name) {
            return vec![method];
        }
        let chained = self.call(call.end + 1).filter(|next| next.name == "Methods").map(|next| next.at + 1..next.end);
        let keyed = self.keyed(call, &["method", "methods", "via"]).or(chained);
        let is_short = |arg: &&Span| arg.len() <= 3 || self.is(arg.start, &["[", "new"]);
        let positions = if TAKING_A_METHOD.contains(&call.name) { 2 } else { 0 };
        let leading = call.args.iter().take(positions.min(call.args.len().saturating_sub(1))).filter(is_short);
        let places: Vec<usize> = keyed.map_or_else(|| leading.cloned().flatten().collect(), Vec::from_iter);
        places.into_iter().filter_map(|at| method_in(self.tokens[at].text)).collect()
    }

    /// The first argument that is text and no HTTP method, or else the one that has one of these names.
    pub(super) fn named_or_first(&self, call: &Call<'_>, keys: &[&str]) -> Vec<String> {
        let is_method = |text: &String| METHODS.iter().any(|method| method.eq_ignore_ascii_case(text));
        let takes_method = TAKING_A_METHOD.contains(&call.name);
        let mut positional = call.args.iter().take(if takes_method { 3 } else { 1 }).map(|arg| self.texts(arg.clone()));
        let first = positional.find(|texts| !(texts.is_empty() || takes_method && texts.iter().all(is_method)));
        first.or_else(|| Some(self.texts(self.keyed(call, keys)?))).unwrap_or_default()
    }
}
