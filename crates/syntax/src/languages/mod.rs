//! One folder a language. Adding one touches nothing else in this crate but these lists.

mod csharp;
mod elixir;
mod java;
mod javascript;
mod jvm;
mod kotlin;
mod php;
mod python;
mod ruby;
mod rust;
mod scala;

use crate::Language;

pub(crate) static SOURCE: &[&Language] = &[
    &java::JAVA,
    &kotlin::KOTLIN,
    &ruby::RUBY,
    &elixir::ELIXIR,
    &scala::SCALA,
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
