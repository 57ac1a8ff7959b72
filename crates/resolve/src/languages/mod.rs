//! What differs between languages, one module for each family.

mod c;
mod csharp;
mod dart;
mod elixir;
mod go;
mod javascript;
mod jvm;
pub(crate) mod lexicons;
mod lua;
mod php;
mod python;
mod python_roots;
mod queried;
mod ruby;
mod rust;
mod scripts;
mod swift;
mod zig;

use rutter_model::LanguageId;

use crate::rules::Rules;

pub(crate) fn rules(family: &str) -> &'static dyn Rules {
    let family = LanguageId::of(family);
    match family {
        LanguageId::Java => &jvm::Jvm,
        LanguageId::JavaScript => &javascript::JavaScript,
        LanguageId::CSharp => &csharp::CSharp,
        LanguageId::Php => &php::Php,
        LanguageId::Ruby => &ruby::Ruby,
        LanguageId::Elixir => &elixir::Elixir,
        LanguageId::C => &c::C,
        LanguageId::Go => &go::Go,
        LanguageId::Bash => &scripts::Bash,
        LanguageId::Lua => &lua::Lua,
        LanguageId::PowerShell => &scripts::PowerShell,
        LanguageId::Zig => &zig::Zig,
        LanguageId::Python => &python::Python,
        LanguageId::Rust => &rust::Rust,
        LanguageId::Dart => &dart::Dart,
        LanguageId::Swift => &swift::Swift,
        _ => queried::rules(family),
    }
}
