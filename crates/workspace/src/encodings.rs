//! What an answer says of the files in it whose encoding was guessed, since a wrong guess looks like text too.

use std::collections::{BTreeMap, BTreeSet};

use rutter_repo::{Decoded, Reason, RepoPath, Root};

use crate::text::{Text, say};

const MOST_NAMED: usize = 3;

/// The guesses of one call, by path.
#[derive(Default)]
pub(crate) struct Guesses {
    known: BTreeMap<String, &'static str>,
    /// Files whose facts the call used. It may quote their names and comments without reading them.
    unread: BTreeSet<String>,
}

impl Guesses {
    pub(crate) fn note(&mut self, path: &str, encoding: &'static str) {
        self.known.insert(path.into(), encoding);
    }

    pub(crate) fn note_unread(&mut self, path: &str) {
        self.unread.insert(path.into());
    }

    /// For those of the files that `answer` names.
    pub(crate) fn notice(&mut self, root: &Root, answer: &str) -> Option<String> {
        // ASCII is the same under every guess, which spares most answers the reading.
        let unread = if answer.is_ascii() { BTreeSet::new() } else { std::mem::take(&mut self.unread) };
        for path in unread.iter().filter(|path| names(answer, path)) {
            let bytes = RepoPath::new(path).map_err(|_| Reason::BadName).and_then(|path| root.read_bytes(&path));
            if let Ok(Some(encoding)) = bytes.and_then(|(bytes, _)| Ok(Decoded::new(bytes)?.guessed_encoding())) {
                self.note(path, encoding);
            }
        }
        let mut by_encoding: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (path, encoding) in self.known.iter().filter(|(path, _)| names(answer, path)) {
            by_encoding.entry(encoding).or_default().push(path);
        }
        let describe = |(encoding, paths): (&str, Vec<&str>)| match paths.len() {
            ..=MOST_NAMED => format!("{encoding} for {}", paths.join(", ")),
            count => format!("{encoding} for {count} files"),
        };
        let guesses: Vec<String> = by_encoding.into_iter().map(describe).collect();
        let mut text = Text::within(usize::MAX);
        say!(text, "Encoding guessed: {}.", guesses.join("; "));
        (!guesses.is_empty()).then(|| text.finish())
    }
}

/// Whether `path` stands in `answer` whole, and not as part of a longer one.
fn names(answer: &str, path: &str) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    answer.match_indices(path).any(|(at, _)| {
        !answer[..at].ends_with(|c| is_in_name(c) || c == '/') && !answer[at + path.len()..].starts_with(is_in_name)
    })
}
