//! What each language enforces of a contract. The rest of this crate never asks which language it has before it.

mod access;
pub(crate) mod calls;
mod literals;

use rutter_graph::{Site, View};
use rutter_model::{DefRef, FileId, LanguageId};

use crate::access::{Reach, by_modifier};

pub(crate) struct Rules {
    /// Whether a site may use a symbol that is not public.
    pub(crate) reach: fn(&View, Site, DefRef) -> Reach,
    /// Whether one file is part of the module that another is, where only those see its private imports.
    pub(crate) is_inside_module: Option<fn(&View, FileId, FileId) -> bool>,
    /// A compiler refuses a value of the wrong type.
    pub(crate) is_typed: bool,
    /// A type fits another by having its members.
    pub(crate) is_structural: bool,
    /// A type never says which interfaces it implements, so it may not have meant to.
    pub(crate) implements_unasked: bool,
    pub(crate) has_overloads: bool,
    /// An override may take fewer arguments than it is given.
    pub(crate) may_ignore_arguments: bool,
    pub(crate) has_anonymous_classes: bool,
    /// An instance also has the static members of its type.
    pub(crate) has_statics_on_instances: bool,
    /// The last expression of a block is its value.
    pub(crate) has_tail_values: bool,
    /// A function whose result is not written has none.
    pub(crate) has_unwritten_unit: bool,
    /// An async function does nothing until it is awaited.
    pub(crate) has_lazy_futures: bool,
    /// A call in an async function waits by itself.
    pub(crate) awaits_unasked: bool,
    pub(crate) awaits_anything: bool,
    /// The keyword of a choice that must cover every variant.
    pub(crate) exhaustive_match: Option<&'static str>,
    /// A name may come from any header, of which not all are known.
    pub(crate) has_includes: bool,
    /// A module passes on only the imports that it marks.
    pub(crate) has_explicit_exports: bool,
    /// The names under which a module works out its exports as it runs.
    pub(crate) computed_exports: &'static [&'static str],
    /// A type is made to implement an interface apart from its own definition.
    pub(crate) has_detached_implementations: bool,
    /// A constructor that calls none of its supertype's calls the one without parameters.
    pub(crate) has_implicit_super_call: bool,
    /// The modifiers that forbid subtypes and overrides.
    pub(crate) closing_words: &'static [&'static str],
    /// The modifiers that allow them, where they are forbidden otherwise.
    pub(crate) opening_words: &'static [&'static str],
    /// The modifiers that ask something more of each caller.
    pub(crate) demanding_words: &'static [&'static str],
    /// The modifier of a type whose subtypes are all known, as an enum's variants are.
    pub(crate) sealing_word: Option<&'static str>,
    /// The base classes that make a class's constants its variants.
    pub(crate) enum_bases: &'static [&'static str],
    /// The decorator whose arguments a type implements.
    pub(crate) derive: Option<&'static str>,
    pub(crate) literals: Literals,
    /// The fields that a value may be given without their being written.
    pub(crate) implied_fields: &'static [&'static str],
    /// The functions that give back the literal which they are applied to.
    pub(crate) freezers: &'static [&'static str],
    /// The types of a string literal. Empty where literals convert too freely to be judged.
    pub(crate) text_types: &'static [&'static str],
    /// Single quotes hold a character.
    pub(crate) has_characters: bool,
    /// The types that take any value, written without blanks.
    pub(crate) any_types: &'static [&'static str],
    /// Each spelling of a type, with the one that stands for it.
    pub(crate) synonyms: &'static [(&'static str, &'static str)],
    /// The generic types whose values have the fields of their first argument.
    pub(crate) transparent_types: &'static [&'static str],
    /// The types of a component, whose first argument is that of its props.
    pub(crate) component_types: &'static [&'static str],
    /// The decorators that give a class a constructor of its own annotated fields.
    pub(crate) record_decorators: &'static [&'static str],
    /// The base classes that do so for all their heirs, each with whether it passes over names that it lacks.
    pub(crate) record_bases: &'static [(&'static str, bool)],
    /// Those of them whose values may also be written as plain maps.
    pub(crate) map_bases: &'static [&'static str],
    /// An annotation with one of these words declares no field of a record.
    pub(crate) not_fields: &'static [&'static str],
}

