//! One folder a language. Adding one touches nothing else in this crate but these lists.

mod java;
mod javascript;
mod jvm;
mod kotlin;
mod python;
mod rust;

use crate::Language;

pub(crate) static SOURCE: &[&Language] = &[
    &java::JAVA,
    &kotlin::KOTLIN,
    &python::PYTHON,         //
    &rust::RUST,             //
    &javascript::TYPESCRIPT, //
    &javascript::TSX,        //
    &javascript::JAVASCRIPT, //
    &python::PYTHON,         //
    &rust::RUST,             //
];

pub(crate) static MANIFESTS: &[&Language] = &[
    &javascript::PACKAGE,  //
    &javascript::TSCONFIG, //
    &rust::CARGO,          //
];
