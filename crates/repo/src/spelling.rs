//! On macOS and Windows one file answers to many names. The index and the rules know only the one that its folder lists.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::{PathError, RepoPath, Root};

/// Finds the listed names of many paths, and reads each folder at most once.
pub struct Speller<'a> {
    root: &'a Root,
    listings: FxHashMap<RepoPath, Option<Vec<String>>>,
}

impl<'a> Speller<'a> {
    pub fn new(root: &'a Root) -> Self {
        Self { root, listings: FxHashMap::default() }
    }

    /// `path` in the case and Unicode form that it has on the disk. A part that is not there stays as it is.
    ///
    /// Any other alias is refused: on Windows `ENV~1` and `.env.` both open `.env`.
    pub fn spell(&mut self, path: &RepoPath) -> Result<RepoPath, PathError> {
        let mut spelled = RepoPath::root();
        for name in path.as_str().split_terminator('/') {
            let listing = if self.may_be_alias(&spelled, name) { self.listing(&spelled) } else { None };
            let listed = listing.map_or(Some(name), |names| among(names, name));
            spelled = spelled.join(listed.ok_or_else(|| PathError::Alias(path.to_string()))?)?;
        }
        Ok(spelled)
    }

    /// Where case counts, this costs one system call.
    fn may_be_alias(&self, folder: &RepoPath, name: &str) -> bool {
        let exists = |name: &str| self.root.absolute(folder).join(name).symlink_metadata().is_ok();
        let has_capital = name.contains(|c: char| c.is_ascii_uppercase());
        let in_other_case = if has_capital { name.to_ascii_lowercase() } else { name.to_ascii_uppercase() };
        (!name.is_ascii() || exists(&in_other_case)) && exists(name)
    }

    fn listing(&mut self, folder: &RepoPath) -> Option<&[String]> {
        let read = || {
            let entries = self.root.dir.read_dir(folder.as_os()).ok()?;
            Some(entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect())
        };
        self.listings.entry(folder.clone()).or_insert_with(read).as_deref()
    }
}

fn among<'a>(names: &'a [String], name: &str) -> Option<&'a str> {
    let folded = |name: &str| name.to_lowercase().nfc().collect::<String>();
    let alike = || {
        let wanted = folded(name);
        names.iter().find(|listed| folded(listed) == wanted)
    };
    names.iter().find(|listed| *listed == name).or_else(alike).map(String::as_str)
}

/// Whether Windows takes this name for a device or for another name, or cannot hold it.
pub(crate) fn is_reserved_on_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or_else(|| stem.strip_prefix("LPT"));
    ["AUX", "CON", "NUL", "PRN"].contains(&stem.as_str())
        || port.is_some_and(|digit| digit.chars().count() == 1 && "0123456789¹²³".contains(digit))
        || name.ends_with(['.', ' '])
        || name.contains(|c: char| c < ' ' || "<>:\"\\|?*".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_in_any_case_and_unicode_form_but_its_own_comes_first() {
        let names = ["Cart.py", "cart.py", "Cafe\u{301}.py", ".env"].map(String::from);
        assert_eq!(among(&names, "cart.py"), Some("cart.py"));
        assert_eq!(among(&names, "CAF\u{c9}.PY"), Some("Cafe\u{301}.py"));
        assert_eq!([among(&names, "ENV~1"), among(&names, ".env.")], [None, None]);
    }

    #[test]
    fn devices_are_reserved_and_their_namesakes_are_not() {
        for name in ["aux.py", "NUL", "con.tar.gz", "Com1.c", "lpt²", "a.py.", "a.py ", "a?.py", "a.py:stream"] {
            assert!(is_reserved_on_windows(name), "{name}");
        }
        for name in ["auxiliary.py", "com.c", "com10.c", "common", ".con", "a.aux", "[id].tsx", "é.py"] {
            assert!(!is_reserved_on_windows(name), "{name}");
        }
    }
}