/// How a value is made without a constructor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Literals {
    Never,
    /// `Point { x, y }`
    Named,
    /// `{ x, y }`, which is a `Point` where one is expected.
    Contextual,
    /// `new Point { X = 1 }`
    Initialised,
}

const PLAIN: Rules = Rules {
    reach: |_, _, _| Reach::Allowed,
    is_inside_module: None,
    is_typed: false,
    is_structural: false,
    implements_unasked: false,
    has_overloads: false,
    may_ignore_arguments: false,
    has_anonymous_classes: false,
    has_statics_on_instances: true,
    has_tail_values: false,
    has_unwritten_unit: false,
    has_lazy_futures: false,
    awaits_unasked: false,
    awaits_anything: false,
    exhaustive_match: None,
    has_includes: false,
    has_explicit_exports: false,
    computed_exports: &[],
    has_detached_implementations: false,
    has_implicit_super_call: false,
    closing_words: &[],
    opening_words: &[],
    demanding_words: &[],
    sealing_word: None,
    enum_bases: &[],
    derive: None,
    literals: Literals::Never,
    implied_fields: &[],
    freezers: &[],
    text_types: &[],
    has_characters: true,
    any_types: &[],
    synonyms: &[],
    transparent_types: &[],
    component_types: &[],
    record_decorators: &[],
    record_bases: &[],
    map_bases: &[],
    not_fields: &[],
};

const PYTHON: Rules = Rules {
    has_lazy_futures: true,
    computed_exports: &["__getattr__"],
    enum_bases: &["Enum", "IntEnum", "StrEnum", "TextChoices", "IntegerChoices"],
    freezers: &["MappingProxyType"],
    text_types: &["str"],
    has_characters: false,
    any_types: &["Any", "typing.Any", "object"],
    synonyms: &[
        ("None", "null"),
        ("List", "list"),
        ("Dict", "dict"),
        ("Set", "set"),
        ("FrozenSet", "frozenset"),
        ("Tuple", "tuple"),
        ("Type", "type"),
    ],
    record_decorators: &["dataclass", "define", "frozen", "mutable"],
    record_bases: &[("NamedTuple", false), ("TypedDict", false), ("Struct", false), ("BaseModel", true)],
    map_bases: &["TypedDict"],
    not_fields: &["ClassVar", "KW_ONLY"],
    ..PLAIN
};

const JAVASCRIPT: Rules = Rules {
    reach: by_modifier,
    may_ignore_arguments: true,
    has_statics_on_instances: false,
    awaits_anything: true,
    has_explicit_exports: true,
    computed_exports: &["export="],
    literals: Literals::Contextual,
    implied_fields: &["children"],
    freezers: &["freeze"],
    text_types: &["string"],
    has_characters: false,
    any_types: &["any", "unknown"],
    transparent_types: &["Readonly", "Promise", "PropsWithChildren"],
    component_types: &["FC", "FunctionComponent", "Component", "PureComponent"],
    ..PLAIN
};
const TYPESCRIPT: Rules = Rules { is_typed: true, is_structural: true, ..JAVASCRIPT };

