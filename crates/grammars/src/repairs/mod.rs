//! For each language, the syntax that its grammar does not know. `tests/cases` has a case for every rule.

pub(crate) mod code;
pub(crate) mod documents;
pub(crate) mod groovy;
pub(crate) mod julia;
pub(crate) mod objc;
pub(crate) mod zsh;
