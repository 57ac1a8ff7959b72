//! What differs between languages, one module for each family.

mod c;
mod csharp;
mod elixir;
mod go;
mod javascript;
mod jvm;
mod lua;
mod php;
mod python;
mod queried;
mod ruby;
mod rust;
mod scripts;
mod zig;

use crate::rules::Rules;

pub(crate) fn rules(family: &str) -> &'static dyn Rules {
    match family {
        "jvm" => &jvm::Jvm,
        "javascript" => &javascript::JavaScript,
        "csharp" => &csharp::CSharp,
        "php" => &php::Php,
        "ruby" => &ruby::Ruby,
        "elixir" => &elixir::Elixir,
        "c" => &c::C,
        "go" => &go::Go,
        "bash" => &scripts::Bash,
        "lua" => &lua::Lua,
        "powershell" => &scripts::PowerShell,
        "zig" => &zig::Zig,
        "python" => &python::Python,
        "rust" => &rust::Rust,
        _ => queried::rules(family),
    }
}
