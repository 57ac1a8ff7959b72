//! One folder a language. Adding one touches nothing else in this crate but these lists.

mod bash;
mod c;
mod csharp;
mod dart;
pub(crate) mod data;
mod elixir;
mod go;
mod java;
mod javascript;
mod jupyter;
mod jvm;
mod kotlin;
mod lua;
pub(crate) mod markup;
mod php;
mod powershell;
mod python;
mod ruby;
mod rust;
mod scala;
mod styles;
mod swift;
mod translations;
mod zig;

use crate::Language;

#[rustfmt::skip]
pub(crate) static SOURCE: &[&Language] = &[
    &bash::BASH,
    &c::CPP,
    &c::C,
    &c::CUDA,
    &csharp::CSHARP,
    &csharp::RAZOR,
    &dart::DART,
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
    &markup::GO_TEMPLATE,
    &markup::HTML,
    &markup::SVELTE,
    &markup::VUE,
    &php::PHP,
    &php::BLADE,
    &php::CONFIG,
    &powershell::POWERSHELL,
    &python::PYTHON,
    &ruby::RUBY,
    &ruby::ERB,
    &rust::RUST,
    &scala::SCALA,
    &styles::CSS,
    &styles::LESS,
    &styles::SCSS,
    &swift::SWIFT,
    &translations::SETTINGS,
    &translations::TRANSLATIONS,
    &zig::ZIG,
];

#[rustfmt::skip]
pub(crate) static MANIFESTS: &[&Language] = &[
    &csharp::PROJECT,
    &dart::PUBSPEC,
    &go::GO_MOD,
    &javascript::PACKAGE,
    &javascript::TSCONFIG,
    &rust::CARGO,
];
