//! What the rules must know of each language, one file for each. No other code of this crate names a language.

mod bash;
mod c;
mod csharp;
mod dart;
mod elixir;
mod go;
mod java;
mod javascript;
mod kotlin;
mod lua;
mod php;
mod powershell;
mod python;
mod ruby;
mod rust;
mod scala;
mod swift;
mod zig;

use rutter_model::LanguageId;
use rutter_syntax::Language;

use crate::check::code::Code;
use crate::check::fragment::{UNWRAPPED, Wrapper};
use crate::check::settings::Setting;
use crate::check::sinks::Sink;

/// Functions and methods are named as they are written. Each list adds to the names that many languages share.
pub(crate) struct LanguageRules {
    /// The calls and settings that the rules watch.
    pub(crate) sinks: &'static [&'static [Sink]],
    /// Whether code that is written so reads a request, or what the user types.
    pub(crate) is_source: fn(written: &str) -> bool,
    /// What gives a number, or text that is escaped.
    pub(crate) sanitizers: &'static [&'static str],
    /// What fills a template with the arguments after it, each with the position of that template.
    pub(crate) formatters: &'static [(&'static str, usize)],
    /// What gives the text of its receiver.
    pub(crate) propagating_methods: &'static [&'static str],
    /// What gives the text of its first argument.
    pub(crate) propagating_functions: &'static [&'static str],
    /// What gives a list of its arguments.
    pub(crate) list_constructors: &'static [&'static str],
    pub(crate) ignores_case: bool,
    /// A name in capitals is a constant, and not as likely to be set by whoever runs the script.
    pub(crate) has_constants: bool,
    /// A call needs no parentheses.
    pub(crate) has_commands: bool,
    /// A string needs no quotes.
    pub(crate) has_bare_strings: bool,
    /// What may have to stand around this fragment for it to parse, likeliest first. It is never empty.
    pub(crate) wrappers: fn(fragment: &str) -> &'static [Wrapper],
    /// A fragment is written as a file is, and so can be held to the syntax.
    pub(crate) parses_fragments: bool,
    /// Whether `name(..)` in code that did not parse is a definition, by the text before and after it.
    pub(crate) is_definition: fn(before: &str, after: &str) -> bool,
    /// The code that gives a setting the value of an environment variable, if it needs no other change.
    pub(crate) read_environment: fn(&Code<'_>, Setting<'_>, variable: &str) -> Option<String>,
}

impl LanguageRules {
    const DEFAULT: Self = Self {
        sinks: &[],
        is_source: |_| false,
        sanitizers: &[],
        formatters: &[],
        propagating_methods: &[],
        propagating_functions: &[],
        list_constructors: &[],
        ignores_case: false,
        has_constants: true,
        has_commands: false,
        has_bare_strings: false,
        wrappers: |_| &[UNWRAPPED],
        parses_fragments: true,
        is_definition: |_, _| false,
        read_environment: |_, _, _| None,
    };
}

/// None for a language that the rules on code do not know.
pub(crate) fn of(language: &Language) -> Option<&'static LanguageRules> {
    Some(match language.id() {
        LanguageId::Astro | LanguageId::Html => &javascript::PAGE,
        LanguageId::Bash => &bash::RULES,
        LanguageId::C | LanguageId::Cpp | LanguageId::Cuda => &c::RULES,
        LanguageId::CSharp => &csharp::RULES,
        LanguageId::Dart => &dart::RULES,
        LanguageId::Elixir => &elixir::RULES,
        LanguageId::Go => &go::RULES,
        LanguageId::Java => &java::RULES,
        LanguageId::JavaScript | LanguageId::TypeScript | LanguageId::Tsx => &javascript::RULES,
        LanguageId::Jupyter => &python::NOTEBOOK,
        LanguageId::Kotlin => &kotlin::RULES,
        LanguageId::Lua => &lua::RULES,
        LanguageId::Php => &php::RULES,
        LanguageId::PowerShell => &powershell::RULES,
        LanguageId::Python => &python::RULES,
        LanguageId::Ruby => &ruby::RULES,
        LanguageId::Rust => &rust::RULES,
        LanguageId::Scala => &scala::RULES,
        LanguageId::Svelte | LanguageId::Vue => &javascript::COMPONENT,
        LanguageId::Swift => &swift::RULES,
        LanguageId::Zig => &zig::RULES,
        _ => return None,
    })
}
