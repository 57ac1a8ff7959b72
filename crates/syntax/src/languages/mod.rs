//! One folder a language. Adding one touches nothing else in this crate but these lists.

mod c;
mod csharp;
mod elixir;
mod go;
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

#[rustfmt::skip]
pub(crate) static SOURCE: &[&Language] = &[
    &c::CPP,
    &c::C,
    &csharp::CSHARP,
    &elixir::ELIXIR,
    &go::GO,
    &java::JAVA,
    &javascript::TYPESCRIPT,
    &javascript::TSX,
    &javascript::JAVASCRIPT,
    &kotlin::KOTLIN,
    &php::PHP,
    &python::PYTHON,
    &ruby::RUBY,
    &rust::RUST,
    &scala::SCALA,
];

#[rustfmt::skip]
pub(crate) static MANIFESTS: &[&Language] = &[
    &go::GO_MOD,
    &javascript::PACKAGE,
    &javascript::TSCONFIG,
    &rust::CARGO,
];
