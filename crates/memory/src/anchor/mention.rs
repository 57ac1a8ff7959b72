//! The code that a note names: in its `anchors`, or beyond doubt in its text.

use rutter_model::{DefFlags, DefId, DefRef};

use super::{Code, Target, prose};

const MOST_MENTIONS: usize = 32;
const MOST_BOUND: usize = 8;

/// A word that is written as code.
struct Mention<'a> {
    name: &'a str,
    /// It may as well be a branch, a command or a product, so it counts only inside code that is named beyond doubt.
    is_in_doubt: bool,
}

/// The parts of `text` that are written as code. If there are none, storing it needs no index.
pub fn mentions(text: &str) -> Vec<&str> {
    read(text).iter().map(|mention| mention.name).collect()
}

fn read(text: &str) -> Vec<Mention<'_>> {
    let mut found = Vec::<Mention>::new();
    for (place, span) in text.split('`').enumerate() {
        let is_quoted = place % 2 == 1 && !span.contains(char::is_whitespace);
        let is_part = |c: char| (c.is_alphanumeric() && !crate::wording::is_unspaced(c)) || "_./\\:#-$(".contains(c);
        for word in span.split(|c| !is_part(c)).filter(|word| !word.contains("://")) {
            let word = word.trim_start_matches('(');
            // `--force` is a flag and `#general` a channel, whatever function has that name.
            let is_marked = word.starts_with(['-', '#']);
            let word = word.trim_start_matches(['(', '-', '#']);
            let (name, arguments) = word.split_once('(').map_or((word, None), |(name, rest)| (name, Some(rest)));
            let name = name.trim_end_matches(['.', ':', '-', '/']);
            // "retry(s)" is a plural, not a call.
            let is_call = arguments.is_some_and(|arguments| !matches!(arguments, "s" | "es"));
            let is_name = name.len() > 1 && name.contains(char::is_alphabetic);
            if !is_name || !(is_quoted || is_call || looks_like_code(name)) {
                continue;
            }
            let start = name.as_ptr().addr() - text.as_ptr().addr();
            let (before, after) =
                (text[..start].trim_end_matches('`'), text[start + name.len()..].trim_start_matches('`'));
            let is_one_word = !is_call && !name.contains(['.', '/', ':', '#']);
            let is_in_doubt = is_marked || is_one_word && prose::is_in_doubt(name, is_quoted, before, after);
            match found.iter_mut().find(|known| known.name == name) {
                Some(known) => known.is_in_doubt &= is_in_doubt,
                None => found.push(Mention { name, is_in_doubt }),
            }
            if found.len() == MOST_MENTIONS {
                return found;
            }
        }
    }
    found
}

/// `snake_case`, `camelCase`, `Owner.member` or a path: not a word that prose could hold, such as `Cart` or `total`.
pub(crate) fn looks_like_code(word: &str) -> bool {
    let has_hump = word.chars().zip(word.chars().skip(1)).any(|(a, b)| a.is_lowercase() && b.is_uppercase());
    let is_abbreviation = word.split(['.', '/']).all(|part| part.len() <= 1);
    has_hump || word.contains("::") || (word.contains(['_', '.', '/', '#']) && !is_abbreviation)
}

impl Code<'_> {
    /// What `name` may mean, less the prototypes of what has a body.
    fn candidates(&self, name: &str) -> Vec<DefRef> {
        let mut found = rutter_search::named(self.view, name);
        // "read/write" is two words, unless it is a file.
        let is_path = name.contains(['/', '\\']) && !name.contains(['#', ':']);
        found.retain(|&symbol| {
            symbol.def == DefId::NONE || !is_path && !self.view.def(symbol).flags.contains(DefFlags::LOCAL)
        });
        if !found.iter().all(|&symbol| self.is_declaration(symbol)) {
            found.retain(|&symbol| !self.is_declaration(symbol));
        }
        found
    }

    /// Whether these are one symbol, perhaps in several overloads.
    pub fn is_one(&self, symbols: &[DefRef]) -> bool {
        let is_like_first =
            |other: &DefRef| other.file == symbols[0].file && self.qualified(*other) == self.qualified(symbols[0]);
        !symbols.is_empty() && symbols.iter().all(is_like_first)
    }

    /// The symbols and files that `text` names without ambiguity.
    pub fn mentioned(&self, text: &str) -> Vec<Target> {
        // A namesake may be in the part that is still missing.
        if !self.view.is_complete() {
            return Vec::new();
        }
        let reading = |mention: Mention<'_>| {
            let symbols = self.candidates(mention.name);
            (!mention.is_in_doubt && self.is_one(&symbols), symbols)
        };
        let readings: Vec<_> = read(text).into_iter().map(reading).collect();
        let certain: Vec<DefRef> = readings.iter().filter(|it| it.0).flat_map(|it| it.1.iter().copied()).collect();
        let mut found: Vec<DefRef> = Vec::new();
        for (is_certain, mut symbols) in readings {
            // "`total` in cart.py" names one of many.
            if !is_certain {
                symbols.retain(|&symbol| certain.iter().any(|&place| self.encloses(place, symbol)));
            }
            if self.is_one(&symbols) {
                symbols.retain(|symbol| !found.contains(symbol));
                found.extend(symbols);
            }
        }
        // A file or class that is named with its member only says where that is, and would go stale at every edit.
        let innermost = found.iter().filter(|&&outer| !found.iter().any(|&inner| self.encloses(outer, inner)));
        innermost.take(MOST_BOUND).map(|&symbol| Target::Code(symbol)).collect()
    }

    fn encloses(&self, outer: DefRef, inner: DefRef) -> bool {
        let is_above =
            || outer.def == DefId::NONE || self.view.facts(inner.file).def_chain(inner.def).any(|def| def == outer.def);
        outer != inner && outer.file == inner.file && is_above()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_written_as_code_is_a_mention() {
        let text = "The total of a Cart (see shop/cart.py, Cart.total) calls `round` and retry(3), i.e. parse_price \
                    and 调用fetchRate时, at 1.5 rate(s): https://example.org/a_b. `a b` Pool::get.";
        assert_eq!(
            mentions(text),
            ["shop/cart.py", "Cart.total", "round", "retry", "parse_price", "fetchRate", "Pool::get"]
        );
    }
}
