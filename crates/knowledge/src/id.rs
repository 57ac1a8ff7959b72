//! The ids of specs and decisions, however they are spelt.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::LazyLock;

use regex::Regex;

use crate::Kind;

pub(crate) const PREFIXES: [&str; 5] = ["spec", "xspec", "adr", "xadr", "dec"];
/// What stands where a number would, in templates and tables of contents.
const PLACEHOLDERS: &[&str] = &["TEMPLATE", "INDEX", "LOG", "README", "ID"];

/// A year may lead further numbers: `2024-007`.
const NUMBER: &str = r"(?:19|20)[0-9]{2}(?:-[0-9]+)+|[0-9]+(?:\.[0-9]+)*[a-z]?";

/// An id beyond doubt: it has a number, or is all in capitals. `spec-compliant` is not one.
static CERTAIN: LazyLock<Regex> = LazyLock::new(|| {
    let numbered = format!(r"(?i:(?:x?spec|x?adr|dec)(?:[-_][a-z][a-z0-9]*[-_]|[-_]?)(?:{NUMBER})|x?adr [0-9]+)");
    let capitals = "(?:X?SPEC|X?ADR|DEC)(?:-[A-Z][A-Z0-9]*)+";
    Regex::new(&format!(r"(?-u)\b({numbered}|{capitals})(?:\b|_)")).expect("the pattern is valid")
});

/// Shown in upper case as it was written. Equal whatever its zeros: `ADR-7` is `adr-0007`.
#[derive(Clone, Debug, Eq)]
pub struct Id {
    shown: String,
    key: String,
}

impl Id {
    /// Takes all of `text` for an id, if it starts as one does.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().to_ascii_uppercase();
        let (prefix, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic())?);
        let is_spaced_number =
            rest.strip_prefix(' ').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        let rest = if is_spaced_number { &rest[1..] } else { rest.strip_prefix(['-', '_']).unwrap_or(rest) };
        let is_plain = rest.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
        let is_id = PREFIXES.iter().any(|known| known.eq_ignore_ascii_case(prefix))
            && is_plain
            && rest.starts_with(|c: char| c.is_ascii_alphanumeric())
            && !rest.ends_with(".MD");
        is_id.then(|| Self::new(prefix, &rest.replace('_', "-")))
    }

    pub(crate) fn new(prefix: &str, rest: &str) -> Self {
        let parts: Vec<&str> = rest.split('-').map(|part| part.trim_start_matches('0')).collect();
        Self { shown: format!("{prefix}-{rest}"), key: format!("{prefix}-{}", parts.join("-")) }
    }

    /// One above the highest ADR, with as many digits.
    pub(crate) fn after<'a>(ids: impl Iterator<Item = &'a Self>) -> Self {
        let ids = ids.filter(|id| id.prefix() == "ADR");
        let numbers = ids.filter_map(|id| Some((id.rest().parse::<u32>().ok()?, id.rest().len())));
        let (highest, digits) = numbers.max().unwrap_or((0, 3));
        Self::new("ADR", &format!("{:0digits$}", u64::from(highest) + 1))
    }

    /// The certain ids in `text`, each with its start and end.
    pub(crate) fn all_in(text: &str) -> impl Iterator<Item = (Self, usize, usize)> {
        CERTAIN.captures_iter(text).filter_map(|found| {
            let found = found.get(1)?;
            let id = Self::parse(found.as_str())?;
            let is_blank = id.rest().len() > 1 && id.rest().chars().all(|c| c == 'N' || c == 'X');
            (!is_blank && !PLACEHOLDERS.contains(&id.rest())).then_some((id, found.start(), found.end()))
        })
    }

    /// The certain id that opens `text`, and what follows it.
    pub(crate) fn opening(text: &str) -> Option<(Self, &str)> {
        // Spares most texts the pattern, which takes a moment to build.
        let may_be =
            PREFIXES.iter().any(|prefix| text.get(..prefix.len()).is_some_and(|it| it.eq_ignore_ascii_case(prefix)));
        let (id, start, end) = may_be.then(|| Self::all_in(text).next())??;
        (start == 0).then(|| (id, &text[end..]))
    }

    pub fn kind(&self) -> Kind {
        if self.prefix().ends_with("SPEC") { Kind::Spec } else { Kind::Decision }
    }

    pub(crate) fn prefix(&self) -> &str {
        self.shown.split_once('-').map_or("", |(prefix, _)| prefix)
    }

    pub(crate) fn rest(&self) -> &str {
        self.shown.split_once('-').map_or("", |(_, rest)| rest)
    }
}

impl PartialEq for Id {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Hash for Id {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_told_from_the_words_after_it() {
        for (text, id) in [
            ("spec-001-user-login", "SPEC-001"),
            ("ADR_012_use_2fa", "ADR-012"),
            ("adr001-add-log", "ADR-001"),
            ("ADR 7: Queues", "ADR-7"),
            ("xspec-auth-3-tokens", "XSPEC-AUTH-3"),
            ("DEC-2024-007-hosting", "DEC-2024-007"),
            ("ADR-001-404-pages", "ADR-001"),
            ("SPEC-1.2.", "SPEC-1.2"),
            ("XSPEC-LOGIN: flows", "XSPEC-LOGIN"),
        ] {
            assert_eq!(Id::opening(text).map(|(id, _)| id.to_string()).as_deref(), Some(id), "{text}");
        }
        for text in ["spec-compliant", "Dec 2024", "specification", "ADR-NNNN", "adr-template", "decimal128", "é"] {
            assert_eq!(Id::opening(text), None, "{text}");
        }
    }

    #[test]
    fn case_and_zeros_make_no_difference() {
        assert_eq!(Id::parse("adr-7"), Id::parse("ADR-0007"));
        assert_ne!(Id::parse("ADR-70"), Id::parse("ADR-7"));
        assert_ne!(Id::parse("XADR-7"), Id::parse("ADR-7"));
    }
}
