//! What must stand around a piece of code for it to parse.

use rutter_syntax::Language;

use crate::languages;

/// The name of whatever is put around a fragment.
pub(super) const WRAPPER_NAME: &str = "Fragment__";

/// The text before a fragment, and after it.
pub(crate) type Wrapper = (&'static str, &'static str);

pub(crate) const UNWRAPPED: Wrapper = ("", "");
pub(crate) const IN_CLASS: Wrapper = ("class Fragment__ {\n", "\n}");

/// The first wrapper in which `code` parses; else that in which least of it does not.
pub(super) fn wrapper(language: &Language, code: &str) -> Wrapper {
    let candidates = languages::of(language).map_or(&[UNWRAPPED][..], |rules| (rules.wrappers)(code));
    // Otherwise a surplus brace at the top and a missing one below would pass for a whole.
    if candidates.len() == 1 || code.trim_start().starts_with('}') {
        return candidates[0];
    }
    let mut best = (usize::MAX, candidates[0]);
    for &(head, tail) in candidates {
        let faults = rutter_syntax::extract_detailed(language, &[head, code, tail].concat()).details.faults;
        let unread: usize = faults.iter().map(|fault| fault.span.range().len() + 1).sum();
        if unread == 0 {
            return (head, tail);
        }
        best = std::cmp::min_by_key(best, (unread, (head, tail)), |(unread, _)| *unread);
    }
    best.1
}
