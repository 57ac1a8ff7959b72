//! Finds credentials in text and masks them, the same way for every caller.
//!
//! This crate must know nothing else: it reads no file and parses no language. A secret is known by its own form
//! (`patterns`, `private_keys`), or is a literal (`values`) that is given (`given`) to a telling name (`names`).

mod cursor;
mod given;
mod names;
mod patterns;
mod private_keys;
#[cfg(test)]
mod tests;
mod values;
mod words;

use std::borrow::Cow;
use std::ops::Range;

pub use private_keys::private_keys;

/// How every mask begins. The kind and a closing bracket follow: `[masked:aws-key]`.
pub const MARKER: &str = "[masked:";

/// No rule matches less, so most names and keys of a result cost nothing.
const SHORTEST: usize = 8;

/// In files with these endings a value needs no quotes, so a bare word is no variable.
#[rustfmt::skip]
const SETTINGS: &[&str] = &[".cfg", ".cnf", ".conf", ".ini", ".properties", ".service", ".yaml", ".yml"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Secret {
    /// The bytes of the value alone, without the name or quotes around it. A private key has one for each line.
    pub range: Range<usize>,
    /// Such as `private-key`, `aws-key`, `github-token` or `password`.
    pub kind: &'static str,
    /// Nothing but the name that it is given to tells it from any other word.
    pub is_plain: bool,
}

/// The secrets in `text`, in order and without overlap. Takes linear time.
pub fn find(text: &str) -> Vec<Secret> {
    find_in("", text)
}

/// The same for the whole text of a file, whose name tells how it writes values.
pub fn find_in(path: &str, text: &str) -> Vec<Secret> {
    if text.len() < SHORTEST {
        return Vec::new();
    }
    let is_settings = SETTINGS.iter().any(|ending| path.ends_with(ending));
    let mut found = [private_keys(text), patterns::find(text), given::find(text, is_settings)].concat();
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

/// Masks the whole text of a file, of which any part may then be quoted.
pub fn mask_in<'a>(path: &str, text: &'a str) -> Cow<'a, str> {
    mask_found(text, &find_in(path, text))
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