const COMPILED: Rules = Rules { reach: by_modifier, is_typed: true, has_overloads: true, ..PLAIN };
const JAVA: Rules = Rules {
    reach: access::by_package,
    has_implicit_super_call: true,
    closing_words: &["final"],
    sealing_word: Some("sealed"),
    has_anonymous_classes: true,
    text_types: &["String"],
    any_types: &["Object"],
    ..COMPILED
};
const KOTLIN: Rules = Rules {
    reach: access::by_assembly,
    has_tail_values: true,
    awaits_unasked: true,
    exhaustive_match: Some("when"),
    has_implicit_super_call: false,
    opening_words: &["open", "abstract", "sealed", "override"],
    any_types: &[],
    ..JAVA
};
const SCALA: Rules = Rules {
    has_anonymous_classes: true,
    has_tail_values: true,
    closing_words: &["final"],
    sealing_word: Some("sealed"),
    any_types: &["Any"],
    ..COMPILED
};
const CSHARP: Rules = Rules {
    reach: access::by_assembly,
    has_statics_on_instances: false,
    has_implicit_super_call: true,
    closing_words: &["sealed"],
    literals: Literals::Initialised,
    text_types: &["string"],
    any_types: &["object", "dynamic"],
    ..COMPILED
};
const SWIFT: Rules = Rules {
    reach: access::by_own_file,
    has_statics_on_instances: false,
    exhaustive_match: Some("switch"),
    has_detached_implementations: true,
    closing_words: &["final"],
    demanding_words: &["throws", "mutating"],
    ..COMPILED
};
const DART: Rules = Rules { is_typed: true, has_statics_on_instances: false, awaits_anything: true, ..PLAIN };
const CPP: Rules = Rules { reach: access::with_friends, has_includes: true, ..COMPILED };

const GO: Rules = Rules {
    reach: access::by_capital,
    is_typed: true,
    is_structural: true,
    implements_unasked: true,
    has_unwritten_unit: true,
    literals: Literals::Named,
    text_types: &["string"],
    any_types: &["any", "interface{}"],
    ..PLAIN
};

const RUST: Rules = Rules {
    reach: access::by_module,
    is_inside_module: Some(|view, file, module| access::modules_above(view, file).contains(&module)),
    is_typed: true,
    has_statics_on_instances: false,
    has_tail_values: true,
    has_unwritten_unit: true,
    has_lazy_futures: true,
    exhaustive_match: Some("match"),
    has_detached_implementations: true,
    demanding_words: &["unsafe"],
    derive: Some("derive"),
    literals: Literals::Named,
    text_types: &["str"],
    ..PLAIN
};
const ZIG: Rules = Rules { reach: access::by_file, is_typed: true, literals: Literals::Named, ..PLAIN };

const PHP: Rules = Rules {
    reach: by_modifier,
    has_anonymous_classes: true,
    closing_words: &["final"],
    any_types: &["mixed"],
    ..PLAIN
};
const RUBY: Rules = Rules {
    reach: access::by_receiver,
    has_statics_on_instances: false,
    has_tail_values: true,
    freezers: &["freeze"],
    ..PLAIN
};
const ELIXIR: Rules = Rules { reach: by_modifier, has_tail_values: true, ..PLAIN };

/// A template's markup is the body of its class, and runs wherever that is used.
pub(crate) fn runs_class_bodies(view: &View, file: FileId) -> bool {
    view.facts(file).language_id() == LanguageId::Razor
}

pub(crate) fn rules(view: &View, file: FileId) -> &'static Rules {
    use LanguageId as Id;
    match view.facts(file).language_id() {
        Id::Python | Id::Jupyter => &PYTHON,
        Id::JavaScript | Id::Vue | Id::Svelte | Id::Astro => &JAVASCRIPT,
        Id::TypeScript | Id::Tsx => &TYPESCRIPT,
        Id::Java => &JAVA,
        Id::Kotlin => &KOTLIN,
        Id::Scala => &SCALA,
        Id::CSharp | Id::Razor => &CSHARP,
        Id::Swift => &SWIFT,
        Id::Dart => &DART,
        Id::C | Id::Cpp | Id::Cuda => &CPP,
        Id::Go => &GO,
        Id::Rust => &RUST,
        Id::Zig => &ZIG,
        Id::Php => &PHP,
        Id::Ruby => &RUBY,
        Id::Elixir => &ELIXIR,
        _ => &PLAIN,
    }
}
