//! What the form of a call rules out in each language.

use rutter_model::LanguageId;

pub(crate) struct Calls {
    /// A call fails that leaves out a parameter with no default, or names one that is not there.
    pub(crate) needs_every_argument: bool,
    pub(crate) refuses_more_arguments: bool,
    /// Named arguments may arrive as one map, in the place of a positional one.
    pub(crate) gathers_named_arguments: bool,
    /// One call may give all the arguments of another.
    pub(crate) spreads_results: bool,
    /// A decorator may put any other function in the place of the one that it stands on.
    pub(crate) has_replacing_decorators: bool,
    /// `value.name()` calls only a method, and `name()` never one.
    pub(crate) keeps_methods_apart: bool,
    /// A method that a value can call says so by its first parameter.
    pub(crate) declares_receivers: bool,
}

const LENIENT: Calls = Calls {
    needs_every_argument: false,
    refuses_more_arguments: false,
    gathers_named_arguments: false,
    spreads_results: false,
    has_replacing_decorators: false,
    keeps_methods_apart: false,
    declares_receivers: false,
};
const STRICT: Calls = Calls { needs_every_argument: true, refuses_more_arguments: true, ..LENIENT };

pub(crate) fn calls(language: LanguageId) -> Calls {
    use LanguageId as Id;
    match language {
        Id::Python | Id::Jupyter => Calls { has_replacing_decorators: true, ..STRICT },
        Id::Java | Id::Kotlin | Id::CSharp | Id::Swift | Id::Dart => STRICT,
        Id::Go => Calls { spreads_results: true, ..STRICT },
        Id::Rust => Calls { keeps_methods_apart: true, declares_receivers: true, ..STRICT },
        Id::Ruby => Calls { gathers_named_arguments: true, ..STRICT },
        Id::Php => Calls { needs_every_argument: true, keeps_methods_apart: true, ..LENIENT },
        _ => LENIENT,
    }
}
