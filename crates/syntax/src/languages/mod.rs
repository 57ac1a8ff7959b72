//! One folder a language. Adding one touches nothing else in this crate but these lists.

mod csharp;
mod java;
mod javascript;
mod jvm;
mod kotlin;
mod php;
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
    &csharp::CSHARP,
    &php::PHP,
    &python::PYTHON, //
    &rust::RUST,     //
];

pub(crate) static MANIFESTS: &[&Language] = &[
    &javascript::PACKAGE,  //
    &javascript::TSCONFIG, //
    &rust::CARGO,          //
];
