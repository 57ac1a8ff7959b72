//! One folder a language. Adding one touches nothing else in this crate but these lists.

mod bash;
mod c;
mod csharp;
pub(crate) mod data;
mod elixir;
mod go;
mod java;
mod javascript;
mod jupyter;
mod jvm;
mod kotlin;
mod lua;
mod markup;
mod php;
mod powershell;
mod python;
mod ruby;
mod rust;
mod scala;
mod zig;

use crate::Language;

#[rustfmt::skip]
pub(crate) static SOURCE: &[&Language] = &[
    &bash::BASH,
    &c::CPP,
    &c::C,
    &c::CUDA,
    &csharp::CSHARP,
    &elixir::ELIXIR,
    &go::GO,
    &java::JAVA,
    &javascript::TYPESCRIPT,
    &javascript::TSX,
    &javascript::JAVASCRIPT,
    &jupyter::JUPYTER,
    &kotlin::KOTLIN,
    &lua::LUA,
    &markup::ASTRO,
    &markup::HTML,
    &markup::SVELTE,
    &markup::VUE,
    &php::PHP,
    &php::BLADE,
    &powershell::POWERSHELL,
    &python::PYTHON,
    &ruby::RUBY,
    &ruby::ERB,
    &rust::RUST,
    &scala::SCALA,
    &zig::ZIG,
];

#[rustfmt::skip]
pub(crate) static MANIFESTS: &[&Language] = &[
    &csharp::PROJECT,
    &go::GO_MOD,
    &javascript::PACKAGE,
    &javascript::TSCONFIG,
    &rust::CARGO,
];
