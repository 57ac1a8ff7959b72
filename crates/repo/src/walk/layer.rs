//! The patterns of one ignore file, on top of those of the folders above it.

use std::sync::Arc;

use gix::glob::pattern::{Case, Mode};
use gix::glob::{Pattern, wildmatch};

use crate::Rule;

pub(super) struct Layer {
    source: Arc<str>,
    /// The length of its folder's path, final slash included, in the paths that it is asked about.
    base: usize,
    patterns: Vec<(Pattern, u32)>,
    below: Stack,
}

/// Layers, the strongest on top.
#[derive(Clone, Default)]
pub(super) struct Stack(Option<Arc<Layer>>);

pub(super) enum Match {
    None,
    Excluded(Rule),
    /// By a `!` pattern.
    Readmitted,
}

impl Stack {
    pub(super) fn with(&self, source: &str, base: usize, text: &[u8]) -> Self {
        let patterns: Vec<_> =
            gix::ignore::parse(text, false).map(|(pattern, line, _)| (pattern, line as u32)).collect();
        if patterns.is_empty() {
            return self.clone();
        }
        Self(Some(Arc::new(Layer { source: source.into(), base, patterns, below: self.clone() })))
    }

    fn layers(&self) -> impl Iterator<Item = &Layer> {
        std::iter::successors(self.0.as_deref(), |layer| layer.below.0.as_deref())
    }

    /// As in git, the last pattern of the nearest file decides.
    pub(super) fn matches(&self, path: &str, is_folder: bool, ignore_case: bool) -> Match {
        let case = if ignore_case { Case::Fold } else { Case::Sensitive };
        for layer in self.layers() {
            let path = &path[layer.base..];
            let name_at = path.rfind('/').map(|slash| slash + 1);
            let mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
            let found = layer.patterns.iter().rev().find(|(pattern, _)| {
                pattern.matches_repo_relative_path(path.into(), name_at, Some(is_folder), case, mode)
            });
            match found {
                Some((pattern, _)) if pattern.is_negative() => return Match::Readmitted,
                Some((pattern, line)) => {
                    let rule = Rule { source: layer.source.clone(), line: *line, pattern: pattern.to_string() };
                    return Match::Excluded(rule);
                }
                None => {}
            }
        }
        Match::None
    }

    /// Whether a pattern spells out a path that may lie in `folder`, or with `anywhere` could match there at all.
    pub(super) fn reaches_into(&self, folder: &str, anywhere: bool) -> bool {
        self.layers().any(|layer| {
            let folder = format!("{}/", &folder[layer.base..]);
            layer.patterns.iter().any(|(pattern, _)| {
                let floats = pattern.mode.contains(Mode::NO_SUB_DIR) && !pattern.mode.contains(Mode::ABSOLUTE);
                let spelled = &pattern.text[..pattern.first_wildcard_pos.unwrap_or(pattern.text.len())];
                spelled.starts_with(folder.as_bytes()) || anywhere && (floats || folder.as_bytes().starts_with(spelled))
            })
        })
    }
}
