//! One result from those of several roots.
//!
//! A tool runs on one root, and its result's type says how several join, field by field. The functions here are the
//! rules. None lets what holds for one root stand for all: a sentence names its root, and a flag is any or all.

use std::iter::Sum;

/// What each root gave, after the root's name. Never empty.
pub type Parts<'a, T> = Vec<(&'a str, T)>;

/// A result that can answer for several roots. See [`merge_fields!`](crate::merge_fields).
pub trait Merge: Sized {
    fn merge(parts: Parts<'_, Self>) -> Self;
}

/// The body of [`Merge::merge`], from a rule of this module for each field. A field with no rule does not compile.
#[macro_export]
macro_rules! merge_fields {
    ($parts:expr, { $($field:ident: $rule:ident),* $(,)? }) => {{
        $(let mut $field = Vec::new();)*
        for (root, part) in $parts {
            $($field.push((root, part.$field));)*
        }
        Self { $($field: $crate::merge::$rule($field)),* }
    }};
}

/// One list after the other. The dispatcher gives each row that is an object its `root`.
pub fn list<T>(parts: Parts<'_, Vec<T>>) -> Vec<T> {
    values(parts).flatten().collect()
}

pub fn optional_list<T>(parts: Parts<'_, Option<Vec<T>>>) -> Option<Vec<T>> {
    present(parts).map(list)
}

pub fn sum<T: Sum>(parts: Parts<'_, T>) -> T {
    values(parts).sum()
}

pub fn optional_sum<T: Sum>(parts: Parts<'_, Option<T>>) -> Option<T> {
    present(parts).map(sum)
}

pub fn any(parts: Parts<'_, bool>) -> bool {
    values(parts).any(|holds| holds)
}

pub fn all(parts: Parts<'_, bool>) -> bool {
    values(parts).all(|holds| holds)
}

/// The value that every root has, or else the default.
pub fn shared<T: PartialEq + Default>(parts: Parts<'_, T>) -> T {
    if are_equal(&parts) { values(parts).next().unwrap_or_default() } else { T::default() }
}

/// For a value that names its own root, and of which a result has room for one.
pub fn first_present<T>(parts: Parts<'_, Option<T>>) -> Option<T> {
    values(parts).flatten().next()
}

/// A line for each root, after its name.
pub fn summary(parts: Parts<'_, String>) -> String {
    sentences(parts.into_iter().map(|(root, text)| (root, vec![text])).collect()).join("\n")
}

/// Each after the name of its root.
pub fn sentences(parts: Parts<'_, Vec<String>>) -> Vec<String> {
    parts.into_iter().flat_map(|(root, texts)| texts.into_iter().map(move |text| format!("{root}: {text}"))).collect()
}

/// Said once if it holds for every root, and else as a [`summary`].
pub fn remark(parts: Parts<'_, String>) -> String {
    if are_equal(&parts) { shared(parts) } else { summary(parts) }
}

pub fn optional_remark(parts: Parts<'_, Option<String>>) -> Option<String> {
    if are_equal(&parts) { shared(parts) } else { present(parts).map(summary) }
}

pub fn nested<T: Merge>(parts: Parts<'_, T>) -> T {
    T::merge(parts)
}

pub fn optional<T: Merge>(parts: Parts<'_, Option<T>>) -> Option<T> {
    present(parts).map(T::merge)
}

/// For a field that is in no JSON. The text is never merged: each root has a section of its own.
pub fn text_only<T: Default>(_: Parts<'_, T>) -> T {
    T::default()
}

fn values<T>(parts: Parts<'_, T>) -> impl Iterator<Item = T> {
    parts.into_iter().map(|(_, value)| value)
}

/// Those that have a value, if any has.
fn present<T>(parts: Parts<'_, Option<T>>) -> Option<Parts<'_, T>> {
    let present: Parts<'_, T> = parts.into_iter().filter_map(|(root, value)| Some((root, value?))).collect();
    (!present.is_empty()).then_some(present)
}

fn are_equal<T: PartialEq>(parts: &[(&str, T)]) -> bool {
    parts.windows(2).all(|pair| pair[0].1 == pair[1].1)
}
