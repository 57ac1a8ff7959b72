//! Text in, [`Facts`] out. Extraction is pure and total: broken source gives partial facts and its gaps.
//!
//! This crate must not know the file system, or any file other than the one that it is given.
//! A language is a folder under `languages`, which walks a [`tree::Tree`] and tells a
//! [`builder::Builder`] what it finds.

mod allocator;
mod builder;
mod language;
mod languages;
pub mod sketch;
mod text;
mod tree;

pub use allocator::use_mimalloc;
pub use language::{Language, Level};
use rutter_model::{Facts, FactsBuf};

/// Every programming language that Rutter reads.
pub fn languages() -> &'static [&'static Language] {
    languages::SOURCE
}

pub fn language_named(name: &str) -> Option<&'static Language> {
    languages().iter().copied().find(|language| language.name.eq_ignore_ascii_case(name))
}

/// The language of a file, by its name, its extension or its `#!` line.
pub fn detect(path: &str, text: &str) -> Option<&'static Language> {
    let name = path.rsplit('/').next().unwrap_or(path);
    let all = || languages::MANIFESTS.iter().chain(languages()).copied();
    let by_extension = || {
        let extension = &name[name.rfind('.')?..];
        let claims = |language: &&Language| language.extensions.iter().any(|own| own.eq_ignore_ascii_case(extension));
        // Of the languages that share an extension, one that recognises the text goes first.
        all().filter(claims).min_by_key(|language| language.recognises.map(|test| !test(name, text)).unwrap_or(false))
    };
    let by_shebang = || {
        let interpreter = text::interpreter(text)?;
        all().find(|language| language.interpreters.contains(&interpreter))
    };
    all().find(|language| language.has_file_name(name)).or_else(by_extension).or_else(by_shebang)
}

pub fn extract(language: &Language, text: &str) -> FactsBuf {
    language.extract(text)
}

/// The facts of a language family's standard-library stubs, parsed on first use.
pub fn prelude(family: &str) -> Option<Facts<'static>> {
    languages().iter().filter(|language| language.family == family).find_map(|language| language.prelude_facts())
}

#[cfg(test)]
mod tests;
