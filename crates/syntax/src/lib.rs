//! Text in, [`Facts`] out. Extraction is pure and total: broken source gives partial facts and its gaps.
//!
//! This crate must not know the file system, or any file other than the one that it is given.
//! A language is a folder under `languages`, which walks its syntax and tells a
//! [`builder::Builder`] what it finds. Syntax that its grammar does not know is a [`Rule`] in its `repair.rs`.

mod allocator;
mod builder;
mod conventions;
mod detect;
mod embedded;
pub mod errors;
mod hooks;
mod language;
mod languages;
mod layout;
mod lexicon;
mod query;
mod repair;
mod skim;
mod sql;
mod text;
mod tree;

use std::sync::OnceLock;

pub use allocator::use_mimalloc;
pub use conventions::{Conventions, Manifest, Package};
pub use detect::{Detector, detect, language_named};
pub use hooks::{Hooks, Names, Typing};
pub use language::{Language, Level};
pub use layout::{Declarators, Layout};
pub use lexicon::Lexicon;
pub use query::Query;
pub use repair::Rule;
use rutter_model::{Detailed, Facts, FactsBuf};

static ALL: OnceLock<Vec<&'static Language>> = OnceLock::new();

/// Adds languages to the built-in ones. Only the first call counts, and it must come before any file is read.
pub fn register(further: impl IntoIterator<Item = &'static Language>) {
    ALL.get_or_init(|| languages::SOURCE.iter().copied().chain(further).collect());
}

/// Every language that Rutter reads.
pub fn languages() -> &'static [&'static Language] {
    ALL.get().map_or(languages::SOURCE, Vec::as_slice)
}

/// Those of every language, since one project may mix any of them.
pub fn conventions() -> impl Iterator<Item = &'static Conventions> {
    languages().iter().filter_map(|language| language.conventions)
}

/// Those of a family of languages.
pub fn hooks(family: &str) -> &'static Hooks {
    let declared = languages().iter().filter(|language| language.family == family).find_map(|it| it.conventions);
    declared.map_or(&Hooks::UNDECLARED, |conventions| &conventions.hooks)
}

pub fn extract(language: &Language, text: &str) -> FactsBuf {
    language.extract(text, false).0
}

/// The facts of a library's file. Where a function's header says all that its callers need, its body is not read, and
/// comments are read only `with_docs`. Lines are the text's, and offsets may not be.
pub fn extract_declarations(language: &Language, text: &str, with_docs: bool) -> FactsBuf {
    let skimmed = language.function_keyword.and_then(|keyword| skim::skim(&language.lexicon, keyword, text, with_docs));
    extract(language, skimmed.as_deref().unwrap_or(text))
}

/// The same walk, which now keeps every expression and says where each stands.
pub fn extract_detailed(language: &Language, text: &str) -> Detailed {
    let (facts, details) = language.extract(text, true);
    Detailed { facts, details: details.unwrap_or_default() }
}

/// The facts of a language family's standard-library stubs, parsed on first use.
pub fn prelude(family: &str) -> Option<Facts<'static>> {
    languages().iter().filter(|language| language.family == family).find_map(|language| language.prelude_facts())
}

/// The same followed by `more`, in the language of that prelude. None if there is no more.
pub fn prelude_with(family: &str, more: &str) -> Option<FactsBuf> {
    let mut of_family = languages().iter().filter(|language| language.family == family && !more.is_empty());
    let language = of_family.clone().find(|language| !language.prelude.is_empty()).or_else(|| of_family.next())?;
    Some(extract(language, &format!("{}\n{more}\n", language.prelude)))
}

#[cfg(test)]
mod tests;
