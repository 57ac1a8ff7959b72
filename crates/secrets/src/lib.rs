//! Finds credentials in text and masks them, the same way for every caller.
//!
//! This crate must know nothing else: no files, no languages. It errs towards leaving text alone,
//! since masked code cannot be edited or searched for.

mod rules;
#[cfg(test)]
mod tests;
mod value;

use std::borrow::Cow;
use std::ops::Range;

/// How every mask begins. The kind and a closing bracket follow: `[masked:aws-key]`.
pub const MARKER: &str = "[masked:";

/// No rule matches less, so most names and keys of a result cost nothing.
const SHORTEST: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Secret {
    /// The bytes of the value alone, without the name or quotes around it.
    pub range: Range<usize>,
    /// Such as `private-key`, `aws-key`, `github-token` or `password`.
    pub kind: &'static str,
}

/// The secrets in `text`, in order and without overlap. Takes linear time.
pub fn find(text: &str) -> Vec<Secret> {
    if text.len() < SHORTEST {
        return Vec::new();
    }
    let mut found = rules::matches(text);
    // Stable, so that of two rules that find one value the earlier, more specific one names it.
    found.sort_by_key(|secret| secret.range.start);
    found.dedup_by(|next, kept| {
        let overlaps = next.range.start < kept.range.end;
        if overlaps {
            kept.range.end = kept.range.end.max(next.range.end);
        }
        overlaps
    });
    found
}

/// Replaces each secret by a visible marker. Every line keeps its number, and a marker is not taken for a secret.
pub fn mask(text: &str) -> Cow<'_, str> {
    mask_found(text, &find(text))
}

/// Masks the one kind of secret that runs over several lines, and so cannot be found in an excerpt.
///
/// It is much quicker than [`mask`], which the excerpt still needs.
pub fn mask_private_keys(text: &str) -> Cow<'_, str> {
    mask_found(text, &rules::private_keys(text))
}

/// Like [`mask`], for a caller that has looked at or thinned out what [`find`] gave.
pub fn mask_found<'a>(text: &'a str, secrets: &[Secret]) -> Cow<'a, str> {
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for secret in secrets {
        masked.extend([&text[copied..secret.range.start], MARKER, secret.kind, "]"]);
        masked.extend(text[secret.range.clone()].matches(['\r', '\n']));
        copied = secret.range.end;
    }
    masked.push_str(&text[copied..]);
    Cow::Owned(masked)
}
