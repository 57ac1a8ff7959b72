//! One folder a language. Adding one touches nothing else in this crate but these lists.

mod python;

use crate::Language;

pub(crate) static SOURCE: &[&Language] = &[
    &python::PYTHON, //
];

pub(crate) static MANIFESTS: &[&Language] = &[];
