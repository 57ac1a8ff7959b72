//! Names that only resemble what was typed.

use rustc_hash::FxHashSet;
use rutter_graph::View;
use rutter_model::{DefId, DefRef};

use super::{named, prominence, split_qualified};

/// How a name answers a search, the best way first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameMatch {
    Exact,
    OtherCase,
    Prefix,
    Part,
    Typo,
}

/// The symbols that `wanted` lets through and whose name is, starts with, holds or resembles `text`, best first.
///
/// The last two are tried only when nothing better is found. `*` stands for any run of characters.
pub fn search_names(view: &View, text: &str, wanted: &dyn Fn(DefRef) -> bool) -> Vec<(DefRef, NameMatch)> {
    let text = text.trim();
    let exact = named(view, text).into_iter().filter(|&symbol| symbol.def != DefId::NONE && wanted(symbol));
    let mut found: Vec<_> = exact.map(|symbol| (symbol, NameMatch::Exact)).collect();

    let (qualifiers, name) = split_qualified(text);
    let owner = qualifiers.last().map(|owner| Glob::new(owner));
    // `Cart.` asks for every member.
    let (owner, name) = if text.ends_with(['.', ':']) { (Some(Glob::new(name)), "*") } else { (owner, name) };
    let glob = Glob::new(name);
    let has_exact = !found.is_empty();
    let how = |candidate: &str| match () {
        () if name.contains('*') => glob.matches(candidate).then_some(NameMatch::Part),
        () if starts_with(candidate, name) && candidate.len() == name.len() => Some(NameMatch::OtherCase),
        () if starts_with(candidate, name) => Some(NameMatch::Prefix),
        () => (!has_exact && find(candidate, name).is_some()).then_some(NameMatch::Part),
    };
    let mut seen: FxHashSet<DefRef> = found.iter().map(|&(symbol, _)| symbol).collect();
    let mut loose = Vec::new();
    // Only a pattern, or a search for a part, has to look at every name.
    let prefix = if has_exact && !name.contains('*') { name } else { "" };
    for (candidate, how) in view.names_with_prefix(prefix).filter_map(|candidate| Some((candidate, how(candidate)?))) {
        let owned = |symbol: DefRef| {
            owner.as_ref().is_none_or(|owner| owner.matches(view.facts(symbol.file).owner_name(symbol.def)))
        };
        let fitting = view
            .definitions(candidate)
            .into_iter()
            .filter(|&symbol| owned(symbol) && wanted(symbol) && seen.insert(symbol));
        loose.extend(fitting.map(|symbol| (symbol, how)));
    }
    loose.sort_by_cached_key(|&(symbol, how)| {
        (how, prominence(view, symbol), view.name(symbol).len(), view.path(symbol.file), symbol.def)
    });
    found.extend(loose);

    if found.is_empty() {
        found.extend(
            misspelt(view, text).into_iter().filter(|&symbol| wanted(symbol)).map(|symbol| (symbol, NameMatch::Typo)),
        );
    }
    found
}

/// The files that `wanted` lets through and whose name or path is, holds or resembles `text`, best first.
pub fn search_paths(view: &View, text: &str, wanted: &dyn Fn(DefRef) -> bool) -> Vec<(DefRef, NameMatch)> {
    let text = text.trim().trim_start_matches("./");
    let pattern = format!("*{text}{}", if text.contains('*') { "" } else { "*" });
    let glob = Glob::new(&pattern);
    let how = |path: &str| {
        let name = path.rsplit('/').next().unwrap_or(path);
        if path.strip_suffix(text).is_some_and(|folder| folder.is_empty() || folder.ends_with('/')) {
            Some(NameMatch::Exact)
        } else if starts_with(name, text) {
            Some(NameMatch::Prefix)
        } else {
            glob.matches(path).then_some(NameMatch::Part)
        }
    };
    let files = view.files().filter_map(|file| Some((DefRef { file, def: DefId::NONE }, how(view.path(file))?)));
    let mut found: Vec<_> = files.filter(|&(file, _)| wanted(file)).collect();
    found.sort_by_cached_key(|&(file, how)| (how, prominence(view, file)));
    if found.is_empty() {
        found.extend(
            misspelt_files(view, text).into_iter().filter(|&file| wanted(file)).map(|file| (file, NameMatch::Typo)),
        );
    }
    found
}

/// Up to `limit` symbols or files, each with another name, that `text` may have been meant to name.
pub fn nearest_names(view: &View, text: &str, limit: usize) -> Vec<DefRef> {
    let text = text.trim().trim_end_matches("()");
    let (qualifiers, name) = split_qualified(text);
    let mut found = misspelt_files(view, text);
    if found.is_empty() {
        found = misspelt(view, text);
    }
    if found.is_empty() && name.len() > 2 {
        found.extend(search_names(view, name, &|_| true).into_iter().map(|(symbol, _)| symbol));
    }
    if found.is_empty() {
        found.extend(qualifiers.last().into_iter().flat_map(|owner| named(view, owner)));
    }
    let mut seen = FxHashSet::default();
    let is_new = |&symbol: &DefRef| {
        let owner =
            symbol.def.get().filter(|_| !qualifiers.is_empty()).map(|def| view.facts(symbol.file).owner_name(def));
        seen.insert((owner, view.name(symbol)))
    };
    found.into_iter().filter(is_new).take(limit).collect()
}

