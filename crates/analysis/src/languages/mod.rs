//! What each language enforces of a contract. The rest of this crate never asks which language it has before it.

mod access;

use rutter_graph::{Site, View};
use rutter_model::{DefRef, FileId, LanguageId};

use crate::access::{Reach, by_modifier};

pub(crate) struct Rules {
    /// Whether a site may use a symbol that is not public.
    pub(crate) reach: fn(&View, Site, DefRef) -> Reach,
    /// The decorators that give a class a constructor of its own annotated fields.
    pub(crate) record_decorators: &'static [&'static str],
    /// The base classes that do so for all their heirs, each with whether it passes over names that it lacks.
    pub(crate) record_bases: &'static [(&'static str, bool)],
    /// An annotation with one of these words declares no field of a record.
    pub(crate) not_fields: &'static [&'static str],
}

const PLAIN: Rules =
    Rules { reach: |_, _, _| Reach::Allowed, record_decorators: &[], record_bases: &[], not_fields: &[] };

const PYTHON: Rules = Rules {
    record_decorators: &["dataclass", "define", "frozen", "mutable"],
    record_bases: &[("NamedTuple", false), ("TypedDict", false), ("Struct", false), ("BaseModel", true)],
    not_fields: &["ClassVar", "KW_ONLY"],
    ..PLAIN
};
const WITH_MODIFIERS: Rules = Rules { reach: by_modifier, ..PLAIN };
const JAVA: Rules = Rules { reach: access::by_package, ..PLAIN };
const WITH_ASSEMBLIES: Rules = Rules { reach: access::by_assembly, ..PLAIN };
const CPP: Rules = Rules { reach: access::with_friends, ..PLAIN };
const RUST: Rules = Rules { reach: access::by_module, ..PLAIN };
const RUBY: Rules = Rules { reach: access::by_receiver, ..PLAIN };
const ZIG: Rules = Rules { reach: access::by_file, ..PLAIN };

pub(crate) fn rules(view: &View, file: FileId) -> &'static Rules {
    use LanguageId as Id;
    match view.facts(file).language_id() {
        Id::Python | Id::Jupyter => &PYTHON,
        Id::TypeScript | Id::Tsx | Id::JavaScript | Id::Vue | Id::Svelte | Id::Astro => &WITH_MODIFIERS,
        Id::Php | Id::Scala | Id::Swift | Id::Elixir => &WITH_MODIFIERS,
        Id::Java => &JAVA,
        Id::CSharp | Id::Kotlin => &WITH_ASSEMBLIES,
        Id::C | Id::Cpp | Id::Cuda => &CPP,
        Id::Rust => &RUST,
        Id::Ruby => &RUBY,
        Id::Zig => &ZIG,
        _ => &PLAIN,
    }
}
