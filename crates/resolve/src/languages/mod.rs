//! What differs between languages, one module for each family.

mod javascript;
mod csharp;
mod jvm;
mod php;
mod python;
mod rust;

use crate::rules::{Rules, Traits};

pub(crate) fn rules(family: &str) -> &'static dyn Rules {
    match family {
        "jvm" => &jvm::Jvm,
        "javascript" => &javascript::JavaScript,
        "csharp" => &csharp::CSharp,
        "php" => &php::Php,
        "python" => &python::Python,
        "rust" => &rust::Rust,
        _ => &Plain,
    }
}

/// Lexical scopes and nothing else.
struct Plain;

impl Rules for Plain {
    fn traits(&self) -> &Traits {
        &Traits::DEFAULT
    }
}