/// The symbols within a few slips of `text`, nearest first.
fn misspelt(view: &View, text: &str) -> Vec<DefRef> {
    let (qualifiers, name) = split_qualified(text);
    let (name, owner) = (Spelling::new(name), qualifiers.last().map(|owner| Spelling::new(owner)));
    let mut found = Vec::new();
    for (candidate, slips) in view.names().filter_map(|candidate| Some((candidate, name.slips(candidate)?))) {
        for symbol in view.definitions(candidate) {
            let owner_slips =
                owner.as_ref().map_or(Some(0), |owner| owner.slips(view.facts(symbol.file).owner_name(symbol.def)));
            found.push((owner_slips.is_none(), slips + owner_slips.unwrap_or(0), symbol));
        }
    }
    // With the right owner in sight, namesakes under other owners are only noise.
    if found.iter().any(|&(other_owner, ..)| !other_owner) {
        found.retain(|&(other_owner, ..)| !other_owner);
    }
    found.sort_by_cached_key(|&(_, slips, symbol)| {
        (slips, prominence(view, symbol), view.path(symbol.file), symbol.def)
    });
    found.dedup();
    found.into_iter().map(|(.., symbol)| symbol).collect()
}

fn misspelt_files(view: &View, text: &str) -> Vec<DefRef> {
    let file_name = |path| str::rsplit(path, '/').next().unwrap_or(path);
    let Some((_, extension)) = file_name(text).rsplit_once('.') else { return Vec::new() };
    let (name, suffix) = (Spelling::new(file_name(text)), format!(".{extension}"));
    let mut found: Vec<_> = view
        .files()
        .filter(|&file| view.path(file).ends_with(&suffix) && name.slips(file_name(view.path(file))).is_some())
        .collect();
    let tail = |path: &'_ str| path[path.floor_char_boundary(path.len().saturating_sub(text.len()))..].to_owned();
    found.sort_by_cached_key(|&file| strsim::osa_distance(text, &tail(view.path(file))));
    found.into_iter().map(|file| DefRef { file, def: DefId::NONE }).collect()
}

/// A name without its case and underscores, which cost no slip.
struct Spelling {
    folded: String,
    letters: u64,
    allowed_slips: usize,
}

impl Spelling {
    fn new(name: &str) -> Self {
        let folded = fold(name);
        Self { letters: letters(name).0, allowed_slips: (folded.chars().count() / 4).clamp(1, 3), folded }
    }

    /// The number of letters to add, drop, change or swap, if it is small.
    fn slips(&self, other: &str) -> Option<usize> {
        if other.len() + self.allowed_slips < self.folded.len() {
            return None;
        }
        // A slip changes the length by one and the set of letters by two, which rules out most names cheaply.
        let (letters, len) = letters(other);
        let may_be_near = len.abs_diff(self.folded.len()) <= self.allowed_slips
            && (letters ^ self.letters).count_ones() as usize <= 2 * self.allowed_slips;
        may_be_near
            .then(|| strsim::osa_distance(&self.folded, &fold(other)))
            .filter(|&slips| slips <= self.allowed_slips)
    }
}

fn fold(name: &str) -> String {
    name.chars().filter(|&c| c != '_').flat_map(char::to_lowercase).collect()
}

/// The set of a name's bytes, folded into one word, and their number.
fn letters(name: &str) -> (u64, usize) {
    name.bytes()
        .filter(|&byte| byte != b'_')
        .fold((0, 0), |(set, len), byte| (set | 1 << (byte.to_ascii_lowercase() % 64), len + 1))
}

/// A name with `*` in it, matched without regard to ASCII case.
struct Glob<'a>(Vec<&'a str>);

impl<'a> Glob<'a> {
    fn new(pattern: &'a str) -> Self {
        Self(pattern.split('*').collect())
    }

    fn matches(&self, name: &str) -> bool {
        let [first, middle @ .., last] = &self.0[..] else { return name.eq_ignore_ascii_case(self.0[0]) };
        let after_first = name.get(first.len()..).filter(|_| starts_with(name, first));
        let rest = after_first
            .and_then(|rest| middle.iter().try_fold(rest, |rest, piece| rest.get(find(rest, piece)? + piece.len()..)));
        rest.and_then(|rest| rest.get(rest.len().checked_sub(last.len())?..))
            .is_some_and(|end| end.eq_ignore_ascii_case(last))
    }
}

fn starts_with(name: &str, prefix: &str) -> bool {
    name.as_bytes().get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
}

fn find(name: &str, part: &str) -> Option<usize> {
    let Some(first) = part.as_bytes().first() else { return Some(0) };
    name.as_bytes()
        .windows(part.len())
        .position(|window| window[0] | 0x20 == first | 0x20 && window.eq_ignore_ascii_case(part.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_any_run() {
        let matches = |pattern, name| Glob::new(pattern).matches(name);
        assert!(matches("*cart", "ShoppingCart") && matches("get_*_by*", "get_user_by_id") && matches("*", "größe"));
        assert!(!matches("*cart", "Cartoon") && !matches("a*a", "a") && !matches("cart", "carts"));
    }

    #[test]
    fn slips_are_counted_without_case_or_underscores() {
        let slips = |typed, name| Spelling::new(typed).slips(name);
        assert_eq!(slips("getUserName", "get_username"), Some(0));
        assert_eq!(slips("chekcout", "checkout"), Some(1));
        assert_eq!(slips("cart", "chart"), Some(1));
        assert_eq!(slips("cart", "total"), None);
    }
}
