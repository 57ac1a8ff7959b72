//! One folder a language. Adding one touches nothing else in this crate but these lists.

mod python;
mod rust;

use crate::Language;

pub(crate) static SOURCE: &[&Language] = &[
    &python::PYTHON, //
    &rust::RUST,     //
];

pub(crate) static MANIFESTS: &[&Language] = &[
    &rust::CARGO, //
];
